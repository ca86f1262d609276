#include <map>

#include <tessera/io/scene_file.hpp>

#include "io/loading.hpp"
#include "support/file_content.hpp"

namespace tessera::test {
namespace {

const std::string textured_obj = "mtllib lib\\a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n";

std::span<const std::byte> bytes_in(std::string_view text) { return std::as_bytes(std::span(text)); }

/// Files that exist only in memory.
struct Archive : Loading {
    std::map<std::string, std::string> files;
    std::vector<std::string> asked;

    Archive() {
        plain_image("t.png");
        files = {{"pack/a.obj", textured_obj},
                 {"pack/lib/a.mtl", "newmtl m\nmap_Kd t.png\nmap_Ks ../../secret.png\nmap_Ke /secret.png"},
                 {"pack/lib/t.png", content_of(path() / "t.png")},
                 {"scene.json", R"({"objects": [{"model": "pack/a.obj",
                                                 "material": {"normal_map": "pack/lib/t.png"}}]})"}};
        options.read_file =
            [this](const std::filesystem::path& file) -> std::optional<std::vector<std::byte>> {
            asked.push_back(file);
            if (!files.contains(file)) return std::nullopt;
            const std::span<const std::byte> bytes = bytes_in(files[file]);
            return std::vector(bytes.begin(), bytes.end());
        };
    }
};

TEST_CASE_METHOD(Archive,
                 "A model in memory gets its files from the callback, and only from its own folders") {
    CHECK(parse_model(bytes_in(textured_obj), "pack/a.obj", options)->materials.at(0).albedo_map);
    CHECK(std::ranges::count(asked, "pack/lib/t.png") == 1);
    for (const std::string& name : asked) CHECK((name.find('/') != std::string::npos && name[0] != '/'));
    CHECK_THAT(warnings, ContainsSubstring("secret.png\" was not found"));

    files = {{"lib/a.mtl", "newmtl m\nKd 1 0 0"}};
    CHECK(parse_model(bytes_in(textured_obj), "bare", options)->materials.at(0).albedo == glm::vec3(1, 0, 0));
}

TEST_CASE_METHOD(Archive, "A scene and all that it names can come from the callback") {
    const Object object = load_scene("scene.json", options).objects.at(0);
    CHECK(object.model->materials.at(0).albedo_map);
    CHECK(object.material.find(&Material::normal_map)->texture);
    CHECK_THROWS_WITH(load_scene("gone.json", options), "gone.json: was not found");
}

TEST_CASE_METHOD(Loading, "A model in memory reads nothing from the disk") {
    write("lib/a.mtl", "newmtl m\nKd 1 0 0");
    CHECK(parse_model(bytes_in(textured_obj), path() / "a.obj", options)->materials.at(0).albedo ==
          Material().albedo);
    CHECK_THAT(warnings, ContainsSubstring("a.mtl\" was not found"));
}

TEST_CASE_METHOD(Loading, "A model with no telling name is known by its content, and a scene never is") {
    std::string content;
    options.standard_input = [&] { return bytes_in(content); };
    const auto primitives = [&](std::string text) {
        content = std::move(text);
        CHECK(load(content, "download.tmp").parts.size() == 1);
        return load_scene("-", options).objects.at(0).model->parts.at(0).mesh.primitive_count();
    };
    CHECK(primitives("# note\nv 0 0 0\nv 1 1 1") == 2);
    CHECK(primitives(std::string("\xFF\xFEv\0 \0"
                                 "1\0 \0"
                                 "1\0 \0"
                                 "1\0",
                                 16)) == 1);
    CHECK(primitives("solid\nvertex 0 0 0 vertex 1 0 0 vertex 0 1 0 endloop endsolid") == 1);
    CHECK(primitives(std::string(84 + 3 * 50, '\0')) == 3);
    CHECK(primitives("ply\nformat ascii 1.0\nelement vertex 1\nproperty int x\nproperty int y\n"
                     "property int z\nend_header\n1 2 3") == 1);
    CHECK(primitives(R"({"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 12}],
        "buffers": [{"byteLength": 12, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAA"}]})") ==
          1);

    content = R"({"objects": [{"model": "private.obj"}]})";
    CHECK_THROWS_WITH(load_scene("-", options), ContainsSubstring("standard input: looks like a scene file"));
    CHECK_THROWS_WITH(load_scene(write("scene", content)), ContainsSubstring("looks like a scene file"));
    CHECK_THROWS_WITH(load("1234", "a.spz"), ContainsSubstring("compressed Gaussian splats"));
}

}  // namespace
}  // namespace tessera::test
