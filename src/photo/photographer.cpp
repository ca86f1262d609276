#include "photo/photographer.hpp"

#include <atomic>
#include <chrono>
#include <thread>

#include <tbb/enumerable_thread_specific.h>

#include "loops.hpp"
#include "photo/denoiser.hpp"

namespace tessera::detail::inline TESSERA_ISA {

class Photographer::Work {
public:
    explicit Work(const PhotoSetup& setup)
        : world_(setup),
          camera_(world_, setup.size),
          film_(setup.size),
          picture_(setup.size.x, setup.size.y, PixelFormat::rgba32f),
          step_count_((world_.settings.max_samples + SampleStep::samples - 1) / SampleStep::samples),
          waves_(std::cref(world_)) {}

    PassStats refine(Pipeline& pipeline, const std::function<void(float)>& on_progress) {
        const auto began = std::chrono::steady_clock::now();
        PassStats stats;
        const int first = next_step_, round = SampleStep{first}.round();
        const int end = std::min(first + SampleStep{first}.steps_in_round(), step_count_);
        for (; next_step_ < end; ++next_step_) {
            stats += camera_.draw({next_step_}, wanted_area(), pipeline);
            if (next_step_ == 0) allocate_film();
            take_samples([&](float share) {
                const float of_round = (float(next_step_ - first) + share) / float(end - first);
                if (on_progress) on_progress((float(round) + of_round) / float(round_count()));
            });
        }
        denoise();
        list_wanted();
        if (wanted_.empty()) next_step_ = step_count_;
        if (on_progress) on_progress(done());
        const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - began;
        stats.shade_ms += took.count() - stats.total_ms();
        return stats;
    }

    [[nodiscard]] float done() const {
        return next_step_ == step_count_ ? 1 : float(SampleStep{next_step_}.round()) / float(round_count());
    }
    [[nodiscard]] const Texture& picture() const { return picture_; }

private:
    /// Enough to fill packets after a few bounces, and few enough to stay in a core's cache.
    static constexpr std::size_t pixels_in_wave = 512;

    [[nodiscard]] int round_count() const { return SampleStep{step_count_ - 1}.round() + 1; }

    [[nodiscard]] Rect wanted_area() const {
        if (next_step_ == 0) return {0, 0, film_.size().x, film_.size().y};
        glm::ivec2 low(max_image_size), high(0);
        for (const PixelPlace place : wanted_) {
            const glm::ivec2 pixel(column_of(place), row_of(place));
            low = glm::min(low, pixel);
            high = glm::max(high, pixel);
        }
        return {low.x, low.y, high.x - low.x + 1, high.y - low.y + 1};
    }

    /// After the first step, which tells where there is anything to see.
    void allocate_film() {
        loops::parallel_for(0, film_.block_count(), [&](int block) {
            const Rect area = film_.area_of(block);
            const Rect around = Rect{area.x - 1, area.y - 1, area.width + 2, area.height + 2}.intersect(
                {0, 0, film_.size().x, film_.size().y});
            if (world_.ground || !camera_.is_empty(around)) film_.allocate(block, world_.keeps_unlit_apart);
        });
        list_wanted();
    }

    void list_wanted() {
        wanted_.clear();
        for (int block = 0; block < film_.block_count(); ++block) film_.list_wanted(block, wanted_);
    }

    void take_samples(const std::function<void(float share)>& report) {
        const std::size_t count = (wanted_.size() + pixels_in_wave - 1) / pixels_in_wave;
        const std::thread::id caller = std::this_thread::get_id();
        std::atomic<std::size_t> finished = 0;
        const auto run_wave = [&](const tbb::blocked_range<std::size_t>& range) {
            const std::size_t first = range.begin() * pixels_in_wave;
            const auto pixels =
                std::span(wanted_).subspan(first, std::min(pixels_in_wave, wanted_.size() - first));
            Wavefront& wave = waves_.local();
            camera_.start_paths(pixels, wave);
            wave.run();
            film_.add(pixels, wave.samples());
            const std::size_t so_far = ++finished;
            if (std::this_thread::get_id() == caller) report(float(so_far) / float(count + 1));
        };
        loops::parallel_for(tbb::blocked_range<std::size_t>(0, count), run_wave, tbb::simple_partitioner());
    }

    void denoise() {
        constexpr int tile_size = Denoiser::tile_size;
        const glm::ivec2 tiles = (film_.size() + tile_size - 1) / tile_size;
        const ImageView picture = picture_.view();
        loops::parallel_for(0, tiles.x * tiles.y, [&](int index) {
            const Rect tile{index % tiles.x * tile_size, index / tiles.x * tile_size, tile_size, tile_size};
            denoisers_.local().denoise(film_, tile.intersect({0, 0, film_.size().x, film_.size().y}), world_,
                                       picture);
        });
    }

    World world_;
    CameraSamples camera_;
    Film film_;
    Texture picture_;
    int step_count_;
    int next_step_ = 0;
    /// Block by block, so that a wave's rays start near each other.
    std::vector<PixelPlace> wanted_;
    tbb::enumerable_thread_specific<Wavefront> waves_;
    tbb::enumerable_thread_specific<Denoiser> denoisers_;
};

Photographer::Photographer(const PhotoSetup& setup) {
    check_fields(setup.scene.photo, "the photo");
    work_ = std::make_unique<Work>(setup);
}

Photographer::~Photographer() = default;

PassStats Photographer::refine(Pipeline& pipeline, const std::function<void(float)>& on_progress) {
    return work_->refine(pipeline, on_progress);
}

float Photographer::done() const { return work_->done(); }

const Texture& Photographer::picture() const { return work_->picture(); }

}  // namespace tessera::detail::inline TESSERA_ISA
