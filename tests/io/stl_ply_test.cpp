#include <algorithm>

#include "io/loading.hpp"

namespace tessera::test {
namespace {

template <class... Values>
std::string packed(bool big_endian, Values... values) {
    std::string all;
    const auto append = [&](auto value) {
        std::string bytes(reinterpret_cast<const char*>(&value), sizeof value);
        if (big_endian) std::reverse(bytes.begin(), bytes.end());
        all += bytes;
    };
    (append(values), ...);
    return all;
}

const std::string triangle_obj = "v 0 0 0\nv 1.5 0 0\nv 0 2 0\nf 1 2 3";
const std::string text_stl =
    "solid vertex\nfacet normal 1 0 0\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 0 2 "
    "0\nendloop\nendfacet\nendsolid vertex\n";

std::string binary_stl(std::string title, std::uint32_t count, std::uint16_t spare = 0) {
    title.resize(80, ' ');
    return title + packed(false, count, 0.f, 0.f, 0.f, 0.f, 0.f, 0.f, 1.5f, 0.f, 0.f, 0.f, 2.f, 0.f, spare);
}

const std::string ply_header =
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty double y\nproperty short z\n"
    "element face 1\nproperty list uchar int vertex_indices\nend_header\n";
const std::string text_ply = ply_header + "0 0 0\n1.5 0 0\n0 2 0\n3 0 1 2\n";

std::string binary_ply(bool big_endian) {
    constexpr std::int16_t z = 0;
    return replaced(ply_header, "ascii", big_endian ? "binary_big_endian" : "binary_little_endian") +
           packed(big_endian, 0.f, 0.0, z, 1.5f, 0.0, z, 0.f, 2.0, z, std::uint8_t{3}, 0, 1, 2);
}

TEST_CASE_METHOD(Loading, "Every form of STL gives the same triangle") {
    const std::vector<float> expected = corner_values(load(triangle_obj));
    for (const std::string& file :
         {text_stl, "\xEF\xBB\xBF" + replaced(text_stl, "\n", "\r\n"), replaced(text_stl, "vertex", "VERTEX"),
          replaced(text_stl, ".", ","), replaced(replaced(text_stl, "solid vertex", "solid"), "\n", " "),
          binary_stl("solid, yet binary", 1), binary_stl("", 0), binary_stl("", 1) + "\r\n"}) {
        INFO(file);
        CHECK(corner_values(load(file, "a.STL")) == expected);
        CHECK(warnings.empty());
    }
}

TEST_CASE_METHOD(Loading, "All conventions for STL colours are read") {
    const auto color = [&](const std::string& file) {
        return glm::round(load(file, "a.stl").parts[0].mesh.colors()[0] * 255.0f);
    };
    const std::string green_title("COLOR=\0\xFF\0\xFF", 10);
    CHECK(color(binary_stl("", 1, 0x8000 | 31)) == glm::vec4(0, 0, 255, 255));
    CHECK(color(binary_stl(green_title, 1, 31)) == glm::vec4(255, 0, 0, 255));
    CHECK(color(binary_stl(green_title, 1, 0x8000)) == glm::vec4(0, 255, 0, 255));
    const std::string meshlab_title = "COLOR=\x7f\x7f\x7f MATERIAL=\x7f\x7f\x7f \x7f\x7f\x7f \x7f\x7f\x7f";
    CHECK(color(binary_stl(meshlab_title, 1, 0x8000 | 31)) == glm::vec4(255, 0, 0, 255));
    CHECK_FALSE(load(binary_stl(meshlab_title, 1, 0), "a.stl").parts[0].mesh.has_colors());
}

TEST_CASE_METHOD(Loading, "A broken STL is refused") {
    CHECK_THROWS_WITH(load(binary_stl("solid", 4'000'000) + "cut", "a.stl"),
                      ContainsSubstring("promises 4000000 triangles and it holds 1"));
    CHECK_THROWS_WITH(load(text_stl.substr(0, 70), "a.stl"), ContainsSubstring("truncated"));
    CHECK_THROWS_WITH(load(replaced(text_stl, "1.5", "x"), "a.stl"),
                      ContainsSubstring("line 5: \"x\" is not a number"));
    CHECK_THROWS_WITH(load("solid a\nendsolid a\n", "a.stl"), ContainsSubstring("nothing to draw"));
}

TEST_CASE_METHOD(Loading, "Every form of PLY gives the same triangle") {
    const std::vector<float> expected = corner_values(load(triangle_obj));
    for (const std::string& file :
         {text_ply, binary_ply(false), binary_ply(true), "\xEF\xBB\xBF" + replaced(text_ply, "\n", " \r\n"),
          replaced(text_ply, "1.5", "1,5"), replaced(text_ply, "face", "tristrips"),
          replaced(text_ply, "end_header\n",
                   "Made by hand\nelement camera 1\nproperty int a\nend_header\n\n") +
              "7"}) {
        INFO(file);
        CHECK(corner_values(load(file, "a.ply")) == expected);
        CHECK(warnings.empty());
    }
}

TEST_CASE_METHOD(Loading, "A PLY without faces is a point cloud, with colours in any range") {
    const auto point = [&](const std::string& type, const std::string& color) {
        const std::string header =
            "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\n"
            "property T red\nproperty T green\nproperty T blue\nproperty T alpha\nelement face "
            "0\nend_header\n";
        const Model model = load(replaced(header, "T", type) + "1 2 3 " + color, "a.ply");
        CHECK(model.parts.at(0).mesh.topology() == Topology::points);
        CHECK(glm::distance(model.parts[0].mesh.colors()[0], glm::vec4(1, 0.033105f, 0, 1)) < 1e-5f);
        CHECK(model.materials[0].alpha == AlphaMode::opaque);
    };
    point("uchar", "255 51 0 255");
    point("uchar", "255 51 0 0");
    point("ushort", "65535 13107 0 65535");
    point("float", "1 0.2 0 1");
    point("float", "255 51 0 1");
}

TEST_CASE_METHOD(Loading, "A PLY's faces may carry texture coordinates") {
    plain_image("skin.png");
    const std::string file =
        replaced(replaced(text_ply, "end_header",
                          "property list uchar float texcoord\ncomment TextureFile skin.png\nend_header"),
                 "3 0 1 2", "3 0 1 2 6 0 0 1 0 0.5 0.75");
    const Model model = load(file, "a.ply");
    CHECK(model.materials[0].albedo_map);
    CHECK(model.parts[0].mesh.uvs()[2] == glm::vec2(0.5f, 0.25f));
}

TEST_CASE_METHOD(Loading, "A broken PLY is refused") {
    const auto refused = [&](const std::string& file, const char* cause) {
        CHECK_THROWS_WITH(load(file, "a.ply"), ContainsSubstring(cause));
    };
    refused(replaced(text_ply, "3 0 1 2", "3 0 1 3"), "vertex index 3 is out of range");
    refused(replaced(text_ply, "3 0 1 2", "-3 0 1 2"), "invalid length");
    refused(replaced(text_ply, "1.5 0 0", "1.5 0"), "line 11: the line is short");
    refused(replaced(text_ply, "float x", "uint packed_position"), "compressed Gaussian splats");
    refused("ply\n" + std::string(17 << 20, 'x'), "limit");
    refused(replaced(text_ply, "vertex 3", "vertex 100000000"), "truncated");
    refused(replaced(text_ply, "vertex 3", "vertex 999999999999"), "limit");
    refused(replaced(text_ply, "element face", "element\u00A0face"),
            "line 7: the PLY header has a no-break space");
    refused(replaced(text_ply, "short", "half"), "\"half\"");
    refused(replaced(text_ply, " z\n", " w\n"), "no x, y and z");
    const std::string binary = binary_ply(false);
    for (std::size_t length = 3; length < binary.size(); ++length)
        CHECK_THROWS_AS(load(binary.substr(0, length), "a.ply"), Error);
}

TEST_CASE_METHOD(Loading, "A wrong facet count yields to a file of whole facets") {
    for (const std::uint32_t count : {2U, 0x06924a5aU}) {
        CHECK(corner_values(load(binary_stl("part", count), "a.stl")) ==
              corner_values(load(text_stl, "a.stl")));
        load(binary_stl("part", count), "a.stl");
        CHECK_THAT(warnings, ContainsSubstring("it holds 1"));
    }
}

const std::string cloud_header =
    "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\nproperty float z\n";
const std::string byte_colors = "property uchar red\nproperty uchar green\nproperty uchar blue\n";

TEST_CASE_METHOD(Loading, "A PLY's alpha has a range of its own") {
    const auto alpha = [&](const std::string& type, const std::string& full, const std::string& fifth) {
        const Model model = load(cloud_header + byte_colors + "property " + type +
                                     " alpha\nend_header\n0 0 0 9 9 9 " + full + "\n1 1 1 9 9 9 " + fifth,
                                 "a.ply");
        CHECK(model.parts[0].mesh.color(0).a == 1);
        CHECK(model.parts[0].mesh.color(1).a == Approx(0.2));
        CHECK(model.materials[0].alpha == AlphaMode::blend);
    };
    alpha("float", "1", "0.2");
    alpha("uchar", "255", "51");
    alpha("ushort", "65535", "13107");
}

TEST_CASE_METHOD(Loading, "An edge's own colour beats those of its vertices") {
    const std::string edges =
        "element edge 2\nproperty int vertex1\nproperty int vertex2\n" + byte_colors + "end_header\n";
    for (const bool vertices_have_colors : {false, true}) {
        const std::string rows = vertices_have_colors ? "0 0 0 0 0 255\n1 0 0 0 0 255\n" : "0 0 0\n1 0 0\n";
        std::string text = cloud_header + (vertices_have_colors ? byte_colors : "");
        text.append(edges).append(rows).append("0 1 255 0 0\n1 0 0 255 0");
        const Mesh mesh = load(text, "a.ply").parts.at(0).mesh;
        REQUIRE(mesh.topology() == Topology::lines);
        for (std::size_t i = 0; i < 4; ++i)
            CHECK(glm::round(mesh.color(mesh.indices()[i])) ==
                  (i < 2 ? glm::vec4(1, 0, 0, 1) : glm::vec4(0, 1, 0, 1)));
    }
}

TEST_CASE_METHOD(Loading, "Spare values on a PLY's line are passed over with a warning") {
    const std::vector<float> expected = corner_values(load(text_ply, "a.ply"));
    CHECK(corner_values(load(replaced(text_ply, "1.5 0 0", "1.5 0 0 255 x"), "a.ply")) == expected);
    CHECK_THAT(warnings, ContainsSubstring("beyond those that the header declares"));
}

TEST_CASE_METHOD(Loading, "Faint Gaussian splats are left out, unless all are faint") {
    const std::string header = cloud_header +
                               "property float f_dc_0\nproperty float f_dc_1\nproperty float f_dc_2\n"
                               "property float opacity\nend_header\n";
    const Mesh mesh = load(header + "900 0 0 0 0 0 -4\n1 2 3 1.78 -1.78 -9 3", "a.ply").parts.at(0).mesh;
    CHECK(mesh.bounds() == Bounds{{1, 2, 3}, {1, 2, 3}});
    CHECK(mesh.srgb_colors()[0] == Rgba8(255, 0, 0, 255));
    CHECK(load(header + "0 0 0 0 0 0 -4\n1 2 3 0 0 0 -4", "a.ply").parts.at(0).mesh.primitive_count() == 2);
}

TEST_CASE_METHOD(Loading, "Files of many chunks give the same faces in every format") {
    // A zigzag ribbon of triangles, with a stretch of quads in the middle.
    constexpr int vertices = 24000;
    std::string obj, text_rows, facets;
    std::array<std::string, 2> binary_rows;
    const auto point = [](int i) { return glm::ivec3(i / 2, i % 2, i / 2 % 3); };
    const auto spelled = [&](int i) {
        return std::to_string(point(i).x) + ' ' + std::to_string(point(i).y) + ' ' +
               std::to_string(point(i).z) + '\n';
    };
    for (int i = 0; i < vertices; ++i) {
        obj += "v " + spelled(i);
        text_rows += spelled(i);
        for (const bool big : {false, true})
            binary_rows[big] += packed(big, float(point(i).x), double(point(i).y), std::int16_t(point(i).z));
    }
    int faces = 0;
    const auto add_face = [&](const std::vector<int>& corners) {
        ++faces;
        obj += "f";
        text_rows += std::to_string(corners.size());
        facets += "  facet normal 0.000000e+00 0.000000e+00 0.000000e+00\n    outer loop\n";
        for (const bool big : {false, true}) binary_rows[big] += char(corners.size());
        for (const int corner : corners) {
            obj += ' ' + std::to_string(corner + 1);
            text_rows += ' ' + std::to_string(corner);
            facets += "      vertex " + spelled(corner);
            for (const bool big : {false, true}) binary_rows[big] += packed(big, corner);
        }
        obj += '\n';
        text_rows += '\n';
        facets += "    endloop\n  endfacet\n";
    };
    for (int i = 0; i + 3 < vertices; i += 2) {
        if (i > 15000 && i < 18000 && i % 6 == 0) {
            add_face({i, i + 2, i + 3, i + 1});
        } else {
            add_face({i, i + 2, i + 3});
            add_face({i, i + 3, i + 1});
        }
    }
    const std::string header =
        replaced(replaced(ply_header, "vertex 3", "vertex " + std::to_string(vertices)), "face 1",
                 "face " + std::to_string(faces));
    const std::vector<float> smooth = corner_values(load(obj));
    CHECK((corner_values(load(header + text_rows, "a.ply")) == smooth));
    CHECK((corner_values(load(replaced(header, "ascii", "binary_little_endian") + binary_rows[0], "a.ply")) ==
           smooth));
    CHECK((corner_values(load(replaced(header, "ascii", "binary_big_endian") + binary_rows[1], "a.ply")) ==
           smooth));

    const Model flat = load("s off\n" + obj);
    const Model text = load("solid\n" + facets + "endsolid", "a.stl");
    std::string binary = binary_stl("", 0).substr(0, 84);
    for (int copy = 0; copy < 2; ++copy) {
        const Mesh& mesh = flat.parts[0].mesh;
        for (std::size_t i = 0; i < mesh.indices().size(); i += 3) {
            const auto corner = [&](std::size_t k) { return mesh.positions()[mesh.indices()[i + k]]; };
            binary += packed(false, glm::vec3(0), corner(0), corner(1), corner(2), std::uint16_t{0});
        }
    }
    std::vector<float> expected = corner_values(flat);
    CHECK_THAT(corner_values(text), Catch::Matchers::Approx(expected).margin(1e-6f));
    CHECK(text.parts[0].mesh.vertex_count() < vertices * 11 / 10);
    const std::vector<float> once = corner_values(text);
    expected = once;
    expected.insert(expected.end(), once.begin(), once.end());
    CHECK((corner_values(load(binary, "a.stl")) == expected));
}

}  // namespace
}  // namespace tessera::test
