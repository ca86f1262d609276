#pragma once

#include <new>

#include <tessera/error.hpp>

namespace tessera {

inline Error out_of_memory() { return {ErrorKind::memory, "there is not enough memory"}; }

/// Runs the body of a public call, so that its caller meets a lack of memory as an Error too.
template <class Job>
auto reporting_memory(const Job& job) {
    try {
        return job();
    } catch (const std::bad_alloc&) {
        throw out_of_memory();
    }
}

}  // namespace tessera
