#include <tessera/shaders/models/pbr.hpp>

#include "io/loading.hpp"

namespace tessera::test {
namespace {

/// In its texture's own range: 32767 for colour, 255 for data.
template <class Channel>
glm::ivec4 texel_of(const TextureMap& map, int x, int y) {
    const Texture& texture = *map.texture;
    const auto* texels = reinterpret_cast<const glm::vec<4, Channel>*>(texture.texels());
    return texels[texture.level_starts()[0] + y * texture.pitch() + x];
}

TEST_CASE_METHOD(Loading, "MTL colours are read however they are written") {
    for (const char* line : {"Kd 0.5 0.5 0.5", "kd .5", "\tKD\t0,5 0,5 0,5\r\n", "Kd 0.5, 0.5, 0.5",
                             "Kd 0.5 \\\n0.5 0.5", "Kd 0.5 # grey", "Kd 0.5#grey"}) {
        INFO(line);
        CHECK(material(line).albedo == glm::vec3(0.5f));
        CHECK(warnings.empty());
    }
    CHECK(material("Kd 0.1 red 0.3").albedo == Material().albedo);
    CHECK_THAT(warnings, ContainsSubstring("\"a.mtl\", line 2"));

    const Material shiny = material("Ks 0.1 0.2 0.3\nNs 30\nKe 2 0 0");
    CHECK(shiny.specular == glm::vec3(0.1f, 0.2f, 0.3f));
    CHECK(shiny.shininess == 30);
    CHECK(shiny.roughness == 0.5f);
    CHECK(shiny.emission == glm::vec3(2, 0, 0));
    for (const std::string matte : {"Ns 0", "Ns 1", "illum 1", "illum 0"})
        CHECK(material("Ks 1 1 1\n" + matte).specular == glm::vec3(0));
    CHECK(material("Ks 1 1 1\nNs 2\nillum 4").specular == glm::vec3(1));
}

TEST_CASE_METHOD(Loading, "d wins over Tr, and Tr 1 alone is opaque") {
    CHECK(material("Tr 0.25").opacity == 0.75f);
    CHECK(material("d 0.75").alpha == AlphaMode::blend);
    CHECK(material("d 1\nTr 0.5").alpha == AlphaMode::opaque);
    CHECK(material("Tr 1").alpha == AlphaMode::opaque);
}

TEST_CASE_METHOD(Loading, "Materials and their libraries are found by name") {
    write(
        "model/my lib.mtl",
        "newmtl Material #1\nKd 1 0 0\nnewmtl Material #2\nKd 0 1 0\nnewmtl \"dark blue\" # note\nKd 0 0 1");
    const auto albedo = [&](const std::string& library, const std::string& name) {
        return load("v 0 0 0\nusemtl " + name + "\np 1\nmtllib " + library).materials.at(0).albedo;
    };
    for (const char* library :
         {"my lib.mtl", "\"my lib.mtl\" # note", "my\\ lib.mtl", ".\\MY LIB.MTL\t", "x.mtl my lib.mtl"}) {
        CHECK(albedo(library, "Material #2") == glm::vec3(0, 1, 0));
    }
    for (const char* name : {"dark blue", "Dark_Blue", "dark blue #note"})
        CHECK(albedo("my lib.mtl", name) == glm::vec3(0, 0, 1));
    CHECK(warnings.empty());
    CHECK(albedo("my lib.mtl", "Material #3") == Material().albedo);
    CHECK_THAT(warnings, ContainsSubstring("\"Material #3\" is not defined"));

    write("model/a.mtl", "newmtl renamed\nKd 1 1 0");
    CHECK(albedo("old name.mtl", "renamed") == glm::vec3(1, 1, 0));
    CHECK_THAT(warnings, ContainsSubstring("\"old name.mtl\" was not found"));
}

TEST_CASE_METHOD(Loading, "A map stands in for a black or absent colour, unless it is missing") {
    plain_image("model/t.png");
    CHECK(material("map_Kd t.png").albedo == glm::vec3(1));
    CHECK(material("Kd 0 0 0\nmap_Kd t.png").albedo == glm::vec3(1));
    CHECK(material("Kd 0.5\nmap_Kd t.png").albedo == glm::vec3(0.5f));
    const Material shared = material("map_Kd t.png\nmap_Ke t.png");
    CHECK(shared.albedo_map.texture == shared.emission_map.texture);

    write("model/damaged.png", "not a picture");
    for (const std::string name : {"gone.png", "damaged.png"}) {
        const Material bare = material("Kd 0.25\nmap_Kd " + name);
        CHECK_FALSE(bare.albedo_map);
        CHECK(bare.albedo == glm::vec3(0.25f));
        CHECK_THAT(warnings, ContainsSubstring(name));
    }
}

TEST_CASE_METHOD(Loading, "Texture options stand on either side of a name with spaces") {
    plain_image("model/1 old  wall.png");
    for (const char* line : {"map_Kd -s 2 3 1 -o 0.25 0.5 0 -blendu on -clamp on 1 old  wall.png # note",
                             "map_Kd \"1 old  wall.png\" -clamp on -s 2 3 -o 0.25 0.5"}) {
        const TextureMap map = material(line).albedo_map;
        REQUIRE(map);
        CHECK(map.sampler.wrap_u == Wrap::clamp);
        CHECK(map.transform.scale == glm::vec2(2, 3));
        // The file's v = 0 is our 1, and must land on the file's 0.5, which is also ours.
        CHECK(glm::vec2(0, 1) * map.transform.scale + map.transform.offset == glm::vec2(0.25f, 0.5f));
    }
}

TEST_CASE_METHOD(Loading, "map_d becomes the albedo's alpha, and a mask where it can") {
    plain_image("model/red.png", {255, 0, 0, 255});
    paint("model/cut.png", 16, [](int x, int) {
        return Rgba8(glm::ivec3(x < 8 ? 0 : x == 8 ? 128 : 255), 255);
    });
    paint("model/leaf.png", 16, [](int x, int) { return Rgba8(255, 0, 0, x < 8 ? 0 : 255); });
    paint("model/window.png", 32,
          [](int x, int y) { return Rgba8(255, 0, 0, x < 12 && y < 12 ? 128 : 255); });
    for (const char* lines : {"map_Kd red.png\nmap_d cut.png", "map_Kd red.png\nmap_d leaf.png",
                              "map_Kd leaf.png\nmap_d leaf.png"}) {
        const Material leaf = material(lines);
        CHECK(leaf.alpha == AlphaMode::mask);
        CHECK(texel_of<std::uint16_t>(leaf.albedo_map, 2, 2).a == 0);
        CHECK(texel_of<std::uint16_t>(leaf.albedo_map, 12, 2) == glm::ivec4(32767, 0, 0, 32767));
    }
    CHECK(material("map_d window.png").alpha == AlphaMode::blend);
    CHECK(material("map_Kd red.png\nmap_d red.png").alpha == AlphaMode::opaque);

    // Without map_d, only a cut-out counts.
    plain_image("model/unfilled.png", {255, 0, 0, 0});
    CHECK(material("map_Kd leaf.png").alpha == AlphaMode::mask);
    CHECK(material("map_Kd window.png").alpha == AlphaMode::opaque);
    CHECK(material("map_Kd unfilled.png").alpha == AlphaMode::opaque);
}

TEST_CASE_METHOD(Loading, "Bump maps are told from normal maps by their pixels") {
    plain_image("model/normals.png", {150, 100, 250, 255});
    paint("model/ramp.png", 100,
          [](int x, int y) { return Rgba8(glm::ivec3(std::min(x, 4) * 30 + std::min(y, 4) * 30), 255); });
    for (const std::string key : {"norm", "map_Bump"}) {
        const Material given = material(key + " -bm 0.5 normals.png");
        CHECK(given.normal_scale == 0.5f);
        CHECK(texel_of<std::uint8_t>(given.normal_map, 0, 0) == glm::ivec4(150, 100, 250, 255));
        // Ground that rises to the right and down the image tilts its normal left and up.
        const glm::vec3 normal =
            glm::vec3(texel_of<std::uint8_t>(material(key + " ramp.png").normal_map, 2, 2)) / 127.5f - 1.0f;
        CHECK(glm::distance(normal, glm::normalize(glm::vec3(-30, 30, 255))) < 0.01f);
    }
}

TEST_CASE_METHOD(Loading, "The PBR keys are kept, with their maps in one texture") {
    const Material plain = material("Pr 0.25\nPm 0.75\nPc 0.5\nPcr 0.125\naniso 0.375\nanisor 0.25");
    const Pbr layers = *ShadingModel(Shading::pbr).with(plain.parameters).get<Pbr>();
    CHECK(std::vector{plain.roughness, plain.metallic, layers.clearcoat, layers.clearcoat_roughness,
                      layers.anisotropy,
                      layers.anisotropy_rotation} == std::vector{0.25f, 0.75f, 0.5f, 0.125f, 0.375f, 90.0f});
    plain_image("model/r.png", {40, 40, 40, 255});
    plain_image("model/m.png", {200, 200, 200, 255});
    const Material mapped = material("map_Pr r.png\nmap_Pm m.png");
    CHECK(texel_of<std::uint8_t>(mapped.metallic_roughness_map, 1, 1) == glm::ivec4(255, 40, 200, 255));
    CHECK(mapped.metallic * mapped.roughness == 1);
}

TEST_CASE_METHOD(Loading, "Without usemtl, a library's only material is used") {
    const std::string obj = "mtllib a.mtl\nv 0 0 0\np 1";
    write("model/a.mtl", "newmtl a\nKd 1 0 0\n");
    CHECK(load(obj).materials.at(0).albedo == glm::vec3(1, 0, 0));
    write("model/a.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\n");
    CHECK(load(obj).materials.at(0).albedo == Material().albedo);
}

TEST_CASE_METHOD(Loading, "d 0 hides a material, unless it would hide them all") {
    CHECK(material("d 0").alpha == AlphaMode::opaque);
    CHECK_THAT(warnings, ContainsSubstring("d 0"));
    write("model/a.mtl", "newmtl a\nd 0\nnewmtl b\n");
    CHECK(load("mtllib a.mtl\nv 0 0 0\nusemtl a\np 1\nusemtl b\np 1").materials.at(0).opacity == 0);
    CHECK(warnings.empty());
}

TEST_CASE_METHOD(Loading, "Each map keeps its own options") {
    paint("model/stripes.png", 2, [](int x, int) { return Rgba8(x * 255, 0, 0, 255); });
    paint("model/top.png", 8, [](int, int y) { return Rgba8(glm::ivec3(y < 4 ? 255 : 0), 255); });
    const Material cut = material("map_Kd -s 2.5 2.5 stripes.png\nmap_d top.png");
    CHECK(cut.albedo_map.transform.scale == glm::vec2(2.5f));
    CHECK(cut.opacity_map.transform == UvTransform());
    CHECK(texel_of<std::uint16_t>(cut.opacity_map, 0, 7).a == 0);
    CHECK(cut.alpha == AlphaMode::mask);

    // These two share a texture.
    const TextureMap map = material("map_Pr -imfchan r -s 8 8 stripes.png\nmap_Pm -s 2 2 -o 0 0.25 top.png")
                               .metallic_roughness_map;
    CHECK(map.transform.scale == glm::vec2(2));
    for (int i = 0; i < 8; ++i) {
        CHECK(texel_of<std::uint8_t>(map, i, 3).g == i % 2 * 255);
        // The offset moves the image's upper half down by two rows.
        CHECK(texel_of<std::uint8_t>(map, 0, i).b == (i >= 2 && i < 6 ? 255 : 0));
    }
    CHECK(texel_of<std::uint8_t>(material("map_Pr -mm 0.2 0.4 top.png").metallic_roughness_map, 0, 0).g ==
          153);
}

TEST_CASE_METHOD(Loading, "map_Ns scales the exponent, but is a roughness map in Blender's files") {
    plain_image("model/t.png", {51, 51, 51, 255});
    const Material plain = material("Ks 1\nNs 200\nmap_Ns t.png");
    CHECK(plain.shininess == 200);
    CHECK(texel_of<std::uint8_t>(plain.shininess_map, 0, 0).r == 51);

    write("model/a.mtl", "# Blender 4.2.0 MTL File: 'None'\nnewmtl m\nmap_Ns t.png");
    const Material blender = load("mtllib a.mtl\nv 0 0 0\nusemtl m\np 1").materials.at(0);
    CHECK(blender.shininess * float(texel_of<std::uint8_t>(blender.shininess_map, 0, 0).r) / 255 ==
          Approx(1000 * 0.8 * 0.8).margin(2));
    CHECK(texel_of<std::uint8_t>(blender.metallic_roughness_map, 0, 0).g == 51);
}

TEST_CASE_METHOD(Loading, "illum 0 leaves a texture unlit, and a plain colour lit") {
    plain_image("model/t.png");
    CHECK(material("illum 0\nmap_Kd t.png").model == Shading::unlit);
    CHECK(material("illum 0\nKd 1 0 0").model == Material().model);
}

}  // namespace
}  // namespace tessera::test
