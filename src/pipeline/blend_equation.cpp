#include "pipeline/blend_equation.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

constexpr int alpha_channel = 3;

struct BlendInputs {
    BlockColor source, destination;
    glm::vec4 constant;

    [[nodiscard]] TESSERA_INLINE BlockFloat factor(BlendFactor factor, int channel) const {
        switch (factor) {
            case BlendFactor::zero: return 0;
            case BlendFactor::one: return 1;
            case BlendFactor::source_color: return source[channel];
            case BlendFactor::one_minus_source_color: return 1 - source[channel];
            case BlendFactor::source_alpha: return source[alpha_channel];
            case BlendFactor::one_minus_source_alpha: return 1 - source[alpha_channel];
            case BlendFactor::destination_color: return destination[channel];
            case BlendFactor::one_minus_destination_color: return 1 - destination[channel];
            case BlendFactor::destination_alpha: return destination[alpha_channel];
            case BlendFactor::one_minus_destination_alpha: return 1 - destination[alpha_channel];
            case BlendFactor::constant_color: return constant[channel];
            case BlendFactor::one_minus_constant_color: return 1 - constant[channel];
            case BlendFactor::constant_alpha: return constant.a;
            case BlendFactor::one_minus_constant_alpha: return 1 - constant.a;
            case BlendFactor::source_alpha_saturate: break;
        }
        return channel == alpha_channel ? 1 : min(source[alpha_channel], 1 - destination[alpha_channel]);
    }

    [[nodiscard]] TESSERA_INLINE BlockFloat blended(const BlendEquation& equation, int channel) const {
        const BlockFloat from_source = source[channel] * factor(equation.source, channel);
        const BlockFloat from_destination = destination[channel] * factor(equation.destination, channel);
        switch (equation.op) {
            case BlendOp::subtract: return from_source - from_destination;
            case BlendOp::reverse_subtract: return from_destination - from_source;
            case BlendOp::min: return min(source[channel], destination[channel]);
            case BlendOp::max: return max(source[channel], destination[channel]);
            case BlendOp::add: break;
        }
        return from_source + from_destination;
    }
};

}  // namespace

[[gnu::noinline]] BlockColor blend_generally(const TargetMerge& merge, BlockColor source,
                                             BlockColor destination) {
    const auto limited = [&](BlockFloat value) { return merge.clamps ? clamp(value, 0, 1) : value; };
    BlendInputs inputs;
    inputs.constant = merge.clamps ? glm::clamp(merge.constant, 0.0f, 1.0f) : merge.constant;
    for (int c = 0; c < 4; ++c) {
        inputs.source[c] = limited(source[c]);
        inputs.destination[c] = limited(destination[c]);
    }
    const Blend& blend = merge.rule.blend;
    for (int c = 0; c < 4; ++c) {
        const bool is_written = (unsigned(merge.rule.color_write) >> c & 1) != 0;
        if (!is_written) continue;
        // Without blending the value may be an integer's bits, which arithmetic could change.
        destination[c] = blend == Blend::none
                             ? source[c]
                             : limited(inputs.blended(c == alpha_channel ? blend.a : blend.rgb, c));
    }
    return destination;
}

void merge_spans(std::span<const Span> spans, const float* planes, std::size_t plane_size,
                 const TargetMerge& merge, ColorTile& colors) {
    if (merge.rule.mode == OutputMerger::Mode::skip) return;
    if (merge.rule.mode == OutputMerger::Mode::replace) return colors.write(spans, planes, plane_size);
    for (const Span& span : spans) {
        const int samples = colors.open(span.block, !span.whole_pixels);
        const BlockColor source = colors_of(span, planes, plane_size);
        for (int sample = 0; sample < samples; ++sample) {
            float* stored = colors.sample_of(span.block, sample);
            BlockColor color = load_block_color(stored);
            blend_into(color, source, BlockMask::from_bits(span.samples[sample]), merge);
            store_block_color(color, stored);
        }
    }
}

}  // namespace tessera::detail::inline TESSERA_ISA
