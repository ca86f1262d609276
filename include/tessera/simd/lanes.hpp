// All the lane types and their functions. Code that includes this links Tessera::pipeline.
#pragma once

#include <tessera/simd/componentwise.hpp>
#include <tessera/simd/detail/gather.hpp>
#include <tessera/simd/dual.hpp>
#include <tessera/simd/dual_math.hpp>
#include <tessera/simd/geometric.hpp>
#include <tessera/simd/integer.hpp>
#include <tessera/simd/math.hpp>
#include <tessera/simd/matrix.hpp>
#include <tessera/simd/packet.hpp>
#include <tessera/simd/relational.hpp>
#include <tessera/simd/vec.hpp>
