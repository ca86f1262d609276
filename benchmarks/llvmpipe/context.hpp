#pragma once

#include <string>

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

namespace tessera::bench::gl {

/// OpenGL 4.5 on llvmpipe, without a window, current on this thread. Every OpenGL object ends with it.
class Context {
public:
    /// Throws Error if Mesa offers no such context.
    Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    /// With the versions of LLVM and Mesa.
    [[nodiscard]] std::string driver() const;

private:
    void* display_;
    void* context_ = nullptr;
};

/// Throws Error, with the compiler's message.
GLuint link_program(const std::string& vertex_source, const std::string& fragment_source);

}  // namespace tessera::bench::gl
