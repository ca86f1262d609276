#include "sample_files.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <span>
#include <sstream>

#include <glm/geometric.hpp>

#include <tessera/geometry/mesh.hpp>
#include <tessera/io/write_file.hpp>

namespace tessera::bench {
namespace {

MeshData knobbly_torus(std::size_t triangles) {
    const auto cells = std::uint32_t(std::lround(std::sqrt(double(triangles) / 2)));
    MeshData mesh;
    for (std::uint32_t j = 0; j <= cells; ++j) {
        for (std::uint32_t i = 0; i <= cells; ++i) {
            const glm::vec2 uv = glm::vec2(i, j) / float(cells);
            const glm::vec2 angle = uv * (2 * std::numbers::pi_v<float>);
            const glm::vec3 outward(std::cos(angle.x), 0, -std::sin(angle.x));
            const glm::vec3 normal = outward * std::cos(angle.y) + glm::vec3(0, std::sin(angle.y), 0);
            mesh.positions.push_back(
                outward + normal * (0.4f + 0.02f * std::sin(24 * angle.x) * std::sin(9 * angle.y)));
            mesh.normals.push_back(normal);
            mesh.uvs.push_back(uv);
            const std::uint32_t here = j * (cells + 1) + i;
            const std::uint32_t above = here + cells + 1;
            if (i < cells && j < cells)
                mesh.indices.insert(mesh.indices.end(), {here, here + 1, above + 1, here, above + 1, above});
        }
    }
    return mesh;
}

/// Six decimals, as most exporters write.
template <int size>
std::string words(const glm::vec<size, float>& vector) {
    std::string text;
    for (int i = 0; i < size; ++i) {
        std::array<char, 32> digits{};
        if (i > 0) text += ' ';
        text.append(digits.data(),
                    std::to_chars(digits.begin(), digits.end(), vector[i], std::chars_format::fixed, 6).ptr);
    }
    return text;
}

template <class T>
std::string raw(const T& value) {
    return {reinterpret_cast<const char*>(&value), sizeof value};
}

template <class T>
std::string raw(const std::vector<T>& values) {
    return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

std::string obj_file(const MeshData& mesh, bool has_attributes) {
    std::string file;
    for (const glm::vec3& position : mesh.positions) file += "v " + words(position) + '\n';
    if (has_attributes) {
        for (const glm::vec2& uv : mesh.uvs) file += "vt " + words(uv) + '\n';
        for (const glm::vec3& normal : mesh.normals) file += "vn " + words(normal) + '\n';
    }
    for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
        const std::string index = std::to_string(mesh.indices[i] + 1);
        file.append(i % 3 == 0 ? "f " : " ").append(index);
        if (has_attributes) file.append("/").append(index).append("/").append(index);
        if (i % 3 == 2) file += '\n';
    }
    return file;
}

std::string stl_file(const MeshData& mesh, bool is_text) {
    std::string file =
        is_text ? "solid torus\n" : std::string(80, ' ') + raw(std::uint32_t(mesh.indices.size() / 3));
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto corner = [&](std::size_t k) { return mesh.positions[mesh.indices[i + k]]; };
        const glm::vec3 normal = glm::normalize(glm::cross(corner(1) - corner(0), corner(2) - corner(0)));
        file += is_text ? "facet normal " + words(normal) + "\n outer loop\n" : raw(normal);
        for (std::size_t k = 0; k < 3; ++k)
            file += is_text ? "  vertex " + words(corner(k)) + '\n' : raw(corner(k));
        file += is_text ? " endloop\nendfacet\n" : raw(std::uint16_t{0});
    }
    if (is_text) file += "endsolid torus\n";
    return file;
}

std::string ply_file(const MeshData& mesh, bool is_text) {
    std::string file = is_text ? "ply\nformat ascii 1.0\n" : "ply\nformat binary_little_endian 1.0\n";
    file += "element vertex " + std::to_string(mesh.positions.size()) + '\n';
    for (const char* name : {"x", "y", "z", "nx", "ny", "nz"})
        file.append("property float ").append(name) += '\n';
    file += "element face " + std::to_string(mesh.indices.size() / 3) + '\n';
    file += "property list uchar int vertex_indices\nend_header\n";
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        file += is_text ? words(mesh.positions[i]) + ' ' + words(mesh.normals[i]) + '\n'
                        : raw(mesh.positions[i]) + raw(mesh.normals[i]);
    }
    for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
        if (i % 3 == 0) file += is_text ? "3 " : "\3";
        file += is_text ? std::to_string(mesh.indices[i]) + (i % 3 == 2 ? '\n' : ' ') : raw(mesh.indices[i]);
    }
    return file;
}

