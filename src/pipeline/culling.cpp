#include "pipeline/culling.hpp"

#include <cmath>
#include <limits>

#include <glm/gtc/matrix_inverse.hpp>

#include "pipeline/clipping.hpp"
#include "pipeline/packed_words.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

constexpr float unbounded = std::numeric_limits<float>::infinity();

/// The most that the matrix's first three columns can make of a vector within `extent` of zero.
glm::vec4 spread(const glm::mat4& m, const glm::vec3& extent) {
    return glm::abs(m[0]) * extent.x + glm::abs(m[1]) * extent.y + glm::abs(m[2]) * extent.z;
}

Vec3 load_coordinates(const Meshlets::Coordinates& arrays, std::size_t first) {
    return {Float::load(&arrays[0][first]), Float::load(&arrays[1][first]), Float::load(&arrays[2][first])};
}

}  // namespace

InstanceCuller::InstanceCuller(const Pass& pass, const Rect& area, std::uint32_t draw, std::uint32_t instance)
    : draw_(pass.draws()[draw]),
      projection_(pass.projection()),
      meshlets_(draw_.mesh->meshlets()),
      entry_{draw, instance},
      area_low_(glm::ivec2(area.x, area.y) - projection_.center),
      area_high_(glm::ivec2(area.right(), area.bottom()) - projection_.center),
      reach_(draw_.mesh->topology() == Topology::triangles ? 0 : draw_.state.thickness / 2),
      // Snapping moves a vertex by up to half a subpixel, and the rest allows for rounding.
      inset_(sample_inset(pass.setup().samples) - 2.0f / subpixels) {
    const glm::mat4& transform = draw_.instances.transform(instance);
    const double determinant = glm::determinant(glm::dmat3(transform));
    entry_.mirrored = (determinant < 0) != projection_.mirrors;

    glm::mat4 relative = transform;
    relative[3] = {glm::vec3(transform[3]) - projection_.origin, 1};
    mesh_to_screen_ = projection_.relative_to_screen * relative;
    const glm::vec3 mesh_extent = glm::max(glm::abs(meshlets_.bounds.min), glm::abs(meshlets_.bounds.max));
    const glm::vec3 world_extent =
        glm::vec3(spread(transform, mesh_extent) + glm::abs(transform[3])) + glm::abs(projection_.origin);
    constexpr float rounding = 1e-6f;
    slack_ = spread(projection_.relative_to_screen, world_extent * rounding + draw_.max_displacement) +
             glm::abs(projection_.relative_to_screen[3]) * rounding;

    // For a handful of meshlets, inverting the transform costs more than the cones save.
    if (draw_.state.cull != Cull::none && draw_.max_displacement == 0 && determinant != 0 &&
        draw_.mesh->meshlet_count() > 4) {
        eye_ = glm::affineInverse(glm::dmat4(transform)) * glm::dvec4(projection_.eye);
        if (draw_.state.cull == Cull::front) eye_ = -eye_;
    }
}

InstanceCuller::Footprints InstanceCuller::project_boxes(const Vec3& center, const Vec3& half_size) const {
    const glm::mat4& m = mesh_to_screen_;
    const Vec4 middle = m * Vec4(center, 1);
    const Vec3 w_row(m[0].w, m[1].w, m[2].w);
    const Float w_extent = dot(abs(w_row), half_size) + slack_.w;
    const Vec3 projected = middle.xyz() * (1 / middle.w);
    // A point of the box projects to (row k . p) / (w row . p). Its offset from the centre's projection is
    // therefore ((row k - projected[k] * w row) . p) / w. That numerator is linear and zero at the centre, so
    // its greatest value over the box, divided by the least w, bounds the offset.
    const Float magnification = 1.0001f / (middle.w - w_extent);
    const auto extent = [&](int k, Float at) {
        const Vec3 row = fma(w_row, -at, Vec3(m[0][k], m[1][k], m[2][k]));
        return (dot(abs(row), half_size) + fma(abs(at), slack_.w, slack_[k])) * magnification;
    };
    const Vec2 size = Vec2(extent(0, projected.x), extent(1, projected.y)) + reach_;

    Footprints result{projected.xy() - size, projected.xy() + size, projected.z + extent(2, projected.z)};
    const Mask in_front = middle.w > w_extent;
    const Mask beside = (result.high.x < area_low_.x) | (result.low.x > area_high_.x) |
                        (result.high.y < area_low_.y) | (result.low.y > area_high_.y) | (result.nearest < 0);
    result.outside = (middle.w < -w_extent) | (in_front & beside);
    result.unreliable = !((middle.w > 4 * w_extent) & is_finite(size.x + size.y + result.nearest));
    return result;
}

Mask InstanceCuller::faces_away(std::size_t first, const Vec3& center, const Vec3& half_size) const {
    if (eye_ == glm::vec4(0)) return false;
    const Vec3 from_eye = fma(center, eye_.w, -Vec3(glm::vec3(eye_)));
    const Float margin = fma(Float::load(&meshlets_.cone_sines[first]), length(from_eye),
                             2 * length(half_size) * std::abs(eye_.w));
    return dot(from_eye, load_coordinates(meshlets_.cone_axes, first)) > margin;
}

