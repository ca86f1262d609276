#include "pipeline/assembly.hpp"

#include <tessera/simd/detail/halves.hpp>

#include "pipeline/packed_words.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// An extra outcode bit, set on a vertex whose primitives must become polygons: it needs clipping, or they
/// are lines or points.
constexpr int needs_polygon = outcode::all + 1;

/// Looks up a per-vertex value at one corner of 16 primitives. `packed_corners` has a vertex index in each
/// byte.
template <class T>
TESSERA_INLINE auto at_corner(const std::array<T, Meshlet::max_vertices>& values, BlockInt packed_corners,
                              int corner) {
    // Lanes past the last primitive hold junk, which must still index the table.
    const BlockInt vertex = byte_of(packed_corners, corner) & (Meshlet::max_vertices - 1);
    return simd::look_up<Meshlet::max_vertices>(values.data(), vertex);
}

/// Whether grid lines of both directions pass between any of the vertices. The box of a distant meshlet often
/// holds a sample where its vertices do not.
TESSERA_INLINE bool spans_both_ways(const std::int32_t* lines, int vertex_count) {
    BlockInt differences = 0;
    for (int i = 0; i < Meshlet::max_vertices; i += setup_lanes) {
        const BlockMask is_vertex = BlockInt::iota() < vertex_count - i;
        differences = differences | select(is_vertex, BlockInt::load(lines + i) ^ lines[0], 0);
    }
    return any(low_half(differences) > 0) && any(high_half(differences) > 0);
}

/// The grid lines that cross a triangle's bounding box, as pack_halves(column, row).
struct CrossingLines {
    BlockInt first, end;

    /// The arguments are its corners' next grid lines, from `find_grid_lines`.
    TESSERA_INLINE CrossingLines(BlockInt a, BlockInt b, BlockInt c)
        : first(simd::min_halves(simd::min_halves(a, b), c)),
          end(simd::max_halves(simd::max_halves(a, b), c)) {}

    [[nodiscard]] TESSERA_INLINE BlockMask meet_at_samples() const {
        return both_halves_are_positive(end - first);
    }
    [[nodiscard]] TESSERA_INLINE BlockMask are_few() const {
        return both_halves_are_below(end - first, small_box_size + 1);
    }
};

}  // namespace

void Assembler::FanList::append(const Polygon& polygon, std::int32_t primitive) {
    for (int i = 2; i < polygon.count; ++i) {
        const std::array triangle = {polygon.corners[0], polygon.corners[i - 1], polygon.corners[i]};
        for (int corner = 0; corner < 3; ++corner) {
            x[corner][count] = triangle[corner].x;
            y[corner][count] = triangle[corner].y;
            z[corner][count] = triangle[corner].z;
        }
        primitives[count] = primitive;
        ++count;
    }
}

/// Each vertex's next vertical and horizontal grid line share a word, so that one lookup a corner fetches
/// both.
TESSERA_INLINE void Assembler::find_grid_lines(int vertex_count, const TileScissor& scissor,
                                               PerVertex& lines) const {
    for (int i = 0; i < vertex_count; i += lane_count) {
        const Int column = scissor.columns.next_line(snap(Float::load(&projected_.x[i])));
        const Int row = scissor.rows.next_line(snap(Float::load(&projected_.y[i])));
        pack_halves(column, row).store(&lines[i]);
    }
}

/// A vertex that needs clipping has no place on the screen, so polygons are rejected by outcodes instead.
void Assembler::find_outcodes(int vertex_count, const TileScissor& scissor, PerVertex& outcodes) const {
    const bool are_triangles = draw_->mesh->topology() == Topology::triangles;
    // Lines and points reach beyond their vertices. One more pixel allows for rounding.
    const float margin = 1 + (are_triangles ? 0 : draw_->state.thickness / 2);
    const glm::vec2 low = glm::vec2(scissor.area.x, scissor.area.y) - margin;
    const glm::vec2 high = glm::vec2(scissor.area.right(), scissor.area.bottom()) + margin;
    outcodes = {};
    compute_outcodes(vertices_, vertex_count, low, high, outcodes.data());

    const std::uint64_t flagged = are_triangles ? projected_.clipped : ~std::uint64_t{0};
    for (int i = 0; i < vertex_count; i += lane_count) {
        const Int flag = select(Mask::from_bits(std::uint32_t(flagged >> i)), needs_polygon, 0);
        (Int::load(&outcodes[i]) | flag).store(&outcodes[i]);
    }
}

