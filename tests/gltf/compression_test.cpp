#include <cstdint>

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "gltf_file.hpp"
#include "support/catch.hpp"

using namespace tessera;
using namespace tessera::test;

namespace {

const std::vector<glm::vec3> square{{0, 0, 0}, {4, 0, 0}, {4, 2, 0}, {0, 0, 0}, {4, 2, 0}, {0, 2, 0}};

/// Attribute 0 is the position, and attribute 1 a colour whose red is 255 where x is 4.
std::vector<char> draco_square(int method) {
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(2);
    const int position = builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    const int color = builder.AddAttribute(draco::GeometryAttribute::COLOR, 4, draco::DT_UINT8);
    for (std::size_t face = 0; face < 2; ++face) {
        const glm::vec3* corner = &square[face * 3];
        std::array<Rgba8, 3> colors{};
        for (int i = 0; i < 3; ++i) colors[i] = {corner[i].x > 0 ? 255 : 0, 0, 0, 255};
        const draco::FaceIndex index{std::uint32_t(face)};
        builder.SetAttributeValuesForFace(position, index, corner, corner + 1, corner + 2);
        builder.SetAttributeValuesForFace(color, index, colors.data(), &colors[1], &colors[2]);
    }
    draco::Encoder encoder;
    encoder.SetEncodingMethod(method);
    draco::EncoderBuffer buffer;
    REQUIRE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
    return *buffer.buffer();
}

void draw_draco(GltfFile& file, const std::vector<char>& stream) {
    file.set("extensionsRequired", "['KHR_draco_mesh_compression']");
    file.describe(4, float32, "VEC3");
    file.describe(4, unsigned_byte, "VEC4", ",'normalized':true");
    file.describe(6, unsigned_short, "SCALAR");
    file.draw(
        "'attributes':{'POSITION':0,'COLOR_0':1},'indices':2,'extensions':{'KHR_draco_mesh_compression':{"
        "'attributes':{'POSITION':0,'COLOR_0':1},'bufferView':" +
        file.view(stream) + "}}");
}

/// The view's own buffer has no data, as in a file that requires the extension.
std::string meshopt_view(GltfFile& file, const std::vector<unsigned char>& stream, const std::string& layout,
                         const std::string& prefix = "EXT") {
    return ",'bufferView':" +
           file.add("bufferViews", "'buffer':1,'byteLength':72,'extensions':{'" + prefix +
                                       "_meshopt_compression':{" +
                                       file.store(std::as_bytes(std::span(stream))) + "," + layout + "}}");
}

}  // namespace

TEST_CASE("Draco meshes keep their faces and attributes") {
    GltfFile file;
    draw_draco(file,
               draco_square(GENERATE(draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING)));
    const Mesh mesh = file.load()->parts.at(0).mesh;
    CHECK(mesh.primitive_count() == 2);
    CHECK(mesh.bounds() == Bounds{{0, 0, 0}, {4, 2, 0}});
    for (std::size_t vertex = 0; vertex < mesh.vertex_count(); ++vertex) {
        CHECK(mesh.normals()[vertex] == glm::vec3(0, 0, 1));
        CHECK(mesh.colors()[vertex] == glm::vec4(mesh.positions()[vertex].x / 4, 0, 0, 1));
    }
}

TEST_CASE("Draco data that is cut short or claims too much is refused") {
    GltfFile file;
    std::vector<char> stream = draco_square(draco::MESH_EDGEBREAKER_ENCODING);
    std::string cause = "Draco data is damaged";
    SECTION("cut short") { stream.resize(stream.size() / 2); }
    SECTION("too much") {
        constexpr int vertex_count_offset = 12;
        stream.insert(stream.begin() + vertex_count_offset, 4, char(0xff));
        cause = "limit";
    }
    draw_draco(file, stream);
    CHECK_THROWS_WITH(file.load(), ContainsSubstring(cause));
}

