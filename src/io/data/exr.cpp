#include <algorithm>
#include <bit>
#include <cstdlib>
#include <memory>
#include <string>

#include <tinyexr.h>

#include <tessera/error.hpp>
#include <tessera/io/data_file.hpp>

namespace tessera {
namespace {

/// One channel's 32-bit values.
std::vector<std::uint32_t> exr_plane(const Image& image, std::size_t channel, bool premultiply) {
    if (image.format() != PixelFormat::rgba32f) {
        const auto values = image.pixels<std::uint32_t>();
        return {values.begin(), values.end()};
    }
    const auto pixels = image.pixels<glm::vec4>();
    std::vector<std::uint32_t> plane(pixels.size());
    std::ranges::transform(pixels, plane.begin(), [&](const glm::vec4& pixel) {
        return std::bit_cast<std::uint32_t>(pixel[int(channel)] * (premultiply ? pixel.a : 1));
    });
    return plane;
}

}  // namespace

std::vector<std::byte> encode_exr(const Image& image, std::string_view channels) {
    const PixelFormat format = image.format();
    const bool is_scalar = format == PixelFormat::r32f || format == PixelFormat::r32u;
    if (!is_scalar && format != PixelFormat::rgba32f) throw Error("EXR takes rgba32f, r32f and r32u images");
    if (channels.empty() || channels.size() > (is_scalar ? 1U : 4U)) {
        throw Error("the image does not have the channels \"" + std::string(channels) + '"');
    }

    std::string sorted(channels);  // The format keeps channels in the order of their names.
    std::ranges::sort(sorted);
    std::vector<int> types(sorted.size(),
                           format == PixelFormat::r32u ? TINYEXR_PIXELTYPE_UINT : TINYEXR_PIXELTYPE_FLOAT);
    std::vector<EXRChannelInfo> infos(sorted.size());
    std::vector<std::vector<std::uint32_t>> planes(sorted.size());
    std::vector<unsigned char*> plane_bytes(sorted.size());
    for (std::size_t i = 0; i < sorted.size(); ++i) {
        infos[i].name[0] = sorted[i];
        planes[i] = exr_plane(image, channels.find(sorted[i]), channels == "RGBA" && sorted[i] != 'A');
        plane_bytes[i] = reinterpret_cast<unsigned char*>(planes[i].data());
    }

    EXRHeader header;
    InitEXRHeader(&header);
    header.num_channels = int(sorted.size());
    header.channels = infos.data();
    header.pixel_types = header.requested_pixel_types = types.data();
    header.compression_type = TINYEXR_COMPRESSIONTYPE_ZIP;
    EXRImage exr;
    InitEXRImage(&exr);
    exr.num_channels = header.num_channels;
    exr.images = plane_bytes.data();
    exr.width = image.width();
    exr.height = image.height();

    unsigned char* memory = nullptr;
    const std::size_t size = SaveEXRImageToMemory(&exr, &header, &memory, nullptr);
    const std::unique_ptr<void, void (*)(void*)> owner(memory, std::free);
    if (size == 0) throw Error("the image could not be encoded as EXR");
    const auto bytes = std::as_bytes(std::span(memory, size));
    return {bytes.begin(), bytes.end()};
}

}  // namespace tessera
