#include <tessera/scene/baked_occlusion.hpp>

#include "framing/pictures.hpp"

namespace tessera::testing {
namespace {

/// A cube on "arm", and another on "hand" 4 further along X. A clip lifts the hand.
std::shared_ptr<Model> make_arm() {
    auto model = make_model(Mesh(make_box()));
    model->nodes[0].name = "arm";
    model->nodes.push_back({.name = "hand", .parent = 0, .translation = {4, 0, 0}, .parts = {0}});
    const auto keys = std::make_shared<Keyframes>(Keyframes{{0}, {4, 9, 0}});
    model->clips = {{"lift", {{1, NodeProperty::translation, keys}}}};
    return model;
}

TEST_CASE("each object poses and hides the nodes of a shared model by name") {
    const std::shared_ptr<Model> model = make_arm();
    Scene scene = small_scene({{.model = model}, {.model = model}});
    NodePoses& nodes = scene.objects[1].nodes;
    nodes["arm"].rotation = glm::angleAxis(glm::radians(90.0f), glm::vec3(0, 0, 1));
    CHECK(glm::distance(scene_bounds(scene).max, {5, 5, 1}) < 1e-5);
    CHECK(find_node(*model, "hand") == 1);

    nodes = {{"hand", {.translation = glm::vec3(0, -3, 0)}}};
    scene.objects[1].time = 0;
    CHECK(scene_bounds(scene) == WorldBounds{{-1, -4, -1}, {5, 1, 1}});
    nodes["arm"].visible = false;
    CHECK(pixels_of(scene, 2) == 0);
    CHECK(pixels_of(scene, 1) > 0);

    nodes["foot"] = {};
    CHECK_THROWS_WITH(render(scene), ContainsSubstring("no node named 'foot'; it has 'arm', 'hand'"));
    nodes = {{"arm", {.rotation = glm::quat(0, 0, 0, 0)}}};
    CHECK_THROWS_WITH(render(scene), ContainsSubstring("'arm'"));
}

TEST_CASE("node poses are read from a scene file, and saved") {
    test::ScratchFolder folder;
    folder.write("box.gltf",
                 triangle_gltf(R"("nodes": [{"name": "lid", "mesh": 0}, {"name": "base", "mesh": 0}])"));
    const auto scene_with = [&](const std::string& nodes) {
        return parse_scene(
            R"({"size": [32, 32], "objects": [{"model": "box.gltf", "nodes": )" + nodes + "}]}",
            folder.path());
    };
    const Scene scene = scene_with(
        R"({"lid": {"scale": 2, "rotate": [0, 0, 90], "translate": [0, 1, 0]}, "base": {"visible": false}})");
    CHECK(glm::distance(scene_bounds(scene).min, {-2, 1, 0}) < 1e-4);
    save_scene(scene, folder / "saved.json");
    CHECK(load_scene(folder / "saved.json").objects[0].nodes == scene.objects[0].nodes);
    CHECK_THROWS_WITH(scene_with(R"({"lit": {}})"), ContainsSubstring(R"(did you mean "lid")"));
}

TEST_CASE("baked occlusion follows its setting without another call") {
    Scene scene =
        small_scene({object_of(make_sphere(1, 8)), object_of(make_plane(4, 6), make_transform({0, -1, 0}))});
    const Image plain = render(scene);
    scene.baked_ao = {.distance = 3, .rays = 16};
    const Image occluded = render(scene);
    CHECK(occluded != plain);

    bake_occlusion(scene);
    CHECK(is_baked_as_asked(scene));
    CHECK(render(scene) == occluded);
    scene.baked_ao.reset();
    CHECK(render(scene) == plain);
}

}  // namespace
}  // namespace tessera::testing
