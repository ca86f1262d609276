#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "geometry/large_arrays.hpp"
#include "io/limits.hpp"

namespace tessera::gltf {

/// Keeps memory and time in proportion to the input. References and compression let a few bytes of glTF
/// stand for any amount of data, so each array is paid for here before it is allocated.
class Budget {
public:
    static constexpr std::uint64_t free_bytes = std::uint64_t{256} << 20;
    static constexpr std::uint64_t bytes_per_input_byte = 128;

    /// Not to be called while another thread spends.
    void count_input(std::uint64_t bytes) { allowance_ += bytes * bytes_per_input_byte; }

    /// Throws LimitError once the allowance is spent. Thread-safe.
    void spend(std::uint64_t count, std::uint64_t bytes_each) {
        if (count > allowance_ / bytes_each || (spent_ += count * bytes_each) > allowance_) refuse();
    }
    /// Throws LimitError now if that much could not be spent later.
    void foresee(std::uint64_t bytes) const {
        if (spent_ + bytes > allowance_) refuse();
    }

    template <class T>
    std::vector<T> allocate(std::size_t count, const T& fill = {}) {
        spend(count, sizeof(T));
        std::vector<T> values;
        resize_large(values, count, fill);
        return values;
    }

private:
    [[noreturn]] void refuse() const {
        throw LimitError("its accessors and other data unpack to over " + std::to_string(allowance_ >> 20) +
                         " MiB, the limit for a model of this size");
    }

    std::uint64_t allowance_ = free_bytes;
    std::atomic<std::uint64_t> spent_ = 0;
};

}  // namespace tessera::gltf
