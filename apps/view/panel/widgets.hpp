// Dear ImGui's widgets in the panel's layout: a label on the left, and the control beside it.
// Each returns whether the user changed the value.
#pragma once

#include <optional>
#include <span>
#include <string>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <imgui.h>

namespace tessera::view {

inline constexpr ImU32 warning_color = IM_COL32(245, 205, 110, 255);

inline ImVec2 to_gui(const glm::vec2& point) { return {point.x, point.y}; }
inline glm::vec2 from_gui(const ImVec2& point) { return {point.x, point.y}; }

/// Starts a row, and returns a hidden label for the control that fills it.
std::string row(const char* label);
void heading(const char* text);
/// Dim and wrapped.
void note(const char* text);
void fact(const char* label, const std::string& value);
/// For the widget before it.
void tooltip(const char* text);

bool check(const char* label, bool& value);
bool slider(const char* label, float& value, float low, float high);
bool slider(const char* label, int& value, int low, int high);
/// From 0 up, in steps that follow the value, for quantities of any scale.
bool amount(const char* label, float& value, float typical = 1);
bool coordinates(const char* label, glm::vec3& value, float step);
bool coordinates(const char* label, glm::dvec3& value, float step);
/// Shown in sRGB, and kept linear.
bool color(const char* label, glm::vec3& linear);
/// Shows nothing for an index that has no name.
bool choice(const char* label, int& index, std::span<const char* const> names);
/// One of `count` buttons that share a line.
bool shared_button(const char* label, int index, int count);
/// Unlike ImGui::Selectable, shows any text as it is. Without a `width` it fills the line.
bool list_item(const std::string& text, bool selected, float width = 0);

/// The names are in the order of the enumerators.
template <class Enum>
bool choice(const char* label, Enum& value, std::span<const char* const> names) {
    int index = int(value);
    if (!choice(label, index, names)) return false;
    value = Enum(index);
    return true;
}

/// A check box for whether there is a value.
template <class Value>
bool check(const char* label, std::optional<Value>& value) {
    bool present = value.has_value();
    if (!check(label, present)) return false;
    value = present ? std::optional(Value{}) : std::nullopt;
    return true;
}

}  // namespace tessera::view
