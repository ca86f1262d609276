#include "common/scene_options.hpp"

#include <algorithm>
#include <charconv>

#include <tessera/error.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/render/renderer.hpp>

#include "common/program.hpp"

namespace tessera::app {
namespace {

void apply_setting(const SceneOptions::Setting& setting, Scene& scene, const LoadOptions& load) {
    if (!setting.panorama) return set_scene_key(scene, setting.key, setting.value, load);
    // The studio changes the same members as an image would.
    set_scene_key(scene, setting.key, "studio");
    scene.environment.value().map = setting.panorama->map;
    scene.environment.value().sources = setting.panorama->sources;
    if (load.on_file) std::ranges::for_each(setting.panorama->sources, load.on_file);
}

void apply_settings(const std::vector<SceneOptions::Setting>& settings, Scene& scene,
                    const LoadOptions& load) {
    // One setting may only make sense with a later one, as a camera's position does with its new target.
    std::vector<const SceneOptions::Setting*> postponed;
    for (const SceneOptions::Setting& setting : settings) {
        try {
            apply_setting(setting, scene, load);
        } catch (const Error&) {
            postponed.push_back(&setting);
        }
        if (setting.key != "time") continue;
        for (Object& object : scene.objects) object.time.reset();
    }
    for (const SceneOptions::Setting* setting : postponed) {
        try {
            apply_setting(*setting, scene, load);
        } catch (const Error& error) {
            throw Error(setting->option + ": " + error.what());
        }
    }
}

/// Objects whose models lack the clip keep their own, so that one character of a scene can be addressed.
void choose_clip(Scene& scene, const std::string& name_or_index) {
    std::size_t index = 0;
    const char* end = name_or_index.data() + name_or_index.size();
    const auto parsed = std::from_chars(name_or_index.data(), end, index);
    const bool is_index = parsed.ec == std::errc() && parsed.ptr == end;

    bool found = false;
    std::string offered;
    for (Object& object : scene.objects) {
        const std::vector<Clip>& clips = object.model->clips;
        const auto named = std::ranges::find(clips, name_or_index, &Clip::name);
        if (named != clips.end() || (is_index && index < clips.size())) {
            object.clip = named != clips.end() ? std::size_t(named - clips.begin()) : index;
            found = true;
        } else if (offered.empty()) {
            for (std::size_t i = 0; i < clips.size(); ++i) {
                offered +=
                    (i == 0 ? "the clips are " : ", ") + std::to_string(i) + " \"" + clips[i].name + '"';
            }
        }
    }
    if (!found)
        throw Error("--clip " + name_or_index + ": " + (offered.empty() ? "there is no animation" : offered));
    if (!scene.time) scene.time = 0;
}

}  // namespace

SceneOptions::SceneOptions() { load.on_warning = print_warning; }

SceneOptions SceneOptions::prepared() const {
    SceneOptions ready = *this;
    for (Setting& setting : ready.settings) {
        // A JSON object may set more than the image.
        if (setting.key != "environment" || setting.value.find('{') != std::string::npos) continue;
        Scene lit;
        apply_settings({setting}, lit, load);
        if (lit.environment && lit.environment->map) setting.panorama = lit.environment;
    }
    Scene empty;
    apply_settings(ready.settings, empty, load);
    return ready;
}

void SceneOptions::apply_to(Scene& scene) const {
    apply_settings(settings, scene, load);
    if (clip) choose_clip(scene, *clip);
    if (!scene.probes.empty()) Renderer().bake_probes(scene);
}

Scene SceneOptions::load_scene(const std::filesystem::path& file) const {
    const SceneOptions ready = prepared();
    Scene scene = tessera::load_scene(file, load);
    try {
        ready.apply_to(scene);
    } catch (const Error& error) {
        throw Error(file.string() + ": " + error.what());
    }
    return scene;
}

}  // namespace tessera::app
