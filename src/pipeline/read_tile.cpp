#include "pipeline/read_tile.hpp"

#include <limits>

#include "pipeline/block_copy.hpp"

namespace tessera::detail::inline TESSERA_ISA {

std::pair<std::int32_t, std::int32_t> ReadTile::first_and_end(const Rect& pixels) const {
    const std::int32_t first = pack_halves(pixels.x - shape_.corner.x, pixels.y - shape_.corner.y);
    return {first, first + pack_halves(pixels.width, pixels.height)};
}

void ReadTile::begin(const TileShape& shape, std::span<const DepthRead> reads, int size,
                     const ImageView& image, DepthTile& depth) {
    shape_ = shape;
    all_.boxes.clear();
    all_.depths.clear();
    block_rows_ = {};
    depth.begin(shape, {.clear = glm::vec4(std::numeric_limits<float>::infinity())});
    for (const DepthRead& read : reads) {
        const Rect square = shape.area.intersect({read.x, read.y, size, size});
        if (square.empty()) continue;
        // `store` would otherwise wait for each of these scattered lines in turn.
        for (int y = square.y; y < square.bottom(); ++y)
            __builtin_prefetch(image.row<float>(y) + square.x, 1, 2);
        const auto [first, end] = first_and_end(square);
        const BlockFloat wanted = max(BlockFloat(read.depth), 0);
        all_.boxes.push_back(read_word(first, end));
        all_.depths.push_back(read.depth);
        shape.for_each_block(square, [&](int column, int row, std::uint32_t pixels) {
            float* stored = depth.depths() + depth.offset_of(shape.block_at(column, row), 0);
            const BlockFloat before = BlockFloat::load(stored);
            select(BlockMask::from_bits(pixels), min(wanted, before), before).store(stored);
            block_rows_[row] |= 1U << column;
            return true;
        });
    }
    // `narrow_to` loads whole packets.
    BlockInt(0).store(all_.boxes.room_for(block_pixels));
    BlockFloat(0).store(all_.depths.room_for(block_pixels));
}

bool ReadTile::hides(const DepthTile& depth, const BlockRect& blocks, float nearest) const {
    // Two rows of blocks share a word, which halves the loops whose ends cannot be predicted.
    constexpr int columns = max_blocks_across;
    const std::uint32_t in_box = ~0U >> (columns - blocks.columns) << blocks.column;
    for (int row = blocks.row, end = row + blocks.rows; row < end; row += 2) {
        const std::uint64_t below = row + 1 < end ? block_rows_[row + 1] & in_box : 0;
        for (const int bit : SetBits((block_rows_[row] & in_box) | below << columns)) {
            const int block = shape_.block_at(bit % columns, row + bit / columns);
            if (any(BlockFloat::load(depth.depths() + sample_index(block, 1, 0)) <= nearest)) return false;
        }
    }
    return true;
}

bool ReadTile::narrow_to(const BinnedMeshlet& meshlet) {
    const auto [first, end] = first_and_end(meshlet.rect().intersect(shape_.area));
    const BlockInt box = box_word(first, end);
    const int count = int(all_.boxes.size());
    narrowed_.boxes.clear();
    narrowed_.depths.clear();
    std::int32_t* const boxes = narrowed_.boxes.room_for(count + block_pixels);
    float* const depths = narrowed_.depths.room_for(count + block_pixels);
    std::size_t kept = 0;
    for (int i = 0; i < count; i += block_pixels) {
        const BlockInt read = BlockInt::load(&all_.boxes[i]);
        const BlockFloat depth = BlockFloat::load(&all_.depths[i]);
        const std::uint32_t met =
            (BlockMask::first(count - i) & overlap(box, read) & (depth <= meshlet.nearest)).bits();
        simd::compress_store(read, met, boxes + kept);
        simd::compress_store(depth, met, depths + kept);
        kept += std::popcount(met);
    }
    narrowed_.boxes.keep(kept);
    narrowed_.depths.keep(kept);
    return kept > 0;
}

void ReadTile::store(const DepthTile& depth, const ImageView& image) const {
    for (int row = 0; row < int(block_rows_.size()); ++row) {
        for (const int column : SetBits(block_rows_[row])) {
            const glm::ivec2 corner = shape_.corner + first_pixel_of(glm::ivec2(column, row));
            const Rect block{corner.x, corner.y, block_size, block_size};
            const Rect inside = block.intersect(shape_.area);
            const float* from = depth.depths() + depth.offset_of(shape_.block_at(column, row), 0);
            if (inside != block) [[unlikely]] {
                write_sample(from, 0, image, {.corner = corner, .area = inside});
                continue;
            }
            for (int y = 0; y < block_size; ++y, from += block_size)
                std::memcpy(image.row<float>(corner.y + y) + corner.x, from, block_size * sizeof(float));
        }
    }
}

}  // namespace tessera::detail::inline TESSERA_ISA
