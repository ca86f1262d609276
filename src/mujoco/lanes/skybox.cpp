#include "mujoco/lanes/skybox.hpp"

#include <algorithm>

#include <tessera/simd/portable_math.hpp>

#include "mujoco/lanes/draws.hpp"

namespace tessera::mujoco::inline TESSERA_ISA {
namespace {

struct SkyShader {
    struct Varyings {
        Vec3 direction;
    };
    static constexpr float max_displacement = 0;

    const ModelTexture* cube;
    int level;
    Fog fog;

    TESSERA_INLINE Vec3 vertex(const Vertex& in, Varyings& out) const {
        // The world has +Z up, and the cube +Y.
        out.direction = {in.position().x, in.position().z, -in.position().y};
        return in.world_position();
    }
    [[nodiscard]] TESSERA_INLINE Vec3 fragment(const Fragment<Varyings>& in) const {
        return fog.over(sample_cube(*cube, in->direction, level).rgb(), in);
    }
};

struct HazeShader {
    struct Varyings {
        Float alpha;
    };
    static constexpr float max_displacement = 0;

    glm::vec3 color;
    Fog fog;

    TESSERA_INLINE Vec3 vertex(const Vertex& in, Varyings& out) const {
        out.alpha = in.color().w;
        return in.world_position();
    }
    [[nodiscard]] TESSERA_INLINE Vec4 fragment(const Fragment<Varyings>& in) const {
        return {fog.over(Vec3(color), in), saturate(in->alpha)};
    }
};

/// The sky is about as far in every direction, so one mip level serves all of it.
int sky_level(const ModelTexture& sky, const Eye& eye, int height, float distance) {
    const float pixel_angle = pixel_size(eye, height) / (eye.is_orthographic ? distance : 1);
    const float texels_per_pixel = pixel_angle * float(sky.faces[0].width()) / 2;
    return texels_per_pixel > 1
               ? int(std::min(portable::log2(texels_per_pixel) + 0.5f, float(Texture::max_levels)))
               : 0;
}

}  // namespace

void Skybox::draw(Pass& pass, const World& world, const Assets& assets) {
    if (!world.flags.sky || assets.sky() == nullptr) return;
    const float distance = 0.7f * world.eye.far;
    glm::mat4 transform(distance);
    transform[3] = {world.eye.position, 1};
    primitives_.set_tessellation(world.visual.tessellation);
    const ModelTexture& sky = *assets.sky();
    pass.draw(primitives_.mesh(Primitive::cylinder, {.straight = 0}), transform,
              SkyShader{&sky, sky_level(sky, world.eye, pass.size().y, distance), fog_of(world)});
    if (world.flags.haze) draw_haze(pass, world, distance);
}

void Skybox::draw_haze(Pass& pass, const World& world, float distance) {
    const auto floor = std::ranges::find_if(world.geoms, [](const Geom& geom) {
        return geom.shape == Shape::plane && geom.size.x == 0 && geom.size.y == 0;
    });
    if (floor == world.geoms.end()) return;
    const float height = height_above(*floor, world.eye.position);
    const std::pair shape(world.visual.tessellation.slices, world.visual.haze);
    if (!(height > 0 && shape.second > 0)) return;
    if (!haze_ || haze_shape_ != shape) haze_.emplace(make_haze(shape.first, shape.second));
    haze_shape_ = shape;

    // It reaches from the floor up to the level of the eye.
    const glm::mat3& axes = floor->axes;
    const glm::mat4 transform(glm::vec4(axes[0] * distance, 0), glm::vec4(axes[1] * distance, 0),
                              glm::vec4(axes[2] * height, 0),
                              glm::vec4(world.eye.position - axes[2] * height, 1));
    pass.draw(*haze_, transform, HazeShader{world.visual.haze_color, fog_of(world)}, {.blend = Blend::alpha});
}

}  // namespace tessera::mujoco::inline TESSERA_ISA
