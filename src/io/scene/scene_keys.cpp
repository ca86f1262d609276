#include "io/scene/scene_keys.hpp"

#include "io/scene/scene_assets.hpp"

namespace tessera::scene_format {
namespace {

/// The version is checked before any other key, in read_scene.
Key<Scene> version_key() {
    return {{"version"},
            [](const JsonValue&, Scene&) {},
            [](const Scene&, const Destination&, Members& out) {
                out.push_back(json_member("version", std::to_string(format_version)));
            }};
}

Key<Scene> size_key() {
    return {{"size"},
            [](const JsonValue& object, Scene& scene) {
                if (const auto value = object.find("size", {.low = 1, .high = max_image_size})) {
                    if (value->is_list() || value->is_text()) value->expect_numbers(2);
                    read(value->is_list() ? value->element(0) : *value, scene.width);
                    read(value->is_list() ? value->element(1) : *value, scene.height);
                }
            },
            [](const Scene& scene, const Destination& destination, Members& out) {
                out.push_back(json_member("size", write(glm::ivec2(scene.width, scene.height), destination)));
            }};
}

Key<Scene> background_key() {
    Key<Scene> line = key("background", &Scene::background);
    line.read = [](const JsonValue& object, Scene& scene) {
        if (const auto value = object.find("background", non_negative))
            scene.background = read_color(*value, /*takes_alpha=*/true, /*brightest=*/1);
    };
    return line;
}

/// A path alone, since a map's other settings mean nothing here.
Key<Scene> background_image_key() {
    Key<Scene> line = key("background_image", &Scene::background_image);
    line.read = [](const JsonValue& object, Scene& scene) {
        const auto value = object.find("background_image");
        if (!value) return;
        if (value->is_object()) value->fail_expecting("a file's path");
        scene.background_image = {};
        if (!value->is_null()) value->assets().set_photograph(*value, scene.background_image);
    };
    return line;
}

/// Given as --model-camera, it replaces any camera that the scene file placed.
Key<Scene> model_camera_key() {
    Key<Scene> line = key("model_camera", &Scene::model_camera);
    line.read = [read_switch = line.read](const JsonValue& object, Scene& scene) {
        read_switch(object, scene);
        if (!object.find("model_camera") || !scene.model_camera || !scene.camera) return;
        if (scene.camera->position || scene.camera->target) scene.camera.reset();
    };
    return line;
}

/// A scene saved without its overlays and post-processes would look different.
Key<Scene> no_passes_of_its_own() {
    return {{},
            [](const JsonValue&, Scene&) {},
            [](const Scene& scene, const Destination&, Members&) {
                if (!scene.overlays.empty()) throw Error("an overlay is code, which a file cannot hold");
                if (!scene.post_processes.empty())
                    throw Error("a post-process is code, which a file cannot hold");
            }};
}

/// Required of a file, in read_scene, but not of a change to a scene.
Key<Scene> objects_key() {
    return key<Scene, std::vector<Object>>(
        "objects", [](const Scene& scene) { return &scene.objects; },
        [](Scene & scene) -> auto& { return scene.objects; });
}

}  // namespace

const Table<Scene>& keys_of(Tag<Scene>) {
    static const Table<Scene> table = {
        version_key(),
        size_key(),
        key("samples", &Scene::samples),
        check<Scene>("samples must be 1, 4 or 8",
                     [](const Scene& scene) {
                         return scene.samples == 1 || scene.samples == 4 || scene.samples == 8;
                     }),
        key("quality", &Scene::quality),
        key("photo", &Scene::photo),
        key("shading", &Scene::shading),
        key("tone_mapping", &Scene::tone_mapping),
        key("exposure", &Scene::exposure, {.low = -64, .high = 64}),
        no_passes_of_its_own(),
        key("anisotropic_filtering", &Scene::anisotropic_filtering, {.low = 1, .high = 16}),
        background_key(),
        key("ambient", &Scene::ambient, rule::color),
        key("environment", &Scene::environment),
        background_image_key(),
        key("probes", &Scene::probes),
        key("bloom", &Scene::bloom),
        key("ssao", &Scene::ssao),
        key("baked_ao", &Scene::baked_ao),
        key("time", &Scene::time),
        model_camera_key(),
        key("camera", &Scene::camera),
        key("up", &Scene::up),
        check<Scene>(Scene::up_rule, [](const Scene& scene) { return scene.up <= UpAxis::z; }),
        key("lighting_camera", &Scene::lighting_camera),
        key("lights", &Scene::lights),
        key("model_lights", &Scene::model_lights),
        key("ground", &Scene::ground),
        key("section", &Scene::section),
        check<Scene>(
            SectionPlane::normal_rule,
            [](const Scene& scene) { return !scene.section || scene.section->normal != glm::vec3(0); }),
        key("point_size", &Scene::point_size, Scene::point_size_rule),
        objects_key(),
    };
    return table;
}

Names<Quality> names_of(Tag<Quality>) { return {{"fast", Quality::fast}, {"photo", Quality::photo}}; }

Names<ToneMapping> names_of(Tag<ToneMapping>) {
    return {{"none", ToneMapping::none}, {"neutral", ToneMapping::neutral}, {"aces", ToneMapping::aces}};
}

}  // namespace tessera::scene_format
