#include "batch/data_sets/categories.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <tessera/render/annotations.hpp>

namespace tessera {
namespace {

glm::dvec3 scale_of_first_instance(const Object& object) {
    const bool has_instance = object.instances && !object.instances->empty();
    const glm::dmat3 linear(has_instance ? object.instances->front().transform * object.transform
                                         : object.transform);
    const double mirror = glm::determinant(linear) < 0 ? -1 : 1;
    return {mirror * glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2])};
}

}  // namespace

void fix_categories(Scene& scene) {
    const std::vector<std::uint32_t> categories = categories_of(scene);
    for (std::size_t i = 0; i < categories.size(); ++i) scene.objects[i].category = categories[i];
}

Categories list_categories(const Scene& scene) {
    Categories categories;
    for (const Object& object : scene.objects) {
        if (object.category.value_or(0) == 0 || !object.model) continue;
        const auto [entry, is_new] = categories.try_emplace(*object.category);
        Category& category = entry->second;
        if (is_new) category = {object.name, object, scale_of_first_instance(object)};
        // Objects called "left mug" and "right mug" are better summed up by mug.obj.
        const std::string stem = category.object.model->source.stem().string();
        if ((object.name != category.name || object.name.empty()) && !stem.empty()) category.name = stem;
        if (category.name.empty()) category.name = std::to_string(entry->first);
    }
    return categories;
}

}  // namespace tessera