void InstanceCuller::cull(std::size_t first, std::size_t end, Bins& bins) const {
    if (!(draw_.max_displacement >= 0)) {
        for (std::size_t meshlet = first; meshlet < end; ++meshlet) add_by_vertices(meshlet, bins);
        return;
    }
    const Bounds& whole = meshlets_.bounds;
    if (end - first > lane_count && any(project_boxes(whole.center(), whole.size() * 0.5001f).outside))
        return;

    for (; first < end; first += lane_count) {
        const Vec3 center = load_coordinates(meshlets_.centers, first);
        const Vec3 half_size = load_coordinates(meshlets_.half_sizes, first);
        const Footprints boxes = project_boxes(center, half_size);
        const Mask kept =
            Mask::first(int(end - first)) & !(boxes.outside | faces_away(first, center, half_size));
        // A large box lands in many more tiles than its vertices do, so those are projected instead.
        const Vec2 size = boxes.high - boxes.low;
        const Mask loose = boxes.unreliable | (size.x + size.y > max_tile_size);
        for (const int i : SetBits((kept & loose).bits())) add_by_vertices(first + i, bins);
        add(first, kept & !loose, boxes, bins);
    }
}

void InstanceCuller::add_by_vertices(std::size_t index, Bins& bins) const {
    const Meshlet& meshlet = meshlets_.layout->meshlets[index];
    MeshletVertices vertices;
    ProjectedVertices projected;
    draw_.program->positions(draw_, projection_, entry_.instance, meshlet, vertices);
    project(vertices, meshlet.vertex_count, projected);

    Vec3 low(unbounded);
    Vec3 high(-unbounded);
    for (int i = 0; i < meshlet.vertex_count; i += lane_count) {
        const Mask counts =
            Mask::first(meshlet.vertex_count - i) & !Mask::from_bits(std::uint32_t(projected.clipped >> i));
        const Vec3 point(Float::load(&projected.x[i]), Float::load(&projected.y[i]),
                         Float::load(&projected.z[i]));
        low = select(counts, min(low, point), low);
        high = select(counts, max(high, point), high);
    }
    Bounds bounds{
        {simd::least_lane(low.x) - reach_, simd::least_lane(low.y) - reach_, 0},
        {reach_ - simd::least_lane(-high.x), reach_ - simd::least_lane(-high.y), -simd::least_lane(-high.z)}};

    if (projected.clipped != 0) {
        std::array<std::int32_t, Meshlet::max_vertices> codes;
        compute_outcodes(vertices, meshlet.vertex_count, area_low_ - reach_ - 1.0f,
                         area_high_ + reach_ + 1.0f, codes.data());
        for (int i = 0; i < meshlet.primitive_count; ++i) {
            const std::int32_t corners = meshlets_.layout->corners[meshlet.first_primitive + i];
            const std::int32_t shared =
                codes[byte_of(corners, 0)] & codes[byte_of(corners, 1)] & codes[byte_of(corners, 2)];
            if (shared != 0) continue;
            const Polygon outline =
                outline_of(vertices, projected, corners, draw_.mesh->topology(), draw_.state.thickness);
            for (int corner = 0; corner < outline.count; ++corner) bounds.add(outline.corners[corner]);
        }
    }
    if (bounds.max.z >= 0)
        add(index, Mask::first(1), {glm::vec2(bounds.min), glm::vec2(bounds.max), bounds.max.z}, bins);
}

TESSERA_INLINE void InstanceCuller::add(std::size_t first, Mask wanted, const Footprints& boxes,
                                        Bins& bins) const {
    const Vec2 low = floor(clamp(boxes.low + inset_, Vec2(area_low_), Vec2(area_high_)));
    const Vec2 high = ceil(clamp(boxes.high - inset_, Vec2(area_low_), Vec2(area_high_)));
    const std::uint32_t kept = (wanted & (low.x < high.x) & (low.y < high.y)).bits();
    if (kept == 0) return;
    const auto in_target = [&](const Vec2& corner) {
        return pack_halves(round_to_int(corner.x) + projection_.center.x,
                           round_to_int(corner.y) + projection_.center.y)
            .lanes();
    };
    const auto firsts = in_target(low);
    const auto ends = in_target(high);
    const auto nearest = boxes.nearest.lanes();
    for (const int i : SetBits(kept)) {
        bins.add({.draw = entry_.draw,
                  .instance = entry_.instance,
                  .meshlet = std::uint32_t(first + i),
                  .nearest = nearest[i],
                  .left = std::int16_t(low_half(firsts[i])),
                  .top = std::int16_t(high_half(firsts[i])),
                  .right = std::int16_t(low_half(ends[i])),
                  .bottom = std::int16_t(high_half(ends[i])),
                  .mirrored = entry_.mirrored});
    }
}

}  // namespace tessera::detail::inline TESSERA_ISA
