#include <algorithm>
#include <cmath>

#include <tessera/shaders/detail/bloom.hpp>
#include <tessera/shaders/detail/max_component.hpp>

namespace tessera::inline TESSERA_ISA {
namespace {

/// Keeps one infinite pixel from turning the whole picture white.
constexpr float brightest_bloom = 65504;

/// Four bilinear taps, each `spread` texels from the pixel's centre along both axes.
Vec3 tent_filtered(const Texture& texture, const Pixel& pixel, float spread) {
    const glm::vec2 step = spread / glm::vec2(texture.size());
    Vec3 sum(0);
    for (const glm::vec2 corner : {glm::vec2(-1, -1), glm::vec2(1, -1), glm::vec2(-1, 1), glm::vec2(1, 1)})
        sum +=
            sample_level(texture, pixel.screen_uv().value + corner * step, 0, Sampler::bilinear(Wrap::clamp))
                .rgb();
    return sum * 0.25f;
}

/// The part of the light that is above the threshold, in the light's own hue.
Vec3 excess_of(const Vec3& light, float threshold) {
    const Vec3 held = clamp(light, 0, brightest_bloom);
    const Float peak = detail::max_component(held);
    return held * select(peak > threshold, (peak - threshold) / peak, 0);
}

}  // namespace

void BloomPyramid::resize(glm::ivec2 full_size, int level_count) {
    glm::ivec2 size = (full_size + 1) / 2;
    if (std::ssize(levels_) == level_count && levels_[0].halved.size() == size) return;
    levels_.clear();
    for (int level = 0; level < level_count; ++level, size = (size + 1) / 2)
        levels_.push_back({{size.x, size.y, PixelFormat::rgba32f}, {size.x, size.y, PixelFormat::rgba32f}});
}

PassStats BloomPyramid::build(const Texture& light, float threshold, float radius, Pipeline& pipeline) {
    // Level n has texels of 2^(n + 1) pixels, and its blur reaches about twice as far.
    resize(light.size(), std::max(std::ilogb(std::max(radius, 1.0f)) - 1, 1));
    PassStats stats;
    const auto fill = [&](Texture& target, auto function) {
        pass_.reset({.targets = {Target{target.view()}}});
        pass_.fill(function);
        stats += pipeline.run(pass_);
    };

    // The threshold applies to each pixel, since a small bright light would fall below it once averaged.
    fill(levels_[0].halved, [&](const Pixel& pixel) {
        Vec3 sum(0);
        for (int corner = 0; corner < 4; ++corner)
            sum += excess_of(fetch(light, pixel.x() * 2 + corner % 2, pixel.y() * 2 + corner / 2).rgb(),
                             threshold);
        return sum * 0.25f;
    });
    // One function serves both ways, so that it is compiled once.
    const auto blend_into = [&](Texture& target, const Texture& other, float spread, const Texture* own,
                                float own_share) {
        fill(target, [=, &other](const Pixel& pixel) {
            const Vec3 filtered = tent_filtered(other, pixel, spread);
            return own != nullptr ? mix(filtered, fetch(*own, pixel.x(), pixel.y()).rgb(), Float(own_share))
                                  : filtered;
        });
    };
    for (std::size_t level = 1; level < levels_.size(); ++level)
        blend_into(levels_[level].halved, levels_[level - 1].halved, 0.75f, nullptr, 0);
    std::swap(levels_.back().summed, levels_.back().halved);
    for (std::size_t level = levels_.size() - 1; level-- > 0;) {
        blend_into(levels_[level].summed, levels_[level + 1].summed, 0.5f, &levels_[level].halved,
                   1 / float(levels_.size() - level));
    }
    return stats;
}

void BloomPyramid::draw(Pass& pass, const Texture& light, float strength, float gain) const {
    pass.fill([=, &light, &blur = levels_[0].summed](const Pixel& pixel) {
        const Vec4 own = fetch(light, pixel.x(), pixel.y());
        const Vec3 glow =
            sample_level(blur, pixel.screen_uv().value, 0, Sampler::bilinear(Wrap::clamp)).rgb() * strength;
        return Vec4(own.rgb() + glow, fma(1 - own.w, saturate(detail::max_component(glow) * gain), own.w));
    });
}

}  // namespace tessera::inline TESSERA_ISA
