// All the lane types and their functions. Code that includes this links Tessera::pipeline.
#pragma once

#include <tessera/simd/dual.hpp>
#include <tessera/simd/gather.hpp>
#include <tessera/simd/math.hpp>
#include <tessera/simd/packet.hpp>
#include <tessera/simd/vec.hpp>
