#include <tessera/image/cube_sampling.hpp>

namespace tessera::inline TESSERA_ISA {
namespace {

/// Where a direction meets the cube: the inverse of cube_faces.
struct CubePoint {
    Int face;
    /// From -1 to 1.
    Vec2 position;
};

TESSERA_INLINE CubePoint cube_point(const Vec3& d) {
    const Vec3 size = abs(d);
    const Mask on_x = size.x >= max(size.y, size.z);
    const Mask on_y = (!on_x) & (size.y >= size.z);
    const Float major = select(on_x, d.x, select(on_y, d.y, d.z));
    const Float scale = 1 / major;
    const Vec2 position(select(on_x, -d.z, d.x) * select(on_y, abs(scale), scale),
                        select(on_y, d.z * scale, -d.y * abs(scale)));
    return {select(on_x, Int(0), select(on_y, 2, 4)) - (as_int(major) >> 31), clamp(position, -1, 1)};
}

/// Blends a texel with its right-hand neighbour, given as two words each.
TESSERA_INLINE Vec3 blend_cube_pair(const std::array<Int, 4>& words, Float weight) {
    const auto color = [](Int red_green, Int blue) {
        return Vec3(as_float(red_green << 16), as_float(red_green & ~0xffff), as_float(blue));
    };
    return mix(color(words[0], words[1]), color(words[2], words[3]), weight);
}

TESSERA_INLINE Vec3 cube_bilinear(const CubeMap& map, const CubePoint& point, Int start, Int size) {
    const Float half = to_float(size) * 0.5f;
    const Vec2 position = fma(point.position, half, Vec2(half + 0.5f));
    const Vec2 corner = floor(position);
    const Vec2 weight = position - corner;
    const Int row = point.face * (size + 2) + round_to_int(corner.y);
    const Int first = start + row * map.pitch() + round_to_int(corner.x);

    // On a flat surface and a blurred level, all lanes usually lie between the same four texels.
    if (all(first == first[0])) {
        const auto pair_at = [&](int index) {
            const auto words = std::bit_cast<std::array<std::int32_t, 4>>(
                std::array{map.texels()[index], map.texels()[index + 1]});
            return blend_cube_pair({words[0], words[1], words[2], words[3]}, weight.x);
        };
        return mix(pair_at(first[0]), pair_at(first[0] + map.pitch()), weight.y);
    }
    const auto rows = simd::gather_rows<2>(map.texels(), map.pitch(), first);
    return mix(blend_cube_pair(rows[0], weight.x), blend_cube_pair(rows[1], weight.x), weight.y);
}

[[gnu::noinline, gnu::flatten]] Vec3 sample_cube_level(const CubeMap& map, const Vec3& direction, int level) {
    return cube_bilinear(map, cube_point(direction), map.level_starts()[level], map.size(level));
}

}  // namespace

Vec3 sample(const CubeMap& map, const Vec3& direction) { return sample_cube_level(map, direction, 0); }

[[gnu::flatten]] Vec3 sample(const CubeMap& map, const Vec3& direction, const Float& roughness) {
    const CubePoint point = cube_point(direction);
    const auto at = [&](Int level) {
        return cube_bilinear(map, point, simd::look_up<Texture::max_levels>(map.level_starts().data(), level),
                             simd::look_up<Texture::max_levels>(map.level_sizes().data(), level));
    };
    const Float level = saturate(roughness) * (CubeMap::levels - 1);
    const Float sharper = floor(level);
    const Vec3 light = at(round_to_int(sharper));
    if (all(level == sharper)) return light;
    return mix(light, at(round_to_int(ceil(level))), level - sharper);
}

/// At roughness 1 the GGX distribution is constant, which leaves just the cosine.
Vec3 sample_irradiance(const CubeMap& map, const Vec3& normal) {
    return sample_cube_level(map, normal, CubeMap::levels - 1);
}

}  // namespace tessera::inline TESSERA_ISA
