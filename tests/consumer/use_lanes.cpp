// Compiles only with the library's instruction set, and with the shaders' headers in their installed place.
#include <tessera/shaders/material_shader.hpp>
#include <tessera/simd/lanes.hpp>

int main(int argc, char** /*argv*/) { return all(sqrt(tessera::Float(float(argc) * 4)) == 2.f) ? 0 : 1; }
