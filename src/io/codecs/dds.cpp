// DirectDraw Surface files: the largest level of the first layer.
#include <bit>

#include "io/codecs/gpu/bits.hpp"
#include "io/codecs/gpu/texel_formats.hpp"
#include "io/files.hpp"
#include "io/text.hpp"

namespace tessera::codecs {
namespace {

struct DdsHeader {
    static constexpr std::uint32_t has_alpha = 0x1, has_only_alpha = 0x2, has_four_cc = 0x4, has_rgb = 0x40,
                                   has_luminance = 0x20000;
    static constexpr std::uint32_t cube_map = 0x200, all_faces = 0xfc00, volume = 0x200000;

    std::uint32_t magic, size, flags;
    std::uint32_t height, width, pitch, depth, levels;
    std::array<std::uint32_t, 11> reserved;
    std::uint32_t format_size, format_flags;
    std::array<std::byte, 4> four_cc;
    std::uint32_t bits_per_texel;
    std::array<std::uint32_t, 4> masks;
    std::uint32_t capabilities, shape;
    std::array<std::uint32_t, 3> unused;
};

/// It follows the header where the four-character code is DX10.
struct DdsExtension {
    static constexpr std::uint32_t cube_map = 0x4, premultiplied_alpha = 2;

    std::uint32_t dxgi_format, dimension, flags, layers, alpha_mode;
};

[[noreturn]] void refuse_dds_format(const std::string& format) {
    throw Error("the DDS image is in " + format + ", which Tessera does not read; use BC1 to BC7 or RGBA");
}

PlainFormat format_of_masks(const DdsHeader& header) {
    const std::uint32_t bits = header.bits_per_texel;
    const bool has_color = (header.format_flags & (DdsHeader::has_rgb | DdsHeader::has_luminance)) != 0;
    const bool has_alpha = (header.format_flags & (DdsHeader::has_alpha | DdsHeader::has_only_alpha)) != 0;
    if ((!has_color && !has_alpha) || bits == 0 || bits > 32 || bits % 8 != 0)
        refuse_dds_format("a palette, YUV or signed format");

    PlainFormat format{.bytes = int(bits / 8)};
    for (int channel = 0; channel < 4; ++channel) {
        const auto mask = std::uint32_t(low_bits(header.masks[channel], int(bits)));
        if (mask == 0 || !(channel < 3 ? has_color : has_alpha)) continue;
        const int offset = std::countr_zero(mask);
        format.fields[channel] = {offset, std::countr_one(mask >> offset)};
    }
    if ((header.format_flags & DdsHeader::has_luminance) != 0) {
        // Writers disagree about a grey's masks, but all put it in the low bits, before any alpha.
        const int alpha_bits = format.fields[3].bits > 0 ? format.fields[3].bits
                               : has_alpha               ? int(bits) / 2
                                                         : 0;
        const int grey_bits = int(bits) - alpha_bits;
        format.fields = {{{0, grey_bits}, {}, {}, {grey_bits, alpha_bits}}};
    }
    return format;
}

struct DdsFile {
    explicit DdsFile(FileBytes file) : header(field_at<DdsHeader>(file, 0)) {
        if ((header.shape & DdsHeader::volume) != 0 && header.depth > 1)
            throw Error("the DDS image is a 3D texture, which Tessera does not read");
        surface = {header.width, header.height};
        const std::string_view code = as_text(header.four_cc);
        if ((header.format_flags & DdsHeader::has_four_cc) == 0) {
            surface.format = format_of_masks(header);
        } else if (code == "DX10") {
            read_extension(field_at<DdsExtension>(file, sizeof header));
        } else if (const std::optional<TexelFormat> format = format_of_four_cc(header.four_cc)) {
            surface.format = *format;
            surface.is_premultiplied = code == "DXT2" || code == "DXT4";
        } else {
            refuse_dds_format("the format " + in_quotes(code));
        }
        surface.swizzle = usual_swizzle(surface.format);

        if ((header.shape & DdsHeader::cube_map) == 0 || faces == 6) return;
        if ((header.shape & DdsHeader::all_faces) != DdsHeader::all_faces)
            throw Error("the DDS cube map lacks some of its faces");
        faces = 6;
    }

    void read_extension(const DdsExtension& extension) {
        const std::optional<TexelFormat> format = format_of_dxgi(extension.dxgi_format);
        if (!format) refuse_dds_format("DXGI format " + std::to_string(extension.dxgi_format));
        surface.format = *format;
        surface.is_premultiplied = (extension.alpha_mode & 7) == DdsExtension::premultiplied_alpha;
        if ((extension.flags & DdsExtension::cube_map) != 0) faces = 6;
        data_offset += sizeof extension;
    }

    /// Each face is followed by its own smaller levels. Throws Error if the file is too short.
    [[nodiscard]] FileBytes face(FileBytes file, int index) const {
        std::uint64_t all_levels = 0;
        Surface level = surface;
        for (std::uint32_t i = 0; i < std::clamp(header.levels, 1U, 32U); ++i) {
            all_levels += level.bytes_in_rows(level.height);
            level.width = std::max<std::int64_t>(level.width / 2, 1);
            level.height = std::max<std::int64_t>(level.height / 2, 1);
        }
        return bytes_within(file, data_offset + index * all_levels, surface.bytes_in_rows(surface.height));
    }

    DdsHeader header;
    Surface surface;
    int faces = 1;
    std::uint64_t data_offset = sizeof(DdsHeader);
};

bool is_dds(std::string_view file) { return file.starts_with("DDS |"); }

ImageHeader read_dds_header(FileBytes file) {
    const DdsFile dds(file);
    return dds.surface.header(dds.faces);
}

void decode_dds(FileBytes file, const ImageHeader& /*header*/, const RowSink& take) {
    const DdsFile dds(file);
    for (int face = 0; face < dds.faces; ++face)
        decode_surface(dds.surface, reading_from(dds.face(file, face)), take);
}

/// Any bytes are texels, so it is enough that they are there.
bool dds_looks_whole(FileBytes file) try {
    const DdsFile dds(file);
    return !dds.face(file, dds.faces - 1).empty();
} catch (const Error&) {
    return false;
}

}  // namespace

// BC1 is the densest, at 16 texels in 8 bytes.
const Codec dds{is_dds, read_dds_header, decode_dds, 2, dds_looks_whole};

}  // namespace tessera::codecs
