#pragma once

#include "bench/workload.hpp"
#include "draw_list.hpp"
#include "framebuffer.hpp"

namespace tessera::bench::gl {

/// Draws one scene with OpenGL, as a careful programmer would. It needs a Context.
class GlRenderer {
public:
    /// Throws Error, naming the feature, for a scene that it cannot draw.
    explicit GlRenderer(const Workload& work);

    /// Draws everything, shadow maps included, and waits for the picture. With `changed`, it first uploads
    /// that scene's meshes. A prepass lays down depth before anything is shaded.
    void draw_frame(bool prepass, const Scene* changed);

    [[nodiscard]] Image picture() const { return target_.picture(); }

private:
    struct ShadowTarget {
        View view;
        int size;
        GLuint framebuffer;
    };

    void add_shadow_map(const WorldLight& light);
    void draw_sky() const;

    Setting setting_;
    DrawList draws_;
    std::vector<ShadowTarget> shadows_;
    /// 0 without a sky.
    GLuint sky_ = 0;
    GLuint no_attributes_ = 0;
    Framebuffer target_;
};

}  // namespace tessera::bench::gl
