// The settings of a scene's environment, ambient occlusion and output.
// See docs/environment.md and docs/effects.md.
#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <tessera/fields.hpp>
#include <tessera/geometry/bounds.hpp>
#include <tessera/image/cube_map.hpp>
#include <tessera/pipeline/view.hpp>
#include <tessera/scene/pass_function.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// Light from all around. It lights Shading::pbr, and other models mirror it by Material::reflection.
struct Environment {
    /// Without one, a generated studio.
    std::shared_ptr<const CubeMap> map;
    /// The map's panorama or six faces, where a scene file named them; they let the scene be saved again.
    std::vector<std::filesystem::path> sources;
    /// 0 turns the environment off.
    float intensity = 1;
    /// Degrees about +Y.
    float rotate = 0;
    /// Whether it replaces the background. By default a map does, unless the background is see-through.
    std::optional<bool> sky;
    /// Blurs the sky alone, as a roughness from 0 to 1 would.
    float sky_blur = 0;
    /// The room that the map shows from its centre. Without one, all it shows is infinitely far away.
    std::optional<WorldBounds> box;

    static constexpr auto fields() {
        return std::tuple(field("intensity", &Environment::intensity,
                                rule::non_negative.with_slider(0.01f, 4), "Brightness"),
                          field("rotate", &Environment::rotate, rule::finite.with_slider(-180, 180), "Turn"),
                          field("sky", &Environment::sky),
                          field("sky_blur", &Environment::sky_blur, rule::zero_to_one));
    }
};

/// A point from which the scene itself is drawn into a cube map, to be the environment of what is near.
struct Probe {
    static constexpr int max_size = 1024;
    static constexpr std::size_t max_count = 32;

    glm::dvec3 position{0};
    /// Texels across a face.
    int size = 128;
    /// Drawn anew in every frame. Others are too, until Renderer::bake_probes has filled `baked`.
    bool dynamic = false;
    /// It fades out over the last quarter of this distance.
    float radius = std::numeric_limits<float>::infinity();
    /// The room that it stands in, which puts reflections on flat surfaces in their places.
    std::optional<WorldBounds> box;
    /// The names of objects that it does not see, such as the one that it stands inside.
    std::vector<std::string> hide;
    std::shared_ptr<const CubeMap> baked;

    static constexpr auto fields() {
        return std::tuple(field("position", &Probe::position),
                          field("size", &Probe::size, {.low = 1, .high = max_size}),
                          field("dynamic", &Probe::dynamic), field("radius", &Probe::radius, rule::reach));
    }

    friend bool operator==(const Probe&, const Probe&) = default;
};

/// Screen-space ambient occlusion.
struct Ssao {
    static constexpr int max_samples = 64;

    /// How far an occluder may be, in scene units. By default, an eighth of subject_size (framing.hpp).
    std::optional<float> radius;
    float strength = 1;
    int samples = 6;
    bool half_resolution = true;

    static constexpr auto fields() {
        return std::tuple(field("radius", &Ssao::radius, rule::positive),
                          field("strength", &Ssao::strength, rule::non_negative.with_slider(0, 4)),
                          field("samples", &Ssao::samples, {.low = 1, .high = max_samples}),
                          field("half_resolution", &Ssao::half_resolution, {}, "At half size"));
    }
};

/// Ambient occlusion cast as rays from each vertex: see baked_occlusion.hpp.
struct BakedAo {
    static constexpr int max_rays = 4096;

    /// How far an occluder may be, in scene units. By default, a quarter of subject_size.
    std::optional<float> distance;
    int rays = 64;

    static constexpr auto fields() {
        return std::tuple(field("distance", &BakedAo::distance, rule::positive),
                          field("rays", &BakedAo::rays, {.low = 1, .high = max_rays}));
    }

    friend bool operator==(const BakedAo&, const BakedAo&) = default;
};

/// A glow around whatever is very bright.
struct Bloom {
    /// The share of the light above the threshold that is added again as glow.
    float strength = 0.3f;
    /// After exposure; white is 1.
    float threshold = 1;
    /// How far the glow reaches, as a share of the picture's height.
    float radius = 0.2f;

    static constexpr auto fields() {
        return std::tuple(field("strength", &Bloom::strength, rule::non_negative.with_slider(0, 2), "Glow"),
                          field("threshold", &Bloom::threshold, rule::non_negative.with_slider(0, 8)),
                          field("radius", &Bloom::radius, rule::zero_to_one, "Reach"));
    }

    friend bool operator==(const Bloom&, const Bloom&) = default;
};

enum class ToneMapping : std::uint8_t { none, neutral, aces };

/// A frame before tone mapping, with one texel for each pixel.
struct FrameTextures {
    /// Linear light, multiplied by alpha. The background is not in it yet: there, all four channels are 0.
    const Texture& color;
    /// As Outputs::depth and Outputs::normals.
    const Texture& depth;
    const Texture& normals;
    View view;
};

/// A full-screen pass of your own: call pass.fill with a function that returns each pixel's new colour.
/// The pass runs after this returns, and `frame` lasts until it has.
using PostProcess = PassFunction<FrameTextures>;

class Stage;

/// Draws of your own in the camera's pass, after the scene's, with its view, its depth and its samples.
/// Positions are in the stage's space, which is the world unless the scene is far from its origin.
using Overlay = PassFunction<Stage>;

}  // namespace tessera
#pragma GCC visibility pop
