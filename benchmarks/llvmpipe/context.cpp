#include "context.hpp"

#include <array>

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <tessera/error.hpp>

namespace tessera::bench::gl {

Context::Context() : display_(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr)) {
    constexpr std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                            EGL_NONE};
    if (eglInitialize(display_, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API))
        context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
    if (context_ == nullptr || !eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_))
        throw Error("there is no OpenGL 4.5 context; install Mesa (libegl-mesa0 and libgl1-mesa-dri)");
    if (!driver().starts_with("llvmpipe"))
        throw Error("OpenGL is drawn by " + driver() + "; set LIBGL_ALWAYS_SOFTWARE=1 to get llvmpipe");
}

Context::~Context() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display_, context_);
}

std::string Context::driver() const {
    const auto text = [](GLenum name) {
        return std::string(reinterpret_cast<const char*>(glGetString(name)));
    };
    return text(GL_RENDERER) + ", OpenGL " + text(GL_VERSION);
}

GLuint link_program(const std::string& vertex_source, const std::string& fragment_source) {
    const GLuint program = glCreateProgram();
    std::array<char, 4096> log{};
    GLint succeeded = 0;
    const auto compile = [&](GLenum stage, const char* source) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &succeeded);
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        if (succeeded == 0) throw Error(std::string("a GLSL shader does not compile: ") + log.data());
        glAttachShader(program, shader);
    };
    compile(GL_VERTEX_SHADER, vertex_source.c_str());
    compile(GL_FRAGMENT_SHADER, fragment_source.c_str());
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &succeeded);
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    if (succeeded == 0) throw Error(std::string("a GLSL program does not link: ") + log.data());
    return program;
}

}  // namespace tessera::bench::gl
