// What generated scenes are put together from.
#pragma once

#include <functional>
#include <random>

#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/scene/scene.hpp>

namespace tessera::bench::props {

/// The same numbers on every machine, which the standard's distributions do not promise.
class Dice {
public:
    float between(float low, float high) { return low + (high - low) * float(engine_() >> 8) / 0x1p24f; }
    glm::vec3 within(const glm::vec3& low, const glm::vec3& high) {
        return {between(low.x, high.x), between(low.y, high.y), between(low.z, high.z)};
    }
    glm::vec3 color() { return within(glm::vec3(0.1f), glm::vec3(0.9f)); }
    /// At any angle, somewhere in a box.
    glm::mat4 tumbled(const glm::vec3& low, const glm::vec3& high) {
        const glm::vec3 place = within(low, high);
        return make_transform(place, within(glm::vec3(0), glm::vec3(360)));
    }

private:
    std::mt19937 engine_;
};

enum class Shadows : bool { no, yes };

/// No objects yet, and one sun; 1080p with one sample.
Scene sunlit(const glm::vec3& eye, const glm::vec3& target, Shadows shadows);

Material glossy(const glm::vec3& albedo);
/// An object whose back faces are culled.
Object solid(MeshData shape, const Material& material, const glm::mat4& transform = glm::mat4(1));
Object tiled_floor(float size);
/// A ball, a ring and a box on a floor, under a sun and a lamp.
Scene table_top();

TextureMap paint(int size, const std::function<Rgba8(int x, int y)>& texel,
                 PixelFormat format = PixelFormat::srgb8);
/// Adds a copy of `part`, moved by a transform that does not stretch it.
void append(MeshData& whole, const MeshData& part, const glm::mat4& transform);
/// An open tube along Y, from 0 to `length`.
MeshData make_tube(float radius, float length, int sides, int rings);
/// The place of one of `side` x `side` things on the floor, one unit apart around the origin.
glm::vec3 grid_place(int index, int side);

}  // namespace tessera::bench::props
