// KHR_animation_pointer, and KHR_node_visibility, which it is often used with.
#include <numbers>

#include <tessera/io/scene_file.hpp>
#include <tessera/scene/counts.hpp>
#include <tessera/scene/picking.hpp>
#include <tessera/scene/stage.hpp>
#include <tessera/shaders/models/pbr.hpp>

#include "gltf_file.hpp"
#include "support/catch.hpp"

using namespace tessera;
using namespace tessera::test;

namespace {

constexpr float pi = std::numbers::pi_v<float>;
const std::string hidden_node = "'extensions':{'KHR_node_visibility':{'visible':false}}";

bool is_close(float found, float expected) { return std::abs(found - expected) < 1e-4f; }

/// One clip, whose channels all have keys at 0 and 1 seconds.
struct Animated : GltfFile {
    void animate(const std::string& pointer, const std::string& output,
                 const std::string& interpolation = "LINEAR") {
        const std::string comma = channel_count == 0 ? "" : ",";
        samplers += comma + "{'input':" + floats({0, 1}, "SCALAR") + ",'output':" + output +
                    ",'interpolation':'" + interpolation + "'}";
        channels += comma + "{'sampler':" + std::to_string(channel_count++) +
                    ",'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':'" +
                    pointer + "'}}}}";
        set("animations", "[{'samplers':[" + samplers + "],'channels':[" + channels + "]}]");
        set("extensionsRequired", "['KHR_animation_pointer','KHR_node_visibility']");
    }
    void ramp(const std::string& pointer, float from, float to) {
        animate(pointer, floats({from, to}, "SCALAR"));
    }

    void draw_material(const std::string& members) {
        draw("'attributes':{" + triangle() + "},'material':" + add("materials", members));
    }

    Scene scene_at(std::optional<float> time) { return {.objects = {{.model = load()}}, .time = time}; }

    Material material_at(float time) {
        const Scene scene = scene_at(time);
        const Stage stage(scene);
        return *stage.batches()[0].material;
    }

    std::string samplers, channels;
    int channel_count = 0;
};

}  // namespace

TEST_CASE_METHOD(Animated, "a hidden node hides the meshes and lights below it, but no camera") {
    set("extensions", "{'KHR_lights_punctual':{'lights':[{'type':'point'}]}}");
    draw("'attributes':{" + triangle() + "}");
    add("cameras", "'type':'perspective','perspective':{'yfov':1,'znear':1}");
    add("nodes",
        "'mesh':0,'camera':0,'translation':[5,0,0],'extensions':{'KHR_lights_punctual':{'light':0},'KHR_node_"
        "visibility':{'visible':true}}");
    add("nodes", "'name':'lid','children':[1]," + hidden_node);
    const auto is_shown = [](const Scene& scene) {
        const Stage stage(scene);
        const bool shown = stage.tight_bounds().max.x == 6;
        CHECK(stage.bounds().max.x == (shown ? 6 : 1));
        CHECK(stage.lights().size() == (shown ? 1 : 0));
        CHECK(RayPicker(stage).pick({{5.2f, 0.2f, 1}, {0, 0, -1}}).has_value() == shown);
        CHECK(stage.camera().has_value());
        return shown;
    };
    SECTION("at rest") {
        CHECK(!is_shown(scene_at({})));
        CHECK(count_scene(scene_at({})).triangles == 1);
    }
    SECTION("until a key shows it") {
        animate("/nodes/2/extensions/KHR_node_visibility/visible",
                accessor<std::uint8_t>({0, 7}, unsigned_byte, "SCALAR"), GENERATE("STEP", "LINEAR"));
        CHECK(!is_shown(scene_at(0.9f)));
        CHECK(is_shown(scene_at(1)));
    }
    SECTION("unless a scene file shows it") {
        const std::filesystem::path folder = write("box.glb", glb()).parent_path();
        const auto with_lid = [&](const std::string& pose) {
            save_scene(
                parse_scene(R"({"objects": [{"model": "box.glb", "nodes": {"lid": )" + pose + "}}]}", folder),
                folder / "saved.json");
            return load_scene(folder / "saved.json");
        };
        CHECK(!is_shown(with_lid(R"({"scale": 1})")));
        CHECK(is_shown(with_lid(R"({"visible": true})")));
        CHECK(count_scene(with_lid(R"({"visible": true})")).triangles == 2);
    }
    SECTION("for one of two objects that share the model") {
        Scene scene = scene_at({});
        scene.objects.push_back(scene.objects[0]);
        scene.objects[GENERATE(0, 1)].nodes["lid"].reveals = true;
        CHECK(count_scene(scene).triangles == 3);
        CHECK(count_scene(scene).materials == 1);
    }
}

