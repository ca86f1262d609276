#include "scene/lanes/corner_tangents.hpp"

#include <tessera/simd/math.hpp>
#include <tessera/simd/vec.hpp>

namespace tessera {

void weigh_corner_tangents(std::span<const glm::vec3> positions, std::span<const glm::vec3> normals,
                           std::span<const glm::vec2> uvs, const TangentDirection& direction,
                           CornerTangents& corners) {
    for (std::size_t first = 0; first < corners.count; first += Float::size) {
        const Int vertex = Int::load(&corners.vertex[first]);
        const Int next = Int::load(&corners.next[first]);
        const Int previous = Int::load(&corners.previous[first]);
        const Vec3 normal = normalize(gather_vec4(normals.data(), vertex * 3).xyz());
        const Vec3 position = gather_vec4(positions.data(), vertex * 3).xyz();
        const Vec3 edge_a = gather_vec4(positions.data(), next * 3).xyz() - position;
        const Vec3 edge_b = gather_vec4(positions.data(), previous * 3).xyz() - position;
        const Vec2 uv = gather_vec4(uvs.data(), vertex * 2).xy();
        const Vec2 step_a = gather_vec4(uvs.data(), next * 2).xy() - uv;
        const Vec2 step_b = gather_vec4(uvs.data(), previous * 2).xy() - uv;

        // The mix of the two edges that moves along the map's u axis, by Cramer's rule.
        const Float uv_area = step_a.x * step_b.y - step_a.y * step_b.x;
        const Float uv_sign = select(uv_area < 0, -1.0f, 1.0f);
        const Float share_a = step_b.y * direction.along.x - step_b.x * direction.along.y;
        const Float share_b = step_a.x * direction.along.y - step_a.y * direction.along.x;
        const auto flattened = [&](const Vec3& vector) __attribute__((always_inline)) {
            const Vec3 scaled = rescaled(vector);
            return normalize(scaled - normal * dot(normal, scaled));
        };
        const Vec3 tangent = flattened(edge_a * share_a + edge_b * share_b) * uv_sign;
        const Float angle = acos(clamp(dot(flattened(edge_a), flattened(edge_b)), -1, 1));

        // V points down, so coordinates that are not mirrored run clockwise. MikkTSpace trusts the winding;
        // a triangle that is plainly wound against its normal would then have its bumps upside down.
        const Vec3 face = cross(rescaled(edge_a), rescaled(edge_b));
        const Float winding = select(dot(normalize(face), normal) < -0.9f, -1.0f, 1.0f);
        const Float handedness = uv_sign * winding * (direction.mirrored ? 1.0f : -1.0f);
        // The comparisons are false for NaN too.
        const Mask counts = (abs(uv_area) > 0) & (dot(face, face) > 0) & (dot(tangent, tangent) > 0.5f);
        const Vec3 weighted = select(counts, tangent * angle, Vec3(0));
        weighted.x.store(&corners.x[first]);
        weighted.y.store(&corners.y[first]);
        weighted.z.store(&corners.z[first]);
        select(counts, handedness, Float(0)).store(&corners.handedness[first]);
    }
}

}  // namespace tessera
