#include <tessera/geometry/bvh.hpp>

#include "geometry/bvh_builder.hpp"

namespace tessera {

Bvh::Bvh(const Mesh& mesh) {
    if (mesh.topology() != Topology::triangles) return;
    const auto triangle = [&](std::uint32_t index) -> Triangle {
        const auto corners = mesh.indices().subspan(std::size_t{index} * 3, 3);
        const auto positions = mesh.positions();
        return {{positions[corners[0]], positions[corners[1]], positions[corners[2]]}, index};
    };
    std::vector<detail::BvhItem> items;
    items.reserve(mesh.primitive_count());
    for (std::uint32_t index = 0; index < mesh.primitive_count(); ++index) {
        if (const std::optional<Bounds> bounds = detail::finite_bounds(triangle(index).corners))
            items.push_back({*bounds, index});
    }
    constexpr std::size_t max_leaf_size = 4;
    nodes_ = detail::BvhBuilder<Node, max_leaf_size>::build(items, max_heuristic_depth);
    triangles_.resize(items.size());
    loops::parallel_for(std::size_t{0}, items.size(),
                        [&](std::size_t i) { triangles_[i] = triangle(items[i].index); });
}

}  // namespace tessera
