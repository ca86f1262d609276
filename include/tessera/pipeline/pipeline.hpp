// All that a file with shaders and passes needs. Add it to its target with tessera_add_shaders().
#pragma once

#include <tessera/image/cube_sampling.hpp>
#include <tessera/pipeline/depth_conversion.hpp>
#include <tessera/pipeline/parallel.hpp>
#include <tessera/pipeline/pass_runner.hpp>
#include <tessera/simd/portable_math.hpp>
