// Non-temporal stores, which bypass the caches.
#pragma once

#include <cstddef>
#include <cstdint>

#include <hwy/cache_control.h>

#include <tessera/simd/detail/target.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA::simd {

inline bool can_stream_to(const void* address) { return reinterpret_cast<std::uintptr_t>(address) % 16 == 0; }

template <int Bytes>
TESSERA_INLINE void stream(const std::byte* from, std::byte* to) {
    static_assert(Bytes % 16 == 0);
    const hn::Full128<std::uint8_t> tag;
    for (int i = 0; i < Bytes; i += 16)
        hn::Stream(hn::LoadU(tag, reinterpret_cast<const std::uint8_t*>(from + i)), tag,
                   reinterpret_cast<std::uint8_t*>(to + i));
}

/// Other threads are sure to see what was streamed only after this.
TESSERA_INLINE void finish_streaming() { hwy::FlushStream(); }

}  // namespace tessera::inline TESSERA_ISA::simd
#pragma GCC visibility pop
