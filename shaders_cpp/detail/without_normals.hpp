// Lines and points that have no normals show their colour and their glow, as glTF recommends.
#pragma once

#include <tessera/shaders/lighting.hpp>

namespace tessera::inline TESSERA_ISA {

struct WithoutNormals {
    Vec3 operator()(const Surface& surface, const Lighting& /*lighting*/) const {
        return surface.albedo + surface.emission();
    }
};

/// Points of one colour would merge into a silhouette, so the farther ones are dimmer and cooler.
struct DepthCued {
    Vec3 operator()(const Surface& surface, const Lighting& lighting) const {
        constexpr glm::vec3 farthest_tint(0.11f, 0.13f, 0.17f);
        const Float depth = saturate(dot(Vec4(surface.position, 1), Vec4(lighting.depth_cue)));
        // The cube makes the steps about even once they are encoded for a display.
        const Float nearness = square(1 - depth) * (1 - depth);
        return fma(surface.albedo, mix(Vec3(1), Vec3(farthest_tint), 1 - nearness), surface.emission());
    }
};

}  // namespace tessera::inline TESSERA_ISA
