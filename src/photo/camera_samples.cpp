#include "photo/camera_samples.hpp"

#include <algorithm>

#include <tessera/error.hpp>

#include "pipeline/screen.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// It treats cut-outs as solid. Paths go on through their gaps, which anti-aliases those too.
struct TriangleNumbers : DepthShader {
    const std::uint32_t* first_numbers;

    [[nodiscard]] TESSERA_INLINE Int fragment(const Fragment<Varyings>& in) const {
        return gather(first_numbers, in.instance_index()) + in.primitive_index();
    }
};

/// Moves the rasterizer's pattern, whose samples are a quarter of a pixel apart along each axis, into the
/// gaps that earlier steps left.
glm::vec2 shift_of(SampleStep step) {
    const glm::vec2 within_gap = glm::fract(float(step.index) * glm::vec2(0.618034f, 0.414214f));
    return (within_gap + glm::vec2(step.index & 1, step.index >> 1 & 1)) / 4.0f;
}

}  // namespace

CameraSamples::CameraSamples(const World& world, glm::ivec2 size)
    : world_(world),
      size_(size),
      rays_(world.projection.view, size),
      numbers_(size.x, size.y, SampleStep::samples, PixelFormat::r32u),
      resolved_(size.x, size.y, PixelFormat::r32u) {
    std::uint64_t next = 1;
    for (const TracedBatch& batch : world.batches.all()) {
        for (std::size_t i = 0; i < batch.staged->placements.size(); ++i) {
            first_numbers_.push_back(std::uint32_t(next));
            next += batch.mesh().primitive_count();
        }
    }
    if (next > std::numeric_limits<std::uint32_t>::max())
        throw Error(ErrorKind::limit, "a photo is past the limit of 2^32 triangles");
}

PassStats CameraSamples::draw(SampleStep step, const Rect& area, Pipeline& pipeline) {
    step_ = step;
    shift_ = shift_of(step);
    View view = world_.projection.view;
    glm::mat4 to_shifted(1);
    to_shifted[3] = {-2 * shift_.x / float(size_.x), 2 * shift_.y / float(size_.y), 0, 1};
    view.view_to_clip = to_shifted * view.view_to_clip;
    // A sample that is shifted out of its pixel serves the next one.
    const Rect with_border{area.x - 1, area.y - 1, area.width + 1, area.height + 1};
    pass_.reset({.targets = {Target{.image = resolved_.view(), .samples = &numbers_}},
                 .samples = SampleStep::samples,
                 .view = view,
                 .area = with_border.intersect({0, 0, size_.x, size_.y})});
    const std::span<const TracedBatch> batches = world_.batches.all();
    pass_.record_in_parallel(batches.size(), [&](Pass& part, std::size_t index) {
        const TracedBatch& batch = batches[index];
        if (batch.material().shader) return;
        part.draw(batch.mesh(), batch.staged->placements,
                  TriangleNumbers{{}, &first_numbers_[batch.first_placement]}, {.cull = batch.staged->cull});
    });
    return pipeline.run(pass_);
}

bool CameraSamples::is_empty(const Rect& area) const {
    for (int sample = 0; sample < SampleStep::samples; ++sample) {
        const std::span<const std::uint32_t> numbers = numbers_[sample].pixels<std::uint32_t>();
        for (int y = area.y; y < area.bottom(); ++y) {
            const auto row = numbers.subspan(std::size_t(y) * size_.x + area.x, area.width);
            if (std::accumulate(row.begin(), row.end(), 0U, std::bit_or()) != 0) return false;
        }
    }
    return true;
}

void CameraSamples::start_paths(std::span<const PixelPlace> pixels, Wavefront& wave) const {
    constexpr int samples = SampleStep::samples;
    const int count = int(pixels.size()) * samples;
    wave.samples().reset(count);

    std::array<glm::vec2, samples> offsets;
    std::array<const std::uint32_t*, samples> numbers{};
    for (int sample = 0; sample < samples; ++sample) {
        const SampleOffset usual = sample_offset(samples, sample);
        offsets[sample] = glm::vec2(usual.x, usual.y) / float(SampleOffset::per_pixel) + 0.5f + shift_;
        numbers[sample] = numbers_[sample].pixels<std::uint32_t>().data();
    }
    const View& view = world_.projection.view;
    // Several samples share a pixel, so each filters textures over only a part of it.
    const float footprint = 0.6f * 2 / (std::abs(view.view_to_clip[1][1]) * float(size_.y));

    std::size_t last = 0;
    for (int first = 0; first < count; first += lane_count) {
        const Int index = min(Int::iota() + first, count - 1), sample = index & (samples - 1);
        const Int place = gather(pixels.data(), index >> 2);
        const Int x = column_of(place), y = row_of(place);
        const Vec2 offset = gather(offsets.data(), sample);
        const Int from_x = max(x - to_int(offset.x), 0), from_y = max(y - to_int(offset.y), 0);

        std::array<std::int32_t, lane_count> placements{}, triangles{};
        const auto sources = (from_y * size_.x + from_x).lanes();
        for (int lane = 0; lane < lane_count; ++lane) {
            const std::uint32_t number = numbers[lane % samples][sources[lane]];
            placements[lane] = -1;
            if (number == 0) continue;
            if (number < first_numbers_[last] ||
                (last + 1 < first_numbers_.size() && number >= first_numbers_[last + 1]))
                last = std::size_t(std::ranges::upper_bound(first_numbers_, number) - first_numbers_.begin() -
                                   1);
            placements[lane] = std::int32_t(last);
            triangles[lane] = std::int32_t(number - first_numbers_[last]);
        }

        const PixelRays::Ray ray = rays_.through(Vec2(from_x, from_y) + offset);
        const SamplePoint point = SamplePoint::of_pixel(
            x, y, step_.round(), sample + (step_.index - step_.first_of_round()) * samples,
            std::countr_zero(unsigned(step_.steps_in_round() * samples)));
        Paths paths{};
        paths.origin = ray.origin;
        paths.direction = normalize(ray.direction);
        paths.reach = endless_reach;
        paths.throughput = Vec3(1);
        paths.clear = 1;
        paths.density = delta_density;
        (view.is_orthographic() ? paths.width : paths.spread) = footprint;
        paths.state = int(PathKind::seen) | int(looks_behind);
        paths.sample = index;
        paths.reversed_index = point.reversed_index;
        paths.seed = point.seed;
        paths.placement = Int::load(placements.data());
        paths.triangle = Int::load(triangles.data());
        wave.start(paths, Mask::first(count - first));
    }
}

}  // namespace tessera::detail::inline TESSERA_ISA
