// Times the examples' own shader against the built-in Blinn-Phong, on the same picture.
#include <algorithm>
#include <cstdio>

#include <tessera/geometry/shapes.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/scene/framing.hpp>

#include "marbles.hpp"

using namespace tessera;

namespace {

/// The built-in has no stripes. The example still works its own out, but paints them with no opacity.
const example::Stripes plain_stripes{.stripe_opacity = 0};

Scene scene_of(const Mesh& ball, const std::vector<example::Marble>& marbles) {
    Material material;
    material.specular = glm::vec3(1);
    material.shininess = plain_stripes.shininess;
    Object object{.model = make_model(ball, material), .cull = Cull::back};
    std::vector<ObjectInstance>& instances = object.instances.emplace();
    for (const example::Marble& marble : marbles)
        instances.emplace_back(ObjectInstance{marble.transform})
            .material.set(&Material::albedo, marble.color);
    return {.objects = {object},
            .camera = Camera{glm::vec3(0, 12, 12), glm::vec3(0)},
            .lights = std::vector{Light{.direction = -plain_stripes.to_sun}},
            .ambient = plain_stripes.ambient};
}

double median(std::vector<double> times) {
    std::ranges::sort(times);
    return times[times.size() / 2];
}

int largest_difference(const Image& a, const Image& b) {
    int largest = 0;
    for (std::size_t i = 0; i < a.pixels<std::uint8_t>().size(); ++i)
        largest = std::max(largest, std::abs(a.pixels<std::uint8_t>()[i] - b.pixels<std::uint8_t>()[i]));
    return largest;
}

/// Returns whether the two pictures agree, without which the times mean nothing.
bool compare_at(int width, int height, int samples) {
    const Mesh ball(make_sphere(1, 32));
    const std::vector<example::Marble> marbles = example::sunflower(300);
    Scene scene = scene_of(ball, marbles);
    scene.samples = samples;
    Image custom(width, height);
    Image built_in(width, height);
    Pass pass({.targets = {Target{custom.view(), scene.background}},
               .samples = samples,
               .view = view_of(resolve_camera(scene, width, height), width, height)});
    pass.draw(ball, marbles, plain_stripes, {.cull = Cull::back});

    // Taking turns spreads the machine's noise over both.
    Pipeline pipeline;
    Renderer renderer;
    std::vector<double> custom_ms;
    std::vector<double> built_in_ms;
    for (int frame = 0; frame < 41; ++frame) {
        custom_ms.push_back(pipeline.run(pass).total_ms());
        renderer.render(scene, {built_in.view()});
        built_in_ms.push_back(renderer.stats().camera.total_ms());
    }
    const int levels = largest_difference(custom, built_in);
    std::printf("%4d x %-4d %7d %10.2f %12.2f %6.2f %13d\n", width, height, samples, median(custom_ms),
                median(built_in_ms), median(custom_ms) / median(built_in_ms), levels);
    return levels <= 1;
}

}  // namespace

int main() try {
    std::puts("size        samples  custom ms  built-in ms  ratio  levels apart");
    const std::array agree = {compare_at(320, 180, 1), compare_at(1920, 1080, 1), compare_at(1920, 1080, 4)};
    return std::ranges::count(agree, false) == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
