// From a ray's hit to the Surface that models read, by the same vertex function that the rasterizer runs.
#pragma once

#include "photo/path.hpp"
#include "photo/traced_batches.hpp"

namespace tessera::detail::inline TESSERA_ISA {

struct HitPoint {
    /// Their derivatives are the axes of the ray's footprint.
    SurfaceVaryings<all_varyings> varyings;
    Affine mesh_to_world;
    /// The triangle's own unit normal, on the ray's side.
    Vec3 face_normal;
    Mask is_front;
    Float distance;
    /// How far from the triangle a ray must start so that rounding cannot make it hit that again.
    Float margin;
    /// Of the ray's cone here.
    Float width;

    /// All the paths must have hit this batch.
    HitPoint(const TracedBatch& batch, const Paths& paths, const Projection& projection);

    /// Calls use(Surface&).
    template <class Use>
    TESSERA_INLINE void with_surface(const TracedBatch& batch, const Projection& projection, Use use) const {
        batch.shader.with_surface({TracedPixel(is_front, projection), varyings}, use);
    }

private:
    struct TracedPixel : Pixel {
        TESSERA_INLINE TracedPixel(Mask front, const Projection& projection) {
            xy_ = instance_ = 0;
            z_ = w_ = 1;
            primitive_ = select(front, 0, -1);
            projection_ = &projection;
        }
    };
};

}  // namespace tessera::detail::inline TESSERA_ISA
