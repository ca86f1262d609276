#include "pipeline/triangle_setup.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

using Corners = std::array<BlockInt, 3>;

/// a * b + c * d, exactly if it is within 2^30 of zero and otherwise that limit with the right sign.
/// The products need 48 bits. Integers wrap but get the low 32 right, and floats tell whether those are all.
TESSERA_INLINE BlockInt saturated_dot(BlockInt a, BlockInt b, BlockInt c, BlockInt d) {
    constexpr int limit = 1 << 30;
    const BlockFloat estimate = fma(to_float(a), to_float(b), to_float(c) * to_float(d));
    return select(abs(estimate) < limit, a * b + c * d, (as_int(estimate) >> 31) ^ limit);
}

/// The pixels and blocks of the tile that a triangle's samples can lie in, along one axis.
struct Reach {
    BlockInt first_pixel, last_pixel;
    BlockMask has_samples;

    TESSERA_INLINE Reach(const Corners& corners, const SampleLines& lines, int samples) {
        const int shift = std::countr_zero(unsigned(samples));
        const BlockInt first = lines(min(min(corners[0], corners[1]), corners[2]));
        const BlockInt end = lines(max(max(corners[0], corners[1]), corners[2]));
        first_pixel = first >> shift;
        last_pixel = (end - 1) >> shift;
        has_samples = first < end;
    }
    [[nodiscard]] TESSERA_INLINE BlockInt first_block() const { return first_pixel >> 2; }
    [[nodiscard]] TESSERA_INLINE BlockInt block_count() const {
        return (last_pixel >> 2) - first_block() + 1;
    }
};

/// The function is evaluated in full at the middle of the largest tile: from there, no pixel is far enough
/// for a saturated value to change sign.
/// Returns its greatest value over the triangle's reach, or a bound on that.
TESSERA_INLINE BlockInt set_up_edge(const Corners& x, const Corners& y, int from, BlockMask reversed,
                                    glm::ivec2 tile_corner, const Reach& columns, const Reach& rows,
                                    int samples, TriangleSetup& setup) {
    constexpr int half_tile = max_tile_size / 2;
    const glm::ivec2 middle = tile_corner + half_tile;
    TriangleSetup::Edge& out = setup.edges[from];
    const int to = (from + 1) % 3;
    const BlockInt per_x = select(reversed, y[to] - y[from], y[from] - y[to]);
    const BlockInt per_y = select(reversed, x[from] - x[to], x[to] - x[from]);
    // Samples exactly on an edge belong to the triangle if it is a left or a top edge.
    const BlockInt bias = select((per_x > 0) | ((per_x == 0) & (per_y > 0)), BlockInt(0), BlockInt(-1));

    // The way from the corner to the middle pixel's centre, as whole pixels and a rest of up to half a pixel.
    const BlockInt dx = (middle.x + 1) * subpixels - x[from];
    const BlockInt dy = (middle.y + 1) * subpixels - y[from];
    const BlockInt rest = per_x * ((dx & (subpixels - 1)) - subpixels / 2) +
                          per_y * ((dy & (subpixels - 1)) - subpixels / 2) + bias;
    const BlockInt at_middle =
        saturated_dot(per_x, dx >> subpixel_bits, per_y, dy >> subpixel_bits) + (rest >> subpixel_bits);
    const auto at_pixel = [&](BlockInt column, BlockInt row) {
        return at_middle + per_x * (column - half_tile) + per_y * (row - half_tile);
    };

    at_pixel(columns.first_block() << 2, rows.first_block() << 2).store(out.first.data());
    per_x.store(out.per_x.data());
    per_y.store(out.per_y.data());
    const BlockInt rise = max(per_x, 0) + max(per_y, 0);
    BlockInt sample_gain = 0;
    if (samples > 1) {
        for (int s = 0; s < samples; ++s) {
            const SampleOffset offset = sample_offset(samples, s);
            const BlockInt shift = (rest & (subpixels - 1)) + ((per_x * offset.x + per_y * offset.y) << 4);
            (shift >> subpixel_bits).store(setup.sample_shifts[s].edges[from].data());
        }
        sample_gain = ((abs(per_x) + abs(per_y)) >> 1) + 1;
    }
    (rise + (rise << 1) + sample_gain).store(out.block_gain.data());
    return at_pixel(select(per_x > 0, columns.last_pixel, columns.first_pixel),
                    select(per_y > 0, rows.last_pixel, rows.first_pixel)) +
           sample_gain;
}

