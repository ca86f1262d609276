#include "io/archives/inflation.hpp"

#include <algorithm>
#include <memory>
#include <span>
#include <string>

#include <isa-l/igzip_lib.h>

#include "geometry/large_arrays.hpp"
#include "io/bytes.hpp"
#include "io/formats.hpp"
#include "io/limits.hpp"

namespace tessera {
namespace {

/// Small enough that unpacked bytes are still in the cache when they are copied on.
constexpr std::size_t inflation_step = 1 << 18;

/// Calls take(bytes) for each piece that the stream at `offset` unpacks to. Returns where the stream ended.
/// `wrapper` is ISAL_GZIP or ISAL_DEFLATE.
template <class Take>
std::uint64_t inflate_stream(const InputFile& file, std::uint64_t offset, std::uint64_t end,
                             std::uint32_t wrapper, const Take& take) {
    const auto state = std::make_unique_for_overwrite<inflate_state>();
    isal_inflate_init(state.get());
    state->crc_flag = wrapper;
    std::string buffer;
    // NOLINTNEXTLINE(*-avoid-c-arrays): a vector would fill it with zeros first
    const auto unpacked = std::make_unique_for_overwrite<std::uint8_t[]>(inflation_step);
    // Reads start small and double, since a gzip file may be very many short streams in a row.
    std::size_t read_bytes = 1 << 10;
    while (state->block_state != ISAL_BLOCK_FINISH) {
        if (state->avail_in == 0) {
            const std::string_view packed =
                file.read(offset, std::min<std::uint64_t>(read_bytes, end - offset), buffer);
            read_bytes = std::min(2 * read_bytes, inflation_step);
            state->next_in = reinterpret_cast<std::uint8_t*>(const_cast<char*>(packed.data()));
            state->avail_in = std::uint32_t(packed.size());
            offset += packed.size();
        }
        const std::uint32_t offered = state->avail_in;
        state->next_out = unpacked.get();
        state->avail_out = inflation_step;
        const int status = isal_inflate(state.get());
        if (status == ISAL_INCORRECT_CHECKSUM) throw Error("is damaged: its checksum is wrong");
        if (status != ISAL_DECOMP_OK) throw Error("is damaged: its compressed data is not valid");
        const std::size_t count = inflation_step - state->avail_out;
        if (count == 0 && state->avail_in == offered && state->block_state != ISAL_BLOCK_FINISH)
            throw Error("is truncated: its compressed data ends early");
        take(std::as_bytes(std::span(unpacked.get(), count)));
    }
    return offset - state->avail_in;
}

/// Anything after the last member is padding, as gzip itself takes it.
template <class Take>
void inflate_gzip_members(const InputFile& file, const Take& take) {
    std::string buffer;
    for (std::uint64_t offset = 0; file.read(offset, gzip_signature.size(), buffer) == gzip_signature;)
        offset = inflate_stream(file, offset, file.size(), ISAL_GZIP, take);
}

/// Only a guess: it is that of the last member, modulo 2^32, and is anything at all in a truncated file.
std::uint64_t size_in_gzip_trailer(const InputFile& file) {
    constexpr std::size_t field_bytes = sizeof(std::uint32_t);
    if (file.size() < field_bytes) return 0;
    std::string buffer;
    return load_unaligned<std::uint32_t>(file.read(file.size() - field_bytes, field_bytes, buffer).data());
}

}  // namespace

UnpackingBudget::UnpackingBudget(std::uint64_t packed_bytes) : limit_(limits::unpacked_bytes(packed_bytes)) {}

void UnpackingBudget::require(std::uint64_t bytes) const {
    if (!covers(bytes)) {
        throw LimitError("unpacks to more than " + std::to_string(limit_) +
                         " bytes, the limit for a file of this size; unpack it first");
    }
}

void UnpackingBudget::spend(std::uint64_t bytes) {
    require(bytes);
    spent_ += bytes;
    require(0);  // Another thread may have spent in between.
}

std::vector<std::byte> gunzip(const InputFile& file, UnpackingBudget& budget) {
    std::uint64_t size = size_in_gzip_trailer(file);
    if (!budget.covers(size)) {
        // A run that keeps nothing tells a file that is too large from one that is truncated.
        size = 0;
        inflate_gzip_members(file,
                             [&](std::span<const std::byte> piece) { budget.require(size += piece.size()); });
    }
    std::vector<std::byte> bytes;
    reserve_large(bytes, size);
    inflate_gzip_members(file, [&](std::span<const std::byte> piece) {
        budget.spend(piece.size());
        bytes.insert(bytes.end(), piece.begin(), piece.end());
    });
    return bytes;
}

std::vector<std::byte> inflate_piece(const InputFile& file, std::uint64_t offset, std::uint64_t length,
                                     std::uint64_t size) {
    const Error wrong_size("is damaged: it does not unpack to the length that the archive states");
    std::vector<std::byte> bytes;
    reserve_large(bytes, size);
    inflate_stream(file, offset, offset + length, ISAL_DEFLATE, [&](std::span<const std::byte> piece) {
        if (piece.size() > size - bytes.size()) throw Error(wrong_size);
        bytes.insert(bytes.end(), piece.begin(), piece.end());
    });
    if (bytes.size() != size) throw Error(wrong_size);
    return bytes;
}

}  // namespace tessera
