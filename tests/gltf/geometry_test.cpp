#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <numeric>

#include "gltf_file.hpp"
#include "support/catch.hpp"

using namespace tessera;
using namespace tessera::test;

TEST_CASE("every primitive mode joins the corners that the specification says") {
    using Corners = std::vector<int>;
    const auto [mode, topology, expected] = GENERATE(table<int, Topology, Corners>({
        {0, Topology::points, {0, 1, 2, 3, 4, 5}},
        {1, Topology::lines, {0, 1, 2, 3, 4, 5}},
        {2, Topology::lines, {0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 0}},
        {3, Topology::lines, {0, 1, 1, 2, 2, 3, 3, 4, 4, 5}},
        {4, Topology::triangles, {0, 1, 2, 3, 4, 5}},
        {5, Topology::triangles, {0, 1, 2, 1, 3, 2, 2, 3, 4, 3, 5, 4}},
        {6, Topology::triangles, {1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, 0}},
    }));
    GltfFile file;
    const std::string positions =
        file.floats({0, 0, 0, 1, 1, 0, 2, 4, 0, 3, 9, 0, 4, 16, 0, 5, 25, 0}, "VEC3");
    file.draw("'attributes':{'POSITION':" + positions + "},'mode':" + std::to_string(mode));

    const Mesh mesh = file.load()->parts.at(0).mesh;
    Corners corners;
    for (const glm::vec3& corner : corners_of(mesh)) corners.push_back(int(corner.x));
    CHECK(mesh.topology() == topology);
    CHECK(corners == expected);
}

TEST_CASE("indices of each width mean the same") {
    GltfFile file;
    const std::string attributes = "'attributes':{" + file.triangle() + "},'indices':";
    file.draw(attributes + file.accessor<std::uint8_t>({2, 0, 1}, unsigned_byte, "SCALAR"));
    file.draw(attributes + file.accessor<std::uint16_t>({2, 0, 1}, unsigned_short, "SCALAR"));
    file.draw(attributes + file.accessor<std::uint32_t>({2, 0, 1}, unsigned_int, "SCALAR"));
    const auto model = file.load();
    REQUIRE(model->parts.size() == 3);
    for (const Part& part : model->parts)
        CHECK(corners_of(part.mesh) == std::vector<glm::vec3>{{0, 1, 0}, {0, 0, 0}, {1, 0, 0}});
}

TEST_CASE("integer attributes are scaled only if they are normalized") {
    GltfFile file;
    const std::string normalized = ",'normalized':true";
    const std::string position = file.accessor<std::int16_t>({-300, 2, 7}, signed_short, "VEC3");
    const std::string normal = file.accessor<std::int8_t>({-128, 0, 127}, signed_byte, "VEC3", normalized);
    const std::string uv = file.accessor<std::uint16_t>({65535, 0}, unsigned_short, "VEC2", normalized);
    const std::string color = file.accessor<std::uint8_t>({255, 51, 0}, unsigned_byte, "VEC3", normalized);
    file.set("extensionsRequired", "['KHR_mesh_quantization']");
    file.draw("'mode':0,'attributes':{'POSITION':" + position + ",'NORMAL':" + normal +
              ",'TEXCOORD_1':" + uv + ",'COLOR_0':" + color + "}");

    const Mesh mesh = file.load()->parts.at(0).mesh;
    CHECK(mesh.positions()[0] == glm::vec3(-300, 2, 7));
    CHECK(mesh.normals()[0] == glm::vec3(-1, 0, 1));
    CHECK(mesh.second_uvs()[0] == glm::vec2(1, 0));
    CHECK(mesh.colors()[0] == glm::vec4(1, 0.2f, 0, 1));
}

TEST_CASE("interleaved attributes need no padding after their last element") {
    GltfFile file;
    const std::string view =
        ",'bufferView':" + file.view<float>({1, 2, 3, 10, 20, -1, 4, 5, 6, 30, 40}, ",'byteStride':24");
    const std::string positions = file.describe(2, float32, "VEC3", view);
    const std::string uvs = file.describe(2, float32, "VEC2", view + ",'byteOffset':12.0");
    file.draw("'mode':1,'attributes':{'POSITION':" + positions + ",'TEXCOORD_0':" + uvs + "}");

    const Mesh mesh = file.load()->parts.at(0).mesh;
    CHECK(copy_of(mesh.positions()) == std::vector<glm::vec3>{{1, 2, 3}, {4, 5, 6}});
    CHECK(copy_of(mesh.uvs()) == std::vector<glm::vec2>{{10, 20}, {30, 40}});
}

