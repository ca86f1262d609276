// Rays are traced one at a time and shaded a packet at a time, so their state exists in two forms. A struct
// is written once, as a template over the kind of number, and a RecordQueue turns lanes into records and
// back.
#pragma once

#include <bit>
#include <cstring>
#include <vector>

#include <tessera/simd/lanes.hpp>

namespace tessera::detail::inline TESSERA_ISA {

struct OneLane {
    using Real = float;
    using Whole = std::int32_t;
    using Vector = glm::vec3;
};

struct AllLanes {
    using Real = Float;
    using Whole = Int;
    using Vector = Vec3;
};

/// Calls visit(lane) for each lane of the mask, in order.
template <class Visit>
TESSERA_INLINE void for_each_lane(Mask mask, Visit visit) {
    for (std::uint32_t bits = mask.bits(); bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

/// Four packets, with each lane's values side by side.
TESSERA_INLINE std::array<glm::vec4, lane_count> by_lane(const Vec4& values) {
    const std::array<Int, 4> words{as_int(values.x), as_int(values.y), as_int(values.z), as_int(values.w)};
    std::array<std::int32_t, std::size_t{4} * lane_count> interleaved;  // NOLINT(*-member-init)
    simd::store_interleaved<4>(words.data(), interleaved.data());
    return std::bit_cast<std::array<glm::vec4, lane_count>>(interleaved);
}

/// The struct must hold a multiple of four numbers.
template <template <class> class Struct>
class RecordQueue {
public:
    using Record = Struct<OneLane>;
    using Packet = Struct<AllLanes>;

    [[nodiscard]] bool empty() const { return records_.empty(); }
    [[nodiscard]] std::size_t size() const { return records_.size(); }
    Record& operator[](std::size_t index) { return records_[index]; }
    void clear() { records_.clear(); }

    void push(const Record& record) { records_.push_back(record); }

    [[gnu::noinline]] void push(const Packet& packet, Mask lanes) {
        if (none(lanes)) return;
        std::array<std::array<std::int32_t, std::size_t{4} * lane_count>, quads>
            words;  // NOLINT(*-member-init)
        for (std::size_t quad = 0; quad < quads; ++quad) {
            std::array<Int, 4> four;
            std::memcpy(static_cast<void*>(&four),
                        reinterpret_cast<const std::byte*>(&packet) + quad * sizeof four, sizeof four);
            simd::store_interleaved<4>(four.data(), words[quad].data());
        }
        for_each_lane(lanes, [&](int lane) {
            auto* record = reinterpret_cast<std::byte*>(&records_.emplace_back());
#pragma GCC unroll 8
            for (std::size_t quad = 0; quad < quads; ++quad)
                std::memcpy(record + 16 * quad, &words[quad][std::size_t{4} * lane], 16);
        });
    }

    /// Lane i of the packet receives the record at indices[i].
    [[gnu::noinline]] void load(Int indices, Packet& packet) const {
        const simd::Indices<lane_count> first_words(indices * int(4 * quads));
        for (std::size_t quad = 0; quad < quads; ++quad) {
            const std::array<Int, 4> four =
                simd::gather4(reinterpret_cast<const std::byte*>(records_.data()) + 16 * quad, first_words);
            std::memcpy(reinterpret_cast<std::byte*>(&packet) + quad * sizeof four, &four, sizeof four);
        }
    }

private:
    static constexpr std::size_t quads = sizeof(Record) / 16;
    static_assert(sizeof(Record) == 16 * quads && sizeof(Packet) == sizeof(Record) * lane_count);

    std::vector<Record> records_;
};

}  // namespace tessera::detail::inline TESSERA_ISA
