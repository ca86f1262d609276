#include "programs.hpp"

#include <sstream>

#include <glm/gtc/type_ptr.hpp>

#include <tessera/error.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/shaders/models/pbr.hpp>
#include <tessera/simd/portable_math.hpp>

#include "glsl.hpp"

namespace tessera::bench::gl {
namespace {

template <class... Parts>
std::string text(const Parts&... parts) {
    std::ostringstream out;
    out.precision(8);
    ((out << std::boolalpha << std::scientific) << ... << parts);
    return out.str();
}

template <class Value>
std::string literal(const char* type, const Value& value) {
    std::string numbers;
    for (const float number : std::span(glm::value_ptr(value), sizeof value / sizeof(float)))
        numbers += text(numbers.empty() ? "" : ", ", number);
    return text(type, '(', numbers, ')');
}

std::string vec3(const glm::vec3& value) { return literal("vec3", value); }

template <class Value>
std::string define(std::string_view name, const Value& value) {
    return text("#define ", name, ' ', value, '\n');
}

/// Declares l, the direction to the light; d, its distance; and k, its strength.
std::string arrival(const Light& light) {
    const std::string backwards = vec3(-glm::normalize(light.direction));
    if (light.type == LightType::directional) return text("vec3 l = ", backwards, "; float d = 1, k = 1;\n");

    std::string code = text("vec3 l = ", vec3(light.position), " - position; float d = length(l); l /= d;\n");
    if (const auto* law = std::get_if<Attenuation>(&light.falloff)) {
        code += text("float k = 1 / dot(", vec3({law->constant, law->linear, law->quadratic}),
                     ", vec3(1, d, d * d));\n");
    } else {
        const float inverse_range = 1 / std::get<InverseSquare>(light.falloff).range;
        code += text("float r = d * ", inverse_range, ", k = max(1 - r * r * r * r, 0) / (d * d);\n");
    }
    if (light.type != LightType::spot) return code;
    const auto& cone = std::get<CutoffCone>(light.cone);
    const float outer = portable::cos_degrees(cone.outer);
    const float slope = 1 / std::max(portable::cos_degrees(cone.inner) - outer, 1e-6f);
    return code + text("float c = clamp((dot(l, ", backwards, ") - ", outer, ") * ", slope, ", 0, 1);\n",
                       cone.squared ? "k *= c * c;\n" : "k *= c;\n");
}

std::string shadow_test(const WorldLight& light, int unit) {
    const View& view = *light.shadow_view;
    const glm::mat4 to_texture = make_transform({0.5f, 0.5f, 0}, glm::vec3(0), {0.5f, -0.5f, 1}) *
                                 view.view_to_clip * view.world_to_view;
    const auto size = float(light.shadow->size);
    const float texel = 2 / (std::min(view.view_to_clip[0][0], view.view_to_clip[1][1]) * size);
    return text("k *= shadow(shadow_map", unit, ", ", literal("mat4", to_texture), ", d * ",
                (float(light.shadow->pcf) / 2 + 1) * texel, ", ", size, ", ", light.shadow->pcf > 1, ");\n");
}

std::string unrolled_lights(const std::vector<WorldLight>& lights) {
    std::string samplers;
    std::string body;
    int unit = first_shadow_unit;
    for (const WorldLight& light : lights) {
        body += text("{\n", arrival(light), "float n_dot_l = dot(n, l);\nif (n_dot_l > 0 && k > 0) {\n");
        if (light.shadow) {
            samplers += text("layout(binding = ", unit, ") uniform sampler2DShadow shadow_map", unit, ";\n");
            body += shadow_test(light, unit++);
        }
        body += text("direct += ", vec3(light.color * light.intensity), " * k * REFLECT(l, n_dot_l);\n}}\n");
    }
    return text('\n', samplers, "void add_lights() {\n", body, "}\n");
}

std::string transformed_uv(const std::string& uv, const UvTransform& transform) {
    if (transform == UvTransform{}) return uv;
    const glm::mat2 linear(make_transform(glm::vec3(0), {0, 0, -transform.rotate}, {transform.scale, 1}));
    return text('(', literal("mat2", linear), " * ", uv, " + ", literal("vec2", transform.offset), ')');
}

/// Each map's name stands for its texel, or for white.
std::string map_definitions(const Material& material) {
    std::string code;
    for (std::size_t unit = 0; unit < map_bindings.size(); ++unit) {
        const TextureMap& map = material.*map_bindings[unit].map;
        const char* name = map_bindings[unit].name;
        code += define(text("HAS_", name), bool(map));
        if (!map) {
            code += define(name, "vec4(1)");
            continue;
        }
        const std::string uv =
            transformed_uv(transformed_uv(text("uv", map.uv_set), material.uv_transform), map.transform);
        code += text("layout(binding = ", unit, ") uniform sampler2D map", unit, ";\n");
        code += define(name, text("texture(map", unit, ", ", uv, ')'));
    }
    return code;
}

std::string scene_definitions(const Setting& setting) {
    const Environment environment = setting.environment.value_or(Environment{});
    const glm::mat3 to_environment(make_transform(glm::vec3(0), {0, -environment.rotate, 0}));
    return text(define("EYE", literal("vec4", setting.view.eye())), define("AMBIENT", vec3(setting.ambient)),
                define("HAS_ENVIRONMENT", setting.environment.has_value()),
                define("TO_ENVIRONMENT", literal("mat3", to_environment)),
                define("ENVIRONMENT_INTENSITY", environment.intensity),
                define("SKY_BLUR", environment.sky_blur), define("GAIN", portable::exp2(setting.exposure)),
                define("TONE_MAPS", setting.tone_maps), scene_glsl, setting.own_glsl);
}

const char* color_expression(const StagedBatch& batch) {
    const ShadingModel& model = *batch.model;
    if (model == Shading::unlit || batch.lacks_normals) return "albedo";
    if (model == Shading::normals) return "n * 0.5 + 0.5";
    if (model == Shading::blinn_phong || model == Shading::pbr) return "lit";
    throw Error("a shading model of this kind");
}

}  // namespace

bool is_cut_out(const StagedBatch& batch) {
    const Material& material = *batch.material;
    return material.alpha == AlphaMode::mask &&
           (batch.mesh->has_colors() || material.opacity < material.alpha_cutoff ||
            (material.albedo_map && material.albedo_map.texture->has_transparency()));
}

GLuint sky_program(const Setting& setting) {
    const glm::mat4& lens = setting.view.view_to_clip;
    const glm::mat3 clip_to_view(1 / lens[0][0], 0, 0, 0, 1 / lens[1][1], 0, lens[2][0] / lens[0][0],
                                 lens[2][1] / lens[1][1], -1);
    const glm::mat3 clip_to_world = glm::transpose(glm::mat3(setting.view.world_to_view)) * clip_to_view;
    const std::string head =
        "#version 450 core\n" + define("CLIP_TO_DIRECTION", literal("mat3", clip_to_world));
    return link_program(text(head, sky_vertex_glsl),
                        text(head, scene_definitions(setting), sky_fragment_glsl));
}

Programs::Programs(const Setting& setting)
    : constants_(scene_definitions(setting)),
      lights_(unrolled_lights(setting.lights)),
      has_own_shader_(!setting.own_glsl.empty()) {}

ProgramPair Programs::for_batch(const StagedBatch& batch, const VertexWork& work) {
    const Material& material = *batch.material;
    const bool blended = material.alpha == AlphaMode::blend;
    if (material.shader && !has_own_shader_) throw Error("a shader in C++");
    if (material.outline_width > 0 || material.rim + material.fresnel_rim != glm::vec3(0))
        throw Error("outlines or rims");
    const Pbr* layers = batch.model->get<Pbr>();
    const bool is_pbr = layers != nullptr;
    if ((is_pbr && *layers != Pbr()) || material.reflection > 0)
        throw Error("a layered or mirroring material");
    const std::string head =
        "#version 450 core\n" + define("INSTANCED", work.instanced) + define("JOINTS", work.joints) +
        define("INSTANCE_TINTS", work.instanced && !batch.tints.empty()) +
        define("VERTEX_COLORS", batch.mesh->has_colors()) + define("TWO_SIDED", batch.cull != Cull::back) +
        define("BLENDED", blended) + define("SHINY", material.specular != glm::vec3(0)) +
        define("GLOWS", material.emission != glm::vec3(0)) + define("IS_PBR", is_pbr) +
        define("REFLECT", is_pbr ? "cook_torrance" : "blinn_phong") +
        define("COLOR", material.shader ? "own_color(position, normal)" : color_expression(batch)) +
        map_definitions(material);

    const bool cut_out = is_cut_out(batch);
    ProgramPair& programs = by_definitions_[text(head, cut_out)];
    if (programs.color != 0) return programs;
    const std::string vertex = text(head, vertex_glsl);
    programs.color = link_program(
        vertex, text(head, define("CUT_OUT", cut_out), constants_, surface_glsl, lighting_glsl, lights_));
    // A see-through surface casts a shadow where its alpha reaches its cutoff.
    programs.depth = link_program(vertex, text(head, define("CUT_OUT", cut_out || blended), surface_glsl,
                                               "void main() { base_color(); }"));
    return programs;
}

}  // namespace tessera::bench::gl
