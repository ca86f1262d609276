// Textures that hold only the texels which shaders have asked for. docs/architecture.md gives the outline.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include <tessera/image/texture.hpp>

namespace tessera::detail {

/// The texels that one reading of a source kept. They never change, so any thread may use them without a
/// lock.
struct LoadedTexels {
    /// The levels from `first_whole_level` on lie where they do in any texture, and can be sampled as usual.
    /// Of the finer ones it has single blocks, below those.
    Texture texture;
    int first_whole_level = 0;
    /// For each block of each level, the index of its top-left texel, or -1 if it was not kept. A single
    /// block is kept with the next column and row, so that any 2 x 2 texels that start in it lie
    /// together.
    std::vector<std::int32_t> block_starts;
    /// A hash of block_starts, never 0. A material's maps mostly keep the same blocks, and can share
    /// addresses.
    std::size_t block_layout = 0;
};

class OnDemandTexels {
public:
    /// Each level is cut into square blocks, which are numbered row by row and level by level.
    static constexpr int block_shift = 5;
    static constexpr int block_size = 1 << block_shift;

    OnDemandTexels(TextureSource source, int levels);

    [[nodiscard]] const Texture::LevelTable& first_blocks() const { return first_blocks_; }
    /// Null until the source has been read. What it points to stays valid as long as this object does.
    [[nodiscard]] const LoadedTexels* latest() const { return latest_.load(std::memory_order_acquire); }

    void want_block(int block) {
        // Reading first keeps the cache line shared between threads.
        if (!wanted_[block].load(std::memory_order_relaxed))
            wanted_[block].store(true, std::memory_order_relaxed);
    }
    /// For a lookup that lacks blocks, once it has said which. Under a TextureMisses::Scope it only notes the
    /// texture there, and returns null. Otherwise it waits for them.
    const LoadedTexels* report_miss();
    /// Reads the source again, unless every wanted block is there.
    void load_wanted();
    /// Loads that level whole, if need be.
    const Texture& with_level(int level);

    [[nodiscard]] bool is_see_through();
    /// The memory that the texels loaded so far take.
    [[nodiscard]] std::size_t bytes_held() const { return bytes_held_; }
    [[nodiscard]] std::int64_t texel_count() const { return std::int64_t{source_.width} * source_.height; }

private:
    /// The caller holds the mutex.
    [[nodiscard]] int finest_missing_level() const;
    [[nodiscard]] int choose_first_whole_level() const;
    void load(int first_whole_level);
    [[nodiscard]] std::unique_ptr<const LoadedTexels> read_source(int first_whole_level) const;
    template <class Job>
    void with_stand_in_on_failure(const Job& job);

    int levels_;
    /// One more than there are levels, so that the last is the number of blocks.
    Texture::LevelTable first_blocks_{};
    std::vector<std::atomic<bool>> wanted_;
    std::atomic<const LoadedTexels*> latest_ = nullptr;
    std::atomic<std::size_t> bytes_held_ = 0;

    std::mutex mutex_;
    TextureSource source_;
    /// Earlier ones are kept, since another thread may still be sampling them.
    std::vector<std::unique_ptr<const LoadedTexels>> loaded_;
    std::optional<bool> is_see_through_;
};

/// The textures that lacked texels while something was drawn. Drawing it once to find them all, loading them
/// in parallel and drawing it again is far quicker than waiting for each as it is met.
class TextureMisses {
public:
    /// While it lasts, a lookup on this thread that lacks texels gives a placeholder, and is noted in
    /// `misses`. With null, such a lookup waits for its texels, as it does outside any scope.
    class Scope {
    public:
        explicit Scope(TextureMisses* misses);
        Scope(const Scope&) = delete;
        Scope& operator=(const Scope&) = delete;
        ~Scope();

    private:
        friend OnDemandTexels;

        TextureMisses* misses_;
        Scope* outer_;
        /// Those that this scope has passed on already.
        std::vector<const OnDemandTexels*> noted_;
    };

    /// Loads what was missed, and forgets it. False if there was nothing, and so the drawing is right.
    bool load();

private:
    friend OnDemandTexels;

    std::mutex mutex_;
    std::vector<OnDemandTexels*> textures_;
};

/// Calls `draw(misses)` until it has had every texel that it asked for. Each of its threads must work inside
/// a Scope of that pointer. Unless `is_repeatable`, it is called only once.
template <class Draw>
void draw_with_all_texels(bool is_repeatable, const Draw& draw) {
    // A placeholder can hide a lookup: that of a cut-out's other maps, or one whose place depends on a texel.
    constexpr int most_trials = 4;
    TextureMisses misses;
    for (int trial = 0; is_repeatable && trial < most_trials; ++trial) {
        draw(&misses);
        if (!misses.load()) return;
    }
    draw(nullptr);
}

}  // namespace tessera::detail
