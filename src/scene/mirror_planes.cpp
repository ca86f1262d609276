#include "scene/mirror_planes.hpp"

#include <algorithm>
#include <string>

#include <glm/matrix.hpp>

#include <tessera/scene/framing.hpp>

#include "scene/far_away.hpp"

namespace tessera::detail {
namespace {

/// The cosine of a quarter of a degree.
constexpr double parallel_cosine = 0.99999;

struct SampledTriangle {
    glm::dvec3 corner, normal;
};

/// Triangles at even steps through the mesh's area, so that each stands for the same share of it.
std::vector<SampledTriangle> sample_triangles(const Mesh& mesh, const glm::dmat4& transform) {
    constexpr int sample_count = 64;
    const auto for_each_triangle = [&](auto visit) {
        for (std::size_t index = 0; index < mesh.primitive_count(); ++index) {
            const auto corner = [&](std::size_t i) {
                return glm::dvec3(transform * glm::dvec4(mesh.positions()[mesh.indices()[3 * index + i]], 1));
            };
            const glm::dvec3 across = glm::cross(corner(1) - corner(0), corner(2) - corner(0));
            if (const double length = glm::length(across); std::isnormal(length))
                visit(SampledTriangle{corner(0), across / length}, length / 2);
        }
    };
    double whole = 0;
    for_each_triangle([&](const SampledTriangle&, double area) { whole += area; });
    std::vector<SampledTriangle> triangles;
    double so_far = 0;
    for_each_triangle([&](const SampledTriangle& triangle, double area) {
        so_far += area;
        while (double(triangles.size()) + 0.5 < so_far / whole * sample_count) triangles.push_back(triangle);
    });
    return triangles;
}

/// The plane that most of a mesh's area is parallel to; of a slab's two faces, the one on the camera's side.
glm::dvec4 plane_of(const MirrorPlane::Face& face, const glm::dvec4& eye) {
    const std::vector<SampledTriangle> triangles =
        sample_triangles(*face.batch->mesh, face.placement->transform);
    const auto are_parallel = [](const glm::dvec3& a, const glm::dvec3& b) {
        return std::abs(glm::dot(a, b)) > parallel_cosine;
    };
    std::ptrdiff_t most = 0;
    glm::dvec3 normal(0);
    for (const SampledTriangle& candidate : triangles) {
        const std::ptrdiff_t count = std::ranges::count_if(triangles, [&](const SampledTriangle& other) {
            return are_parallel(candidate.normal, other.normal);
        });
        if (count <= most) continue;
        most = count;
        const bool faces_eye = glm::dot(candidate.normal, glm::dvec3(eye) - candidate.corner * eye.w) > 0;
        normal = faces_eye ? candidate.normal : -candidate.normal;
    }
    if (most <= std::ssize(triangles) / 4) {
        throw Error(
            "object " + std::to_string(face.placement->object) +
            " has a `mirror` on a mesh that is not flat; for a curved one use `reflection` with a probe");
    }
    double front = -std::numeric_limits<double>::infinity();
    for (const SampledTriangle& triangle : triangles) {
        if (are_parallel(normal, triangle.normal)) front = std::max(front, glm::dot(normal, triangle.corner));
    }
    return {normal, -front};
}

glm::dvec4 ground_plane(const Scene& scene, const Stage& stage) {
    glm::dvec4 equation(0, 0, 0, -ground_height(scene, stage));
    equation[int(resolve_up(scene))] = 1;
    return equation;
}

}  // namespace

std::vector<MirrorPlane> find_mirror_planes(const Scene& scene, const Stage& stage, const View& view) {
    const bool ground_reflects = scene.ground && scene.ground->reflection > 0;
    if (stage.bounds().empty() || !(ground_reflects || stage.has_mirrors())) return {};
    const glm::dvec4 eye = view.eye();
    const double farthest =
        std::max(largest_coordinate(stage.bounds().min), largest_coordinate(stage.bounds().max));
    const auto thickness = float(std::max(subject_size(stage) * 1e-4, farthest * 0x1p-20));

    std::vector<MirrorPlane> planes;
    if (ground_reflects) planes.push_back({ground_plane(scene, stage), thickness});
    for (const StagedBatch& batch : stage.batches()) {
        if (batch.material->mirror == 0 || batch.mesh->topology() != Topology::triangles) continue;
        for (const Placement& placement : batch.placements) {
            const glm::dvec4 equation = plane_of({&batch, &placement}, eye);
            auto plane = std::ranges::find_if(planes, [&](const MirrorPlane& other) {
                return !other.faces.empty() && std::abs(other.equation.w - equation.w) < thickness / 2 &&
                       glm::dot(glm::dvec3(other.equation), glm::dvec3(equation)) > parallel_cosine;
            });
            if (plane == planes.end()) plane = planes.insert(plane, {equation, thickness});
            plane->faces.push_back({&batch, &placement});
            if (planes.size() > MirrorPlane::max_count) {
                throw Error(ErrorKind::limit, "the scene's mirrors are past the limit of " +
                                                  std::to_string(MirrorPlane::max_count) + " planes");
            }
        }
    }
    std::erase_if(planes, [&](const MirrorPlane& plane) { return !(glm::dot(plane.equation, eye) > 0); });
    return planes;
}

View reflected_view(const View& view, const MirrorPlane& plane) {
    const glm::dvec4 normal(glm::dvec3(plane.equation), 0);
    const glm::dmat4 reflection = glm::dmat4(1) - 2.0 * glm::outerProduct(normal, plane.equation);
    return {glm::dmat4(view.world_to_view) * reflection, view.view_to_clip};
}

View with_planes_around(View view, const Bounds& bounds) {
    const Bounds seen = bounds.transformed(view.world_to_view);
    const float margin = std::max(float(largest_coordinate(seen.size())), std::numeric_limits<float>::min());
    const float near = -seen.max.z - margin, far = -seen.min.z + margin;
    // Only these two elements differ between the matrices of one lens with other planes.
    const glm::mat4 planes =
        view.is_orthographic() ? orthographic(-1, 1, -1, 1, near, far)
                               : frustum(-1, 1, -1, 1, std::max(near, margin * 1e-6f), std::max(far, margin));
    view.view_to_clip[2][2] = planes[2][2];
    view.view_to_clip[3][2] = planes[3][2];
    return view;
}

View clipped_at_mirror(View reflected, const MirrorPlane& plane, const Bounds& bounds) {
    // Lifted a little, so that the mirror itself and whatever lies in its plane are cut away too.
    const glm::dvec4 lifted = plane.equation - glm::dvec4(0, 0, 0, plane.thickness);
    const glm::dvec4 height = lifted * glm::inverse(glm::dmat4(reflected.world_to_view));
    glm::dmat4 rows = glm::transpose(glm::dmat4(reflected.view_to_clip));

    // Depth becomes 1 - height / (w * most): 1 on the mirror, and not below 0 while height / w is at most
    // `most`.
    double most = 0;
    if (reflected.is_orthographic()) {
        for (int i = 0; i < 8; ++i) most = std::max(most, glm::dot(lifted, glm::dvec4(bounds.corner(i), 1)));
        most += plane.thickness;
    } else {
        // The eye is behind the mirror, so no point is higher than it is far from the eye.
        const glm::dvec2 widest =
            (1.0 + glm::abs(glm::dvec2(rows[0].z, rows[1].z))) / glm::dvec2(rows[0].x, rows[1].y);
        most = glm::length(glm::dvec3(widest, 1));
    }
    rows[2] = rows[3] - height / most;
    reflected.view_to_clip = glm::transpose(rows);
    return reflected;
}

}  // namespace tessera::detail
