#include <tessera/error.hpp>
#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/image/compare.hpp>
#include <tessera/image/cube_sampling.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/render/pixel_picking.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/scene/baked_occlusion.hpp>
#include <tessera/scene/framing.hpp>

#include "support/catch.hpp"

using namespace tessera;

namespace {

constexpr int section_pixels = 64;

struct SectionFrame {
    explicit SectionFrame(const Scene& scene) {
        Renderer().render(scene, {.color = color.view(),
                                  .depth = depth.view(),
                                  .normals = normals.view(),
                                  .uvs = uvs.view(),
                                  .ids = ids.view(),
                                  .triangles = triangles.view()});
    }

    Image color{section_pixels, section_pixels};
    Image depth{section_pixels, section_pixels, PixelFormat::r32f};
    Image uvs{section_pixels, section_pixels, PixelFormat::rgba32f}, normals = uvs;
    Image ids{section_pixels, section_pixels, PixelFormat::r32u}, triangles = ids;
};

/// From above, with 16 pixels to the unit.
Scene seen_from_above() {
    return {.camera = Camera{glm::dvec3(0, 9, 0), glm::dvec3(0), {0, 0, -1}, Orthographic{4}, 1, 20},
            .lights = {{{.direction = {0, -1, 0}}}},
            .samples = 1};
}

glm::dvec3 point_seen_at(const SectionFrame& frame, int x, int y) {
    return {(x + 0.5) / 16 - 2, 9 - frame.depth.at<float>(x, y), (y + 0.5) / 16 - 2};
}

}  // namespace

TEST_CASE("A section leaves what is behind its plane as it was, in every output, and nothing in front") {
    Scene scene = seen_from_above();
    Object& balls = scene.objects.emplace_back(Object{.model = make_model(Mesh(make_sphere(0.45f, 8)))});
    balls.instances.emplace();
    for (int i = 0; i < 16; ++i) {
        const glm::vec3 place = glm::vec3(glm::ivec3(i % 4, 0, i / 4)) - glm::vec3(1.5f, 0, 1.5f);
        balls.instances->push_back({make_transform(place, {0, i % 3 * 40, 0}, {i % 2 == 0 ? 1 : -1, 1, 1})});
        balls.instances->back().material.set(&Material::albedo, glm::vec3(float(i) / 16, 0.5f, 0.2f));
    }
    scene.shading = Shading::unlit;
    const SectionFrame whole(scene);
    const glm::vec3 normal = GENERATE(glm::vec3(1, 0, 0), glm::vec3(-2, 1, 1), glm::vec3(0, 3, 0));
    const glm::dvec3 point(0.4, 0.21, 0);
    scene.section = {normal, point};
    const SectionFrame cut(scene);
    const auto height_of = [&](const glm::dvec3& p) {
        return glm::dot(p - point, glm::normalize(glm::dvec3(normal)));
    };

    int kept = 0, removed = 0, changed = 0, bent = 0, in_front = 0;
    for (int y = 0; y < section_pixels; ++y) {
        for (int x = 0; x < section_pixels; ++x) {
            if (cut.ids.at<std::uint32_t>(x, y) != 0)
                in_front += int(height_of(point_seen_at(cut, x, y)) > 1e-3);
            if (whole.ids.at<std::uint32_t>(x, y) == 0) continue;
            const double height = height_of(point_seen_at(whole, x, y));
            removed += int(height > 0);
            if (height > -1e-3) continue;
            ++kept;
            // A new vertex's normal is made a unit long before it is interpolated, which bends it a little.
            bent += int(glm::distance(cut.normals.at<glm::vec4>(x, y), whole.normals.at<glm::vec4>(x, y)) >
                        0.03f);
            changed +=
                int(cut.ids.at<std::uint32_t>(x, y) != whole.ids.at<std::uint32_t>(x, y) ||
                    cut.triangles.at<std::uint32_t>(x, y) != whole.triangles.at<std::uint32_t>(x, y) ||
                    glm::distance(cut.uvs.at<glm::vec4>(x, y), whole.uvs.at<glm::vec4>(x, y)) > 1e-4f ||
                    cut.color.at(x, y) != whole.color.at(x, y));
        }
    }
    CHECK(kept > 300);
    CHECK(removed > 300);
    CHECK(in_front == 0);
    // Snapping a new corner to the subpixel grid can move an edge across a pixel's centre.
    CHECK(changed <= 2);
    CHECK(bent == 0);
}

