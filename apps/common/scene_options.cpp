#include "common/scene_options.hpp"

#include <algorithm>
#include <charconv>
#include <functional>
#include <set>

#include <tessera/error.hpp>
#include <tessera/render/renderer.hpp>

#include "common/program.hpp"
#include "common/standard_input.hpp"

namespace tessera::app {
namespace {

/// The option comes before any other setting of the environment. A JSON object may set more than the image.
bool names_panorama(const SceneSetting& setting) {
    return setting.origin == "--environment" && setting.value.find('{') == std::string::npos;
}

void apply_settings(const SceneOptions& options, Scene& scene) {
    std::vector<SceneSetting> settings = options.settings;
    if (options.panorama) {
        // The studio changes the same members as an image would.
        set_scene_key(scene, "environment", "studio");
        scene.environment.value().map = options.panorama->map;
        scene.environment.value().sources = options.panorama->sources;
        if (options.load.on_file) std::ranges::for_each(options.panorama->sources, options.load.on_file);
        std::erase_if(settings, names_panorama);
    }
    if (std::ranges::count(settings, "time", &SceneSetting::key) > 0) {
        for (Object& object : scene.objects) object.time.reset();
    }
    set_scene_keys(scene, settings, options.load);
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

/// As with clips, objects whose models lack it keep their own.
void choose_variant(Scene& scene, const std::string& name) {
    bool found = false;
    std::set<const Model*> seen;
    Model offered;
    for (Object& object : scene.objects) {
        const std::vector<Variant>& variants = object.model->variants;
        if (name.empty() || std::ranges::count(variants, name, &Variant::name) > 0) {
            object.variant = name;
            found = true;
        } else if (seen.insert(object.model.get()).second) {
            for (const Variant& variant : variants) offered.variants.push_back({variant.name});
        }
    }
    try {
        if (!found) find_variant(offered, name);  // It throws, and lists the names.
    } catch (const Error& error) {
        throw error.within("--variant");
    }
}

}  // namespace

SceneOptions::SceneOptions() {
    load.on_warning = load.on_late_warning = print_warning;
    load.images = ImageDecoding::when_seen;
    load.standard_input = [input = std::make_shared<StandardInput>()] { return input->bytes(); };
}

SceneOptions SceneOptions::prepared() const {
    Scene trial;
    SceneOptions for_any_scene = *this;
    std::erase_if(for_any_scene.settings, std::mem_fn(&SceneSetting::reaches_into_list));
    apply_settings(for_any_scene, trial);
    SceneOptions ready = *this;
    const std::optional<Environment>& lit = trial.environment;
    if (std::ranges::any_of(settings, names_panorama) && lit && lit->map && lit->intensity > 0)
        ready.panorama = lit;
    return ready;
}

void SceneOptions::apply_to(Scene& scene) const {
    apply_settings(*this, scene);
    if (clip) choose_clip(scene, *clip);
    if (variant) choose_variant(scene, *variant);
    if (!scene.probes.empty()) Renderer().bake_probes(scene);
}

Scene SceneOptions::load_scene(const std::filesystem::path& file) const {
    const SceneOptions ready = prepared();
    Scene scene = tessera::load_scene(file, load);
    try {
        ready.apply_to(scene);
    } catch (const Error& error) {
        throw error.within(file.string());
    }
    return scene;
}

void SceneOptions::warn(const std::string& warning) const {
    if (load.strict) throw Error(warning);
    print_warning(warning);
}

}  // namespace tessera::app
