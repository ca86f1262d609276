#include <tessera/shaders/detail/light_grid.hpp>

namespace tessera::inline TESSERA_ISA {

// The result never falls as the coordinate rises, which is all that culling needs in order to be safe.
TESSERA_INLINE Int LightGrid::slab_of(Float coordinate, int axis) const {
    return round_to_int(clamp((coordinate - origin_[axis]) * slabs_per_unit_[axis], 0, slabs - 1));
}

void LightGrid::build(std::span<const PreparedLight> lights, const Bounds& scene) {
    constexpr int fewest_worth_culling = 4;
    Bounds covered;
    int finite_count = 0;
    for (const PreparedLight& light : lights) {
        if (!light.extent.is_finite()) continue;
        covered.add(light.extent);
        ++finite_count;
    }
    light_count_ = finite_count >= fewest_worth_culling && !scene.empty() ? lights.size() : 0;
    if (light_count_ == 0) return;

    origin_ = glm::max(covered.min, scene.min);
    slabs_per_unit_ = float(slabs - 1) / glm::max(glm::min(covered.max, scene.max) - origin_, 1e-30f);
    words_ = (light_count_ + 63) / 64;
    bits_.assign(set_start(3, begun, 0), 0);
    for (int axis = 0; axis < 3; ++axis) {
        for (std::size_t i = 0; i < lights.size(); ++i) {
            const Bounds& box = lights[i].extent;
            const std::uint64_t bit = std::uint64_t{1} << i % 64;
            bits_[set_start(axis, begun, slab_of(box.min[axis], axis)[0]) + i / 64] |= bit;
            bits_[set_start(axis, not_ended, slab_of(box.max[axis], axis)[0]) + i / 64] |= bit;
        }
        std::uint64_t* rising = &bits_[set_start(axis, begun, 0)];
        std::uint64_t* falling = &bits_[set_start(axis, not_ended, 0)];
        const std::size_t steps = (slabs - 1) * words_;
        for (std::size_t i = 0; i < steps; ++i) rising[i + words_] |= rising[i];
        for (std::size_t i = steps; i-- > 0;) falling[i] |= falling[i + words_];
    }
}

[[gnu::noinline]] void LightGrid::find_sets(const Vec3& position, Nearby& nearby) const {
    const std::array<Int, 3> slab = {slab_of(position.x, 0), slab_of(position.y, 1), slab_of(position.z, 2)};
    for (int axis = 0; axis < 3; ++axis) {
        nearby.sets_[axis] = &bits_[set_start(axis, begun, -simd::least_lane(-slab[axis]))];
        nearby.sets_[3 + axis] = &bits_[set_start(axis, not_ended, simd::least_lane(slab[axis]))];
    }
}

}  // namespace tessera::inline TESSERA_ISA
