#include <tessera/shaders/models/built_in.hpp>

namespace tessera {

/// The world-space normal as a linear colour: -1 is black and 1 is full.
struct Normals {
    static constexpr auto name = "normals";
    using BuiltIn = Normals;
    static constexpr ModelNeeds needs{.lights = false, .interpolated = Interpolated::nothing_more};
    static constexpr std::array<const char*, 0> material_keys{};

    Vec3 operator()(const Surface& surface, const Lighting& /*lighting*/) const {
        return fma(surface.normal, 0.5f, Vec3(0.5f));
    }
};

template const detail::LaneModel& detail::built_in<Normals>();

}  // namespace tessera
