#include "gl_renderer.hpp"

#include <algorithm>

#include "environment.hpp"

namespace tessera::bench::gl {

GlRenderer::GlRenderer(const Workload& work)
    : setting_(setting_of(work.scene, work.own_glsl)),
      draws_(work.scene, setting_),
      target_(work.scene.width, work.scene.height, work.scene.samples) {
    for (const WorldLight& light : setting_.lights) {
        if (light.shadow) add_shadow_map(light);
    }
    bind_lobe_table();
    if (setting_.environment) bind_environment(*setting_.environment->map);
    if (setting_.environment && setting_.environment->sky == true) sky_ = sky_program(setting_);
    glCreateVertexArrays(1, &no_attributes_);

    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    const glm::vec4& background = work.scene.background;
    glClearColor(background.r, background.g, background.b, 1);
    const float thickness = std::max(1.0f, float(std::min(work.scene.width, work.scene.height)) / 720);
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

    target_.clear();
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

    target_.finish();
}

}  // namespace tessera::bench::gl
