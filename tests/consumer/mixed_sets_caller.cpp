#include <tessera/simd/lanes.hpp>

tessera::Float unit_height();

int main() { return all(unit_height() > 0) ? 0 : 1; }
