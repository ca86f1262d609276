// GLSL twins of the shaders in examples/techniques, line for line.
#pragma once

#include <string_view>

namespace tessera::bench::technique_glsl {

/// Goes before every shader. `values` holds a Lamp, or one colour.
inline constexpr std::string_view common = R"(#version 450
uniform mat4 world_to_clip;
uniform vec3 eye;
uniform vec4 values[3];

vec3 shade(vec3 point, vec3 normal, vec3 albedo) {
    vec3 offset = values[0].xyz - point;
    vec3 to_lamp = normalize(offset);
    float highlight = max(dot(normal, normalize(normalize(eye - point) + to_lamp)), 0);
    for (int i = 0; i < 6; ++i) highlight *= highlight;
    float strength = max(dot(normal, to_lamp), 0) / dot(offset, offset);
    return albedo * values[2].rgb * (0.65 + 0.35 * values[2].w * normal.y) +
           (albedo + 0.6 * highlight) * values[1].rgb * strength;
}
)";

/// Goes before every vertex shader.
inline constexpr std::string_view attributes = R"(
layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec2 in_uv;
layout(location = 3) in vec4 in_color;
layout(location = 4) in mat4 transform;
layout(location = 8) in vec3 instance_color;
)";

inline constexpr std::string_view plain_vertex = R"(
void main() { gl_Position = world_to_clip * (transform * vec4(in_position, 1)); }
)";
inline constexpr std::string_view plain_fragment = R"(
out vec4 result;
void main() { result = values[0]; }
)";

/// The lit instances are scaled evenly, so normals need no inverse transpose.
inline constexpr std::string_view lit_vertex = R"(
out vec3 position, normal;
flat out vec3 color;
void main() {
    position = vec3(transform * vec4(in_position, 1));
    normal = mat3(transform) * in_normal;
    color = instance_color;
    gl_Position = world_to_clip * vec4(position, 1);
}
)";
inline constexpr std::string_view lit_fragment = R"(
in vec3 position, normal;
flat in vec3 color;
out vec4 result;
void main() { result = vec4(shade(position, normalize(normal), color), 1); }
)";

inline constexpr std::string_view polish_fragment = R"(
in vec3 position;
flat in vec3 color;
out vec4 result;
void main() {
    float inlay = smoothstep(0.44, 0.46, abs(fract(length(position) * 0.8) - 0.5));
    result = vec4(shade(position, vec3(0, 1, 0), color * (1 + 1.5 * inlay)),
                  0.2 + 0.7 * normalize(eye - position).y);
}
)";

inline constexpr std::string_view spheres_vertex = R"(
out vec3 position;
flat out vec3 center;
flat out vec4 color_and_radius;
void main() {
    center = in_position;
    color_and_radius = in_color;
    vec3 to_eye = normalize(eye - center);
    vec3 right = normalize(cross(vec3(0, 1, 0), to_eye));
    position = center + mat3(right, cross(to_eye, right), to_eye) * vec3(in_uv, 1) * in_color.a;
    gl_Position = world_to_clip * vec4(position, 1);
}
)";
inline constexpr std::string_view spheres_fragment = R"(
in vec3 position;
flat in vec3 center;
flat in vec4 color_and_radius;
out vec4 result;
layout(depth_less) out float gl_FragDepth;
void main() {
    float radius = color_and_radius.a;
    vec3 ray = normalize(position - eye);
    vec3 closest = position - center - ray * dot(position - center, ray);
    float half_chord_squared = radius * radius - dot(closest, closest);
    if (half_chord_squared < 0) discard;
    vec3 outwards = closest - ray * sqrt(half_chord_squared);
    vec4 clip = world_to_clip * vec4(center + outwards, 1);
    result = vec4(shade(center + outwards, outwards / radius, color_and_radius.rgb), 1);
    gl_FragDepth = clip.z / clip.w;
}
)";

}  // namespace tessera::bench::technique_glsl
