#include <glm/gtc/matrix_transform.hpp>
#include <tbb/task_arena.h>

#include <tessera/geometry/detail/meshlets.hpp>
#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>

#include "lanes/lane_values.hpp"

namespace tessera::testing {
namespace {

/// Twice the area long.
glm::dvec3 face_normal(const Mesh& mesh, std::size_t primitive) {
    const auto corner = [&](int i) {
        return glm::dvec3(mesh.positions()[mesh.indices()[3 * primitive + i]]);
    };
    return glm::cross(corner(1) - corner(0), corner(2) - corner(0));
}

bool is_inside_cone(const Mesh& mesh, std::size_t meshlet, std::size_t primitive) {
    const double sine = mesh.meshlets().cone_sines[meshlet];
    if (sine > 1) return true;
    const glm::dvec3 normal = face_normal(mesh, primitive);
    return glm::dot(normal, glm::dvec3(mesh.meshlets().cone_axes.point(meshlet))) >=
           (std::sqrt(1 - sine * sine) - 1e-5) * glm::length(normal);
}

/// Each primitive is in one meshlet, with its corners in order, and inside that meshlet's box and cone.
void check_meshlets(const Mesh& mesh) {
    const Meshlets& fitted = mesh.meshlets();
    const MeshletLayout& layout = *fitted.layout;
    const auto corners = std::size_t(mesh.topology());
    std::vector<int> times_seen(mesh.primitive_count());
    int oversized = 0;
    int wrong_corners = 0;
    int unbounded = 0;
    for (std::size_t m = 0; m < layout.meshlets.size(); ++m) {
        const Meshlet& meshlet = layout.meshlets[m];
        oversized += int{meshlet.vertex_count > Meshlet::max_vertices ||
                         meshlet.primitive_count > Meshlet::max_primitives};
        for (int i = 0; i < meshlet.primitive_count; ++i) {
            const std::size_t primitive = layout.primitive_at(meshlet.first_primitive + i);
            ++times_seen.at(primitive);
            unbounded += int{!is_inside_cone(mesh, m, primitive)};
            for (std::size_t corner = 0; corner < corners; ++corner) {
                const std::size_t at = meshlet.first_vertex +
                                       (layout.corners[meshlet.first_primitive + i] >> (8 * corner) & 255);
                const std::uint32_t index = mesh.indices()[primitive * corners + corner];
                const glm::vec3 position = mesh.positions()[index];
                wrong_corners += int{layout.vertices[at] != int(index) ||
                                     (layout.copies_positions && fitted.positions.point(at) != position)};
                const glm::vec3 offset = glm::abs(position - fitted.centers.point(m));
                unbounded += int{glm::any(glm::greaterThan(offset, fitted.half_sizes.point(m) + 1e-6f)) ||
                                 !mesh.bounds().contains({position, position})};
            }
        }
    }
    CHECK(std::ranges::count(times_seen, 1) == std::ssize(times_seen));
    CHECK(oversized == 0);
    CHECK(wrong_corners == 0);
    CHECK(unbounded == 0);
}

bool have_same_arrays(const Mesh& a, const Mesh& b) {
    return a.topology() == b.topology() && a.bounds() == b.bounds() &&
           std::ranges::equal(a.indices(), b.indices()) && std::ranges::equal(a.positions(), b.positions()) &&
           std::ranges::equal(a.normals(), b.normals()) && std::ranges::equal(a.uvs(), b.uvs());
}

}  // namespace

TEST_CASE("meshlets hold each primitive once and bound it, before and after its vertices move") {
    Random random(10);
    std::vector<MeshData> meshes = {make_box(), make_sphere(2, 100), make_torus()};
    for (const Topology topology : {Topology::points, Topology::lines, Topology::triangles}) {
        MeshData& soup = meshes.emplace_back(MeshData{.topology = topology});
        for (int i = 0; i < 500; ++i) soup.positions.push_back(random.point(-1, 1));
        for (int i = 0; i < 1800; ++i) soup.indices.push_back(random.integer(0, 499));
    }
    for (const MeshData& data : meshes) {
        for (const MeshUse use : {MeshUse::many_frames, MeshUse::one_frame}) {
            CAPTURE(data.indices.size(), int(data.topology), int(use));
            Mesh mesh(data, use);
            check_meshlets(mesh);
            std::vector<glm::vec3> moved = data.positions;
            for (glm::vec3& position : moved) position += random.point(-1, 1);
            mesh.set_positions(moved);
            check_meshlets(mesh);
        }
    }
}

TEST_CASE("an assigned mesh equals a new one, keeps its memory, and leaves its copies alone") {
    MeshData points{.positions = {{1, 2, 3}, {4, 5, 6}}, .topology = Topology::points};
    MeshData bare_sphere = make_sphere(2, 300);
    bare_sphere.normals.clear();
    Mesh mesh(make_torus());
    mesh.set_attribute(std::vector<float>(mesh.vertex_count()));
    const Mesh copy = mesh;
    for (const MeshData& data : {bare_sphere, make_box(), points, MeshData{}, make_torus()}) {
        mesh.assign(data, MeshUse::one_frame);
        check_meshlets(mesh);
        CHECK(have_same_arrays(mesh, Mesh(data)));
        CHECK(mesh.attribute<float>().empty());
        // Spare lanes run the vertex function on these too, so they must be vertices of the mesh.
        const std::vector<std::int32_t>& vertices = mesh.meshlets().layout->vertices;
        int strays = 0;
        for (std::size_t i = 0; i < vertices.size() && !data.positions.empty(); ++i)
            strays += int{mesh.meshlets().positions.point(i) != data.positions.at(vertices[i])};
        CHECK(strays == 0);
    }
    CHECK(have_same_arrays(copy, Mesh(make_torus())));
    check_meshlets(copy);

    const glm::vec3* memory = mesh.positions().data();
    mesh.assign(make_box());
    CHECK(mesh.positions().data() == memory);
    CHECK_THROWS_AS(mesh.assign({.positions = points.positions, .indices = {0, 1, 1}, .uvs = {{0, 0}}}),
                    Error);
    CHECK(have_same_arrays(mesh, Mesh(make_box())));
}

TEST_CASE("a deformed mesh has its own chosen arrays, and shares the rest") {
    MeshData data = make_torus();
    data.normals.clear();
    const Mesh rest(data);
    Mesh mesh(make_box());
    for (const float scale : {2.0f, -3.0f}) {
        for (glm::vec3& position : data.positions) position.y *= scale;
        mesh.assign_deformed(rest, {.positions = true}, [&](const VertexArrays& out) {
            CHECK(out.normals.empty());
            std::ranges::copy(data.positions, out.positions.begin());
        });
        check_meshlets(mesh);
        CHECK(have_same_arrays(mesh, Mesh(data)));
        CHECK(mesh.uvs().data() == rest.uvs().data());
    }
    mesh.assign_deformed(rest, {}, [](const VertexArrays& /*out*/) {});
    check_meshlets(mesh);
    CHECK(have_same_arrays(mesh, rest));
    CHECK_THROWS_AS(mesh.assign_deformed(mesh, {}, [](const VertexArrays& /*out*/) {}), Error);
}

TEST_CASE("generated normals do not depend on the number of threads") {
    MeshData data = make_sphere(1, 300);
    data.normals.clear();
    const auto made_on = [&](int threads) {
        return tbb::task_arena(threads).execute([&] { return Mesh(data); });
    };
    CHECK(have_same_arrays(made_on(1), made_on(5)));
}

TEST_CASE("shapes enclose their volume, with faces and normals outwards") {
    const auto check_volume = [](const MeshData& data, double expected) {
        const Mesh mesh(data);
        double volume = 0;
        int inward = 0;
        for (std::size_t i = 0; i < mesh.primitive_count(); ++i) {
            const std::uint32_t first = mesh.indices()[3 * i];
            volume += glm::dot(face_normal(mesh, i), glm::dvec3(mesh.positions()[first])) / 6;
            inward += int{glm::dot(face_normal(mesh, i), glm::dvec3(mesh.normals()[first])) < 0};
        }
        CHECK(volume == Approx(expected).epsilon(0.01));
        CHECK(inward == 0);
    };
    check_volume(make_box({1, 2, 3}), 6);
    check_volume(make_sphere(2), 4 * pi * 8 / 3);
    check_volume(make_torus(2, 0.5f), 2 * pi * pi * 2 * 0.25);
    CHECK(face_normal(Mesh(make_plane(3)), 0) == glm::dvec3(0, 9, 0));
    CHECK_THROWS_AS(make_plane(1, 0), Error);
    CHECK_THROWS_AS(make_sphere(1, 1 << 20), Error);
}

TEST_CASE("generated normals are weighted by area at any scale, and follow the vertices") {
    for (const float scale : {1e-20f, 1.0f, 1e20f}) {
        Mesh mesh({{{0, 0, 0}, {scale, 0, 0}, {0, 3 * scale, 0}, {0, 0, 4 * scale}}, {0, 1, 2, 0, 3, 1}});
        CHECK(difference(mesh.normals()[0], glm::dvec3(0, 0.8, 0.6)) < 1e-6);
        const Mesh copy = mesh;
        mesh.set_positions({{0, 0, 0}, {1, 0, 0}, {0, 4, 0}, {0, 0, 3}});
        CHECK(difference(mesh.normals()[0], glm::dvec3(0, 0.6, 0.8)) < 1e-6);
        CHECK(copy.bounds().max == glm::vec3(1, 3, 4) * scale);
    }
}

TEST_CASE("bounds leave out unused vertices and primitives that are not finite") {
    const Mesh mesh(
        {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {9, 9, 9}, {not_a_number, 0, 0}, {7, 7, 7}}, {0, 1, 2, 0, 3, 4}});
    CHECK(mesh.bounds() == Bounds{{0, 0, 0}, {1, 1, 0}});
    CHECK(Mesh(MeshData{}).bounds().empty());
    CHECK(mesh.bounds().transformed(make_transform({5, 0, 0}, {0, 0, 90})) == Bounds{{4, 0, 0}, {5, 1, 0}});
}

