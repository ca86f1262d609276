#include <random>

#include <tessera/error.hpp>
#include <tessera/io/scene_file.hpp>

#include "support/catch.hpp"
#include "support/file_content.hpp"
#include "support/scratch_folder.hpp"

using namespace tessera;

namespace {

constexpr const char* fixture_folder = TESSERA_SOURCE_DIR "/tests/scene_files/fixtures";

std::string with_setting(const std::string& member) { return R"({"objects": [], )" + member + "}"; }
std::string with_light(const std::string& members) {
    return with_setting(R"("lights": [{)" + members + "}]");
}
std::string with_camera(const std::string& members) { return with_setting(R"("camera": {)" + members + "}"); }
std::string with_object(const std::string& members) {
    return R"({"objects": [{"model": "flag.gltf", )" + members + "}]}";
}

}  // namespace

TEST_CASE("A fault is reported with its key and its cause") {
    const std::vector<std::pair<std::string, std::string>> faults = {
        {"", "the file is empty"},
        {"\xFF\xFE{", "UTF-16"},
        {"{\n\"objects\": [,]}", "line 2"},
        {"[]", "expected an object"},
        {"{}", R"(the key "objects" is missing)"},
        {R"({"objects": []} {})", "not valid JSON"},
        {std::string(32, '[') + std::string(32, ']'), "expected an object"},
        {std::string(33, '[') + std::string(33, ']'), "nested deeper"},
        {std::string(100000, '['), "nested deeper"},
        {R"({"objcts": []})", R"(objcts: unknown key; did you mean "objects"?)"},
        {with_setting(R"("samples": 1, "camera": {}, "samples": 4)"), R"("samples" is given twice)"},
        {with_setting(R"("version": 2, "future": 1)"), "the file is version 2"},
        {with_setting(R"("size": [640, 16385])"),
         "size[1]: expected a whole number from 1 to 16384, found 16385"},
        {with_setting(R"("size": [640.5, 480])"), "size[0]: expected a whole number"},
        {with_setting(R"("samples": 2)"), "1, 4 or 8"},
        {with_setting(R"("time": 1e39)"), "time: expected a number that fits"},
        {with_setting(R"("time": 1e999)"), "not valid JSON"},
        {with_setting(R"("shading": "blin")"), R"("blinn-phong")"},
        {with_setting(R"("background": [0, 0, 0, 2])"), "background[3]"},
        {with_camera(R"("fov": 30)"), R"(camera.fov: unknown key; did you mean "fov_y"?)"},
        {with_camera(R"("fov_y": 0)"), "camera.fov_y: expected a number above 0"},
        {with_camera(R"("fov_y": 30, "ortho_height": 2)"), "not both"},
        {with_camera(R"("intrinsics": {"fx": 1, "fy": 1, "cx": 0})"),
         R"(camera.intrinsics: the key "cy" is missing)"},
        {with_camera(R"("position": [1, 1, 1], "target": [1, 1, 1])"),
         "camera: position and target must differ"},
        {with_camera(R"("near": 2, "far": 1)"), "far must be beyond near"},
        {with_camera(R"("opencv_world_to_camera": [[0,0,0,0], [0,0,0,0], [0,0,0,0], [0,0,0,1]])"),
         "only rotate and translate"},
        {with_camera(R"("up": [0, 1, 0], "opengl_camera_to_world": [])"), "not both"},
        {with_light(R"("color": [1, 1, 1])"), R"(lights[0]: the key "type" is missing)"},
        {with_light(R"("type": "spot", "Colour": 1)"), R"(did you mean "color"?)"},
        {with_light(R"("type": "point", "inner": 5)"), "lights[0].inner: this key is only for spot lights"},
        {with_light(R"("type": "spot", "inner": 40, "outer": 30)"), "must not exceed"},
        {with_light(R"("type": "point", "attenuation": [0, 0, 0])"), "lights[0].attenuation"},
        {with_light(R"("type": "directional", "shadow": {"pcf": 10})"), "lights[0].shadow.pcf"},
        {R"({"objects": [{"model": "gone.obj"}]})", "gone.obj: cannot read: No such file"},
        {with_object(R"("material": {"albedo_map": "gone.png"})"), "objects[0].material.albedo_map: "},
        {with_object(R"("material": {"albedo": [1, -1, 1]})"), "albedo[1]: expected a number of 0 or more"},
        {with_object(R"("instances": [{}, {"translate": [1, 2]}])"),
         "instances[1].translate: expected a list of 3"},
        {with_object(R"("scale": 2, "matrix": [])"), "not both"},
        {with_object(R"("matrix": [1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1])"), "column by column"},
        {with_object(R"("id": -1)"), "from 0 to 4294967295"},
        {with_object(R"("clip": "walk")"), R"(expected one of "slide" "rise")"},
        {with_object(R"("clip": 2)"), "from 0 to 1"},
        {with_object(R"("node_ids": {"flags": 1})"), R"(did you mean "flag"?)"},
        {with_object(R"("materials": {"glass": {}})"),
         "materials.glass: the model has no material of this name"},
        {with_object(R"("hidden_nodes": [99])"), "a node that the model lacks"},
    };
    for (const auto& fault : faults) {
        CAPTURE(fault.first.substr(0, 200));
        CHECK_THROWS_WITH(parse_scene(fault.first, fixture_folder), ContainsSubstring(fault.second));
    }
}

TEST_CASE("A fault names the scene file") {
    test::ScratchFolder folder;
    const auto file = folder.write("scene.JSON", R"({"objects": 3})");
    CHECK_THROWS_WITH(load_scene(file), file.string() + ": objects: expected a list, found 3");
    CHECK_THROWS_WITH(load_scene(folder / "gone.json"), ContainsSubstring("gone.json: cannot read"));
}

TEST_CASE("A damaged scene file loads or throws Error, and nothing else") {
    const std::string original = test::content_of(std::string(fixture_folder) + "/version-1.json");
    const std::string_view letters = "0123456789-e.,:[]{}\"a";
    std::mt19937 random(2);
    int refused = 0;
    for (int round = 0; round < 500; ++round) {
        std::string text = original;
        const std::size_t at = random() % text.size();
        text[at] = letters[random() % letters.size()];
        try {
            std::ignore = parse_scene(text, fixture_folder);
        } catch (const Error&) {
            ++refused;
        }
    }
    CHECK(refused > 250);
    CHECK(refused < 500);
}

TEST_CASE("A name in capitals is suggested like any other") {
    test::ScratchFolder folder;
    folder.write("arm.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\no Hip\nf 1 2 3\no ELBOW\nf 1 2 3\n");
    CHECK_THROWS_WITH(
        parse_scene(R"({"objects": [{"model": "arm.obj", "node_ids": {"ELBOW1": 1}}]})", folder.path()),
        ContainsSubstring(R"(did you mean "ELBOW"?)"));
}

TEST_CASE("An object that has no model yet can be changed") {
    Scene scene;
    scene.objects.emplace_back();
    set_scene_key(scene, "objects.0.visible", "false");
    CHECK_FALSE(scene.objects[0].visible);
}
