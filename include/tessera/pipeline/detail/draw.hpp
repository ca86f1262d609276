// A recorded draw with its shader's type erased. Pass builds these; users have no need to.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <typeinfo>
#include <vector>

#include <tessera/geometry/detail/meshlets.hpp>
#include <tessera/pipeline/detail/output_merger.hpp>
#include <tessera/pipeline/pass_setup.hpp>
#include <tessera/simd/lanes.hpp>

#pragma GCC visibility push(default)
namespace tessera::detail::inline TESSERA_ISA {

/// From world or clip space to screen space: homogeneous, in pixels from the target's centre, y down.
struct Projection {
    View view;
    glm::vec4 eye{0};
    Rect viewport;
    /// The pixel corner at which screen space has its origin.
    glm::ivec2 center{0};
    /// Subtracted before the matrix, so that a scene far from the world's origin keeps its precision.
    glm::vec3 origin{0};
    glm::mat4 relative_to_screen{1};
    glm::vec2 clip_scale{1};
    glm::vec2 clip_offset{0};
    bool mirrors = false;

    Projection() = default;
    Projection(const View& from, const Rect& onto, glm::ivec2 target_size);

    [[nodiscard]] TESSERA_INLINE Vec4 to_screen(const Vec3& world) const {
        const Vec3 p = world - origin;
        const glm::mat4& m = relative_to_screen;
        return fma(Vec4(m[0]), p.x, fma(Vec4(m[1]), p.y, fma(Vec4(m[2]), p.z, Vec4(m[3]))));
    }
    [[nodiscard]] TESSERA_INLINE Vec4 to_screen(const Vec4& clip) const {
        const Vec2 xy = fma(clip.xy(), Vec2(clip_scale), clip_offset * clip.w);
        return {xy.x, xy.y, clip.z, clip.w};
    }
};

/// An array of the caller's instance structs.
struct InstanceList {
    const std::byte* first = nullptr;
    std::size_t count = 0;
    std::size_t stride = 0;
    std::size_t transform_offset = 0;
    const std::type_info* type = nullptr;

    [[nodiscard]] const glm::mat4& transform(std::size_t index) const {
        return *reinterpret_cast<const glm::mat4*>(first + index * stride + transform_offset);
    }
};

static_assert(lane_count <= meshlet_padding);

/// One meshlet's vertices in screen space.
struct alignas(64) MeshletVertices {
    std::array<float, Meshlet::max_vertices> x, y, z, w;
};

/// Shading keeps what it knows about triangles in a table, with a column a triangle and a row a value.
struct alignas(64) TableRow {
    /// Two packets of triangles, and room for a RunReader to read past them.
    std::array<float, 2 * lane_count + 16> columns;
};

/// The table's rows. Planes and corner values take three rows each.
enum TableLayout : int {
    row_reference = 0,  ///< x, y: the point that the planes are measured from.
    row_weight1 = 2,    ///< Planes of the homogeneous weights of corners 1 and 2, and of all three's sum.
    row_weight2 = 5,
    row_weight_sum = 8,
    row_z = 11,
    row_w = 14,
    row_primitive = 17,  ///< With back_facing_bit.
    row_instance = 18,
    row_varyings = 19,
};

inline constexpr std::int32_t back_facing_bit = INT32_MIN;

/// Whole packets of pixels, with the table of their triangles.
struct PixelRun {
    const TableRow* table;
    /// The triangle in the table's first column.
    int first_triangle;
    /// Each pixel's position as x | y << 16, and the index of its triangle. From one pixel to the next, that
    /// index stays the same or rises by 1.
    const std::int32_t* pixels;
    const std::int32_t* triangles;
    int count;
    /// Plane p starts at outputs + p * plane_size. Channel c of the output for target t goes to plane 4 t +
    /// c.
    float* outputs;
    std::size_t plane_size;
};

/// After the targets' planes come a plane that is 0 where a fragment was discarded and 1 elsewhere, and one
/// for its depth.
constexpr int kept_plane(int output_count) { return 4 * output_count; }
constexpr int depth_plane(int output_count) { return 4 * output_count + 1; }

enum class DepthSource : std::uint8_t { triangle, shader, shader_farther };

struct Draw;

/// The functions compiled from one shader type. Each call does a batch of work.
struct Program {
    void (*positions)(const Draw&, const Projection&, std::size_t instance, const Meshlet&, MeshletVertices&);
    /// Runs the vertex function in full for a packet of triangles, and fills their columns of the table.
    void (*triangles)(const Draw&, const Projection&, const Int& primitive, const Int& instance,
                      TableRow* table, int column);
    /// Null if the shader has no such function.
    void (*fragments)(const Draw&, const Projection&, const PixelRun&);
    void (*coverage)(const Draw&, const Projection&, const PixelRun&);
    /// The fragment function for its Discard and depth alone. The compiler drops the work behind the colours.
    void (*verdicts)(const Draw&, const Projection&, const PixelRun&);
    /// The first pixel's varyings, member by member.
    std::vector<std::vector<double>> (*varyings)(const Draw&, const Projection&, const PixelRun&);

