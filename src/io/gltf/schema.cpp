#include "io/gltf/schema.hpp"

#include <algorithm>
#include <array>
#include <span>

namespace tessera::gltf {
namespace {
namespace rules {

constexpr Rule integer(std::string_view key) { return {key, ValueKind::integer}; }
constexpr Rule size(std::string_view key) { return {key, ValueKind::size}; }
constexpr Rule number(std::string_view key) { return {key, ValueKind::number}; }
constexpr Rule text(std::string_view key) { return {key, ValueKind::text}; }
constexpr Rule flag(std::string_view key) { return {key, ValueKind::flag}; }

constexpr Rule index(std::string_view key, std::string_view target) {
    return {.key = key, .kind = ValueKind::index, .target = target};
}
constexpr Rule choice(std::string_view key, std::string_view choices) {
    return {.key = key, .kind = ValueKind::text, .choices = choices};
}
constexpr Rule object(std::string_view key, std::span<const Rule> members) {
    return {.key = key, .members = members.data(), .member_count = members.size()};
}
constexpr Rule shaped(Rule rule, ValueShape shape) {
    rule.shape = shape;
    return rule;
}
constexpr Rule list(Rule rule, std::size_t length = 0) {
    rule.length = length;
    return shaped(rule, ValueShape::list);
}
constexpr Rule required(Rule rule) {
    rule.required = true;
    return rule;
}
constexpr Rule extensions(std::span<const Rule> members) { return object("extensions", members); }

constexpr Rule attributes = shaped(index("attributes", "accessors"), ValueShape::dictionary);
constexpr Rule view_index = required(index("bufferView", "bufferViews"));

// Binary data.
constexpr std::array buffer{text("uri"), required(size("byteLength"))};
constexpr std::array meshopt{required(index("buffer", "buffers")),
                             integer("byteOffset"),
                             required(integer("byteLength")),
                             required(integer("byteStride")),
                             required(integer("count")),
                             required(text("mode")),
                             text("filter")};
constexpr std::array view_extensions{object("EXT_meshopt_compression", meshopt),
                                     object("KHR_meshopt_compression", meshopt)};
constexpr std::array view{required(index("buffer", "buffers")), size("byteOffset"),
                          required(size("byteLength")), integer("byteStride"), extensions(view_extensions)};
constexpr std::array sparse_indices{view_index, integer("byteOffset"), required(integer("componentType"))};
constexpr std::array sparse_values{view_index, integer("byteOffset")};
constexpr std::array sparse{required(integer("count")), required(object("indices", sparse_indices)),
                            required(object("values", sparse_values))};
constexpr std::array accessor{index("bufferView", "bufferViews"),
                              size("byteOffset"),
                              required(integer("componentType")),
                              flag("normalized"),
                              required(size("count")),
                              required(choice("type", "SCALAR VEC2 VEC3 VEC4 MAT2 MAT3 MAT4")),
                              object("sparse", sparse)};

// Meshes.
constexpr std::array draco{view_index, required(shaped(integer("attributes"), ValueShape::dictionary))};
constexpr std::array mapping{required(index("material", "materials")),
                             required(list(index("variants", "variants")))};
constexpr std::array mappings{list(object("mappings", mapping))};
constexpr std::array primitive_extensions{object("KHR_draco_mesh_compression", draco),
                                          object("KHR_materials_variants", mappings)};
constexpr std::array primitive{required(attributes),
                               index("indices", "accessors"),
                               index("material", "materials"),
                               integer("mode"),
                               shaped(index("targets", "accessors"), ValueShape::list_of_dictionaries),
                               extensions(primitive_extensions)};
constexpr std::array mesh{list(object("primitives", primitive)), list(number("weights")),
                          Rule{"extras", ValueKind::anything}};

// Textures.
constexpr std::array image{text("name"), text("uri"), index("bufferView", "bufferViews")};
constexpr std::array sampler{integer("magFilter"), integer("minFilter"), integer("wrapS"), integer("wrapT")};
constexpr std::array other_source{index("source", "images")};
constexpr std::array texture_extensions{object("EXT_texture_webp", other_source),
                                        object("KHR_texture_basisu", other_source)};
constexpr std::array texture{index("source", "images"), index("sampler", "samplers"),
                             extensions(texture_extensions)};
constexpr std::array transform{list(number("offset"), 2), number("rotation"), list(number("scale"), 2),
                               integer("texCoord")};
constexpr std::array map_extensions{object("KHR_texture_transform", transform)};
constexpr std::array map{required(index("index", "textures")), integer("texCoord"), number("scale"),
                         number("strength"), extensions(map_extensions)};

// Materials.
constexpr std::array metallic_roughness{list(number("baseColorFactor"), 4), object("baseColorTexture", map),
                                        number("metallicFactor"), number("roughnessFactor"),
                                        object("metallicRoughnessTexture", map)};
constexpr std::array specular_glossiness{list(number("diffuseFactor"), 4), object("diffuseTexture", map),
                                         list(number("specularFactor"), 3), number("glossinessFactor"),
                                         object("specularGlossinessTexture", map)};
constexpr std::array anisotropy{number("anisotropyStrength"), number("anisotropyRotation"),
                                object("anisotropyTexture", map)};
constexpr std::array clearcoat{number("clearcoatFactor"), object("clearcoatTexture", map),
                               number("clearcoatRoughnessFactor"), object("clearcoatRoughnessTexture", map),
                               object("clearcoatNormalTexture", map)};
constexpr std::array emissive_strength{number("emissiveStrength")};
constexpr std::array ior{number("ior")};
constexpr std::array specular{number("specularFactor"), object("specularTexture", map),
                              list(number("specularColorFactor"), 3), object("specularColorTexture", map)};
constexpr std::array sheen{list(number("sheenColorFactor"), 3), object("sheenColorTexture", map),
                           number("sheenRoughnessFactor"), object("sheenRoughnessTexture", map)};
constexpr std::array iridescence{number("iridescenceFactor"),
                                 object("iridescenceTexture", map),
                                 number("iridescenceIor"),
                                 number("iridescenceThicknessMinimum"),
                                 number("iridescenceThicknessMaximum"),
                                 object("iridescenceThicknessTexture", map)};
constexpr std::array diffuse_transmission{
    number("diffuseTransmissionFactor"), object("diffuseTransmissionTexture", map),
    list(number("diffuseTransmissionColorFactor"), 3), object("diffuseTransmissionColorTexture", map)};
constexpr std::array transmission{number("transmissionFactor"), object("transmissionTexture", map)};
constexpr std::array volume{number("thicknessFactor"), object("thicknessTexture", map),
                            number("attenuationDistance"), list(number("attenuationColor"), 3)};
constexpr std::array dispersion{number("dispersion")};
constexpr std::array material_extensions{object("KHR_materials_anisotropy", anisotropy),
                                         object("KHR_materials_clearcoat", clearcoat),
                                         object("KHR_materials_diffuse_transmission", diffuse_transmission),
                                         object("KHR_materials_dispersion", dispersion),
                                         object("KHR_materials_emissive_strength", emissive_strength),
                                         object("KHR_materials_ior", ior),
                                         object("KHR_materials_iridescence", iridescence),
                                         object("KHR_materials_pbrSpecularGlossiness", specular_glossiness),
                                         object("KHR_materials_sheen", sheen),
                                         object("KHR_materials_specular", specular),
                                         object("KHR_materials_transmission", transmission),
                                         object("KHR_materials_unlit", {}),
                                         object("KHR_materials_volume", volume)};
constexpr std::array material{text("name"),
                              object("pbrMetallicRoughness", metallic_roughness),
                              object("normalTexture", map),
                              object("occlusionTexture", map),
                              object("emissiveTexture", map),
                              list(number("emissiveFactor"), 3),
                              text("alphaMode"),
                              number("alphaCutoff"),
                              flag("doubleSided"),
                              extensions(material_extensions)};

// Cameras and lights.
constexpr std::array perspective{required(number("yfov")), required(number("znear")), number("zfar"),
                                 number("aspectRatio")};
constexpr std::array orthographic{required(number("xmag")), required(number("ymag")),
                                  required(number("znear")), required(number("zfar"))};
constexpr std::array camera{required(choice("type", "perspective orthographic")),
                            object("perspective", perspective), object("orthographic", orthographic)};
constexpr std::array spot{number("innerConeAngle"), number("outerConeAngle")};
constexpr std::array light{required(text("type")), list(number("color"), 3), number("intensity"),
                           number("range"), object("spot", spot)};
constexpr std::array lights{list(object("lights", light))};

// The hierarchy and its animation.
constexpr std::array node_light{required(index("light", "lights"))};
constexpr std::array instancing{required(attributes)};
constexpr std::array visibility{flag("visible")};
constexpr std::array node_extensions{object("KHR_lights_punctual", node_light),
                                     object("KHR_node_visibility", visibility),
                                     object("EXT_mesh_gpu_instancing", instancing)};
constexpr std::array node{text("name"),
                          list(index("children", "nodes")),
                          list(number("matrix"), 16),
                          list(number("translation"), 3),
                          list(number("rotation"), 4),
                          list(number("scale"), 3),
                          index("mesh", "meshes"),
                          index("skin", "skins"),
                          list(number("weights")),
                          index("camera", "cameras"),
                          extensions(node_extensions)};
constexpr std::array scene{list(index("nodes", "nodes"))};
constexpr std::array skin{required(list(index("joints", "nodes"))),
                          index("inverseBindMatrices", "accessors")};
constexpr std::array pointer{required(text("pointer"))};
constexpr std::array target_extensions{object("KHR_animation_pointer", pointer)};
constexpr std::array target{index("node", "nodes"), required(text("path")), extensions(target_extensions)};
constexpr std::array channel{required(integer("sampler")), required(object("target", target))};
constexpr std::array keys{required(index("input", "accessors")), required(index("output", "accessors")),
                          text("interpolation")};
constexpr std::array animation{text("name"), list(object("channels", channel)),
                               list(object("samplers", keys))};

constexpr std::array asset{required(text("version")), text("minVersion")};
constexpr std::array variant{text("name")};
constexpr std::array variants{list(object("variants", variant))};
constexpr std::array file_extensions{object("KHR_lights_punctual", lights),
                                     object("KHR_materials_variants", variants)};
constexpr std::array file{required(object("asset", asset)),
                          list(text("extensionsUsed")),
                          list(text("extensionsRequired")),
                          list(object("buffers", buffer)),
                          list(object("bufferViews", view)),
                          list(object("accessors", accessor)),
                          list(object("meshes", mesh)),
                          list(object("images", image)),
                          list(object("samplers", sampler)),
                          list(object("textures", texture)),
                          list(object("materials", material)),
                          list(object("cameras", camera)),
                          list(object("nodes", node)),
                          list(object("scenes", scene)),
                          index("scene", "scenes"),
                          list(object("skins", skin)),
                          list(object("animations", animation)),
                          extensions(file_extensions)};

bool names_key(const Rule& rule, std::string_view key) {
    const auto below = [&](const Rule& member) { return names_key(member, key); };
    return rule.key == key || std::any_of(rule.members, rule.members + rule.member_count, below);
}

}  // namespace rules

/// Metadata, and what concerns only the mouse, physics or sound. The picture is right without them.
constexpr auto extensions_that_draw_nothing = std::to_array<std::string_view>(
    {"AGI_articulations", "AGI_stk_metadata", "EXT_feature_metadata", "EXT_instance_features",
     "EXT_mesh_features", "EXT_mesh_manifold", "EXT_structural_metadata", "FB_geometry_metadata",
     "KHR_audio_emitter", "KHR_implicit_shapes", "KHR_node_hoverability", "KHR_node_selectability",
     "KHR_physics_rigid_bodies", "KHR_xmp", "KHR_xmp_json_ld", "MSFT_audio_emitter"});

}  // namespace

Rule file_rule() { return rules::object("", rules::file); }

bool is_supported_extension(std::string_view name) {
    // Quantization has no keys of its own: it only allows more component types.
    if (name == "KHR_mesh_quantization") return true;
    if (std::ranges::count(extensions_that_draw_nothing, name) > 0) return true;
    return (name.starts_with("KHR_") || name.starts_with("EXT_")) && rules::names_key(file_rule(), name);
}

}  // namespace tessera::gltf
