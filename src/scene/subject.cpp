#include "scene/subject.hpp"

#include <algorithm>
#include <cmath>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include "scene/far_away.hpp"

namespace tessera {
namespace {

/// A part that is more transparent than this cannot be made out.
constexpr float least_visible_alpha = 0.02f;
/// Splats that are fainter than this are the haze around a capture.
constexpr float least_point_alpha = 0.2f;
/// How many times wider than what stands on it a mesh must be, or one triangle, to be a mere floor.
constexpr double floor_mesh_ratio = 30;
constexpr double floor_triangle_ratio = 100;

bool is_cloud(const StagedBatch& batch) { return batch.mesh->topology() == Topology::points; }

bool shows_at_alpha(const StagedBatch& batch, float vertex_alpha) {
    const Material& material = *batch.material;
    if (material.alpha == AlphaMode::opaque || material.shader) return true;
    const float alpha = material.opacity * vertex_alpha;
    if (material.alpha == AlphaMode::mask) return alpha >= material.alpha_cutoff;
    return alpha >= least_visible_alpha && (!is_cloud(batch) || vertex_alpha >= least_point_alpha);
}

/// Whether it is a line or triangle that rounding alone could have made of a point, or a triangle of a line.
bool is_degenerate(const SampledPrimitive& primitive, Topology topology, double rounding) {
    const auto& [a, b, c] = primitive.corners;
    const double longest = std::max(largest_coordinate(b - a), largest_coordinate(c - a));
    return topology != Topology::points &&
           (longest <= rounding || (topology == Topology::triangles &&
                                    largest_coordinate(primitive.normal) <= 1e-6 * longest * longest));
}

/// The mean brightness of what an image covers, going by one of its small mip levels.
std::optional<float> covered_brightness(const Texture& texture) {
    constexpr int most_texels_across = 16;
    int level = 0;
    while (std::max(texture.width(), texture.height()) >> level > most_texels_across) ++level;
    if (level >= texture.levels() || texture.format() != PixelFormat::rgba15) return std::nullopt;
    const Image image = texture.copy_of_level(level);
    float brightness = 0, covered = 0;
    for (const glm::vec4 texel : image.pixels<glm::vec<4, std::uint16_t>>()) {
        brightness += std::max({texel.r, texel.g, texel.b}) * texel.a;
        covered += 32767 * texel.a;
    }
    return covered > 0 ? brightness / covered : 0;
}

/// A shadow that was baked into a card is dark, and fades out through its map or its vertices.
bool looks_like_shadow(const StagedBatch& batch) {
    const Material& material = *batch.material;
    if (material.alpha != AlphaMode::blend || (!material.albedo_map && !batch.mesh->has_colors()))
        return false;
    float brightness = std::max({material.albedo.r, material.albedo.g, material.albedo.b});
    if (material.albedo_map) brightness *= covered_brightness(*material.albedo_map.texture).value_or(1);
    if (batch.mesh->has_colors()) {
        const glm::vec4 most_solid =
            std::ranges::max(batch.mesh->colors(), {}, [](const glm::vec4& c) { return c.a; });
        brightness *= std::max({most_solid.r, most_solid.g, most_solid.b});
    }
    return brightness < 0.25f;
}

/// The least and greatest of the values, leaving out the last fiftieth at each end if a gap parts it from the
/// rest.
std::pair<double, double> range_without_strays(std::span<const double> sorted, double widest_gap) {
    std::size_t low = sorted.size() / 50, high = sorted.size() - 1 - low;
    while (low > 0 && sorted[low] - sorted[low - 1] < widest_gap) --low;
    while (high + 1 < sorted.size() && sorted[high + 1] - sorted[high] < widest_gap) ++high;
    return {sorted[low], sorted[high]};
}

template <class Choice>
WorldBounds bounds_of_samples(std::span<const SampledPrimitive> samples, Choice is_chosen) {
    WorldBounds box;
    for (const SampledPrimitive& sample : samples) {
        if (!is_chosen(sample)) continue;
        for (const glm::dvec3& corner : sample.corners) box.add(corner);
    }
    return box;
}

}  // namespace

Subject::Subject(const Stage& stage, const glm::vec3& up) : stage_(&stage) {
    for (const int axis : {0, 2}) {
        if (std::abs(up[axis]) > std::abs(up[up_axis_])) up_axis_ = axis;
    }
    up_sign_ = up[up_axis_] < 0 ? -1 : 1;
    for (const bool everything : {false, true}) {
        everything_counts_ = everything;
        batches_.clear();
        for (const StagedBatch& batch : stage.batches()) {
            if (!batch.placements.empty() && (everything || shows_at_alpha(batch, 1)))
                batches_.push_back(&batch);
        }
        take_samples();
        if (!samples_.empty()) break;
    }
    leave_out_floors_and_shadow_cards();
    find_floor_triangles();
    fence_points();
    std::erase_if(samples_, [&](const SampledPrimitive& sample) { return is_out_of_place(sample); });
    rough_bounds_ = bounds_of_samples(samples_, [](const SampledPrimitive&) { return true; });
}

std::optional<SampledPrimitive> Subject::primitive(const StagedBatch& batch, const glm::mat4& transform,
                                                   std::size_t index) const {
    const Mesh& mesh = *batch.mesh;
    const auto count = std::size_t(mesh.topology());
    const glm::dmat3 linear(transform);
    SampledPrimitive primitive{.batch = &batch};
    float alpha = mesh.has_colors() ? 0 : 1;
    for (std::size_t i = 0; i < 3; ++i) {
        const std::uint32_t vertex = mesh.indices()[index * count + std::min(i, count - 1)];
        if (!is_finite_point(mesh.positions()[vertex])) return std::nullopt;
        primitive.corners[i] = linear * glm::dvec3(mesh.positions()[vertex]);
        if (mesh.has_colors()) alpha = std::max(alpha, mesh.color(vertex).a);
    }
    const auto& [a, b, c] = primitive.corners;
    primitive.normal = glm::cross(b - a, c - a);
    if ((glm::determinant(linear) < 0) != (batch.cull == Cull::front)) primitive.normal *= -1;
    const bool shows = linear != glm::dmat3(0) && shows_at_alpha(batch, alpha) &&
                       !is_degenerate(primitive, mesh.topology(), 3e-7 * largest_coordinate(a));

    for (glm::dvec3& corner : primitive.corners) corner += glm::dvec3(transform[3]);
    if (!is_finite_point(a + b + c) || !(shows || everything_counts_) || is_out_of_place(primitive))
        return std::nullopt;
    return primitive;
}

/// A small subject is taken whole. Of a large one, each batch gets its share, and a small batch more than
/// that.
void Subject::take_samples() {
    constexpr std::size_t most_batches = 256;
    const std::size_t step = batches_.size() / most_batches + 1;
    const auto count_of = [](const StagedBatch& batch) {
        return double(batch.placements.size()) * double(batch.mesh->primitive_count());
    };
    double total = 0, batches = 0;
    for (std::size_t i = 0; i < batches_.size(); i += step, ++batches) total += count_of(*batches_[i]);

    samples_.clear();
    for (std::size_t i = 0; i < batches_.size(); i += step) {
        const StagedBatch& batch = *batches_[i];
        const double count = count_of(batch), budget = is_cloud(batch) ? 2048 : 384;
        const auto taken =
            std::size_t(std::min(count, std::ceil(budget * std::max(count / total, 0.5 / batches))));
        for (std::size_t k = 0; k < taken; ++k) {
            // Even steps could land on the same side of each of many copies. The golden ratio breaks them up.
            const double offset =
                double(taken) < count ? double(std::uint32_t(k * 0x9e3779b9)) * 0x1p-32 : 0.5;
            const auto chosen =
                std::uint64_t(std::min((double(k) + offset) * count / double(taken), count - 1));
            const std::size_t each = batch.mesh->primitive_count();
            if (auto sample = primitive(batch, batch.placements[chosen / each].transform, chosen % each)) {
                sample->weight = count / double(taken);
                samples_.push_back(*sample);
            }
        }
    }
}

/// A floor and a baked shadow card are both level sheets that lie under everything else.
void Subject::leave_out_floors_and_shadow_cards() {
    if (batches_.size() < 2) return;
    std::vector<std::pair<const StagedBatch*, WorldBounds>> sheets;
    WorldBounds rest = bounds_of_samples(samples_, [](const SampledPrimitive& sample) {
        return sample.batch->placements.size() > 1 || is_cloud(*sample.batch);
    });
    for (const StagedBatch* batch : batches_) {
        if (batch->placements.size() > 1 || is_cloud(*batch)) continue;
        const WorldBounds box = batch->mesh->bounds().transformed(batch->placements[0].transform);
        const double width = largest_coordinate(box.size());
        if (!(width > 0) || !box.is_finite()) continue;
        if (box.size()[up_axis_] <= width / 50) {
            sheets.emplace_back(batch, box);
        } else {
            rest.add(box);
        }
    }
    if (rest.empty()) return;

    const auto bottom = [&](const WorldBounds& box) {
        return std::min(box.min[up_axis_] * up_sign_, box.max[up_axis_] * up_sign_);
    };
    std::vector<const StagedBatch*> left_out;
    for (const auto& [batch, box] : sheets) {
        const double height = rest.size()[up_axis_], rise = bottom(box) - bottom(rest);
        const bool is_floor =
            largest_coordinate(box.size()) > floor_mesh_ratio * largest_coordinate(rest.size());
        if (is_floor ? rise < height : rise < height / 4 && looks_like_shadow(*batch))
            left_out.push_back(batch);
    }
    const auto is_left_out = [&](const StagedBatch* batch) {
        return std::ranges::binary_search(left_out, batch);
    };
    if (std::ranges::all_of(samples_, is_left_out, &SampledPrimitive::batch)) return;
    std::erase_if(batches_, is_left_out);
    std::erase_if(samples_, [&](const SampledPrimitive& sample) { return is_left_out(sample.batch); });
}

bool Subject::is_level(const SampledPrimitive& triangle) const {
    return std::abs(triangle.normal[up_axis_]) > 0.9999 * glm::length(triangle.normal);
}

/// A file with one material has its floor in the same mesh as the rest.
void Subject::find_floor_triangles() {
    const WorldBounds rest =
        bounds_of_samples(samples_, [&](const SampledPrimitive& sample) { return !is_level(sample); });
    if (!rest.empty() && rest.min != rest.max)
        floor_width_ = floor_triangle_ratio * largest_coordinate(rest.size());
}

/// Sets the box outside which a point is a stray. It goes around the bulk of the points and all other
/// primitives, with room for the points that were not sampled.
void Subject::fence_points() {
    std::array<std::vector<double>, 3> coordinates;
    for (const SampledPrimitive& sample : samples_) {
        if (!is_cloud(*sample.batch)) continue;
        for (int axis = 0; axis < 3; ++axis) coordinates[axis].push_back(sample.corners[0][axis]);
    }
    if (coordinates[0].empty()) return;
    for (std::vector<double>& values : coordinates) std::ranges::sort(values);

    const WorldBounds others =
        bounds_of_samples(samples_, [](const SampledPrimitive& sample) { return !is_cloud(*sample.batch); });
    const auto bulk = [&](double widest_gap) {
        WorldBounds box;
        for (int axis = 0; axis < 3; ++axis)
            std::tie(box.min[axis], box.max[axis]) = range_without_strays(coordinates[axis], widest_gap);
        box.add(others);
        return box;
    };
    // A handful of points beside a mesh are no cloud, and count only if they are near it.
    const bool is_handful = coordinates[0].size() <= 16 && !others.empty();
    const WorldBounds box = is_handful ? others : bulk(largest_coordinate(bulk(0).size()) / 8);
    const double room = largest_coordinate(box.size()) * (is_handful ? 4 : 0.25);
    if (room > 0) fence_ = {box.min - room, box.max + room};
}

bool Subject::is_out_of_place(const SampledPrimitive& primitive) const {
    const auto& [a, b, c] = primitive.corners;
    if (is_cloud(*primitive.batch)) return fence_ && !fence_->contains({a, a});
    return std::max(largest_coordinate(b - a), largest_coordinate(c - a)) > floor_width_ &&
           is_level(primitive);
}

}  // namespace tessera
