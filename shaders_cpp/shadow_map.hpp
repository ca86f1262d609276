#pragma once

#include <tessera/pipeline/pipeline.hpp>

namespace tessera {

/// A depth texture drawn from a light, and what is needed to look a point up in it.
struct ShadowMap {
    const Texture* depths = nullptr;
    /// From the world, less `origin`, to homogeneous texture coordinates and depth.
    glm::vec3 origin{0};
    glm::mat4 to_texture{1};
    bool perspective = false;
    /// How far a receiver is moved along its normal; in perspective, per unit of distance from the light.
    float normal_offset = 0;
    /// The side of the filter, in bilinear comparisons.
    int pcf = 3;
    /// The texture coordinates whose whole filter was drawn. Points outside are lit.
    glm::vec2 low{0}, high{1};

    /// `view` and `drawn` are the view and area of the pass that drew the texture.
    ShadowMap(const Texture& texture, const View& view, const Rect& drawn, int filter_size);

    /// The share of the light that reaches a point `distance` from it.
    [[nodiscard]] TESSERA_INLINE Float visibility(const Vec3& position, const Vec3& normal,
                                                  Float distance) const {
        // Moving the receiver clear of its own texels prevents acne, with no bias to tune for the scene's
        // scale.
        const Vec3 p =
            fma(normal, perspective ? distance * normal_offset : Float(normal_offset), position - origin);
        const auto row = [&](int i) {
            return fma(p.x, to_texture[0][i],
                       fma(p.y, to_texture[1][i], fma(p.z, to_texture[2][i], to_texture[3][i])));
        };
        Vec3 point(row(0), row(1), row(2));
        if (perspective) point *= 1 / max(row(3), 0);
        const Mask inside =
            (point.x >= low.x) & (point.x <= high.x) & (point.y >= low.y) & (point.y <= high.y);
        return select(inside, sample_compare(*depths, point.xy(), max(point.z, 0), pcf), 1);
    }
};

}  // namespace tessera
