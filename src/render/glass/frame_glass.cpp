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
    return pixels_around(corners_within(bounds, side_planes(view)), view, size, glm::vec2(1));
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
    const PassSetup& setup = pass.setup();
    const View& view = setup.view;
    size_ = pass.size();
    const Corners corners = corners_within(bounds, side_planes(view));
    const auto area_around = [&](float margin) {
        return pass.area().intersect(pixels_around(corners, view, size_, glm::vec2(margin)));
    };
    const Rect glass_area = area_around(exit_margin);
    if (glass_area.empty()) return nullptr;

    // A volume may show any part of the picture, and a thin wall only as much as it blurs.
    const bool bends = has_volumes(stage);
    const glm::vec4& clear = setup.targets[0].clear;
    backdrop_ = {
        .screen = {view, size_},
        .area = bends ? pass.area() : area_around(exit_margin + float(std::max(size_.x, size_.y)) / 16),
        .picture = &sized(picture_, size_, PixelFormat::rgba32f),
        .depths = &sized(depths_, size_, PixelFormat::r32f),
        .pyramid = &pyramid_,
        .cells = &cells_,
        .lighting = &contents.lighting,
        .is_orthographic = view.is_orthographic(),
        .scene_size = glm::length(stage.bounds().size()),
        .background = clear.a == 1 ? glm::vec3(clear) : background_light(contents.scene),
        .clear = clear,
        .gain = portable::exp2(contents.scene.exposure)};
    farther_backdrop_ = backdrop_;
    farther_backdrop_.picture = nullptr;

    stats += draw_picture(setup, contents, pipeline);
    stats += draw_depths(setup, stage, pipeline);
    if (bends) stats += draw_exits(view, stage, glass_area, pipeline);
    stats += timed([&] {
        // In perspective that is the depth at infinity, and otherwise as far again beyond the far plane.
        const float empty_depth = view.is_orthographic() ? -1 : std::min(-view.view_to_clip[2][2], 0.0f);
        cells_.survey(depths(), backdrop_.area, empty_depth);
        blur(BlurPyramid::Update::all_cells);
    });
    const PassStats layers = draw_farther_layers(setup, contents, glass_area, pipeline);
    stats += layers;
    if (layers.pixels_shaded > 0) stats += timed([&] { blur(BlurPyramid::Update::changed_cells); });
    return &backdrop_;
}

PassStats FrameGlass::draw_picture(const PassSetup& setup, const ViewContents& contents, Pipeline& pipeline) {
    pass_.reset({.targets = {Target{picture_.value().view(), glm::vec4(backdrop_.background, 0)}},
                 .depth = {depths_.value().view()},
                 .samples = setup.samples,
                 .view = setup.view,
                 .area = backdrop_.area});
    draw_solids(pass_, contents, nullptr);
    return pipeline.run(pass_);
}

PassStats FrameGlass::draw_depths(const PassSetup& setup, const Stage& stage, Pipeline& pipeline) {
    pass_.reset({.targets = {Target{sized(glass_depths_, size_, PixelFormat::r32f).view()}},
                 .samples = setup.samples,
                 .view = setup.view,
                 .area = backdrop_.area});
    draw_glass_coverage(pass_, stage);
    return pipeline.run(pass_);
}

PassStats FrameGlass::draw_exits(const View& view, const Stage& stage, const Rect& glass_area,
                                 Pipeline& pipeline) {
    pass_.reset({.targets = {Target{sized(nearest_exits_, size_, PixelFormat::rgba32f).view()}},
                 .view = view,
                 .area = glass_area});
    draw_volume_exits(pass_, stage, backdrop_.screen);
    PassStats stats = pipeline.run(pass_);
    backdrop_.exits = {backdrop_.screen, &*nearest_exits_, glass_area};

    // Farther glass reads the backdrop at half its size, and needs no finer exits.
    const glm::ivec2 half = (size_ + 1) / 2;
    pass_.reset({.targets = {Target{sized(farthest_exits_, half, PixelFormat::rgba32f).view()}},
                 .depth = {.clear = glm::vec4(1)},
                 .view = view,
                 .area = Rect{glass_area.x / 2 - 2, glass_area.y / 2 - 2, glass_area.width / 2 + 6,
                              glass_area.height / 2 + 6}});
    draw_volume_exits(pass_, stage, backdrop_.screen, DepthTest::farther);
    stats += pipeline.run(pass_);
    farther_backdrop_.exits = {backdrop_.screen, &*farthest_exits_, glass_area};
    return stats;
}

PassStats FrameGlass::draw_farther_layers(const PassSetup& setup, const ViewContents& contents,
                                          const Rect& glass_area, Pipeline& pipeline) {
    const Stage& stage = contents.stage;
    const Rect blended_area = area_of_blended(stage, setup.view, size_).intersect(backdrop_.area);
    const bool has_blended = !blended_area.empty();
    cells_.mark_changed(blended_area);
    // Bent rays can reach blended things that have no glass before them. For those to count as farther, the
    // depths start at the near plane, and are first moved back to some glass wherever there is any.
    pass_.reset({.targets = {Target{.image = picture_.value().view(), .load = Load::keep}},
                 .depth = {.clear = glm::vec4(has_blended ? 1 : 0)},
                 .samples = setup.samples,
                 .view = setup.view,
                 .area = has_blended ? backdrop_.area : glass_area});
    if (has_blended) draw_glass_depths(pass_, stage, DepthTest::farther);
    draw_glass_depths(pass_, stage);
    if (has_blended) {
        pass_.fill(
            OpaqueLayer{backdrop_.picture, backdrop_.depths},
            {.depth_test = DepthTest::farther, .blend = Blend::premultiplied, .scissor = blended_area});
        draw_blended(pass_, contents, DepthTest::farther);
    }
    draw_farther_glass(pass_, stage, farther_backdrop_);
    return pipeline.run(pass_);
}

void FrameGlass::copy_finished_cells(Pass& pass) const {
    const auto is_finished = [&](int column, int row) {
        const CellGrid::Cell& cell = cells_.at(column, row);
        if (cell.has_glass || cell.is_changed) return false;
        // An edge that is brighter than white is smooth only if its samples are tone-mapped apart.
        return pass.setup().samples == 1 ||
               pyramid_.brightest_in(cells_.pixels_of(column, row)) * backdrop_.gain <= 1;
    };
    const auto copy = [this](const Pixel& pixel) { return backdrop_.output_at(pixel); };
    const Rect& range = cells_.range();
    for (int row = range.y; row < range.bottom(); ++row) {
        for (int column = range.x; column < range.right(); ++column) {
            const int first = column;
            while (column < range.right() && is_finished(column, row)) ++column;
            // The bias takes it from the far plane to the near one.
            if (column > first)
                pass.fill(copy, {.depth_bias = {.constant = 1},
                                 .scissor = cells_.pixels_of(first, row, column - first)});
        }
    }
}

BackdropDepths FrameGlass::depths() { return {depths_.value().view(), glass_depths_.value().view()}; }

void FrameGlass::blur(BlurPyramid::Update update) {
    pyramid_.build({picture_.value().view(), depths(), backdrop_.area, cells_}, update);
}

}  // namespace tessera::detail::inline TESSERA_ISA
