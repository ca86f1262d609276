#include <cstdint>

#include <webp/encode.h>

#include <tessera/shaders/models/pbr.hpp>

#include "gltf_file.hpp"
#include "support/catch.hpp"

using namespace tessera;
using namespace tessera::test;

namespace {

Material load_material(GltfFile& file, const std::string& members) {
    const std::string material = file.add("materials", members);
    file.draw("'attributes':{" + file.triangle() + "},'material':" + material);
    return file.load()->materials.back();
}

/// In linear values from 0 to 1.
glm::vec4 first_texel(const TextureMap& map) {
    REQUIRE(map);
    const std::byte* texels = map.texture->texels() + std::ptrdiff_t{map.texture->level_starts()[0]} *
                                                          bytes_per_pixel(map.texture->format());
    if (map.texture->format() == PixelFormat::rgba8)
        return glm::vec4(*reinterpret_cast<const Rgba8*>(texels)) / 255.0f;
    return glm::vec4(*reinterpret_cast<const glm::vec<4, std::uint16_t>*>(texels)) / 32767.0f;
}

}  // namespace

TEST_CASE("a primitive without a material gets glTF's default") {
    GltfFile file;
    file.draw("'attributes':{" + file.triangle() + "}");
    const Material material = file.load()->materials.at(0);
    CHECK(material.model == Shading::pbr);
    CHECK(material.albedo == glm::vec3(1));
    CHECK(material.metallic == 1);
    CHECK(material.roughness == 1);
    CHECK(!material.double_sided);
}

TEST_CASE("factors are read, those of extensions too") {
    GltfFile file;
    const Material material = load_material(
        file,
        "'pbrMetallicRoughness':{'baseColorFactor':[1,0.5,0,0.25],'metallicFactor':0,'roughnessFactor':0.75},"
        "'alphaMode':'MASK','alphaCutoff':0.125,'doubleSided':true,'emissiveFactor':[1,0.5,0],'extensions':{"
        "'KHR_materials_emissive_strength':{'emissiveStrength':8},"
        "'KHR_materials_anisotropy':{'anisotropyStrength':0.5,'anisotropyRotation':1.5707963},"
        "'KHR_materials_clearcoat':{'clearcoatFactor':1,'clearcoatRoughnessFactor':0.25}}");
    CHECK(material.albedo == glm::vec3(1, 0.5, 0));
    CHECK(material.opacity == 0.25f);
    CHECK(material.metallic == 0);
    CHECK(material.roughness == 0.75f);
    CHECK(material.alpha == AlphaMode::mask);
    CHECK(material.alpha_cutoff == 0.125f);
    CHECK(material.double_sided);
    CHECK(material.emission == glm::vec3(8, 4, 0));
    CHECK(material.model.get<Pbr>()->anisotropy == 0.5f);
    CHECK(material.model.get<Pbr>()->anisotropy_rotation == Approx(90));
    CHECK(material.model.get<Pbr>()->clearcoat == 1);
    CHECK(material.model.get<Pbr>()->clearcoat_roughness == 0.25f);
    CHECK(load_material(file, "'extensions':{'KHR_materials_unlit':{}}").model == Shading::unlit);
}

TEST_CASE("the layers of cloth, films, leaves and glass are read, and held to their ranges") {
    GltfFile file;
    const Material material = load_material(
        file,
        "'extensions':{'KHR_materials_ior':{'ior':1.25},'KHR_materials_dispersion':{'dispersion':2},"
        "'KHR_materials_specular':{'specularFactor':0.5,'specularColorFactor':[4,-1,0.5]},"
        "'KHR_materials_sheen':{'sheenColorFactor':[2,0.5,0],'sheenRoughnessFactor':0.25},"
        "'KHR_materials_iridescence':{'iridescenceFactor':7,'iridescenceIor':0.5,"
        "'iridescenceThicknessMinimum':50,'iridescenceThicknessMaximum':900},"
        "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':0.75,"
        "'diffuseTransmissionColorFactor':[0,1,0]},'KHR_materials_transmission':{'transmissionFactor':0.125},"
        "'KHR_materials_volume':{'thicknessFactor':3,'attenuationColor':[1,0,0],'attenuationDistance':5}}");
    CHECK(*material.model.get<Pbr>() == Pbr{.ior = 1.25f,
                                            .specular_weight = 0.5f,
                                            .specular_color{4, 0, 0.5f},
                                            .sheen_color{1, 0.5f, 0},
                                            .sheen_roughness = 0.25f,
                                            .iridescence = 1,
                                            .iridescence_ior = 1,
                                            .iridescence_thickness_min = 50,
                                            .iridescence_thickness_max = 900,
                                            .diffuse_transmission = 0.75f,
                                            .diffuse_transmission_color{0, 1, 0},
                                            .transmission = 0.125f,
                                            .thickness = 3,
                                            .attenuation_color{1, 0, 0},
                                            .attenuation_distance = 5,
                                            .dispersion = 2});
}

