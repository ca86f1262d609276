#include "geometry/vertex_normals.hpp"

#include <algorithm>

#include <glm/geometric.hpp>

#include "loops.hpp"

namespace tessera {

// Each task owns a range of vertices and skims every triangle,
// so sums keep their order on any number of threads.
void average_normals(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices,
                     const Bounds& bounds, std::span<glm::vec3> normals) {
    // Scaled to the mesh, so that the squares of very small or very large areas stay in range.
    const float scale = 1 / std::max({bounds.size().x, bounds.size().y, bounds.size().z});
    const auto average = [&](const tbb::blocked_range<std::size_t>& range) {
        const std::span own = normals.subspan(range.begin(), range.size());
        const auto owns = [&](std::uint32_t vertex) { return vertex - range.begin() < own.size(); };
        std::ranges::fill(own, glm::vec3(0));
        for (std::size_t i = 0; i < indices.size(); i += 3) {
            const std::span corners = indices.subspan(i, 3);
            if (std::ranges::none_of(corners, owns)) continue;
            const glm::vec3 origin = positions[corners[0]];
            const glm::vec3 face = glm::cross((positions[corners[1]] - origin) * scale,
                                              (positions[corners[2]] - origin) * scale);
            if (!is_finite_point(face)) continue;
            for (const std::uint32_t vertex : corners) {
                if (owns(vertex)) normals[vertex] += face;
            }
        }
        for (glm::vec3& normal : own)
            normal = glm::dot(normal, normal) > 0 ? glm::normalize(normal) : glm::vec3(0);
    };
    loops::parallel_for(tbb::blocked_range<std::size_t>(0, normals.size(), 8192), average,
                        tbb::static_partitioner());
}

}  // namespace tessera
