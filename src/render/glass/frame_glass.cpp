#include "render/glass/frame_glass.hpp"

#include <algorithm>
#include <chrono>

#include <tessera/simd/portable_math.hpp>

#include "render/glass/glass_draws.hpp"
#include "render/reused_texture.hpp"
#include "render/visible_corners.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// Room around the glass for bilinear lookups in an ExitMap.
constexpr float exit_margin = 4;
/// A view with more pixels has its nearest exits drawn at half size.
constexpr int most_exit_texels = 1 << 20;

bool has_volumes(const Stage& stage) {
    return std::ranges::any_of(stage.batches(), [](const StagedBatch& batch) {
        return is_glass(batch) && batch.needs.transmits == Transmits::volume;
    });
}

Rect area_of_blended(const Stage& stage, const View& view, glm::ivec2 size) {
    const Bounds bounds = bounds_of(stage, is_blended);
    if (bounds.empty()) return {};
    // Points, lines and a user's vertex function can all reach outside a mesh's box.
    const bool may_overreach = std::ranges::any_of(stage.batches(), [](const StagedBatch& batch) {
        return is_blended(batch) && (batch.material->shader || batch.mesh->topology() != Topology::triangles);
    });
    if (may_overreach) return {0, 0, size.x, size.y};
    return pixels_around(bounds, view, size);
}

PassStats timed(const auto& work) {
    const auto began = std::chrono::steady_clock::now();
    work();
    return {.shade_ms =
                std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - began).count()};
}

/// An opaque thing as a layer among the blended ones, where it hides those behind it. The pass's own depth
/// test cannot, since that is against the glass.
struct OpaqueLayer {
    struct Outputs {
        Vec4 color;
        Discard is_empty;
        FragmentDepth depth;
    };

    const Texture *picture, *depths;

    Outputs operator()(const Pixel& pixel) const {
        const Float depth = fetch(*depths, pixel.x(), pixel.y()).x;
        return {Vec4(fetch(*picture, pixel.x(), pixel.y()).rgb(), 1), depth == 0, depth};
    }
};

}  // namespace

const Backdrop* FrameGlass::prepare(const Pass& pass, const ViewContents& contents, Pipeline& pipeline,
                                    PassStats& stats) {
    const Stage& stage = contents.stage;
    const Bounds bounds = bounds_of(stage, is_glass);
    if (bounds.empty()) return nullptr;
    view_ = pass.setup().view;
    size_ = pass.size();
    samples_ = pass.setup().samples;
    const Corners corners = corners_within(bounds, side_planes(view_));
    const auto area_around = [&](float margin) {
        return pass.area().intersect(pixels_around(corners, view_, size_, glm::vec2(margin)));
    };
    glass_area_ = area_around(exit_margin);
    if (glass_area_.empty()) return nullptr;

    // A volume may show any part of the picture, and a thin wall only as much as it blurs.
    const bool bends = has_volumes(stage);
    const Rect area = bends ? pass.area() : area_around(exit_margin + float(std::max(size_.x, size_.y)) / 16);
    const glm::ivec2 half_size = (size_ + 1) / 2;
    const Picture half{pyramid_.begin(size_), sized(depths_, half_size, PixelFormat::r32f),
                       resized(area, size_, half_size), 1};
    const glm::vec4& clear = pass.setup().targets[0].clear;
    backdrop_ = {.screen = {view_, size_},
                 .area = area,
                 .pyramid = &pyramid_,
                 .sharp_cells = &sharp_cells_,
                 .depths = &half.depths,
                 .depth_area = half.area,
                 .depth_grid = &depth_grid_,
                 .lighting = &contents.lighting,
                 .is_orthographic = view_.is_orthographic(),
                 .scene_size = glm::length(stage.bounds().size()),
                 .background = clear.a == 1 ? glm::vec3(clear) : background_light(contents.scene),
                 .clear = clear,
                 .gain = portable::exp2(contents.scene.exposure)};

    stats += draw_half_picture(half, contents, pipeline);
    if (bends) stats += draw_exits(stage, pipeline);
    stats += survey(stage, pipeline);
    stats += draw_sharp_picture(contents, pipeline);
    const PassStats layers = draw_farther_layers(half, contents, pipeline);
    stats += layers;
    if (layers.pixels_shaded > 0) stats += timed([&] { pyramid_.blur(); });
    return &backdrop_;
}

Target FrameGlass::Picture::kept() const {
    ImageView image = colors.view();
    image.width = depths.width();
    image.height = depths.height();
    return {.image = image, .load = Load::keep};
}

PassStats FrameGlass::draw_half_picture(const Picture& picture, const ViewContents& contents,
                                        Pipeline& pipeline) {
    const BackdropDepths depths{picture.depths.view(),
                                sized(glass_depths_, picture.size(), PixelFormat::r32f).view(), picture.area};
    pass_.reset({.targets = {Target{picture.kept().image, glm::vec4(backdrop_.background, 0)}},
                 .depth = {picture.depths.view()},
                 .samples = samples_,
                 .view = view_,
                 .area = picture.area});
    draw_solids(pass_, contents, nullptr);
    PassStats stats = pipeline.run(pass_);

    pass_.reset({.depth = {glass_depths_.value().view()}, .view = view_, .area = picture.area});
    draw_glass_depths(pass_, contents.stage);
    stats += pipeline.run(pass_);

    stats += timed([&] {
        // In perspective that is the depth at infinity, and otherwise as far again beyond the far plane.
        const float empty_depth = view_.is_orthographic() ? -1 : std::min(-view_.view_to_clip[2][2], 0.0f);
        depth_grid_.build(depths, size_, empty_depth);
        pyramid_.leave_out_foreground(depths);
        pyramid_.blur();
    });
    return stats;
}

