// The compact forms in which heavy models are held must draw as the plain ones do.
#include <random>

#include <tessera/render/renderer.hpp>

#include "io/loading.hpp"

namespace tessera::test {
namespace {

/// A rough sheet of 2 * side * side triangles, with random colours.
MeshData rough_sheet(std::uint32_t side) {
    std::mt19937 random(1);
    MeshData data;
    for (std::uint32_t y = 0; y <= side; ++y) {
        for (std::uint32_t x = 0; x <= side; ++x) {
            data.positions.emplace_back(x, y, float(random() % 100) / 100);
            data.srgb_colors.push_back({random() % 256, random() % 256, random() % 256, 255});
            const std::uint32_t at = y * (side + 1) + x;
            if (x < side && y < side)
                data.indices.insert(data.indices.end(),
                                    {at, at + 1, at + side + 1, at + 1, at + side + 2, at + side + 1});
        }
    }
    return data;
}

Image picture_of(const Mesh& mesh, const Material& material = {}) {
    Scene scene{.objects = {{.model = make_model(mesh, material)}}};
    scene.width = scene.height = 96;
    const glm::dvec3 center = mesh.bounds().center();
    scene.camera = Camera{.position = center + glm::dvec3(0, -1, 2) * center.x, .target = center};
    return Renderer().render(scene);
}

int largest_difference(const Image& a, const Image& b) {
    int largest = 0;
    for (std::size_t i = 0; i < a.pixels<std::uint8_t>().size(); ++i)
        largest = std::max(largest, std::abs(a.pixels<std::uint8_t>()[i] - b.pixels<std::uint8_t>()[i]));
    return largest;
}

TEST_CASE("Colours held as sRGB bytes draw as their linear values do") {
    MeshData data = rough_sheet(12);
    const Mesh bytes(data);
    CHECK(bytes.colors()[5].g == srgb_to_linear(float(data.srgb_colors[5].g) / 255));
    data.colors.assign(bytes.colors().begin(), bytes.colors().end());
    CHECK_THROWS_AS(Mesh(data), Error);
    data.srgb_colors.clear();
    CHECK(largest_difference(picture_of(bytes), picture_of(Mesh(data))) == 0);
}

TEST_CASE("A faceted mesh draws as one with a normal at each corner does") {
    MeshData data = rough_sheet(12);
    const Image smooth = picture_of(Mesh(data));
    data.faceted = true;
    const Mesh faceted(data);
    CHECK(is_flat_shaded(faceted.unfaceted()));
    CHECK(faceted.normals().size() == faceted.vertex_count());
    CHECK(largest_difference(picture_of(faceted), picture_of(faceted.unfaceted())) <= 1);
    CHECK(largest_difference(picture_of(faceted), smooth) > 10);
    // An outline moves vertices along their normals.
    Material outlined;
    outlined.outline_width = 20;
    CHECK(largest_difference(picture_of(faceted, outlined), picture_of(faceted.unfaceted(), outlined)) <= 1);
}

TEST_CASE("A mesh for few frames draws the same picture, in whatever order its triangles come") {
    // Large enough to be dealt into regions before it is sorted.
    MeshData data = rough_sheet(370);
    const Image expected = picture_of(Mesh(data));
    CHECK(largest_difference(picture_of(Mesh(data, MeshUse::few_frames)), expected) == 0);
    std::mt19937 random(2);
    for (std::size_t i = 0; i < data.indices.size(); i += 3)
        std::swap_ranges(&data.indices[i], &data.indices[i] + 3, &data.indices[random() % (i / 3 + 1) * 3]);
    const Mesh scattered(data, MeshUse::few_frames);
    CHECK(scattered.meshlet_count() < scattered.primitive_count() / 50);
    CHECK(largest_difference(picture_of(scattered), picture_of(Mesh(data, MeshUse::one_frame))) == 0);
}

}  // namespace
}  // namespace tessera::test
