// KTX 2.0: the largest level of the first layer. Textures make their own mipmaps.
#include <optional>

#include "io/codecs/gpu/etc1s.hpp"
#include "io/codecs/gpu/supercompression.hpp"
#include "io/codecs/gpu/texel_formats.hpp"
#include "io/files.hpp"

namespace tessera::codecs {
namespace {

struct Ktx2Header {
    std::array<char, 12> identifier;
    std::uint32_t vk_format, type_size;
    std::uint32_t width, height, depth, layers, faces, levels;
    enum class Scheme : std::uint32_t { none, basis_lz, zstd, zlib } supercompression;
    std::uint32_t descriptor_offset, descriptor_size;
    std::uint32_t metadata_offset, metadata_size;
    std::uint64_t global_data_offset, global_data_size;
    /// The first entry of the level index.
    std::uint64_t level_offset, level_size;
};
using Scheme = Ktx2Header::Scheme;

/// What matters of the data format descriptor.
struct Ktx2Descriptor {
    static constexpr int etc1s_model = 163, uastc_model = 166;

    int color_model;
    bool is_premultiplied;
    /// The ids of the channels in the first two samples.
    int first_channel;
    std::optional<int> second_channel;
};

Ktx2Descriptor read_ktx2_descriptor(FileBytes bytes) {
    constexpr std::size_t first_sample = 28, sample_size = 16;
    const auto channel = [&](std::size_t sample) {
        return field_at<std::uint8_t>(bytes, first_sample + sample * sample_size + 3) & 15;
    };
    const bool has_two_samples = bytes.size() >= first_sample + 2 * sample_size;
    return {field_at<std::uint8_t>(bytes, 12), (field_at<std::uint8_t>(bytes, 15) & 1) != 0, channel(0),
            has_two_samples ? std::optional(channel(1)) : std::nullopt};
}

/// Empty if the key is not there.
std::string_view ktx2_metadata(FileBytes entries, std::string_view key) {
    for (std::uint64_t offset = 0; offset + 4 < entries.size();) {
        const std::uint64_t size = field_at(entries, offset);
        const std::string_view entry = as_text(bytes_within(entries, offset + 4, size));
        if (entry.starts_with(key) && entry.find('\0') == key.size()) {
            const std::string_view value = entry.substr(key.size() + 1);
            return value.substr(0, value.find('\0'));
        }
        offset += 4 + (size + 3) / 4 * 4;
    }
    return {};
}

/// ETC1S has its second slice in alpha by the time this applies.
Swizzle basis_swizzle(const Ktx2Descriptor& descriptor) {
    constexpr int etc1s_green = 4;
    if (descriptor.color_model == Ktx2Descriptor::etc1s_model)
        return !descriptor.second_channel                 ? "rgb1"
               : descriptor.second_channel == etc1s_green ? "raz1"
                                                          : "rgba";
    switch (descriptor.first_channel) {
        case 0: return "rgb1";
        case 4: return "rrr1";
        case 5: return "raz1";
        case 6: return "rgz1";
        default: return "rgba";
    }
}

[[noreturn]] void refuse_vk_format(std::uint32_t number) {
    const char* family = number == 0                      ? "a kind of Basis Universal"
                         : number >= 147 && number <= 156 ? "ETC2"
                         : number >= 157 && number <= 184 ? "ASTC"
                                                          : "a format";
    throw Error("the KTX2 image is in " + std::string(family) + " (vkFormat " + std::to_string(number) +
                "), which Tessera does not read; use ETC1S, UASTC, BC1 to BC7 or no compression");
}

struct Ktx2File {
    explicit Ktx2File(FileBytes file) : header(field_at<Ktx2Header>(file, 0)) {
        if (header.depth > 1) throw Error("the KTX2 image is a 3D texture, which Tessera does not read");
        if (header.supercompression > Scheme::zlib)
            throw Error("the KTX2 image has a supercompression scheme that Tessera does not read");
        const Ktx2Descriptor descriptor =
            read_ktx2_descriptor(bytes_within(file, header.descriptor_offset, header.descriptor_size));
        is_etc1s = header.vk_format == 0 && descriptor.color_model == Ktx2Descriptor::etc1s_model;
        if ((header.faces != 1 && header.faces != 6) ||
            is_etc1s != (header.supercompression == Scheme::basis_lz))
            throw Error("the KTX2 image is damaged: its header is not valid");

        // ETC1S has no block format of its own here, but decodes to the same kind of rows as UASTC.
        const bool is_basis =
            is_etc1s || (header.vk_format == 0 && descriptor.color_model == Ktx2Descriptor::uastc_model);
        const std::optional<TexelFormat> format = is_basis ? uastc : format_of_vulkan(header.vk_format);
        if (!format) refuse_vk_format(header.vk_format);
        surface = {header.width, std::max(header.height, 1U), *format,
                   is_basis ? basis_swizzle(descriptor) : usual_swizzle(*format),
                   descriptor.is_premultiplied};

        const FileBytes metadata = bytes_within(file, header.metadata_offset, header.metadata_size);
        const std::string_view swizzle = ktx2_metadata(metadata, "KTXswizzle");
        if (swizzle.size() == 4 && swizzle.find_first_not_of("rgba01") == std::string_view::npos)
            use_swizzle(swizzle);
        orientation = header.faces == 1 ? ktx2_metadata(metadata, "KTXorientation") : "";
    }

    /// A channel that is not stored reads as 0, or as 1 for alpha.
    void use_swizzle(std::string_view swizzle) {
        const Swizzle stored = std::exchange(surface.swizzle, Swizzle(swizzle));
        for (char& choice : surface.swizzle) {
            if (choice >= 'a' && stored.find(choice) == Swizzle::npos) choice = choice == 'a' ? '1' : '0';
        }
    }

