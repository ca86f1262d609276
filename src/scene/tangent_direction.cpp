#include "scene/tangent_direction.hpp"

#include <tessera/shaders/models/pbr.hpp>
#include <tessera/simd/portable_math.hpp>

namespace tessera {
namespace {

/// The direction that the transform turns into this one.
TangentDirection before_transform(TangentDirection direction, const UvTransform& transform) {
    if (transform.rotate == 0 && transform.scale == glm::vec2(1)) return direction;
    const float sine = portable::sin_degrees(transform.rotate);
    const float cosine = portable::cos_degrees(transform.rotate);
    const glm::vec2 along = direction.along;
    const glm::dvec2 unturned(along.x * cosine - along.y * sine, along.x * sine + along.y * cosine);
    direction.along = glm::normalize(unturned / glm::dvec2(transform.scale));
    if ((transform.scale.x < 0) != (transform.scale.y < 0)) direction.mirrored = !direction.mirrored;
    return direction;
}

}  // namespace

TangentDirection tangent_direction(const TextureMap& map, const UvTransform& of_material) {
    return before_transform(before_transform({.uv_set = map.uv_set}, map.transform), of_material);
}

bool maps_follow(const TangentDirection& direction, const Material& material, const ShadingModel& model) {
    const auto follows = [&](const TextureMap& map) {
        constexpr float cosine_of_one_degree = 0.99985f;
        const TangentDirection own = tangent_direction(map, material.uv_transform);
        return own.uv_set == direction.uv_set && own.mirrored == direction.mirrored &&
               glm::dot(own.along, direction.along) > cosine_of_one_degree;
    };
    if (material.normal_map && !follows(material.normal_map)) return false;
    const Pbr* layers = model.get<Pbr>();
    if (layers == nullptr) return true;
    if (layers->clearcoat_normal_map && !follows(layers->clearcoat_normal_map)) return false;
    // Anisotropy takes the normal map's frame if there is one.
    return layers->anisotropy == 0 || material.normal_map || follows(layers->anisotropy_map);
}

}  // namespace tessera
