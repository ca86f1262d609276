#include <tessera/render/renderer.hpp>

#include "io/loading.hpp"

namespace tessera::test {
namespace {

/// A square that is a little bent, a second copy of its vertices, and the normals of its two sides.
const std::string bent_square = "v -1 -1 0\nv 1 -1 0\nv 1 1 0.2\nv -1 1 0\n";
const std::string square_values = "mtllib a.mtl\n" + bent_square + bent_square + "vn 0 0 1\nvn 0 0 -1\n";

struct Sides : Loading {
    Sides() { write("model/a.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n"); }

    Image picture(const std::string& faces, double camera_z) {
        const Scene scene = [&] {
            Scene made{.objects = {{.model = std::make_shared<Model>(load(square_values + faces))}}};
            made.width = made.height = 32;
            made.camera = Camera{.position = glm::dvec3(0.3, 0.2, camera_z), .target = glm::dvec3(0)};
            made.lights = {Light{.direction = {0.1f, 0.1f, camera_z > 0 ? -1 : 1}}};
            return made;
        }();
        return Renderer().render(scene);
    }
};

TEST_CASE_METHOD(Sides, "Of two faces back to back, the one that faces the camera shows") {
    const std::string front = "usemtl red\nf 1//1 2//1 3//1\nf 1//1 3//1 4//1\n";
    const std::string back = "usemtl blue\nf 2//2 1//2 4//2\nf 2//2 4//2 3//2\n";
    const Image from_front = picture(front, 4);
    const Image from_back = picture(back, -4);
    REQUIRE(from_front.at(16, 16).r > 100);
    for (const std::string copy : {"f 2//2 1//2 4//2\nf 2//2 4//2 3//2\n", "f 6//2 5//2 8//2 7//2\n",
                                   "f 2//1 1//1 4//1 3//1\n", "f 3//2 4//2 1//2 2//2\n"}) {
        INFO(copy);
        const std::string blue = "usemtl blue\n" + copy;
        for (const std::string& faces : {front + blue, blue + front}) {
            CHECK(std::ranges::equal(picture(faces, 4).pixels(), from_front.pixels()));
            CHECK(picture(faces, -4).at(14, 14) == from_back.at(14, 14));
        }
    }
}

TEST_CASE_METHOD(Sides, "Only doubled faces lose their backs") {
    const Model model = load(square_values + "v 0 0 5\nusemtl red\nf 1 2 3\nf 1 2 9\nusemtl blue\nf 3 2 1\n");
    REQUIRE(model.parts.size() == 3);
    for (const Part& part : model.parts) CHECK(part.is_doubled != (part.mesh.bounds().max.z == 5));

    // In a checkerboard of windings every face meets opposite ones, but none covers it.
    std::string board = "mtllib a.mtl\n";
    for (int i = 0; i < 16; ++i) board += "v " + std::to_string(i % 4) + ' ' + std::to_string(i / 4) + " 0\n";
    for (const int cell : {1, 2, 3, 5, 6, 7, 9, 10, 11}) {
        const bool turned = (cell + cell / 4) % 2 == 0;
        board += turned ? "usemtl red\nf" : "usemtl blue\nf";
        for (const int step : {0, turned ? 4 : 1, 5, turned ? 1 : 4})
            board += ' ' + std::to_string(cell + step);
        board += '\n';
    }
    for (const Part& part : load(board).parts) CHECK_FALSE(part.is_doubled);
}

TEST_CASE_METHOD(Sides, "Good normals outrank the winding") {
    const auto facing = [&](const std::string& text, const std::string& name = "model/a.obj") {
        return triangle_area(load(text, name).parts.at(0).mesh, 0).z;
    };
    CHECK(facing(square_values + "f 4//1 2//1 1//1") > 0);
    CHECK(facing(square_values + "f 1//2 2//2 4//2") < 0);
    CHECK(
        facing(
            "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n"
            "property float nx\nproperty float ny\nproperty float nz\nelement face 1\n"
            "property list uchar int vertex_indices\nend_header\n0 0 0 0 0 1\n1 0 0 0 0 1\n0 1 0 0 0 1\n3 2 "
            "1 0",
            "a.ply") > 0);
    // Where other normals lie across their faces, none is trusted.
    CHECK(facing(square_values + "vn 1 0 0.1\nf 4//1 2//1 1//1\nf 2//3 3//3 4//3") < 0);
}

}  // namespace
}  // namespace tessera::test
