#include <tessera/shaders/tone_mapping.hpp>

namespace tessera::inline TESSERA_ISA {

[[gnu::flatten, gnu::noinline]] Vec3 tone_map_before_exposure(const Vec3& light, float gain) {
    return tone_map_neutral(light * gain) * (1 / gain);
}

}  // namespace tessera::inline TESSERA_ISA
