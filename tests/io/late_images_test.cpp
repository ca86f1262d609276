// Images that are decoded only when they are seen.
#include <fstream>

#include "io/loading.hpp"

namespace tessera::test {
namespace {

struct LateLoading : Loading {
    std::string late_warnings;

    LateLoading() {
        options.images = ImageDecoding::when_seen;
        options.on_late_warning = [this](const std::string& warning) { late_warnings += warning + '\n'; };
        paint("model/a.png", 300, [](int x, int y) { return Rgba8(x, y, x * y, 255); });
    }

    [[nodiscard]] std::string png() const {
        std::ifstream file(path() / "model/a.png", std::ios::binary);
        return {std::istreambuf_iterator<char>(file), {}};
    }
};

TEST_CASE_METHOD(LateLoading, "A map has the same texels whenever it is decoded") {
    paint("model/holes.png", 1030, [](int x, int) { return Rgba8(9, 99, x, x < 500 ? 0 : 255); });
    const std::string statements = GENERATE("map_Kd a.png\nbump a.png\nmap_Pr a.png", "map_Kd holes.png");
    const Material late = material(statements);
    CHECK(late.albedo_map.texture->texels() == nullptr);
    options.images = ImageDecoding::at_once;
    const Material early = material(statements);
    CHECK(late.alpha == early.alpha);
    for (const auto map : {&Material::albedo_map, &Material::normal_map, &Material::metallic_roughness_map}) {
        REQUIRE(bool(late.*map) == bool(early.*map));
        if (early.*map)
            CHECK(((late.*map).texture->copy_of_level(1) == (early.*map).texture->copy_of_level(1)));
    }
}

TEST_CASE_METHOD(LateLoading,
                 "A cut or corrupted image is reported by the load, though decoding is put off") {
    options.images = GENERATE(ImageDecoding::when_seen, ImageDecoding::never);
    std::string corrupted = png();
    corrupted[corrupted.size() / 2] ^= 0x55;
    for (const std::string& file : {corrupted, png().substr(0, corrupted.size() - 99)}) {
        write("model/bad.png", file);
        CHECK_FALSE(material("map_Kd bad.png").albedo_map);
        CHECK_THAT(warnings, ContainsSubstring("\"bad.png\": the PNG image is damaged"));
    }
}

TEST_CASE_METHOD(LateLoading, "Damage that only decoding shows is a late warning, or fails a strict load") {
    // A TGA header for 300 x 300 pixels, and too few of them.
    write("model/cut.tga",
          std::string("\0\0\2\0\0\0\0\0\0\0\0\0\x2c\1\x2c\1\x18\0", 18) + std::string(9000, 'x'));
    const Material late = material("map_Kd cut.tga");
    CHECK(warnings + late_warnings == "");
    CHECK(late.albedo_map.texture->copy_of_level().pixels<std::uint16_t>()[0] == 32767);
    CHECK_THAT(late_warnings, ContainsSubstring("a.obj: texture \"cut.tga\": the image is"));

    options.strict = true;
    CHECK_THROWS_WITH(material("map_Kd cut.tga"), ContainsSubstring("truncated"));
}

TEST_CASE_METHOD(LateLoading, "An image that is replaced before it is seen is reported") {
    const Material late = material("map_Kd a.png");
    plain_image("model/a.png");
    CHECK(late.albedo_map.texture->copy_of_level().width() == 300);
    CHECK_THAT(late_warnings, ContainsSubstring("has changed"));
}

TEST_CASE_METHOD(Loading, "Images that are too many texels together are refused before any is decoded") {
    // Decoding one of these would take a gigabyte, and find it damaged.
    const std::string header("\0\0\x0a\0\0\0\0\0\0\0\0\0\0\x40\0\x40\x18\0", 18);
    std::string library;
    std::string faces = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n";
    for (const char name : std::string("abcdefghi")) {
        std::filesystem::resize_file(write(std::string("model/") + name + ".tga", header), 5 << 20);
        library += std::string("newmtl ") + name + "\nmap_Kd " + name + ".tga\n";
        faces += std::string("usemtl ") + name + "\nf 1 2 3\n";
    }
    write("model/a.mtl", library);
    CHECK_THROWS_WITH(load(faces), ContainsSubstring("the images together are over the limit"));
}

}  // namespace
}  // namespace tessera::test
