#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>
#include <typeindex>
#include <vector>

#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <tessera/geometry/bounds.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// The value is the number of indices in one primitive.
enum class Topology : std::uint8_t { points = 1, lines = 2, triangles = 3 };

/// The most vertices, and the most primitives, in one mesh.
inline constexpr std::size_t max_mesh_elements = std::size_t{1} << 27;

/// The arrays a mesh is made from. Each attribute is either empty or as long as `positions`.
struct MeshData {
    std::vector<glm::vec3> positions;
    /// Empty means the vertices in order. A triangle's front is where its corners run counter-clockwise.
    std::vector<std::uint32_t> indices;
    /// If empty, triangles get normals by weighted averaging at each vertex; lines and points get none.
    std::vector<glm::vec3> normals;
    /// (0, 0) is the top-left corner of a texture.
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec2> second_uvs;
    /// w is 1 or -1: the bitangent is cross(normal, tangent) * w. If empty, shaders use the UVs for a frame.
    std::vector<glm::vec4> tangents;
    /// Linear RGBA.
    std::vector<glm::vec4> colors;
    Topology topology = Topology::triangles;
    /// In place of `colors`, at a quarter of the memory: sRGB-encoded bytes, with linear alpha.
    std::vector<glm::u8vec4> srgb_colors;
    /// In place of `normals`: each triangle is shaded flat, and so can still share its vertices.
    bool faceted = false;
    /// The first primitive of each of Mesh::submeshes, rising from 0.
    std::vector<std::uint32_t> submesh_starts;
};

/// How much time a mesh spends on grouping its primitives. The picture is the same either way.
enum class MeshUse : std::uint8_t {
    many_frames,  ///< Builds tight groups, which draw fastest.
    one_frame,    ///< Groups primitives in the order given, for a mesh that is rebuilt every frame.
    few_frames,   ///< Sorts only primitives that come scattered, and takes the least memory.
};

/// For Mesh::assign_deformed: which arrays get new values, and where to write them.
struct VertexChoice {
    bool positions = false, normals = false, uvs = false, tangents = false, colors = false;
};
struct VertexArrays {
    std::span<glm::vec3> positions, normals;
    std::span<glm::vec2> uvs;
    std::span<glm::vec4> tangents, colors;
};

/// Where a vertex of a cut mesh lies: `share` of the way between two vertices of the mesh that was cut.
struct CutVertex {
    std::uint32_t from = 0, to = 0;
    float share = 0;
};

struct Meshlets;

/// The linear value of each of the 256 sRGB bytes.
[[gnu::const]] const float* srgb_byte_table() noexcept;

/// Geometry ready to draw. Copies are cheap and independent: they share each array until one replaces it.
class Mesh {
public:
    /// Throws Error for an index out of range, arrays of unequal length, or more than max_mesh_elements.
    /// Primitives with a corner that is not finite are never drawn and stay out of the bounds.
    explicit Mesh(MeshData data, MeshUse use = MeshUse::many_frames);

    /// Becomes Mesh(data, use), but copies into the memory that it already has, unless a copy shares that.
    /// If the data is refused, the mesh stays as it was.
    void assign(const MeshData& data, MeshUse use = MeshUse::many_frames);

    /// Becomes a copy of `rest`, another mesh, except for the chosen arrays, which `write` must fill. The
    /// other spans that it gets are empty. It too keeps its memory, so deforming a mesh in every frame
    /// allocates nothing. If `write` throws, assign the mesh again before drawing it.
    template <std::invocable<const VertexArrays&> Write>
    void assign_deformed(const Mesh& rest, const VertexChoice& chosen, Write write) {
        write(copy_all_but(rest, chosen));
        if (chosen.positions) follow_positions();
    }

