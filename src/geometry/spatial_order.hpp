#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include <tessera/geometry/detail/meshlets.hpp>

namespace tessera {

/// A mesh's primitives, each as three corners. Lines and points repeat their last.
class PrimitiveReader {
public:
    PrimitiveReader(std::span<const glm::vec3> positions, std::span<const std::uint32_t> indices,
                    Topology topology)
        : positions_(positions), indices_(indices), corners_(std::size_t(topology)) {}

    [[nodiscard]] std::size_t count() const { return indices_.size() / corners_; }
    [[nodiscard]] bool are_triangles() const { return corners_ == 3; }
    /// How many should fill one meshlet.
    [[nodiscard]] std::size_t group_size() const {
        return corners_ == 1 ? Meshlet::max_vertices : Meshlet::max_primitives;
    }

    [[nodiscard]] std::array<std::uint32_t, 3> vertices(std::size_t primitive) const {
        const std::uint32_t* first = &indices_[primitive * corners_];
        return {first[0], first[corners_ / 2], first[corners_ - 1]};
    }
    [[nodiscard]] std::array<glm::vec3, 3> points(std::size_t primitive) const {
        const std::array<std::uint32_t, 3> corners = vertices(primitive);
        return {positions_[corners[0]], positions_[corners[1]], positions_[corners[2]]};
    }

private:
    std::span<const glm::vec3> positions_;
    std::span<const std::uint32_t> indices_;
    std::size_t corners_;
};

/// Whether the primitives, grouped as they come, make groups that are small beside the whole mesh.
bool come_in_compact_groups(const PrimitiveReader& reader);

/// Fills `order` with the primitives' indices, and returns where each of its regions ends. From the start of
/// a region, each group_size() primitives lie close together. `scratch` is as long as `order`.
std::vector<std::size_t> sort_spatially(const PrimitiveReader& reader, std::span<std::int32_t> order,
                                        std::span<std::int32_t> scratch, MeshUse use);

}  // namespace tessera
