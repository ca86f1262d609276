// The framing that all PNG encoders share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace tessera {

/// The signature and the header chunk.
std::vector<std::byte> start_png(int width, int height, std::uint8_t bit_depth, std::uint8_t color_type);
void append_chunk(std::vector<std::byte>& file, std::string_view type, std::span<const std::byte> data);
void append_big_endian(std::vector<std::byte>& file, std::uint32_t value);

}  // namespace tessera
