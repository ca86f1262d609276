#include <algorithm>
#include <array>
#include <cmath>

#include <glm/matrix.hpp>

#include <tessera/geometry/transform.hpp>

#include "view/panel/sections.hpp"
#include "view/panel/widgets.hpp"

namespace tessera::view {
namespace {

void tool_switches(Session& session) {
    Document& document = session.document;
    int index = 0;
    const auto tool = [&](const char* name, bool is_on, const char* help) {
        ImGui::PushStyleColor(ImGuiCol_Button,
                              ImGui::GetColorU32(is_on ? ImGuiCol_ButtonActive : ImGuiCol_Button));
        ImGui::PushStyleColor(ImGuiCol_ButtonHovered,
                              ImGui::GetColorU32(is_on ? ImGuiCol_ButtonActive : ImGuiCol_ButtonHovered));
        const bool clicked = shared_button(name, index++, 5);
        ImGui::PopStyleColor(2);
        tooltip(help);
        return clicked;
    };
    session.shows_grid ^= tool("Grid", session.shows_grid, "A grid under the scene (G)");
    session.shows_dimensions ^=
        tool("Size", session.shows_dimensions, "The dimensions of the selected object, or of everything (B)");
    session.measures ^= tool("Ruler", session.measures, "Measure between two points (M)");
    if (tool("Cut", document.scene.section.has_value(), "A section plane (K)")) document.toggle_section();
    document.moves_selection ^=
        tool("Move", document.moves_selection, "Move, turn and scale the selected object (T)");
}

void ruler_values(Session& session) {
    heading("Ruler");
    if (session.ruler.size() < 2)
        return note(session.ruler.empty() ? "Click a first point." : "Click a second point.");
    const glm::dvec3 span = glm::abs(session.ruler[1] - session.ruler[0]);
    fact("Distance", session.document.length_text(glm::length(span)));
    for (int axis = 0; axis < 3; ++axis)
        fact(std::array{"Along X", "Along Y", "Along Z"}.at(axis), session.document.length_text(span[axis]));
}

void section_values(Document& document, SectionPlane& section) {
    const WorldBounds box = document.selection_extent();
    if (box.empty()) return;
    heading("Section");
    const SectionPlane before = section;
    const glm::dvec3 point = section.point.value_or(document.extent().center());
    constexpr std::array<glm::vec3, 6> sides{
        {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}}};
    int side = int(std::ranges::find(sides, glm::normalize(section.normal)) - sides.begin());
    if (choice("Cut away", side, std::array{"+X", "-X", "+Y", "-Y", "+Z", "-Z", "Towards the view"})) {
        const Camera& camera = document.camera.camera();
        const glm::vec3 back = glm::normalize(camera.position.value() - camera.target.value());
        section = {side < std::ssize(sides) ? sides.at(side) : back, box.center()};
    }

    // The slider shows how far along its axis the plane lies, whichever side is cut away.
    glm::dvec3 axis = glm::normalize(glm::dvec3(section.normal));
    if (axis.x + axis.y + axis.z < 0) axis = -axis;
    const double middle = glm::dot(axis, box.center()), reach = 0.51 * glm::dot(glm::abs(axis), box.size());
    const double low = middle - reach, high = middle + reach;
    double place = glm::dot(axis, point);
    if (ImGui::SliderScalar(row("At").c_str(), ImGuiDataType_Double, &place, &low, &high, "%.5g",
                            ImGuiSliderFlags_NoRoundToFormat) &&
        std::isfinite(float(place)))
        section.point = box.center() + axis * (place - middle);
    if (section != before) document.edited(Edit::slice);
}

/// Turning and scaling leave the middle of the selection in place.
void transform_values(Document& document) {
    heading("Move");
    if (!document.selection() || document.selection_extent().empty())
        return note("Click an object to move it.");
    glm::dmat4& transform = document.selection_transform();
    const glm::dmat4 before = transform;
    const glm::dvec3 middle = document.selection_extent().center();
    const auto about_middle = [&](const glm::vec3& degrees, double factor) {
        transform = make_transform(middle, degrees, glm::dvec3(factor)) * make_transform(-middle) * transform;
    };

    if (glm::dvec3 position = transform[3];
        coordinates("Position", position, document.distance_to_target() / 300))
        transform[3] = {position, 1};
    const auto scale = float(std::cbrt(std::abs(glm::determinant(glm::dmat3(transform)))));
    if (float wanted = scale; amount("Scale", wanted, scale) && wanted > 0 && scale > 0)
        about_middle(glm::vec3(0), double(wanted) / scale);
    row("Turn");
    for (int axis = 0; axis < 3; ++axis) {
        if (shared_button(std::array{"X", "Y", "Z"}.at(axis), axis, 3))
            about_middle(glm::mat3(ImGui::GetIO().KeyShift ? 15.0f : 90.0f)[axis], 1);
        tooltip("By 90 degrees, or with Shift by 15");
    }
    if (transform != before) document.edited(Edit::content);
}

}  // namespace

void tools_section(Session& session) {
    Document& document = session.document;
    tool_switches(session);
    if (session.measures) ruler_values(session);
    if (document.scene.section) section_values(document, *document.scene.section);
    if (document.moves_selection) transform_values(document);
}

}  // namespace tessera::view
