#include <algorithm>
#include <cstring>
#include <string>

#include <glm/geometric.hpp>

#include <tessera/error.hpp>
#include <tessera/image/sampling.hpp>

#include "image/lanes/patch_tree.hpp"
#include "loops.hpp"
#include "out_of_memory.hpp"
#include "stack_memory.hpp"

namespace tessera {

/// Fills a map's levels block by block.
class CubeMap::Builder {
public:
    /// `light(face, position)` gives the sharp level at texel centres, counted from the face's corner.
    template <class Light>
    static CubeMap build(int size, Light light) {
        CubeMap map(size);
        const Builder sharp(map, 0);
        sharp.fill([&](int face, int y) {
            for (int x = 0; x < size; x += block_width)
                sharp.write_block(face, x, y, [&](const Vec2& position) { return light(face, position); });
        });
        const detail::PatchTree tree(map);
        loops::parallel_for(1, levels, [&](int level) { Builder(map, level).blur(tree); });
        return map;
    }

private:
    /// The same for every lane count, since a block's texels share their choice of patches.
    static constexpr int block_width = 8;
    static constexpr int block_height = 4;

    Builder(CubeMap& map, int level)
        : first_(&map.texels_[map.starts_[level]]),
          pitch_(map.pitch()),
          size_(map.size(level)),
          level_(level) {}

    /// The border is at -1 and at the size.
    [[nodiscard]] Texel& at(int face, int x, int y) const {
        return first_[(face * (size_ + 2) + y + 1) * pitch_ + x + 1];
    }

    void fill(const std::invocable<int, int> auto& write_row_of_blocks) const {
        const int rows = (size_ + block_height - 1) / block_height;
        loops::parallel_for(0, 6 * rows,
                            [&](int row) { write_row_of_blocks(row / rows, row % rows * block_height); });
        for (int face = 0; face < 6; ++face) fill_border(face);
    }

    template <class Light>
    void write_block(int face, int x, int y, Light light) const {
        constexpr float brightest = 1e12f;  // Sums and squares of it stay finite.
        std::array<std::int32_t, std::size_t{2} * block_width * block_height> words;
        for (int first = 0; first < block_width * block_height; first += lane_count) {
            const Int index = Int::iota() + first;
            const Vec2 position(to_float((index & 7) + x), to_float((index >> 3) + y));
            const Vec3 color = clamp(light(position + 0.5f), 0, brightest);
            const auto upper_half = [](Float value) { return (as_int(value) + 0x8000) & ~0xffff; };
            const std::array<Int, 2> texel{upper_half(color.x) >> 16 | upper_half(color.y),
                                           upper_half(color.z)};
            simd::store_interleaved<2>(texel.data(), &words[std::size_t{2} * first]);
        }
        for (int row = 0; row < std::min(block_height, size_ - y); ++row) {
            std::memcpy(&at(face, x, y + row), &words[std::size_t{2} * block_width * row],
                        std::min(block_width, size_ - x) * sizeof(Texel));
        }
    }

    void blur(const detail::PatchTree& tree) const {
        const float roughness = float(level_) / (levels - 1);
        const float alpha = roughness * roughness;
        // Half a block's diagonal, at the centre of a face, where texels are widest.
        const float reach = glm::length(glm::vec2(block_width - 1, block_height - 1)) / float(size_);
        fill([&](int face, int y) {
            const auto direction = [&](const Vec2& position) {
                return normalize(detail::cube_direction(face, size_, position));
            };
            constexpr std::size_t usual_most = 2048;
            StackMemory<usual_most * sizeof(detail::LightPatch)> memory;
            std::pmr::vector<detail::LightPatch> patches(&memory);
            patches.reserve(usual_most);
            for (int x = 0; x < size_; x += block_width) {
                tree.choose(direction(Vec2(x + block_width / 2, y + block_height / 2))[0], reach, alpha,
                            patches);
                write_block(face, x, y, [&](const Vec2& position) {
                    return detail::mean_under_lobe(patches, direction(position), alpha);
                });
            }
        });
    }

    /// The texel that touches (x, y) of a face from across the edge in the direction `outwards`.
    [[nodiscard]] const Texel& across_edge(int face, int x, int y, const glm::vec3& outwards) const {
        const CubeFace& own = cube_faces[face];
        const auto last = float(size_ - 1);
        // In half texels from the cube's centre. The part along `outwards` does not matter.
        const glm::vec3 point =
            own.forward * last + own.right * (float(2 * x) - last) + own.down * (float(2 * y) - last);
        const CubeFace* other = std::ranges::find(cube_faces, outwards, &CubeFace::forward);
        return at(int(other - cube_faces.data()), int(glm::dot(point, other->right) + last) / 2,
                  int(glm::dot(point, other->down) + last) / 2);
    }

