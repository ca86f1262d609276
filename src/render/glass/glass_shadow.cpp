#include "render/glass/glass_shadow.hpp"

#include <algorithm>
#include <cmath>

#include "render/glass/glass_draws.hpp"
#include "render/reused_texture.hpp"
#include "render/visible_corners.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// Each texel runs a shading model, and the shadow of glass is soft anyway, so large maps get a quarter.
int tint_size_for(int map_size) { return std::clamp(map_size / 4, std::min(map_size, 512), 1024); }

/// A tent filter along one axis. Depth takes the nearest, so that it reaches as far as the colour does.
struct TintBlur {
    const Texture* texture;
    Rect area;
    glm::ivec2 axis;
    int radius;

    Vec4 operator()(const Pixel& pixel) const {
        Vec3 sum(0);
        Float nearest = 0;
        for (int i = -radius; i <= radius; ++i) {
            const Vec4 texel = fetch(*texture, clamp(pixel.x() + i * axis.x, area.x, area.right() - 1),
                                     clamp(pixel.y() + i * axis.y, area.y, area.bottom() - 1));
            sum = fma(texel.rgb(), float(radius + 1 - std::abs(i)), sum);
            nearest = max(nearest, texel.w);
        }
        return {sum / float((radius + 1) * (radius + 1)), nearest};
    }
};

}  // namespace

PassStats GlassShadow::draw(const Map& map, const Stage& stage, const Bounds& glass, Pass& pass,
                            Pipeline& pipeline) {
    tint_ = {};
    if (glass.empty() || map.drawn.empty()) return {};
    const int size = tint_size_for(map.depths.width());
    const float scale = float(size) / float(map.depths.width());
    const float softness =
        map.settings.disc_radius > 0 ? map.settings.disc_radius : float(map.settings.pcf) / 2;
    const int radius = int(std::ceil(softness * scale));

    const auto scaled = [&](int texels) { return int(float(texels) * scale); };
    const Rect drawn{scaled(map.drawn.x) - 1, scaled(map.drawn.y) - 1, scaled(map.drawn.width) + 4,
                     scaled(map.drawn.height) + 4};
    const Rect area = drawn.intersect(pixels_around(corners_within(glass, side_planes(map.view)), map.view,
                                                    glm::ivec2(size), glm::vec2(float(radius + 2))));
    if (area.empty()) return {};

    Texture& texture = sized(texture_, glm::ivec2(size), PixelFormat::rgba32f);
    Texture& half_blurred = sized(half_blurred_, glm::ivec2(size), PixelFormat::rgba32f);
    // The exits are not needed once the blur begins, so they borrow its texture.
    const ExitMap exits{{map.view, glm::ivec2(size)}, &half_blurred, area};
    pass.reset({.targets = {Target{half_blurred.view()}}, .view = map.view, .area = area});
    draw_volume_exits(pass, stage, exits.screen);
    PassStats stats = pipeline.run(pass);
    pass.reset({.targets = {Target{texture.view(), {1, 1, 1, 0}}}, .view = map.view, .area = area});
    draw_glass_shadows(pass, stage, map.depths, map.drawn, exits);
    stats += pipeline.run(pass);
    const auto blur = [&](const Texture& from, Texture& to, glm::ivec2 axis) {
        pass.reset({.targets = {Target{to.view()}}, .area = area});
        pass.fill(TintBlur{&from, area, axis, radius});
        stats += pipeline.run(pass);
    };
    blur(texture, half_blurred, {1, 0});
    blur(half_blurred, texture, {0, 1});

    // Over half a texel is left out at each edge, as in clamped_to.
    tint_ = {.texture = &texture,
             .low = (glm::vec2(area.x, area.y) + 0.51f) / float(size),
             .high = (glm::vec2(area.right(), area.bottom()) - 0.51f) / float(size),
             // The filter and a bilinear lookup, along a diagonal.
             .reach = 1.5f * float(radius + 1) / scale};
    return stats;
}

}  // namespace tessera::detail::inline TESSERA_ISA
