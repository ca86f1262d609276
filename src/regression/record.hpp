// What is stored beside a test's image. An automatic camera follows the model, so the image alone would not
// show a changed scale or pivot.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include <tessera/image/compare.hpp>
#include <tessera/scene/scene.hpp>

namespace tessera {

struct TestRecord {
    /// Written by the user, and kept by updates.
    std::optional<Tolerance> tolerance;
    std::optional<Camera> camera;
    /// None for an empty scene.
    std::optional<WorldBounds> bounds;
    std::map<std::string, std::uint64_t> counts;
};

TestRecord record_of(const Scene& scene);

/// Each throws Error, naming the file and the cause.
TestRecord load_record(const std::filesystem::path& file);
void save_record(const TestRecord& record, const std::filesystem::path& file);

/// Each says what changed, in clauses that end in "; ". The text is empty if nothing did.
std::string describe_moved_bounds(const TestRecord& expected, const TestRecord& actual);
std::string describe_changed_counts(const TestRecord& expected, const TestRecord& actual);

}  // namespace tessera
