#include "render/contact_shadow.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <tessera/pipeline/parallel.hpp>
#include <tessera/scene/framing.hpp>
#include <tessera/shaders/detail/pixel_rays.hpp>
#include <tessera/simd/portable_math.hpp>

#include "render/glass/glass_draws.hpp"
#include "render/material_draws.hpp"
#include "render/reused_texture.hpp"
#include "render/visible_corners.hpp"
#include "scene/ground_shadows.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

constexpr int compass_directions = 40;
/// About what two walls of clear glass reflect of light from all around.
constexpr float hidden_by_glass = 0.3f;
/// Rows are a whole number of packets long under every instruction set.
constexpr int widest_packet = 32;
static_assert(widest_packet % lane_count == 0);
/// The bottom of a column that holds nothing, in texels.
constexpr float no_bottom = 1e6f;

/// Of the light that a level point gets from one direction of the compass, the share from below this slope.
TESSERA_INLINE Float sky_share_below(Float slope) { return square(slope) / fma(slope, slope, 1); }

/// Steps are a texel long near the point, and longer farther out, where less of the sky is at stake.
float end_of_step(float start) { return start == 0 ? 0.5f : start + std::max(start / 4, 1.0f); }

int steps_for(float reach) {
    int steps = 0;
    for (float end = 0; end < reach; ++steps) end = end_of_step(end);
    return std::max(steps, 1);
}

}  // namespace

PassStats ContactShadow::prepare(const Scene& scene, const Stage& stage, glm::ivec2 picture_size,
                                 Pipeline& pipeline) {
    patch_.reset();
    if (!scene.ground || stage.bounds().empty()) return {};
    if (casters_ == Casters::glass && std::ranges::none_of(stage.batches(), is_glass)) return {};
    const Ground ground = resolve_ground(scene, stage).value();
    const float darkness =
        ground.opacity * ground.contact.value() * (casters_ == Casters::glass ? hidden_by_glass : 1);
    if (darkness == 0) return {};
    // The height field's rows run along the axis `across`, and follow each other along `along`.
    const int up = int(resolve_up(scene)), across = (up + 2) % 3, along = (up + 1) % 3;
    const float height = ground_height(scene, stage);
    const float reach = contact_reach(stage, up, height);
    const Bounds& casters = stage.subject_bounds();
    const glm::vec2 covered = glm::vec2(casters.size()[across], casters.size()[along]) + 2 * reach;
    const int most_texels = std::clamp(std::max(picture_size.x, picture_size.y) / 4, 48, 224);
    const float texel = std::max(covered.x, covered.y) / float(most_texels);
    if (!std::isnormal(reach) || !std::isnormal(texel)) return {};

    size_ = glm::ivec2(covered / texel) + 4;
    size_.x = (size_.x + widest_packet - 1) / widest_packet * widest_packet;
    border_ = int(reach / texel) + 2;

    glm::vec3 middle = casters.center();
    middle[up] = height;
    const glm::mat3 axes(1);
    const PassStats stats =
        draw_height_field(stage, middle, {axes[across], axes[along], axes[up]}, texel, pipeline);

    choose_steps(reach / texel);
    occlusion_.assign(tops_.size(), 0);
    for_each_in_parallel(0, size_.y, [this](int y) { estimate_row(y); });
    const ImageView shadow = sized(shadow_, size_, PixelFormat::r32f).view();
    for_each_in_parallel(0, size_.y, [&](int y) { blur_row(y, shadow); });

    const glm::vec2 extent = glm::vec2(size_) * texel;
    const glm::vec3 half = (axes[across] * extent.x + axes[along] * extent.y) / 2.0f;
    patch_ = {
        {middle - half, middle + half}, axes[across] / extent.x, axes[along] / extent.y, axes[up], darkness};
    return stats;
}

void ContactShadow::draw(Pass& pass) const {
    if (!patch_) return;
    const View& view = pass.setup().view;
    const auto shade = [patch = *patch_, shadow = &shadow_.value(),
                        rays = PixelRays(view, pass.size())](const Pixel& pixel) -> Vec4 {
        const PixelRays::Landing landing =
            rays.onto_ground(pixel, patch.up, glm::dot(patch.box.min, patch.up));
        const Vec3 from_corner = landing.point - patch.box.min;
        const Vec2 uv(dot(from_corner, Vec3(patch.u_slope)), dot(from_corner, Vec3(patch.v_slope)));
        const Float hidden = sample_level(*shadow, uv, 0, Sampler::bilinear(Wrap::border)).x;
        return {Vec3(0), select(landing.hits, hidden * patch.darkness, 0)};
    };
    const Rect area = pixels_around(patch_->box, view, pass.size());
    // On the far plane, it sorts behind see-through objects and is hidden by solid ones.
    pass.fill(shade, {.blend = Blend::alpha, .scissor = area});
}

