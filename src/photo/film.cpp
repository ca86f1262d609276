#include "photo/film.hpp"

#include <glm/geometric.hpp>

namespace tessera::detail::inline TESSERA_ISA {
namespace {

int blocks_along(int pixels) { return (pixels + Film::block_size - 1) / Film::block_size; }

void add_sample(FilmPixel& pixel, const Samples& samples, std::size_t sample) {
    const glm::vec4 exact = samples.sum(Layer::exact, sample), noisy = samples.sum(Layer::noisy, sample);
    // A ratio needs something to divide by wherever there is light.
    const glm::vec4 guide = glm::max(samples.sum(Layer::guide, sample), noisy * 0x1p-12f);
    pixel.exact += exact;
    pixel.noisy += noisy;
    pixel.guide += guide;
    pixel.normal += glm::vec3(samples.sum(Layer::normal, sample));
    pixel.count += 1;

    const float peak = std::max({exact.x, exact.y, exact.z});
    pixel.glaring += peak > 1 ? 1.0f : 0.0f;
    pixel.glare += std::max(peak - 1, 0.0f);

    const Samples::Depth& depth = samples.depth(sample);
    pixel.distance += depth.distance;
    pixel.slope += depth.slope;
    pixel.hits += depth.slope > 0 ? 1.0f : 0.0f;

    const glm::vec4 moment = noisy * noisy / glm::max(guide, 1e-12f);
    pixel.color_moment += moment.x + moment.y + moment.z;
    pixel.clear_moment += moment.w;

    const glm::vec4 guess = exact + guide + samples.sum(Layer::unlit, sample);
    const float light = glm::dot(glm::vec3(guess), luminance_weights);
    // The background may have any colour, so it gets a negative lightness, which differs from every
    // surface's.
    const float lightness = std::sqrt(light / (light + 0.5f)) - 0.5f * guess.w;
    pixel.lightness += lightness;
    pixel.lightness_squared += lightness * lightness;
}

}  // namespace

Film::Film(glm::ivec2 size)
    : size_(size),
      blocks_across_(blocks_along(size.x)),
      blocks_(std::size_t(blocks_across_) * blocks_along(size.y)) {}

Rect Film::area_of(int block) const {
    return Rect{block % blocks_across_ * block_size, block / blocks_across_ * block_size, block_size,
                block_size}
        .intersect({0, 0, size_.x, size_.y});
}

void Film::allocate(int block, bool keeps_unlit) {
    Block& made = *(blocks_[block] = std::make_unique<Block>());
    for (FilmPixel& pixel : made.pixels) pixel.is_wanted = 1;
    if (keeps_unlit) made.unlit.assign(made.pixels.size(), glm::vec4(0));
}

void Film::list_wanted(int block, std::vector<PixelPlace>& pixels) const {
    if (!blocks_[block]) return;
    const Rect area = area_of(block);
    for (int y = area.y; y < area.bottom(); ++y) {
        for (int x = area.x; x < area.right(); ++x) {
            if (blocks_[block]->pixels[Block::index_of(x, y)].is_wanted != 0)
                pixels.push_back(pixel_place(x, y));
        }
    }
}

void Film::add(std::span<const PixelPlace> pixels, const Samples& samples) {
    std::size_t sample = 0;
    for (const PixelPlace place : pixels) {
        const int x = column_of(place), y = row_of(place);
        Block& block = *block_at(x, y);
        const std::size_t index = Block::index_of(x, y);
        for (int i = 0; i < SampleStep::samples; ++i, ++sample) {
            add_sample(block.pixels[index], samples, sample);
            if (!block.unlit.empty()) block.unlit[index] += samples.sum(Layer::unlit, sample);
        }
    }
}

}  // namespace tessera::detail::inline TESSERA_ISA
