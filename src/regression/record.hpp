// What is stored beside a test's pictures: the facts that they cannot show. An automatic camera follows the
// model, so no picture shows a changed scale or pivot; nor does any show a lost skeleton or name.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <tessera/image/compare.hpp>
#include <tessera/scene/scene.hpp>

namespace tessera {

struct RecordedClip {
    std::string name;
    float seconds = 0;
    std::uint64_t channels = 0;
    /// At each of clip_moments; none where nothing shows.
    std::vector<std::optional<WorldBounds>> bounds;

    friend bool operator==(const RecordedClip&, const RecordedClip&) = default;
};

struct TestRecord {
    /// The format. Version 1 has no number in the file, no views, and nothing below `counts`.
    static constexpr int newest_version = 2;
    int version = 1;

    /// Written by the user, and kept by updates.
    std::optional<Tolerance> tolerance;
    std::optional<Camera> camera;
    /// None for an empty scene.
    std::optional<WorldBounds> bounds;
    std::map<std::string, std::uint64_t> counts;

    /// FolderTest::options.
    std::vector<std::string> options;
    /// These two are for bare models. Programs and scene files find "nodes" and "materials" by name.
    std::vector<RecordedClip> clips;
    std::map<std::string, std::vector<std::string>> names;

    /// A file may hold only a tolerance, before its first update.
    [[nodiscard]] bool has_baseline() const { return camera.has_value(); }

    friend bool operator==(const TestRecord&, const TestRecord&) = default;
};

/// The camera, bounds and counts.
TestRecord record_of(const Scene& scene);
/// Adds what the scene's one model holds beyond what is drawn.
void record_model(const Scene& scene, TestRecord& record);

/// Each throws Error, naming the file and the cause.
TestRecord load_record(const std::filesystem::path& file);
void save_record(const TestRecord& record, const std::filesystem::path& file);

}  // namespace tessera
