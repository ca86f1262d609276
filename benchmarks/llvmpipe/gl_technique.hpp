#pragma once

#include "framebuffer.hpp"
#include "techniques.hpp"

namespace tessera::bench::gl {

/// Makes a technique's draws in OpenGL, each as one instanced call. It needs a current Context.
class GlTechnique {
public:
    /// Keeps a reference to the technique.
    GlTechnique(const Technique& technique, int width, int height, int samples);

    void draw_frame() const;
    [[nodiscard]] Image picture() const { return target_.picture(); }

private:
    struct Prepared {
        GLuint program, vertex_array;
    };

    const Technique& technique_;
    Framebuffer target_;
    std::vector<Prepared> prepared_;
};

}  // namespace tessera::bench::gl
