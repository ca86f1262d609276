// The usual mistakes in a shader. This must not compile: check.cmake looks for the advice that each one gets.
#include <tessera/pipeline/pipeline.hpp>

using namespace tessera;

Float branches_on_a_mask(Float x) {
    if (x < 0) return 0;
    return x;
}

Vec4 samples_without_derivatives(const Texture& texture, const Vec2& uv) { return sample(texture, uv); }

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
