// Glass among other things: more glass, blended surfaces, backgrounds, shadows, and the other kinds of view.
#include <tessera/shaders/transmission.hpp>

#include "glass/glass_scene.hpp"

namespace tessera::testing {
namespace {

constexpr glm::vec3 amber(0.9f, 0.6f, 0.2f);
const glm::dvec3 through_amber = glm::dvec3(amber) * head_on;

Material veil(const glm::vec3& color) {
    Material material = glowing(color);
    material.alpha = AlphaMode::blend;
    material.opacity = 0.5f;
    return material;
}

struct ColorFilter {
    static constexpr ModelNeeds needs{.transmits = Transmits::thin_wall};

    Vec3 operator()(const Surface& surface, const Lighting& /*lighting*/) const {
        if (surface.transmission != nullptr) *surface.transmission = {.share = surface.albedo};
        return Vec3(0.1f);
    }
};

/// Overlapping volumes, rough and thin glass and a blended pane, with every kind of pass that they take.
Scene busy_scene() {
    Scene scene = glass_scene({wall({.model = PlaceAsColor{}}), pane(veil({0, 1, 0}), {1, 1, -2}),
                               object_of(make_sphere(1, 24), glass({.thickness = 2, .dispersion = 1})),
                               object_of(make_box(glm::vec3(1)), glass({.thickness = 1}, amber, 0.3f),
                                         make_transform({1, 0, -1}, {20, 30, 0})),
                               pane(glass({}, amber), {-1, -1, 2})});
    scene.camera->lens = Perspective{40};
    scene.lights = {{.direction = {1, -1, -2}, .shadow = ShadowSettings{64}}};
    scene.environment.emplace();
    scene.samples = 4;
    scene.width = 150;
    scene.height = 70;
    return scene;
}

}  // namespace

TEST_CASE("any number of panes or slabs tint each other, whatever their order and the samples") {
    const bool are_slabs = GENERATE(false, true);
    Scene scene = glass_scene({wall()});
    scene.samples = GENERATE(1, 4);
    glm::dvec3 expected(1);
    for (const float z : {1.0f, -2.0f, 3.0f, 0.0f, -1.0f, 2.0f}) {
        const glm::vec3 tint(0.95f, 0.85f + z / 30, 0.7f);
        scene.objects.push_back(are_slabs
                                    ? object_of(make_box({2, 2, 0.2f}), glass({.thickness = 0.2f}, tint),
                                                make_transform({0, 0, z}))
                                    : pane(glass({}, tint), {0, 0, z}));
        expected *= glm::dvec3(tint) * (are_slabs ? head_on * head_on : head_on);
    }
    // This one is behind the wall.
    scene.objects.push_back(pane(glass({}, glm::vec3(0.1f)), {0, 0, wall_z - 1}));
    CHECK(difference(color_at(linear_picture(scene)), expected) < 2e-3);
}

TEST_CASE("a ball behind a pane or a slab is still a lens") {
    Scene scene =
        glass_scene({wall({.model = PlaceAsColor{}}), object_of(make_sphere(), glass({.thickness = 2}))});
    const glm::dvec3 alone = color_at(linear_picture(scene), 40);
    const bool is_slab = GENERATE(false, true);
    scene.objects.push_back(
        is_slab ? object_of(make_box({3, 3, 0.2f}), glass({.thickness = 0.2f}), make_transform({0, 0, 2}))
                : pane(glass(), {0, 0, 2}, 3));
    REQUIRE(alone.r < 0.45);
    CHECK(difference(color_at(linear_picture(scene), 40), alone * (is_slab ? head_on * head_on : head_on)) <
          5e-3);
}

TEST_CASE("blended surfaces show once, before glass, between it and behind it, but not behind a wall") {
    Scene scene = glass_scene({wall(), pane(veil({1, 0, 0}), {0, 0, 2}), pane(glass({}, amber), {0, 0, 1}),
                               pane(veil({0, 1, 0}), {}), pane(glass({}, amber), {0, 0, -1}),
                               pane(veil({0, 0, 1}), {0, 0, -2}), pane(veil({1, 0, 1}), {0, 0, wall_z - 1})});
    scene.samples = GENERATE(1, 4);
    glm::dvec3 expected = glm::mix(glm::dvec3(1), {0, 0, 1}, 0.5) * through_amber;
    expected = glm::mix(expected, {0, 1, 0}, 0.5) * through_amber;
    CHECK(difference(color_at(linear_picture(scene)), glm::mix(expected, {1, 0, 0}, 0.5)) < 2e-3);
}

TEST_CASE("alpha says where glass is, nearest or not") {
    Material material = glass({}, amber);
    material.alpha = GENERATE(AlphaMode::mask, AlphaMode::blend);
    material.albedo_map = map_of({{1, 1, 1, 0.25f}, {1, 1, 1, 1}});
    Scene scene = glass_scene({wall(), pane(material, {})});
    if (GENERATE(false, true)) scene.objects.push_back(pane(glass({.ior = 1}), {0, 0, 1}));
    const Image image = linear_picture(scene);
    const double covered = material.alpha == AlphaMode::blend ? 0.25 : 0;
    CHECK(difference(color_at(image, 24), glm::mix(glm::dvec3(1), through_amber, covered)) < 2e-3);
    CHECK(difference(color_at(image, 40), through_amber) < 2e-3);
}

TEST_CASE("what stands before glass does not show in it") {
    const Material material = GENERATE(glass({.thickness = 2}), glass({}, glm::vec3(1), 0.4f));
    const Image image =
        linear_picture(glass_scene({wall(glowing({0, 1, 0})), object_of(make_sphere(1.5f), material),
                                    pane(glowing({1, 0, 0}), {0.5f, 0, 3}, 0.75f)}));
    float leaked = 0;
    for (const glm::vec4& pixel : image.pixels<glm::vec4>())
        leaked = std::max(leaked, pixel.r < 1 ? pixel.r : 0);
    CHECK(leaked < 0.01f);
}

TEST_CASE("over a transparent background, glass hides only the light that it stops") {
    Scene scene = glass_scene({pane(glass(), {-1, 0, 0}), pane(glass({}, amber), {1, 0, 0})});
    scene.background = glm::vec4(0);
    scene.tone_mapping = GENERATE(ToneMapping::none, ToneMapping::neutral, ToneMapping::aces);
    if (GENERATE(false, true)) scene.bloom.emplace();
    const Image image = linear_picture(scene);
    CHECK(difference(image.at<glm::vec4>(16, 32).a, 1 - head_on) < 2e-3);
    const glm::vec4 tinted = image.at<glm::vec4>(48, 32);
    CHECK(difference(tinted.a, 1 - through_amber.b) < 2e-3);
    CHECK(tinted.r > tinted.g);
    CHECK(tinted.g > tinted.b + 0.1f);
    CHECK(image.at<glm::vec4>(32, 2).a == 0);
}

TEST_CASE("glass tints a background colour, which tone mapping leaves alone") {
    Scene scene = glass_scene({pane(glass({.ior = 1}), {-1, 0, 0}), pane(glass({}, amber), {1, 0, 0})});
    scene.background = {0.3f, 0.4f, 0.5f, 1};
    scene.exposure = GENERATE(0.0f, 2.0f);
    CHECK(difference(color_at(linear_picture(scene), 48), glm::dvec3(scene.background) * through_amber) <
          2e-3);
    scene.tone_mapping = ToneMapping::aces;
    CHECK(difference(color_at(linear_picture(scene), 16), glm::dvec3(scene.background)) < 2e-3);
}

TEST_CASE("the sky shows through glass") {
    Scene scene = glass_scene({pane(glass({.ior = 1}, amber), {}, 10)});
    scene.camera->lens = Perspective{40};
    scene.environment = {.sky = true};
    const Image through = linear_picture(scene);
    scene.objects[0].transform = make_transform({100, 0, 0});
    const Image sky = linear_picture(scene);
    for (const int y : {5, 30, 60})
        CHECK(difference(color_at(through, 20, y), color_at(sky, 20, y) * glm::dvec3(amber)) < 2e-3);
}

TEST_CASE("glass casts a tinted shadow on what is beyond it alone, from every kind of light") {
    const ShadowSettings settings =
        GENERATE(ShadowSettings{128}, ShadowSettings{.size = 128, .disc_radius = 3},
                 ShadowSettings{.size = 128, .cascades = 2});
    const LightType type = settings.cascades > 1
                               ? LightType::directional
                               : GENERATE(LightType::directional, LightType::point, LightType::spot);
    const Light light{.type = type,
                      .position = {0, 12, 0},
                      .direction = {0, -1, 0},
                      .cone = CutoffCone{20, 25},
                      .shadow = settings};
    Scene scene = floor_scene({.albedo = glm::vec3(0.5f)}, {light});
    scene.tone_mapping = ToneMapping::none;
    const Image bare = linear_picture(scene);
    const Material slab =
        glass({.thickness = 0.2f, .attenuation_color = amber, .attenuation_distance = 0.2f});
    // Two above the camera, and one under the floor.
    scene.objects.push_back(object_of(make_plane(1.5f), glass({}, amber), make_transform({0, 3, 0})));
    scene.objects.push_back(object_of(make_box({1.5f, 0.2f, 1.5f}), slab, make_transform({0, 3.5f, 0})));
    scene.objects.push_back(object_of(make_plane(4), glass({}, amber), make_transform({0, -1, 0})));
    const Image shadowed = linear_picture(scene);
    CHECK(difference(color_at(shadowed) / color_at(bare), through_amber * through_amber * head_on) < 5e-3);
    CHECK(difference(color_at(shadowed, 5) / color_at(bare, 5), glm::dvec3(1)) < 5e-3);
}

TEST_CASE("glass does not tint its own lit side") {
    Scene scene = glass_scene({object_of(make_sphere(1.5f), glass({.transmission = 0.5f}, amber, 0.05f))});
    scene.objects[0].cull = Cull::back;
    scene.lights = {{.direction = {0, 0, -1}}};
    const Image unshadowed = linear_picture(scene);
    scene.lights->front().shadow = ShadowSettings{256};
    const Image shadowed = linear_picture(scene);
    for (int x = 12; x < 52; ++x) CHECK(difference(color_at(shadowed, x), color_at(unshadowed, x)) < 1e-3);
}

TEST_CASE("the ground catches a lighter shadow from glass, which shows through the glass too") {
    const auto darkness = [](const Material& material, int x) {
        Scene scene =
            floor_scene(material, {{.direction = {1, -1, 0}, .shadow = ShadowSettings{128}}}, make_plane(2));
        scene.camera->lens = Orthographic{4};
        scene.ground = Ground{.height = -1};
        scene.ground->contact = 0;
        scene.background = glm::vec4(0);
        return double(linear_picture(scene).at<glm::vec4>(x, 32).a);
    };
    const Material grey = glass({.ior = 1}, glm::vec3(0.6f));
    const double shadow = darkness(grey, 56);
    CHECK(difference(shadow, 0.4 * darkness({}, 56)) < 0.01);
    CHECK(difference(darkness(grey, 40), 1 - 0.6 * (1 - shadow)) < 0.01);
}

TEST_CASE("a user's own model can be glass") {
    const Image image =
        linear_picture(glass_scene({wall(), pane({.model = ColorFilter{}, .albedo = amber}, {})}));
    CHECK(difference(color_at(image), glm::dvec3(amber) + 0.1) < 1e-4);
}

TEST_CASE("mirrors and probes see through glass") {
    // The camera stands between a mirror and the glass, with a white wall beyond that.
    Material mirror = glowing(glm::vec3(0));
    const bool has_probe = GENERATE(false, true);
    mirror.mirror = 1;
    if (has_probe)
        mirror = {.albedo = glm::vec3(0), .reflection = 1, .roughness = 0, .fresnel_r0 = glm::vec3(1)};
    Scene scene = glass_scene({pane(mirror, {}), pane(glass({}, amber), {0, 0, 8}, 10),
                               pane(glowing(glm::vec3(1)), {0, 0, 9}, 10)});
    if (has_probe) scene.probes.push_back({.position = {0, 0, 1}, .size = 32});
    CHECK(difference(color_at(linear_picture(scene)), through_amber) < 5e-3);
}

TEST_CASE("the data outputs show glass as the surface that it is") {
    Scene scene = glass_scene({wall(), object_of(make_box(), glass({.thickness = 2}))});
    scene.samples = GENERATE(1, 4);
    Image color(glass_pixels, glass_pixels);
    Image depth(glass_pixels, glass_pixels, PixelFormat::r32f);
    Image ids(glass_pixels, glass_pixels, PixelFormat::r32u);
    Renderer().render(scene, {.color = color.view(), .depth = depth.view(), .ids = ids.view()});
    CHECK(difference(depth.at<float>(32, 32), 5) < 1e-4);
    CHECK(ids.at<std::uint32_t>(32, 32) == 2);
    CHECK(color == render(scene));
}

TEST_CASE("glass changes nothing beside it") {
    Scene scene =
        glass_scene({pane({.model = PlaceAsColor{}}, {0, 0, -2}, 3), pane(veil(amber), {1, 1, 0}, 1),
                     object_of(make_torus(1, 0.2f, 24), glowing(amber), make_transform({}, {60, 0, 0}))});
    scene.samples = GENERATE(1, 4);
    scene.background.a = GENERATE(0.0f, 1.0f);
    scene.tone_mapping = GENERATE(ToneMapping::none, ToneMapping::aces);
    const Image before = render(scene);
    scene.objects.push_back(
        object_of(make_sphere(0.2f, 16), glass({.thickness = 0.4f}), make_transform({-1.75f, 0, 0})));
    const Image after = render(scene);
    WorstError error;
    for (int y = 0; y < glass_pixels; ++y) {
        for (int x = 8; x < glass_pixels; ++x) error.add(after.at(x, y), before.at(x, y));
    }
    CHECK(error.value <= 1);
    CHECK(after != before);
}

TEST_CASE("a clear pane or slab keeps every pixel of what is behind it") {
    Scene scene =
        glass_scene({wall(glowing(glm::vec3(0))), object_of(make_torus(1, 0.04f, 24), glowing(amber),
                                                            make_transform({0, 0, -2}, {60, 0, 0}))});
    scene.width = scene.height = GENERATE(64, 101);
    scene.samples = GENERATE(1, 4);
    const Image bare = linear_picture(scene);
    const bool is_slab = GENERATE(false, true);
    scene.objects.push_back(is_slab ? object_of(make_box({3, 3, 0.2f}), glass({.thickness = 0.2f}))
                                    : pane(glass(), {}, 3));
    const Image through = linear_picture(scene);
    WorstError error;
    for (int y = 0; y < scene.height; ++y) {
        for (int x = 0; x < scene.width; ++x)
            error.add(color_at(through, x, y),
                      color_at(bare, x, y) * (is_slab ? head_on * head_on : head_on));
    }
    CHECK(error.value < 2e-3);
}

TEST_CASE("rough glass shows a mirror's image where it is") {
    Material mirror = glowing(glm::vec3(0));
    mirror.mirror = 1;
    // The mirror shows the wall behind the camera. The glass is between them, and so is passed twice.
    Scene scene = glass_scene({pane(mirror, {}, 10), pane({.model = PlaceAsColor{}}, {0, 0, 9}, 20)});
    const glm::dvec3 bare = color_at(linear_picture(scene), 48, 20);
    scene.objects.push_back(pane(glass({}, glm::vec3(1), 0.3f), {0, 0, 2}, 10));
    const glm::dvec3 through = color_at(linear_picture(scene), 48, 20);
    REQUIRE(bare.r > 0.54);
    CHECK(difference(through, bare * head_on * head_on) < 5e-3);
}

TEST_CASE("a mirror shows a lens as the camera would from the other side") {
    Material mirror = glowing(glm::vec3(0));
    mirror.mirror = 1;
    Scene direct =
        glass_scene({wall({.model = PlaceAsColor{}}), object_of(make_sphere(), glass({.thickness = 2}))});
    direct.camera = Camera{glm::vec3(0, 0, 6), glm::vec3(0), {0, 1, 0}, Perspective{40}};
    Scene mirrored = direct;
    mirrored.objects.push_back(object_of(make_plane(8), mirror, make_transform({0, 0, 4}, {-90, 0, 0})));
    mirrored.camera = Camera{glm::vec3(0, 0, 2), glm::vec3(0, 0, 4), {0, 1, 0}, Perspective{40}};
    const Image expected = linear_picture(direct);
    const Image seen = linear_picture(mirrored);
    for (int x = 24; x < 40; ++x)
        CHECK(difference(color_at(seen, x), color_at(expected, glass_pixels - 1 - x)) < 5e-3);
}

TEST_CASE("glass gives the same bytes on any number of threads, and whatever was drawn before") {
    Scene scene = busy_scene();
    Renderer used(3);
    Scene other = scene;
    other.camera->position = glm::dvec3(3, 2, 4);
    (void)used.render(other);
    if (GENERATE(false, true)) scene.objects.erase(scene.objects.begin() + 1, scene.objects.end() - 1);
    CHECK(used.render(scene) == Renderer(1).render(scene));
}

TEST_CASE("glass is drawn at any size of picture, and of scene") {
    Scene scene = busy_scene();
    for (const glm::ivec2 size : {glm::ivec2(1, 1), {2, 37}, {65, 3}}) {
        scene.width = size.x;
        scene.height = size.y;
        const Image image = linear_picture(scene);
        CHECK(std::ranges::all_of(image.pixels<float>(), [](float value) { return std::isfinite(value); }));
    }

    scene = glass_scene({wall({.model = PlaceAsColor{}}), object_of(make_sphere(), glass({.thickness = 2}))});
    scene.objects[0] = pane(glowing(amber), {-2, 0, wall_z}, 4);
    scene.camera->lens = Perspective{40};
    const glm::dvec3 turned_over = color_at(linear_picture(scene), 38);
    REQUIRE(turned_over.r > 0.8);
    for (const float scale : {1e-4f, 1e4f}) {
        Scene scaled = scene;
        for (Object& object : scaled.objects)
            object.transform = glm::dmat4(make_transform({}, {}, glm::vec3(scale))) * object.transform;
        *scaled.camera->position *= scale;
        CHECK(difference(color_at(linear_picture(scaled), 38), turned_over) < 2e-3);
    }
}

}  // namespace tessera::testing