    Ktx2Header header;
    Surface surface;
    bool is_etc1s;
    /// Such as "ru": columns run to the right, and rows up.
    std::string_view orientation;
};

void decode_etc1s_face(const Surface& surface, const Etc1sCodebooks& codebooks, FileBytes descriptor,
                       FileBytes level, const RowSink& take) {
    const auto width = int(surface.width);
    const auto height = int(surface.height);
    const auto slice_at = [&](std::size_t field) {
        const FileBytes data =
            bytes_within(level, field_at(descriptor, field), field_at(descriptor, field + 4));
        return Etc1sSlice(codebooks, data, (width + block_side - 1) / block_side);
    };
    Etc1sSlice color = slice_at(4);
    Etc1sSlice alpha = slice_at(12);
    const bool has_alpha = field_at(descriptor, 16) > 0;
    const auto next_block = [&] {
        Block texels = color.next();
        if (!has_alpha) return texels;
        const Block greys = alpha.next();
        for (std::size_t i = 0; i < texels.size(); ++i) texels[i].a = greys[i].g;
        return texels;
    };

    Image strip(width, texture_strip_rows);
    for (int top = 0; top < height; top += texture_strip_rows) {
        const ImageView rows = strip.view().rows(0, std::min(texture_strip_rows, height - top));
        for (int y = 0; y < rows.height; y += block_side)
            write_blocks(rows.rows(y, std::min(block_side, rows.height - y)), next_block);
        finish_rows(surface, rows);
        take(rows);
    }
}

void decode_etc1s(FileBytes file, const Ktx2File& ktx, FileBytes level, const RowSink& take) {
    // The global data is a header, a descriptor of the same size for each image, and then the codebooks.
    constexpr std::uint64_t entry_size = 20;
    const Ktx2Header& header = ktx.header;
    const ByteSource global =
        reading_from(bytes_within(file, header.global_data_offset, header.global_data_size));
    const FileBytes counts = global(entry_size);
    const std::uint64_t levels = std::clamp(header.levels, 1U, 32U);
    const FileBytes descriptors = global(entry_size * levels * std::max(header.layers, 1U) * header.faces);
    const Etc1sCodebooks codebooks(counts, global(header.global_data_size - entry_size - descriptors.size()));
    for (std::size_t face = 0; face < header.faces; ++face)
        decode_etc1s_face(ktx.surface, codebooks, descriptors.subspan(face * entry_size), level, take);
}

void decode_ktx2_as_stored(FileBytes file, const Ktx2File& ktx, const RowSink& take) {
    const FileBytes level = bytes_within(file, ktx.header.level_offset, ktx.header.level_size);
    if (ktx.is_etc1s) return decode_etc1s(file, ktx, level, take);
    const Scheme scheme = ktx.header.supercompression;
    const ByteSource source = scheme == Scheme::zstd   ? unpacking_zstd(level)
                              : scheme == Scheme::zlib ? unpacking_zlib(level)
                                                       : reading_from(level);
    for (std::uint32_t face = 0; face < ktx.header.faces; ++face) decode_surface(ktx.surface, source, take);
}

bool is_ktx2(std::string_view file) { return file.starts_with("\xabKTX 20\xbb\r\n\x1a\n"); }

/// The fewest bytes that could hold the first layer of the largest level.
std::uint64_t least_ktx2_level_size(const Ktx2File& ktx) {
    constexpr std::uint64_t best_zstd_ratio = 1 << 15, best_zlib_ratio = 1032;
    const std::uint64_t size = ktx.surface.bytes_in_rows(ktx.surface.height) * ktx.header.faces;
    switch (ktx.header.supercompression) {
        case Scheme::none: return size;
        case Scheme::zstd: return size / best_zstd_ratio;
        case Scheme::zlib: return size / best_zlib_ratio;
        default: return 1;
    }
}

ImageHeader read_ktx2_header(FileBytes file) {
    const Ktx2File ktx(file);
    const ImageHeader header = ktx.surface.header(int(ktx.header.faces));
    // An image past the limits is refused for that, by the start of its file alone.
    if (header.width <= max_image_size && header.height <= max_image_size) {
        const FileBytes level = bytes_within(file, ktx.header.level_offset, ktx.header.level_size);
        bytes_within(level, 0, least_ktx2_level_size(ktx));
    }
    return header;
}

void decode_ktx2(FileBytes file, const ImageHeader& header, const RowSink& take) {
    const Ktx2File ktx(file);
    const bool runs_left = ktx.orientation.starts_with('l');
    const bool runs_up = ktx.orientation.find('u') != std::string_view::npos;
    if (!runs_left && !runs_up) return decode_ktx2_as_stored(file, ktx, take);

    Image image(int(header.width), int(header.height), header.format);
    int done = 0;
    decode_ktx2_as_stored(file, ktx, [&](ConstImageView rows) {
        for (int y = 0; y < rows.height; ++y, ++done)
            copy_pixels(rows.rows(y, 1), image.view().rows(runs_up ? image.height() - 1 - done : done, 1));
    });
    const auto mirror = [&](auto* row) { std::reverse(row, row + image.width()); };
    for (int y = 0; runs_left && y < image.height(); ++y) {
        const ImageView all = image.view();
        header.format == PixelFormat::rgba32f ? mirror(all.row<glm::vec4>(y)) : mirror(all.row<Rgba8>(y));
    }
    take(image);
}

}  // namespace

const Codec ktx2{is_ktx2, read_ktx2_header, decode_ktx2};

}  // namespace tessera::codecs
