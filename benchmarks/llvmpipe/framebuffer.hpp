#pragma once

#include <tessera/image/image.hpp>

#include "context.hpp"

namespace tessera::bench::gl {

/// An sRGB picture with a depth buffer. Making one also sets Tessera's conventions:
/// the top row first, and reversed depth.
class Framebuffer {
public:
    Framebuffer(int width, int height, int samples, bool has_stencil = false);

    /// Binds and clears it.
    void clear() const;
    /// Averages the samples, and waits for the frame.
    void finish() const;
    /// Throws Error if any OpenGL call has failed.
    [[nodiscard]] Image picture() const;

private:
    int width_, height_;
    GLuint samples_, resolved_;
};

}  // namespace tessera::bench::gl
