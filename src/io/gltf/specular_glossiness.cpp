#include "io/gltf/specular_glossiness.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "io/model_image.hpp"
#include "io/parallel.hpp"
#include "io/unorm.hpp"

namespace tessera::gltf {
namespace {

struct MetalBlend {
    glm::vec3 albedo;
    float metallic;
};

/// With the luma weights of Rec. 601.
float perceived_brightness(const glm::vec3& color) {
    return std::sqrt(glm::dot(color * color, glm::vec3(0.299f, 0.587f, 0.114f)));
}

/// Finds the albedo and metalness m that reflect as much as the given colours do:
///     diffuse * (1 - max(specular)) = albedo * (1 - r0) * (1 - m)
///     specular = r0 * (1 - m) + albedo * m
/// Taken as brightnesses, and with albedo eliminated, that is a quadratic in m.
MetalBlend solve_metal_blend(const glm::vec3& diffuse, const glm::vec3& specular) {
    constexpr float r0 = 0.04f;
    constexpr float tiny = 1e-6f;
    const glm::vec3 scattered = diffuse * ((1 - std::max({specular.r, specular.g, specular.b})) / (1 - r0));
    const float reflected = perceived_brightness(specular);
    if (reflected <= r0 + tiny) return {glm::min(scattered, 1.0f), 0};

    const float b = perceived_brightness(scattered) + reflected - 2 * r0;
    const float m = std::clamp((std::sqrt(b * b + 4 * r0 * (reflected - r0)) - b) / (2 * r0), 0.0f, 1.0f);
    // Each equation gives an albedo; the first is ill-conditioned for metals and the second for non-metals.
    const glm::vec3 from_diffuse = scattered / std::max(1 - m, tiny);
    const glm::vec3 from_specular = (specular - r0 * (1 - m)) / std::max(m, tiny);
    return {glm::clamp(glm::mix(from_diffuse, from_specular, m * m), 0.0f, 1.0f), m};
}

/// The pixel of `image` under the centre of pixel (x, y) of `grid`.
Rgba8 pixel_under(const Image& image, const Image& grid, int x, int y) {
    return image.at((2 * x + 1) * image.width() / (2 * grid.width()),
                    (2 * y + 1) * image.height() / (2 * grid.height()));
}

/// The diffuse map, then the specular-glossiness map.
using SourceMaps = std::array<std::optional<LazyImage>, 2>;

/// Gives the albedo, then metalness and roughness. An image with no pixels is a lost one.
std::array<Image, 2> convert_images(const SpecularGlossiness& factors, const std::array<Image, 2>& images,
                                    glm::ivec2 size) {
    const Image& diffuse = images[0];
    const Image& specular_glossiness = images[1];
    const int width = size.x;
    const std::size_t texels = std::size_t(width) * size.y;
    Image albedo(width, size.y, PixelFormat::srgb8);
    Image metallic_roughness(width, size.y, PixelFormat::rgba8);

    std::array<float, 256> linear{};
    for (std::size_t code = 0; code < linear.size(); ++code) linear[code] = srgb_to_linear(float(code) / 255);
    const auto decoded = [&](Rgba8 pixel) {
        return glm::vec3(linear[pixel.r], linear[pixel.g], linear[pixel.b]);
    };

    run_ranges(texels, [&](std::size_t begin, std::size_t end) {
        for (std::size_t texel = begin; texel < end; ++texel) {
            const int x = int(texel % width);
            const int y = int(texel / width);
            const Rgba8 color = diffuse.width() > 0 ? pixel_under(diffuse, albedo, x, y) : Rgba8(255);
            // In place of a lost map, black leaves the diffuse colour showing; white would make a mirror.
            const Rgba8 shine =
                specular_glossiness.width() > 0 ? pixel_under(specular_glossiness, albedo, x, y) : Rgba8(0);
            const MetalBlend blend =
                solve_metal_blend(factors.diffuse * decoded(color), factors.specular * decoded(shine));
            const float roughness = 1 - factors.glossiness * float(shine.a) / 255;
            for (int c = 0; c < 3; ++c) albedo.at(x, y)[c] = to_unorm8(linear_to_srgb(blend.albedo[c]));
            albedo.at(x, y).a = color.a;
            metallic_roughness.at(x, y) = {0, to_unorm8(roughness), to_unorm8(blend.metallic), 255};
        }
    });
    return {std::move(albedo), std::move(metallic_roughness)};
}

}  // namespace

void convert_factors(const SpecularGlossiness& factors, bool has_diffuse_map, Material& material) {
    const MetalBlend blend = solve_metal_blend(factors.diffuse, factors.specular);
    material.roughness = 1 - factors.glossiness;
    if (blend.metallic > 0 && !has_diffuse_map) {
        material.albedo = blend.albedo;
        material.metallic = blend.metallic;
    } else {
        // A non-metal of any reflectance says the same as the extension, and keeps the diffuse map as it is.
        material.albedo = factors.diffuse;
        material.metallic = 0;
        material.fresnel_r0 = factors.specular;
    }
}

ConvertedMaps convert_maps(const SpecularGlossiness& factors, const LazyImage* diffuse,
                           const LazyImage* specular_glossiness, LoadContext& context) {
    const SourceMaps maps{
        diffuse != nullptr ? std::optional(*diffuse) : std::nullopt,
        specular_glossiness != nullptr ? std::optional(*specular_glossiness) : std::nullopt};
    glm::ivec2 size(1);
    for (const std::optional<LazyImage>& map : maps) {
        if (map) size = glm::max(size, glm::ivec2(map->header().width, map->header().height));
    }
    context.count_texels(std::uint64_t{2} * size.x * size.y);
    // Past this, holding both results whole matters more than converting once.
    constexpr int largest_made_at_once = 2048 * 2048;
    const LoadOptions& options = context.options();
    if (options.images == ImageDecoding::at_once ||
        (options.images == ImageDecoding::when_seen && size.x * size.y <= largest_made_at_once)) {
        const auto [albedo, metallic_roughness] = convert_images(
            factors, {decode_model_image(maps[0], context), decode_model_image(maps[1], context)}, size);
        return {std::make_shared<const Texture>(albedo), std::make_shared<const Texture>(metallic_roughness)};
    }
    const auto on_demand = [&](int which, PixelFormat format) {
        const auto read_rows = [=](const RowSink& take) {
            const auto decode = [](const std::optional<LazyImage>& map) {
                return map ? map->decode() : Image();
            };
            take(convert_images(factors, {decode(maps[0]), decode(maps[1])}, size)[which]);
        };
        const bool has_alpha = which == 0 && maps[0] && maps[0]->header().has_alpha;
        return make_model_texture({size.x, size.y, format, read_rows, has_alpha}, context);
    };
    return {on_demand(0, PixelFormat::srgb8), on_demand(1, PixelFormat::rgba8)};
}

}  // namespace tessera::gltf
