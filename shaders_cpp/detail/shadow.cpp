#include <algorithm>

#include <tessera/shaders/detail/shadow.hpp>

namespace tessera::inline TESSERA_ISA {
namespace {

// Each takes `Share read(const ShadowMap&, Mask wanted)`, which gives the light that is let through.

/// Each face is drawn a little wider than 90 degrees, so that no filter has to cross to its neighbour.
template <class Share, class Read>
Share read_cube(std::span<const ShadowMap> faces, const Vec3& position, Mask wanted, Read read) {
    const Vec3 ray = position - faces[0].origin();
    const Vec3 size = abs(ray);
    const Int face = select((size.x >= size.y) & (size.x >= size.z), select(ray.x > 0, 0, 1),
                            select(size.y >= size.z, select(ray.y > 0, 2, 3), select(ray.z > 0, 4, 5)));
    Share visible(1);
    for (int i = 0; i < 6; ++i) {
        const Mask here = wanted & (face == i);
        if (any(here)) visible = select(here, read(faces[i], here), visible);
    }
    return visible;
}

/// Choosing by place and not by distance from the camera uses each fine map right to its corners.
template <class Share, class Read>
Share read_cascades(std::span<const ShadowMap> cascades, const Vec3& position, Mask wanted, Read read) {
    Share hidden(0);
    Float undecided = 1;
    for (const ShadowMap& map : cascades) {
        const Float share = undecided * saturate(map.inset_of(position) * (1 / Shadow::cascade_blend));
        if (none(share > 0)) continue;
        hidden = fma(Share(1) - read(map, wanted & (share > 0)), share, hidden);
        undecided -= share;
        if (none(undecided > 0)) break;
    }
    return saturate(Share(1) - hidden);
}

template <class Share, class Read>
Share read_maps(std::span<const ShadowMap> maps, Shadow::Layout layout, const Vec3& position, Mask wanted,
                Read read) {
    switch (layout) {
        case Shadow::Layout::cube: return read_cube<Share>(maps, position, wanted, read);
        case Shadow::Layout::cascades: return read_cascades<Share>(maps, position, wanted, read);
        default: return read(maps[0], wanted);
    }
}

}  // namespace

[[gnu::noinline]] Float Shadow::any_visibility(const Vec3& position, const Vec3& normal, Mask wanted) const {
    return read_maps<Float>(maps_, layout_, position, wanted, [&](const ShadowMap& map, Mask here) {
        return map.visibility(position, normal, here);
    });
}

bool Shadow::is_tinted() const { return std::ranges::any_of(maps_, &ShadowMap::is_tinted); }

[[gnu::noinline]] Vec3 Shadow::tint(const Vec3& position, const Vec3& normal) const {
    return read_maps<Vec3>(maps_, layout_, position, true,
                           [&](const ShadowMap& map, Mask /*here*/) { return map.tint(position, normal); });
}

}  // namespace tessera::inline TESSERA_ISA