    int table_rows;
    /// How many outputs go to targets, which a Discard and a depth do not.
    int output_count;
    /// Bit i is set if output i is an Int.
    unsigned integer_outputs;
    /// Whether outputs after a pass's last target may be dropped.
    bool optional_outputs;
    bool discards;
    DepthSource depth_source;

    /// Whether the fragment function must run before it is known which samples a fragment changes.
    [[nodiscard]] constexpr bool has_late_tests() const {
        return discards || depth_source != DepthSource::triangle;
    }
};

/// The ways in which the tile stage draws. docs/architecture.md describes them.
enum class DrawPath : std::uint8_t { deferred, forward, sorted_blend, stencil_count, in_order };

/// The part of a DrawState that culling and rasterization read.
struct RasterState {
    Cull cull;
    DepthTest depth_test;
    DepthBias depth_bias;
    std::optional<Rect> scissor;
    float thickness;
};

struct Draw {
    const Mesh* mesh = nullptr;
    InstanceList instances;
    const Program* program = nullptr;
    const void* shader = nullptr;
    const OutputMerger* merger = &plain_merger;
    RasterState state{};
    DrawPath path = DrawPath::deferred;
    /// A test that the rasterizer can make at once, because a sample that fails it can change nothing.
    DepthTest early_test = DepthTest::always;
    bool writes_depth = true;
    bool writes_color = true;
    /// Whether it blends or masks, so that what was drawn before must be shaded first.
    bool keeps_earlier_colors = false;
    /// A bit for each target whose colours it needs to find as floats.
    std::uint8_t float_targets = 0;
    /// Whether it comes from Pass::fill.
    bool is_fill = false;
    /// How far the vertex function moves vertices, in world units; negative if unknown.
    float max_displacement = -1;
    /// Primitives are numbered through the pass in the order submitted.
    /// Equal depths are decided by that number.
    std::uint32_t first_number = 0;
    std::uint32_t primitives_per_instance = 0;
    std::uint32_t meshlet_count = 0;
    /// Consecutive draws that take one path with one state form a group, which a tile draws as a whole.
    std::uint32_t group = 0;
};

/// Applied to every sample of the first target before it is resolved.
struct Finish {
    void (*apply)(const void* function, Vec4& color) = nullptr;
    const void* function = nullptr;
};

/// A function of the pixel that runs beside the fragment functions of the pass's first `draw_count` draws.
struct Annotation {
    /// Output i goes to the run's plane i.
    void (*apply)(const void* function, const Draw&, const Projection&, const PixelRun&) = nullptr;
    const void* function = nullptr;
    std::size_t draw_count = 0;

    void operator()(const Draw& draw, const Projection& projection, const PixelRun& run) const {
        apply(function, draw, projection, run);
    }
};

// Kernels call these rather than inline them, which keeps a shader quick to compile.
[[gnu::pure]] Vec4 gather_floats(const void* array, Int first_word) noexcept;
/// It loads the indices itself, so that a kernel which has no other use for them never waits for them.
[[gnu::pure]] Vec3 gather_positions(const Mesh& mesh, const std::int32_t* indices) noexcept;
[[gnu::pure]] Affine gather_transforms(const InstanceList& instances, Int index) noexcept;
std::array<Int, 3> gather_corners(const Mesh& mesh, Int primitive);
/// The unit normal of the triangle with these corners, in the mesh's space.
Vec3 facet_normals(const Mesh& mesh, const std::array<Int, 3>& indices);
void store_planes(const std::array<Vec4, 3>& corners, Topology topology, TableRow* table, int column);
[[noreturn]] void throw_missing_attribute(const char* owner);

}  // namespace tessera::detail::inline TESSERA_ISA
#pragma GCC visibility pop