void Assembler::classify_primitives(const MeshletLayout& layout, const Meshlet& meshlet,
                                    const TileScissor& scissor, const ReadTile* reads) {
    PerVertex lines{};
    find_grid_lines(meshlet.vertex_count, scissor, lines);
    const bool has_polygons = projected_.clipped != 0 || draw_->mesh->topology() != Topology::triangles;
    PerVertex outcodes;
    if (has_polygons) {
        find_outcodes(meshlet.vertex_count, scissor, outcodes);
    } else if (!spans_both_ways(lines.data(), meshlet.vertex_count)) {
        return;
    }

    for (int i = 0; i < meshlet.primitive_count; i += setup_lanes) {
        const BlockInt corners = BlockInt::load(&layout.corners[meshlet.first_primitive + i]);
        const BlockInt primitive = layout.primitives.empty()
                                       ? BlockInt::iota() + int(meshlet.first_primitive + i)
                                       : BlockInt::load(&layout.primitives[meshlet.first_primitive + i]);
        BlockMask remaining = BlockMask::first(meshlet.primitive_count - i);
        if (has_polygons) {
            const BlockInt a = at_corner(outcodes, corners, 0);
            const BlockInt b = at_corner(outcodes, corners, 1);
            const BlockInt c = at_corner(outcodes, corners, 2);
            const BlockMask is_polygon = (a | b | c) >= needs_polygon;
            const BlockMask may_touch = (a & b & c & outcode::all) == 0;
            polygons_.append(corners, primitive, (remaining & is_polygon & may_touch).bits());
            remaining &= !is_polygon;
        }
        // This drops the triangles in other tiles, and most of those that are smaller than a pixel.
        const CrossingLines box(at_corner(lines, corners, 0), at_corner(lines, corners, 1),
                                at_corner(lines, corners, 2));
        remaining &= box.meet_at_samples();
        if (reads != nullptr) {
            const auto depth = [&](int corner) { return at_corner(projected_.z, corners, corner); };
            remaining &= reads->meet_boxes(box.first, box.end, max(max(depth(0), depth(1)), depth(2)));
        }
        plain_.append(corners, primitive, remaining.bits());
        small_count_ += std::popcount((remaining & box.are_few()).bits());
    }
}

void Assembler::start(const Pass& pass, const BinnedMeshlet& binned, const TileScissor& scissor,
                      const ReadTile* reads) {
    draw_ = &pass.draws()[binned.draw];
    plain_.count = polygons_.count = fans_.count = small_count_ = 0;
    next_plain_ = next_fan_ = 0;

    const MeshletLayout& layout = *draw_->mesh->meshlets().layout;
    const Meshlet& meshlet = layout.meshlets[binned.meshlet];
    draw_->program->positions(*draw_, pass.projection(), binned.instance, meshlet, vertices_);
    project(vertices_, meshlet.vertex_count, projected_);
    classify_primitives(layout, meshlet, scissor, reads);
    for (int i = 0; i < polygons_.count; ++i) {
        const Polygon polygon = outline_of(vertices_, projected_, polygons_.corners[i],
                                           draw_->mesh->topology(), draw_->state.thickness);
        fans_.append(polygon, polygons_.primitives[i]);
    }
}

void Assembler::fetch_plain(int first, TrianglePacket& packet) const {
    const BlockInt corners = BlockInt::load(&plain_.corners[first]);
    for (int corner = 0; corner < 3; ++corner) {
        packet.x[corner] = at_corner(projected_.x, corners, corner);
        packet.y[corner] = at_corner(projected_.y, corners, corner);
        packet.z[corner] = at_corner(projected_.z, corners, corner);
    }
    packet.primitive = BlockInt::load(&plain_.primitives[first]);
}

bool Assembler::next(TrianglePacket& packet) {
    if (next_plain_ < plain_.count) {
        fetch_plain(next_plain_, packet);
        packet.count = plain_.count - next_plain_;
        next_plain_ += setup_lanes;
        return true;
    }
    if (next_fan_ < fans_.count) {
        for (int corner = 0; corner < 3; ++corner) {
            packet.x[corner] = BlockFloat::load(&fans_.x[corner][next_fan_]);
            packet.y[corner] = BlockFloat::load(&fans_.y[corner][next_fan_]);
            packet.z[corner] = BlockFloat::load(&fans_.z[corner][next_fan_]);
        }
        packet.primitive = BlockInt::load(&fans_.primitives[next_fan_]);
        packet.count = fans_.count - next_fan_;
        next_fan_ += setup_lanes;
        return true;
    }
    return false;
}

}  // namespace tessera::detail::inline TESSERA_ISA