TEST_CASE_METHOD(Animated, "a pointer moves a node") {
    draw("'attributes':{" + triangle() + "}");
    animate("/nodes/0/translation", floats({0, 0, 0, 5, 0, 0}, "VEC3"));
    animate("/nodes/0/scale", floats({1, 1, 1, 3, 1, 1}, "VEC3"));
    animate("/nodes/0/rotation", floats({0, 0, 0, 1, 1, 0, 0, 0}, "VEC4"));
    const Bounds box = Stage(scene_at(0.5f)).tight_bounds();
    CHECK(glm::distance(box.min, {2.5f, 0, 0}) < 1e-5f);
    CHECK(glm::distance(box.max, {4.5f, 0, 1}) < 1e-5f);
    CHECK(warnings.empty());
}

TEST_CASE_METHOD(Animated, "a pointer drives all morph weights, or one") {
    const auto shift = [&](float x, float z) {
        return "{'POSITION':" + floats({x, 0, z, x, 0, z, x, 0, z}, "VEC3") + "}";
    };
    add("meshes", "'weights':[1,1],'primitives':[{'attributes':{" + triangle() + "},'targets':[" +
                      shift(1, 0) + "," + shift(0, 1) + "]}]");
    add("nodes", "'mesh':0");
    const std::string owner = GENERATE("/nodes/0", "/meshes/0");
    glm::vec3 expected(1, 0, 3);
    SECTION("all") {
        animate(owner + "/weights", floats({0, 2, 4, 4}, "SCALAR"));
        expected.x = 2;
    }
    SECTION("one") { ramp(owner + "/weights/1", 2, 4); }
    CHECK(Stage(scene_at(0.5f)).tight_bounds().min == expected);
}

TEST_CASE_METHOD(Animated, "pointers drive a material's factors and texture transforms, in Tessera's units") {
    const std::string map = "{'index':" + texture(Rgba8(255)) + "}";
    add("materials", "'name':'never drawn'");
    draw_material("'pbrMetallicRoughness':{'baseColorTexture':" + map +
                  "},'extensions':{'KHR_materials_clearcoat':{'clearcoatTexture':" + map + "}}");
    ramp("/materials/0/alphaCutoff", 0, 0);
    animate("/materials/1/pbrMetallicRoughness/baseColorFactor",
            floats({1, 0, 0, 1, 0, 0, 0.5f, 0.5f}, "VEC4"));
    ramp("/materials/1/pbrMetallicRoughness/roughnessFactor", 0, 0.5f);
    ramp("/materials/1/pbrMetallicRoughness/metallicFactor", 0, -4);
    ramp("/materials/1/extensions/KHR_materials_clearcoat/clearcoatFactor", 0, 0.25f);
    ramp("/materials/1/extensions/KHR_materials_anisotropy/anisotropyRotation", 0, pi);
    const std::string transform = "/extensions/KHR_texture_transform/";
    animate("/materials/1/pbrMetallicRoughness/baseColorTexture" + transform + "offset",
            floats({0, 0, 2, 4}, "VEC2"));
    animate("/materials/1/pbrMetallicRoughness/baseColorTexture" + transform + "scale",
            floats({1, 1, 5, 7}, "VEC2"));
    ramp("/materials/1/extensions/KHR_materials_clearcoat/clearcoatTexture" + transform + "rotation", 0,
         pi / 2);

    const Material material = material_at(0.5f);
    CHECK(warnings.empty());
    CHECK(material.albedo == glm::vec3(0.5f, 0, 0.25f));
    CHECK(material.opacity == 0.75f);
    CHECK(material.alpha_cutoff == 0.5f);
    CHECK(material.roughness == 0.25f);
    CHECK(material.metallic == 0);
    CHECK(material.albedo_map.transform == UvTransform{{1, 2}, {3, 4}});
    const Pbr* layers = material.model.get<Pbr>();
    REQUIRE(layers != nullptr);
    CHECK(layers->clearcoat == 0.125f);
    CHECK(is_close(layers->anisotropy_rotation, 90));
    CHECK(is_close(layers->clearcoat_map.transform.rotate, 45));
    CHECK(load()->clips.at(0).duration() == 1);
}

TEST_CASE_METHOD(Animated, "emission is its colour times its strength, whichever of them moves") {
    draw_material(
        "'emissiveFactor':[1,0,0],'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':2}}");
    const auto [color_moves, strength_moves] =
        GENERATE(table<bool, bool>({{true, false}, {false, true}, {true, true}}));
    if (strength_moves)
        ramp("/materials/0/extensions/KHR_materials_emissive_strength/emissiveStrength", 0, 16);
    if (color_moves) animate("/materials/0/emissiveFactor", floats({0, 0, 0, 0, 1, 0}, "VEC3"));
    CHECK(material_at(0.5f).emission ==
          (color_moves ? glm::vec3(0, 0.5f, 0) : glm::vec3(1, 0, 0)) * (strength_moves ? 8.0f : 2.0f));
}

