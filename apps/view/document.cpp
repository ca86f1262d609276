#include "view/document.hpp"

#include <tessera/render/pixel_picking.hpp>
#include <tessera/scene/framing.hpp>

namespace tessera::view {

void Document::edited(Edit edit) {
    ++look_version_;
    if (edit == Edit::look) return;
    ++surfaces_version_;
    is_staged_ = false;
    if (edit == Edit::surfaces) return;
    ++content_version_;
    counts_.reset();
}

Scene Document::as_seen() const {
    Scene seen = scene;
    seen.camera = camera.camera();
    seen.width = size.x;
    seen.height = size.y;
    return seen;
}

const Stage& Document::stage() {
    if (!is_staged_) stage_.set(scene);
    is_staged_ = true;
    return stage_;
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
    groups_.set(scene, stage().origin());
    return pick_pixel(groups_, view(), size, glm::floor(pixel));
}

void Document::select(const std::optional<Selection>& selection) {
    selection_ = selection && selection->exists_in(scene) ? selection : std::nullopt;
    clicked_.reset();
}

void Document::select_at(glm::vec2 pixel) {
    const std::optional<Pick> found = pick(pixel);
    if (!found) return select({});
    select(Selection::of(scene, *found->batch, *found->placement));
    clicked_ = {found->position, found->batch->mesh->topology(), found->primitive};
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

void Document::frame_selection() {
    if (!selection_) return frame_all();
    Bounds box;
    groups_.set(scene, stage().origin());
    for (const StagedBatch& batch : groups_.batches()) {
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
