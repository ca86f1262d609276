#pragma once

#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/scene/framing.hpp>

#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace tessera::testing {

inline Object object_of(MeshData mesh, const glm::dmat4& transform = glm::dmat4(1),
                        const Material& material = {}) {
    return {.model = make_model(Mesh(std::move(mesh)), material), .transform = transform};
}

inline Scene small_scene(std::vector<Object> objects) {
    return {.objects = std::move(objects), .width = 96, .height = 64};
}

/// How many pixels differ by more than rounding.
inline int pixels_apart(const Image& a, const Image& b) {
    int count = 0;
    for (std::size_t i = 0; i < a.pixels().size(); ++i) {
        const glm::ivec4 difference = glm::abs(glm::ivec4(a.pixels()[i]) - glm::ivec4(b.pixels()[i]));
        count += int(std::max({difference.r, difference.g, difference.b}) > 8);
    }
    return count;
}

/// How many pixels show the object with this id.
inline std::ptrdiff_t pixels_of(const Scene& scene, std::uint32_t id) {
    Image ids(scene.width, scene.height, PixelFormat::r32u);
    Renderer().render(scene, {.ids = ids.view()});
    return std::ranges::count(ids.pixels<std::uint32_t>(), id);
}

/// A cube of side 10 as OBJ text.
inline std::string cube_obj(const glm::dvec3& center) {
    std::string text;
    for (int i = 0; i < 8; ++i) {
        const glm::dvec3 p = center + glm::dvec3(i >> 2, i >> 1 & 1, i & 1) * 10.0 - 5.0;
        text += "v " + std::to_string(p.x) + " " + std::to_string(p.y) + " " + std::to_string(p.z) + "\n";
    }
    return text + "f 1 2 4 3\nf 5 7 8 6\nf 1 5 6 2\nf 3 4 8 7\nf 1 3 7 5\nf 2 6 8 4\n";
}

/// A glTF file with these further members. Its one mesh is the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0).
inline std::string triangle_gltf(const std::string& members) {
    return R"({"asset": {"version": "2.0"}, "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"byteLength": 36,
        "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}], )" +
           members + "}";
}

}  // namespace tessera::testing
