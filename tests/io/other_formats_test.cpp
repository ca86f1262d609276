// What only a program can do with archives and with assimp. tests/cli covers the formats themselves.
#include <atomic>
#include <csignal>
#include <thread>

#include <sys/wait.h>

#include "io/loading.hpp"
#include "support/stored_zip.hpp"

namespace tessera::test {
namespace {

std::shared_ptr<Model> parse_text(std::string_view text, const LoadOptions& options = {}) {
    return parse_model(std::as_bytes(std::span(text)), "upload", options);
}

TEST_CASE("A ZIP file in memory brings its own materials") {
    const std::string zip =
        stored_zip({{"top/a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n"},
                    {"top/A.MTL", "newmtl m\nKd 1 0 0\n"}});
    LoadOptions options;
    options.strict = true;
    CHECK(parse_text(zip, options)->materials.at(0).albedo == glm::vec3(1, 0, 0));
}

TEST_CASE("Members of a ZIP file that differ only in letter case are told apart") {
    const auto albedo_from = [](const std::string& library) {
        const std::string obj = "mtllib " + library + "\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n";
        const std::string zip = stored_zip(
            {{"a.obj", obj}, {"b.mtl", "newmtl m\nKd 1 0 0\n"}, {"B.mtl", "newmtl m\nKd 0 1 0\n"}});
        return parse_text(zip)->materials.at(0).albedo;
    };
    CHECK(albedo_from("b.mtl") == glm::vec3(1, 0, 0));
    CHECK(albedo_from("B.mtl") == glm::vec3(0, 1, 0));
    CHECK(albedo_from("B.MTL") == glm::vec3(1, 0, 0));
}

TEST_CASE("The slices in a 3MF file are no part of its meshes") {
    const std::string_view model = R"(<model><resources>
        <s:slicestack id="2"><s:slice ztop="1"><s:vertices><s:vertex x="5" y="5"/></s:vertices></s:slice></s:slicestack>
        <object id="1"><mesh><vertices>
        <vertex x="0" y="0" z="0"/><vertex x="1" y="0" z="0"/><vertex x="0" y="1" z="0"/>
        </vertices><triangles><triangle v1="0" v2="1" v3="2"/></triangles></mesh></object>
        </resources><build><item objectid="1"/></build></model>)";
    const auto loaded =
        parse_text(stored_zip({{"_rels/.rels", "<Relationships/>"}, {"3D/3dmodel.model", model}}));
    CHECK(triangle_area(loaded->parts.at(0).mesh, 0) == glm::vec3(0, 0, 0.5f));
}

#ifdef TESSERA_HAS_ASSIMP

constexpr std::string_view directx_square =
    "xof 0303txt 0032\nMesh {\n4;\n0;0;0;,\n1;0;0;,\n1;1;0;,\n0;1;0;;\n2;\n3;0,1,2;,\n3;0,2,3;;\n}\n";

TEST_CASE("Many threads may use assimp at once, and leave no process behind") {
    std::atomic<std::size_t> vertices = 0;
    std::atomic<int> refusals = 0;
    {
        std::vector<std::jthread> threads(8);
        for (std::jthread& thread : threads) {
            thread = std::jthread([&] {
                vertices += parse_text(directx_square)->parts.at(0).mesh.vertex_count();
                try {
                    parse_text(directx_square.substr(0, 40));
                } catch (const Error& error) {
                    refusals += int(error.kind() == ErrorKind::bad_file);
                }
            });
        }
    }
    CHECK(vertices == 8 * 4);  // assimp gives six, and the equal ones are joined.
    CHECK(refusals == 8);
    CHECK(::waitpid(-1, nullptr, WNOHANG) == -1);
}

TEST_CASE("assimp works for a program that ignores its children") {
    const auto earlier = std::signal(SIGCHLD, SIG_IGN);
    CHECK_NOTHROW(parse_text(directx_square));
    CHECK_THROWS_AS(parse_text(directx_square.substr(0, 40)), Error);
    std::signal(SIGCHLD, earlier);
}

#endif

}  // namespace
}  // namespace tessera::test
