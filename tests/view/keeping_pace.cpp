// What keeps the picture moving, tested without a clock: the governor, stand-ins and preloaded textures.
#include <atomic>
#include <thread>

#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/scene/counts.hpp>

#include "support/catch.hpp"
#include "view/governor.hpp"
#include "view/texture_preloader.hpp"

using namespace tessera;
using namespace tessera::view;

namespace {

/// What the governor settles on for frames of these costs at full fidelity. It must stay there.
Fidelity settled_fidelity(Governor& governor, double geometry_ms, double pixels_ms, float crowd) {
    Fidelity before;
    for (int frame = 0; frame < 60; ++frame) {
        Picture picture{.fidelity = governor.choose(1), .crowd_share = crowd};
        if (frame > 40) REQUIRE(picture.fidelity == before);
        before = picture.fidelity;
        picture.stats.prepare_ms = geometry_ms * (1 - crowd + crowd / double(before.thinning));
        picture.total_ms = picture.stats.prepare_ms + pixels_ms * before.scale * before.scale;
        governor.record(picture);
    }
    return before;
}

}  // namespace

TEST_CASE("The governor thins crowds before it goes below half the resolution, and only then") {
    Governor governor;
    CHECK(settled_fidelity(governor, 5, 10, 1) == Fidelity());
    CHECK(settled_fidelity(governor, 10, 60, 1) == Fidelity{0.5f, false, 1});
    CHECK(settled_fidelity(governor, 100, 40, 1) == Fidelity{0.5f, false, 8});
    CHECK(settled_fidelity(governor, 5, 10, 1) == Fidelity());
    CHECK(settled_fidelity(governor, 20, 100, 0.05f) == Fidelity{0.25f, false, 1});
}

TEST_CASE("A stand-in keeps one in so many of a crowd, and all that is large or selected") {
    Scene scene;
    scene.objects.push_back({.model = make_model(Mesh(make_box(glm::vec3(0.1f))))});
    for (int i = 0; i < 4000; ++i) {
        if (i == 0) scene.objects[0].instances.emplace();
        scene.objects[0].instances->push_back({make_transform(glm::vec3(glm::ivec3(i % 64, 0, i / 64)))});
    }
    scene.objects.resize(11, {.model = make_model(Mesh(make_box(glm::vec3(20))))});
    MeshData cloud{.topology = Topology::points};
    for (int i = 0; i < 60'000; ++i) cloud.positions.emplace_back(i % 50, i / 50 % 50, i / 2500);
    scene.objects.push_back({.model = make_model(Mesh(cloud))});
    CHECK(crowd_share(Stage(scene)) > 0.99f);

    StandIn stand_in;
    stand_in.make(scene, 8, Selection{0, 1});
    const SceneCounts counts = count_scene(stand_in.scene);
    CHECK(double(counts.points) == Approx(7500).margin(5));
    CHECK(double(counts.instances) == Approx(500 + 11).margin(5));
    CHECK(std::ranges::all_of(stand_in.scene.objects, &Object::visible));
    CHECK(stand_in.scene.objects[0].instances->at(1).visible);

    scene.objects = {scene.objects[1]};
    CHECK(crowd_share(Stage(scene)) == 0);
}

TEST_CASE("Drafts stand in for a texture while it is preloaded, and then no view decodes it again") {
    std::atomic<int> readings = 0;
    std::atomic<bool> may_read = true;
    Image image(1024, 1024);
    std::ranges::fill(image.pixels(), Rgba8(200, 100, 50, 255));
    const auto read_rows = [&](const RowSink& take) {
        may_read.wait(false);
        take(image);
        ++readings;
    };
    const auto texture = std::make_shared<const Texture>(
        Texture::on_demand({.width = image.width(), .height = image.height(), .read_rows = read_rows}));
    Scene scene{.objects = {{.model = make_model(Mesh(make_box(glm::vec3(1))), {.albedo_map = {texture}})}},
                .width = 64,
                .height = 64};
    scene.objects.push_back(scene.objects[0]);
    scene.objects[1].material.set(&Material::emission_map, {texture});
    std::ignore = render(scene);
    REQUIRE(readings == 1);

    may_read = false;
    TexturePreloader preloader;
    preloader.start(Stage(scene));
    const auto wait_until_drafts = [&](bool are_offered) {
        while ((preloader.drafts() != nullptr) != are_offered)
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
    };
    wait_until_drafts(true);
    scene.camera = {.position = glm::dvec3(0, 0, 0.51), .target = glm::dvec3(0)};
    StandIn stand_in;
    stand_in.make(scene, 1, std::nullopt);
    stand_in.use_drafts(*preloader.drafts());
    const Image draft = render(stand_in.scene);

    may_read = true;
    may_read.notify_all();
    wait_until_drafts(false);
    CHECK(render(scene).at(32, 32) == draft.at(32, 32));
    CHECK(readings == 2);
}