PassStats FrameGlass::draw_exits(const Stage& stage, Pipeline& pipeline) {
    PassStats stats;
    const auto draw = [&](std::optional<Texture>& texture, glm::ivec2 size, DepthTest test) {
        pass_.reset({.targets = {Target{sized(texture, size, PixelFormat::rgba32f).view()}},
                     .depth = {.clear = glm::vec4(test == DepthTest::farther ? 1 : 0)},
                     .view = view_,
                     .area = with_margin(resized(glass_area_, size_, size), 1)});
        draw_volume_exits(pass_, stage, backdrop_.screen, test);
        stats += pipeline.run(pass_);
        return ExitMap{backdrop_.screen, &texture.value(), glass_area_};
    };
    const glm::ivec2 size = size_.x * size_.y > most_exit_texels ? (size_ + 1) / 2 : size_;
    backdrop_.exits = draw(nearest_exits_, size, DrawState{}.depth_test);
    // Farther glass reads a coarser backdrop, and needs no finer exits.
    farther_exits_ = draw(farthest_exits_, (size + 1) / 2, DepthTest::farther);
    return stats;
}

PassStats FrameGlass::survey(const Stage& stage, Pipeline& pipeline) {
    const glm::ivec2 size = SharpCells::survey_size(size_);
    const ImageView requests = sized(survey_, size, PixelFormat::rgba32f).view();
    const Rect area = resized(glass_area_, size_, size);
    pass_.reset({.targets = {Target{requests}}, .view = view_, .area = area});
    draw_glass_survey(pass_, stage, backdrop_);
    PassStats stats = pipeline.run(pass_);
    stats += timed([&] { sharp_cells_.choose(requests, area, size_); });
    return stats;
}

PassStats FrameGlass::draw_sharp_picture(const ViewContents& contents, Pipeline& pipeline) {
    const Rect area = sharp_cells_.bounds().intersect(backdrop_.area);
    if (area.empty()) return {};
    const Picture picture{sized(sharp_colors_, size_, PixelFormat::rgba32f),
                          sized(sharp_depths_, size_, PixelFormat::r32f), area, 0};
    // The depths start at the near plane, which hides everything, and the cells are opened to the far one.
    pass_.reset({.targets = {Target{picture.colors.view()}},
                 .depth = {picture.depths.view(), glm::vec4(1)},
                 .samples = samples_,
                 .view = view_,
                 .area = area});
    const auto background = [color = glm::vec4(backdrop_.background, 0)](const Pixel&) {
        return Vec4(color);
    };
    for (const Rect& run : sharp_cells_.runs())
        pass_.fill(background, {.depth_test = DepthTest::farther, .scissor = run});
    draw_solids(pass_, contents, nullptr);
    PassStats stats = pipeline.run(pass_);
    stats += draw_farther_layers(picture, contents, pipeline);
    backdrop_.sharp_picture = &picture.colors;
    return stats;
}

PassStats FrameGlass::draw_farther_layers(const Picture& picture, const ViewContents& contents,
                                          Pipeline& pipeline) {
    const Stage& stage = contents.stage;
    const Rect blended_area = area_of_blended(stage, view_, picture.size()).intersect(picture.area);
    const bool has_blended = !blended_area.empty();
    const Rect area =
        has_blended ? picture.area : resized(glass_area_, size_, picture.size()).intersect(picture.area);
    if (area.empty()) return {};

    // The layers cannot read the picture that they are drawn into, and so read a coarser one.
    Backdrop backdrop = backdrop_;
    backdrop.sharp_picture = nullptr;
    backdrop.finest_level = float(picture.level + 1);
    backdrop.exits = farther_exits_;

    // Bent rays can reach blended things that have no glass before them. For those to count as farther, the
    // depths start at the near plane, and are first moved back to some glass wherever there is any.
    pass_.reset({.targets = {picture.kept()},
                 .depth = {.clear = glm::vec4(has_blended ? 1 : 0)},
                 .samples = samples_,
                 .view = view_,
                 .area = area});
    if (has_blended) draw_glass_depths(pass_, stage, DepthTest::farther);
    draw_glass_depths(pass_, stage);
    if (has_blended) {
        pass_.fill(
            OpaqueLayer{&picture.colors, &picture.depths},
            {.depth_test = DepthTest::farther, .blend = Blend::premultiplied, .scissor = blended_area});
        draw_blended(pass_, contents, DepthTest::farther);
    }
    draw_farther_glass(pass_, stage, backdrop, picture.depths);
    return pipeline.run(pass_);
}

}  // namespace tessera::detail::inline TESSERA_ISA
