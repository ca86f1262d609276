// Lights and cameras under a transform. The arithmetic has the precision of the matrix.
#include <algorithm>
#include <utility>

#include <tessera/scene/pose.hpp>

namespace tessera {
namespace {

template <class Number>
glm::vec<3, Number> placed_point(const glm::mat<4, 4, Number>& transform, const glm::dvec3& point) {
    return transform * glm::vec<4, Number>(point, 1);
}

/// A unit vector. A node scaled to nothing leaves the direction unturned.
glm::vec3 placed_direction(const glm::mat4& transform, const glm::vec3& direction) {
    const glm::dvec3 turned = glm::mat3(transform) * direction;
    return turned == glm::dvec3(0) ? direction : glm::vec3(glm::normalize(turned));
}

template <class Number>
Light place_light(Light light, const glm::mat<4, 4, Number>& transform) {
    if (light.space == LightSpace::camera) return light;
    light.position = placed_point(transform, light.position);
    light.direction = placed_direction(transform, light.direction);
    light.up = placed_direction(transform, light.up);
    return light;
}

template <class Number>
Camera place_camera(Camera camera, const glm::mat<4, 4, Number>& transform) {
    using Point = glm::vec<3, Number>;
    if (camera.position && camera.target) {
        const Point sight = *camera.target - *camera.position;
        const Point position = placed_point(transform, *camera.position);
        Number distance = glm::length(sight);
        // Far from the origin floats would round a near target away, and the direction with it.
        if constexpr (std::same_as<Number, float>) distance = std::max(distance, glm::length(position));
        camera.position = position;
        camera.target = position + Point(placed_direction(transform, sight)) * distance;
    } else if (camera.position) {
        camera.position = placed_point(transform, *camera.position);
    } else if (camera.target) {
        camera.target = placed_point(transform, *camera.target);
    }
    camera.up = placed_direction(transform, camera.up);
    return camera;
}

}  // namespace

Light placed_light(Light light, const glm::mat4& transform) {
    return place_light(std::move(light), transform);
}
Light placed_light(Light light, const glm::dmat4& transform) {
    return place_light(std::move(light), transform);
}
Camera placed_camera(Camera camera, const glm::mat4& transform) { return place_camera(camera, transform); }
Camera placed_camera(Camera camera, const glm::dmat4& transform) { return place_camera(camera, transform); }

Light light_in_world(Light light, const glm::mat4& world_to_camera) {
    if (light.space == LightSpace::world) return light;
    light.space = LightSpace::world;
    return placed_light(light, glm::inverse(world_to_camera));
}

}  // namespace tessera
