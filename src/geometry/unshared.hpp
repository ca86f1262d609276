#pragma once

#include <atomic>
#include <memory>

namespace tessera {

/// The object behind `pointer`, to be overwritten: the same one, with its memory, if nothing else points to
/// it, and otherwise a new one made from `arguments`. Such a pointer must be set by this function alone.
template <class T, class... Arguments>
T& unshared(std::shared_ptr<const T>& pointer, const Arguments&... arguments) {
    if (pointer.use_count() != 1) pointer = std::make_shared<T>(arguments...);
    // Another thread may just have finished reading it.
    std::atomic_thread_fence(std::memory_order_acquire);
    return *std::const_pointer_cast<T>(pointer);
}

}  // namespace tessera