    void fill_border(int face) const {
        const CubeFace& axes = cube_faces[face];
        const int last = size_ - 1;
        for (int i = 0; i < size_; ++i) {
            at(face, -1, i) = across_edge(face, 0, i, -axes.right);
            at(face, size_, i) = across_edge(face, last, i, axes.right);
            at(face, i, -1) = across_edge(face, i, 0, -axes.down);
            at(face, i, size_) = across_edge(face, i, last, axes.down);
        }
        // Three texels meet at a corner of the cube, and their mean stands in for the fourth.
        for (const int y : {-1, size_}) {
            for (const int x : {-1, size_}) {
                const glm::ivec2 inner = glm::clamp(glm::ivec2(x, y), 0, last);
                at(face, x, y) =
                    mean_of({at(face, inner.x, inner.y), at(face, x, inner.y), at(face, inner.x, y)});
            }
        }
    }

    static Texel mean_of(const std::array<Texel, 3>& texels) {
        Texel mean{};
        for (std::size_t channel = 0; channel < mean.size(); ++channel) {
            float sum = 0;
            for (const Texel& texel : texels) sum += std::bit_cast<float>(texel[channel] << 16);
            mean[channel] = std::uint16_t((std::bit_cast<std::uint32_t>(sum / 3) + 0x8000) >> 16);
        }
        return mean;
    }

    Texel* first_;
    int pitch_;
    int size_;
    int level_;
};

CubeMap::CubeMap(int size) {
    if (size < 1 || size > max_size) {
        throw Error("a cube map's faces are " + std::to_string(size) +
                    " texels across; the limit is from 1 to " + std::to_string(max_size));
    }
    // A blurred level needs only about two texels across its lobe.
    sizes_ = {size, size > 64 ? 64 : 32, 32, 16, 16, 16, 16};
    // The blurred levels lie side by side, below the sharp one.
    int blurred_width = 0;
    for (int level = 1; level < levels; ++level) blurred_width += sizes_[level] + 2;
    pitch_ = std::max(size + 2, blurred_width);
    starts_[1] = 6 * (size + 2) * pitch_;
    for (int level = 2; level < levels; ++level) starts_[level] = starts_[level - 1] + sizes_[level - 1] + 2;
    const int count = starts_[1] + 6 * (sizes_[1] + 2) * pitch_;
    texels_ = std::make_unique_for_overwrite<Texel[]>(count);  // NOLINT(*-avoid-c-arrays)
}

CubeMap CubeMap::from_faces(const std::array<const Texture*, 6>& faces) try {
    for (const Texture* face : faces) {
        if (face == nullptr || face->width() != faces[0]->width() || face->height() != face->width())
            throw Error("a cube map needs six square images of one size");
    }
    return Builder::build(faces[0]->width(), [&](int face, const Vec2& position) {
        return fetch(*faces[face], to_int(position.x), to_int(position.y)).rgb();
    });
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

CubeMap CubeMap::from_panorama(const Texture& panorama) try {
    if (const int side = panorama.width(); panorama.height() == 6 * side) {
        return Builder::build(side, [&](int face, const Vec2& position) {
            return fetch(panorama, to_int(position.x), to_int(position.y) + face * side).rgb();
        });
    }
    // No texel is wider than the panorama's, and whole texels make up the patches that are blurred.
    const int size = std::min((panorama.width() / 3 + 64) / 64 * 64, max_size / 2);
    Sampler sampler = Sampler::bilinear();
    sampler.wrap_v = Wrap::clamp;
    return Builder::build(size, [&](int face, const Vec2& position) {
        const Vec3 d = detail::cube_direction(face, size, position);
        const Vec2 uv(fma(atan2(d.x, -d.z), 0.5f / pi, 0.5f), atan2(length(Vec2(d.x, d.z)), d.y) * (1 / pi));
        return sample_level(panorama, uv, 0, sampler).rgb();
    });
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

CubeMap CubeMap::from_function(int size, const std::function<Vec3(const Vec3&)>& light) try {
    return Builder::build(size, [&](int face, const Vec2& position) {
        return light(normalize(detail::cube_direction(face, size, position)));
    });
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
