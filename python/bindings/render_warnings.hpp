// What the command line warns about once a scene has loaded, for pictures that render_views has drawn.
// Call these inside run().
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include <tessera/batch/views.hpp>

namespace tessera::python {

/// A check stages or draws the scene again. So that it cannot slow a loop, each scene gets only so many.
struct ChecksLeft {
    static constexpr int at_first = 16;
    std::atomic<int> of_settings = at_first;
    std::atomic<int> of_pictures = at_first;
};

/// For the settings that have no effect on the first view.
std::vector<std::string> warnings_of_settings(const Scene& scene, const Views& views, ChecksLeft& checks);

/// For the first view that shows no object. A view that shows one usually costs a look at part of one row.
std::optional<std::string> warning_of_empty_view(const Scene& scene, const Views& views,
                                                 const ViewArrays& arrays, ChecksLeft& checks);

}  // namespace tessera::python
