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
inline constexpr int environment_unit = 6;
inline constexpr int lobe_table_unit = 7;
inline constexpr int first_shadow_unit = 8;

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

/// Shared by surfaces and the sky.
inline constexpr std::string_view scene_glsl = R"(
out vec4 result;
layout(binding = 6) uniform samplerCube environment;

vec3 around(vec3 direction, float roughness) {
    return textureLod(environment, TO_ENVIRONMENT * direction, roughness * 6).rgb * ENVIRONMENT_INTENSITY;
}

// Exposure, and Khronos PBR Neutral.
vec3 developed(vec3 light) {
    light *= GAIN;
    if (!TONE_MAPS) return light;
    float least = min(light.r, min(light.g, light.b));
    light -= least < 0.08 ? least - 6.25 * least * least : 0.04;
    float peak = max(light.r, max(light.g, light.b));
    if (peak <= 0.76) return light;
    float new_peak = 1 - 0.0576 / (peak - 0.52);
    return mix(light * (new_peak / peak), vec3(new_peak), 1 - 1 / (0.15 * (peak - new_peak) + 1));
}
)";

/// One triangle over the whole far plane.
inline constexpr std::string_view sky_vertex_glsl = R"(
out vec3 direction;
void main() {
    gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1);
    direction = CLIP_TO_DIRECTION * gl_Position.xyw;
})";

inline constexpr std::string_view sky_fragment_glsl = R"(
in vec3 direction;
void main() { result = vec4(developed(around(direction, SKY_BLUR)), 1); })";

inline constexpr std::string_view lighting_glsl = R"(
vec3 albedo, specular, vertex_normal, n, to_eye, direct;
vec3 r0, matte;
float n_dot_v, alpha_squared, view_root, left_for_matte;
layout(binding = 7) uniform sampler2D lobe_table;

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

float smith_root(float cosine) { return sqrt(mix(cosine * cosine, 1, alpha_squared)); }

vec3 cook_torrance(vec3 l, float n_dot_l) {
    vec3 h = normalize(l + to_eye), tilt = cross(n, h);
    float away = 1 - dot(h, l), grazing = away * away * away * away * away;
    float spread = mix(dot(tilt, tilt), 1, alpha_squared);
    float lobe = 0.5 * alpha_squared / (spread * spread * (n_dot_l * view_root + n_dot_v * smith_root(n_dot_l)));
    return (mix(r0, vec3(1), grazing) * lobe + matte * min(0.96 * (1 - grazing), left_for_matte)) * n_dot_l;
}

// Prepares for cook_torrance, and returns what the surface sends back of the environment.
vec3 start_pbr(float metallic, float roughness, float unoccluded) {
    r0 = mix(vec3(0.04), albedo, metallic);
    matte = albedo * (1 - metallic);
    n_dot_v = clamp(dot(n, to_eye), 1e-4, 1);
    float width = max(roughness, 0.045);
    alpha_squared = width * width * width * width;
    view_root = smith_root(n_dot_v);
    vec2 once = textureLod(lobe_table, vec2(n_dot_v, roughness), 0).xy;
    float lost = max(1 / (once.x + once.y) - 1, 0);
    left_for_matte = 1 - (0.04 * once.x + once.y) * (0.04 * lost + 1);
    if (!HAS_ENVIRONMENT) return vec3(0);
    float aslant = 1 - n_dot_v, blur = roughness * (1 - 0.5 * aslant * (1 - roughness));
    vec3 glance = mix(reflect(-to_eye, n), n, roughness * roughness * (1 - 0.6 * aslant * (1 - metallic)));
    float rise = dot(glance, vertex_normal), above = clamp(1 + rise, 0, 1);
    float contrast = 2 * (1 - blur * blur) * unoccluded * (1 - unoccluded);
    vec3 seen = mix(albedo, vec3(1), above * above) * clamp(unoccluded + contrast * (2 * rise * abs(rise) - 1), 0, 1);
    return around(glance, blur) * seen * (r0 * once.x + once.y) * (r0 * lost + 1) +
           around(n, 1) * unoccluded * matte * left_for_matte;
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
    if (IS_PBR) {
        vec2 mapped = factors.xy * METALLIC_ROUGHNESS_MAP.bg;
        direct += start_pbr(mapped.x, mapped.y, unoccluded);
    }
    add_lights();
    vec3 lit = direct + AMBIENT * albedo * unoccluded;
    result = vec4(developed(COLOR), BLENDED ? base.a : 1);
})";

}  // namespace tessera::bench::gl
