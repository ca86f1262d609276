#include "pipeline/assembly.hpp"

#include <tessera/simd/halves.hpp>

namespace tessera::detail::inline TESSERA_ISA {
namespace {

template <class T>
TESSERA_INLINE auto at_corner(const std::array<T, Meshlet::max_vertices>& values, BlockInt packed_corners,
                              int corner) {
    return simd::look_up<Meshlet::max_vertices>(
        values.data(), (packed_corners >> (8 * corner)) & (Meshlet::max_vertices - 1));
}

Rect moved(const Rect& rect, glm::ivec2 by) {
    return {rect.x + by.x, rect.y + by.y, rect.width, rect.height};
}

}  // namespace

DrawWindow::DrawWindow(const TileShape& tile, const Rect& draw_area, glm::ivec2 center)
    : tile_corner(tile.corner - center),
      area(moved(tile.area.intersect(draw_area), -center)),
      columns(tile.samples, tile_corner.x, area.x, area.right()),
      rows(tile.samples, tile_corner.y, area.y, area.bottom()) {}

TESSERA_INLINE void Assembler::PrimitiveList::append(BlockInt packed_corners, BlockInt primitive,
                                                     std::uint32_t lanes) {
    simd::compress_store(packed_corners, lanes, &corners[count]);
    simd::compress_store(primitive, lanes, &primitives[count]);
    count += std::popcount(lanes);
}

void Assembler::start(const Pass& pass, const BinnedMeshlet& binned, const DrawWindow& window) {
    draw_ = &pass.draws()[binned.draw];
    const MeshletLayout& layout = *draw_->mesh->meshlets().layout;
    const Meshlet& meshlet = layout.meshlets[binned.meshlet];
    draw_->program->positions(*draw_, pass.projection(), binned.instance, meshlet, vertices_);
    project(vertices_, meshlet.vertex_count, projected_);

    plain_.count = uncommon_.count = fan_count_ = next_plain_ = next_fan_ = 0;
    sort_primitives(layout, meshlet, window);
    for (int i = 0; i < uncommon_.count; ++i) {
        add_fan(outline_of(vertices_, projected_, uncommon_.corners[i], draw_->mesh->topology(),
                           draw_->state.thickness),
                uncommon_.primitives[i]);
    }
}

void Assembler::sort_primitives(const MeshletLayout& layout, const Meshlet& meshlet,
                                const DrawWindow& window) {
    // Both of a vertex's sample lines in one word, so that one lookup a corner rejects most small triangles.
    alignas(64) std::array<std::int32_t, Meshlet::max_vertices> lines{};
    for (int i = 0; i < meshlet.vertex_count; i += lane_count) {
        const Int column = window.columns(snap(Float::load(&projected_.x[i])));
        const Int row = window.rows(snap(Float::load(&projected_.y[i])));
        (column | row << 16).store(&lines[i]);
    }

    const bool are_triangles = draw_->mesh->topology() == Topology::triangles;
    const bool any_uncommon = projected_.clipped != 0 || !are_triangles;
    constexpr int uncommon_bit = 64;
    alignas(64) std::array<std::int32_t, Meshlet::max_vertices> codes;
    if (any_uncommon) {
        const float reach = 1 + (are_triangles ? 0 : draw_->state.thickness / 2);
        codes = {};
        outside_codes(vertices_, meshlet.vertex_count, glm::vec2(window.area.x, window.area.y) - reach,
                      glm::vec2(window.area.right(), window.area.bottom()) + reach, codes.data());
        const std::uint64_t uncommon = are_triangles ? projected_.clipped : ~std::uint64_t{0};
        for (int i = 0; i < meshlet.vertex_count; i += lane_count) {
            (Int::load(&codes[i]) | select(Mask::from_bits(std::uint32_t(uncommon >> i)), uncommon_bit, 0))
                .store(&codes[i]);
        }
    }

    for (int i = 0; i < meshlet.primitive_count; i += setup_lanes) {
        const BlockInt corners = BlockInt::load(&layout.corners[meshlet.first_primitive + i]);
        const BlockInt primitive = layout.primitives.empty()
                                       ? BlockInt::iota() + int(meshlet.first_primitive + i)
                                       : BlockInt::load(&layout.primitives[meshlet.first_primitive + i]);
        BlockMask wanted = BlockMask::first(meshlet.primitive_count - i);
        if (any_uncommon) {
            const std::array code = {at_corner(codes, corners, 0), at_corner(codes, corners, 1),
                                     at_corner(codes, corners, 2)};
            const BlockMask uncommon = (code[0] | code[1] | code[2]) >= uncommon_bit;
            const BlockMask touches = (code[0] & code[1] & code[2] & (uncommon_bit - 1)) == 0;
            uncommon_.append(corners, primitive, (wanted & uncommon & touches).bits());
            wanted &= !uncommon;
        }
        const BlockInt a = at_corner(lines, corners, 0);
        const BlockInt b = at_corner(lines, corners, 1);
        const BlockInt c = at_corner(lines, corners, 2);
        const BlockInt extent =
            simd::max_halves(simd::max_halves(a, b), c) - simd::min_halves(simd::min_halves(a, b), c);
        plain_.append(corners, primitive, (wanted & (extent > 0xffff) & ((extent & 0xffff) > 0)).bits());
    }
}

void Assembler::add_fan(const Polygon& polygon, std::int32_t primitive) {
    for (int i = 2; i < polygon.count; ++i) {
        const std::array corners = {polygon.corners[0], polygon.corners[i - 1], polygon.corners[i]};
        for (int corner = 0; corner < 3; ++corner) {
            for (int axis = 0; axis < 3; ++axis) fans_[corner][axis][fan_count_] = corners[corner][axis];
        }
        fan_primitives_[fan_count_++] = primitive;
    }
}

bool Assembler::next(TrianglePacket& packet) {
    if (next_plain_ < plain_.count) {
        const BlockInt corners = BlockInt::load(&plain_.corners[next_plain_]);
        for (int corner = 0; corner < 3; ++corner) {
            packet.x[corner] = at_corner(projected_.x, corners, corner);
            packet.y[corner] = at_corner(projected_.y, corners, corner);
            packet.z[corner] = at_corner(projected_.z, corners, corner);
        }
        packet.primitive = BlockInt::load(&plain_.primitives[next_plain_]);
        packet.count = plain_.count - next_plain_;
        next_plain_ += setup_lanes;
        return true;
    }
    if (next_fan_ < fan_count_) {
        for (int corner = 0; corner < 3; ++corner) {
            packet.x[corner] = BlockFloat::load(&fans_[corner][0][next_fan_]);
            packet.y[corner] = BlockFloat::load(&fans_[corner][1][next_fan_]);
            packet.z[corner] = BlockFloat::load(&fans_[corner][2][next_fan_]);
        }
        packet.primitive = BlockInt::load(&fan_primitives_[next_fan_]);
        packet.count = fan_count_ - next_fan_;
        next_fan_ += setup_lanes;
        return true;
    }
    return false;
}

}  // namespace tessera::detail::inline TESSERA_ISA
