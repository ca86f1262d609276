// The stencil and fragment-depth scenes of examples/techniques, as passes and as draws for OpenGL.
#pragma once

#include <array>
#include <functional>
#include <string_view>
#include <vector>

#include <tessera/geometry/mesh.hpp>
#include <tessera/pipeline/pass_setup.hpp>

namespace tessera::bench {

struct TechniqueInstance {
    glm::mat4 transform;
    glm::vec3 color;
};

/// The bodies of two GLSL shaders that do what one of the examples' shaders does.
struct GlslTwin {
    std::string_view vertex, fragment;
    /// For `uniform vec4 values[3]`.
    std::array<glm::vec4, 3> values;
};

/// One call of Pass::draw.
struct TechniqueDraw {
    const Mesh* mesh;
    std::vector<TechniqueInstance> instances;
    GlslTwin shader;
    DrawState state;
};

struct Technique {
    View view;
    glm::vec4 background;
    std::vector<TechniqueDraw> draws;
    /// Records and runs the example's own pass. It also keeps the meshes alive.
    std::function<void(ImageView target, int samples)> draw_frame;
};

inline constexpr std::array<std::string_view, 3> technique_names = {"mirror", "shadow-volumes", "impostors"};

/// For one of technique_names.
Technique make_technique(std::string_view name);

}  // namespace tessera::bench
