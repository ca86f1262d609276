#include "io/gltf/materials.hpp"

#include <algorithm>
#include <limits>
#include <string>
#include <utility>

#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

#include "io/text.hpp"
#include "io/unorm.hpp"

namespace tessera::gltf {
namespace {

/// glTF names a sampler's settings by OpenGL's numbers.
namespace gl {
constexpr int nearest = 9728;
constexpr int linear = 9729;
constexpr int nearest_mipmap_nearest = 9984;
constexpr int linear_mipmap_nearest = 9985;
constexpr int nearest_mipmap_linear = 9986;
constexpr int clamp_to_edge = 33071;
constexpr int mirrored_repeat = 33648;
}  // namespace gl

Wrap wrap_of(int mode) {
    if (mode == gl::clamp_to_edge) return Wrap::clamp;
    return mode == gl::mirrored_repeat ? Wrap::mirror : Wrap::repeat;
}

Sampler sampler_of(Value source) {
    Sampler sampler;
    sampler.wrap_u = wrap_of(source["wrapS"].integer_or(0));
    sampler.wrap_v = wrap_of(source["wrapT"].integer_or(0));
    if (source["magFilter"].integer_or(0) == gl::nearest) sampler.magnify = Filter::nearest;
    const auto minify = [&](Filter filter, MipFilter mip) {
        sampler.minify = filter;
        sampler.mip = mip;
    };
    switch (source["minFilter"].integer_or(0)) {
        case gl::nearest: minify(Filter::nearest, MipFilter::none); break;
        case gl::linear: minify(Filter::linear, MipFilter::none); break;
        case gl::nearest_mipmap_nearest: minify(Filter::nearest, MipFilter::nearest); break;
        case gl::linear_mipmap_nearest: minify(Filter::linear, MipFilter::nearest); break;
        case gl::nearest_mipmap_linear: minify(Filter::nearest, MipFilter::linear); break;
        default: break;
    }
    return sampler;
}

AlphaMode alpha_mode_of(std::string_view name) {
    if (name == "OPAQUE") return AlphaMode::opaque;
    if (name == "MASK") return AlphaMode::mask;
    if (name == "BLEND") return AlphaMode::blend;
    throw Error("alpha mode " + in_quotes(name) + " is not OPAQUE, MASK or BLEND");
}

float nearest_allowed(float value, const tessera::Rule& rule) {
    const float low = float(rule.low) + (rule.excludes_low ? std::numeric_limits<float>::min() : 0);
    return std::clamp(value, low, float(rule.high));
}

class MaterialPlanner {
public:
    MaterialPlanner(const Document& document, Value source, LoadContext& context)
        : document_(document), source_(source), context_(context) {}

    MaterialPlan plan() && {
        Material& material = plan_.material;
        const bool unlit = bool(source_.extension("KHR_materials_unlit"));
        material.name = source_["name"].text_or("");
        material.model = unlit ? Shading::unlit : Shading::pbr;
        material.alpha = alpha_mode_of(source_["alphaMode"].text_or("OPAQUE"));
        material.double_sided = source_["doubleSided"].flag_or(false);
        material.albedo = glm::vec3(1);
        material.metallic = material.roughness = 1;

        const Value older = unlit ? Value() : source_.extension("KHR_materials_pbrSpecularGlossiness");
        if (older) read_specular_glossiness(older);
        for (const FactorProperty& property : factor_properties()) {
            if (const Value value = value_at(source_, property.path);
                value && has_effect(source_, property.path))
                std::visit([&](auto member) { read_factor(member, value, property.scale); }, property.member);
        }
        for (const MapProperty& property : map_properties()) {
            if (const Value map = value_at(source_, property.path); map && has_effect(source_, property.path))
                want(property.member, map, property.use);
        }
        material.emission *= std::max(
            source_.extension("KHR_materials_emissive_strength")["emissiveStrength"].number_or(1), 0.0f);
        assign_uv_sets();
        return std::move(plan_);
    }

private:
    template <class Owner>
    void read_factor(float Owner::*member, Value value, float scale) {
        plan_.at(member) = nearest_allowed(value.number_or(0) * scale, field_of(member).rule);
    }

