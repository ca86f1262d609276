#include <algorithm>

#include <tessera/scene/framing.hpp>

#include "view/panel/sections.hpp"
#include "view/panel/widgets.hpp"

namespace tessera::view {
namespace {

/// A choice whose first entry stands for no value.
template <class Enum>
bool optional_choice(const char* label, std::optional<Enum>& value, const char* none,
                     std::span<const char* const> names) {
    std::vector<const char*> entries{none};
    entries.insert(entries.end(), names.begin(), names.end());
    int index = value ? int(*value) + 1 : 0;
    if (!choice(label, index, entries)) return false;
    value = index > 0 ? std::optional(Enum(index - 1)) : std::nullopt;
    return true;
}

bool picture_values(Scene& scene) {
    bool changed = optional_choice("Shading", scene.shading, "Each model's own", shading_names);
    constexpr std::array sample_counts{1, 4, 8};
    int samples = int(std::ranges::find(sample_counts, scene.samples) - sample_counts.begin());
    if (choice("MSAA", samples, std::array{"Off", "4 samples", "8 samples"})) {
        scene.samples = sample_counts.at(samples);
        changed = true;
    }
    changed |= optional_choice("Tone mapping", scene.tone_mapping, "Automatic",
                               std::array{"None", "Neutral", "ACES"});
    return changed;
}

bool surroundings_values(Session& session) {
    Scene& scene = session.document.scene;
    glm::vec3 background = scene.background, ambient = resolve_ambient(scene, session.document.stage());
    bool transparent = scene.background.a < 1;
    bool changed = color("Background", background);
    changed |= check("Transparent", transparent);
    if (changed) scene.background = {background, transparent ? 0 : 1};
    if (color("Ambient", ambient)) {
        scene.ambient = ambient;
        changed = true;
    }
    changed |= check("Ground", scene.ground);
    tooltip("A floor that shows only shadows");
    return changed;
}

}  // namespace

void rendering_section(Session& session) {
    Document& document = session.document;
    bool changed = picture_values(document.scene);
    if (float fov_y = document.camera.fov_y();
        !document.camera.is_orthographic() && slider("Field of view", fov_y, 5, 120)) {
        document.camera.set_fov_y(fov_y);
    }
    heading("Surroundings");
    changed |= surroundings_values(session);
    if (changed) document.edited(Edit::look);
}

}  // namespace tessera::view
