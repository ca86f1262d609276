#include "mujoco/lanes/cube_texture.hpp"

#include <bit>

#include <tessera/image/cube_sampling.hpp>

namespace tessera::mujoco::inline TESSERA_ISA {
namespace {

/// Calls `sample_face(texture, to_face)` for each face that a lane looks at, which is mostly one. `to_face`
/// turns a direction into right, down and forward.
template <class SampleFace>
TESSERA_INLINE Vec4 sample_each_face(const ModelTexture& cube, const Vec3& direction,
                                     SampleFace sample_face) {
    const Vec3 size = abs(direction);
    const Mask on_x = size.x >= max(size.y, size.z);
    const Mask on_y = size.y >= size.z;
    const Float major = select(on_x, direction.x, select(on_y, direction.y, direction.z));
    const Int faces = select(on_x, Int(0), select(on_y, 2, 4)) + select(major < 0, Int(1), Int(0));
    Vec4 color(0);
    for (std::uint32_t left = Mask(true).bits(); left != 0;) {
        const int index = faces[std::countr_zero(left)];
        const CubeFace& face = cube_faces[index];
        const auto to_face = [&](const Vec3& v) {
            return Vec3(dot(v, Vec3(face.right)), dot(v, Vec3(face.down)), dot(v, Vec3(face.forward)));
        };
        const Mask on_face = faces == index;
        color = select(on_face, sample_face(cube.faces[cube.faces.size() > 1 ? index : 0], to_face), color);
        left &= ~on_face.bits();
    }
    return color;
}

}  // namespace

[[gnu::noinline]] Vec4 sample_cube(const ModelTexture& cube, const Dual<Vec3>& direction) {
    return sample_each_face(cube, direction.value, [&](const Texture& face, auto to_face) {
        const Dual<Vec3> turned = direction.map(to_face);
        return sample(face, turned.xy() / turned.z() * 0.5f + 0.5f, Sampler::trilinear(Wrap::clamp));
    });
}

[[gnu::noinline]] Vec4 sample_cube(const ModelTexture& cube, const Vec3& direction, int level) {
    return sample_each_face(cube, direction, [&](const Texture& face, auto to_face) {
        const Vec3 turned = to_face(direction);
        return sample_level(face, turned.xy() * (0.5f / turned.z) + 0.5f, float(level),
                            Sampler::trilinear(Wrap::clamp));
    });
}

}  // namespace tessera::mujoco::inline TESSERA_ISA
