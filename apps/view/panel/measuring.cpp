#include "view/panel/measuring.hpp"

#include <algorithm>
#include <array>

namespace tessera::view {
namespace {

/// The nearest corner of the picked primitive within `reach`, or else the picked point.
glm::dvec3 snapped_to_vertex(const Pick& pick, const Stage& stage, double reach) {
    const Mesh& mesh = *pick.batch->mesh;
    glm::dvec3 nearest = pick.position;
    for (const std::uint32_t index : mesh.indices().subspan(pick.primitive * std::size_t(mesh.topology()),
                                                            std::size_t(mesh.topology()))) {
        const glm::dvec3 vertex =
            stage.to_world(glm::vec3(pick.placement->transform * glm::vec4(mesh.positions()[index], 1)));
        if (const double distance = glm::distance(vertex, pick.position); distance < reach) {
            reach = distance;
            nearest = vertex;
        }
    }
    return nearest;
}

}  // namespace

void place_ruler_end(Session& session, glm::vec2 pixel) {
    Document& document = session.document;
    if (session.ruler.size() == 2) session.ruler.clear();
    const std::optional<Pick> pick = document.pick(pixel);
    if (!pick) return;
    const double reach = 10 * Sketch(document, session.ui_scale).unit_at(pick->position);
    session.ruler.push_back(snapped_to_vertex(*pick, document.stage(), reach));
}

void draw_ruler(Session& session) {
    const Sketch sketch(session.document, session.ui_scale);
    const std::vector<glm::dvec3>& ends = session.ruler;
    if (ends.size() == 2) sketch.line(ends[0], ends[1], highlight_color, 2);
    for (const glm::dvec3& end : ends) sketch.dot(end, highlight_color, 4);
    if (ends.size() == 2) {
        sketch.label((ends[0] + ends[1]) / 2.0, session.document.length_text(glm::distance(ends[0], ends[1])),
                     highlight_color);
    }
}

void draw_dimensions(Session& session) {
    Document& document = session.document;
    const WorldBounds box = document.selection_extent();
    if (box.empty()) return;
    const Sketch sketch(document, session.ui_scale);
    const glm::vec2 middle = sketch.pixel_of(box.center()).value_or(glm::vec2(0));
    // Bit `axis` of a corner's number chooses its side along that axis.
    const auto edge_middle = [&](int axis, int corner) {
        return (box.corner(corner & ~(1 << axis)) + box.corner(corner | 1 << axis)) / 2.0;
    };
    std::array<int, 3> labelled{};
    for (int axis = 0; axis < 3; ++axis) {
        // The figure goes on an outer edge, where it covers least, and rather on a low one.
        labelled[axis] = std::ranges::max(std::array{0, 1, 2, 3, 4, 5, 6, 7}, {}, [&](int corner) {
            const glm::vec2 at = sketch.pixel_of(edge_middle(axis, corner)).value_or(glm::vec2(-1));
            const glm::vec2 margin(30 * session.ui_scale, 12 * session.ui_scale);
            const bool is_in_sight = at == glm::min(glm::max(at, margin), glm::vec2(document.size) - margin);
            return is_in_sight ? glm::distance(at, middle) + (at.y - middle.y) / 2 : -1;
        });
        for (int corner = 0; corner < 8; ++corner) {
            if ((corner >> axis & 1) != 0) continue;
            const bool has_figure = corner == (labelled[axis] & ~(1 << axis));
            sketch.line(box.corner(corner), box.corner(corner | 1 << axis),
                        has_figure ? axis_color(axis) : IM_COL32(190, 195, 205, 130), has_figure ? 2 : 1);
        }
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (box.size()[axis] > 0)
            sketch.label(edge_middle(axis, labelled[axis]), document.length_text(box.size()[axis]),
                         axis_color(axis));
    }
}

}  // namespace tessera::view
