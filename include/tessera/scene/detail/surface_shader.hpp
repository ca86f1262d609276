#pragma once

#include <tessera/scene/stage.hpp>
#include <tessera/shaders/material_shader.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// The vertex function and surface description that suit a batch.
template <unsigned Flags>
SurfaceShader<Flags> surface_shader(const StagedBatch& batch) {
    return {batch.material, batch.tints.empty() ? nullptr : batch.tints.data(),
            !batch.mesh->tangents().empty()};
}

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