TEST_CASE("sparse values replace those of a view, or zeros") {
    GltfFile file;
    const std::string places =
        ",'sparse':{'count':1,'indices':{'componentType':5121,'bufferView':" + file.view<std::uint8_t>({1}) +
        "},'values':{'bufferView':";
    const std::string positions = file.accessor<float>({1, 1, 1, 2, 2, 2}, float32, "VEC3",
                                                       places + file.view<float>({7, 8, 9}) + "}}");
    const std::string indices =
        file.describe(2, unsigned_short, "SCALAR", places + file.view<std::uint16_t>({1}) + "}}");
    file.draw("'mode':1,'attributes':{'POSITION':" + positions + "},'indices':" + indices);
    CHECK(corners_of(file.load()->parts.at(0).mesh) == std::vector<glm::vec3>{{1, 1, 1}, {7, 8, 9}});
}

TEST_CASE("without normals, faces that share vertices are still flat") {
    GltfFile file;
    const std::string positions = file.floats({0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1}, "VEC3");
    const std::string tangents = file.floats(std::vector<float>(16, 1), "VEC4");
    file.draw("'attributes':{'POSITION':" + positions + ",'TANGENT':" + tangents +
              "},'indices':" + file.accessor<std::uint8_t>({0, 1, 2, 0, 2, 3}, unsigned_byte, "SCALAR"));

    const Mesh mesh = file.load()->parts.at(0).mesh;
    for (std::size_t corner = 0; corner < 6; ++corner) {
        CHECK(mesh.normals()[mesh.indices()[corner]] ==
              (corner < 3 ? glm::vec3(0, 0, 1) : glm::vec3(1, 0, 0)));
    }
    CHECK(mesh.tangents().empty());
}

TEST_CASE("a heavy primitive without normals is faceted, and keeps sharing its vertices") {
    GltfFile file;
    std::vector<std::uint8_t> indices(3 << 16);
    for (std::size_t i = 0; i < indices.size(); ++i) indices[i] = std::uint8_t(i % 3);
    file.draw("'attributes':{" + file.triangle() +
              "},'indices':" + file.accessor<std::uint8_t>(indices, unsigned_byte, "SCALAR"));
    const Mesh mesh = file.load()->parts.at(0).mesh;
    CHECK(mesh.is_faceted());
    CHECK(mesh.vertex_count() == 3);
}

TEST_CASE("normals that are zero or not finite are replaced, and the rest are kept") {
    GltfFile file;
    const std::string normals =
        file.floats({0, 0, 0, std::numeric_limits<float>::quiet_NaN(), 0, 0, 1, 0, 0}, "VEC3");
    file.draw("'attributes':{" + file.triangle() + ",'NORMAL':" + normals + "}");
    CHECK(copy_of(file.load()->parts.at(0).mesh.normals()) ==
          std::vector<glm::vec3>{{0, 0, 1}, {0, 0, 1}, {1, 0, 0}});
}

TEST_CASE("a position that is not finite gets a warning") {
    GltfFile file;
    const std::string positions =
        file.floats({1, 2, 3, 0, std::numeric_limits<float>::infinity(), 0}, "VEC3");
    file.draw("'mode':0,'attributes':{'POSITION':" + positions + "}");
    CHECK(file.load()->parts.at(0).mesh.bounds() == Bounds{{1, 2, 3}, {1, 2, 3}});
    CHECK_THAT(file.warnings.at(0), ContainsSubstring("infinite"));
}

TEST_CASE("a primitive copies only the vertices that it uses") {
    GltfFile file;
    std::vector<float> numbers(3000);
    for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = float(i);
    const std::string all = file.floats(numbers, "VEC3");
    file.draw("'attributes':{'POSITION':" + all + ",'NORMAL':" + all + "},'indices':" +
              file.accessor<std::uint16_t>({900, 5, 70, 5, 900, 71}, unsigned_short, "SCALAR"));

    const Mesh mesh = file.load()->parts.at(0).mesh;
    CHECK(mesh.vertex_count() == 4);
    std::vector<float> xs;
    for (const glm::vec3& corner : corners_of(mesh)) xs.push_back(corner.x);
    CHECK(xs == std::vector<float>{2700, 15, 210, 15, 2700, 213});
    CHECK(copy_of(mesh.normals()) == copy_of(mesh.positions()));
}

