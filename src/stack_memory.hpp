#pragma once

#include <array>
#include <cstddef>
#include <memory_resource>

namespace tessera {

/// Memory for short-lived containers, which reaches the heap only past `Bytes`.
template <std::size_t Bytes>
class StackMemory : public std::pmr::monotonic_buffer_resource {
public:
    StackMemory() : monotonic_buffer_resource(&bytes_, Bytes) {}

private:
    std::array<std::byte, Bytes> bytes_;
};

}  // namespace tessera
