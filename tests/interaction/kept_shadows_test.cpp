#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/render/renderer.hpp>

#include "support/catch.hpp"

using namespace tessera;

TEST_CASE("Kept shadow maps save work and never change the picture") {
    Scene scene;
    scene.width = scene.height = 64;
    scene.objects.push_back({.model = make_model(Mesh(make_plane(20)))});
    scene.objects.push_back(
        {.model = make_model(Mesh(make_torus(1, 0.3f, 16))), .transform = make_transform({0, 1, 0})});
    const ShadowSettings hard{.size = 256}, soft{.size = 256, .disc_radius = 4};
    scene.lights = {
        {.direction = {1, -2, 0}, .shadow = GENERATE_COPY(hard, soft)},
        {.type = LightType::spot, .position = {0, 5, 0}, .cone = CutoffCone{40, 50}, .shadow = hard}};
    Renderer keeper;
    const auto draws_shadows_from = [&](const glm::vec3& eye) {
        scene.camera = Camera{eye, glm::vec3(eye.x, 0, 0)};
        CHECK(keeper.render(scene) == render(scene));
        return keeper.stats().shadows.primitives_submitted > 0;
    };

    CHECK(draws_shadows_from({-1, 3, 1}));
    CHECK(draws_shadows_from({-1, 3, 1}));
    CHECK(keeper.shadow_maps().size() == 2);

    keeper.keep_shadow_maps(1);
    CHECK(draws_shadows_from({-1, 3, 1}));
    CHECK_FALSE(draws_shadows_from({-1, 3, 1}));
    CHECK(draws_shadows_from({2, 3, 1}));
    CHECK_FALSE(draws_shadows_from({0, 6, 9}));

    scene.lights->front().direction.z = 1;
    CHECK(draws_shadows_from({0, 6, 9}));
    scene.objects[1].transform = make_transform({1, 1, 0});
    keeper.keep_shadow_maps(2);
    CHECK(draws_shadows_from({0, 6, 9}));
}