TEST_CASE("a primitive that is repeated with another material shares its arrays") {
    GltfFile file;
    const std::string attributes = "'attributes':{" + file.triangle() + "},'material':";
    file.draw(attributes + file.add("materials", "'name':'a'"));
    file.draw(attributes + file.add("materials", "'name':'b'"));
    const auto model = file.load();
    CHECK(model->parts.at(0).mesh.positions().data() == model->parts.at(1).mesh.positions().data());
    CHECK(model->materials.at(model->parts.at(1).material).name == "b");
}

TEST_CASE("an incomplete triangle is left out with a warning, and a primitive without positions is skipped") {
    GltfFile file;
    file.draw("'attributes':{" + file.triangle() +
              "},'indices':" + file.accessor<std::uint8_t>({0, 1, 2, 0}, unsigned_byte, "SCALAR"));
    file.draw("'attributes':{}");
    const auto model = file.load();
    REQUIRE(model->parts.size() == 1);
    CHECK(model->parts[0].mesh.primitive_count() == 1);
    CHECK_THAT(file.warnings.at(0), ContainsSubstring("incomplete"));
}

TEST_CASE("a stride that is not a multiple of 4 is read") {
    GltfFile file;
    const std::vector<glm::vec3> corners{{1, 2, 3}, {4, 5, 6}, {7, 8, 0}};
    std::vector<char> bytes(3 * 14);
    for (int i = 0; i < 3; ++i) std::memcpy(&bytes[i * 14], &corners[i], sizeof(glm::vec3));
    const std::string view = file.view(bytes, ",'byteStride':14");
    file.draw("'attributes':{'POSITION':" + file.describe(3, float32, "VEC3", ",'bufferView':" + view) + "}");
    CHECK(corners_of(file.load()->parts.at(0).mesh) == corners);
}

TEST_CASE("vertex colours are clamped") {
    GltfFile file;
    const std::string colors = file.floats({4, -1, 0.5f, 4, -1, 0.5f, 4, NAN, 0.5f}, "VEC3");
    file.draw("'attributes':{" + file.triangle() + ",'COLOR_0':" + colors + "}");
    CHECK(copy_of(file.load()->parts.at(0).mesh.colors()) == std::vector(3, glm::vec4(1, 0, 0.5f, 1)));
}

TEST_CASE("keyframes that are not numbers are left out, with a warning") {
    GltfFile file;
    file.draw("'attributes':{" + file.triangle() + "}");
    const std::string times = file.floats({0, 1, NAN, 3}, "SCALAR");
    const std::string values = file.floats({1, 1, 1, 2, NAN, 2, 3, 3, 3, 4, 4, 4}, "VEC3");
    file.add("animations",
             "'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}],'samplers':[{'input':" + times +
                 ",'output':" + values + "}]");
    const auto model = file.load();
    const auto& keys = model->clips.at(0).channels.at(0).keys;
    CHECK(keys->times == std::vector<float>{0, 3});
    CHECK(keys->values == std::vector<float>{1, 1, 1, 4, 4, 4});
    REQUIRE(file.warnings.size() == 1);
    CHECK_THAT(file.warnings[0], ContainsSubstring("keyframes"));
}

TEST_CASE("a large accessor serves several primitives") {
    GltfFile file;
    std::vector<float> numbers(3 * 90000);
    std::iota(numbers.begin(), numbers.end(), 0.0f);
    const std::string positions = file.floats(numbers, "VEC3");
    for (const std::uint32_t vertex : {0, 500, 89999}) {
        file.draw("'mode':0,'attributes':{'POSITION':" + positions +
                  "},'indices':" + file.accessor<std::uint32_t>({vertex}, unsigned_int, "SCALAR"));
    }
    const auto model = file.load();
    CHECK(corners_of(model->parts.at(1).mesh) == std::vector{glm::vec3(1500, 1501, 1502)});
    CHECK(corners_of(model->parts.at(2).mesh) == std::vector{glm::vec3(269997, 269998, 269999)});
}
