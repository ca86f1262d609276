#include <tessera/image/sampling.hpp>
#include <tessera/shaders/detail/shadow_reads.hpp>

namespace tessera::inline TESSERA_ISA {

void ShadowReads::start(int map_size, int box, std::size_t most) {
    map_size_ = map_size;
    box_ = box;
    most_ = most;
    reads_.clear();
}

void ShadowReads::note(const Vec3& point, Mask wanted) {
    const auto columns = first_compared_texel(point.x, map_size_, box_).lanes();
    const auto rows = first_compared_texel(point.y, map_size_, box_).lanes();
    const auto depths = point.z.lanes();
    std::array<DepthRead, lane_count> packet;
    std::size_t count = 0;
    const std::uint32_t lanes = wanted.bits();
    for (int lane = 0; lane < lane_count; ++lane) {
        packet[count] = {std::int16_t(columns[lane]), std::int16_t(rows[lane]), depths[lane]};
        count += lanes >> lane & 1;
    }
    const std::lock_guard lock(mutex_);
    if (reads_.size() <= most_) reads_.insert(reads_.end(), packet.begin(), packet.begin() + count);
}

std::optional<DepthReads> ShadowReads::all() const {
    if (reads_.size() > most_) return std::nullopt;
    return DepthReads{reads_, box_ + 1};
}

}  // namespace tessera::inline TESSERA_ISA
