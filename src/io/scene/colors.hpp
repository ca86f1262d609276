#pragma once

#include <glm/vec4.hpp>

#include "io/scene/json_value.hpp"

namespace tessera::scene_format {

/// A linear colour from a list of three or, with `takes_alpha`, four numbers; from one number for a grey; or
/// from sRGB as CSS spells it, such as "white" or "#ff8000".
///
/// In a setting, whole numbers that reach above `brightest` are the bytes of an sRGB colour, as in 255,128,0.
/// For a colour that only reflects light, the bound is 1.
glm::vec4 read_color(const JsonValue& value, bool takes_alpha, float brightest);

}  // namespace tessera::scene_format
