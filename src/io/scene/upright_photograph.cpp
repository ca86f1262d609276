#include "io/scene/upright_photograph.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "io/files.hpp"

namespace tessera::scene_format {
namespace {

/// The unsigned number in `size` bytes at `at`. It is 0 if they are not all there.
std::size_t exif_number(std::string_view bytes, std::size_t at, std::size_t size, bool is_big_endian) {
    if (at + size > bytes.size()) return 0;
    std::size_t number = 0;
    for (std::size_t i = 0; i < size; ++i)
        number = number * 256 + std::uint8_t(bytes[at + (is_big_endian ? i : size - 1 - i)]);
    return number;
}

/// The EXIF data of a JPEG file, which is laid out as a small TIFF file; empty if there is none.
std::string_view exif_of_jpeg(std::string_view jpeg) {
    using namespace std::string_view_literals;
    constexpr std::string_view start_of_image = "\xFF\xD8", app1 = "\xFF\xE1", signature = "Exif\0\0"sv;
    if (!jpeg.starts_with(start_of_image)) return {};
    // Each segment has two bytes of marker, and then a length that counts its own two bytes.
    for (jpeg.remove_prefix(2); jpeg.size() >= 4 && jpeg[0] == '\xFF';) {
        const std::size_t end = std::clamp<std::size_t>(2 + exif_number(jpeg, 2, 2, true), 4, jpeg.size());
        const std::string_view content = jpeg.substr(4, end - 4);
        if (jpeg.starts_with(app1) && content.starts_with(signature)) return content.substr(signature.size());
        jpeg.remove_prefix(end);
    }
    return {};
}

/// From 1 to 8 in a valid file, and 0 if it has no such tag.
std::size_t exif_orientation(std::string_view exif) {
    constexpr std::size_t orientation_tag = 0x0112, entry_bytes = 12, value_offset = 8;
    const auto number = [&](std::size_t at, std::size_t size) {
        return exif_number(exif, at, size, exif.starts_with("MM"));
    };
    const std::size_t directory = number(4, 4);
    for (std::size_t i = 0; i < number(directory, 2); ++i) {
        const std::size_t entry = directory + 2 + i * entry_bytes;
        if (number(entry, 2) == orientation_tag) return number(entry + value_offset, 2);
    }
    return 0;
}

/// What to do to a stored pixel's place, in this order.
struct ExifTurn {
    bool mirror_x, mirror_y, transpose;
};

/// For the orientations 2 to 8.
constexpr std::array<ExifTurn, 7> exif_turns{{{true, false, false},
                                              {true, true, false},
                                              {false, true, false},
                                              {false, false, true},
                                              {false, true, true},
                                              {true, true, true},
                                              {true, false, true}}};

}  // namespace

TextureSource upright_photograph(TextureSource stored, const FilePiece& file) {
    // The EXIF segment is the first or the second, and a segment holds at most 64 KiB.
    const SharedBytes start = file.part(0, 2 << 16).read();
    const std::size_t orientation = exif_orientation(exif_of_jpeg(as_text(start.bytes)));
    if (orientation < 2 || orientation > 8) return stored;

    const ExifTurn turn = exif_turns[orientation - 2];
    TextureSource upright = stored;
    if (turn.transpose) std::swap(upright.width, upright.height);
    upright.read_rows = [stored, turn, width = upright.width, height = upright.height](const RowSink& take) {
        Image image(width, height, stored.format);
        const std::span<Rgba8> pixels = image.pixels();
        int rows_done = 0;
        stored.read_rows([&](ConstImageView rows) {
            for (int row = 0; row < rows.height; ++row, ++rows_done) {
                const Rgba8* const from = rows.row<Rgba8>(row);
                const std::size_t y = turn.mirror_y ? stored.height - 1 - rows_done : rows_done;
                for (int column = 0; column < rows.width; ++column) {
                    const std::size_t x = turn.mirror_x ? stored.width - 1 - column : column;
                    pixels[turn.transpose ? x * width + y : y * width + x] = from[column];
                }
            }
        });
        take(image);
    };
    return upright;
}

}  // namespace tessera::scene_format
