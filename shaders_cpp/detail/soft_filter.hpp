// Wide percentage-closer filtering (Reeves, Salesin and Cook, 1987):
// the share of nearby texels that light a point.
//
// A wide filter on a sloping surface would find that surface itself in the way. So each texel is compared
// with the depth that the receiver's plane has at that texel (Isidoro, "Shadow Mapping: GPU-based Tips and
// Techniques", 2006), wherever that is closer to the light.
#pragma once

#include <vector>

#include <tessera/image/texture.hpp>
#include <tessera/pipeline/draw_state.hpp>
#include <tessera/shaders/light.hpp>
#include <tessera/simd/lanes.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

class SoftFilter {
public:
    static constexpr int least_size = 16;

    /// False if sample_compare does all that the settings ask.
    static bool is_needed(const ShadowSettings& settings);
    /// The filter reads no texel farther than this from its point.
    static int reach_of(const ShadowSettings& settings);

    /// Points to a square r32f texture, at least least_size and two reaches wide,
    /// and surveys its drawn area.
    void set(Texture& depths, const Rect& drawn, const ShadowSettings& settings);

    [[nodiscard]] bool follows_receiver() const { return follows_receiver_; }

    /// `point` has texture coordinates and depth, and `slope` the receiver's change in depth per texel.
    /// Lanes that are not `wanted` get 1.
    [[nodiscard]] Float visibility(const Vec3& point, const Vec2& slope, Mask wanted) const;

private:
    /// A lower and an upper bound on all the depths that the points of one block can read. They show most
    /// points to be wholly lit or wholly dark, without filtering. The upper bound is a sloping plane, since a
    /// level one would lie in front of much of a lit floor that slopes.
    struct Block {
        float farthest;
        /// No texel is closer than this plane, whose coordinates start at the block's corner.
        float closest, slope_x, slope_y;
    };
    /// A point in texels, with its plane.
    struct Receiver {
        Vec2 place;
        Float depth;
        Vec2 slope;
    };
    static constexpr int block_shift = 4;
    static constexpr int block_size = 1 << block_shift;

    [[nodiscard]] Block survey(const Rect& block, const Rect& drawn) const;
    [[nodiscard]] Float hidden_at(const Receiver& receiver, const Vec2& tap) const;
    [[nodiscard]] Float hidden_in_disc(const Receiver& receiver) const;

    const Texture* depths_ = nullptr;
    const float* texels_ = nullptr;
    int size_ = 0, pitch_ = 0, reach_ = 0, box_ = 0, blocks_across_ = 0;
    bool follows_receiver_ = true;
    /// Offsets in texels; empty for a box.
    std::vector<glm::vec2> disc_;
    std::vector<Block> blocks_;
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
