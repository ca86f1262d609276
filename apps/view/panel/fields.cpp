#include "view/panel/fields.hpp"

#include <algorithm>
#include <cctype>

#include "view/panel/widgets.hpp"

namespace tessera::view {
namespace {

/// Nothing for a number with no natural end.
std::optional<std::pair<float, float>> slider_range(const Rule& rule) {
    if (rule.slider_low < rule.slider_high) return {{rule.slider_low, rule.slider_high}};
    if (rule.low > Rule{}.low && rule.high < Rule{}.high) return {{float(rule.low), float(rule.high)}};
    return std::nullopt;
}

template <class Number>
bool edit_number(const FieldInfo& field, Number& value) {
    const std::string label = label_of(field);
    Number edited = value;
    if (const auto range = slider_range(field.rule)) {
        slider(label.c_str(), edited, Number(range->first), Number(range->second));
    } else {
        constexpr bool is_whole = std::is_integral_v<Number>;
        ImGui::DragScalar(row(label.c_str()).c_str(), is_whole ? ImGuiDataType_S32 : ImGuiDataType_Float,
                          &edited, is_whole ? 0.2f : std::max(std::abs(float(value)), 0.25f) / 100);
    }
    return field.rule.allows(double(edited)) && std::exchange(value, edited) != edited;
}

}  // namespace

std::string label_of(const FieldInfo& field) {
    std::string label(field.label.empty() ? field.key : field.label);
    std::ranges::replace(label, '_', ' ');
    if (!label.empty()) label[0] = char(std::toupper(static_cast<unsigned char>(label[0])));
    return label;
}

bool edit_field(const FieldInfo& field, bool& value) { return check(label_of(field).c_str(), value); }
bool edit_field(const FieldInfo& field, int& value) { return edit_number(field, value); }
bool edit_field(const FieldInfo& field, float& value) { return edit_number(field, value); }

bool edit_field(const FieldInfo& field, glm::vec3& value) {
    const std::string label = label_of(field);
    glm::vec3 edited = value;
    if (!(field.rule.is_color ? color(label.c_str(), edited) : coordinates(label.c_str(), edited, 0.01f)))
        return false;
    for (int i = 0; i < 3; ++i) value[i] = field.rule.allows(edited[i]) ? edited[i] : value[i];
    return true;
}

bool choose_model(std::optional<ShadingModel>& model, std::span<const ShadingModel> models,
                  const char* none) {
    std::vector<std::string> names;
    if (none != nullptr) names.emplace_back(none);
    const int first = int(names.size());
    for (const ShadingModel& each : models) names.emplace_back(each.name());
    std::vector<const char*> entries(names.size());
    std::ranges::transform(names, entries.begin(), &std::string::c_str);

    int index =
        model ? first + int(std::ranges::find(models, model->name(), &ShadingModel::name) - models.begin())
              : 0;
    if (!choice("Shading", index, entries)) return false;
    model = index < first ? std::nullopt : std::optional(models[index - first]);
    return true;
}

}  // namespace tessera::view
