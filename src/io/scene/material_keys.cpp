#include "io/scene/scene_keys.hpp"

namespace tessera::scene_format {
namespace {

/// A key that overrides one member of a material.
template <class Value>
Key<MaterialOverride> change(std::string_view name, Value Material::*member, const Rule& rule = {}) {
    return {{name},
            [=](const JsonValue& object, MaterialOverride& out) {
                if (const auto json = object.find(name, rule)) {
                    Value value{};
                    read(*json, value);
                    out.set(member, std::move(value));
                }
            },
            [=](const MaterialOverride& in, const Destination& destination, Members& out) {
                if (const Value* value = in.find(member))
                    out.push_back(json_member(name, write(*value, destination)));
            }};
}

/// The same, where one number may stand for a grey.
Key<MaterialOverride> color(std::string_view name, glm::vec3 Material::*member,
                            const Rule& rule = non_negative) {
    Key<MaterialOverride> line = change(name, member);
    line.read = [=](const JsonValue& object, MaterialOverride& out) {
        if (const auto json = object.find(name, rule)) out.set(member, read_one_or_three(*json));
    };
    return line;
}

/// Code cannot be saved, and a file without it would draw another picture.
Key<MaterialOverride> no_own_code() {
    return {{},
            [](const JsonValue&, MaterialOverride&) {},
            [](const MaterialOverride& in, const Destination&, Members&) {
                if (in.find(&Material::model) != nullptr || in.find(&Material::shader) != nullptr)
                    throw Error("a material has a model or a shader written in C++");
            }};
}

}  // namespace

const Table<MaterialOverride>& keys_of(Tag<MaterialOverride>) {
    static const Table<MaterialOverride> table = {
        change("shading", &Material::shading),
        color("albedo", &Material::albedo),
        change("albedo_map", &Material::albedo_map),
        change("opacity", &Material::opacity, zero_to_one),
        change("alpha", &Material::alpha),
        change("alpha_cutoff", &Material::alpha_cutoff, non_negative),
        change("double_sided", &Material::double_sided),
        change("normal_map", &Material::normal_map, data_texture),
        change("opacity_map", &Material::opacity_map),
        change("normal_scale", &Material::normal_scale),
        color("emission", &Material::emission),
        change("emission_map", &Material::emission_map),
        change("occlusion_map", &Material::occlusion_map, data_texture),
        change("occlusion_strength", &Material::occlusion_strength, zero_to_one),
        change("uv_transform", &Material::uv_transform),
        color("specular", &Material::specular),
        change("specular_map", &Material::specular_map),
        change("shininess", &Material::shininess, non_negative),
        change("shininess_map", &Material::shininess_map, data_texture),
        change("reflection", &Material::reflection, zero_to_one),
        change("metallic", &Material::metallic, zero_to_one),
        change("roughness", &Material::roughness, zero_to_one),
        change("metallic_roughness_map", &Material::metallic_roughness_map, data_texture),
        color("fresnel_r0", &Material::fresnel_r0, zero_to_one),
        change("anisotropy", &Material::anisotropy, zero_to_one),
        change("anisotropy_rotation", &Material::anisotropy_rotation),
        change("anisotropy_map", &Material::anisotropy_map, data_texture),
        change("clearcoat", &Material::clearcoat, zero_to_one),
        change("clearcoat_map", &Material::clearcoat_map, data_texture),
        change("clearcoat_roughness", &Material::clearcoat_roughness, zero_to_one),
        change("clearcoat_roughness_map", &Material::clearcoat_roughness_map, data_texture),
        change("clearcoat_normal_map", &Material::clearcoat_normal_map, data_texture),
        change("clearcoat_normal_scale", &Material::clearcoat_normal_scale),
        change("hair_shift", &Material::hair_shift),
        change("hair_second_shift", &Material::hair_second_shift),
        change("hair_shift_map", &Material::hair_shift_map, data_texture),
        color("hair_second_specular", &Material::hair_second_specular),
        change("hair_second_shininess", &Material::hair_second_shininess, non_negative),
        change("hair_along_u", &Material::hair_along_u),
        change("toon_bands", &Material::toon_bands, {.low = 1, .high = 256}),
        change("toon_softness", &Material::toon_softness, zero_to_one),
        change("toon_ramp", &Material::toon_ramp),
        change("face_map", &Material::face_map, data_texture),
        change("face_forward", &Material::face_forward),
        change("face_right", &Material::face_right),
        change("outline_width", &Material::outline_width, non_negative),
        color("outline_color", &Material::outline_color),
        color("rim", &Material::rim),
        change("rim_power", &Material::rim_power, non_negative),
        color("fresnel_rim", &Material::fresnel_rim),
        change("fresnel_rim_power", &Material::fresnel_rim_power, non_negative),
        no_own_code(),
    };
    return table;
}

Names<Shading> names_of(Tag<Shading>) {
    return {
        {"unlit", Shading::unlit},
        {"normals", Shading::normals},
        {"blinn-phong", Shading::blinn_phong},
        {"pbr", Shading::pbr},
        {"phong", Shading::phong},
        {"gouraud", Shading::gouraud},
        {"fresnel-blinn-phong", Shading::fresnel_blinn_phong},
        {"hair", Shading::hair},
        {"toon", Shading::toon},
    };
}

Names<AlphaMode> names_of(Tag<AlphaMode>) {
    return {{"opaque", AlphaMode::opaque}, {"mask", AlphaMode::mask}, {"blend", AlphaMode::blend}};
}

}  // namespace tessera::scene_format
