#include "view/lanes/silhouette.hpp"

#include <algorithm>
#include <bit>

#include <tbb/parallel_for.h>

#include <tessera/pipeline/pipeline.hpp>

namespace tessera::view {
namespace {

struct ShapeShader {
    using Varyings = NoVaryings;
    static constexpr float max_displacement = 0;

    static Vec3 vertex(const Vertex& in, Varyings& /*out*/) { return in.world_position(); }
};

/// Colours the empty pixels that have a covered one `width` away along a row or a column.
void trace_around(const Image& depth, int width, Image& picture) {
    constexpr auto orange = std::bit_cast<std::uint32_t>(std::array<std::uint8_t, 4>{255, 160, 40, 255});
    const auto row = [&](int y) { return &depth.at<float>(0, std::clamp(y, 0, depth.height() - 1)); };
    tbb::parallel_for(0, picture.height(), [&](int y) {
        const float *above = row(y - width), *here = row(y), *below = row(y + width);
        std::uint32_t* out = &picture.at<std::uint32_t>(0, y);
        for (int x = width, end = picture.width() - width, step = width; x < end; ++x) {
            const float around = above[x] + below[x] + here[x - step] + here[x + step];
            out[x] = (int(here[x] == 0) & int(around > 0)) != 0 ? orange : out[x];
        }
    });
}

}  // namespace

struct Silhouette::Memory {
    Pipeline pipeline;
    Image depth;
};

Silhouette::Silhouette(int threads) : memory_(std::make_unique<Memory>(Memory{Pipeline(threads)})) {}
Silhouette::~Silhouette() = default;

void Silhouette::outline(const Stage& stage, const Choice& choice, const View& view, int width,
                         Image& picture) {
    Image& depth = memory_->depth;
    if (depth.width() != picture.width() || depth.height() != picture.height()) {
        depth = Image(picture.width(), picture.height(), PixelFormat::r32f);
    }
    Pass pass({.depth = {depth.view()}, .view = view});
    for (const StagedBatch& batch : stage.batches()) {
        const auto is_chosen = [&](const Placement& placement) { return choice(batch, placement); };
        const auto end = batch.placements.end();
        for (auto first = std::find_if(batch.placements.begin(), end, is_chosen); first != end;) {
            const auto last = std::find_if_not(first, end, is_chosen);
            pass.draw(*batch.mesh, std::span(first, last), ShapeShader{}, {.cull = batch.cull});
            first = std::find_if(last, end, is_chosen);
        }
    }
    memory_->pipeline.run(pass);
    trace_around(depth, width, picture);
}

}  // namespace tessera::view
