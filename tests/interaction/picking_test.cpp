#include <set>

#include <tessera/error.hpp>
#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/render/pixel_picking.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/scene/counts.hpp>
#include <tessera/scene/framing.hpp>

#include "support/catch.hpp"

using namespace tessera;

namespace {

/// Two rings, one of them mirrored, in a box whose near walls are culled.
Scene rings_in_a_box() {
    Scene scene;
    scene.objects.push_back({.model = make_model(Mesh(make_box(glm::vec3(4)))), .cull = Cull::front});
    scene.objects.push_back({.model = make_model(Mesh(make_torus(1, 0.35f, 12))),
                             .instances = {{{make_transform({0, 1, 0}, {40, 0, 0})},
                                            {make_transform({0, -1, 0}, {0, 0, 20}, {-1, 1.5f, 1})}}},
                             .cull = Cull::back});
    return scene;
}

}  // namespace

TEST_CASE("Picking by pixel and by ray find what the id, triangle and depth outputs show") {
    Scene scene = rings_in_a_box();
    scene.camera = Camera{
        .lens = GENERATE(Lens(Perspective{}), Lens(Orthographic{6}), Lens(Intrinsics{60, 50, 20, 18}))};
    const glm::ivec2 size(48, 32);
    Image depth(size.x, size.y, PixelFormat::r32f), ids(size.x, size.y, PixelFormat::r32u), triangles = ids;
    Renderer().render(scene, {.depth = depth.view(), .ids = ids.view(), .triangles = triangles.view()});

    const Stage stage(scene);
    const View view = view_of(resolve_camera(scene, size.x, size.y), size.x, size.y);
    RayPicker picker(stage);
    std::set<std::uint32_t> seen;
    int rays = 0, rays_that_differ = 0;
    for (int y = 0; y < size.y; y += 2) {
        for (int x = 0; x < size.x; x += 2, ++rays) {
            const std::optional<Pick> pick = pick_pixel(stage, view, size, {x, y});
            seen.insert(ids.at<std::uint32_t>(x, y));
            REQUIRE((pick ? pick->placement->id : 0) == ids.at<std::uint32_t>(x, y));
            const auto hit = picker.pick(ray_through(view, size, glm::vec2(x, y) + 0.5f));
            if (!pick) {
                rays_that_differ += int(hit.has_value());
                continue;
            }
            CHECK(pick->primitive + 1 == triangles.at<std::uint32_t>(x, y));
            CHECK(pick->batch->mesh == &scene.objects[pick->placement->object].model->parts[0].mesh);
            CHECK(std::abs((view.world_to_view * glm::vec4(pick->position, 1)).z + depth.at<float>(x, y)) <
                  1e-3f);
            rays_that_differ +=
                int(!hit || hit->placement != pick->placement || hit->primitive != pick->primitive ||
                    glm::distance(hit->position, pick->position) > 0.01);
        }
    }
    CHECK(seen == std::set<std::uint32_t>{0, 1, 2, 3});
    // The rasterizer snaps vertices to 1/256 of a pixel, so a centre right on an edge may go either way.
    CHECK(rays_that_differ <= rays / 100);
    CHECK_FALSE(pick_pixel(stage, view, size, {-1, 0}));
    CHECK_FALSE(pick_pixel(stage, view, size, size));
}

TEST_CASE("A pixel sees through a cut-out") {
    Scene scene = rings_in_a_box();
    scene.objects[0].cull = Cull::none;
    const auto object_in_the_middle = [&] {
        const Stage stage(scene);
        const View view{look_at({1, 1, 9}, {1, 1, 0}), perspective(1, 1, 0.1f)};
        return pick_pixel(stage, view, {9, 9}, {4, 4}).value().placement->object;
    };
    CHECK(object_in_the_middle() == 0);
    scene.objects[0].material.set(&Material::alpha, AlphaMode::mask).set(&Material::opacity, 0.1f);
    CHECK(object_in_the_middle() == 1);
}

TEST_CASE("An override by name changes that material alone") {
    const auto model = make_model(Mesh(make_box()), {.name = "wood"});
    model->materials.push_back({.name = "glass"});
    model->parts.push_back({Mesh(make_box()), 1});
    model->nodes[0].parts.push_back(1);
    Scene scene;
    scene.shading = Shading::unlit;
    Object& object = scene.objects.emplace_back(Object{.model = model});
    object.material.set(&Material::roughness, 0.25f).set(&Material::metallic, 1);
    object.materials["glass"].set(&Material::roughness, 0.75f).set(&Material::model, Shading::pbr);
    const Stage stage(scene);
    const StagedBatch &wood = stage.batches()[0], &glass = stage.batches()[1];
    CHECK(glass.model_material == 1);
    CHECK(wood.material->roughness == 0.25f);
    CHECK(*wood.model == Shading::unlit);
    CHECK(glass.material->roughness == 0.75f);
    CHECK(glass.material->metallic == 1);
    CHECK(*glass.model == Shading::pbr);
}

TEST_CASE("A hidden node takes the nodes below it out of the stage") {
    const auto model = make_model(Mesh(make_box()));
    model->nodes.push_back({.parent = 0, .translation = {0, 0, 3}, .parts = {0}});
    model->nodes.push_back({.parent = 1, .translation = {0, 0, 3}, .parts = {0}});
    model->nodes.push_back({.parent = 0, .translation = {0, 0, -3}, .parts = {0}});
    Scene scene;
    scene.objects.push_back({.model = model});
    const auto first_node = [&] {
        const Stage stage(scene);
        return RayPicker(stage).pick({{0, 0, 20}, {0, 0, -1}}).value().placement->node;
    };
    CHECK(first_node() == 2);
    scene.objects[0].hidden_nodes = {1};
    CHECK(first_node() == 0);
    CHECK(count_scene(scene).triangles == 24);
    scene.objects[0].hidden_nodes = {4};
    CHECK_THROWS_AS(Stage(scene), Error);
}
