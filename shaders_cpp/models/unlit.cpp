#include <tessera/shaders/models/built_in.hpp>

namespace tessera {

struct Unlit {
    static constexpr auto name = "unlit";
    using BuiltIn = Unlit;
    static constexpr ModelNeeds needs{
        .lights = false, .normals = false, .interpolated = Interpolated::nothing_more};
    static constexpr std::array material_keys{"albedo"};

    Vec3 operator()(const Surface& surface, const Lighting& /*lighting*/) const { return surface.albedo; }
};

template const detail::LaneModel& detail::built_in<Unlit>();

}  // namespace tessera