    template <class Owner>
    void read_factor(glm::vec3 Owner::*member, Value value, float scale) {
        glm::vec3& color = plan_.at(member);
        color = value.vector_or(color) * scale;
        for (int i = 0; i < 3; ++i) color[i] = nearest_allowed(color[i], field_of(member).rule);
    }

    void read_specular_glossiness(Value source) {
        Material& material = plan_.material;
        const glm::vec4 diffuse = source["diffuseFactor"].vector_or(glm::vec4(1));
        material.opacity = clamp_to_unit(diffuse.a);
        const SpecularGlossiness factors{
            glm::clamp(glm::vec3(diffuse), 0.0f, 1.0f),
            glm::clamp(source["specularFactor"].vector_or(glm::vec3(1)), 0.0f, 1.0f),
            clamp_to_unit(source["glossinessFactor"].number_or(1))};
        const bool varies =
            want(&Material::metallic_roughness_map, source["specularGlossinessTexture"], ImageUse::pixels);
        const bool has_diffuse_map = want(&Material::albedo_map, source["diffuseTexture"],
                                          varies ? ImageUse::pixels : ImageUse::color);
        convert_factors(factors, has_diffuse_map, material);
        if (!varies) return;

        plan_.to_convert = factors;
        const TextureMap& shine = material.metallic_roughness_map;
        if (!has_diffuse_map) material.albedo_map = shine;
        if (material.albedo_map.uv_set != shine.uv_set || material.albedo_map.transform != shine.transform) {
            warn("lays out its diffuse and specular maps differently, so their conversion is approximate");
        }
    }

    /// Sets up all of a map but its texture. False if the material has no such map.
    bool want(const MapMember& member, Value reference, ImageUse use) {
        if (!reference) return false;
        const Value texture = document_["textures"][reference["index"].index()];
        int image = texture["source"].index();
        for (const char* extension : {"KHR_texture_basisu", "EXT_texture_webp"})
            image = texture.extension(extension)["source"].integer_or(image);
        if (image < 0) {
            context_.warn("texture " + std::to_string(reference["index"].index()) +
                          " has no image in a format that Tessera reads");
            return false;
        }
        TextureMap& map = plan_.map(member);
        map.sampler = sampler_of(document_["samplers"][texture["sampler"].index()]);
        const Value transform = reference.extension("KHR_texture_transform");
        map.uv_set = transform["texCoord"].integer_or(reference["texCoord"].integer_or(0));
        map.transform.offset = transform["offset"].vector_or(glm::vec2(0));
        map.transform.scale = transform["scale"].vector_or(glm::vec2(1));
        map.transform.rotate = glm::degrees(transform["rotation"].number_or(0));
        plan_.wanted.push_back({member, image, use});
        return true;
    }

    /// A mesh holds two sets of UVs, and a file may have any number. A later set takes a place left unused.
    void assign_uv_sets() {
        std::array<bool, 2> taken{};
        for (const MaterialPlan::WantedMap& wanted : plan_.wanted) {
            if (const int set = plan_.map(wanted.map).uv_set; set < 2) taken[set] = true;
        }
        for (const MaterialPlan::WantedMap& wanted : plan_.wanted) {
            int& set = plan_.map(wanted.map).uv_set;
            auto place = std::find(plan_.uv_sets.begin(), plan_.uv_sets.end(), set) - plan_.uv_sets.begin();
            if (place == 2) place = std::find(taken.begin(), taken.end(), false) - taken.begin();
            if (place == 2) {
                warn("uses more than two sets of texture coordinates; the first stands in for TEXCOORD_" +
                     std::to_string(set));
                set = 0;
                continue;
            }
            taken[place] = true;
            plan_.uv_sets[place] = std::exchange(set, int(place));
        }
    }

    void warn(const std::string& fault) {
        context_.warn("material " + in_quotes(source_["name"].text_or("")) + " " + fault);
    }

    const Document& document_;
    Value source_;
    LoadContext& context_;
    MaterialPlan plan_;
};

}  // namespace

MaterialPlan plan_material(const Document& document, int index, LoadContext& context) {
    return within("material", index,
                  [&] { return MaterialPlanner(document, document["materials"][index], context).plan(); });
}

}  // namespace tessera::gltf
