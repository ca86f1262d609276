#include <algorithm>
#include <array>

#include <sys/stat.h>
#include <unistd.h>

#include <tessera/io/scene_file.hpp>

#include "io/loading.hpp"
#include "support/file_content.hpp"

namespace tessera::test {
namespace {

TEST_CASE_METHOD(Loading, "A file that is not a model is named for what it is") {
    const auto named = [&](std::string_view content, const std::string& name, const char* what) {
        CHECK_THROWS_WITH(load(content, name), ContainsSubstring(name) && ContainsSubstring(what));
    };
    named("", "a.glb", "empty");
    named("\n\n<!DOCTYPE html><html>", "a.obj", "web page");
    named("version https://git-lfs.github.com/spec/v1\n", "a.stl", "Git LFS");
    named("Kaydara FBX Binary  ", "a.obj", "FBX");
    named("<?xml version=\"1.0\"?><COLLADA>", "a.DAE", "COLLADA");
    named("PK\3\4", "a.ply", "ZIP");
    named("1 2 3", "a.xyz", "unsupported format");
    CHECK_THROWS_WITH(load_model(path() / "gone.obj"),
                      ContainsSubstring("gone.obj: cannot read: No such file"));
    CHECK_THROWS_WITH(load_model(path()), ContainsSubstring("folder"));
}

/// What a shell makes of <(command). The content must fit the pipe's buffer.
class FilledPipe {
public:
    explicit FilledPipe(std::string_view content) {
        REQUIRE(::pipe(ends_.data()) == 0);
        CHECK(::write(ends_[1], content.data(), content.size()) == std::ssize(content));
        ::close(ends_[1]);
    }
    FilledPipe(const FilledPipe&) = delete;
    FilledPipe& operator=(const FilledPipe&) = delete;
    ~FilledPipe() { ::close(ends_[0]); }

