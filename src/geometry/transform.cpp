#include <algorithm>
#include <array>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <tessera/geometry/transform.hpp>
#include <tessera/simd/cpu.hpp>
#include <tessera/simd/portable_math.hpp>

namespace tessera {

glm::mat4 make_transform(const glm::vec3& translate, const glm::vec3& rotate, const glm::vec3& scale) {
    require_supported_cpu();
    glm::mat3 linear(scale.x, 0, 0, 0, scale.y, 0, 0, 0, scale.z);
    for (int axis = 0; axis < 3; ++axis) {
        if (rotate[axis] == 0) continue;
        const int from = (axis + 1) % 3;
        const int to = (axis + 2) % 3;
        glm::mat3 turn(1);
        turn[from][from] = turn[to][to] = portable::cos_degrees(rotate[axis]);
        turn[from][to] = portable::sin_degrees(rotate[axis]);
        turn[to][from] = -turn[from][to];
        linear = turn * linear;
    }
    glm::mat4 result(linear);
    result[3] = {translate, 1};
    return result;
}

glm::dvec3 scale_in(const glm::dmat3& linear) {
    glm::dvec3 scale(glm::length(linear[0]), glm::length(linear[1]), glm::length(linear[2]));
    if (glm::determinant(linear) < 0) {
        // Any axis could be the mirrored one. The one that points most nearly backwards leaves the least
        // turn.
        const auto heading = [&](int axis) { return linear[axis][axis] / scale[axis]; };
        scale[std::ranges::min(std::array{0, 1, 2}, {}, heading)] *= -1;
    }
    return scale;
}

glm::dmat3 rotation_in(const glm::dmat3& linear) {
    const glm::dvec3 scale = scale_in(linear);
    glm::dmat3 rotation(1);
    for (int axis = 0; axis < 3; ++axis) {
        if (scale[axis] != 0) rotation[axis] = linear[axis] / scale[axis];
    }
    return rotation;
}

}  // namespace tessera
