#include <glm/mat3x3.hpp>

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

}  // namespace tessera
