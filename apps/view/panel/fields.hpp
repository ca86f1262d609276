// Widgets that follow from a struct's fields() (tessera/fields.hpp), so that the panel repeats no name or
// range.
#pragma once

#include <span>
#include <string>

#include <tessera/shaders/shading_model.hpp>

namespace tessera::view {

/// The field's own, or one made from its key: "sky_blur" gives "Sky blur".
std::string label_of(const FieldInfo& field);

/// Each returns whether the user changed the value, and keeps it within the field's rule.
bool edit_field(const FieldInfo& field, bool& value);
bool edit_field(const FieldInfo& field, int& value);
bool edit_field(const FieldInfo& field, float& value);
bool edit_field(const FieldInfo& field, glm::vec3& value);

template <class Struct, class Value>
bool edit_field(Struct& values, Value Struct::*member) {
    return edit_field(field_of(member), values.*member);
}

/// A menu of `models`. If `none` is given, it is the first entry, and stands for no model.
bool choose_model(std::optional<ShadingModel>& model, std::span<const ShadingModel> models,
                  const char* none = nullptr);

}  // namespace tessera::view
