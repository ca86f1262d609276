#include "props.hpp"

#include <tessera/simd/portable_math.hpp>

namespace tessera::bench::props {

Scene sunlit(const glm::vec3& eye, const glm::vec3& target, Shadows shadows) {
    Scene scene{.ambient = glm::vec3(0.15f), .width = 1920, .height = 1080, .samples = 1};
    scene.camera = {.position = eye, .target = target, .near = 0.1f, .far = 1000};
    scene.lights = {{.intensity = 0.8f, .direction = {-0.5f, -1, -0.6f}}};
    if (shadows == Shadows::yes) scene.lights->front().shadow = ShadowSettings{};
    return scene;
}

Material glossy(const glm::vec3& albedo) {
    return {.albedo = albedo, .specular = glm::vec3(0.2f), .shininess = 48};
}

Object solid(MeshData shape, const Material& material, const glm::mat4& transform) {
    return {
        .model = make_model(Mesh(std::move(shape)), material), .transform = transform, .cull = Cull::back};
}

Object tiled_floor(float size) {
    const TextureMap tiles = paint(1024, [](int x, int y) {
        return (x / 64 + y / 64) % 2 == 0 ? Rgba8(215, 205, 185, 255) : Rgba8(130, 140, 120, 255);
    });
    return solid(make_plane(size), {.albedo = glm::vec3(1), .albedo_map = tiles});
}

Scene table_top() {
    Scene scene = sunlit({1, 3.5f, 7}, {0, 0.6f, 0}, Shadows::yes);
    scene.objects = {
        tiled_floor(18),
        solid(make_sphere(), glossy({0.1f, 0.3f, 0.8f}), make_transform({-2.3f, 1, 0})),
        solid(make_torus(), glossy({0.9f, 0.5f, 0.1f}), make_transform({0, 1.2f, -0.5f}, {60, 20, 0})),
        solid(make_box(glm::vec3(1.5f)), glossy({0.7f, 0.1f, 0.2f}),
              make_transform({2.4f, 0.75f, 0}, {0, 30, 0})),
    };
    scene.lights->push_back({.type = LightType::point, .intensity = 0.4f, .position = {-3, 3, 3}});
    return scene;
}

TextureMap paint(int size, const std::function<Rgba8(int x, int y)>& texel, PixelFormat format) {
    Image image(size, size, format);
    for (int y = 0; y < size; ++y) {
        for (int x = 0; x < size; ++x) image.at(x, y) = texel(x, y);
    }
    return {std::make_shared<const Texture>(image)};
}

void append(MeshData& whole, const MeshData& part, const glm::mat4& transform) {
    for (const std::uint32_t index : part.indices)
        whole.indices.push_back(index + std::uint32_t(whole.positions.size()));
    for (const glm::vec3& position : part.positions)
        whole.positions.emplace_back(transform * glm::vec4(position, 1));
    for (const glm::vec3& normal : part.normals) whole.normals.emplace_back(transform * glm::vec4(normal, 0));
    whole.uvs.insert(whole.uvs.end(), part.uvs.begin(), part.uvs.end());
}

MeshData make_tube(float radius, float length, int sides, int rings) {
    return make_surface(sides, rings, [&](glm::vec2 uv) {
        const glm::vec3 normal(portable::sin_degrees(uv.x * 360), 0, portable::cos_degrees(uv.x * 360));
        return SurfacePoint{normal * radius + glm::vec3(0, (1 - uv.y) * length, 0), normal};
    });
}

glm::vec3 grid_place(int index, int side) {
    const glm::vec2 place = glm::vec2(glm::ivec2(index % side, index / side)) - float(side - 1) / 2;
    return {place.x, 0, place.y};
}

}  // namespace tessera::bench::props
