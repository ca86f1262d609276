// The parts of the panel that keep no state of their own.
#pragma once

#include "view/session.hpp"

namespace tessera::view {

void menu_bar(Session& session);
/// The grid, the dimensions, the ruler, the section plane and moving.
void tools_section(Session& session);
/// The model's cameras, variants and animation.
void model_section(Session& session);
void morph_section(Document& document);
void lights_section(Document& document);
void rendering_section(Session& session);
/// Notices, the progress bar, the selection and the axes.
void overlays(Session& session);

}  // namespace tessera::view