    [[nodiscard]] std::string name() const { return "/dev/fd/" + std::to_string(ends_[0]); }

private:
    std::array<int, 2> ends_{};
};

TEST_CASE_METHOD(Loading, "A pipe is read if the user names it, and never if a file does") {
    const std::string triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    CHECK(corner_values(*load_model(FilledPipe(triangle).name())) == corner_values(load(triangle)));
    CHECK(load_scene(FilledPipe(triangle).name()).objects.at(0).model->source.empty());
    CHECK_THROWS_WITH(load_model(FilledPipe("").name()), ContainsSubstring("the file is empty"));

    plain_image("t.png", {1, 2, 3, 255});
    CHECK(load_image(FilledPipe(content_of(path() / "t.png")).name()).at(1, 1) == Rgba8(1, 2, 3, 255));

    options.standard_input = [&] { return std::as_bytes(std::span(triangle)); };
    CHECK(load_scene("/dev/stdin", options).objects.at(0).model->parts.size() == 1);

    const FilledPipe named_by_a_scene(triangle);
    CHECK_THROWS_WITH(parse_scene(R"({"objects": [{"model": ")" + named_by_a_scene.name() + R"("}]})"),
                      ContainsSubstring("not a regular file"));
}

TEST_CASE_METHOD(Loading, "The up axis is turned to +Y without mirroring") {
    for (const UpAxis up : {UpAxis::x, UpAxis::y, UpAxis::z}) {
        options.up = up;
        const glm::mat4 turn = load("v 0 0 0").nodes.at(0).matrix;
        CHECK(turn[int(up)] == glm::vec4(0, 1, 0, 0));
        CHECK(glm::determinant(turn) == 1);
    }
}

TEST_CASE_METHOD(Loading, "References are found despite the author's machine") {
    plain_image("model/Sub Folder/Wood.PNG");
    plain_image("model/textures/inside.png");
    plain_image("Maps/sibling.png");
    for (const std::string name :
         {"sub folder\\wood.png", "C:\\Users\\me\\Sub Folder\\Wood.PNG", "/home/me/model/sub folder/wood.png",
          "file:///D:/x/inside.png", "inside.png", "../maps/sibling.png", "sibling.png"}) {
        INFO(name);
        CHECK(material("map_Kd " + name).albedo_map);
        CHECK(warnings.empty());
    }
}

TEST_CASE_METHOD(Loading, "A model reads nothing outside its folders unless that is allowed") {
    plain_image("private/secret.png");
    plain_image("model-private/secret.png");
    plain_image("secret.png");
    write("model/a.obj", "");
    std::filesystem::create_symlink(path() / "private/secret.png", path() / "model/link.png");
    std::filesystem::create_directory_symlink(path() / "private", path() / "textures");
    const std::vector<std::string> names{"../private/secret.png",       "..\\PRIVATE\\secret.png",
                                         "../model-private/secret.png", "../secret.png",
                                         path() / "private/secret.png", "link.png",
                                         "../textures/secret.png"};
    for (const std::string& name : names) {
        INFO(name);
        CHECK_FALSE(material("map_Kd " + name).albedo_map);
        CHECK_THAT(warnings,
                   ContainsSubstring("outside the model's folder") && ContainsSubstring("--allow-root"));
    }
    options.allowed_roots = {path() / ""};
    for (const std::string& name : names) CHECK(material("map_Kd " + name).albedo_map);

    REQUIRE(mkfifo((path() / "model/pipe.png").c_str(), 0600) == 0);
    CHECK_FALSE(material("map_Kd pipe.png").albedo_map);
    CHECK_THAT(warnings, ContainsSubstring("not a regular file"));
    CHECK_FALSE(material("map_Kd https://example.invalid/secret.png").albedo_map);
    CHECK_THAT(warnings, ContainsSubstring("URL"));
}

TEST_CASE_METHOD(Loading, "Warnings come sorted and once each, and strict loading throws the first") {
    const std::string maps = "map_Kd c.png\nmap_Ks a.png\nnorm b.png\nmap_Pr a.png";
    material(maps);
    const std::string prefix = (path() / "model/a.obj").string() + ": texture ";
    CHECK(warnings ==
          replaced("@\"a.png\" was not found\n@\"b.png\" was not found\n@\"c.png\" was not found\n", "@",
                   prefix));
    options.strict = true;
    CHECK_THROWS_WITH(material(maps), prefix + "\"a.png\" was not found");
}

TEST_CASE_METHOD(Loading, "Callbacks hear of every file and of progress, and can stop the load") {
    plain_image("model/t.png");
    std::vector<std::string> files;
    std::vector<float> progress;
    options.on_file = [&](const std::filesystem::path& file) { files.push_back(file.filename()); };
    options.on_progress = [&](float done) { progress.push_back(done); };
    material("map_Kd t.png");
    CHECK(files == std::vector<std::string>{"a.obj", "a.mtl", "t.png"});
    CHECK(std::is_sorted(progress.begin(), progress.end()));
    CHECK(progress.back() == 1);

    options.on_file = [](const std::filesystem::path& file) {
        if (file.extension() == ".png") throw Error("stopped");
    };
    CHECK_THROWS_WITH(material("map_Kd t.png"), "stopped");
}

TEST_CASE_METHOD(Loading, "All spellings of a material's name share one material") {
    write("model/a.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1");
    const Model model = load(replaced(
        "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl red@usemtl RED@usemtl red # rim@usemtl blue@", "@",
        "\nf 1 2 3\n"));
    REQUIRE(model.materials.size() == 2);
    CHECK(model.parts.at(0).mesh.primitive_count() == 3);
    CHECK(model.materials.at(model.parts.at(1).material).albedo == glm::vec3(0, 0, 1));
}

TEST_CASE_METHOD(Loading, "Maps that grow when they are combined count towards the limit on texels") {
    plain_image("model/t.png");
    std::string library;
    std::string obj = "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n";
    for (int repeats = 5000; repeats < 5200; ++repeats) {
        library += replaced("newmtl m@\nmap_Pr -s @ @ t.png\nmap_Pm t.png\n", "@", std::to_string(repeats));
        obj += replaced("usemtl m@\nf 1 2 3\n", "@", std::to_string(repeats));
    }
    write("model/a.mtl", library);
    CHECK_THROWS_WITH(load(obj), ContainsSubstring("the images together are over the limit"));
}

TEST_CASE_METHOD(Loading, "A texture past the size limit stops the load") {
    write("model/huge.png", std::string("\x89PNG\r\n\x1A\n\0\0\0\rIHDR\0\0\xEA\x60\0\0\xEA\x60", 24));
    CHECK_THROWS_WITH(material("map_Kd huge.png"),
                      ContainsSubstring("60000 x 60000 pixels are over the limit"));
}

}  // namespace
}  // namespace tessera::test
