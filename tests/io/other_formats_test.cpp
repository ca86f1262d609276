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
