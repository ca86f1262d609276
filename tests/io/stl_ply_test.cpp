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

TEST_CASE_METHOD(Loading, "Both conventions for STL colours are read") {
    const auto color = [&](const std::string& file) {
        return glm::round(load(file, "a.stl").parts[0].mesh.colors()[0] * 255.0f);
    };
    const std::string green_title("COLOR=\0\xFF\0\xFF", 10);
    CHECK(color(binary_stl("", 1, 0x8000 | 31)) == glm::vec4(0, 0, 255, 255));
    CHECK(color(binary_stl(green_title, 1, 31)) == glm::vec4(255, 0, 0, 255));
    CHECK(color(binary_stl(green_title, 1, 0x8000)) == glm::vec4(0, 255, 0, 255));
}

TEST_CASE_METHOD(Loading, "A broken STL is refused") {
    CHECK_THROWS_WITH(load(binary_stl("solid", 4'000'000), "a.stl"),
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
    refused(replaced(text_ply, "1.5 0 0", "1.5 0 0 0"), "line 11: there are more values");
    refused(replaced(text_ply, "vertex 3", "vertex 100000000"), "truncated");
    refused(replaced(text_ply, "vertex 3", "vertex 999999999999"), "limit");
    refused(replaced(text_ply, "short", "half"), "\"half\"");
    refused(replaced(text_ply, " z\n", " w\n"), "no x, y and z");
    const std::string binary = binary_ply(false);
    for (std::size_t length = 3; length < binary.size(); ++length)
        CHECK_THROWS_AS(load(binary.substr(0, length), "a.ply"), Error);
}

}  // namespace
}  // namespace tessera::test
