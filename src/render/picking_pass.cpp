#include "render/picking_pass.hpp"

#include <algorithm>
#include <memory>

#include <tessera/scene/framing.hpp>

#include "render/material_draws.hpp"

namespace tessera {

template <>
std::optional<Pick> detail::run_picking_pass<compiled_instruction_set>(const Stage& stage, const View& camera,
                                                                       glm::ivec2 size, glm::ivec2 pixel) {
    const View view = view_on_stage(camera, stage);
    if (Rect{0, 0, size.x, size.y}.intersect({pixel.x, pixel.y, 1, 1}).empty()) return std::nullopt;
    check_image_size(size.x, size.y);
    // Inspecting leaves the target alone, so its memory is never touched.
    const auto unused = std::make_unique_for_overwrite<float[]>(std::size_t(size.x) * size.y);
    const ImageView depth{unused.get(), size.x, size.y, PixelFormat::r32f};
    Pass pass({.targets = {Target{depth}}, .view = view});
    detail::draw_data(pass, stage);
    const std::vector<FragmentReport> reports = Pipeline().inspect(pass, pixel.x, pixel.y);
    if (reports.empty()) return std::nullopt;

    const FragmentReport& report = reports.back();
    const auto* placements = reinterpret_cast<const Placement*>(pass.draws()[report.draw].instances.first);
    const auto batch = std::ranges::find(stage.batches(), placements,
                                         [](const StagedBatch& each) { return each.placements.data(); });
    if (batch == stage.batches().end()) return std::nullopt;  // A shader drew instances of its own.
    const Ray ray = ray_through(view, size, glm::vec2(pixel) + 0.5f);
    return Pick{&*batch, placements + report.instance, std::uint32_t(report.primitive),
                stage.to_world(ray.at(float(report.outputs[0].x)))};
}

}  // namespace tessera
