#include "mujoco/texture_mapping.hpp"

namespace tessera::mujoco {

TextureMapping texture_mapping(const Geom& geom, bool is_cube, const Visual& visual) {
    if (is_cube) return {.terms = {geom.is_uniform ? geom.size : glm::vec3(1), 0}};
    if (geom.has_uvs && !visual.wraps_textures) return {.follows_uvs = true};

    const bool is_plane = geom.shape == Shape::plane;
    const bool is_asset = geom.shape == Shape::mesh || geom.shape == Shape::height_field;
    const bool is_deformable = geom.shape == Shape::deformable;
    const bool is_primitive = !is_asset && !is_deformable;
    const bool wraps = visual.wraps_textures && (geom.has_uvs || is_primitive);
    const glm::bvec2 is_finite = glm::greaterThan(glm::vec2(geom.size), glm::vec2(0));
    const glm::vec2 size = glm::mix(glm::vec2(1), glm::vec2(geom.size), is_finite);
    glm::vec2 repeat = geom.repeat;
    if (wraps) repeat = glm::mix(glm::vec2(1), repeat, glm::greaterThan(repeat, glm::vec2(0)));
    if (geom.is_uniform && !(is_deformable && wraps)) repeat *= size;
    if (wraps && !is_plane) return {.follows_uvs = true, .terms = {repeat, 0, 0}};

    // Primitives reach from -1 to 1 whatever their size, and the other meshes are in the world's units.
    const glm::vec2 scale = glm::vec2(0.5f, -0.5f) * repeat / (is_plane || is_asset ? size : glm::vec2(1));
    // The middle of the texture lies on the origin, except that a wrapped one starts at a plane's edges.
    if (!wraps) return {.terms = {scale, -0.5f, -0.5f}};
    return {.terms = {scale, 0.5f * repeat * glm::vec2(is_finite) - (glm::all(is_finite) ? 0.0f : 0.5f)}};
}

}  // namespace tessera::mujoco