/// The slopes come from the corners before snapping, so that coplanar triangles agree to within rounding.
TESSERA_INLINE void set_up_depth(const TrianglePacket& p, const DepthBias& bias, glm::ivec2 tile_corner,
                                 int samples, TriangleSetup& out) {
    const auto from_first = [](const std::array<BlockFloat, 3>& v) {
        return std::array{v[1] - v[0], v[2] - v[0]};
    };
    const auto dx = from_first(p.x);
    const auto dy = from_first(p.y);
    const auto dz = from_first(p.z);
    const BlockFloat scale = 1 / fma(dx[0], dy[1], -(dx[1] * dy[0]));
    BlockFloat per_x = fma(dz[0], dy[1], -(dz[1] * dy[0])) * scale;
    BlockFloat per_y = fma(dz[1], dx[0], -(dz[0] * dx[1])) * scale;
    const BlockMask usable = abs(per_x) + abs(per_y) < 1e30f;
    per_x = select(usable, per_x, 0);
    per_y = select(usable, per_y, 0);

    // From the farthest corner, depths only grow, so small ones are not lost in the rounding of large ones.
    const BlockFloat farthest = min(min(p.z[0], p.z[1]), p.z[2]);
    const auto there = [&](const std::array<BlockFloat, 3>& v) {
        return select(p.z[0] == farthest, v[0], select(p.z[1] == farthest, v[1], v[2]));
    };
    const BlockFloat x = to_float(snap(there(p.x))) * (1.0f / subpixels);
    const BlockFloat y = to_float(snap(there(p.y))) * (1.0f / subpixels);

    BlockFloat shift = 0;
    if (bias != DepthBias{}) {
        shift = fma(max(abs(per_x), abs(per_y)), bias.slope, bias.constant);
        if (bias.clamp != 0) shift = clamp(shift, -std::abs(bias.clamp), std::abs(bias.clamp));
    }
    (x - (float(tile_corner.x) + 0.5f)).store(out.x.data());
    (y - (float(tile_corner.y) + 0.5f)).store(out.y.data());
    (fma(x - there(p.x), per_x, fma(y - there(p.y), per_y, farthest)) + shift).store(out.at_corner.data());
    per_x.store(out.per_x.data());
    per_y.store(out.per_y.data());
    for (int s = 0; samples > 1 && s < samples; ++s) {
        depth_shift(sample_offset(samples, s), per_x, per_y).store(out.sample_shifts[s].depth.data());
    }
    (farthest + shift).store(out.farthest.data());
    (max(max(p.z[0], p.z[1]), p.z[2]) + shift).store(out.nearest.data());
}

}  // namespace

[[gnu::flatten]] std::uint32_t set_up(const TrianglePacket& packet, const Draw& draw, bool mirrored,
                                      const DrawWindow& window, int samples, TriangleSetup& out) {
    const Corners x = {snap(packet.x[0]), snap(packet.x[1]), snap(packet.x[2])};
    const Corners y = {snap(packet.y[0]), snap(packet.y[1]), snap(packet.y[2])};
    const BlockInt area = saturated_dot(x[1] - x[0], y[2] - y[0], x[0] - x[2], y[1] - y[0]);
    const BlockMask counter_clockwise = area < 0;  // as seen, since y runs downwards
    const Reach columns(x, window.columns, samples);
    const Reach rows(y, window.rows, samples);

    BlockMask kept = BlockMask::first(packet.count) & (area != 0) & columns.has_samples & rows.has_samples;
    // Culling drops whole meshlets beyond the far plane, so a bias must not bring single triangles back.
    if (draw.state.depth_bias != DepthBias{}) kept &= max(max(packet.z[0], packet.z[1]), packet.z[2]) >= 0;
    BlockMask back = false;
    if (draw.mesh->topology() == Topology::triangles) {
        back = mirrored ? counter_clockwise : !counter_clockwise;
        if (draw.state.cull == Cull::back) kept &= !back;
        if (draw.state.cull == Cull::front) kept &= back;
    }
    if (none(kept)) return 0;

    // Most triangles smaller than a pixel have one sample within reach, and miss it.
    BlockInt misses = 0;
#pragma GCC unroll 3
    for (int edge = 0; edge < 3; ++edge) {
        misses = misses |
                 set_up_edge(x, y, edge, counter_clockwise, window.tile_corner, columns, rows, samples, out);
    }
    kept &= misses > -1;

    columns.first_block().store(out.column.data());
    columns.block_count().store(out.columns.data());
    rows.first_block().store(out.row.data());
    rows.block_count().store(out.rows.data());
    select(back, packet.primitive | back_facing_bit, packet.primitive).store(out.primitive.data());
    set_up_depth(packet, draw.state.depth_bias, window.tile_corner, samples, out);
    return kept.bits();
}

}  // namespace tessera::detail::inline TESSERA_ISA
