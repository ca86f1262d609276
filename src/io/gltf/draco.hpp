#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "io/gltf/accessors.hpp"

namespace draco {
class Mesh;
}

namespace tessera::gltf {

/// The triangles of a primitive under KHR_draco_mesh_compression.
class DracoMesh {
public:
    /// Throws Error if the data is damaged, or claims more than the budget has left.
    DracoMesh(std::span<const std::byte> compressed, Budget& budget);
    DracoMesh(const DracoMesh&) = delete;
    DracoMesh& operator=(const DracoMesh&) = delete;
    ~DracoMesh();

    [[nodiscard]] std::vector<std::uint32_t> indices() const;
    /// The attribute with that id, in memory that this object owns.
    Elements attribute(int id, bool normalized);

private:
    Budget& budget_;
    std::unique_ptr<draco::Mesh> mesh_;
    std::vector<std::vector<std::byte>> attributes_;
};

}  // namespace tessera::gltf