PassStats ContactShadow::draw_height_field(const Stage& stage, const glm::vec3& middle, const glm::mat3& axes,
                                           float texel, Pipeline& pipeline) {
    const glm::vec3& up = axes[2];
    const float lowest = glm::dot(stage.bounds().min - middle, up) - texel;
    const float highest = glm::dot(stage.bounds().max - middle, up) + texel;
    const glm::ivec2 size = field_size();
    const glm::vec2 half = glm::vec2(size) * (texel / 2);

    PassStats stats;
    const auto draw_from = [&](float side, std::vector<float>& depths) {
        depths.resize(std::size_t(size.x) * size.y);
        glm::mat4 to_view(glm::transpose(glm::mat3(axes[0], -side * axes[1], side * up)));
        to_view[3] = to_view * glm::vec4(-middle, 1);
        const glm::mat4 lens = orthographic(-half.x, half.x, -half.y, half.y, side > 0 ? -highest : lowest,
                                            side > 0 ? -lowest : highest);
        depth_pass_.reset(
            {.depth = {{depths.data(), size.x, size.y, PixelFormat::r32f}}, .view = {to_view, lens}});
        if (casters_ == Casters::glass) {
            draw_glass_depths(depth_pass_, stage);
        } else {
            draw_casters(depth_pass_, stage);
        }
        stats += pipeline.run(depth_pass_);
    };
    draw_from(1, tops_);
    draw_from(-1, from_below_);

    // A depth of 0 is nothing. A one-sided sheet shows in only one image, and is then a column of no
    // thickness.
    bottoms_.resize(tops_.size());
    const float low = lowest / texel, high = highest / texel;
    for_each_in_parallel(0, size.y, [&](int y) {
        for (int x = 0; x < size.x; ++x) {
            const float above = tops_[y * size.x + x], below = from_below_[(size.y - 1 - y) * size.x + x];
            const float top = low + (high - low) * (above > 0 ? above : 1 - below);
            const float bottom = below > 0 ? high - (high - low) * below : top;
            const bool is_solid = (above > 0 || below > 0) && top > 0;
            tops_[y * size.x + x] = is_solid ? std::min(top, no_bottom) : 0;
            bottoms_[y * size.x + x] = is_solid ? std::clamp(bottom, 0.0f, no_bottom) : no_bottom;
        }
    });
    return stats;
}

void ContactShadow::choose_steps(float reach) {
    steps_.clear();
    for (int direction = 0; direction < compass_directions; ++direction) {
        const float degrees = 360 * float(direction) / compass_directions;
        const glm::vec2 heading(portable::cos_degrees(degrees), portable::cos_degrees(degrees - 90));
        // Neighbouring directions look at different distances, so that between them they miss less.
        const float stagger = (float(direction % 4) + 0.5f) / 4;
        float near = 0;
        for (int step = 0; step < steps_for(reach); ++step) {
            const float far = end_of_step(near);
            const float distance = step == 0 ? 0 : glm::mix(near, far, stagger);
            const glm::ivec2 column = glm::round(heading * std::min(distance, reach));
            // Tops sink with distance, which brings the shadow smoothly to an end.
            const float left = std::max(1 - distance / reach, 0.0f);
            steps_.push_back(
                {column.y * field_size().x + column.x, 1 / far, left * left / std::max(near, 0.125f)});
            near = far;
        }
    }
}

void ContactShadow::estimate_row(int y) {
    const std::size_t steps_each = steps_.size() / compass_directions;
    for (int x = 0; x < size_.x; x += lane_count) {
        const int index = index_of(x, y);
        Float hidden = 0;
        for (std::size_t first = 0; first < steps_.size(); first += steps_each) {
            Float lowest = no_bottom, highest = 0;
            for (const Step& step : std::span(steps_).subspan(first, steps_each)) {
                lowest = min(lowest, Float::load(&bottoms_[index + step.offset]) * step.bottom_scale);
                highest = max(highest, Float::load(&tops_[index + step.offset]) * step.top_scale);
            }
            hidden += max(sky_share_below(highest) - sky_share_below(lowest), 0);
        }
        (hidden * (1.0f / compass_directions)).store(&occlusion_[index]);
    }
}

void ContactShadow::blur_row(int y, const ImageView& into) const {
    constexpr std::array binomial{1 / 16.0f, 4 / 16.0f, 6 / 16.0f, 4 / 16.0f, 1 / 16.0f};
    for (int x = 0; x < size_.x; x += lane_count) {
        Float sum = 0;
        for (int row = 0; row < 5; ++row) {
            for (int column = 0; column < 5; ++column) {
                sum = fma(Float::load(&occlusion_[index_of(x + column - 2, y + row - 2)]),
                          binomial[row] * binomial[column], sum);
            }
        }
        sum.store(into.row<float>(y) + x);
    }
}

}  // namespace tessera::detail::inline TESSERA_ISA
