#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tessera {

/// An output name with fields in braces: see Batch. "{{" stands for "{".
class NamePattern {
public:
    /// Throws Error for an unknown field.
    explicit NamePattern(std::string_view text);

    [[nodiscard]] std::filesystem::path name_for(const std::filesystem::path& input, std::size_t frame) const;
    [[nodiscard]] bool has_frame() const;

private:
    enum class Field : std::uint8_t { none, name, ext, parent, frame };

    struct Piece {
        std::string text;
        /// Follows the text.
        Field field = Field::none;
        std::size_t digits = 0;
    };

    std::vector<Piece> pieces_;
};

}  // namespace tessera
