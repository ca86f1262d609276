#include "io/gltf/materials.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <glm/common.hpp>
#include <glm/trigonometric.hpp>

#include "io/text.hpp"

namespace tessera::gltf {
namespace {

/// A material's reference to a texture, which tinygltf gives in four forms.
struct TextureReference {
    int texture;
    int uv_set;
    Extension transform;
};

template <class Info>
TextureReference reference_of(const Info& info) {
    return {info.index, info.texCoord, Extension(info.extensions, "KHR_texture_transform")};
}

TextureReference reference_of(const Extension& info) {
    return {info["index"].integer_or(-1), info["texCoord"].integer_or(0),
            info["extensions"]["KHR_texture_transform"]};
}

Wrap wrap_of(int mode) {
    if (mode == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return Wrap::clamp;
    return mode == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? Wrap::mirror : Wrap::repeat;
}

Sampler sampler_of(const tinygltf::Sampler& source) {
    Sampler sampler;
    sampler.wrap_u = wrap_of(source.wrapS);
    sampler.wrap_v = wrap_of(source.wrapT);
    if (source.magFilter == TINYGLTF_TEXTURE_FILTER_NEAREST) sampler.magnify = Filter::nearest;
    const auto minify = [&](Filter filter, MipFilter mip) {
        sampler.minify = filter;
        sampler.mip = mip;
    };
    switch (source.minFilter) {
        case TINYGLTF_TEXTURE_FILTER_NEAREST: minify(Filter::nearest, MipFilter::none); break;
        case TINYGLTF_TEXTURE_FILTER_LINEAR: minify(Filter::linear, MipFilter::none); break;
        case TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_NEAREST:
            minify(Filter::nearest, MipFilter::nearest);
            break;
        case TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_NEAREST: minify(Filter::linear, MipFilter::nearest); break;
        case TINYGLTF_TEXTURE_FILTER_NEAREST_MIPMAP_LINEAR: minify(Filter::nearest, MipFilter::linear); break;
        default: break;
    }
    return sampler;
}

AlphaMode alpha_mode_of(const std::string& name) {
    if (name == "OPAQUE") return AlphaMode::opaque;
    if (name == "MASK") return AlphaMode::mask;
    if (name == "BLEND") return AlphaMode::blend;
    throw Error("alpha mode " + in_quotes(name) + " is not OPAQUE, MASK or BLEND");
}

float unit_factor(double value) { return std::clamp(float(value), 0.0f, 1.0f); }

class MaterialPlanner {
public:
    MaterialPlanner(const tinygltf::Model& json, const tinygltf::Material& source, LoadContext& context)
        : json_(json), source_(source), context_(context) {}

    MaterialPlan plan() && {
        Material& material = plan_.material;
        const bool unlit = bool(extension("KHR_materials_unlit"));
        material.name = source_.name;
        material.shading = unlit ? Shading::unlit : Shading::pbr;
        material.alpha = alpha_mode_of(source_.alphaMode);
        material.alpha_cutoff = float(source_.alphaCutoff);
        material.double_sided = source_.doubleSided;
        if (const Extension older = extension("KHR_materials_pbrSpecularGlossiness"); older && !unlit) {
            read_specular_glossiness(older);
        } else {
            read_metallic_roughness(unlit);
        }
        if (!unlit) {
            read_surface_detail();
            read_anisotropy(extension("KHR_materials_anisotropy"));
            read_clearcoat(extension("KHR_materials_clearcoat"));
        }
        assign_uv_sets();
        return std::move(plan_);
    }

private:
    [[nodiscard]] Extension extension(const std::string& name) const { return {source_.extensions, name}; }

    void set_base_color(const glm::vec4& color) {
        plan_.material.albedo = glm::max(glm::vec3(color), 0.0f);
        plan_.material.opacity = unit_factor(color.a);
    }

    void read_metallic_roughness(bool unlit) {
        const tinygltf::PbrMetallicRoughness& pbr = source_.pbrMetallicRoughness;
        set_base_color(vector_or(pbr.baseColorFactor, glm::vec4(1)));
        plan_.material.metallic = unit_factor(pbr.metallicFactor);
        plan_.material.roughness = unit_factor(pbr.roughnessFactor);
        want(&Material::albedo_map, reference_of(pbr.baseColorTexture), ImageUse::color);
        if (!unlit)
            want(&Material::metallic_roughness_map, reference_of(pbr.metallicRoughnessTexture),
                 ImageUse::data);
    }

    void read_specular_glossiness(const Extension& source) {
        Material& material = plan_.material;
        set_base_color(source["diffuseFactor"].vector_or(glm::vec4(1)));
        const SpecularGlossiness factors{
            glm::min(material.albedo, 1.0f),
            glm::clamp(glm::vec3(source["specularFactor"].vector_or(glm::vec4(1))), 0.0f, 1.0f),
            unit_factor(source["glossinessFactor"].number_or(1))};
        const bool varies = want(&Material::metallic_roughness_map,
                                 reference_of(source["specularGlossinessTexture"]), ImageUse::pixels);
        const bool has_diffuse_map = want(&Material::albedo_map, reference_of(source["diffuseTexture"]),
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

    void read_surface_detail() {
        Material& material = plan_.material;
        material.normal_scale = float(source_.normalTexture.scale);
        material.occlusion_strength = unit_factor(source_.occlusionTexture.strength);
        const float strength = extension("KHR_materials_emissive_strength")["emissiveStrength"].number_or(1);
        material.emission =
            glm::max(glm::vec3(vector_or(source_.emissiveFactor, glm::vec4(0))) * strength, 0.0f);
        want(&Material::normal_map, reference_of(source_.normalTexture), ImageUse::data);
        want(&Material::occlusion_map, reference_of(source_.occlusionTexture), ImageUse::data);
        want(&Material::emission_map, reference_of(source_.emissiveTexture), ImageUse::color);
    }

    void read_anisotropy(const Extension& source) {
        plan_.material.anisotropy = unit_factor(source["anisotropyStrength"].number_or(0));
        plan_.material.anisotropy_rotation = glm::degrees(source["anisotropyRotation"].number_or(0));
        want(&Material::anisotropy_map, reference_of(source["anisotropyTexture"]), ImageUse::data);
    }

    void read_clearcoat(const Extension& source) {
        Material& material = plan_.material;
        material.clearcoat = unit_factor(source["clearcoatFactor"].number_or(0));
        material.clearcoat_roughness = unit_factor(source["clearcoatRoughnessFactor"].number_or(0));
        material.clearcoat_normal_scale = source["clearcoatNormalTexture"]["scale"].number_or(1);
        want(&Material::clearcoat_map, reference_of(source["clearcoatTexture"]), ImageUse::data);
        want(&Material::clearcoat_roughness_map, reference_of(source["clearcoatRoughnessTexture"]),
             ImageUse::data);
        want(&Material::clearcoat_normal_map, reference_of(source["clearcoatNormalTexture"]), ImageUse::data);
    }

    /// Sets up all of a map but its texture. False if the material has no such map.
    bool want(TextureMap Material::*member, const TextureReference& reference, ImageUse use) {
        if (reference.texture < 0) return false;
        const tinygltf::Texture& texture = json_.textures[reference.texture];
        const int image =
            Extension(texture.extensions, "EXT_texture_webp")["source"].integer_or(texture.source);
        if (image < 0) {
            context_.warn("texture " + std::to_string(reference.texture) +
                          " has no image in a format that Tessera reads");
            return false;
        }
        TextureMap& map = plan_.material.*member;
        if (texture.sampler >= 0) map.sampler = sampler_of(json_.samplers[texture.sampler]);
        map.uv_set = reference.transform["texCoord"].integer_or(reference.uv_set);
        map.transform.offset = reference.transform["offset"].vector_or(glm::vec4(0));
        map.transform.scale = reference.transform["scale"].vector_or(glm::vec4(1));
        map.transform.rotate = glm::degrees(reference.transform["rotation"].number_or(0));
        plan_.wanted.push_back({member, image, use});
        return true;
    }

    /// A mesh holds two sets of UVs, and a file may have any number. A later set takes a place left unused.
    void assign_uv_sets() {
        std::array<bool, 2> taken{};
        for (const MaterialPlan::WantedMap& wanted : plan_.wanted) {
            if (const int set = (plan_.material.*wanted.map).uv_set; set < 2) taken[set] = true;
        }
        for (const MaterialPlan::WantedMap& wanted : plan_.wanted) {
            int& set = (plan_.material.*wanted.map).uv_set;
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
        context_.warn("material " + in_quotes(source_.name) + " " + fault);
    }

    const tinygltf::Model& json_;
    const tinygltf::Material& source_;
    LoadContext& context_;
    MaterialPlan plan_;
};

}  // namespace

MaterialPlan plan_material(const Document& document, int index, LoadContext& context) {
    if (index < 0) return MaterialPlanner(document.json, tinygltf::Material(), context).plan();
    return within("material", index, [&] {
        return MaterialPlanner(document.json, document.json.materials[index], context).plan();
    });
}

}  // namespace tessera::gltf
