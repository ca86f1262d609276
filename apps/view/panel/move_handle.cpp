#include "view/panel/move_handle.hpp"

#include <algorithm>

namespace tessera::view {
namespace {

/// In units of the interface.
constexpr float arm_length = 80, grip_radius = 9;

float distance_to_segment(glm::vec2 point, glm::vec2 start, glm::vec2 end) {
    const glm::vec2 along = end - start;
    const float share = std::clamp(glm::dot(point - start, along) / glm::dot(along, along), 0.0f, 1.0f);
    return glm::distance(point, start + along * share);
}

}  // namespace

bool MoveHandle::run(Document& document, float ui_scale, const Mouse& mouse) {
    if (mouse.pressed || !mouse.held || !document.selection()) grip_.reset();
    if (!document.selection() || document.selection_extent().empty()) return false;
    if (grip_ && mouse.moved) {
        const glm::dvec3 offset = point_under(document, *grip_, mouse.pointer) - grip_->held_at;
        if (is_finite_point(offset)) {
            document.selection_transform()[3] = {grip_->first_translation + offset, 1};
            document.edited(Edit::content);
        }
    }

    const Sketch sketch(document, ui_scale);
    const glm::dvec3 anchor = document.selection_extent().center();
    const std::optional<glm::vec2> middle = sketch.pixel_of(anchor);
    if (!middle) return grip_.has_value();
    const auto take_hold = [&](std::optional<int> axis) {
        Grip& grip = grip_.emplace(Grip{axis, anchor, anchor, document.selection_transform()[3]});
        grip.held_at = point_under(document, grip, mouse.pointer);
    };
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3 tip = anchor + glm::dmat3(1)[axis] * (arm_length * sketch.unit_at(anchor));
        const glm::vec2 end = sketch.pixel_of(tip).value_or(*middle);
        // An arm that points at the eye could not be dragged.
        if (glm::distance(end, *middle) < 2 * grip_radius * ui_scale) continue;
        const ImU32 color = grip_ && grip_->axis == axis ? highlight_color : axis_color(axis);
        sketch.line(anchor, tip, color, 3);
        sketch.dot(tip, color, 6);
        if (mouse.pressed && distance_to_segment(mouse.pointer, *middle, end) < grip_radius * ui_scale)
            take_hold(axis);
    }
    sketch.dot(anchor, grip_ && !grip_->axis ? highlight_color : IM_COL32_WHITE, 6);
    if (mouse.pressed && glm::distance(mouse.pointer, *middle) < grip_radius * ui_scale)
        take_hold(std::nullopt);
    return grip_.has_value();
}

/// The point of the grip's axis that is nearest to the pixel's ray, or that of the ray at the handle's depth.
glm::dvec3 MoveHandle::point_under(Document& document, const Grip& grip, glm::vec2 pixel) {
    const View view = document.view();
    const Ray ray = ray_through(view, document.size, pixel);
    const Stage& stage = document.stage();
    if (!grip.axis)
        return stage.to_world(ray.at(-(view.world_to_view * glm::vec4(stage.from_world(grip.anchor), 1)).z));
    const int axis = *grip.axis;
    const glm::dvec3 sight = glm::normalize(glm::dvec3(ray.direction)),
                     to_anchor = grip.anchor - stage.to_world(ray.origin);
    glm::dvec3 point = grip.anchor;
    point[axis] +=
        (sight[axis] * glm::dot(sight, to_anchor) - to_anchor[axis]) / (1 - sight[axis] * sight[axis]);
    return point;
}

}  // namespace tessera::view
