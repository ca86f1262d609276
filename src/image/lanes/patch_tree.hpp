// Blurs a cube map by the GGX lobe, as in Karis, "Real Shading in Unreal Engine 4" (2013).
//
// Random samples would turn a sun into blotches, and summing every texel for every texel would take minutes.
// So the light is gathered into a quadtree of patches, and summed as Barnes and Hut sum gravity: from small
// patches where the lobe changes quickly, and from large ones far out in its tail.
#pragma once

#include <memory_resource>
#include <span>
#include <vector>

#include <tessera/image/cube_sampling.hpp>

namespace tessera::detail::inline TESSERA_ISA {

/// A square of the cube, treated as one distant light.
struct LightPatch {
    /// Of unit length, towards the centre of the patch's light: a sun stays where it is.
    glm::vec3 direction{0};
    float solid_angle = 0;
    /// Radiance times solid angle.
    glm::vec3 power{0};
};

/// Through a point of a face that is `size` texels across; not of unit length.
TESSERA_INLINE Vec3 cube_direction(int face, int size, const Vec2& texels_from_corner) {
    const Vec2 p = fma(texels_from_corner, 2.0f / float(size), Vec2(-1));
    const CubeFace& axes = cube_faces[face];
    return fma(Vec3(axes.right), p.x, fma(Vec3(axes.down), p.y, Vec3(axes.forward)));
}

class PatchTree {
public:
    /// Reads the map's sharp level.
    explicit PatchTree(const CubeMap& map);

    /// Patches that cover all that matters to a lobe around any direction within `reach` of `center`.
    void choose(const glm::vec3& center, float reach, float alpha,
                std::pmr::vector<LightPatch>& chosen) const;

private:
    /// Patches across a face, at the top of the tree and at most at its bottom.
    static constexpr int root_size = 4;
    static constexpr int max_leaf_size = 64;

    struct Search;
    void descend(const Search& search, int size, int column, int row) const;

    /// Where the depth with this many patches across a face begins: after a geometric series of smaller ones.
    static constexpr int start_of(int size) { return 2 * (size * size - root_size * root_size); }

    int leaf_size_;
    /// Each depth has six faces, one below the other.
    std::vector<LightPatch> patches_;
};

/// The patches' mean radiance under the lobe of a surface that faces `normal` and is seen head-on.
Vec3 mean_under_lobe(std::span<const LightPatch> patches, const Vec3& normal, float alpha);

}  // namespace tessera::detail::inline TESSERA_ISA