    [[nodiscard]] Topology topology() const { return topology_; }
    [[nodiscard]] std::size_t vertex_count() const { return positions_.size(); }
    [[nodiscard]] std::size_t primitive_count() const { return indices_.size() / std::size_t(topology_); }
    /// True if the mesh was given no normals, and so makes its own.
    [[nodiscard]] bool normals_are_generated() const { return normals_are_generated_; }
    [[nodiscard]] bool is_faceted() const { return faceted_; }
    [[nodiscard]] bool has_normals() const { return faceted_ || normals_.size() > 0; }
    [[nodiscard]] bool has_colors() const { return colors_.size() > 0 || srgb_colors_.size() > 0; }
    /// The box around the vertices that primitives use.
    [[nodiscard]] const Bounds& bounds() const { return bounds_; }

    [[nodiscard]] std::span<const std::uint32_t> indices() const { return indices_.span(); }
    [[nodiscard]] std::span<const glm::vec3> positions() const { return positions_.span(); }
    /// A faceted mesh draws without them, and averages them at each vertex when first asked.
    [[nodiscard]] std::span<const glm::vec3> normals() const {
        return faceted_ ? averaged_normals() : normals_.span();
    }
    [[nodiscard]] std::span<const glm::vec2> uvs() const { return uvs_.span(); }
    [[nodiscard]] std::span<const glm::vec2> second_uvs() const { return second_uvs_.span(); }
    [[nodiscard]] std::span<const glm::vec4> tangents() const { return tangents_.span(); }
    /// Linear. A mesh that holds sRGB bytes converts them all when first asked; color() converts one.
    [[nodiscard]] std::span<const glm::vec4> colors() const {
        return srgb_colors_.size() > 0 ? decoded_colors() : colors_.span();
    }
    [[nodiscard]] glm::vec4 color(std::size_t vertex) const;
    /// What the mesh holds, which is what shaders read.
    [[nodiscard]] std::span<const glm::vec3> stored_normals() const { return normals_.span(); }
    [[nodiscard]] std::span<const glm::vec4> stored_colors() const { return colors_.span(); }
    [[nodiscard]] std::span<const glm::u8vec4> srgb_colors() const { return srgb_colors_.span(); }
    [[nodiscard]] const Meshlets& meshlets() const { return *meshlets_; }
    [[nodiscard]] std::size_t meshlet_count() const { return meshlet_count_; }

    /// A faceted mesh with three vertices, and their normal, for each triangle; any other mesh itself.
    /// It is made when first asked for, and lasts until the mesh changes.
    [[nodiscard]] const Mesh& unfaceted() const;

    /// A mesh may have submeshes, such as the groups of an OBJ file. It is drawn whole, which is faster,
    /// and its submeshes can be drawn apart. They too are made when first asked for, and share its vertices.
    [[nodiscard]] std::span<const Mesh> submeshes() const;
    [[nodiscard]] std::size_t submesh_count() const { return submesh_starts_.size(); }
    /// For one of a mesh's submeshes, the index that its first primitive has in the whole mesh; else 0.
    [[nodiscard]] std::size_t first_primitive() const { return first_primitive_; }

    /// The part where dot(plane, {position, 1}) is at most 0. Primitives that cross the plane end exactly at
    /// it. Each vertex has a CutVertex attribute, and your own attributes from the nearer end of its edge.
    [[nodiscard]] Mesh cut(const glm::dvec4& plane) const;
    /// For a cut mesh, the index that each of its primitives had in the whole mesh; else null.
    [[nodiscard]] const std::vector<std::int32_t>* uncut_primitives() const {
        return uncut_primitives_.get();
    }
    /// The index that a primitive of a submesh or of a cut mesh has in the whole mesh.
    [[nodiscard]] std::size_t primitive_in_whole(std::size_t primitive) const {
        return uncut_primitives_ ? std::size_t((*uncut_primitives_)[primitive])
                                 : first_primitive_ + primitive;
    }

    /// Each setter throws Error unless it gets one value per vertex.
    /// Moving vertices refits the bounds, and regenerates the normals if they were generated.
    void set_positions(std::vector<glm::vec3> positions);
    void set_normals(std::vector<glm::vec3> normals);
    void set_uvs(std::vector<glm::vec2> uvs);
    void set_tangents(std::vector<glm::vec4> tangents);
    void set_colors(std::vector<glm::vec4> colors);
    void remove_tangents();

