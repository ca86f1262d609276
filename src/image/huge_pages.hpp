#pragma once

#include <cstddef>
#include <memory>

#include <sys/mman.h>

namespace tessera {

/// Tiles and texture lookups jump between rows, and so miss the TLB unless pages are large. Call it before
/// the memory is first touched.
inline void prefer_huge_pages([[maybe_unused]] void* memory, [[maybe_unused]] std::size_t size) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t huge_page = 2 << 20;
    if (std::align(huge_page, huge_page, memory, size) != nullptr) {
        madvise(memory, size / huge_page * huge_page, MADV_HUGEPAGE);
    }
#endif
}

}  // namespace tessera
