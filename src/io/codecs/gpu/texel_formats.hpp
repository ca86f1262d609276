// The numbers by which KTX2 and DDS files name their formats.
#pragma once

#include <cstdint>
#include <optional>

#include "io/codecs/gpu/surface.hpp"

namespace tessera::codecs {

/// Each gives nothing for a format that is not read.
std::optional<TexelFormat> format_of_vulkan(std::uint32_t vk_format);
std::optional<TexelFormat> format_of_dxgi(std::uint32_t dxgi_format);
/// The four bytes of an older DDS file: letters, or a Direct3D 9 number.
std::optional<TexelFormat> format_of_four_cc(FileBytes code);

}  // namespace tessera::codecs
