#include "framebuffer.hpp"

#include <tessera/error.hpp>

namespace tessera::bench::gl {
namespace {

GLuint make_framebuffer(int width, int height, int samples, bool has_stencil) {
    GLuint framebuffer = 0;
    glCreateFramebuffers(1, &framebuffer);
    const auto attach = [&](GLenum attachment, GLenum format) {
        GLuint buffer = 0;
        glCreateRenderbuffers(1, &buffer);
        glNamedRenderbufferStorageMultisample(buffer, samples > 1 ? samples : 0, format, width, height);
        glNamedFramebufferRenderbuffer(framebuffer, attachment, GL_RENDERBUFFER, buffer);
    };
    attach(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8);
    if (has_stencil) {
        attach(GL_DEPTH_STENCIL_ATTACHMENT,
               GL_DEPTH24_STENCIL8);  // Half the memory of a float and a stencil.
    } else {
        attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
    }
    return framebuffer;
}

}  // namespace

Framebuffer::Framebuffer(int width, int height, int samples, bool has_stencil)
    : width_(width),
      height_(height),
      samples_(make_framebuffer(width, height, samples, has_stencil)),
      resolved_(samples > 1 ? make_framebuffer(width, height, 1, false) : samples_) {
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glDepthFunc(GL_GEQUAL);
    glClearDepth(0);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_FRAMEBUFFER_SRGB);
}

void Framebuffer::clear() const {
    glBindFramebuffer(GL_FRAMEBUFFER, samples_);
    glViewport(0, 0, width_, height_);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

void Framebuffer::finish() const {
    if (resolved_ != samples_) {
        glBlitNamedFramebuffer(samples_, resolved_, 0, 0, width_, height_, 0, 0, width_, height_,
                               GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    glFinish();
}

Image Framebuffer::picture() const {
    Image image(width_, height_);
    glBindFramebuffer(GL_FRAMEBUFFER, resolved_);
    glReadPixels(0, 0, width_, height_, GL_RGBA, GL_UNSIGNED_BYTE, image.view().pixels);
    if (const GLenum error = glGetError()) throw Error("OpenGL reports error " + std::to_string(error));
    return image;
}

}  // namespace tessera::bench::gl
