#include "io/codecs/gpu/surface.hpp"

#include <bit>
#include <charconv>
#include <cmath>

#include <glm/common.hpp>
#include <glm/gtc/packing.hpp>

#include "io/codecs/gpu/bits.hpp"
#include "io/parallel.hpp"

namespace tessera::codecs {
namespace {

using Numbers = PlainFormat::Numbers;

/// Enough for each thread to have a few strips, and few enough to stay in the cache.
constexpr int band_rows = 8 * texture_strip_rows;

std::uint32_t field_of(const std::byte* texel, const PlainFormat::Field& field) {
    std::uint64_t word = 0;
    for (int bit = (field.offset + field.bits - 1) / 8 * 8; bit + 8 > field.offset; bit -= 8)
        word = word << 8 | std::uint64_t(texel[bit / 8]);
    return std::uint32_t(low_bits(word >> field.offset % 8, field.bits));
}

std::uint8_t byte_of_unorm(std::uint32_t value, int bits) {
    if (bits == 8) return std::uint8_t(value);
    const std::uint64_t largest = low_bits(~std::uint64_t{0}, bits);
    return std::uint8_t((std::uint64_t{value} * 255 + largest / 2) / largest);
}

float float_in(const std::byte* texel, const PlainFormat::Field& field, Numbers numbers) {
    const std::uint32_t value = field_of(texel, field);
    if (numbers == Numbers::shared_exponent) {
        // The exponent is in the top five bits, with a bias of 15, and scales fractions of 512.
        return std::ldexp(float(value), int(field_of(texel, {27, 5})) - 15 - 9);
    }
    if (field.bits == 32) return std::bit_cast<float>(value);
    // The short floats are a half without its sign and its lowest bits.
    return glm::unpackHalf1x16(std::uint16_t(field.bits == 16 ? value : value << (15 - field.bits)));
}

void decode_rows(const PlainFormat& format, const std::byte* bytes, const ImageView& rows) {
    for (int y = 0; y < rows.height; ++y) {
        for (int x = 0; x < rows.width; ++x, bytes += format.bytes) {
            for (int channel = 0; channel < 4; ++channel) {
                const PlainFormat::Field& field = format.fields[channel];
                if (field.bits == 0) continue;  // The swizzle fills it in.
                if (format.numbers == Numbers::unorm) {
                    rows.row<Rgba8>(y)[x][channel] = byte_of_unorm(field_of(bytes, field), field.bits);
                } else {
                    rows.row<glm::vec4>(y)[x][channel] = float_in(bytes, field, format.numbers);
                }
            }
        }
    }
}

void decode_rows(const BlockFormat& format, const std::byte* bytes, const ImageView& rows) {
    const auto decode_with = [&](const auto decode) {
        const auto next_block = [&] { return decode(std::exchange(bytes, bytes + format.bytes)); };
        for (int y = 0; y < rows.height; y += block_side)
            write_blocks(rows.rows(y, std::min(block_side, rows.height - y)), next_block);
    };
    std::visit(decode_with, format.decode);
}

bool holds_floats(const TexelFormat& format) {
    const auto* blocks = std::get_if<BlockFormat>(&format);
    return blocks != nullptr ? std::holds_alternative<HdrBlock (*)(const std::byte*)>(blocks->decode)
                             : std::get<PlainFormat>(format).numbers != Numbers::unorm;
}

/// `one` is 255 for bytes and 1 for floats.
template <class Texel>
void finish_row(const Surface& surface, std::span<Texel> row, typename Texel::value_type one) {
    using Channel = typename Texel::value_type;
    const auto rounded = [](float value) {
        return std::is_integral_v<Channel> ? Channel(std::min(value + 0.5f, 255.0f)) : Channel(value);
    };
    constexpr std::string_view choices = "rgba01z";
    std::array<std::size_t, 4> from{};
    for (int i = 0; i < 4; ++i) from[i] = choices.find(surface.swizzle[i]);

    for (Texel& texel : row) {
        const std::array<Channel, choices.size()> values{texel.r, texel.g, texel.b, texel.a, 0, one, 0};
        texel = {values[from[0]], values[from[1]], values[from[2]], values[from[3]]};
        if (choices[from[2]] == 'z') {
            const float x = float(texel.r) * 2 / float(one) - 1;
            const float y = float(texel.g) * 2 / float(one) - 1;
            texel.b = rounded((std::sqrt(std::max(1 - x * x - y * y, 0.0f)) + 1) / 2 * float(one));
        }
        if (!surface.is_premultiplied || !(texel.a > 0)) continue;
        for (int i = 0; i < 3; ++i) texel[i] = rounded(float(texel[i]) * float(one) / float(texel.a));
    }
}

}  // namespace

PlainFormat PlainFormat::of(std::string_view fields, Numbers numbers) {
    PlainFormat format{.numbers = numbers};
    int offset = 0;
    const char* const end = fields.data() + fields.size();
    for (const char* at = fields.data(); at != end;) {
        const std::size_t channel = std::string_view("rgba").find(*at);
        int bits = 0;
        at = std::from_chars(at + 1, end, bits).ptr;
        if (channel != std::string_view::npos) format.fields[channel] = {offset, bits};
        offset += bits;
    }
    format.bytes = offset / 8;
    return format;
}

Swizzle usual_swizzle(const TexelFormat& format) {
    const auto* blocks = std::get_if<BlockFormat>(&format);
    Swizzle swizzle = "0001";
    for (int i = 0; i < 4; ++i) {
        if (blocks != nullptr ? i < blocks->channels : std::get<PlainFormat>(format).fields[i].bits > 0)
            swizzle[i] = "rgba"[i];
    }
    if (swizzle.starts_with("r00")) swizzle[1] = swizzle[2] = 'r';
    if (swizzle.starts_with("rg0")) swizzle[2] = 'z';
    return swizzle;
}

ImageHeader Surface::header(int faces) const {
    return {width, height * faces, holds_floats(format) ? PixelFormat::rgba32f : PixelFormat::srgb8,
            swizzle[3] != '1'};
}

std::uint64_t Surface::bytes_in_rows(std::int64_t rows) const {
    const auto* blocks = std::get_if<BlockFormat>(&format);
    if (blocks == nullptr) return std::uint64_t(width) * rows * std::get<PlainFormat>(format).bytes;
    const auto blocks_in = [](std::uint64_t texels) { return (texels + block_side - 1) / block_side; };
    return blocks_in(width) * blocks_in(rows) * blocks->bytes;
}

ByteSource reading_from(FileBytes bytes) {
    return [bytes](std::size_t count) mutable {
        const FileBytes taken = bytes_within(bytes, 0, count);
        bytes = bytes.subspan(count);
        return taken;
    };
}

void decode_surface(const Surface& surface, const ByteSource& source, const RowSink& take) {
    const auto height = int(surface.height);
    Image band(int(surface.width), std::min(height, band_rows), surface.header(1).format);
    for (int top = 0; top < height; top += band_rows) {
        const ImageView rows = band.view().rows(0, std::min(band_rows, height - top));
        const FileBytes bytes = source(surface.bytes_in_rows(rows.height));
        run_jobs((rows.height + texture_strip_rows - 1) / texture_strip_rows, [&](std::size_t index) {
            const int first = int(index) * texture_strip_rows;
            const ImageView strip = rows.rows(first, std::min(texture_strip_rows, rows.height - first));
            const std::byte* start = &bytes[surface.bytes_in_rows(first)];
            std::visit([&](const auto& format) { decode_rows(format, start, strip); }, surface.format);
            finish_rows(surface, strip);
        });
        take(rows);
    }
}

void finish_rows(const Surface& surface, const ImageView& rows) {
    if (surface.swizzle == "rgba" && !surface.is_premultiplied) return;
    for (int y = 0; y < rows.height; ++y) {
        if (rows.format == PixelFormat::rgba32f) {
            finish_row(surface, std::span(rows.row<glm::vec4>(y), rows.width), 1.0f);
        } else if (surface.swizzle == "rgb1") {
            // The commonest case, in a loop that the compiler can vectorise.
            for (Rgba8& texel : std::span(rows.row<Rgba8>(y), rows.width))
                texel = std::bit_cast<Rgba8>(std::bit_cast<std::uint32_t>(texel) | 0xff000000U);
        } else {
            finish_row(surface, std::span(rows.row<Rgba8>(y), rows.width), 255);
        }
    }
}

}  // namespace tessera::codecs