std::string gltf_buffer(const MeshData& mesh) {
    return raw(mesh.positions) + raw(mesh.normals) + raw(mesh.uvs) + raw(mesh.indices);
}

std::string gltf_json(const MeshData& mesh, const std::string& uri_member) {
    const std::size_t count = mesh.positions.size();
    const std::size_t vertex_bytes = 32 * count;
    std::ostringstream json;
    json
        << R"({"asset":{"version":"2.0"},"scenes":[{"nodes":[0]}],"nodes":[{"mesh":0}],)"
        << R"("meshes":[{"primitives":[{"attributes":{"POSITION":0,"NORMAL":1,"TEXCOORD_0":2},"indices":3}]}],)"
        << R"("buffers":[{)" << uri_member << R"("byteLength":)" << vertex_bytes + 4 * mesh.indices.size()
        << "}],"
        << R"("bufferViews":[{"buffer":0,"byteLength":)" << 12 * count << "},"
        << R"({"buffer":0,"byteOffset":)" << 12 * count << R"(,"byteLength":)" << 12 * count << "},"
        << R"({"buffer":0,"byteOffset":)" << 24 * count << R"(,"byteLength":)" << 8 * count << "},"
        << R"({"buffer":0,"byteOffset":)" << vertex_bytes << R"(,"byteLength":)" << 4 * mesh.indices.size()
        << "}],"
        << R"("accessors":[{"bufferView":0,"componentType":5126,"type":"VEC3","min":[-2,-1,-2],"max":[2,1,2],"count":)"
        << count << "},"
        << R"({"bufferView":1,"componentType":5126,"type":"VEC3","count":)" << count << "},"
        << R"({"bufferView":2,"componentType":5126,"type":"VEC2","count":)" << count << "},"
        << R"({"bufferView":3,"componentType":5125,"type":"SCALAR","count":)" << mesh.indices.size() << "}]}";
    return json.str();
}

std::string glb_file(const MeshData& mesh) {
    std::string json = gltf_json(mesh, "");
    json.resize((json.size() + 3) / 4 * 4, ' ');
    const std::string buffer = gltf_buffer(mesh);
    const std::string chunks = raw(std::uint32_t(json.size())) + "JSON" + json +
                               raw(std::uint32_t(buffer.size())) + std::string("BIN\0", 4) + buffer;
    return "glTF" + raw(std::uint32_t{2}) + raw(std::uint32_t(12 + chunks.size())) + chunks;
}

}  // namespace

std::vector<SampleFile> write_sample_files(const std::filesystem::path& folder, std::size_t triangles) {
    const MeshData mesh = knobbly_torus(triangles);
    std::vector<SampleFile> files;
    const auto add = [&](const char* label, const char* name, const std::string& content) {
        write_file(folder / name, std::as_bytes(std::span(content)));
        files.push_back({label, folder / name});
    };
    add("OBJ, normals and UVs", "full.obj", obj_file(mesh, true));
    add("OBJ, positions only", "bare.obj", obj_file(mesh, false));
    add("STL, binary", "binary.stl", stl_file(mesh, false));
    add("STL, text", "text.stl", stl_file(mesh, true));
    add("PLY, binary", "binary.ply", ply_file(mesh, false));
    add("PLY, text", "text.ply", ply_file(mesh, true));
    const std::string buffer = gltf_buffer(mesh);
    write_file(folder / "torus.bin", std::as_bytes(std::span(buffer)));
    add("glTF", "torus.gltf", gltf_json(mesh, R"("uri":"torus.bin",)"));
    add("GLB", "torus.glb", glb_file(mesh));
    return files;
}

}  // namespace tessera::bench
