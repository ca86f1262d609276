#include <cstdint>
#include <numbers>

#include <tessera/scene/pose.hpp>

#include "gltf_file.hpp"
#include "support/catch.hpp"

using namespace tessera;
using namespace tessera::test;

namespace {

bool is_near(const glm::vec3& a, const glm::vec3& b) { return glm::distance(a, b) < 1e-5f; }

glm::vec3 posed_vertex(const PosedPart& part, std::size_t vertex) {
    return part.transform * glm::vec4(part.mesh->positions()[vertex], 1);
}

const std::string quarter_turn_about_z = "[0,0,0.70710678,0.70710678]";

}  // namespace

TEST_CASE("a child listed before its parent is scaled, rotated, translated and then placed by the parent") {
    GltfFile file;
    file.draw("'attributes':{" + file.triangle() + "}",
              ",'translation':[0,0,5],'scale':[2,1,1],'rotation':" + quarter_turn_about_z);
    file.add("nodes", "'children':[0],'matrix':[1,0,0,0, 0,3,0,0, 0,0,1,0, 10,0,0,1]");
    const auto model = file.load();
    CHECK(is_near(posed_vertex(pose_model(*model).parts.at(0), 1), {10, 6, 5}));
}

TEST_CASE("the default scene is drawn, else the first, else every node") {
    GltfFile file;
    const std::string primitive = "'attributes':{" + file.triangle() + "}";
    file.draw(primitive, ",'name':'a'");
    file.draw(primitive, ",'name':'b'");
    const auto drawn = [&] {
        const auto model = file.load();
        std::string names;
        for (const PosedPart& part : pose_model(*model).parts) names += model->nodes[part.node].name;
        return names;
    };
    CHECK(drawn() == "ab");
    file.set("scenes", "[{'nodes':[0]},{'nodes':[1,1]}]");
    CHECK(drawn() == "a");
    file.set("scene", "1");
    CHECK(drawn() == "b");
}

TEST_CASE("a scene that lists a child beside its parent draws it once") {
    GltfFile file;
    file.draw("'attributes':{" + file.triangle() + "}");
    file.add("nodes", "'children':[0]");
    file.set("scenes", "[{'nodes':[0,1]}]");
    const auto model = file.load();
    CHECK(pose_model(*model).parts.size() == 1);
}

TEST_CASE("depth does not overflow the stack, in the hierarchy or in extras") {
    constexpr int depth = 50000;
    GltfFile file;
    for (int i = 1; i <= depth; ++i)
        file.add("nodes", "'translation':[1,0,0],'children':[" + std::to_string(i) + "]");
    file.draw("'attributes':{" + file.triangle() + "}",
              ",'extras':" + std::string(depth, '[') + std::string(depth, ']'));
    const auto model = file.load();
    CHECK(posed_vertex(pose_model(*model).parts.at(0), 0).x == depth);
}

TEST_CASE("cameras and lights look down their node's -Z, in Tessera's units") {
    GltfFile file;
    file.add("cameras", "'type':'perspective','perspective':{'yfov':1.0471976,'znear':0.5}");
    file.add("cameras", "'type':'orthographic','orthographic':{'xmag':1,'ymag':3,'znear':0,'zfar':9}");
    file.set("extensions",
             "{'KHR_lights_punctual':{'lights':[{'type':'spot','color':[1,0.5,0],'intensity':6,'range':4,'"
             "spot':{}}]}}");
    const std::string facing_down =
        ",'translation':[1,2,3],'scale':[5,5,5],'rotation':[-0.70710678,0,0,0.70710678]";
    file.add("nodes", "'camera':0,'extensions':{'KHR_lights_punctual':{'light':0}}" + facing_down);
    file.add("nodes", "'camera':1");
    const auto model = file.load();
    const Pose pose = pose_model(*model);

    const Camera& camera = pose.cameras.at(0);
    CHECK(camera.position == glm::dvec3(1, 2, 3));
    CHECK(is_near(glm::normalize(camera.target.value() - camera.position.value()), {0, -1, 0}));
    CHECK(is_near(camera.up, {0, 0, -1}));
    CHECK(std::get<Perspective>(camera.lens).fov_y == Approx(60));
    CHECK(camera.near == 0.5f);
    CHECK(!camera.far);
    CHECK(std::get<Orthographic>(pose.cameras.at(1).lens).height == 6);

    const Light& light = pose.lights.at(0);
    CHECK(light.type == LightType::spot);
    CHECK(light.position == glm::dvec3(1, 2, 3));
    CHECK(is_near(light.direction, {0, -1, 0}));
    CHECK(light.color == glm::vec3(1, 0.5, 0));
    CHECK(light.intensity == Approx(6 / std::numbers::pi));
    CHECK(std::get<InverseSquare>(light.falloff).range == 4);
    CHECK(std::get<CutoffCone>(light.cone) == CutoffCone{0, 45, true});
}

