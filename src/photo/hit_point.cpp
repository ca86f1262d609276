#include "photo/hit_point.hpp"

#include "photo/directions.hpp"
#include "photo/light_samples.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// The weights of a triangle's second and third corners.
struct CornerWeights {
    Dual<Vec2> weights;

    template <class T>
    [[nodiscard]] TESSERA_INLINE static T change(const Vec2& step, const T& a, const T& b, const T& c) {
        return fma(b - a, step.x, (c - a) * step.y);
    }
    template <class T>
    [[nodiscard]] TESSERA_INLINE T blend(const T& a, const T& b, const T& c) const {
        return a + change(weights.value, a, b, c);
    }
    template <class T>
    [[nodiscard]] TESSERA_INLINE Dual<T> blend(const Dual<T>& a, const Dual<T>& b, const Dual<T>& c) const {
        return {blend(a.value, b.value, c.value), change(weights.dx, a.value, b.value, c.value),
                change(weights.dy, a.value, b.value, c.value)};
    }
};

/// A little within the triangle. The rasterizer snaps its corners, so its samples can lie just outside, and
/// there they might be beyond the wall that the triangle meets.
TESSERA_INLINE Vec2 kept_inside(const Vec2& weights) {
    constexpr float inset = 2e-5f;
    const Vec2 positive = clamp(weights, inset, 1);
    return positive * min((1 - inset) / (positive.x + positive.y), 1);
}

}  // namespace

[[gnu::flatten]] HitPoint::HitPoint(const TracedBatch& batch, const Paths& paths,
                                    const Projection& projection) {
    const Mesh& mesh = batch.mesh();
    const std::span<const Placement> placements = batch.staged->placements;
    const Draw draw{&mesh,
                    {reinterpret_cast<const std::byte*>(placements.data()), placements.size(),
                     sizeof(Placement), offsetof(Placement, transform), &typeid(Placement)}};
    const Int instance = paths.placement - batch.first_placement;
    const std::array<Int, 3> indices = gather_corners(mesh, paths.triangle);
    mesh_to_world = gather_transforms(draw.instances, instance);
    const Vec3 facet = mesh.is_faceted() ? facet_normals(mesh, indices) : Vec3(0);
    std::array<SurfaceVaryings<all_varyings>, 3> corners;
#pragma GCC unroll 1
    for (int corner = 0; corner < 3; ++corner) {
        const Vec3 position = gather_floats(mesh.positions().data(), indices[corner] * 3).xyz();
        batch.shader.vertex(Vertex(Vertex::Purpose::varyings, draw, projection, mesh_to_world, instance,
                                   indices[corner], position, mesh.is_faceted() ? &facet : nullptr),
                            corners[corner]);
    }
    const auto& [a, b, c] = corners;

    const Vec3 first_edge = b.position.value - a.position.value;
    const Vec3 second_edge = c.position.value - a.position.value;
    const Vec3 area = cross(first_edge, second_edge);
    const Vec3 normal = normalize(rescaled(area));
    const Float approach = dot(normal, paths.direction);
    const Vec3 from_corner = paths.origin - a.position.value;
    distance = clamp(-dot(normal, from_corner) / approach, 0, 1e30f);
    is_front = approach * mesh_to_world.handedness() < 0;
    face_normal = select(approach < 0, normal, -normal);

    const Vec3 extent = max(abs(a.position.value), max(abs(b.position.value), abs(c.position.value)));
    margin = fma(dot(abs(normal), extent), 3e-6f, 1e-7f * max_component(extent));
    width = max(fma(paths.spread, distance, paths.width), margin);

    // Seen aslant, the footprint is long. Samples are spread along it, so each filters only a part.
    const Vec3 sideways = cross(paths.direction, normal);
    const Vec3 across = select(dot(sideways, sideways) > 1e-8f, normalize(sideways), Axes::about(normal).x);
    const Vec3 along = cross(normal, across) * inversesqrt(max(abs(approach), 0.02f));
    const Float scale = 1 / dot(area, normal);
    const Vec3 to_first = cross(second_edge, normal) * scale, to_second = cross(normal, first_edge) * scale;
    const auto weights_of = [&](const Vec3& offset) {
        return Vec2(dot(to_first, offset), dot(to_second, offset));
    };
    const CornerWeights at{{kept_inside(weights_of(fma(paths.direction, distance, from_corner))),
                            weights_of(across) * width, weights_of(along) * width}};

    varyings.position = at.blend(a.position, b.position, c.position);
    varyings.normal = at.blend(a.normal, b.normal, c.normal);
    varyings.uv = at.blend(a.uv, b.uv, c.uv);
    varyings.second_uv = at.blend(a.second_uv, b.second_uv, c.second_uv);
    varyings.color = at.blend(a.color, b.color, c.color);
    varyings.tangent = at.blend(a.tangent, b.tangent, c.tangent);
    varyings.visibility = 1;
}

}  // namespace tessera::detail::inline TESSERA_ISA