TEST_CASE_METHOD(Animated, "objects play a material's animation at their own times, under their overrides") {
    draw_material("");
    ramp("/materials/0/pbrMetallicRoughness/roughnessFactor", 0, 1);
    Scene scene = scene_at(0.25f);
    scene.objects.resize(3, scene.objects[0]);
    scene.objects[1].time = 0.75f;
    scene.objects[2].material.set(&Material::roughness, 0.125f);
    const Stage stage(scene);
    std::vector<float> found;
    for (const StagedBatch& batch : stage.batches()) found.push_back(batch.material->roughness);
    CHECK(found == std::vector{0.25f, 0.75f, 0.125f});
}

TEST_CASE_METHOD(Animated, "pointers drive a light at every node that has it") {
    set("extensions", "{'KHR_lights_punctual':{'lights':[{'type':'spot'},{'type':'point'}]}}");
    for (const std::string light : {"0", "0", "1"})
        add("nodes", "'extensions':{'KHR_lights_punctual':{'light':" + light + "}}");
    const std::string light = "/extensions/KHR_lights_punctual/lights/0/";
    animate(light + "color", floats({1, 1, 1, 0, 1, 0}, "VEC3"));
    ramp(light + "intensity", 0, 8 * pi);
    ramp(light + "range", 2, 4);
    ramp(light + "spot/innerConeAngle", 0, pi);
    ramp(light + "spot/outerConeAngle", 0, pi / 3);
    const std::vector<Light> lights = pose_model(*load(), 0, 0.5f).lights;
    REQUIRE(lights.size() == 3);
    CHECK(lights[0] == lights[1]);
    CHECK(lights[0].color == glm::vec3(0.5f, 1, 0.5f));
    CHECK(is_close(lights[0].intensity, 4));
    CHECK(std::get<InverseSquare>(lights[0].falloff).range == 3);
    CHECK(is_close(std::get<CutoffCone>(lights[0].cone).outer, 30));
    CHECK(is_close(std::get<CutoffCone>(lights[0].cone).inner, 30));
    CHECK(lights[2].color == glm::vec3(1));
}

TEST_CASE_METHOD(Animated, "pointers drive both kinds of lens") {
    add("nodes",
        "'camera':" + add("cameras", "'type':'perspective','perspective':{'yfov':1,'znear':1,'zfar':9}"));
    add("nodes",
        "'camera':" +
            add("cameras", "'type':'orthographic','orthographic':{'xmag':1,'ymag':1,'znear':1,'zfar':9}"));
    ramp("/cameras/0/perspective/yfov", 0, pi / 2);
    ramp("/cameras/0/perspective/aspectRatio", 1, 2);
    ramp("/cameras/0/perspective/znear", 1, 3);
    ramp("/cameras/0/perspective/zfar", 10, 30);
    ramp("/cameras/1/orthographic/xmag", 1, 11);
    ramp("/cameras/1/orthographic/ymag", 1, 3);
    const std::vector<Camera> cameras = pose_model(*load(), 0, 0.5f).cameras;
    REQUIRE(cameras.size() == 2);
    CHECK(is_close(std::get<Perspective>(cameras[0].lens).fov_y, 45));
    CHECK(cameras[0].aspect == 1.5f);
    CHECK(cameras[0].near == 2.0f);
    CHECK(cameras[0].far == 20.0f);
    CHECK(std::get<Orthographic>(cameras[1].lens).height == 4);
    CHECK(cameras[1].aspect == 3.0f);
    // A field of view of zero is passed over.
    CHECK(is_close(std::get<Perspective>(pose_model(*load(), 0, 0).cameras[0].lens).fov_y, 180 / pi));
}

TEST_CASE_METHOD(Animated, "a pointer to nothing is left out with a warning, and one into extras without") {
    draw_material("");
    ramp("/nodes/0/extras/price", 0, 1);
    CHECK(load()->clips.at(0).channels.empty());
    CHECK(warnings.empty());
    const std::string pointer =
        GENERATE("", "/", "nodes/0/scale", "/nodes/1/scale", "/nodes/-1/scale", "/nodes/0", "/nodes//scale",
                 "/nodes/99999999999999999999/scale", "/materials/0/name", "/cameras/0/perspective/yfov",
                 "/materials/0/pbrMetallicRoughness/baseColorTexture", "/nodes/0/weights/x");
    ramp(pointer, 0, 1);
    CHECK(load()->clips.at(0).duration() == 0);
    REQUIRE(warnings.size() == 1);
    CHECK_THAT(warnings[0], ContainsSubstring("animation of \"" + pointer + "\""));
}

TEST_CASE_METHOD(Animated, "a pointer whose values are of the wrong type is refused") {
    draw_material("");
    ramp("/materials/0/emissiveFactor", 0, 1);
    CHECK_THROWS_WITH(load(), ContainsSubstring("animation 0") && ContainsSubstring("3 components"));
}
