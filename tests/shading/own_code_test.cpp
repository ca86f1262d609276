#include <tessera/render/object_shader.hpp>

#include "shading/bumpy_floor.hpp"

namespace tessera::testing {
namespace {

Vec3 shade_squared(const Surface& surface, const Lighting& lighting) {
    return surface.albedo *
           sum_over_lights(surface, lighting, [](const LightSample& light) { return square(light.n_dot_l); });
}

/// Raises its mesh, and keeps only the half with negative x.
struct RaisedHalf {
    struct Varyings {
        Float x;
    };
    float rise;

    Vec3 vertex(const Vertex& in, Varyings& out) const {
        out.x = in.position().x;
        return in.world_position() + glm::vec3(0, rise, 0);
    }
    [[nodiscard]] static Mask coverage(const Fragment<Varyings>& in) { return in->x < 0; }
    [[nodiscard]] static Vec3 fragment(const Fragment<Varyings>& /*in*/) { return {0, 1, 0}; }
};

}  // namespace

TEST_CASE("an object can have a model of the user's own, whatever the scene's") {
    Scene scene = floor_scene(white_matte(), {{.intensity = 0.8f}}, bumpy_floor());
    scene.shading = Shading::gouraud;
    scene.objects[0].material.set(&Material::model, shade_squared);
    CHECK(levels_off(scene, [](glm::dvec3 p) { return glm::dvec3(0.8 * std::pow(dome_normal(p).y, 2)); }) <
          1);
}

TEST_CASE("a user's shader shapes an object's colour, shadow and data") {
    Scene scene = floor_scene(white_matte(), {{.direction = {1, -1, 0}, .shadow = ShadowSettings{512}}});
    scene.camera->lens = Orthographic{4};
    scene.objects.push_back(object_of(make_plane(1), {}, make_transform({0, 0.25f, 0})));
    scene.objects[1].material.set(&Material::shader, object_shader(RaisedHalf{0.75f}));
    CHECK(levels_off(scene, [](glm::dvec3 p) {
              if (std::abs(p.z) < 0.5 && p.x > -0.5 && p.x < 0) return glm::dvec3(0, 1, 0);
              const double outside = std::max(std::abs(p.z) - 0.5, std::abs(p.x - 0.75) - 0.25);
              return std::abs(outside) < 0.05 ? left_out : glm::dvec3(outside > 0 ? std::sqrt(0.5) : 0);
          }) < 1);

    Image depth(floor_pixels, floor_pixels, PixelFormat::r32f);
    Image ids(floor_pixels, floor_pixels, PixelFormat::r32u);
    Renderer().render(scene, {.depth = depth.view(), .ids = ids.view()});
    CHECK(depth.at<float>(28, 32) == Approx(1));
    CHECK(ids.at<std::uint32_t>(28, 32) == 2);
    CHECK(ids.at<std::uint32_t>(36, 32) == 1);
}

}  // namespace tessera::testing
