#include "../environment.hpp"

#include <algorithm>
#include <bit>
#include <vector>

#include <tessera/image/cube_sampling.hpp>
#include <tessera/shaders/microfacets.hpp>

#include "../context.hpp"
#include "../glsl.hpp"

namespace tessera::bench::gl {
namespace {

/// Appends a square of `Vec3 texel(const Vec2& position)`, given positions in texels. It is whole packets.
template <class Texel>
void tabulate(int size, Texel texel, std::vector<glm::vec3>& texels) {
    for (int first = 0; first < size * size; first += lane_count) {
        const Float index = Float::iota() + float(first);
        const Float row = floor(index / float(size));
        const Vec3 value = texel(Vec2(index - row * float(size), row));
        for (int lane = 0; lane < lane_count; ++lane) texels.push_back(value[lane]);
    }
}

GLuint bound_texture(GLenum kind, GLuint unit, GLint minify) {
    GLuint name = 0;
    glCreateTextures(kind, 1, &name);
    glTextureParameteri(name, GL_TEXTURE_MIN_FILTER, minify);
    glTextureParameteri(name, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTextureParameteri(name, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glBindTextureUnit(unit, name);
    return name;
}

}  // namespace

void bind_environment(const CubeMap& map) {
    // OpenGL halves each level, and the roughest still needs a few texels.
    const int sharpest = std::max(int(std::bit_ceil(unsigned(map.size()))), 8 << (CubeMap::levels - 1));
    const GLuint name = bound_texture(GL_TEXTURE_CUBE_MAP, environment_unit, GL_LINEAR_MIPMAP_LINEAR);
    glTextureStorage2D(name, CubeMap::levels, GL_R11F_G11F_B10F, sharpest, sharpest);
    glEnable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    for (int level = 0; level < CubeMap::levels; ++level) {
        const int size = sharpest >> level;
        std::vector<glm::vec3> texels;
        for (const CubeFace& face : cube_faces) {
            const auto light = [&](const Vec2& position) {
                const Vec2 p = (position + 0.5f) * (2 / float(size)) - 1.0f;
                const Vec3 direction = Vec3(face.forward) + Vec3(face.right) * p.x + Vec3(face.down) * p.y;
                return sample(map, direction, float(level) / (CubeMap::levels - 1));
            };
            tabulate(size, light, texels);
        }
        glTextureSubImage3D(name, level, 0, 0, 0, size, size, cube_faces.size(), GL_RGB, GL_FLOAT,
                            texels.data());
    }
}

void bind_lobe_table() {
    constexpr int size = 32;
    const auto albedo = [](const Vec2& position) {
        const Vec2 p = (position + 0.5f) / float(size);
        const LobeAlbedo lobe = lobe_albedo(p.x, p.y);
        return Vec3(lobe.scale, lobe.bias, 0);
    };
    std::vector<glm::vec3> texels;
    tabulate(size, albedo, texels);
    // llvmpipe filters bytes fastest.
    const GLuint name = bound_texture(GL_TEXTURE_2D, lobe_table_unit, GL_LINEAR);
    glTextureStorage2D(name, 1, GL_RGBA8, size, size);
    glTextureSubImage2D(name, 0, 0, 0, size, size, GL_RGB, GL_FLOAT, texels.data());
}

}  // namespace tessera::bench::gl
