#include "photo/emitters.hpp"

#include <algorithm>
#include <bit>

namespace tessera::detail::inline TESSERA_ISA {
namespace {

constexpr std::size_t max_emitting_triangles = 1 << 20;

bool is_worth_aiming_at(const TracedBatch& batch) {
    const Material& material = batch.material();
    return material.emission != glm::vec3(0) && batch.staged->needs.lights && !batch.is_see_through &&
           material.mirror == 0;
}

}  // namespace

Emitters::Emitters(const TracedBatches& batches) : batches_(batches) {
    for (const TracedBatch& batch : batches.all()) {
        const std::size_t count = batch.mesh().primitive_count() * batch.staged->placements.size();
        const bool is_taken =
            is_worth_aiming_at(batch) && triangles_.size() + count <= max_emitting_triangles;
        first_triangles_.push_back(is_taken ? std::int32_t(triangles_.size()) : -1);
        if (is_taken) add_triangles(batch, std::int32_t(first_triangles_.size() - 1));
    }
    const std::size_t count = triangles_.size();
    if (count == 0) return;

    std::vector<float> areas(count + lane_count), powers(count + lane_count);
    for (std::size_t first = 0; first < count; first += lane_count) {
        const Int index = min(Int::iota() + int(first), int(count) - 1);
        const Float area =
            0.5f * length(cross(gather_member(triangles_.data(), &Triangle::first_edge, index),
                                gather_member(triangles_.data(), &Triangle::second_edge, index)));
        const Float power = area * luminance_of(emission_at(index, Vec2(1.0f / 3), 1));
        area.store(&areas[first]);
        select(is_finite(power), power, 0).store(&powers[first]);
    }
    table_ =
        ChoiceTable(std::span(powers).first(count), std::max<std::size_t>(std::bit_ceil(4 * count), 4096));
    for (std::size_t i = 0; i < count; ++i)
        triangles_[i].area_density = table_.chance_of(i) > 0 ? table_.chance_of(i) / areas[i] : 0;
}

void Emitters::add_triangles(const TracedBatch& batch, std::int32_t index) {
    const Mesh& mesh = batch.mesh();
    const auto uvs = batch.material().emission_map.uv_set == 0 ? mesh.uvs() : mesh.second_uvs();
    for (const Placement& placement : batch.staged->placements) {
        for (std::size_t triangle = 0; triangle < mesh.primitive_count(); ++triangle) {
            const auto [a, b, c] = placed_corners(mesh, triangle, placement.transform);
            const auto uv = [&](std::size_t corner) {
                return uvs.empty() ? glm::vec2(0) : uvs[mesh.indices()[3 * triangle + corner]];
            };
            triangles_.push_back({a, b - a, c - a, uv(0), uv(1) - uv(0), uv(2) - uv(0), index, 0});
        }
    }
}

Vec3 Emitters::emission_at(Int triangle, const Vec2& weights, float spread) const {
    const auto member = [&](auto Triangle::*which) {
        return gather_member(triangles_.data(), which, triangle);
    };
    const Int batch = member(&Triangle::batch);
    Vec3 emission(0);
    for (Mask left = true; any(left);) {
        const int index = batch[std::countr_zero(left.bits())];
        const Material& material = batches_.all()[index].material();
        Dual<Vec2> uv = Vec2(0);
        if (material.emission_map) {
            const Vec2 first = member(&Triangle::first_uv_edge), second = member(&Triangle::second_uv_edge);
            uv = {fma(first, weights.x, fma(second, weights.y, member(&Triangle::uv))), first * spread,
                  second * spread};
        }
        const MapReader maps{&material, {&uv, &uv}};
        emission = select(batch == index, maps.read(material.emission_map, material.emission), emission);
        left &= batch != index;
    }
    return emission;
}

SampledLight Emitters::sample(const Vec3& from, const Vec2& numbers) const {
    const Int triangle = table_.choose(numbers.x);
    const auto member = [&](auto Triangle::*which) {
        return gather_member(triangles_.data(), which, triangle);
    };
    const Float root = sqrt(numbers.y), across = fract(numbers.x * 4093 + numbers.y * 61);
    const Vec2 weights(root * across, root * (1 - across));
    const Vec3 first = member(&Triangle::first_edge), second = member(&Triangle::second_edge);
    const Vec3 offset = fma(first, weights.x, fma(second, weights.y, member(&Triangle::corner) - from));
    const Float distance = length(offset);
    const Vec3 direction = offset * (1 / distance);
    const Float cosine = abs(dot(normalize(rescaled(cross(first, second))), direction));
    // The shadow ray stops short of the emitter by more than its rounding error.
    const Float margin = fma(distance, 1e-3f, 1e-5f * max_component(abs(from)) / cosine);
    return {direction, emission_at(triangle, weights, 1.0f / 16),
            select(cosine > 1e-4f, member(&Triangle::area_density) * square(distance) / cosine, 0),
            distance - margin};
}

Float Emitters::area_density(const TracedBatch& batch, Int placement, Int triangle) const {
    const std::int32_t first = first_triangles_[&batch - batches_.all().data()];
    if (first < 0 || empty()) return 0;
    const Int index = (placement - batch.first_placement) * int(batch.mesh().primitive_count()) + triangle;
    return gather_member(triangles_.data(), &Triangle::area_density, index + first);
}

}  // namespace tessera::detail::inline TESSERA_ISA
