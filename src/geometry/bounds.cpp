#include <tessera/geometry/bounds.hpp>

namespace tessera {

template <class Number>
BasicBounds<Number> BasicBounds<Number>::transformed(const glm::mat<4, 4, Number>& transform) const {
    if (empty()) return {};
    BasicBounds result{transform[3], transform[3]};
    for (int axis = 0; axis < 3; ++axis) {
        const Point low = Point(transform[axis]) * min[axis];
        const Point high = Point(transform[axis]) * max[axis];
        result.min += glm::min(low, high);
        result.max += glm::max(low, high);
    }
    return result;
}

template Bounds BasicBounds<float>::transformed(const glm::mat4&) const;
template WorldBounds BasicBounds<double>::transformed(const glm::dmat4&) const;

}  // namespace tessera
