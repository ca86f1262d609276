#pragma once

#include "glsl.hpp"
#include "programs.hpp"
#include "skeletons.hpp"
#include "uploads.hpp"

namespace tessera::bench::gl {

enum class PassKind : std::uint8_t { shadow, prepass, opaque, blended };

/// A scene's geometry in OpenGL. Each pass culls it to the frustum, sorts it, and changes only the state that
/// differs from the last draw's.
class DrawList {
public:
    DrawList(Scene scene, const Setting& setting);

    /// Uploads the meshes again, from a scene that differs from the first in nothing else.
    void replace_meshes(const Scene& scene);
    void pose_skeletons() { skeletons_.pose(); }
    void draw(const View& view, PassKind kind);

private:
    /// One placement, with its box in the world.
    struct Copy {
        glm::vec3 center, half_size;
        std::uint32_t batch, placement;
    };
    struct Batch {
        StagedBatch staged;
        GlMesh* mesh;
        VertexWork work;
        ProgramPair programs;
        bool blended;
        bool casts_shadow;
        std::array<GLuint, map_bindings.size()> textures{}, samplers{};
        /// If instanced: all copies, and those in the current pass.
        std::vector<GlMesh::Instance> instances, visible;
    };

    void add_batch(const StagedBatch& staged);
    void cull_and_sort(const View& view, PassKind kind);
    void switch_to(const Batch& batch, const Batch* last, bool in_color);
    void draw_copy(const Batch& batch, std::size_t index, const glm::mat4& world_to_clip, PassKind kind);

    Scene scene_;
    Skeletons skeletons_;
    Stage stage_;
    Programs programs_;
    std::map<std::pair<const Mesh*, bool>, GlMesh> meshes_;
    std::map<const Texture*, GLuint> textures_;
    std::vector<Batch> batches_;
    std::vector<Copy> copies_;
    /// The distance and index of each copy in the current pass.
    std::vector<std::pair<float, std::uint32_t>> order_;
};

}  // namespace tessera::bench::gl
