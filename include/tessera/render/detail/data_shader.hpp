// The shader behind the renderer's depth, normal, UV, albedo, id and triangle outputs.
#pragma once

#include <tessera/scene/detail/surface_shader.hpp>
#include <tessera/scene/stage.hpp>
#include <tessera/shaders/material_shader.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

struct DataOutputs {
    static constexpr bool optional_outputs = true;

    Float depth;
    Vec4 normal, uv, albedo;
    Int id, triangle;
};

/// The data that need no material.
struct SurfaceIdentity {
    Float depth;
    Int id, triangle;
};

TESSERA_INLINE SurfaceIdentity identify(const Pixel& in) {
    // In perspective, w is already the distance, and is more exact than one worked back from the depth.
    const Float distance = in.view().is_orthographic() ? in.view().distance_at(in.depth()) : in.clip_w();
    // The triangles of a submesh or of a cut mesh keep the numbers that they have in the whole mesh.
    const std::vector<std::int32_t>* uncut = in.mesh().uncut_primitives();
    const Int primitive = uncut != nullptr ? simd::gather1(uncut->data(), in.primitive_index())
                                           : in.primitive_index() + int(in.mesh().first_primitive());
    return {distance, in.instance(&Placement::id), primitive + 1};
}

struct DataShader : SurfaceShader<all_varyings> {
    [[nodiscard]] DataOutputs fragment(const Fragment<Varyings>& in) const {
        const SurfaceIdentity identity = identify(in);
        return with_surface(in, [&](const Surface& surface) {
            return DataOutputs{
                identity.depth,      {surface.normal, 0}, {in->uv.value.x, in->uv.value.y, 0, 0},
                {surface.albedo, 1}, identity.id,         identity.triangle};
        });
    }
};

inline DataShader data_shader(const StagedBatch& batch) { return {surface_shader<all_varyings>(batch)}; }

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
