#include "regression/record.hpp"

#include <glm/geometric.hpp>

#include <tessera/scene/counts.hpp>
#include <tessera/scene/framing.hpp>

#include "batch/placed_camera.hpp"
#include "io/scene/json_file.hpp"
#include "io/scene/scene_keys.hpp"

namespace tessera {

namespace scene_format {

static const Table<Tolerance>& keys_of(Tag<Tolerance>) {
    static const Table<Tolerance> table = {
        key("min_psnr", &Tolerance::min_psnr, non_negative),
        key("max_difference", &Tolerance::max_difference, non_negative),
        key("max_share", &Tolerance::max_share, zero_to_one),
    };
    return table;
}

static const Table<TestRecord>& keys_of(Tag<TestRecord>) {
    static const Table<TestRecord> table = {
        key("tolerance", &TestRecord::tolerance),
        key("camera", &TestRecord::camera),
        key("bounds", &TestRecord::bounds),
        key("counts", &TestRecord::counts),
    };
    return table;
}

}  // namespace scene_format

namespace {

/// Exporters round coordinates, so a move far below a pixel is no change.
bool nearly_same_bounds(const WorldBounds& a, const WorldBounds& b) {
    const double slack = 1e-5 * glm::length(glm::dvec3(a.max) - glm::dvec3(a.min));
    return glm::distance(glm::dvec3(a.min), glm::dvec3(b.min)) <= slack &&
           glm::distance(glm::dvec3(a.max), glm::dvec3(b.max)) <= slack;
}

std::string bounds_in_words(const std::optional<WorldBounds>& bounds) {
    const scene_format::Destination nowhere;
    return bounds ? write(bounds->min, nowhere) + ".." + write(bounds->max, nowhere) : "nothing";
}

}  // namespace

TestRecord record_of(const Scene& scene) {
    TestRecord record;
    record.camera = placed_camera(scene);
    if (const WorldBounds bounds = scene_bounds(scene); !bounds.empty()) record.bounds = bounds;
    for (const auto& [name, count] : count_scene(scene).by_name()) record.counts.emplace(name, count);
    return record;
}

TestRecord load_record(const std::filesystem::path& file) {
    TestRecord record;
    scene_format::read_json_file(file, [&](const scene_format::JsonValue& root) { read(root, record); });
    return record;
}

void save_record(const TestRecord& record, const std::filesystem::path& file) {
    scene_format::write_json_file(file, write(record, scene_format::Destination{}));
}

std::string describe_moved_bounds(const TestRecord& expected, const TestRecord& actual) {
    if (expected.bounds == actual.bounds) return {};
    if (expected.bounds && actual.bounds && nearly_same_bounds(*expected.bounds, *actual.bounds)) return {};
    return "bounds changed from " + bounds_in_words(expected.bounds) + " to " +
           bounds_in_words(actual.bounds) + "; ";
}

std::string describe_changed_counts(const TestRecord& expected, const TestRecord& actual) {
    std::string changes;
    for (const auto& [name, count] : actual.counts) {
        const auto stored = expected.counts.find(name);
        if (stored == expected.counts.end() || stored->second == count) continue;
        changes +=
            name + " changed from " + std::to_string(stored->second) + " to " + std::to_string(count) + "; ";
    }
    return changes;
}

}  // namespace tessera