TEST_CASE("meshopt views are decompressed and unfiltered") {
    std::vector<glm::vec3> filtered(square.size());
    meshopt_encodeFilterExp(filtered.data(), square.size(), sizeof(glm::vec3), 16, &square[0].x
#if MESHOPTIMIZER_VERSION >= 200
                            ,
                            meshopt_EncodeExpSeparate
#endif
    );
    meshopt_encodeVertexVersion(0);
    std::vector<unsigned char> vertices(meshopt_encodeVertexBufferBound(square.size(), sizeof(glm::vec3)));
    vertices.resize(meshopt_encodeVertexBuffer(vertices.data(), vertices.size(), filtered.data(),
                                               square.size(), sizeof(glm::vec3)));

    const std::vector<unsigned> in_order{0, 1, 2, 3, 4, 5};
    const std::string mode = GENERATE("TRIANGLES", "INDICES");
    std::vector<unsigned char> indices(256);
    indices.resize(mode == "TRIANGLES"
                       ? meshopt_encodeIndexBuffer(indices.data(), indices.size(), in_order.data(), 6)
                       : meshopt_encodeIndexSequence(indices.data(), indices.size(), in_order.data(), 6));

    GltfFile file;
    const auto load = [&](const std::string& vertex_layout) {
        file.describe(6, float32, "VEC3",
                      meshopt_view(file, vertices, "'mode':'ATTRIBUTES','count':6," + vertex_layout));
        file.describe(6, unsigned_short, "SCALAR",
                      meshopt_view(file, indices, "'mode':'" + mode + "','count':6,'byteStride':2"));
        file.draw("'attributes':{'POSITION':0},'indices':1");
        const std::size_t stored = (vertices.size() + 3) / 4 * 4 + indices.size();
        file.set("buffers", "[{'byteLength':" + std::to_string(stored) + "},{'byteLength':72}]");
        return file.load();
    };
    SECTION("as written") {
        CHECK(corners_of(load("'byteStride':12,'filter':'EXPONENTIAL'")->parts.at(0).mesh) == square);
    }
    SECTION("with a filter that does not suit the stride") {
        CHECK_THROWS_WITH(load("'byteStride':12,'filter':'QUATERNION'"), ContainsSubstring("cannot hold"));
    }
    SECTION("with the wrong stride") {
        CHECK_THROWS_WITH(load("'byteStride':64"), ContainsSubstring("damaged"));
    }
}

TEST_CASE("version 1 of meshopt's attributes, and its colour filter, decode as meshoptimizer decodes them") {
    // See make_meshopt_fixtures.mjs.
    const auto model =
        load_model(TESSERA_SOURCE_DIR "/tests/fuzz/seeds/gltf/meshopt-1.glb", {.strict = true});
    const std::size_t first = GENERATE(0, 2);
    const Mesh &found = model->parts.at(first).mesh, &expected = model->parts.at(first + 1).mesh;
    CHECK(copy_of(found.positions()) == copy_of(expected.positions()));
    CHECK(copy_of(found.uvs()) == copy_of(expected.uvs()));
    // The extension allows a filter to be one step off.
    const float step = first == 0 ? 1 / 255.0f : 1 / 65535.0f;
    for (std::size_t vertex = 0; vertex < expected.vertex_count(); ++vertex) {
        const glm::vec4 error = glm::abs(found.color(vertex) - expected.color(vertex));
        REQUIRE(std::max({error.r, error.g, error.b, error.a}) < 1.1f * step);
    }
}

TEST_CASE("a meshopt stream of version 1 is refused if it is damaged or claims too much") {
    // Three elements of 12 bytes. Their first bytes change by 1, 2 and 3, stored whole; the rest by nothing.
    std::vector<unsigned char> stream{0xa1, 0b10101011, 0b10101010, 0b10101010, 2, 4, 6};
    stream.resize(stream.size() + 24);
    std::string layout = "'count':3";
    std::string cause = "damaged";
    SECTION("not at all") { cause = ""; }
    SECTION("cut short") { stream.resize(GENERATE(range(1, 31))); }
    SECTION("with bytes left over") { stream.push_back(0); }
    SECTION("with a mode that does not exist") { stream.back() = std::uint8_t(GENERATE(3, 0x10, 0x11)); }
    SECTION("with groups that run past its end") { std::fill_n(stream.begin() + 1, 6, 0x55); }
    SECTION("with more elements than it holds") { layout = "'count':100000"; }
    SECTION("with more elements than the limit") {
        layout = "'count':2000000000";
        cause = "limit";
    }
    SECTION("with colours of the wrong size") {
        layout += ",'filter':'COLOR'";
        cause = "cannot hold";
    }
    GltfFile file;
    const std::string view =
        meshopt_view(file, stream, "'mode':'ATTRIBUTES','byteStride':12," + layout, "KHR");
    file.draw("'mode':0,'attributes':{'POSITION':" + file.describe(3, unsigned_int, "VEC3", view) + "}");
    file.set("buffers", "[{'byteLength':" + std::to_string(stream.size()) + "},{'byteLength':72}]");
    if (cause.empty()) {
        CHECK(corners_of(file.load()->parts.at(0).mesh) ==
              std::vector<glm::vec3>{{1, 0, 0}, {3, 0, 0}, {6, 0, 0}});
    } else {
        CHECK_THROWS_WITH(file.load(), ContainsSubstring(cause));
    }
}