    /// Attaches one value of your own struct to each vertex. Shaders read it with Vertex::attribute.
    template <class T>
    requires std::is_trivially_copyable_v<T>
    void set_attribute(std::vector<T> values) {
        check_length(values.size(), "attribute values");
        check_attribute_size(sizeof(T));
        const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
        attach(typeid(T), {owner, owner->data()}, sizeof(T));
    }
    /// The values given to set_attribute<T>, or none.
    template <class T>
    [[nodiscard]] std::span<const T> attribute() const {
        const auto* values = static_cast<const T*>(find_attribute(typeid(T)));
        return {values, values != nullptr ? vertex_count() : 0};
    }

private:
    /// An array that copies share, with spare elements at its end, since shaders fetch 16 bytes at a time.
    template <class T>
    class SharedArray {
    public:
        void set(std::vector<T>&& values);
        void set(const std::vector<T>& values);
        /// Room for new values, which no other mesh sees.
        std::span<T> overwrite(std::size_t size);
        /// If `overwrites`, the same as overwrite(size). Otherwise it shares the values of `other`, and
        /// returns an empty span.
        std::span<T> overwrite_or_share(bool overwrites, std::size_t size, const SharedArray& other);

        void keep_only(std::size_t first, std::size_t count) { span_ = span_.subspan(first, count); }

        [[nodiscard]] std::size_t size() const { return span_.size(); }
        [[nodiscard]] std::span<const T> span() const { return span_; }

    private:
        std::shared_ptr<const std::vector<T>> owner_;
        std::span<const T> span_;
    };

    struct Attribute {
        std::type_index type;
        std::shared_ptr<const void> values;
        std::size_t bytes_per_vertex;
    };
    struct Derived;

    template <class Data>
    void build(Data&& data, MeshUse use);
    VertexArrays copy_all_but(const Mesh& rest, const VertexChoice& chosen);
    void build_meshlets();
    void follow_positions();
    void forget_derived();
    [[nodiscard]] std::span<const glm::vec3> averaged_normals() const;
    [[nodiscard]] std::span<const glm::vec4> decoded_colors() const;
    [[nodiscard]] Mesh with_vertices_of_each_corner() const;
    void generate_normals();
    void check_length(std::size_t length, const char* what) const;
    void check_attribute_size(std::size_t bytes_per_vertex) const;
    void attach(std::type_index type, std::shared_ptr<const void> values, std::size_t bytes_per_vertex);
    /// Vertex i gets the attributes that `source` has at vertices[i].
    void copy_attributes(const Mesh& source, std::span<const std::uint32_t> vertices);
    [[nodiscard]] const void* find_attribute(std::type_index type) const;

    Topology topology_ = Topology::triangles;
    MeshUse use_ = MeshUse::many_frames;
    bool normals_are_generated_ = false;
    bool faceted_ = false;
    std::uint32_t first_primitive_ = 0;
    /// Copied from the meshlets, since a frame of many meshes would otherwise wait for memory at each.
    std::size_t meshlet_count_ = 0;
    Bounds bounds_;
    SharedArray<std::uint32_t> indices_;
    SharedArray<glm::vec3> positions_, normals_;
    SharedArray<glm::vec2> uvs_, second_uvs_;
    SharedArray<glm::vec4> tangents_, colors_;
    SharedArray<glm::u8vec4> srgb_colors_;
    std::vector<Attribute> attributes_;
    std::shared_ptr<const Meshlets> meshlets_;
    SharedArray<std::uint32_t> submesh_starts_;
    /// Null unless the mesh has something to derive.
    std::shared_ptr<Derived> derived_;
    std::shared_ptr<const std::vector<std::int32_t>> uncut_primitives_;
};

}  // namespace tessera
#pragma GCC visibility pop
