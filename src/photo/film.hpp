// The sums of each pixel's samples, in blocks that exist only where the picture shows something.
#pragma once

#include <memory>

#include "photo/camera_samples.hpp"

namespace tessera::detail::inline TESSERA_ISA {

struct FilmPixel {
    /// As Layer says.
    glm::vec4 exact, noisy, guide;
    glm::vec3 normal;
    float count;
    /// The sums of Samples::Depth, and how many samples had one.
    float distance, slope, hits;
    /// The sums of noisy^2 / guide, over the colours and for w, from which the ratio's variance follows.
    float color_moment, clear_moment;
    /// The sums of each sample's perceived brightness without its noise, and of the square of that. Their
    /// variance is high at edges and in fine textures.
    float lightness, lightness_squared;
    /// How many samples' exact light is brighter than white, and the sum of how much.
    float glaring, glare;
    /// 1 while the pixel needs more samples.
    float is_wanted;
};

class Film {
public:
    static constexpr int block_size = 32;

    struct Block {
        std::array<FilmPixel, std::size_t{block_size} * block_size> pixels{};
        /// Layer::unlit, if that is in use.
        std::vector<glm::vec4> unlit;

        [[nodiscard]] static std::size_t index_of(int x, int y) {
            return std::size_t(y % block_size) * block_size + x % block_size;
        }
    };

    explicit Film(glm::ivec2 size);

    [[nodiscard]] glm::ivec2 size() const { return size_; }
    [[nodiscard]] int block_count() const { return int(blocks_.size()); }
    [[nodiscard]] Rect area_of(int block) const;
    /// Null where there is nothing but the background.
    [[nodiscard]] Block* block_at(int x, int y) const {
        return blocks_[std::size_t(y / block_size) * blocks_across_ + x / block_size].get();
    }

    /// Makes a block, all of whose pixels are wanted.
    void allocate(int block, bool keeps_unlit);
    /// Adds the block's pixels that are wanted to the list.
    void list_wanted(int block, std::vector<PixelPlace>& pixels) const;
    /// Adds the samples that CameraSamples::start_paths numbered.
    void add(std::span<const PixelPlace> pixels, const Samples& samples);

private:
    glm::ivec2 size_;
    int blocks_across_;
    std::vector<std::unique_ptr<Block>> blocks_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
