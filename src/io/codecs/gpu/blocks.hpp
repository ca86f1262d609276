// The formats that store each 4 x 4 texels in 8 or 16 bytes, as the Khronos Data Format Specification defines
// them. Any bytes are a block: invalid ones give the colour that the specification names.
#pragma once

#include <array>
#include <cstddef>

#include <tessera/image/image.hpp>

namespace tessera::codecs {

inline constexpr int block_side = 4;

/// Row by row.
template <class Texel>
using BlockOf = std::array<Texel, std::size_t{block_side} * block_side>;
using Block = BlockOf<Rgba8>;
using HdrBlock = BlockOf<glm::vec4>;

// s3tc.cpp. BC4 fills red, and BC5 red and green. Their signed kinds put -1 at 0 and 1 at 255.
Block decode_bc1(const std::byte* block);
Block decode_bc2(const std::byte* block);
Block decode_bc3(const std::byte* block);
Block decode_bc4(const std::byte* block);
Block decode_signed_bc4(const std::byte* block);
Block decode_bc5(const std::byte* block);
Block decode_signed_bc5(const std::byte* block);

HdrBlock decode_bc6h(const std::byte* block);
HdrBlock decode_signed_bc6h(const std::byte* block);
Block decode_bc7(const std::byte* block);
Block decode_uastc(const std::byte* block);

}  // namespace tessera::codecs
