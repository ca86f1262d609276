// Tessera's meshes and textures as OpenGL objects.
#pragma once

#include <span>

#include <tessera/scene/model.hpp>

#include "context.hpp"

namespace tessera::bench::gl {

/// With its mipmaps. Colour becomes sRGB bytes again, which is what an OpenGL program would load.
GLuint upload_texture(const Texture& texture);
GLuint upload_sampler(const Sampler& sampler);

/// A vertex array, with all attributes in one buffer and the indices in another.
class GlMesh {
public:
    /// Tangents are made if they are wanted and the mesh has none.
    GlMesh(const Mesh& mesh, bool wants_tangents, std::span<const JointWeights> weights);

    /// For a mesh that is rebuilt in each frame.
    void replace(const Mesh& given);

    void bind() const { glBindVertexArray(array_); }
    /// The mesh must be bound.
    void draw(std::size_t instances = 1) const {
        glDrawElementsInstanced(mode_, index_count_, GL_UNSIGNED_INT, nullptr, GLsizei(instances));
    }

    struct Instance {
        glm::mat3x4 rows;
        glm::vec4 tint;
    };
    void set_instances(std::span<const Instance> instances);

private:
    GLuint array_ = 0;
    GLuint vertices_ = 0;
    GLuint indices_ = 0;
    GLuint instances_ = 0;
    GLenum mode_ = GL_TRIANGLES;
    GLsizei index_count_ = 0;
    bool wants_tangents_;
    std::span<const JointWeights> weights_;
};

}  // namespace tessera::bench::gl