TEST_CASE("a mesh refuses arrays that do not fit together") {
    const std::vector<glm::vec3> three(3);
    CHECK_THROWS_WITH(Mesh({three, {0, 1, 3}}), ContainsSubstring("index 3"));
    CHECK_THROWS_WITH(Mesh({three, {0, 1}}), ContainsSubstring("multiple of 3"));
    CHECK_THROWS_WITH(Mesh({.positions = three, .uvs = {{0, 0}}}), ContainsSubstring("1 UVs"));
    Mesh mesh({three});
    CHECK_THROWS_AS(mesh.set_positions({}), Error);
    CHECK_THROWS_AS(mesh.set_attribute(std::vector<float>(4)), Error);
    CHECK(mesh.attribute<float>().empty());
}

TEST_CASE("make_transform scales, rotates about X, Y and Z, then translates") {
    glm::dmat4 expected = glm::translate(glm::dmat4(1), {1, 2, 3});
    expected = glm::rotate(expected, glm::radians(70.0), {0, 0, 1});
    expected = glm::rotate(expected, glm::radians(-50.0), {0, 1, 0});
    expected = glm::scale(glm::rotate(expected, glm::radians(20.0), {1, 0, 0}), {2, 3, -1});
    const glm::mat4 actual = make_transform({1, 2, 3}, {20, -50, 70}, {2, 3, -1});
    for (int column = 0; column < 4; ++column) CHECK(difference(actual[column], expected[column]) < 1e-6);
}

}  // namespace tessera::testing