TEST_CASE("A section takes the lid off a box, with its shadow, and picking looks inside") {
    Scene scene = seen_from_above();
    scene.lights->front().shadow.emplace().size = 128;
    scene.objects = {{.model = make_model(Mesh(make_box(glm::vec3(2))), {.double_sided = false})},
                     {.model = make_model(Mesh(make_box(glm::vec3(0.5f))))}};
    scene.objects[0].cull = GENERATE(std::optional<Cull>(), std::optional(Cull::back));
    const SectionFrame closed(scene);
    scene.section = {.normal = {0, 1, 0}, .point = glm::dvec3(0, 0.5, 0)};
    const SectionFrame open(scene);
    CHECK(open.ids.at<std::uint32_t>(32, 32) == 2);
    // The back of the box's bottom is lit as its top was.
    CHECK(open.depth.at<float>(22, 32) == Approx(10));
    CHECK(open.color.at(22, 32) == closed.color.at(22, 32));

    const Stage stage(scene);
    CHECK(stage.bounds().max.y == Approx(0.5));
    const auto pick = pick_pixel(stage, view_of(scene, stage, 64, 64), {64, 64}, {32, 32});
    REQUIRE(pick);
    CHECK(pick->position.y == Approx(0.25));

    scene.section->point->y = -5;
    scene.camera.reset();
    CHECK(Stage(scene).bounds().empty());
    CHECK(SectionFrame(scene).ids.at<std::uint32_t>(32, 32) == 0);
    scene.section->normal = glm::vec3(0);
    CHECK_THROWS_AS(Stage(scene), Error);
}

TEST_CASE("A cut shortens lines, drops points, and skips corners that are not finite") {
    MeshData data{
        .positions = {{-1, 0, 0}, {3, 0, 0}, {2, 0, 0}, {-2, 0, 0}, {NAN, 0, 0}, {-1, 0, 0}},
        .colors = {glm::vec4(0), glm::vec4(1), glm::vec4(1), glm::vec4(0), glm::vec4(0), glm::vec4(0)},
        .topology = Topology::lines};
    const Mesh lines = Mesh(data).cut({1, 0, 0, 0});
    REQUIRE(lines.primitive_count() == 2);
    CHECK(lines.bounds() == Bounds{{-2, 0, 0}, {0, 0, 0}});
    CHECK(lines.color(lines.indices()[1]) == glm::vec4(0.25f));
    CHECK(lines.color(lines.indices()[2]) == glm::vec4(0.5f));

    data.topology = Topology::points;
    const Mesh points = Mesh(data).cut({1, 0, 0, 0});
    REQUIRE(points.primitive_count() == 3);
    CHECK(points.primitive_in_whole(1) == 3);
    CHECK(Mesh(data).cut({1, 0, 0, 9}).primitive_count() == 0);
}

TEST_CASE("Occlusion is baked for the whole scene, wherever its section is") {
    Scene scene = seen_from_above();
    scene.ambient = glm::vec3(0.5f);
    scene.baked_ao = BakedAo{.rays = 16};
    scene.objects = {{.model = make_model(Mesh(make_torus(1, 0.6f, 12)))}};
    Scene cut_first = scene;
    bake_occlusion(scene);
    scene.section = cut_first.section = SectionPlane{};
    bake_occlusion(cut_first);
    CHECK(compare_images(SectionFrame(scene).color, SectionFrame(cut_first).color).psnr > 99);
}

TEST_CASE("A probe that hides an object sees the same cut as the camera") {
    // The middle of both boxes lies beyond the end of the long one, which so stays whole.
    const auto plank =
        make_model(Mesh(make_box({4, 1, 1})), {.model = Shading::unlit, .albedo = glm::vec3(1)});
    Scene scene{.background = {0, 0, 0, 1}};
    scene.objects = {{.model = plank}, {.model = make_model(Mesh(make_box(glm::vec3(1))))}};
    scene.objects[1].name = "far";
    scene.objects[1].transform = make_transform({7, 0, 0});
    scene.section = SectionPlane{.normal = {1, 0, 0}};
    scene.probes = {{.position = {1, 1, 0}, .size = 8, .hide = {"far"}}};
    Renderer().bake_probes(scene);
    CHECK(sample(*scene.probes[0].baked, Vec3(0, -1, 0))[0].x > 0.9f);
}

TEST_CASE("The section and the size of points are keys of a scene") {
    Scene scene = seen_from_above();
    scene.objects = {
        {.model = make_model(Mesh({.positions = {glm::vec3(0)}, .topology = Topology::points}))}};
    const auto covered = [&] {
        const SectionFrame frame(scene);
        return std::ranges::count(frame.ids.pixels<std::uint32_t>(), 1U);
    };
    CHECK(covered() == 4);
    set_scene_key(scene, "point_size", "6");
    CHECK(covered() == 36);
    set_scene_key(scene, "section", R"({"normal": [1, 0, 0], "point": [-1, 0, 0]})");
    CHECK(covered() == 0);
    CHECK_THROWS_AS(set_scene_key(scene, "section.normal", "0, 0, 0"), Error);
    CHECK_THROWS_AS(set_scene_key(scene, "point_size", "0"), Error);
}
