#include <tessera/shaders/detail/shadow.hpp>

namespace tessera::inline TESSERA_ISA {
namespace {

/// Each face is drawn a little wider than 90 degrees, so that no filter has to cross to its neighbour.
Float cube_visibility(std::span<const ShadowMap> faces, const Vec3& position, const Vec3& normal,
                      Mask wanted) {
    const Vec3 ray = position - faces[0].origin();
    const Vec3 size = abs(ray);
    const Int face = select((size.x >= size.y) & (size.x >= size.z), select(ray.x > 0, 0, 1),
                            select(size.y >= size.z, select(ray.y > 0, 2, 3), select(ray.z > 0, 4, 5)));
    Float visible = 1;
    for (int i = 0; i < 6; ++i) {
        const Mask here = wanted & (face == i);
        if (any(here)) visible = select(here, faces[i].visibility(position, normal, here), visible);
    }
    return visible;
}

/// Choosing by place and not by distance from the camera uses each fine map right to its corners.
Float cascaded_visibility(std::span<const ShadowMap> cascades, const Vec3& position, const Vec3& normal,
                          Mask wanted) {
    Float hidden = 0;
    Float undecided = 1;
    for (const ShadowMap& map : cascades) {
        const Float share = undecided * saturate(map.inset_of(position) * (1 / Shadow::cascade_blend));
        if (none(share > 0)) continue;
        hidden = fma(share, 1 - map.visibility(position, normal, wanted & (share > 0)), hidden);
        undecided -= share;
        if (none(undecided > 0)) break;
    }
    return saturate(1 - hidden);
}

}  // namespace

[[gnu::noinline]] Float Shadow::any_visibility(const Vec3& position, const Vec3& normal, Mask wanted) const {
    switch (layout_) {
        case Layout::cube: return cube_visibility(maps_, position, normal, wanted);
        case Layout::cascades: return cascaded_visibility(maps_, position, normal, wanted);
        default: return maps_[0].visibility(position, normal, wanted);
    }
}

}  // namespace tessera::inline TESSERA_ISA
