#include <tessera/io/image_file.hpp>

#include "gltf_file.hpp"
#include "support/catch.hpp"

using namespace tessera;
using namespace tessera::test;

namespace {

/// One point at (1, 2, 3), in the buffer with this URI.
void draw_point_from(GltfFile& file, const std::string& uri) {
    file.set("buffers", "[{'byteLength':12,'uri':'" + uri + "'}]");
    file.draw("'mode':0,'attributes':{'POSITION':" + file.floats({1, 2, 3}, "VEC3") + "}");
}

const std::string point_bytes("\0\0\x80\x3f\0\0\0\x40\0\0\x40\x40", 12);

}  // namespace

TEST_CASE("URIs find their files however they are encoded") {
    const auto [uri, name] = GENERATE(table<std::string, std::string>({
        {"a%20b%C3%A9.bin", "a b\xC3\xA9.bin"},
        {"a+b.bin", "a+b.bin"},
        {"50% a.bin", "50% a.bin"},
        {"a%20b.bin", "a%20b.bin"},
        {"data%5Ca.bin", "data/a.bin"},
        {"./A.BIN", "a.bin"},
        {"data:application/x-anything;base64,AACAPwAAAEAAAEBA", "unused"},
    }));
    GltfFile file;
    draw_point_from(file, uri);
    file.write(name, point_bytes);
    const std::string byte_order_mark = "\xEF\xBB\xBF";
    CHECK(
        file.load(file.write("model.gltf", byte_order_mark + file.json()))->parts.at(0).mesh.positions()[0] ==
        glm::vec3(1, 2, 3));
}

TEST_CASE("a buffer that is out of reach or cut short is refused") {
    const auto [uri, cause] = GENERATE(table<std::string, std::string>({
        {"../private.bin", "outside the model's folder"},
        {"%2E%2E/private.bin", "private.bin"},
        {"absent.bin", "not found"},
        {"short.bin", "truncated"},
        {"data:,plain", "base64"},
        {"", "no URI"},
    }));
    GltfFile file;
    draw_point_from(file, uri);
    file.write("private.bin", point_bytes);
    file.write("model/short.bin", "abc");
    CHECK_THROWS_WITH(file.load(file.write("model/model.gltf", file.json())), ContainsSubstring(cause));
}

TEST_CASE("only the images that are drawn are read, each once") {
    GltfFile file;
    const std::vector<std::byte> png = encode_png(Image(1, 1));
    file.write("a b.png", std::string(reinterpret_cast<const char*>(png.data()), png.size()));
    file.set("images", "[{'uri':'a%20b.png'},{'uri':'a%20b.png'},{'uri':'unused.png'}]");
    file.set("textures", "[{'source':0},{'source':1},{'source':2}]");
    file.set("materials",
             "[{'emissiveTexture':{'index':0},'normalTexture':{'index':1}},{'normalTexture':{'index':2}}]");
    file.draw("'material':0,'attributes':{" + file.triangle() + "}");

    const Material material = file.load()->materials.at(0);
    CHECK((material.emission_map && material.normal_map));
    CHECK(file.files_read.size() == 2);
    CHECK(file.warnings.empty());
}

TEST_CASE("a missing or damaged image is a warning") {
    GltfFile file;
    file.write("damaged.png", "not a picture");
    const std::string uri = GENERATE("absent.png", "damaged.png");
    file.add("images", "'uri':'" + uri + "'");
    file.add("textures", "'source':0");
    file.add("materials", "'normalTexture':{'index':0}");
    file.draw("'material':0,'attributes':{" + file.triangle() + "}");
    CHECK(!file.load()->materials.at(0).normal_map);
    CHECK_THAT(file.warnings.at(0), ContainsSubstring(uri));
}

TEST_CASE("an unknown extension is a warning if optional and an error if required") {
    GltfFile file;
    file.set("extensionsUsed", "['KHR_materials_unlit','EXT_texture_astc']");
    file.load();
    CHECK_THAT(file.warnings.at(0), ContainsSubstring("EXT_texture_astc") && !ContainsSubstring("unlit"));
    file.set("extensionsRequired", "['EXT_texture_astc']");
    CHECK_THROWS_WITH(file.load(), ContainsSubstring("requires") && ContainsSubstring("EXT_texture_astc"));
}
