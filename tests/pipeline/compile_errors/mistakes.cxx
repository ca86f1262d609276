// The usual mistakes in a shader. This must not compile: check.cmake looks for the advice that each one gets.
#include <tessera/pipeline/pipeline.hpp>

using namespace tessera;

Float branches_on_a_mask(Float x) {
    if (x < 0) return 0;
    return x;
}

Vec4 samples_without_derivatives(const Texture& texture, const Vec2& uv) { return sample(texture, uv); }

Vec3 branches_on_vectors(const Vec3& a, const Vec3& b) { return a < b ? a : b; }
Vec4 adds_two_sizes(const Vec3& a, const Vec4& b) { return a + b; }
Float dots_two_sizes(const Vec3& a, const glm::vec4& b) { return dot(a, b); }
auto crosses_in_the_plane(const Vec2& a) { return cross(a, a); }
auto moves_a_short_point(const glm::mat4& m, const Vec3& p) { return m * p; }
auto adds_a_vector_to_a_matrix(const Mat3& m, const Vec3& v) { return m + v; }
auto wants_integer_vectors(Int i) { return glm::ivec2(1, 2) + i; }
Float takes_a_remainder(Float x) { return x % 2; }
float wants_one_number(Float x) { return float(x); }
void adds_lanes_to_a_uniform(glm::vec3& sum, const Vec3& v) { sum += v; }
void adds_a_vector_to_a_scalar(Float& sum, const Vec3& v) { sum += v; }
Vec3 reads_past_the_end(const Vec2& v) { return v.xyz(); }
void assigns_to_a_swizzle(Vec3& v, const Vec2& p) { v.xy() = p; }
Float asks_the_neighbours(Float x) { return dFdx(x); }
Float measures_without_derivatives(Float x) { return fwidth(x); }

struct NotConst {
    using Varyings = NoVaryings;
    Vec3 vertex(const Vertex& in, Varyings&) const { return in.world_position(); }
    Vec4 fragment(const Fragment<Varyings>&) { return Vec4(1); }
};

struct PlainVarying {
    struct Varyings {
        float brightness;
    };
    Vec3 vertex(const Vertex& in, Varyings&) const { return in.world_position(); }
};

void draw(Pass& pass, const Mesh& mesh) {
    pass.draw(mesh, NotConst{});
    pass.draw(mesh, PlainVarying{});
}
