#include <tessera/geometry/bounds.hpp>

namespace tessera {

Bounds Bounds::transformed(const glm::mat4& transform) const {
    if (empty()) return {};
    Bounds result{transform[3], transform[3]};
    for (int axis = 0; axis < 3; ++axis) {
        const glm::vec3 low = glm::vec3(transform[axis]) * min[axis];
        const glm::vec3 high = glm::vec3(transform[axis]) * max[axis];
        result.min += glm::min(low, high);
        result.max += glm::max(low, high);
    }
    return result;
}

}  // namespace tessera
