#include "scene/lanes/skinning.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>

#include <tessera/error.hpp>
#include <tessera/simd/vec.hpp>

#include "loops.hpp"

namespace tessera {
namespace {

template <class T>
constexpr int words_in = sizeof(T) / sizeof(float);

/// Consecutive vertices, one in each lane. Past the end of their task's range, lanes repeat the last.
class VertexRun {
public:
    TESSERA_INLINE VertexRun(std::size_t first, std::size_t end)
        : first_(first),
          count_(int(std::min<std::size_t>(Float::size, end - first))),
          ends_range_(first + Float::size >= end),
          lane_(min(Int::iota(), count_ - 1)) {}

    /// Four words of each vertex's element. For a vec3, the fourth is junk.
    template <class T>
    [[nodiscard]] TESSERA_INLINE Vec4 load(const T* array, int first_word = 0) const {
        if constexpr (words_in<T> < 4) {
            // The word past the range is another task's, which may be writing it.
            if (ends_range_) {
                std::array<T, Float::size + 1> own{};
                std::copy_n(array + first_, count_, own.begin());
                return gather_vec4(own.data(), lane_ * words_in<T>);
            }
        }
        return gather_vec4(array + first_, lane_ * words_in<T> + first_word);
    }

    template <glm::length_t N>
    TESSERA_INLINE void store(const Vec4& value, std::span<glm::vec<N, float>> array) const {
        const std::array lanes{value.x.lanes(), value.y.lanes(), value.z.lanes(), value.w.lanes()};
        for (int lane = 0; lane < count_; ++lane) {
            for (int axis = 0; axis < N; ++axis) array[first_ + lane][axis] = lanes[axis][lane];
        }
    }

private:
    std::size_t first_;
    int count_;
    bool ends_range_;
    Int lane_;
};

/// The weighted sum of joints' transforms.
class JointBlend {
public:
    TESSERA_INLINE explicit JointBlend(JointPalette palette) : palette_(palette) {}

    TESSERA_INLINE void add(Int joint, Float weight) {
        const Mask pulls = weight != 0;
        if (none(pulls)) return;
        const int joint_count = int(palette_.size()) - 1;
        if (any(pulls & (joint >= joint_count))) {
            throw Error("a vertex is pulled by a joint past the " + std::to_string(joint_count) +
                        " of its skin");
        }
        // The other lanes add zeros, whatever their joint holds, so the early return changes no result.
        const Int word = select(pulls, joint, joint_count) * words_in<glm::mat3x4>;
        for (int row = 0; row < 3; ++row)
            rows_[row] = fma(gather_vec4(palette_.data(), word + 4 * row), weight, rows_[row]);
    }

    [[nodiscard]] TESSERA_INLINE Affine transform() const {
        const auto& [a, b, c] = rows_;
        return {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, {a.w, b.w, c.w}};
    }

private:
    JointPalette palette_;
    std::array<Vec4, 3> rows_{Vec4(0), Vec4(0), Vec4(0)};
};

TESSERA_INLINE Affine blend_joints(const VertexRun& run,
                                   std::span<const std::vector<JointWeights>> joint_weights,
                                   JointPalette palette) {
    JointBlend blend(palette);
    for (const std::vector<JointWeights>& set : joint_weights) {
        const Vec4 joint_pairs = run.load(set.data());
        const Vec4 weights = run.load(set.data(), offsetof(JointWeights, weights) / sizeof(float));
        const std::array pairs{as_int(joint_pairs.x), as_int(joint_pairs.y)};
        const std::array weight{weights.x, weights.y, weights.z, weights.w};
        for (int i = 0; i < 4; ++i) blend.add((pairs[i / 2] >> (i % 2 * 16)) & 0xffff, weight[i]);
    }
    return blend.transform();
}

}  // namespace

void skin_vertices(const VerticesAtRest& rest, std::span<const std::vector<JointWeights>> joint_weights,
                   JointPalette palette, const VertexArrays& out) {
    constexpr std::size_t block_size = 1024;
    loops::parallel_for(std::size_t{0}, rest.positions.size(), block_size, [&](std::size_t begin) {
        const std::size_t end = std::min(begin + block_size, rest.positions.size());
        for (std::size_t first = begin; first < end; first += Float::size) {
            const VertexRun run(first, end);
            const Affine skin = blend_joints(run, joint_weights, palette);
            run.store({skin.point(run.load(rest.positions.data()).xyz()), 0}, out.positions);
            if (!rest.normals.empty())
                run.store({skin.normal(run.load(rest.normals.data()).xyz()), 0}, out.normals);
            if (!rest.tangents.empty()) {
                const Vec4 tangent = run.load(rest.tangents.data());
                run.store({normalize(skin.direction(tangent.xyz())), tangent.w * skin.handedness()},
                          out.tangents);
            }
        }
    });
}

}  // namespace tessera
