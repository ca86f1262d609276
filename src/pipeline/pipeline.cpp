// A pass runs in two parallel stages: the geometry stage sorts meshlets into bins (binning.hpp),
// then the tile stage draws each tile from start to finish (tile_renderer.hpp).
#include <atomic>
#include <chrono>
#include <utility>

#include <tbb/task_arena.h>

#include <tessera/error.hpp>
#include <tessera/pipeline/pass_runner.hpp>
#include <tessera/simd/cpu.hpp>

#include "image/on_demand.hpp"
#include "loops.hpp"
#include "pipeline/arena.hpp"
#include "pipeline/tile_renderer.hpp"

namespace tessera::inline TESSERA_ISA {

using detail::Bins;
using detail::TileShape;

class Pipeline::Workers {
public:
    explicit Workers(int threads) : arena_(threads) {}

    enum class Run : std::uint8_t { plain, rehearsal, after_rehearsal };

    PassStats run(const Pass& pass, Run kind) {
        return arena_.execute([&] { return run_stages(pass, kind); });
    }

    std::vector<FragmentReport> inspect(const Pass& pass, const Rect& pixel) {
        start(pass, 1);
        bin_meshlets(pass, pixel);
        const int bin = (pixel.y >> grid_.shift) * grid_.columns + (pixel.x >> grid_.shift);
        const glm::ivec2 corner = glm::ivec2(pixel.x, pixel.y) / smallest_tile * smallest_tile;
        const TileShape shape{corner, row_shift_of(smallest_tile), pass.setup().samples, pixel};
        std::vector<FragmentReport> reports;
        bin_reads(pass);
        draw_tile(pass, {bin, shape}, *workers_[0], {.reports = &reports});
        return reports;
    }

private:
    struct Worker {
        Bins bins;
        detail::TileRenderer tiles;
        PassStats stats;
    };
    struct TileJob {
        int bin;
        TileShape shape;
        std::uint64_t weight = 0;
    };
    struct Rehearsal {
        /// Null unless it was finished.
        const Pass* pass = nullptr;
        std::size_t draw_count = 0;
        std::vector<TileJob> jobs;
        /// One for each job, and maybe spare ones.
        std::vector<detail::RehearsedTile> tiles;
    };
    static constexpr int smallest_tile = 16;

    static int row_shift_of(int tile_size) {
        return std::countr_zero(unsigned(tile_size / detail::block_size));
    }

    PassStats run_stages(const Pass& pass, Run kind) {
        using Clock = std::chrono::steady_clock;
        const Clock::time_point began = Clock::now();
        start(pass, tbb::this_task_arena::max_concurrency());
        if (kind == Run::after_rehearsal) {
            if (std::exchange(rehearsal_.pass, nullptr) != &pass ||
                rehearsal_.draw_count != pass.draws().size())
                throw Error("this pass is not the one that was last rehearsed");
            jobs_.swap(rehearsal_.jobs);
        } else {
            bin_reads(pass);
            bin_meshlets(pass, pass.area());
            plan_tiles(pass);
        }
        const Clock::time_point binned = Clock::now();
        if (kind == Run::rehearsal) {
            rehearse_tiles(pass);
        } else {
            draw_tiles(pass, kind);
        }

        PassStats stats;
        for (const auto& worker : active()) stats += worker->stats;
        const double tile_ms = std::chrono::duration<double, std::milli>(Clock::now() - binned).count();
        const double to_wall_time = stats.total_ms() > 0 ? tile_ms / stats.total_ms() : 0;
        for (double* stage : {&stats.raster_ms, &stats.shade_ms, &stats.finish_ms}) *stage *= to_wall_time;
        stats.cull_ms = std::chrono::duration<double, std::milli>(binned - began).count();
        if (kind != Run::after_rehearsal) stats.primitives_submitted = pass.primitive_count();
        return stats;
    }

    void rehearse_tiles(const Pass& pass) {
        if (pass.setup().depth_reads) throw Error("a pass with depth reads cannot be rehearsed");
        rehearsal_.pass = nullptr;
        rehearsal_.tiles.resize(std::max(rehearsal_.tiles.size(), jobs_.size()));
        draw_tiles(pass, Run::rehearsal);
        rehearsal_.jobs.swap(jobs_);
        rehearsal_.draw_count = pass.draws().size();
        rehearsal_.pass = &pass;
    }

