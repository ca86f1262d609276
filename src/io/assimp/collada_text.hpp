#pragma once

#include <cstdint>
#include <vector>

namespace tessera {

/// Rewrites what assimp would refuse or misread in a valid COLLADA file.
void mend_collada(std::vector<std::uint8_t>& file);

}  // namespace tessera
