// Turns the film into a picture, and finds the pixels that need more samples.
//
// It filters the ratio of the noisy light to its guide, and multiplies by the guide again, so textures, bumps
// and highlights stay sharp while shadows and bounced light are smoothed. The filter is the edge-avoiding
// à-trous wavelet (Dammertz and others, 2010), steered by the variance of the samples (Schied and others,
// 2017): neighbours are averaged only where they differ by no more than their noise explains.
#pragma once

#include <array>
#include <vector>

#include "photo/film.hpp"

namespace tessera::detail::inline TESSERA_ISA {

/// It works on one tile of the picture at a time, and serves one thread.
class Denoiser {
public:
    static constexpr int tile_size = 256;

    /// Writes the tile's light, times its alpha, into an rgba32f picture, and sets FilmPixel::is_wanted.
    void denoise(const Film& film, const Rect& tile, const World& world, const ImageView& picture);

private:
    /// How far apart each pass's taps are. The last two smooth the grid that the widest leave.
    static constexpr std::array steps{1, 2, 4, 7, 13, 2, 1};
    /// In each pass, a squared difference of this many variances takes a tap's weight down to a third.
    static constexpr std::array<float, steps.size()> tolerances{3, 5, 5, 5, 5, 2, 2};
    /// All that the passes can reach from the tile, and 2 for the variance's own blur.
    static constexpr int apron = Film::block_size;
    static constexpr int side = tile_size + 2 * apron;

    /// One number for each pixel of the tile and its apron, with spare ones all around for taps that land
    /// outside.
    class Plane {
    public:
        [[nodiscard]] TESSERA_INLINE Float at(int x, int y) const {
            return Float::load(&values_[index(x, y)]);
        }
        TESSERA_INLINE void set(int x, int y, Float value) { value.store(&values_[index(x, y)]); }

    private:
        static constexpr int spare = 16;
        static constexpr int pitch = side + spare;
        static std::size_t index(int x, int y) { return std::size_t(y + spare + 1) * pitch + x; }

        std::vector<float> values_ = std::vector<float>(std::size_t{side + 2 * spare + 2} * pitch);
    };

    /// A noisy ratio, of N channels.
    template <int N>
    struct Signal {
        /// Passes read one copy and write the other. The last plane of each is the variance.
        std::array<std::array<Plane, N + 1>, 2> copies;
        /// The guide's mean, and its sum over the channels, which is 0 where there is no ratio.
        std::array<Plane, N> guide;
        Plane strength;
    };

    void read(const Film& film, const Rect& tile);
    void read_pixels(const FilmPixel* row, int x, int y);
    template <int N>
    void blur_variance(Signal<N>& signal);
    template <int N>
    void filter(Signal<N>& signal, int pass);
    void write(const Film& film, const Rect& tile, const World& world, const ImageView& picture, int copy);

    /// Calls visit(x, y) for each packet within `reach` of the tile that has a block of film.
    template <class Visit>
    void for_each_packet(int reach, Visit visit) const;

    Signal<3> color_;
    Signal<1> clear_;
    std::array<Plane, 3> normal_;
    Plane distance_, slope_;
    /// The squared error that is left by too few samples of edges and textures.
    Plane aliasing_;
    glm::ivec2 size_{0};
    /// Which blocks of the planes hold any film.
    std::array<std::array<bool, side / Film::block_size>, side / Film::block_size> is_filled_{};
};

}  // namespace tessera::detail::inline TESSERA_ISA
