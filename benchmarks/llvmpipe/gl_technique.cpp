#include "gl_technique.hpp"

#include <algorithm>
#include <cstddef>

#include <glm/gtc/type_ptr.hpp>

#include <tessera/error.hpp>

#include "technique_glsl.hpp"

namespace tessera::bench::gl {
namespace {

GLuint twin_program(const GlslTwin& twin, const View& view) {
    const std::string common(technique_glsl::common);
    const GLuint program =
        link_program(common + std::string(technique_glsl::attributes) + std::string(twin.vertex),
                     common + std::string(twin.fragment));
    glUseProgram(program);
    // A program drops the uniforms that it does not read, and OpenGL ignores their location of -1.
    const auto location = [&](const char* name) { return glGetUniformLocation(program, name); };
    glUniformMatrix4fv(location("world_to_clip"), 1, GL_FALSE,
                       glm::value_ptr(view.view_to_clip * view.world_to_view));
    glUniform3fv(location("eye"), 1, glm::value_ptr(view.eye()));
    glUniform4fv(location("values"), 3, glm::value_ptr(twin.values[0]));
    return program;
}

template <class T>
void bind_new_buffer(GLenum target, std::span<const T> values) {
    GLuint buffer = 0;
    glCreateBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, GLsizeiptr(values.size_bytes()), values.data(), GL_STATIC_DRAW);
}

GLuint vertex_array_of(const TechniqueDraw& draw) {
    GLuint array = 0;
    glCreateVertexArrays(1, &array);
    glBindVertexArray(array);
    bind_new_buffer(GL_ELEMENT_ARRAY_BUFFER, draw.mesh->indices());
    const auto per_vertex = []<class T>(GLuint location, std::span<const T> values) {
        if (values.empty()) return;
        bind_new_buffer(GL_ARRAY_BUFFER, values);
        glVertexAttribPointer(location, T::length(), GL_FLOAT, GL_FALSE, 0, nullptr);
        glEnableVertexAttribArray(location);
    };
    per_vertex(0, draw.mesh->positions());
    per_vertex(1, draw.mesh->normals());
    per_vertex(2, draw.mesh->uvs());
    per_vertex(3, draw.mesh->colors());

    // The transform's four columns, then the colour.
    constexpr GLuint first = 4;
    GLuint instances = 0;
    glCreateBuffers(1, &instances);
    glNamedBufferData(instances, GLsizeiptr(std::span(draw.instances).size_bytes()), draw.instances.data(),
                      GL_STATIC_DRAW);
    glBindVertexBuffer(first, instances, 0, sizeof(TechniqueInstance));
    glVertexBindingDivisor(first, 1);
    for (GLuint i = 0; i < 5; ++i) {
        glVertexAttribFormat(first + i, i < 4 ? 4 : 3, GL_FLOAT, GL_FALSE, i * GLuint{sizeof(glm::vec4)});
        glVertexAttribBinding(first + i, first);
        glEnableVertexAttribArray(first + i);
    }
    return array;
}

void set_stencil(GLenum face, const Stencil& stencil) {
    constexpr std::array<GLenum, 8> operations = {GL_KEEP, GL_ZERO, GL_REPLACE,   GL_INVERT,
                                                  GL_INCR, GL_DECR, GL_INCR_WRAP, GL_DECR_WRAP};
    // Both number their comparisons by the bits less, equal and greater.
    glStencilFuncSeparate(face, GL_NEVER + GLenum(stencil.test), stencil.reference, stencil.read_mask);
    glStencilOpSeparate(face, operations[int(stencil.fail)], operations[int(stencil.depth_fail)],
                        operations[int(stencil.pass)]);
    glStencilMaskSeparate(face, stencil.write_mask);
}

/// The states that the examples use.
void set_state(const DrawState& state) {
    const auto enable = [](GLenum feature, bool on) { on ? glEnable(feature) : glDisable(feature); };
    enable(GL_CULL_FACE, state.cull != Cull::none);
    glCullFace(state.cull == Cull::front ? GL_FRONT : GL_BACK);

    // With reversed depth, closer is greater.
    constexpr std::array<GLenum, 8> depth_tests = {GL_NEVER, GL_GREATER,  GL_EQUAL,  GL_GEQUAL,
                                                   GL_LESS,  GL_NOTEQUAL, GL_LEQUAL, GL_ALWAYS};
    const bool writes_depth = state.depth_write.value_or(state.blend == Blend::none);
    enable(GL_DEPTH_TEST, writes_depth || state.depth_test != DepthTest::always);
    glDepthFunc(depth_tests[int(state.depth_test)]);
    glDepthMask(writes_depth);

    enable(GL_STENCIL_TEST, state.stencil != Stencil{} || state.back_stencil);
    set_stencil(GL_FRONT, state.stencil);
    set_stencil(GL_BACK, state.back_stencil.value_or(state.stencil));

    enable(GL_BLEND, state.blend != Blend::none);
    if (state.blend == Blend::alpha) {
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    } else if (state.blend == Blend::multiply) {
        glBlendFuncSeparate(GL_DST_COLOR, GL_ZERO, GL_ZERO, GL_ONE);
    } else if (state.blend != Blend::none) {
        throw Error("the OpenGL side has only alpha and multiply blending");
    }
    const bool writes_color = state.color_write != Channels::none;
    glColorMask(writes_color, writes_color, writes_color, writes_color);
}

bool uses_stencil(const Technique& technique) {
    return std::ranges::any_of(technique.draws,
                               [](const TechniqueDraw& draw) { return draw.state.stencil != Stencil{}; });
}

}  // namespace

GlTechnique::GlTechnique(const Technique& technique, int width, int height, int samples)
    : technique_(technique), target_(width, height, samples, uses_stencil(technique)) {
    for (const TechniqueDraw& draw : technique.draws)
        prepared_.push_back({twin_program(draw.shader, technique.view), vertex_array_of(draw)});
    glClearColor(technique.background.r, technique.background.g, technique.background.b, 1);
}

void GlTechnique::draw_frame() const {
    set_state({});  // Write masks apply to clearing too.
    target_.clear();
    for (std::size_t i = 0; i < prepared_.size(); ++i) {
        const TechniqueDraw& draw = technique_.draws[i];
        set_state(draw.state);
        glFrontFace(glm::determinant(draw.instances[0].transform) < 0 ? GL_CW : GL_CCW);
        glUseProgram(prepared_[i].program);
        glBindVertexArray(prepared_[i].vertex_array);
        glDrawElementsInstanced(GL_TRIANGLES, GLsizei(draw.mesh->indices().size()), GL_UNSIGNED_INT, nullptr,
                                GLsizei(draw.instances.size()));
    }
    target_.finish();
}

}  // namespace tessera::bench::gl
