#pragma once

#include <algorithm>
#include <vector>

#include <tessera/geometry/mesh.hpp>

namespace tessera::mujoco {

/// A skin or a flex from frame to frame. While its triangles stay the same, so do its meshlets.
class DeformingMesh {
public:
    /// The data must have normals. The mesh lasts until the next call.
    const Mesh& follow(const MeshData& data) {
        if (data.positions.size() != first_.vertex_count() || data.uvs.size() != first_.uvs().size() ||
            data.indices != indices_) {
            first_.assign(data, MeshUse::one_frame);
            indices_ = data.indices;
            return first_;
        }
        const VertexChoice chosen{.positions = true, .normals = true, .uvs = !data.uvs.empty()};
        latest_.assign_deformed(first_, chosen, [&](const VertexArrays& arrays) {
            std::ranges::copy(data.positions, arrays.positions.begin());
            std::ranges::copy(data.normals, arrays.normals.begin());
            std::ranges::copy(data.uvs, arrays.uvs.begin());
        });
        return latest_;
    }

private:
    Mesh first_{MeshData{}}, latest_{MeshData{}};
    /// As they were given, which for a flex is none.
    std::vector<std::uint32_t> indices_;
};

}  // namespace tessera::mujoco