TEST_CASE("GPU instances are placed inside their node") {
    GltfFile file;
    const std::string moves = file.floats({0, 0, 0, 5, 0, 0}, "VEC3");
    const std::string turns =
        file.accessor<std::int8_t>({0, 0, 0, 127, 0, 0, 90, 90}, signed_byte, "VEC4", ",'normalized':true");
    file.draw("'attributes':{" + file.triangle() + "}",
              ",'scale':[2,2,2],'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':" +
                  moves + ",'ROTATION':" + turns + "}}}");
    const auto model = file.load();
    const Pose pose = pose_model(*model);
    REQUIRE(pose.parts.size() == 2);
    CHECK(is_near(posed_vertex(pose.parts[0], 1), {2, 0, 0}));
    CHECK(is_near(posed_vertex(pose.parts[1], 1), {10, 2, 0}));
}

TEST_CASE("morph weights come from the clip, else the node, else the mesh") {
    GltfFile file;
    const std::string lift = file.floats({0, 0, 1, 0, 0, 1, 0, 0, 1}, "VEC3");
    file.add("meshes", "'weights':[9,0.25],'primitives':[{'attributes':{" + file.triangle() +
                           "},'targets':[{},{'POSITION':" + lift + "}]}]");
    file.add("nodes", "'mesh':0");
    file.add("nodes", "'mesh':0,'weights':[0,0.5]");
    const std::string times = file.floats({0, 2}, "SCALAR");
    file.add("animations",
             "'name':'rise','channels':[{'sampler':0,'target':{'node':1,'path':'weights'}},{'sampler':0,'"
             "target':{'path':'pointer'}}],"
             "'samplers':[{'input':" +
                 times + ",'output':" + file.floats({0, 2, 0, 4}, "SCALAR") + "}]");
    const auto model = file.load();

    const Pose rest = pose_model(*model);
    CHECK(posed_vertex(rest.parts.at(0), 0).z == 0.25f);
    CHECK(posed_vertex(rest.parts.at(1), 0).z == 0.5f);
    const Pose moving = pose_model(*model, find_clip(*model, "rise"), 1);
    CHECK(posed_vertex(moving.parts.at(0), 0).z == 0.25f);
    CHECK(posed_vertex(moving.parts.at(1), 0).z == 3);
}

TEST_CASE("a skin follows its joints and ignores its node, with weights made to add up to 1") {
    GltfFile file;
    const std::string joints =
        file.accessor<std::uint8_t>({0, 255, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0}, unsigned_byte, "VEC4");
    const std::string weights = file.floats({1, 0, 0, 0, 3, 3, 0, 0, 0, 0, 0, 0}, "VEC4");
    file.draw("'attributes':{" + file.triangle() + ",'JOINTS_0':" + joints + ",'WEIGHTS_0':" + weights + "}",
              ",'skin':0,'translation':[99,0,0]");
    file.add("nodes", "'translation':[0,0,4]");
    file.add("nodes", "'children':[1],'translation':[0,0,2]");

    float shift = 0;
    SECTION("without inverse bind matrices") { file.add("skins", "'joints':[2,1]"); }
    SECTION("with them") {
        shift = -2;
        const std::vector<float> twice{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1,
                                       1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1};
        file.add("skins", "'joints':[2,1],'inverseBindMatrices':" + file.floats(twice, "MAT4"));
    }
    const auto model = file.load();
    const Pose pose = pose_model(*model);
    CHECK(posed_vertex(pose.parts.at(0), 0) == glm::vec3(0, 0, 2 + shift));
    CHECK(posed_vertex(pose.parts.at(0), 1) == glm::vec3(1, 0, 4 + shift));
    CHECK(posed_vertex(pose.parts.at(0), 2) == glm::vec3(0, 1, 6 + shift));
}
