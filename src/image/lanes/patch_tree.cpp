#include "image/lanes/patch_tree.hpp"

#include <algorithm>

#include <glm/geometric.hpp>

#include "loops.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

/// How hard light pulls a patch's direction towards itself. Solid angle counts a little, so that a black
/// patch has a direction too.
template <class Color, class Number>
Number patch_pull(const Color& power, Number solid_angle) {
    return power.x + power.y + power.z + solid_angle * 1e-6f;
}

/// Fills a packet of patches, from `first` in a face that is `size` patches across.
void gather_leaves(const CubeMap& map, int face, int size, int first, LightPatch* patches) {
    const int steps = (map.size() + size - 1) / size;
    const Int index = Int::iota() + first;
    const Vec2 corner =
        Vec2(to_float(index & (size - 1)), to_float(index >> std::countr_zero(unsigned(size)))) * steps;
    const float texel = 2 / float(size * steps);
    Vec3 pulled(0);
    Vec3 power(0);
    Float solid_angle = 0;
    for (int y = 0; y < steps; ++y) {
        for (int x = 0; x < steps; ++x) {
            const Vec3 through = cube_direction(face, size * steps, corner + Vec2(x, y) + 0.5f);
            const Float nearness = 1 / length(through);
            const Float angle = square(nearness * texel) * nearness;
            const Vec3 light = sample(map, through) * angle;
            pulled = fma(through, nearness * patch_pull(light, angle), pulled);
            power += light;
            solid_angle += angle;
        }
    }
    const Vec3 direction = normalize(pulled);
    for (int lane = 0; lane < std::min(lane_count, size * size - first); ++lane) {
        patches[first + lane] = {direction[lane], solid_angle[lane], power[lane]};
    }
}

/// Joins each square of four patches, to leave faces `size` across.
void merge_patches(const LightPatch* children, int size, LightPatch* parents) {
    for (int index = 0; index < 6 * size * size; ++index) {
        LightPatch& parent = parents[index];
        for (const int offset : {0, 1, 2 * size, 2 * size + 1}) {
            const LightPatch& child = children[index / size * 4 * size + index % size * 2 + offset];
            parent.direction += child.direction * patch_pull(child.power, child.solid_angle);
            parent.solid_angle += child.solid_angle;
            parent.power += child.power;
        }
        parent.direction = glm::normalize(parent.direction);
    }
}

}  // namespace

PatchTree::PatchTree(const CubeMap& map)
    : leaf_size_(std::clamp(int(std::bit_ceil(unsigned(map.size()))), 2 * root_size, max_leaf_size)),
      patches_(start_of(2 * leaf_size_)) {
    const int per_face = leaf_size_ * leaf_size_;
    loops::parallel_for(0, 6, [&](int face) {
        loops::parallel_for(0, per_face, lane_count, [&](int first) {
            gather_leaves(map, face, leaf_size_, first, &patches_[start_of(leaf_size_) + face * per_face]);
        });
    });
    for (int size = leaf_size_ / 2; size >= root_size; size /= 2)
        merge_patches(&patches_[start_of(2 * size)], size, &patches_[start_of(size)]);
}

struct PatchTree::Search {
    glm::vec3 center;
    float reach;
    /// The angle within which the lobe changes little.
    float lobe_width;
    std::pmr::vector<LightPatch>* chosen;
};

void PatchTree::choose(const glm::vec3& center, float reach, float alpha,
                       std::pmr::vector<LightPatch>& chosen) const {
    chosen.clear();
    const Search search{center, reach, std::min(1.3f * alpha, 0.6f), &chosen};
    for (int row = 0; row < 6 * root_size; ++row) {
        for (int column = 0; column < root_size; ++column) descend(search, root_size, column, row);
    }
}

void PatchTree::descend(const Search& search, int size, int column, int row) const {
    const LightPatch& patch = patches_[start_of(size) + row * size + column];
    // A patch passes for a point if the lobe, or the way to it, is twice as wide.
    const float clearance = 2 * 2 / float(size);
    const float limit = search.reach + clearance;
    const glm::vec3 offset = patch.direction - search.center;
    if (size == leaf_size_ || search.lobe_width > clearance || glm::dot(offset, offset) > limit * limit) {
        if (glm::dot(patch.direction, search.center) > -search.reach) search.chosen->push_back(patch);
        return;
    }
    for (int child = 0; child < 4; ++child)
        descend(search, 2 * size, 2 * column + child % 2, 2 * row + child / 2);
}

Vec3 mean_under_lobe(std::span<const LightPatch> patches, const Vec3& normal, float alpha) {
    // With the eye on the normal, (N.H)^2 is (1 + N.L) / 2, so GGX's denominator is linear in N.L.
    const float slope = (alpha * alpha - 1) / 2;
    Vec3 sum(0);
    Float total = 0;
    for (const LightPatch& patch : patches) {
        const Float cosine = max(dot(normal, patch.direction), 0);
        const Float weight = cosine / square(fma(cosine, slope, 1 + slope));
        sum = fma(Vec3(patch.power), weight, sum);
        total = fma(weight, patch.solid_angle, total);
    }
    return sum / total;
}

}  // namespace tessera::detail::inline TESSERA_ISA
