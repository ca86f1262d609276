// Turns a world's geoms into instances of meshes, grouped into as few draws as their order allows.
#pragma once

#include <deque>
#include <span>
#include <vector>

#include <tessera/pipeline/draw_state.hpp>

#include "mujoco/assets.hpp"
#include "mujoco/deforming_mesh.hpp"
#include "mujoco/plane_grid.hpp"
#include "mujoco/primitives.hpp"

namespace tessera::mujoco {

/// One instance of a mesh. A capsule has three.
struct GeomInstance {
    glm::mat4 transform;
    glm::vec4 color;
    /// Emission, specular and the specular exponent. The fourth is unused.
    glm::vec4 material;
    /// As TextureMapping::terms.
    glm::vec4 texture_terms;
    /// An index into World::geoms.
    std::int32_t geom;
};

/// What the instances of one draw have in common.
struct BatchKey {
    const Mesh* mesh = nullptr;
    const ModelTexture* texture = nullptr;
    /// Whether the texture follows the mesh's UVs, and is not projected.
    bool has_uvs = false;
    bool casts_shadow = true;
    bool is_mirror = false;
    /// Whether it is a primitive with no holes, so that from outside its back faces are all hidden.
    bool is_solid = false;
    /// Under RenderFlags::cull.
    Cull cull = Cull::back;
    bool is_plane = false;
    float line_width = 1;

    friend bool operator==(const BatchKey&, const BatchKey&) = default;
};

struct Batch {
    BatchKey key;
    std::span<const GeomInstance> instances;
};

/// A box around a geom, in its own space.
struct GeomBox {
    const Geom* geom;
    glm::vec3 center, half_size;
    bool is_opaque;
};

class Layout {
public:
    /// For a colour picture of this height: levels of detail follow the eye, and see-through geoms are
    /// sorted.
    void arrange_for_color(const World& world, const Assets& assets, int height);
    /// For depth and segmentation: every geom that has a segment is opaque, and has MuJoCo's own outline.
    void arrange_for_shapes(const World& world, const Assets& assets);

    [[nodiscard]] std::span<const Batch> opaque() const { return std::span(batches_).first(opaque_count_); }
    /// Nearest first.
    [[nodiscard]] std::span<const Batch> see_through() const {
        return std::span(batches_).subspan(opaque_count_, see_through_count_);
    }
    /// The same, farthest first.
    [[nodiscard]] std::span<const Batch> see_through_reversed() const {
        return std::span(batches_).subspan(opaque_count_ + see_through_count_);
    }
    [[nodiscard]] std::span<const GeomBox> boxes() const { return boxes_; }
    /// The first opaque plane or box that reflects, or null.
    [[nodiscard]] const GeomBox* mirror() const { return mirror_ ? &boxes_[*mirror_] : nullptr; }

private:
    struct Item {
        GeomInstance instance;
        BatchKey key;
    };
    /// A sort key, and the item's index, which keeps equal keys in the scene's order.
    using Rank = std::pair<std::int64_t, std::uint32_t>;

    void arrange(const World& world, const Assets& assets);
    void add_geom(const Geom& geom);
    void add_meshes(const Geom& geom);
    /// The mesh is scaled, and then moved along the geom's Z. Equal meshes have equal numbers.
    void add_instance(const Mesh& mesh, std::size_t mesh_number, const glm::vec3& scale = glm::vec3(1),
                      float lift = 0);
    [[nodiscard]] Detail detail_of(const Geom& geom) const;
    [[nodiscard]] const Mesh& wireframe_of(const Mesh& mesh);
    void add_batches(std::span<const Rank> ranks);

    Primitives primitives_;
    std::deque<PlaneGrid> planes_;
    std::deque<DeformingMesh> deformables_;
    std::deque<Mesh> wireframes_;
    std::vector<const Mesh*> wireframe_sources_;

    // What is being arranged.
    const World* world_ = nullptr;
    const Assets* assets_ = nullptr;
    /// The height of a pixel: at a distance of 1, in perspective. Nothing if shapes alone are wanted.
    std::optional<float> pixel_size_;
    std::size_t planes_used_ = 0;
    Item geom_item_{};
    Bounds geom_bounds_;
    bool geom_is_opaque_ = true;

    std::vector<Item> items_;
    std::vector<Rank> opaque_ranks_, see_through_ranks_;
    std::vector<GeomInstance> instances_;
    std::vector<Batch> batches_;
    std::size_t opaque_count_ = 0, see_through_count_ = 0;
    std::vector<GeomBox> boxes_;
    std::optional<std::size_t> mirror_;
};

/// How far a point lies above the geom's XY plane.
float height_above(const Geom& geom, const glm::vec3& point);

/// The height of one of a picture's pixels: at a distance of 1, in perspective.
float pixel_size(const Eye& eye, int height);

}  // namespace tessera::mujoco
