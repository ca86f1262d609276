#include "view/document.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <tessera/error.hpp>
#include <tessera/render/pixel_picking.hpp>
#include <tessera/scene/camera_pose.hpp>
#include <tessera/scene/framing.hpp>
#include <tessera/scene/pose.hpp>

#include "common/program.hpp"
#include "view/text.hpp"

namespace tessera::view {
namespace {

/// Of the object's chosen clip; 0 without any.
float clip_seconds(const Object& object) {
    const std::vector<Clip>& clips = object.model->clips;
    return clips.empty() ? 0 : clips[object.clip.value_or(0)].duration();
}

bool is_gltf(const Object& object) {
    const std::string type = app::lower_case_extension(object.model->source);
    return type == ".gltf" || type == ".glb";
}

/// An edit can take a scene past a limit. The picture reports that, and the user can still undo or save.
void stage_or_clear(Stage& stage, const Scene& scene, const std::optional<glm::dvec3>& origin = {}) try {
    stage.set(scene, origin);
} catch (const Error&) {
    stage.set(Scene());
}

}  // namespace

void Document::replace(Scene loaded) {
    scene = std::move(loaded);
    selected_light.reset();
    history.start(scene);
    changed(Edit::content);
    baked_version = content_version_;
}

void Document::reload(Scene loaded, bool is_same_file) {
    // The earlier steps get the new models too, so that none of them keeps an old one in memory.
    NewerAssets assets(loaded);
    history.use_newer(assets, scene);
    scene = std::move(loaded);
    history.add_reload(scene, is_same_file);
    changed(Edit::content);
    baked_version = content_version_;
}

void Document::take_assets(Scene& loaded) {
    NewerAssets assets(loaded);
    restore_with([&] {
        history.use_newer(assets, scene);
        return true;
    });
}

void Document::edited(Edit edit) {
    history.note_edit();
    changed(edit);
}

void Document::changed(Edit edit) {
    ++look_version_;
    if (edit == Edit::look) return;
    ++surfaces_version_;
    is_staged_ = false;
    if (edit == Edit::slice) return;
    extent_.reset();
    selection_extent_.reset();
    if (edit == Edit::surfaces) return;
    ++content_version_;
    counts_.reset();
    is_in_metres_.reset();
}

void Document::undo() {
    restore_with([this] { return history.undo(scene); });
}

void Document::redo() {
    restore_with([this] { return history.redo(scene); });
}

void Document::restore_with(const std::function<bool()>& restore) {
    const std::optional<float> time = scene.time;
    const std::size_t object_count = scene.objects.size();
    const UpAxis up = scene.up;
    if (!restore()) return;
    if (time && time != scene.time) set_time(*time);
    changed(Edit::content);
    select(scene.objects.size() == object_count ? selection_ : std::nullopt);
    if (scene.up == up || first_view.calibrated) return;
    // A camera that kept its own up axis would show the model lying down.
    first_view = first_view_of({.up = scene.up}, stage(), saved_size());
    camera = first_view.camera;
}

bool Document::has_calibrated_lens() const {
    return first_view.calibrated && camera.camera().lens == first_view.camera.camera().lens;
}

Camera Document::saved_camera() const {
    Camera saved = camera.camera();
    if (first_view.calibrated && has_calibrated_lens()) {
        saved.lens = first_view.calibrated->lens;
        saved.distortion = first_view.calibrated->distortion;
    }
    return saved;
}

glm::ivec2 Document::saved_size() const {
    if (first_view.calibrated && has_calibrated_lens()) return first_view.calibrated->size;
    return has_fixed_size ? glm::ivec2(scene.width, scene.height) : size;
}

Scene Document::as_saved() const {
    Scene saved = scene;
    saved.camera = saved_camera();
    saved.width = saved_size().x;
    saved.height = saved_size().y;
    return saved;
}

const Stage& Document::stage() {
    if (is_staged_) return stage_;
    const std::optional<SectionPlane> section = std::exchange(scene.section, std::nullopt);
    stage_or_clear(stage_, scene);
    scene.section = section;
    is_staged_ = true;
    return stage_;
}

const Stage& Document::groups() {
    if (std::exchange(groups_version_, surfaces_version_) != surfaces_version_)
        stage_or_clear(groups_, scene, stage().origin());
    return groups_;
}

const WorldBounds& Document::extent() {
    if (!extent_) extent_ = stage().to_world(stage().tight_bounds());
    return *extent_;
}

const WorldBounds& Document::selection_extent() {
    if (!selection_) return extent();
    if (selection_extent_) return *selection_extent_;
    Scene alone{.objects = {scene.objects[selection_->object]}, .time = scene.time};
    if (auto& instances = alone.objects[0].instances; instances && selection_->instance)
        instances = std::vector{(*instances)[*selection_->instance]};
    return selection_extent_.emplace(scene_bounds(alone));
}

std::string Document::length_text(double length) {
    if (!is_in_metres_) is_in_metres_ = std::ranges::all_of(scene.objects, is_gltf);
    if (!*is_in_metres_) return printed("%.5g", length);
    if (length >= 1 || length == 0) return printed("%.5g m", length);
    return length >= 0.01 ? printed("%.4g cm", length * 100) : printed("%.4g mm", length * 1000);
}

UpAxis Document::up_axis() const {
    // The first camera, since one that looks straight down has to tip its up direction.
    return resolve_up({.camera = first_view.camera.camera(), .up = scene.up});
}

const SceneCounts& Document::counts() {
    if (!counts_) counts_ = count_scene(scene);
    return *counts_;
}

View Document::view() {
    Scene only_camera;
    only_camera.camera = camera.camera();
    return view_of(only_camera, stage(), size.x, size.y);
}

float Document::distance_to_target() const {
    return float(glm::distance(camera.camera().position.value(), camera.camera().target.value()));
}

std::optional<Pick> Document::pick(glm::vec2 pixel) {
    return pick_pixel(groups(), view(), size, glm::floor(pixel));
}

void Document::select(const std::optional<Selection>& selection) {
    selection_ = selection && selection->exists_in(scene) ? selection : std::nullopt;
    clicked_.reset();
    selection_extent_.reset();
}

void Document::select_at(glm::vec2 pixel) {
    const std::optional<Pick> found = pick(pixel);
    if (!found) return select({});
    select(Selection::of(scene, *found->batch, *found->placement));
    clicked_ = {found->position, found->batch->mesh->topology(),
                std::uint32_t(found->batch->mesh->primitive_in_whole(found->primitive))};
}

void Document::hide_selection() {
    if (!selection_) return;
    // A hidden node would vanish from every instance, which is seldom what a click on one of them means.
    Selection hidden = *selection_;
    if (hidden.instance) hidden.node.reset();
    hidden.set_visible(scene, false);
    select({});
    edited(Edit::content);
}

void Document::show_all() {
    bool any_was_hidden = false;
    const auto show = [&](bool& visible) { any_was_hidden |= !std::exchange(visible, true); };
    for (Object& object : scene.objects) {
        show(object.visible);
        any_was_hidden |= !std::exchange(object.hidden_nodes, {}).empty();
        for (auto& [name, node] : object.nodes) show(node.visible);
        if (!object.instances) continue;
        for (ObjectInstance& instance : *object.instances) show(instance.visible);
    }
    if (any_was_hidden) edited(Edit::content);
}

glm::dmat4& Document::selection_transform() {
    Object& object = scene.objects[selection_.value().object];
    return selection_->instance && object.instances ? (*object.instances)[*selection_->instance].transform
                                                    : object.transform;
}

void Document::remove_selection() {
    if (!selection_) return;
    const Selection removed = *selection_;
    if (auto& instances = scene.objects[removed.object].instances; instances && removed.instance) {
        instances->erase(instances->begin() + *removed.instance);
    } else {
        const std::string name = scene.objects[removed.object].name;
        scene.objects.erase(scene.objects.begin() + removed.object);
        if (std::ranges::count(scene.objects, name, &Object::name) == 0) {
            for (Probe& probe : scene.probes) std::erase(probe.hide, name);
        }
    }
    select({});
    edited(Edit::content);
}

float Document::duration() const {
    float longest = 0;
    for (const Object& object : scene.objects) longest = std::max(longest, clip_seconds(object));
    return longest;
}

void Document::set_time(float time) {
    const float step = time - scene.time.value_or(0);
    scene.time = time;
    // An object with a time of its own keeps its lead over the others.
    for (Object& object : scene.objects) {
        const float length = clip_seconds(object);
        if (object.time && length > 0) object.time = glm::mod(*object.time + step, length);
    }
    changed(Edit::slice);
}

void Document::toggle_section() {
    if (scene.section) {
        scene.section.reset();
    } else if (!selection_extent().empty()) {
        const glm::vec3 back = camera.camera().position.value() - camera.camera().target.value();
        const int axis =
            std::ranges::max(std::array{0, 1, 2}, {}, [&](int each) { return std::abs(back[each]); });
        glm::vec3 normal(0);
        normal[axis] = back[axis] < 0 ? -1 : 1;
        scene.section = {normal, selection_extent().center()};
    } else {
        return;
    }
    edited(Edit::slice);
}

void Document::frame_selection() {
    if (!selection_) return frame_all();
    Bounds box;
    for (const StagedBatch& batch : groups().batches()) {
        for (const Placement& placement : batch.placements) {
            if (selection_->contains(scene, batch, placement))
                box.add(batch.mesh->bounds().transformed(placement.transform));
        }
    }
    if (box.is_finite()) camera.frame(stage().to_world(box), framing_aspect());
}

void Document::frame_all() { camera.frame(stage().to_world(stage().tight_bounds()), framing_aspect()); }

float Document::framing_aspect() const {
    const glm::vec2 shown = size, saved = saved_size();
    return std::min(shown.x / shown.y, saved.x / saved.y);
}

std::vector<Light>& Document::own_lights() {
    fix_lighting(scene, stage());
    edited(Edit::look);
    return *scene.lights;
}

std::vector<Light> Document::editable_lights() {
    if (scene.lights) return *scene.lights;
    Scene lit = settings_of(scene);
    fix_lighting(lit, stage());
    return lit.lights.value();
}

}  // namespace tessera::view
