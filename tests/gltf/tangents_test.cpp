#include <cmath>
#include <numbers>

#include <tessera/io/image_file.hpp>
#include <tessera/scene/counts.hpp>
#include <tessera/scene/stage.hpp>

#include "gltf_file.hpp"
#include "support/catch.hpp"

using namespace tessera;
using namespace tessera::test;

namespace {

std::vector<glm::vec4> corner_tangents(const Mesh& mesh) {
    REQUIRE(!mesh.tangents().empty());
    std::vector<glm::vec4> tangents;
    for (const std::uint32_t index : mesh.indices()) tangents.push_back(mesh.tangents()[index]);
    return tangents;
}

void check_tangents(const Mesh& mesh, const std::vector<glm::vec4>& expected) {
    const std::vector<glm::vec4> found = corner_tangents(mesh);
    REQUIRE(found.size() == expected.size());
    for (std::size_t corner = 0; corner < found.size(); ++corner) {
        INFO("corner " << corner);
        REQUIRE(glm::distance(found[corner], expected[corner]) < 2e-3f);
    }
}

/// A normal-mapped mesh without tangents.
struct Bumpy : GltfFile {
    void vertex(const glm::vec3& position, const glm::vec2& uv, const glm::vec3& normal = {0, 0, 1}) {
        positions.insert(positions.end(), {position.x, position.y, position.z});
        normals.insert(normals.end(), {normal.x, normal.y, normal.z});
        uvs.insert(uvs.end(), {uv.x, uv.y});
    }

    /// Two squares side by side, of which the left has the texture mirrored.
    void mirrored_squares() {
        for (const float y : {0.0f, 1.0f}) {
            for (const float x : {-1.0f, 0.0f, 1.0f}) vertex({x, y, 0}, {std::abs(x), 1 - y});
        }
        indices = {0, 1, 4, 0, 4, 3, 1, 2, 5, 1, 5, 4};
    }

    std::shared_ptr<Model> finish(const std::string& map = "", const std::string& attributes = "") {
        add("materials", "'normalTexture':{'index':" + texture({128, 128, 255, 255}) + map + "}");
        draw("'material':0,'indices':" + accessor(indices, unsigned_int, "SCALAR") +
             ",'attributes':{'POSITION':" + floats(positions, "VEC3") + ",'NORMAL':" +
             floats(normals, "VEC3") + ",'TEXCOORD_0':" + floats(uvs, "VEC2") + attributes + "}");
        return load();
    }

    std::vector<float> positions, normals, uvs;
    std::vector<std::uint32_t> indices;
};

std::vector<glm::vec4> two_squares(const glm::vec4& left, const glm::vec4& right) {
    std::vector tangents(6, left);
    tangents.resize(12, right);
    return tangents;
}

}  // namespace

TEST_CASE("generated tangents are those of an independent implementation of MikkTSpace") {
    // See make_meshopt_fixtures.mjs.
    const auto model = load_model(TESSERA_SOURCE_DIR "/tests/fuzz/seeds/gltf/tangents.glb");
    REQUIRE(model->parts.at(0).generated_tangents);
    CHECK(corners_of(model->parts[0].mesh) == corners_of(model->parts.at(1).mesh));
    check_tangents(model->parts[0].mesh, corner_tangents(model->parts[1].mesh));
}

TEST_CASE_METHOD(
    Bumpy, "the tangents of a tube run around it, at any scale, whether or not triangles share vertices") {
    constexpr int side = 40;  // Without sharing, it is several tasks' work.
    const float scale = GENERATE(1e-15f, 1.0f, 1e15f);
    const bool shares = GENERATE(false, true);
    const auto angle = [](int x) { return float(x) * std::numbers::pi_v<float> / side; };
    const auto add_vertex = [&](int x, int y) {
        const glm::vec3 normal(std::sin(angle(x)), 0, std::cos(angle(x)));
        vertex((normal + glm::vec3(0, float(y) / side, 0)) * scale, glm::vec2(x, -y) / float(side), normal);
    };
    for (int i = 0; shares && i < side * side; ++i) add_vertex(i % side, i / side);
    std::vector<glm::vec4> expected;
    for (int cell = 0; cell < side * (side - 1); ++cell) {
        if (cell % side == side - 1) continue;
        for (const int step : {0, 1, side + 1, 0, side + 1, side}) {
            const int at = cell + step;
            indices.push_back(shares ? at : std::uint32_t(indices.size()));
            if (!shares) add_vertex(at % side, at / side);
            expected.emplace_back(std::cos(angle(at % side)), 0, -std::sin(angle(at % side)), 1);
        }
    }
    check_tangents(finish()->parts.at(0).mesh, expected);
}

TEST_CASE_METHOD(Bumpy,
                 "a vertex on a mirror line is copied with all its attributes, and still counts once") {
    mirrored_squares();
    std::vector<std::uint8_t> joints(24);
    std::vector<float> weights(24);
    for (std::uint8_t i = 0; i < 6; ++i) joints[4 * std::size_t{i}] = i, weights[4 * std::size_t{i}] = 1;
    const auto model = finish("", ",'JOINTS_0':" + accessor(joints, unsigned_byte, "VEC4") +
                                      ",'WEIGHTS_0':" + floats(weights, "VEC4"));
    const Part& part = model->parts.at(0);
    check_tangents(part.mesh, two_squares({-1, 0, 0, -1}, {1, 0, 0, 1}));
    CHECK(part.mesh.vertex_count() == 8);
    for (std::size_t corner = 0; corner < indices.size(); ++corner)
        CHECK(part.joint_weights.at(0).at(part.mesh.indices()[corner]).joints[0] == indices[corner]);
    CHECK(count_scene({.objects = {{.model = model}}}).vertices == 6);
}

