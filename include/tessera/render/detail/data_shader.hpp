// The shader behind the renderer's depth, normal, UV, albedo, id and triangle outputs.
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

struct DataOutputs {
    static constexpr bool optional_outputs = true;

    Float depth;
    Vec4 normal, uv, albedo;
    Int id, triangle;
};

struct DataShader : SurfaceShader<all_varyings> {
    /// Mesh::first_primitive, so that a section's triangles keep their numbers.
    int first_triangle = 0;

    [[nodiscard]] DataOutputs fragment(const Fragment<Varyings>& in) const {
        // In perspective, w is the distance, without the rounding of depth.
        const Float distance = in.view().is_orthographic() ? in.view().distance_at(in.depth()) : in.clip_w();
        return with_surface(in, [&](const Surface& surface) {
            return DataOutputs{distance,
                               {surface.normal, 0},
                               {in->uv.value.x, in->uv.value.y, 0, 0},
                               {surface.albedo, 1},
                               in.instance(&Placement::id),
                               in.primitive_index() + (first_triangle + 1)};
        });
    }
};

inline DataShader data_shader(const StagedBatch& batch) {
    return {surface_shader<all_varyings>(batch), int(batch.mesh->first_primitive())};
}

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
