#pragma once

#include <string_view>

#include "bindings.hpp"

namespace tessera::python {

/// Issues a tessera.SceneWarning. It needs the GIL, and throws if Python's filters make the warning an error.
void warn(std::string_view message);

}  // namespace tessera::python
