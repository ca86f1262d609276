#include "pipeline/blending.hpp"

#include <numeric>

#include "pipeline/fragment_tests.hpp"

namespace tessera::detail::inline TESSERA_ISA {

void Blender::blend(const Pass& pass, TileBuffers& tile, ShadeBatch& batch, TileColors& colors) {
    const TileShape& shape = tile.shape;
    Candidates& candidates = tile.candidates;
    if (candidates.fragments.empty()) return;
    pass_ = &pass;
    shape_ = shape;
    candidates_ = &candidates;
    batch_ = &batch;
    tile_ = &tile;
    by_depth_ = pass.draws()[candidates.triangles[0].draw].state.depth_test != DepthTest::always;
    const auto block_of = [&](std::uint32_t fragment) { return candidates.fragments[fragment].span.block; };

    unsigned targets = 0;
    for (const Candidates::Triangle& triangle : candidates.triangles)
        targets |= pass.draws()[triangle.draw].float_targets;

    // The tile is done in strips of blocks, so that deep layers need no more memory than shallow ones.
    constexpr std::uint32_t strip_pixels = 4 * ShadeBatch::preferred_pixels;
    std::array<std::uint32_t, max_tile_blocks> strip_of{};
    for (const Candidates::Fragment& fragment : candidates.fragments)
        strip_of[fragment.span.block] += std::popcount(fragment.span.pixels);
    std::uint32_t strips = 1;
    std::uint32_t in_strip = 0;
    for (std::uint32_t& entry : std::span(strip_of).first(shape.block_count())) {
        if (in_strip >= strip_pixels) {
            ++strips;
            in_strip = 0;
        }
        // The entry held the block's pixel count until now.
        in_strip += entry;
        entry = strips - 1;
    }
    indices_.resize(candidates.fragments.size());
    std::iota(indices_.begin(), indices_.end(), 0U);
    by_strip_.fill(indices_, strips, [&](std::uint32_t fragment) { return strip_of[block_of(fragment)]; });

    int first_block = 0;
    for (std::uint32_t strip = 0; strip < strips; ++strip) {
        int end_block = first_block;
        while (end_block < shape.block_count() && strip_of[end_block] == strip) ++end_block;
        shade(by_strip_[strip]);
        by_block_.fill(by_strip_[strip], end_block - first_block,
                       [&](std::uint32_t fragment) { return block_of(fragment) - first_block; });
        for (const int target : SetBits(targets)) {
            target_ = target;
            colors_ = &colors[target];
            for (int block = first_block; block < end_block; ++block)
                blend_block(block, by_block_[block - first_block]);
        }
        first_block = end_block;
    }
}

void Blender::shade(std::span<const std::uint32_t> fragments) {
    if (fragments.empty()) return;
    const auto draw_of = [&](std::uint32_t fragment) {
        return candidates_->triangles[candidates_->fragments[fragment].triangle].draw;
    };
    std::size_t pixels = 0;
    for (const std::uint32_t fragment : fragments)
        pixels += std::popcount(candidates_->fragments[fragment].span.pixels);
    batch_->clear();
    batch_->reserve(pixels, std::min<std::size_t>(fragments.size(), draw_of(fragments.back()) -
                                                                        draw_of(fragments.front()) + 1));

    for (auto next = fragments.begin(); next != fragments.end();) {
        const std::uint32_t draw = draw_of(*next);
        const auto first = next;
        ShadeBatch::Writer writer = batch_->open(fragments.end() - next);
        for (; next != fragments.end() && draw_of(*next) == draw; ++next)
            candidates_->add_to(writer, candidates_->fragments[*next]);
        batch_->close(writer);
        batch_->run(draw, ShadeBatch::Function::fragment);
        if (!pass_->draws()[draw].program->has_late_tests()) continue;
        for (const std::uint32_t fragment : std::span(first, next)) {
            take_shader_verdicts(*tile_, candidates_->fragments[fragment], pass_->draws()[draw], *batch_);
            test_shader_depth(*tile_, candidates_->fragments[fragment], pass_->draws()[draw]);
        }
    }
}

void Blender::blend_block(int block, std::span<const std::uint32_t> fragments) {
    if (fragments.empty()) return;
    // Layers may cross inside a pixel, so several of them always need each sample apart.
    const bool apart = shape_.samples > 1 &&
                       (fragments.size() > 1 || !candidates_->fragments[fragments[0]].span.whole_pixels);
    const int samples = colors_->open(block, apart);
    for (int sample = 0; sample < samples; ++sample)
        blend_sample(colors_->sample_of(block, sample), sample, fragments);
}

// One order of the layers nearly always suits the whole block, so only the pixels where surfaces cross are
// sorted on their own.
void Blender::blend_sample(float* stored, int sample, std::span<const std::uint32_t> fragments) {
    layers_.resize(fragments.size());
    order_.clear();
    for (const std::uint32_t index : fragments) {
        const Candidates::Fragment& fragment = candidates_->fragments[index];
        const std::uint32_t pixels = fragment.span.samples[sample];
        if (pixels == 0) continue;
        const Candidates::Triangle& triangle = candidates_->triangles[fragment.triangle];
        const BlockFloat depth = by_depth_ ? candidates_->depth_of(fragment, shape_, sample) : BlockFloat(0);
        Layer& layer = layers_[order_.size()];
        layer = {depth, depth[std::countr_zero(pixels)], triangle.id, pixels, &fragment};
        order_.push_back(&layer);
    }
    sort_layers();
    const std::uint32_t crossed = pixels_out_of_order();
    apply_layers(stored, whole_block & ~crossed);
    for (std::uint32_t bits = crossed; bits != 0; bits &= bits - 1) {
        const int pixel = std::countr_zero(bits);
        for (Layer* layer : order_) layer->order = layer->depth[pixel];
        sort_layers();
        // The new order usually settles other pixels too.
        const std::uint32_t settled = bits & ~pixels_out_of_order();
        apply_layers(stored, settled | 1U << pixel);
        bits &= ~settled | 1U << pixel;
    }
}

void Blender::sort_layers() {
    std::sort(order_.begin(), order_.end(), [](const Layer* a, const Layer* b) {
        return a->order != b->order ? a->order < b->order : a->id < b->id;
    });
}

std::uint32_t Blender::pixels_out_of_order() const {
    BlockFloat last_depth = -1;
    BlockInt last_id = DepthTile::no_id;
    BlockMask wrong = false;
    for (const Layer* layer : order_) {
        const BlockMask covered = BlockMask::from_bits(layer->pixels);
        wrong |=
            covered & ((layer->depth < last_depth) | ((layer->depth == last_depth) & (last_id > layer->id)));
        last_depth = select(covered, layer->depth, last_depth);
        last_id = select(covered, BlockInt(layer->id), last_id);
    }
    return wrong.bits();
}

[[gnu::flatten]] void Blender::apply_layers(float* stored, std::uint32_t pixels) const {
    BlockColor color = load_block_color(stored);
    for (const Layer* layer : order_) {
        if ((layer->pixels & pixels) == 0) continue;
        const Draw& draw = pass_->draws()[candidates_->triangles[layer->fragment->triangle].draw];
        const TargetMerge merge(draw, target_, *colors_);
        if (merge.rule.mode == OutputMerger::Mode::skip) continue;
        const BlockColor source =
            colors_of(layer->fragment->span, batch_->planes_of(target_), batch_->plane_size());
        blend_into(color, source, BlockMask::from_bits(layer->pixels & pixels), merge);
    }
    store_block_color(color, stored);
}

}  // namespace tessera::detail::inline TESSERA_ISA
