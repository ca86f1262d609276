#include "gl_renderer.hpp"

#include <algorithm>

#include <tessera/error.hpp>

#include "environment.hpp"

namespace tessera::bench::gl {
namespace {

GLuint make_framebuffer(int width, int height, int samples) {
    GLuint framebuffer = 0;
    glCreateFramebuffers(1, &framebuffer);
    const auto attach = [&](GLenum attachment, GLenum format) {
        GLuint buffer = 0;
        glCreateRenderbuffers(1, &buffer);
        glNamedRenderbufferStorageMultisample(buffer, samples > 1 ? samples : 0, format, width, height);
        glNamedFramebufferRenderbuffer(framebuffer, attachment, GL_RENDERBUFFER, buffer);
    };
    attach(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8);
    attach(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
    return framebuffer;
}

}  // namespace

GlRenderer::GlRenderer(const Workload& work)
    : width_(work.scene.width),
      height_(work.scene.height),
      setting_(setting_of(work.scene, work.own_glsl)),
      draws_(work.scene, setting_),
      target_(make_framebuffer(width_, height_, work.scene.samples)),
      resolved_(work.scene.samples > 1 ? make_framebuffer(width_, height_, 1) : target_) {
    for (const WorldLight& light : setting_.lights) {
        if (light.shadow) add_shadow_map(light);
    }
    bind_lobe_table();
    if (setting_.environment) bind_environment(*setting_.environment->map);
    if (setting_.environment && setting_.environment->sky == true) sky_ = sky_program(setting_);
    glCreateVertexArrays(1, &no_attributes_);

    // Tessera's conventions: the top row first, and reversed depth.
    glClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    glDepthFunc(GL_GEQUAL);
    glClearDepth(0);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    const glm::vec4& background = work.scene.background;
    glClearColor(background.r, background.g, background.b, 1);
    const float thickness = std::max(1.0f, float(std::min(width_, height_)) / 720);
    glLineWidth(thickness);
    glPointSize(2 * thickness);
}

void GlRenderer::add_shadow_map(const WorldLight& light) {
    const int size = light.shadow->size;
    GLuint texture = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    glTextureStorage2D(texture, 1, GL_DEPTH_COMPONENT32F, size, size);
    glTextureParameteri(texture, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTextureParameteri(texture, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    glTextureParameteri(texture, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(texture, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glBindTextureUnit(GLuint(first_shadow_unit + shadows_.size()), texture);
    GLuint framebuffer = 0;
    glCreateFramebuffers(1, &framebuffer);
    glNamedFramebufferTexture(framebuffer, GL_DEPTH_ATTACHMENT, texture, 0);
    glNamedFramebufferDrawBuffer(framebuffer, GL_NONE);
    shadows_.push_back({*light.shadow_view, size, framebuffer});
}

void GlRenderer::draw_sky() const {
    glUseProgram(sky_);
    glDisable(GL_CULL_FACE);
    glBindVertexArray(no_attributes_);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void GlRenderer::draw_frame(bool prepass, const Scene* changed) {
    if (changed != nullptr) draws_.replace_meshes(*changed);
    draws_.pose_skeletons();
    for (const ShadowTarget& shadow : shadows_) {
        glBindFramebuffer(GL_FRAMEBUFFER, shadow.framebuffer);
        glViewport(0, 0, shadow.size, shadow.size);
        glClear(GL_DEPTH_BUFFER_BIT);
        draws_.draw(shadow.view, PassKind::shadow);
    }

    glBindFramebuffer(GL_FRAMEBUFFER, target_);
    glViewport(0, 0, width_, height_);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (prepass) {
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        draws_.draw(setting_.view, PassKind::prepass);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        glDepthMask(GL_FALSE);
    }
    draws_.draw(setting_.view, PassKind::opaque);

    glDepthMask(GL_FALSE);
    if (sky_ != 0) draw_sky();
    glEnable(GL_BLEND);
    draws_.draw(setting_.view, PassKind::blended);
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);

    if (resolved_ != target_) {
        glBlitNamedFramebuffer(target_, resolved_, 0, 0, width_, height_, 0, 0, width_, height_,
                               GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    glFinish();
}

Image GlRenderer::picture() const {
    Image image(width_, height_);
    glBindFramebuffer(GL_FRAMEBUFFER, resolved_);
    glReadPixels(0, 0, width_, height_, GL_RGBA, GL_UNSIGNED_BYTE, image.view().pixels);
    if (const GLenum error = glGetError()) throw Error("OpenGL reports error " + std::to_string(error));
    return image;
}

}  // namespace tessera::bench::gl