TEST_CASE_METHOD(Bumpy, "tangents follow the normal map's transform") {
    mirrored_squares();
    const auto model = [&](const std::string& transform) {
        return finish(",'extensions':{'KHR_texture_transform':{" + transform + "}}");
    };
    SECTION("a quarter turn") {
        check_tangents(model("'rotation':1.5707963")->parts.at(0).mesh,
                       two_squares({0, -1, 0, -1}, {0, -1, 0, 1}));
    }
    SECTION("a mirror") {
        check_tangents(model("'scale':[-2,3]")->parts.at(0).mesh, two_squares({1, 0, 0, 1}, {-1, 0, 0, -1}));
    }
    SECTION("a scale of zero") { CHECK(model("'scale':[0,1]")->parts.at(0).mesh.tangents().empty()); }
}

TEST_CASE_METHOD(Bumpy, "a scene that turns the maps draws without the generated tangents") {
    mirrored_squares();
    Scene scene{.objects = {{.model = finish()}}};
    const auto keeps_tangents = [&](const UvTransform& transform) {
        scene.objects[0].material.set(&Material::uv_transform, transform);
        const Stage stage(scene);
        return !stage.batches()[0].mesh->tangents().empty();
    };
    CHECK(keeps_tangents({.offset = {1, 2}, .scale = {3, 4}}));
    CHECK(!keeps_tangents({.rotate = 30}));
    CHECK(!keeps_tangents({.scale = {1, -1}}));
}

TEST_CASE_METHOD(Bumpy, "the middle of a fan of any size gets its tangent, whichever way it is wound") {
    const std::uint32_t count = GENERATE(63, 64, 65, 1500);
    const bool is_reversed = GENERATE(false, true);
    vertex({0, 0, 0}, {0, 0});
    for (std::uint32_t i = 0; i < count; ++i) {
        const float angle = 2 * std::numbers::pi_v<float> * float(i) / float(count);
        vertex({std::cos(angle), std::sin(angle), 0}, {std::cos(angle), -std::sin(angle)});
        indices.insert(indices.end(), {0, 1 + i, 1 + (i + 1) % count});
    }
    if (is_reversed) std::ranges::reverse(indices);
    const Mesh mesh = finish()->parts.at(0).mesh;
    check_tangents(mesh, std::vector(indices.size(), glm::vec4(1, 0, 0, 1)));
    CHECK(mesh.vertex_count() == count + 1);
}

TEST_CASE_METHOD(Bumpy,
                 "triangles with no area, or with numbers that are not finite, still get usable tangents") {
    mirrored_squares();
    const float odd = GENERATE(0.0f, NAN, INFINITY, 3e38f);
    SECTION("in all UVs") { std::ranges::fill(uvs, odd); }
    SECTION("in one UV") { uvs[2] = odd; }
    SECTION("in one position") { positions[0] = odd; }
    for (const glm::vec4& tangent : corner_tangents(finish()->parts.at(0).mesh)) {
        CHECK(std::abs(glm::length(glm::vec2(tangent)) - 1) < 1e-5f);
        CHECK(std::abs(tangent.w) == 1);
    }
}

TEST_CASE_METHOD(Bumpy, "a mirrored seam has the same tangents however heavy the rest of its mesh is") {
    mirrored_squares();
    indices.resize(3 * 300'000, 0);
    std::vector<glm::vec4> tangents = corner_tangents(finish()->parts.at(0).mesh);
    tangents.resize(12);
    const std::vector<glm::vec4> expected = two_squares({-1, 0, 0, -1}, {1, 0, 0, 1});
    for (std::size_t i = 0; i < expected.size(); ++i) CHECK(glm::distance(tangents[i], expected[i]) < 2e-3f);
}

TEST_CASE("an OBJ material with a normal map gets tangents too, and one without gets none") {
    GltfFile folder;
    save_png(Image(2, 2), folder.write("bumps.png", ""));
    folder.write("a.mtl", "newmtl bumpy\nnorm bumps.png\nnewmtl plain\n");
    const auto model = folder.load(
        folder.write("a.obj",
                     "mtllib a.mtl\nv -1 0 0\nv 0 0 0\nv 1 0 0\nv -1 1 0\nv 0 1 0\nv 1 1 0\nvt 0 0\nvt 1 "
                     "0\nvt 0 1\nvt 1 1\n"
                     "usemtl bumpy\nf 1/2 2/1 5/3 4/4\nf 2/1 3/2 6/4 5/3\nusemtl plain\nf 1/1 2/2 4/3\n"));
    check_tangents(model->parts.at(0).mesh, two_squares({-1, 0, 0, -1}, {1, 0, 0, 1}));
    CHECK(model->parts.at(1).mesh.tangents().empty());
}
