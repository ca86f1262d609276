#pragma once

#include <filesystem>
#include <string>

#include <tessera/image/compare.hpp>

#pragma GCC visibility push(default)
namespace tessera {

enum class Update : bool { no, yes };

struct StoredImageCheck {
    bool passed = false;
    /// How the images differ, or what is wrong with the stored one.
    std::string message;
};

/// Compares an 8-bit picture with a stored PNG. A stored image that is missing or damaged fails.
/// With Update::yes, one that would fail is written anew and passes; others are left untouched.
StoredImageCheck check_stored_image(const Image& actual, const std::filesystem::path& stored,
                                    const Tolerance& tolerance = {}, Update update = Update::no);

/// The same, but a failure of `a.png` leaves `a.actual.png` and `a.diff.png` beside it, and a pass removes
/// them.
StoredImageCheck review_stored_image(const Image& actual, const std::filesystem::path& stored,
                                     const Tolerance& tolerance = {}, Update update = Update::no);

}  // namespace tessera
#pragma GCC visibility pop
