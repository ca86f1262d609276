#include <algorithm>
#include <array>

#include <tessera/scene/framing.hpp>

#include "view/panel/fields.hpp"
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
    bool changed = choice("Quality", scene.quality, std::array{"Fast", "Photo"});
    tooltip("A photo traces shadows, bounces, reflections and glass, while the view is at rest (P)");
    if (scene.quality == Quality::photo)
        for_each_field<Photo>([&](const auto& field) { changed |= edit_field(scene.photo, field.member); });
    constexpr std::array sample_counts{1, 4, 8};
    int samples = int(std::ranges::find(sample_counts, scene.samples) - sample_counts.begin());
    if (choice("MSAA", samples, std::array{"Off", "4 samples", "8 samples"})) {
        scene.samples = sample_counts.at(samples);
        changed = true;
    }
    changed |= slider("Exposure", scene.exposure, -6, 6);
    changed |= optional_choice("Tone mapping", scene.tone_mapping, "Automatic",
                               std::array{"None", "Neutral", "ACES"});
    changed |= check("Bloom", scene.bloom);
    if (scene.bloom)
        for_each_field<Bloom>([&](const auto& field) { changed |= edit_field(*scene.bloom, field.member); });
    return changed;
}

/// Only the size is an edit: the rest goes with the camera.
bool lens_values(Document& document) {
    if (document.has_calibrated_lens()) {
        note("The scene's calibrated lens sets the field of view and the size.");
        return false;
    }
    CameraController& camera = document.camera;
    if (float fov_y = camera.fov_y(); !camera.is_orthographic() && slider("Field of view", fov_y, 5, 120))
        camera.set_fov_y(fov_y);
    check("Fixed size", document.has_fixed_size);
    tooltip("For saved scenes and screenshots. Without it they have the size of the window's picture");
    std::array size{document.scene.width, document.scene.height};
    if (!document.has_fixed_size || !ImGui::DragInt2(row("Pixels").c_str(), size.data(), 2, 1, max_image_size,
                                                     "%d", ImGuiSliderFlags_AlwaysClamp))
        return false;
    document.scene.width = size[0];
    document.scene.height = size[1];
    return true;
}

bool surroundings_values(Session& session) {
    Scene& scene = session.document.scene;
    glm::vec3 background = scene.background, ambient = resolve_ambient(scene, session.document.stage());
    bool transparent = scene.background.a < 1;
    bool changed = color("Background", background);
    if (changed) scene.background = {background, scene.background.a};
    if (check("Transparent", transparent)) {
        scene.background.a = transparent ? 0 : 1;
        changed = true;
    }
    if (color("Ambient", ambient)) {
        scene.ambient = ambient;
        changed = true;
    }
    changed |= check("Ground", scene.ground);
    tooltip("A floor that shows only shadows and reflections");
    if (scene.ground) changed |= edit_field(*scene.ground, &Ground::reflection);
    return changed;
}

bool environment_values(Session& session) {
    Scene& scene = session.document.scene;
    const std::optional<Environment> resolved = resolve_environment(scene, session.document.stage());
    Environment shown = scene.environment.value_or(Environment{.intensity = resolved ? 1.0f : 0.0f});
    if (resolved) shown.sky = resolved->sky;
    const std::string image = shown.sources.empty() ? "" : shown.sources[0].filename().string();
    enum Source : int { none, studio, file, loaded };
    const std::array names{"None", "Studio", "An image...", image.c_str()};
    int source = shown.map ? loaded : shown.intensity > 0 ? studio : none;
    if (choice("Environment", source, std::span(names).first(shown.map ? 4 : 3))) {
        if (source == file) session.prompt = {Dialog::environment};
        if (source == none || source == studio)
            scene.environment = {.intensity = source == studio ? 1.0f : 0.0f};
        return source == none || source == studio;
    }
    if (source == none) return false;

    Environment edited = shown;
    bool sky = edited.sky.value_or(false);
    bool changed = edit_field(edited, &Environment::intensity);
    changed |= edit_field(edited, &Environment::rotate);
    changed |= check("As the sky", sky);
    if (sky) changed |= edit_field(edited, &Environment::sky_blur);
    edited.sky = sky;
    if (changed) scene.environment = edited;
    return changed;
}

bool occlusion_values(Document& document) {
    std::optional<Ssao>& ssao = document.scene.ssao;
    bool changed = check("SSAO", ssao);
    tooltip("Dims ambient and environment light in creases");
    if (!ssao) return changed;
    const float usual = default_ssao_radius(document.stage());
    if (float radius = ssao->radius.value_or(usual); amount("Radius", radius, usual / 10) && radius > 0) {
        ssao->radius = radius;
        changed = true;
    }
    changed |= edit_field(*ssao, &Ssao::strength);
    changed |= edit_field(*ssao, &Ssao::samples);
    changed |= edit_field(*ssao, &Ssao::half_resolution);
    return changed;
}

}  // namespace

void rendering_section(Session& session) {
    Document& document = session.document;
    if (choose_model(document.scene.shading, session.shading_models, "Each model's own"))
        document.edited(Edit::surfaces);
    bool changed = picture_values(document.scene);
    changed |= lens_values(document);
    // It filters cut-outs too, and so their shadows.
    if (slider("Anisotropy", document.scene.anisotropic_filtering, 1, 16)) document.edited(Edit::surfaces);
    tooltip("Keeps textures sharp at a slant");
    heading("Surroundings");
    changed |= environment_values(session);
    changed |= surroundings_values(session);
    changed |= occlusion_values(document);
    if (changed) document.edited(Edit::look);
}

}  // namespace tessera::view
