// Light culling. Space is cut into slabs along each axis, and each slab has two bit sets: the lights whose
// box has begun by that slab, and those whose box has not yet ended. The lights that overlap the box around a
// packet of pixels are then the AND of six sets.
// It is in world space, so it serves every view, and vertices too.
//
// A light is left out only where it would add exactly nothing, so culling never changes a picture.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <vector>

#include <tessera/shaders/prepared_light.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

class LightGrid {
public:
    /// A queue of lights, by their index.
    class Nearby {
    public:
        [[nodiscard]] bool empty() const { return bits_ == 0; }
        TESSERA_INLINE std::size_t take() {
            const std::size_t index = 64 * word_ + std::countr_zero(bits_);
            bits_ &= bits_ - 1;
            skip_empty_words();
            return index;
        }

    private:
        friend LightGrid;

        /// Bit i of word w stands for light 64 w + i.
        [[nodiscard]] TESSERA_INLINE std::uint64_t word(std::size_t w) const {
            if (sets_[0] == nullptr)
                return ~std::uint64_t{0} >> (64 - std::min<std::size_t>(count_ - 64 * w, 64));
            return sets_[0][w] & sets_[1][w] & sets_[2][w] & sets_[3][w] & sets_[4][w] & sets_[5][w];
        }
        TESSERA_INLINE void skip_empty_words() {
            while (bits_ == 0 && 64 * (word_ + 1) < count_) bits_ = word(++word_);
        }

        std::size_t count_ = 0;
        std::size_t word_ = 0;
        std::uint64_t bits_ = 0;
        std::array<const std::uint64_t*, 6> sets_{};
    };

    /// Slabs are spent on the part of `scene` that lights with a finite reach cover. With only a few such
    /// lights, nothing is culled.
    void build(std::span<const PreparedLight> lights, const Bounds& scene);

    /// The lights that may reach any of the positions. If the grid was not built for `light_count` lights, it
    /// gives them all.
    [[nodiscard]] TESSERA_INLINE Nearby near(const Vec3& position, std::size_t light_count) const {
        Nearby nearby;
        nearby.count_ = light_count;
        if (light_count == 0) return nearby;
        if (light_count == light_count_) find_sets(position, nearby);
        nearby.bits_ = nearby.word(0);
        nearby.skip_empty_words();
        return nearby;
    }

private:
    static constexpr int slabs = 256;
    enum Side : std::uint8_t { begun, not_ended };

    [[nodiscard]] Int slab_of(Float coordinate, int axis) const;
    [[nodiscard]] std::size_t set_start(int axis, Side side, int slab) const {
        return std::size_t((axis * 2 + side) * slabs + slab) * words_;
    }
    void find_sets(const Vec3& position, Nearby& nearby) const;

    std::size_t light_count_ = 0;
    std::size_t words_ = 0;
    glm::vec3 origin_{0};
    glm::vec3 slabs_per_unit_{0};
    std::vector<std::uint64_t> bits_;
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
