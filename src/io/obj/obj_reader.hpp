#pragma once

#include <cstddef>
#include <vector>

#include <tessera/scene/model.hpp>

#include "io/load_context.hpp"

namespace tessera {

/// Takes the bytes, since it mends them in place.
Model read_obj(std::vector<std::byte> bytes, LoadContext& context);

}  // namespace tessera
