#include "scenes.hpp"

#include <cmath>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <tessera/pipeline/view.hpp>

#include "bench/props.hpp"

namespace tessera::bench {

Scene with_triangles(int count) {
    Scene scene = props::sunlit({0, 2.5f, 3}, {0, 0, 0}, props::Shadows::no);
    scene.objects = {
        props::solid(make_torus(1, 0.35f, int(std::sqrt(count))), props::glossy({0.8f, 0.5f, 0.2f}))};
    return scene;
}

Scene with_instances(int count) {
    Scene scene = props::sunlit({0, 15, 40}, {0, 0, 0}, props::Shadows::no);
    props::Dice dice;
    Object boxes =
        props::solid(make_box(glm::vec3(10 / std::cbrt(float(count)))), props::glossy(glm::vec3(0.7f)));
    for (ObjectInstance& box : boxes.instances.emplace(count))
        box.transform = dice.tumbled({-18, -6, -10}, {18, 6, 10});
    scene.objects.push_back(std::move(boxes));
    return scene;
}

Scene with_lights(int count) {
    Scene scene = props::table_top();
    props::Dice dice;
    scene.lights->clear();
    for (int i = 0; i < count; ++i) {
        scene.lights->push_back({.type = LightType::point,
                                 .color = dice.color(),
                                 .intensity = 4 / float(count),
                                 .position = dice.within({-6, 2, -6}, {6, 4, 6})});
    }
    return scene;
}

Scene with_pixels(int count) {
    Scene scene = props::table_top();
    scene.height = int(std::sqrt(count * 9.0 / 16));
    scene.width = count / scene.height;
    return scene;
}

Scene field_of_rings(int side) {
    Scene scene = props::sunlit(glm::vec3(0, 3.3f, 3.3f) * float(side), glm::vec3(0), props::Shadows::no);
    Object rings = props::solid(make_torus(1, 0.35f, 100), props::glossy({0.8f, 0.5f, 0.2f}));
    rings.instances.emplace();
    for (int i = 0; i < side * side; ++i)
        rings.instances->push_back(
            {make_transform(props::grid_place(i, side) * 3.0f, {float(i * 47), 0, 0})});
    scene.objects.push_back(std::move(rings));
    return scene;
}

Scene behind_wall(Scene scene) {
    const glm::mat4 camera_to_world = glm::inverse(look_at(*scene.camera->position, *scene.camera->target));
    scene.objects.push_back(
        props::solid(make_plane(20), {}, camera_to_world * make_transform({0, 0, -5}, {90, 0, 0})));
    return scene;
}

}  // namespace tessera::bench
