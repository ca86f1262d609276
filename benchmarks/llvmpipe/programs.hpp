#pragma once

#include <map>
#include <string>

#include "context.hpp"
#include "setting.hpp"

namespace tessera::bench::gl {

/// What a vertex shader does besides applying its uniform transforms.
struct VertexWork {
    bool instanced = false;
    std::size_t joints = 0;
};

struct ProgramPair {
    GLuint color = 0;
    GLuint depth = 0;
};

/// Compiles one program for each kind of material, with the lights unrolled and no unused feature left in.
class Programs {
public:
    explicit Programs(const Setting& setting);

    /// Throws Error for a material that the comparison cannot draw.
    ProgramPair for_batch(const StagedBatch& batch, const VertexWork& work);

private:
    /// What the scene contributes to a colour shader, before and after the shared text.
    std::string constants_;
    std::string lights_;
    bool has_own_shader_;
    std::map<std::string, ProgramPair> by_definitions_;
};

/// Draws three vertices without attributes.
GLuint sky_program(const Setting& setting);

/// Whether some of the surface can be cut away.
bool is_cut_out(const StagedBatch& batch);

}  // namespace tessera::bench::gl
