#include "uploads.hpp"

#include <glm/geometric.hpp>

#include <tessera/error.hpp>

#include "bench/texture_image.hpp"
#include "glsl.hpp"

namespace tessera::bench::gl {
namespace {

/// Averaged at each vertex. Bitangents point up the image.
std::vector<glm::vec4> make_tangents(const Mesh& mesh) {
    std::vector<glm::vec3> along_u(mesh.vertex_count(), glm::vec3(1e-20f));
    std::vector<glm::vec3> upwards(mesh.vertex_count(), glm::vec3(0));
    for (std::size_t first = 0; first < mesh.indices().size() && !mesh.uvs().empty(); first += 3) {
        const std::span<const std::uint32_t> corners = mesh.indices().subspan(first, 3);
        const auto edge = [&](auto values, int corner) {
            return values[corners[corner]] - values[corners[0]];
        };
        const glm::vec3 p1 = edge(mesh.positions(), 1);
        const glm::vec3 p2 = edge(mesh.positions(), 2);
        const glm::vec2 uv1 = edge(mesh.uvs(), 1);
        const glm::vec2 uv2 = edge(mesh.uvs(), 2);
        const float orientation = uv1.x * uv2.y < uv2.x * uv1.y ? -1 : 1;
        for (const std::uint32_t corner : corners) {
            along_u[corner] += (p1 * uv2.y - p2 * uv1.y) * orientation;
            upwards[corner] += (p1 * uv2.x - p2 * uv1.x) * orientation;
        }
    }
    std::vector<glm::vec4> tangents(mesh.vertex_count());
    for (std::size_t i = 0; i < tangents.size(); ++i) {
        const glm::vec3 tangent = glm::normalize(glm::dvec3(along_u[i]));
        tangents[i] = {tangent, glm::dot(glm::cross(mesh.normals()[i], tangent), upwards[i]) < 0 ? -1 : 1};
    }
    return tangents;
}

}  // namespace

GLuint upload_texture(const Texture& texture) {
    const bool is_color = texture.format() == PixelFormat::rgba15;
    GLuint name = 0;
    glCreateTextures(GL_TEXTURE_2D, 1, &name);
    glTextureStorage2D(name, texture.levels(), is_color ? GL_SRGB8_ALPHA8 : GL_RGBA8, texture.width(),
                       texture.height());
    for (int level = 0; level < texture.levels(); ++level) {
        const Image bytes = eight_bit_image(texture, level);
        glTextureSubImage2D(name, level, 0, 0, bytes.width(), bytes.height(), GL_RGBA, GL_UNSIGNED_BYTE,
                            bytes.pixels<Rgba8>().data());
    }
    return name;
}

GLuint upload_sampler(const Sampler& sampler) {
    constexpr std::array<GLint, 4> wraps{GL_REPEAT, GL_CLAMP_TO_EDGE, GL_MIRRORED_REPEAT, GL_CLAMP_TO_BORDER};
    constexpr std::array<std::array<GLint, 2>, 3> filters{
        {{GL_NEAREST, GL_LINEAR},
         {GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST},
         {GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR}}};
    if (sampler.anisotropy > 1) throw Error("anisotropic filtering");
    GLuint name = 0;
    glCreateSamplers(1, &name);
    glSamplerParameteri(name, GL_TEXTURE_MAG_FILTER, filters[0][int(sampler.magnify)]);
    glSamplerParameteri(name, GL_TEXTURE_MIN_FILTER, filters[int(sampler.mip)][int(sampler.minify)]);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_S, wraps[int(sampler.wrap_u)]);
    glSamplerParameteri(name, GL_TEXTURE_WRAP_T, wraps[int(sampler.wrap_v)]);
    glSamplerParameterfv(name, GL_TEXTURE_BORDER_COLOR, &sampler.border.x);
    return name;
}

GlMesh::GlMesh(const Mesh& mesh, bool wants_tangents, std::span<const JointWeights> weights)
    : wants_tangents_(wants_tangents), weights_(weights) {
    glCreateVertexArrays(1, &array_);
    glCreateBuffers(1, &vertices_);
    glCreateBuffers(1, &indices_);
    glVertexArrayElementBuffer(array_, indices_);
    replace(mesh);
}

void GlMesh::replace(const Mesh& given) {
    const Mesh& mesh = given.unfaceted();
    constexpr std::array<GLenum, 3> modes{GL_POINTS, GL_LINES, GL_TRIANGLES};
    mode_ = modes[int(mesh.topology()) - 1];
    index_count_ = GLsizei(mesh.indices().size());
    glNamedBufferData(indices_, GLsizeiptr(mesh.indices().size_bytes()), mesh.indices().data(),
                      GL_STATIC_DRAW);

    const std::vector<glm::vec4> made =
        wants_tangents_ && mesh.tangents().empty() ? make_tangents(mesh) : std::vector<glm::vec4>();
    // In the order of AttributeLocation.
    const std::array arrays{std::as_bytes(mesh.positions()),
                            std::as_bytes(mesh.normals()),
                            std::as_bytes(mesh.uvs()),
                            std::as_bytes(mesh.second_uvs()),
                            std::as_bytes(made.empty() ? mesh.tangents() : std::span(made)),
                            std::as_bytes(mesh.colors()),
                            std::as_bytes(weights_)};
    GLsizeiptr total = 0;
    for (const auto& bytes : arrays) total += std::ssize(bytes);
    glNamedBufferData(vertices_, total, nullptr, GL_STATIC_DRAW);

    GLintptr offset = 0;
    for (GLuint location = 0; location < arrays.size(); offset += std::ssize(arrays[location++])) {
        if (arrays[location].empty()) continue;
        const auto stride = GLsizei(arrays[location].size() / mesh.vertex_count());
        glNamedBufferSubData(vertices_, offset, std::ssize(arrays[location]), arrays[location].data());
        glVertexArrayVertexBuffer(array_, location, vertices_, offset, stride);
        glEnableVertexArrayAttrib(array_, location);
        if (location != at_joints)
            glVertexArrayAttribFormat(array_, location, stride / 4, GL_FLOAT, GL_FALSE, 0);
    }
    if (weights_.empty()) return;
    glVertexArrayAttribIFormat(array_, at_joints, 4, GL_UNSIGNED_SHORT, 0);
    glVertexArrayAttribFormat(array_, at_weights, 4, GL_FLOAT, GL_FALSE, offsetof(JointWeights, weights));
    glVertexArrayAttribBinding(array_, at_weights, at_joints);
    glEnableVertexArrayAttrib(array_, at_weights);
}

void GlMesh::set_instances(std::span<const Instance> instances) {
    if (instances_ == 0) {
        glCreateBuffers(1, &instances_);
        glVertexArrayVertexBuffer(array_, at_instance, instances_, 0, sizeof(Instance));
        glVertexArrayBindingDivisor(array_, at_instance, 1);
        for (GLuint row = 0; row < 4; ++row) {
            glVertexArrayAttribFormat(array_, at_instance + row, 4, GL_FLOAT, GL_FALSE, row * 16);
            glVertexArrayAttribBinding(array_, at_instance + row, at_instance);
            glEnableVertexArrayAttrib(array_, at_instance + row);
        }
    }
    glNamedBufferData(instances_, GLsizeiptr(instances.size_bytes()), instances.data(), GL_STREAM_DRAW);
}

}  // namespace tessera::bench::gl
