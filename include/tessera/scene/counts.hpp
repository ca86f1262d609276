#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <tessera/scene/scene.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// What a scene draws. Hidden objects, instances and nodes are left out.
struct SceneCounts {
    std::uint64_t objects = 0;
    std::uint64_t instances = 0;
    /// These four count every copy.
    std::uint64_t triangles = 0;
    std::uint64_t lines = 0;
    std::uint64_t points = 0;
    std::uint64_t vertices = 0;
    /// The materials that are drawn, counting each once however many objects share its model.
    std::uint64_t materials = 0;

    /// Each member with its name, in order, for reports.
    [[nodiscard]] std::vector<std::pair<std::string_view, std::uint64_t>> by_name() const;
};

/// Throws Error if an index in a model is out of range.
[[nodiscard]] SceneCounts count_scene(const Scene& scene);

}  // namespace tessera
#pragma GCC visibility pop
