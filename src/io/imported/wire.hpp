// What the library and the program tessera-import say to each other, over a socket that is the program's
// standard input. Both run on one machine, so numbers go as they lie in memory.
//
// The library starts it as `tessera-import VERSION NAME BYTES SECONDS`, where the last two are its limits,
// and sends the model as a `file`. The program may then send any number of `request`s, each of which is
// answered with a `file` or with `no_file`. It ends with a `scene` or a `failure`.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace tessera::wire {

/// It changes with anything here or in imported_scene.hpp.
inline constexpr std::string_view version = "1";

// The program's exit statuses, where it sends no last message.
inline constexpr int out_of_memory_status = 3;
inline constexpr int other_version_status = 4;

/// Of a request or a failure, in bytes.
inline constexpr std::size_t longest_text = 4096;

enum class Kind : std::uint64_t { file, no_file, request, scene, failure };

struct Header {
    Kind kind;
    /// Of the bytes that follow.
    std::uint64_t length;
};

/// Any bytes are a valid value of such a type.
template <class T>
concept Plain = std::is_trivially_copyable_v<T> && !std::is_same_v<T, bool> && !requires(T value) {
    value.has_value();
};

/// Writes a value to a stream, or reads it from one, so that the layout is stated once. A stream has
/// - `bytes(span)`, which writes those bytes or overwrites them;
/// - `fit(array, count, least_bytes_each)`, which does nothing when writing, and else resizes the array.
template <class Stream, class T>
void transfer(Stream& stream, T& value) {
    if constexpr (Plain<T>) {
        stream.bytes(std::as_writable_bytes(std::span(&value, 1)));
    } else if constexpr (std::is_same_v<T, bool>) {
        auto byte = std::uint8_t(value);
        transfer(stream, byte);
        value = byte != 0;
    } else if constexpr (requires { value.has_value(); }) {
        bool is_there = value.has_value();
        transfer(stream, is_there);
        if (is_there) transfer(stream, value ? *value : value.emplace());
    } else if constexpr (requires { value.members(); }) {
        std::apply([&](auto&... members) { (transfer(stream, members), ...); }, value.members());
    } else {
        using Element = typename T::value_type;
        std::uint64_t count = value.size();
        transfer(stream, count);
        if constexpr (Plain<Element>) {
            stream.fit(value, count, sizeof(Element));
            stream.bytes(std::as_writable_bytes(std::span(value)));
        } else {
            // No struct takes less than a quarter of its size on the wire.
            stream.fit(value, count, sizeof(Element) / 4);
            for (Element& element : value) transfer(stream, element);
        }
    }
}

template <class Take>
struct Writer {
    const Take& take;

    void bytes(std::span<const std::byte> piece) const { take(piece); }
    void fit(const auto& /*array*/, std::uint64_t /*count*/, std::size_t /*least_bytes_each*/) const {}
};

/// Calls take(bytes) for each piece of the value's encoding. The value does not change.
template <class T, class Take>
void write(T& value, const Take& take) {
    Writer<Take> writer{take};
    transfer(writer, value);
}

}  // namespace tessera::wire
