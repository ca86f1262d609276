#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include <tessera/image/image.hpp>

#include "io/load_context.hpp"

namespace tessera {

struct ImageSource {
    /// The file as the model names it; or, if `bytes` is set, what messages should call the image.
    std::string name;
    /// An image held inside the model.
    std::optional<std::span<const std::byte>> bytes;
    /// The folder that `name` is relative to, if not the model's.
    std::filesystem::path from;
};

/// As decode_image gives it. One that is missing or damaged is a warning, and one past a limit a LimitError.
std::optional<Image> load_model_image(const ImageSource& source, LoadContext& context);

}  // namespace tessera