TEST_CASE("one image is sRGB as a colour and linear as data") {
    GltfFile file;
    const std::string map = "{'index':" + file.texture({188, 188, 188, 255}) + "}";
    const Material material = load_material(
        file, "'pbrMetallicRoughness':{'baseColorTexture':" + map + "},'emissiveTexture':" + map +
                  ",'occlusionTexture':" + map +
                  ",'extensions':{'KHR_materials_clearcoat':{'clearcoatNormalTexture':" + map + "}}");
    CHECK(first_texel(material.albedo_map).r == Approx(0.503).margin(0.001));
    CHECK(first_texel(material.occlusion_map).r == Approx(188 / 255.0));
    CHECK(material.emission_map.texture == material.albedo_map.texture);
    CHECK(material.model.get<Pbr>()->clearcoat_normal_map.texture == material.occlusion_map.texture);
}

TEST_CASE("samplers and texture transforms are read") {
    GltfFile file;
    file.add("samplers", "'magFilter':9728,'minFilter':9985,'wrapS':33071,'wrapT':33648");
    const TextureMap map =
        load_material(file, "'normalTexture':{'index':" + file.texture({}, ",'sampler':0") +
                                ",'extensions':{'KHR_texture_transform':{'offset':[1,2],'scale':[3,4],'"
                                "rotation':0.5235988,'texCoord':1}}}")
            .normal_map;
    CHECK(map.sampler ==
          Sampler{Filter::nearest, Filter::linear, MipFilter::nearest, Wrap::clamp, Wrap::mirror});
    CHECK(map.transform.offset == glm::vec2(1, 2));
    CHECK(map.transform.scale == glm::vec2(3, 4));
    CHECK(map.transform.rotate == Approx(30));
    CHECK(map.uv_set == 1);
}

TEST_CASE("a third set of UVs takes the place of one that the material does not use") {
    GltfFile file;
    const std::string map = "{'index':" + file.texture({});
    file.add("materials", "'normalTexture':" + map + ",'texCoord':3},'occlusionTexture':" + map + "}");
    const std::string first = file.floats(std::vector<float>(6, 1), "VEC2");
    const std::string fourth = file.floats(std::vector<float>(6, 4), "VEC2");
    file.draw("'material':0,'attributes':{" + file.triangle() + ",'TEXCOORD_0':" + first +
              ",'TEXCOORD_3':" + fourth + "}");
    const auto model = file.load();
    CHECK(model->materials.at(0).normal_map.uv_set == 1);
    CHECK(model->parts.at(0).mesh.uvs()[0].x == 1);
    CHECK(model->parts.at(0).mesh.second_uvs()[0].x == 4);
}

TEST_CASE("a WebP image is preferred to its fallback, which is never opened") {
    const std::array<std::uint8_t, 4> green{0, 255, 0, 255};
    std::uint8_t* encoded = nullptr;
    const std::size_t size = WebPEncodeLosslessRGBA(green.data(), 1, 1, 4, &encoded);
    const std::vector<std::uint8_t> webp(encoded, encoded + size);
    WebPFree(encoded);

    GltfFile file;
    file.add("images", "'uri':'absent.png'");
    file.add("images", "'bufferView':" + file.view(webp));
    file.add("textures", "'source':0,'extensions':{'EXT_texture_webp':{'source':1}}");
    CHECK(first_texel(load_material(file, "'emissiveTexture':{'index':0}").emission_map) ==
          glm::vec4(0, 1, 0, 1));
    CHECK(file.warnings.empty());
}

TEST_CASE("specular-glossiness converts to the metal or non-metal that it describes") {
    GltfFile file;
    const auto convert = [&](const std::string& members) {
        return load_material(file, "'extensions':{'KHR_materials_pbrSpecularGlossiness':{" + members + "}}");
    };
    SECTION("plastic") {
        const Material material =
            convert("'diffuseFactor':[1,0.5,0,1],'specularFactor':[0.04,0.04,0.04],'glossinessFactor':0.75");
        CHECK(material.albedo == glm::vec3(1, 0.5, 0));
        CHECK(material.metallic == 0);
        CHECK(material.roughness == 0.25f);
        CHECK(material.fresnel_r0 == glm::vec3(0.04f));
    }
    SECTION("gold") {
        const Material material = convert("'diffuseFactor':[0,0,0,1],'specularFactor':[1,0.75,0.25]");
        CHECK(glm::distance(material.albedo, glm::vec3(1, 0.75, 0.25)) < 1e-4f);
        CHECK(material.metallic == Approx(1).margin(1e-4));
    }
    SECTION("gold in maps") {
        const std::string diffuse = file.texture({0, 0, 0, 51});
        const Material material =
            convert("'glossinessFactor':0.5,'diffuseTexture':{'index':" + diffuse +
                    "},'specularGlossinessTexture':{'index':" + file.texture({255, 188, 0, 102}) + "}");
        CHECK(glm::distance(glm::vec4(material.albedo, 1) * first_texel(material.albedo_map),
                            glm::vec4(1, 0.503, 0, 0.2)) < 0.002f);
        CHECK(material.roughness * first_texel(material.metallic_roughness_map).g == Approx(0.8));
        CHECK(material.metallic * first_texel(material.metallic_roughness_map).b == 1);
    }
}
