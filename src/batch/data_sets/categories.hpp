// The classes of a data set, which are the same in all its frames.
#pragma once

#include <map>
#include <string>

#include <tessera/scene/scene.hpp>

namespace tessera {

struct Category {
    std::string name;
    /// Its first object, and the scale of that object's first instance. A mirrored one's is negative in x.
    Object object;
    glm::dvec3 scale{1};
};

using Categories = std::map<std::uint32_t, Category>;

/// Gives each object the category that it has by default, so that no change to the scene can renumber them.
void fix_categories(Scene& scene);
/// Of a scene whose categories are fixed.
Categories list_categories(const Scene& scene);

}  // namespace tessera