    /// If textures that load on demand lacked texels, the tiles are drawn again once those are loaded. A pass
    /// that keeps a target would draw over its own first try, so its lookups wait for their texels instead.
    void draw_tiles(const Pass& pass, Run kind) {
        const PassSetup& setup = pass.setup();
        const bool is_repeatable = std::ranges::none_of(setup.targets, &Target::is_kept) &&
                                   !setup.depth.is_kept() && !setup.stencil.is_kept();
        detail::draw_with_all_texels(is_repeatable, [&](detail::TextureMisses* misses) {
            for (const auto& worker : active()) worker->stats = {};
            distribute(jobs_.size(), [&](Worker& worker, std::size_t job) {
                const detail::TextureMisses::Scope scope(misses);
                draw_tile(pass, jobs_[job], worker,
                          {.rehearse_into = kind == Run::rehearsal ? &rehearsal_.tiles[job] : nullptr,
                           .rehearsed = kind == Run::after_rehearsal ? &rehearsal_.tiles[job] : nullptr});
            });
        });
    }

    void start(const Pass& pass, int worker_count) {
        active_count_ = worker_count;
        while (workers_.size() < active_count_) workers_.push_back(std::make_unique<Worker>());
        grid_ = detail::BinGrid(pass, worker_count);
        for (const auto& worker : active()) worker->bins.reset(grid_);
    }

    [[nodiscard]] std::span<const std::unique_ptr<Worker>> active() const {
        return std::span(workers_).first(active_count_);
    }

    /// Calls work(worker, job) for each job, starting them in order. Memory belongs to the task and not
    /// to the thread, so it is safe in any arena.
    template <class Work>
    void distribute(std::size_t job_count, Work work) {
        std::atomic<std::size_t> next = 0;
        const auto serve = [&](std::size_t worker) {
            for (std::size_t job = 0; (job = next.fetch_add(1, std::memory_order_relaxed)) < job_count;)
                work(*workers_[worker], job);
        };
        const std::size_t tasks = std::min(active_count_, job_count);
        if (tasks <= 1) return serve(0);
        loops::parallel_for(std::size_t{0}, tasks, serve, tbb::simple_partitioner());
    }

    void bin_meshlets(const Pass& pass, const Rect& area) {
        const auto draws = pass.draws();
        const auto pieces_in = [](const detail::Draw& draw) {
            return draw.meshlet_count / Bins::meshlets_per_piece + 1;
        };
        piece_ends_.clear();
        std::size_t total = 0;
        for (const detail::Draw& draw : draws) {
            const bool shows = !pass.area_of(draw).intersect(area).empty();
            if (shows) total += pieces_in(draw) * draw.instances.count;
            piece_ends_.push_back(total);
        }
        const std::size_t per_job = total / (32 * active_count_) + 1;
        distribute((total + per_job - 1) / per_job, [&](Worker& worker, std::size_t job) {
            std::size_t piece = job * per_job;
            auto draw = std::uint32_t(std::ranges::upper_bound(piece_ends_, piece) - piece_ends_.begin());
            for (const std::size_t end = std::min(piece + per_job, total); piece < end; ++piece) {
                while (piece >= piece_ends_[draw]) ++draw;
                const std::size_t within = piece - (draw > 0 ? piece_ends_[draw - 1] : 0);
                const std::size_t pieces = pieces_in(draws[draw]);
                worker.bins.add_piece(pass, pass.area_of(draws[draw]).intersect(area), draw,
                                      std::uint32_t(within / pieces), within % pieces);
            }
        });
    }

    void bin_reads(const Pass& pass) {
        const std::optional<DepthReads>& reads = pass.setup().depth_reads;
        if (!reads) return;
        reads_by_bin_.resize(std::max<std::size_t>(reads_by_bin_.size(), grid_.count()));
        for (std::vector<DepthRead>& bin : reads_by_bin_) bin.clear();
        for (const DepthRead& read : reads->squares) {
            const Rect square = pass.area().intersect({read.x, read.y, reads->size, reads->size});
            if (!square.empty())
                grid_.for_each_bin(square, [&](int bin) { reads_by_bin_[bin].push_back(read); });
        }
    }

