#include "view/document.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include <tessera/render/pixel_picking.hpp>
#include <tessera/scene/framing.hpp>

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

}  // namespace

void Document::replace(Scene loaded) {
    scene = std::move(loaded);
    selected_light.reset();
    history.start(scene);
    changed(Edit::content);
    baked_version = content_version_;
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

void Document::undo() { go_through_history(&History::undo); }
void Document::redo() { go_through_history(&History::redo); }

void Document::go_through_history(bool (History::*move)(Scene&)) {
    const std::optional<float> time = scene.time;
    const std::size_t object_count = scene.objects.size();
    if (!(history.*move)(scene)) return;
    if (time && time != scene.time) set_time(*time);
    changed(Edit::content);
    select(scene.objects.size() == object_count ? selection_ : std::nullopt);
}

Scene Document::as_seen() const {
    Scene seen = scene;
    seen.camera = camera.camera();
    seen.width = size.x;
    seen.height = size.y;
    return seen;
}

const Stage& Document::stage() {
    if (is_staged_) return stage_;
    const std::optional<SectionPlane> section = std::exchange(scene.section, std::nullopt);
    stage_.set(scene);
    scene.section = section;
    is_staged_ = true;
    return stage_;
}

const Stage& Document::groups() {
    if (std::exchange(groups_version_, surfaces_version_) == surfaces_version_) return groups_;
    try {
        groups_.set(scene, stage().origin());
    } catch (const Error&) {
        // A section can be past its limit. The picture reports that, and there is nothing to select.
        groups_.set(Scene());
    }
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
    return resolve_up({.camera = first_camera.camera(), .up = scene.up});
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
    for (Object& object : scene.objects) {
        object.visible = true;
        object.hidden_nodes.clear();
        for (auto& [name, node] : object.nodes) node.visible = true;
        if (!object.instances) continue;
        for (ObjectInstance& instance : *object.instances) instance.visible = true;
    }
    edited(Edit::content);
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
    if (box.is_finite()) camera.frame(stage().to_world(box), float(size.x) / float(size.y));
}

void Document::frame_all() {
    camera.frame(stage().to_world(stage().tight_bounds()), float(size.x) / float(size.y));
}

std::vector<Light>& Document::own_lights() {
    fix_lighting(scene, stage());
    edited(Edit::look);
    return *scene.lights;
}

std::vector<Light> Document::editable_lights() {
    if (scene.lights) return *scene.lights;
    // It copies only what lighting depends on, since a scene may have millions of instances.
    Scene lit{.ground = scene.ground,
              .environment = scene.environment,
              .exposure = scene.exposure,
              .model_lights = scene.model_lights};
    fix_lighting(lit, stage());
    return *lit.lights;
}

}  // namespace tessera::view
