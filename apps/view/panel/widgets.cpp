#include "view/panel/widgets.hpp"

#include <algorithm>
#include <cfloat>

#include <tessera/image/image.hpp>

namespace tessera::view {
namespace {

float label_width() { return 6.8f * ImGui::GetFontSize(); }

/// Typed numbers can be anything; a scene file must be able to hold them.
constexpr float largest_typed = 1e30f;

}  // namespace

std::string row(const char* label) {
    const float left = ImGui::GetCursorPosX();
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(label);
    ImGui::SameLine(left + label_width());
    ImGui::SetNextItemWidth(-FLT_MIN);
    return std::string("##") + label;
}

void heading(const char* text) {
    ImGui::Spacing();
    ImGui::TextColored(ImGui::GetStyleColorVec4(ImGuiCol_CheckMark), "%s", text);
    ImGui::Separator();
}

void note(const char* text) {
    ImGui::PushTextWrapPos();
    ImGui::TextDisabled("%s", text);
    ImGui::PopTextWrapPos();
}

void fact(const char* label, const std::string& value) {
    const float left = ImGui::GetCursorPosX();
    ImGui::TextDisabled("%s", label);
    ImGui::SameLine(left + label_width());
    ImGui::TextUnformatted(value.c_str());
}

void tooltip(const char* text) {
    if (ImGui::IsItemHovered() && !ImGui::IsItemActive()) ImGui::SetTooltip("%s", text);
}

bool check(const char* label, bool& value) { return ImGui::Checkbox(row(label).c_str(), &value); }

bool slider(const char* label, float& value, float low, float high) {
    return ImGui::SliderFloat(row(label).c_str(), &value, low, high, high - low > 20 ? "%.0f" : "%.2f",
                              ImGuiSliderFlags_AlwaysClamp);
}

bool slider(const char* label, int& value, int low, int high) {
    return ImGui::SliderInt(row(label).c_str(), &value, low, high, "%d", ImGuiSliderFlags_AlwaysClamp);
}

bool amount(const char* label, float& value, float typical) {
    return ImGui::DragFloat(row(label).c_str(), &value, std::max(value, typical / 4) / 100, 0, largest_typed,
                            "%.4g", ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
}

bool coordinates(const char* label, glm::vec3& value, float step) {
    return ImGui::DragFloat3(row(label).c_str(), &value.x, step, -largest_typed, largest_typed, "%.3g",
                             ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
}

bool coordinates(const char* label, glm::dvec3& value, float step) {
    const double low = -largest_typed, high = largest_typed;
    return ImGui::DragScalarN(
        row(label).c_str(), ImGuiDataType_Double, &value.x, 3, step, &low, &high,
        std::abs(value.x) + std::abs(value.y) + std::abs(value.z) < 1000 ? "%.3g" : "%.2f",
        ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_NoRoundToFormat);
}

bool color(const char* label, glm::vec3& linear) {
    // A colour brighter than white keeps its brightness.
    const float brightness = std::max({1.0f, linear.r, linear.g, linear.b});
    glm::vec3 shown{};
    for (int i = 0; i < 3; ++i) shown[i] = linear_to_srgb(linear[i] / brightness);
    constexpr ImGuiColorEditFlags flags =
        ImGuiColorEditFlags_NoLabel | ImGuiColorEditFlags_DisplayHex | ImGuiColorEditFlags_NoOptions;
    if (!ImGui::ColorEdit3(row(label).c_str(), &shown.x, flags)) return false;
    for (int i = 0; i < 3; ++i) linear[i] = srgb_to_linear(std::clamp(shown[i], 0.0f, 1.0f)) * brightness;
    return true;
}

bool choice(const char* label, int& index, std::span<const char* const> names) {
    constexpr int most_rows = 12;
    return ImGui::Combo(row(label).c_str(), &index, names.data(), int(names.size()), most_rows);
}

bool shared_button(const char* label, int index, int count) {
    if (index > 0) ImGui::SameLine();
    const auto left = float(count - index);
    const float room = ImGui::GetContentRegionAvail().x - (left - 1) * ImGui::GetStyle().ItemSpacing.x;
    return ImGui::Button(label, {float(int(room / left)), 0});
}

bool list_item(const std::string& text, bool selected, float width) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool clicked =
        ImGui::Selectable("##item", selected, ImGuiSelectableFlags_DontClosePopups, {width, 0});
    ImGui::GetWindowDrawList()->AddText(corner, ImGui::GetColorU32(ImGuiCol_Text), text.c_str());
    return clicked;
}

}  // namespace tessera::view