    /// A guess at a bin's cost, in pixels shaded.
    [[nodiscard]] std::uint64_t weight_of(int bin) const {
        std::uint64_t meshlets = 0;
        for (const auto& worker : active()) meshlets += worker->bins.count_in(bin);
        const std::uint64_t pixels = 1 << (2 * grid_.shift);
        return meshlets > 0 ? pixels + 64 * meshlets : pixels / 16;
    }

    /// One job a bin, except that a bin with a large share of the work is cut into smaller tiles.
    void plan_tiles(const Pass& pass) {
        std::uint64_t total = 0;
        for (int bin = 0; bin < grid_.count(); ++bin) total += weight_of(bin);
        const std::uint64_t fair_share = active_count_ > 1 ? total / (4 * active_count_) : total;
        jobs_.clear();
        for (int bin = 0; bin < grid_.count(); ++bin) {
            if (pass.setup().depth_reads && reads_by_bin_[bin].empty()) continue;
            const int bin_size = 1 << grid_.shift;
            int size = bin_size;
            std::uint64_t weight = weight_of(bin);
            for (; weight > fair_share && size > smallest_tile; weight /= 4) size /= 2;
            for (int y = 0; y < bin_size; y += size) {
                for (int x = 0; x < bin_size; x += size) {
                    const glm::ivec2 corner =
                        glm::ivec2(bin % grid_.columns, bin / grid_.columns) * bin_size + glm::ivec2(x, y);
                    const Rect area = pass.area().intersect({corner.x, corner.y, size, size});
                    const int row_shift = row_shift_of(size);
                    if (!area.empty())
                        jobs_.push_back({bin, {corner, row_shift, pass.setup().samples, area}, weight});
                }
            }
        }
        // Heavy tiles start first, so that none is left running alone at the end. Similar ones keep
        // their neighbours, whose textures are still in the cache.
        std::ranges::sort(jobs_, {}, [](const TileJob& job) {
            return std::tuple(std::countl_zero(job.weight), job.bin, job.shape.corner.y, job.shape.corner.x);
        });
    }

    void draw_tile(const Pass& pass, const TileJob& job, Worker& worker, detail::TileOptions options) {
        if (options.rehearsed == nullptr) {
            worker.tiles.meshlets().clear();
            for (const auto& source : active())
                source->bins.collect(job.bin, job.shape.area, worker.tiles.meshlets());
        }
        if (pass.setup().depth_reads) options.reads = reads_by_bin_[job.bin];
        worker.tiles.render(pass, job.shape, worker.stats, options);
    }

    detail::Arena arena_;
    std::vector<std::unique_ptr<Worker>> workers_;
    std::size_t active_count_ = 0;
    detail::BinGrid grid_;
    std::vector<std::size_t> piece_ends_;
    std::vector<TileJob> jobs_;
    std::vector<std::vector<DepthRead>> reads_by_bin_;
    Rehearsal rehearsal_;
};

Pipeline::Pipeline(int threads) {
    require_supported_cpu();
    workers_ = std::make_unique<Workers>(threads);
}

Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline& Pipeline::operator=(Pipeline&&) noexcept = default;
Pipeline::~Pipeline() = default;

PassStats Pipeline::run(const Pass& pass) { return workers_->run(pass, Workers::Run::plain); }
PassStats Pipeline::rehearse(const Pass& pass) { return workers_->run(pass, Workers::Run::rehearsal); }
PassStats Pipeline::run_rehearsed(const Pass& pass) {
    return workers_->run(pass, Workers::Run::after_rehearsal);
}

std::vector<FragmentReport> Pipeline::inspect(const Pass& pass, int x, int y) {
    const Rect pixel{x, y, 1, 1};
    if (pass.area().intersect(pixel).empty()) throw Error("the pixel to inspect is outside the pass");
    return workers_->inspect(pass, pixel);
}

}  // namespace tessera::inline TESSERA_ISA
