// A small picture draws only the shadow texels that it reads, and takes its data from the colour's pass.
#include "render/floor_scene.hpp"

namespace tessera::testing {
namespace {

/// Rings, a cut-out box and a ball of this material, over a floor.
Scene yard_scene(const Material& ball = {}) {
    Material fence;
    fence.alpha = AlphaMode::mask;
    fence.albedo_map = map_of({glm::vec4(1), glm::vec4(0), {0, 1, 0, 1}});
    Scene scene{.width = 24, .height = 18, .samples = 1};
    scene.objects = {object_of(make_plane(6)), object_of(make_torus(0.4f, 0.15f, 16)),
                     object_of(make_sphere(1, 16), ball, make_transform({-1, 1, 1})),
                     object_of(make_box(), fence, make_transform({2, 1, -1}))};
    Random random(5);
    for (ObjectInstance& ring : scene.objects[1].instances.emplace(12))
        ring.transform = make_transform(random.point(-2, 2), {30, 0, 0});
    scene.camera = Camera{glm::vec3(3, 5, 5), glm::vec3(0)};
    return scene;
}

Material clear_paint() {
    Material material;
    material.alpha = AlphaMode::blend;
    material.opacity = 0.6f;
    return material;
}

struct FrameWithData {
    /// Normals always take a pass of their own, which then draws the other data too.
    FrameWithData(const Scene& scene, bool with_color, bool with_normals)
        : color(scene.width, scene.height),
          depth(scene.width, scene.height, PixelFormat::r32f),
          ids(scene.width, scene.height, PixelFormat::r32u),
          triangles(ids) {
        Image normals(scene.width, scene.height, PixelFormat::rgba32f);
        Renderer renderer(2);
        renderer.render(scene, {.color = with_color ? color.view() : ImageView{},
                                .depth = depth.view(),
                                .normals = with_normals ? normals.view() : ImageView{},
                                .ids = ids.view(),
                                .triangles = triangles.view()});
        stats = renderer.stats().camera;
    }
    [[nodiscard]] bool has_data_of(const FrameWithData& other) const {
        return depth == other.depth && ids == other.ids && triangles == other.triangles;
    }

    Image color, depth, ids, triangles;
    PassStats stats;
};

}  // namespace

TEST_CASE("drawing only the shadow texels that are read changes no pixel") {
    const std::vector<Light> lights = {
        {.direction = {1, -2, -1}, .shadow = ShadowSettings{.size = 400}},
        {.direction = {1, -1, 1},
         .shadow = ShadowSettings{.size = 401, .pcf = 1, .bias = {.constant = 1, .slope = 1}}},
        {.direction = {-1, -2, 0},
         .shadow = ShadowSettings{.size = 400, .pcf = 6, .cascades = 3, .receiver_plane = false}},
        {.type = LightType::spot,
         .intensity = 9,
         .position = {0, 5, 0},
         .cone = CutoffCone{20, 35},
         .shadow = ShadowSettings{.size = 400, .pcf = 2}},
        {.type = LightType::point,
         .intensity = 9,
         .position = {0, 3, 0},
         .shadow = ShadowSettings{.size = 400}}};
    // One renderer serves all, so that texels which are left over from other lights would show.
    Renderer sparse(2);
    for (std::size_t i = 0; i < 2 * lights.size(); ++i) {
        const bool is_plain = i < lights.size();
        Scene scene = yard_scene(is_plain ? Material{} : clear_paint());
        scene.lights = {lights[i % lights.size()]};
        if (!is_plain) {
            scene.samples = 4;
            scene.shading = Shading::pbr;
            scene.ground.emplace();
        }
        Renderer whole(2);
        whole.keep_shadow_maps(1);
        CAPTURE(i);
        CHECK(sparse.render(scene) == whole.render(scene));
        CHECK(sparse.stats().shadows.primitives_rasterized < whole.stats().shadows.primitives_rasterized);
    }
}

TEST_CASE("depth, ids and triangles are the same from the colour's pass, alone, and with the other data") {
    Material outlined;
    outlined.outline_width = 2;
    for (const Material& ball : {Material{}, clear_paint(), outlined}) {
        Scene scene = yard_scene(ball);
        scene.objects.push_back(
            object_of({.positions = {{0, 2, 0}, {1, 2, 1}}, .topology = Topology::lines}));
        scene.lights = {{{.direction = {1, -2, -1}, .shadow = ShadowSettings{.size = 700}}}};
        scene.width = 70;
        scene.height = 45;
        const FrameWithData plain(scene, true, true);
        const FrameWithData shared(scene, true, false);
        const FrameWithData alone(scene, false, false);
        CHECK(shared.has_data_of(plain));
        CHECK(shared.color == plain.color);
        CHECK(alone.has_data_of(plain));
        if (ball.alpha == AlphaMode::opaque && ball.outline_width == 0)
            CHECK(2 * shared.stats.primitives_submitted == plain.stats.primitives_submitted);
    }
}

TEST_CASE("depth alone shades nothing") {
    const FrameWithData alone(yard_scene(), false, false);
    CHECK(std::ranges::max(alone.depth.pixels<float>()) > 0);
    CHECK(alone.stats.pixels_shaded == 0);
}

}  // namespace tessera::testing
