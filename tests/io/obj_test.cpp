#include <cmath>
#include <numbers>
#include <random>

#include <tbb/task_arena.h>

#include "io/loading.hpp"

namespace tessera::test {
namespace {

const std::string clean_obj =
    "v 0.5 0 0\nv 2.5 0 0\nv 0.5 1.25 0\nvt 0.25 0.75\nvn 0 0 1\nf 1/1/1 2/1/1 3/1/1\n";

/// Two squares that meet along the y axis, with normals `degrees` apart.
std::string hinge(double degrees, const std::string& before_first, const std::string& before_second) {
    const double angle = degrees * std::numbers::pi / 180;
    const auto far_end = [&](int y) {
        return "v " + std::to_string(std::cos(angle)) + " " + std::to_string(y) + " " +
               std::to_string(-std::sin(angle)) + "\n";
    };
    return "v -1 0 0\nv 0 0 0\nv 0 1 0\nv -1 1 0\n" + far_end(0) + far_end(1) + before_first +
           "\nf 1 2 3 4\n" + before_second + "\nf 2 5 6 3\n";
}

std::string polygon_obj(const std::vector<glm::ivec2>& outline) {
    std::string vertices;
    std::string face = "f";
    for (std::size_t i = 0; i < outline.size(); ++i) {
        vertices += "v " + std::to_string(outline[i].x) + " " + std::to_string(outline[i].y) + " 0\n";
        face += " " + std::to_string(i + 1);
    }
    return vertices + face;
}

/// Triangles that all face the way their polygon does, and add up to its area, cover exactly it.
void check_covers(Loading& loading, std::vector<glm::ivec2> outline) {
    for (int side = 0; side < 2; ++side) {
        double area = 0;
        for (std::size_t i = 0; i < outline.size(); ++i) {
            const glm::dvec2 a = outline[i];
            const glm::dvec2 b = outline[(i + 1) % outline.size()];
            area += (a.x * b.y - a.y * b.x) / 2;
        }
        const Mesh mesh = loading.load(polygon_obj(outline)).parts.at(0).mesh;
        double covered = 0;
        for (std::size_t i = 0; i < mesh.primitive_count(); ++i)
            covered += std::abs(triangle_area(mesh, i).z);
        REQUIRE(covered == Approx(std::abs(area)).epsilon(1e-6));
        REQUIRE(triangle_area(mesh, 0).z * area >= 0);
        std::reverse(outline.begin(), outline.end());
    }
}

TEST_CASE_METHOD(Loading, "An OBJ's values arrive as written, with V flipped") {
    const Model model = load(clean_obj);
    CHECK(corner_values(model) == std::vector<float>{0.5f, 0,     0, 0, 0, 1, 0.25f, 0.25f,
                                                     2.5f, 0,     0, 0, 0, 1, 0.25f, 0.25f,
                                                     0.5f, 1.25f, 0, 0, 0, 1, 0.25f, 0.25f});
    CHECK(model.origin == glm::dvec3(0));
    CHECK(model.nodes.at(0).parts == std::vector<std::size_t>{0});
}

TEST_CASE_METHOD(Loading, "An OBJ reads the same however it was saved") {
    std::string utf16 = "\xFF\xFE";
    for (const char letter : clean_obj) utf16 += {letter, '\0'};
    const std::vector<float> expected = corner_values(load(clean_obj));
    for (const std::string& text : {"\xEF\xBB\xBF" + clean_obj,
                                    utf16,
                                    clean_obj + std::string(9, '\0'),
                                    clean_obj + "\x1A",
                                    replaced(clean_obj, "\n", "\r\n"),
                                    replaced(clean_obj, "\n", "\r"),
                                    replaced(clean_obj, "\n", "\r\r\n \t"),
                                    replaced(clean_obj, "\n", "\n\xEF\xBB\xBF"),
                                    replaced(clean_obj, " ", "\t\f "),
                                    replaced(clean_obj, " ", " \\ \r\n"),
                                    replaced(clean_obj, "\n", " # 1 2 3\n"),
                                    replaced(clean_obj, "\n", "#note\n"),
                                    "# C:\\models\\\n" + clean_obj,
                                    replaced(replaced(clean_obj, "v", "V"), "f", "F"),
                                    replaced(clean_obj, ".", ","),
                                    replaced(clean_obj, "5 ", "5, "),
                                    replaced(replaced(clean_obj, "0.5", "+.5"), "1.25", "12.5E-001"),
                                    replaced(clean_obj, " 0\n", " 0e99999999999\n"),
                                    replaced(clean_obj, " 0\n", " 0 1\n"),
                                    replaced(clean_obj, "1/1/1 2/1/1 3/1/1", "-3/-1/-1 -2/1/1 -1/-1/1"),
                                    replaced(clean_obj, "vn 0 0 1", "vn 0 0 7"),
                                    "o a b\ng\nusemtl (null)\n" + clean_obj + "v 1e9 0 0"}) {
        INFO(text);
        CHECK(corner_values(load(text)) == expected);
        CHECK(warnings.empty());
    }
}

TEST_CASE_METHOD(Loading, "Slashes with nothing after them leave the attribute out") {
    const std::vector<float> expected = corner_values(load(replaced(clean_obj, "/1/1", "")));
    for (const char* ending : {"/", "//", "/0/0"})
        CHECK(corner_values(load(replaced(clean_obj, "/1/1", ending))) == expected);
}

TEST_CASE_METHOD(Loading, "A broken OBJ is refused with its name, line and cause") {
    const auto refused = [&](const std::string& text, const std::string& cause) {
        CHECK_THROWS_WITH(load(text), ContainsSubstring("a.obj: " + cause));
    };
    refused(clean_obj + "f 1 2 4\n", "line 7: vertex index 4 is out of range");
    refused(clean_obj + "f 0 1 2", "line 7: vertex index 0");
    refused(clean_obj + "f 1 2 -4\r\n", "line 7: vertex index -4");
    refused(clean_obj + "f 1 \\\n2 3\nf 1//2 2 3", "line 9: normal index 2");
    refused(clean_obj + "f 1 2 4294967299", "line 7: \"4294967299\" is not a valid vertex index");
    refused(clean_obj + "f 1 2 3x", "line 7: \"3x\"");
    refused("\r\rv 1 2 three", "line 3: \"three\" is not a number");
    refused("v 1,234.5 0 0", "line 1: \"1,234.5\" is not a number");
    refused("v 1 2", "line 1: a vertex has 2 of its 3");
    refused("# nothing\n", "holds nothing to draw");
    refused("v nan 0 0\nf 1 1 1", "holds nothing to draw");
    refused(std::string("\x64\x86\1\0\0\0\0\0", 8), "is not Wavefront OBJ");
}

TEST_CASE_METHOD(Loading, "What cannot be drawn is left out with a warning") {
    const std::vector<float> expected = corner_values(load(clean_obj));
    const auto warned = [&](const std::string& extra, const std::string& cause) {
        CHECK(corner_values(load(clean_obj + extra)) == expected);
        CHECK_THAT(warnings, ContainsSubstring(cause));
    };
    for (const std::string bad : {"nan", "-nan(ind)", "1.#INF00", "inf", "1e999", "1e39"}) {
        warned("v 9 " + bad + " 9\nf 1 2 4\n", "NaN or infinite");
    }
    warned("f 1 2\n", "too few corners");
    warned("surf 0 1 0 1 1 2 3\n", "line 7: free-form");
    warned("v1 2 3\n", "line 7: ignored the statement \"v1\"");
}

TEST_CASE_METHOD(Loading, "Concave faces and holes are covered exactly") {
    std::vector<std::vector<glm::ivec2>> outlines{
        {{0, 0}, {9, 1}, {0, 2}, {2, 1}},
        {{0, 0}, {2, 0}, {4, 0}, {4, 0}, {4, 2}, {2, 2}, {2, 4}, {0, 4}, {0, 2}},
        {{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0}, {3, 3}, {3, 6}, {6, 6}, {6, 3}, {3, 3}},
        {{0, 0},
         {1, 1},
         {1, 3},
         {3, 3},
         {3, 1},
         {1, 1},
         {0, 0},
         {9, 0},
         {7, 1},
         {5, 1},
         {5, 3},
         {7, 3},
         {7, 1},
         {9, 0},
         {9, 4},
         {0, 4}}};
    for (std::vector<glm::ivec2>& outline : outlines) {
        for (std::size_t start = 0; start < outline.size(); ++start) {
            check_covers(*this, outline);
            std::rotate(outline.begin(), outline.begin() + 1, outline.end());
        }
    }
    // Skylines on a small grid are full of corners in line with each other.
    std::mt19937 random(1);
    for (const int columns : {2, 3, 4, 5, 6, 8, 12, 20, 50, 200, 8000}) {
        for (int round = 0; round < (columns < 100 ? 20 : 1); ++round) {
            std::vector<glm::ivec2> outline;
            for (int x = 0; x <= columns; ++x) outline.emplace_back(x, -int(random() % 4));
            for (int x = columns; x >= 0; --x) outline.emplace_back(x, 1 + int(random() % 4));
            check_covers(*this, outline);
        }
    }
    CHECK_THROWS_WITH(load(polygon_obj(std::vector<glm::ivec2>(65537))), ContainsSubstring("limit"));
}

TEST_CASE_METHOD(Loading, "Missing normals follow the smoothing groups, or a 60 degree crease") {
    const auto is_flat = [&](const std::string& text) { return is_flat_shaded(load(text).parts.at(0).mesh); };
    CHECK(is_flat(hinge(61, "", "")));
    CHECK_FALSE(is_flat(hinge(59, "", "")));
    CHECK(is_flat(hinge(10, "s off", "")));
    CHECK(is_flat(hinge(10, "s 0", "")));
    CHECK(is_flat(hinge(10, "s 1", "s 2")));
    CHECK(is_flat(replaced(hinge(10, "vn 0 0 0", "vn nan 0 0"), "f 1 2 3 4", "f 1//1 2//2 3//1 4//1")));

    // The hinge's normal halves the angle, though materials differ and one side is cut in two.
    const Model model = load(replaced(hinge(90, "s 1", "usemtl other"), "f 1 2 3 4", "f 1 2 3\nf 1 3 4"));
    REQUIRE(model.parts.size() == 2);
    for (const Part& part : model.parts) {
        for (std::size_t i = 0; i < part.mesh.vertex_count(); ++i) {
            if (part.mesh.positions()[i].x != 0 || part.mesh.positions()[i].z != 0) continue;
            CHECK(glm::distance(part.mesh.normals()[i], glm::normalize(glm::vec3(1, 0, 1))) < 1e-5f);
        }
    }
    CHECK(is_flat("s 1\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 3 2 1"));
    CHECK(load("v 0 0 0\nv 1e-30 0 0\nv 0 1e-30 0\nf 1 2 3").parts[0].mesh.normals()[0] ==
          glm::vec3(0, 0, 1));
}

TEST_CASE_METHOD(Loading, "Survey coordinates are recentred before they become floats") {
    const Model model =
        load("v 0 0 0\nv 4500000.125 9100000 3\nv 4500000.375 9100000 3\nv 4500000.25 9100000.5 3\nf 2 3 4");
    CHECK(model.origin == glm::dvec3(4500000.25, 9100000.25, 3));
    CHECK(model.parts[0].mesh.positions()[0] == glm::vec3(-0.125f, -0.25f, 0));
    CHECK(load("v 500 0 0\nv 501 0 0\nv 500 1 0\nf 1 2 3").origin == glm::dvec3(0));
}

TEST_CASE_METHOD(Loading, "Vertex colours are sRGB, in either range") {
    for (const char* color : {"1 0.2 0", "255 51 0"}) {
        const Model model = load(std::string("v 0 0 0\nv 1 0 0 ") + color + "\nv 0 1 0\nf 1 2 3");
        const std::span<const glm::vec4> colors = model.parts[0].mesh.colors();
        CHECK(glm::distance(colors[0], glm::vec4(1)) < 1e-5f);
        CHECK(glm::distance(colors[1], glm::vec4(1, 0.033105f, 0, 1)) < 1e-5f);
        CHECK(model.materials[0].albedo == glm::vec3(1));
    }
}

TEST_CASE_METHOD(Loading, "Lines and points are parts of their own, and vertices alone are a point cloud") {
    const Model model = load(clean_obj + "l 1 2 3\np 3 1\nf 3 2 1");
    REQUIRE(model.parts.size() == 3);
    for (std::size_t i = 0; i < 3; ++i) {
        CHECK(std::size_t(model.parts[i].mesh.topology()) == 3 - i);
        CHECK(model.parts[i].mesh.primitive_count() == 2);
    }
    const Mesh cloud = load("v 0 0 0\nv 1 0 0\n").parts.at(0).mesh;
    CHECK(cloud.topology() == Topology::points);
    CHECK(cloud.primitive_count() == 2);
}

TEST_CASE_METHOD(
    Loading,
    "State, wrapped lines and relative indices carry across a large file, on any number of threads") {
    constexpr int count = 12000;
    std::string text;
    for (int i = 0; i < count; ++i) {
        if (i % 5000 == 0) text += i == 5000 ? "usemtl b\n" : "usemtl a\n";
        text +=
            replaced("v X 0 0\r\nv X 1 0\r\nv X 0 1\r\nf -3 \\\r\n-2 \\\r\n-1\r\n", "X", std::to_string(i));
    }
    const auto load_on = [&](int threads) {
        return tbb::task_arena(threads).execute([&] { return load(text); });
    };
    const Model model = load_on(7);
    CHECK(corner_values(model) == corner_values(load_on(1)));
    REQUIRE(model.parts.size() == 2);
    CHECK(model.parts[0].mesh.primitive_count() == 7000);
    CHECK(model.parts[1].mesh.bounds() == Bounds{{5000, 0, 0}, {9999, 1, 1}});
    CHECK(is_flat_shaded(model.parts[0].mesh));
    CHECK_THROWS_WITH(load(text + "f 0 0 0\n" + text + "f 0 0 0"), ContainsSubstring("line 72004:"));
}

}  // namespace
}  // namespace tessera::test
