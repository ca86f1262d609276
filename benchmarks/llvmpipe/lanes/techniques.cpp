#include "../techniques.hpp"

#include <memory>

#include "../technique_glsl.hpp"
#include "techniques/impostors.hpp"
#include "techniques/mirror.hpp"
#include "techniques/shadow_volumes.hpp"

namespace tessera::bench {
namespace {

std::array<glm::vec4, 3> values_of(const example::Lamp& lamp) {
    return {{{lamp.position, 0}, {lamp.color, 0}, {lamp.sky, lamp.up}}};
}

GlslTwin twin_of(const example::Plain& shader) {
    return {technique_glsl::plain_vertex, technique_glsl::plain_fragment, {shader.color}};
}
GlslTwin twin_of(const example::Lit& shader) {
    return {technique_glsl::lit_vertex, technique_glsl::lit_fragment, values_of(shader.lamp)};
}
GlslTwin twin_of(const example::Polish& shader) {
    return {technique_glsl::lit_vertex, technique_glsl::polish_fragment, values_of(shader.lamp)};
}
GlslTwin twin_of(const example::Spheres& shader) {
    return {technique_glsl::spheres_vertex, technique_glsl::spheres_fragment, values_of(shader.lamp)};
}

/// Stands in for a Pass, and lists what an example draws.
struct DrawLister {
    std::vector<TechniqueDraw> draws;

    void draw(const Mesh& mesh, std::span<const example::Thing> things, const auto& shader,
              const DrawState& state = {}) {
        draws.push_back({&mesh, {}, twin_of(shader), state});
        for (const example::Thing& thing : things)
            draws.back().instances.push_back({thing.transform, thing.color});
    }
    void draw(const Mesh& mesh, const glm::mat4& transform, const auto& shader, const DrawState& state = {}) {
        draws.push_back({&mesh, {{transform, glm::vec3(1)}}, twin_of(shader), state});
    }
    void draw(const Mesh& mesh, const auto& shader, const DrawState& state = {}) {
        draw(mesh, glm::mat4(1), shader, state);
    }
};

template <class Example>
Technique technique_of() {
    const auto scene = std::make_shared<const Example>();
    DrawLister lister;
    scene->record(lister);
    return {scene->view, scene->background, std::move(lister.draws),
            [scene, pipeline = std::make_shared<Pipeline>()](ImageView target, int samples) {
                Pass pass({.targets = {Target{.image = target, .clear = scene->background}},
                           .samples = samples,
                           .view = scene->view});
                scene->record(pass);
                pipeline->run(pass);
            }};
}

}  // namespace

Technique make_technique(std::string_view name) {
    if (name == "mirror") return technique_of<example::Mirror>();
    if (name == "shadow-volumes") return technique_of<example::ShadowVolumes>();
    return technique_of<example::Impostors>();
}

}  // namespace tessera::bench
