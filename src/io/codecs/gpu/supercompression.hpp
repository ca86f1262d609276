// The general-purpose compression that a KTX2 file may wrap around its texels. Each source unpacks only as
// much as it is asked for, so a file cannot make it unpack more than its image needs.
#pragma once

#include "io/codecs/gpu/surface.hpp"

namespace tessera::codecs {

ByteSource unpacking_zstd(FileBytes packed);
ByteSource unpacking_zlib(FileBytes packed);

}  // namespace tessera::codecs
