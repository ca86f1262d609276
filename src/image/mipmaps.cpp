#include "image/mipmaps.hpp"

#include <cmath>
#include <cstring>
#include <vector>

#include <tessera/error.hpp>

namespace tessera {
namespace {

template <class Channel>
bool any_alpha_below(ConstImageView image, Channel opaque) {
    for (int y = 0; y < image.height; ++y) {
        // With no exit inside a row, the compiler vectorises it.
        int found = 0;
        for (const auto& pixel : std::span(image.row<glm::vec<4, Channel>>(y), image.width))
            found |= pixel.a < opaque ? 1 : 0;
        if (found != 0) return true;
    }
    return false;
}

class MipStream {
public:
    MipStream(std::span<const ImageView> levels, const PassingRow& passing_row)
        : levels_(levels), passing_row_(passing_row), recent_(levels.size()) {
        for (std::size_t level = 0; level < levels.size(); ++level) {
            if (!levels[level]) recent_[level].resize(recent_rows * lines_in(levels[level]));
        }
    }

    std::byte* row(int level, int y) {
        const ImageView& view = levels_[level];
        return view ? view.row<std::byte>(y)
                    : reinterpret_cast<std::byte*>(&recent_[level][y % recent_rows * lines_in(view)]);
    }

    /// Call it once a row is written. It makes the rows of smaller levels that were waiting for that one.
    void finish_row(int level, int y) {
        const ImageView& view = levels_[level];
        if (!view && passing_row_) passing_row_(level, y, row(level, y));
        const int next_y = std::max(y - 1, 0) / 2;
        if (level + 1 == std::ssize(levels_) || y != last_source_row(next_y, view.height)) return;
        const std::array<const std::byte*, 3> rows{row(level, 2 * next_y),
                                                   row(level, std::min(2 * next_y + 1, y)), row(level, y)};
        downsample_row({rows, view.width, view.height, view.format}, next_y, row(level + 1, next_y));
        finish_row(level + 1, next_y);
    }

private:
    static constexpr int recent_rows = 3;

    /// Rows start on a cache line, so that no vector is stored across two.
    struct alignas(64) CacheLine {
        std::array<std::byte, 64> bytes;
    };
    static std::size_t lines_in(const ImageView& level) { return level.row_bytes() / sizeof(CacheLine) + 1; }

    std::span<const ImageView> levels_;
    const PassingRow& passing_row_;
    std::vector<std::vector<CacheLine>> recent_;
};

}  // namespace

TexelConverter::TexelConverter(PixelFormat from) {
    if (from != PixelFormat::srgb8) return;
    for (int code = 0; code < 256; ++code)
        linear_[code] = std::uint16_t(std::lround(srgb_to_linear(float(code) / 255) * 32767));
}

void TexelConverter::convert_row(ConstImageView image, int y, std::byte* out) const {
    if (image.format == PixelFormat::srgb8)
        return decode_srgb_row(linear_, image.row<std::byte>(y), out, image.width);
    std::memcpy(out, image.row<std::byte>(y), image.row_bytes());
}

bool is_see_through(ConstImageView image) {
    switch (image.format) {
        case PixelFormat::srgb8:
        case PixelFormat::rgba8: return any_alpha_below<std::uint8_t>(image, 255);
        case PixelFormat::rgba15: return any_alpha_below<std::uint16_t>(image, 32767);
        case PixelFormat::rgba32f: return any_alpha_below<float>(image, 1);
        default: return false;
    }
}

bool stream_mipmaps(const TextureSource& source, std::span<const ImageView> levels,
                    const PassingRow& passing_row) {
    const TexelConverter converter(source.format);
    MipStream stream(levels, passing_row);
    bool see_through = false;
    int y = 0;
    source.read_rows([&](ConstImageView rows) {
        if (rows.width != source.width || rows.format != source.format || rows.height > source.height - y)
            throw Error("a texture's source gave rows that do not fit its size or format");
        see_through = see_through || (source.may_be_see_through && is_see_through(rows));
        for (int i = 0; i < rows.height; ++i, ++y) {
            converter.convert_row(rows, i, stream.row(0, y));
            stream.finish_row(0, y);
        }
    });
    if (y != source.height) throw Error("a texture's source gave too few rows");
    return see_through;
}

}  // namespace tessera
