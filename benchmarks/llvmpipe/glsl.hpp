// Tessera's shading in GLSL. programs.cpp specialises it by defining the names in capitals.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include <tessera/shaders/material.hpp>

namespace tessera::bench::gl {

enum AttributeLocation : std::uint8_t {
    at_position,
    at_normal,
    at_uv,
    at_second_uv,
    at_tangent,
    at_color,
    at_joints,
    at_weights,
    at_instance,  ///< Three rows of a transform, then a tint.
};

enum UniformLocation : std::uint8_t { to_clip_at, to_world_at, normal_matrix_at, material_at, joints_at = 8 };

struct MapBinding {
    TextureMap Material::*map;
    const char* name;
};

/// Each is bound to the texture unit of its index.
inline constexpr auto map_bindings = std::to_array<MapBinding>({
    {&Material::albedo_map, "ALBEDO_MAP"},
    {&Material::normal_map, "NORMAL_MAP"},
    {&Material::specular_map, "SPECULAR_MAP"},
    {&Material::emission_map, "EMISSION_MAP"},
    {&Material::occlusion_map, "OCCLUSION_MAP"},
    {&Material::metallic_roughness_map, "METALLIC_ROUGHNESS_MAP"},
});
inline constexpr int first_shadow_unit = 9;

inline constexpr std::string_view vertex_glsl = R"(
layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec2 in_uv0;
layout(location = 3) in vec2 in_uv1;
layout(location = 4) in vec4 in_tangent;
layout(location = 5) in vec4 in_color;
layout(location = 6) in ivec4 in_joints;
layout(location = 7) in vec4 in_weights;
layout(location = 8) in mat3x4 instance_rows;
layout(location = 11) in vec4 instance_tint;
layout(location = 0) uniform mat4 to_clip;
layout(location = 1) uniform mat4x3 to_world;
layout(location = 2) uniform mat3 normal_matrix;
layout(location = 8) uniform mat4x3 joints[max(JOINTS, 1)];
out vec3 position, normal;
out vec2 uv0, uv1;
out vec4 tangent, color;
invariant gl_Position;

void main() {
    mat4x3 move = INSTANCED ? transpose(instance_rows) : mat4x3(1);
#if JOINTS > 0
    move = joints[in_joints.x] * in_weights.x + joints[in_joints.y] * in_weights.y +
           joints[in_joints.z] * in_weights.z + joints[in_joints.w] * in_weights.w;
#endif
    bool moves = INSTANCED || JOINTS > 0;
    vec4 p = vec4(moves ? move * vec4(in_position, 1) : in_position, 1);
    vec3 n = moves ? mat3(move) * in_normal : in_normal;
    vec3 t = moves ? mat3(move) * in_tangent.xyz : in_tangent.xyz;
    gl_Position = to_clip * p;
    position = INSTANCED ? p.xyz : to_world * p;
    normal = INSTANCED ? n : normal_matrix * n;
    tangent = vec4(INSTANCED ? t : mat3(to_world) * t, in_tangent.w);
    uv0 = in_uv0;
    uv1 = in_uv1;
    color = (VERTEX_COLORS ? in_color : vec4(1)) * (INSTANCE_TINTS ? instance_tint : vec4(1));
})";

/// Shared by every fragment shader.
inline constexpr std::string_view surface_glsl = R"(
in vec3 position, normal;
in vec2 uv0, uv1;
in vec4 tangent, color;
struct Material {
    vec4 albedo_opacity, specular_shininess, emission_cutoff, metallic_roughness_bump_occlusion;
};
layout(location = 3) uniform vec4 packed_material[4];
#define material Material(packed_material[0], packed_material[1], packed_material[2], packed_material[3])

vec4 base_color() {
    vec4 base = material.albedo_opacity * ALBEDO_MAP * (VERTEX_COLORS || INSTANCE_TINTS ? color : vec4(1));
    if (CUT_OUT && base.a < material.emission_cutoff.w) discard;
    return base;
})";

inline constexpr std::string_view lighting_glsl = R"(
out vec4 result;
vec3 albedo, specular, vertex_normal, n, to_eye, direct;
float metallic, roughness;

// A 3x3 box of bilinear comparisons covers 4x4 texels, which four weighted taps read exactly.
float box_of_three(sampler2DShadow map, vec3 p, float size) {
    vec2 t = p.xy * size - 0.5, f = fract(t), centre = floor(t) + 0.5, w0 = 2 - f, w1 = 1 + f;
    vec2 a = (centre - 1 + 1 / w0) / size, b = (centre + 1 + f / w1) / size;
    return (w0.x * w0.y * texture(map, vec3(a.x, a.y, p.z)) + w1.x * w0.y * texture(map, vec3(b.x, a.y, p.z)) +
            w0.x * w1.y * texture(map, vec3(a.x, b.y, p.z)) + w1.x * w1.y * texture(map, vec3(b.x, b.y, p.z))) / 9;
}

float shadow(sampler2DShadow map, mat4 to_texture, float normal_offset, float size, bool is_filtered) {
    vec4 p = to_texture * vec4(position + vertex_normal * normal_offset, 1);
    return is_filtered ? box_of_three(map, p.xyz / p.w, size) : textureProj(map, p);
}

vec3 blinn_phong(vec3 l, float n_dot_l) {
    if (!SHINY) return albedo * n_dot_l;
    return albedo * n_dot_l + specular * pow(max(dot(n, normalize(l + to_eye)), 1e-6), material.specular_shininess.w);
}

void add_lights();

void main() {
    vec4 base = base_color();
    albedo = base.rgb;
    specular = material.specular_shininess.rgb * SPECULAR_MAP.rgb;
    vec4 factors = material.metallic_roughness_bump_occlusion;
    n = vertex_normal = normalize(normal);
    if (HAS_NORMAL_MAP) {
        vec3 t = normalize(tangent.xyz - n * dot(n, tangent.xyz));
        n = normalize(mat3(t, cross(n, t) * tangent.w, n) * ((NORMAL_MAP.xyz * 2 - 1) * vec3(factors.zz, 1)));
    }
    if (TWO_SIDED && !gl_FrontFacing) {
        n = -n;
        vertex_normal = -vertex_normal;
    }
    to_eye = EYE.w == 0 ? EYE.xyz : normalize(EYE.xyz - position);
    float unoccluded = HAS_OCCLUSION_MAP ? mix(1, OCCLUSION_MAP.r, factors.w) : 1;
    direct = GLOWS ? material.emission_cutoff.rgb * EMISSION_MAP.rgb : vec3(0);
    add_lights();
    vec3 lit = direct + AMBIENT * albedo * unoccluded;
    result = vec4(COLOR, BLENDED ? base.a : 1);
})";

}  // namespace tessera::bench::gl
