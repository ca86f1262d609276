#pragma once

#include <string_view>

#include <tessera/scene/model.hpp>

#include "io/load_context.hpp"

namespace tessera {

/// Whether the text begins with one of OFF's keywords, such as OFF, COFF or STNOFF.
bool is_off_text(std::string_view start);

/// Geomview's Object File Format, as text.
Model read_off(InputFile file, LoadContext& context);

}  // namespace tessera
