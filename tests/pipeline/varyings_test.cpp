#include "pipeline/drawing.hpp"

namespace tessera::testing {
namespace {

/// Passes multiples of x in arrays and a matrix, and shows some of them.
struct Arrays {
    struct Varyings {
        std::array<Float, 14> many;
        Vec2 grid[2][2];
        Mat2 matrix;
        Flat<std::array<Float, 2>> flat;
        std::array<Dual<Float>, 2> duals;
    };

    static Vec3 vertex(const Vertex& in, Varyings& out) {
        const Float x = in.position().x;
        for (int i = 0; i < 14; ++i) out.many[i] = x * i;
        for (int i = 0; i < 4; ++i) out.grid[i / 2][i % 2] = Vec2(0, x * i);
        out.matrix = Mat2(0, x * 5, 0, 0);
        out.flat.value = {1, 7};
        out.duals = {x, x * 9};
        return in.world_position();
    }
    static std::array<Vec4, 2> fragment(const Fragment<Varyings>& in) {
        return {Vec4(in->many[1], in->many[13], in->grid[1][0].y, in->matrix[0].y),
                Vec4(in->flat.value[1], in->duals[1].value, in->duals[1].dx, in->grid[1][1].y)};
    }
};

}  // namespace

TEST_CASE("arrays and matrices cross a triangle element by element") {
    Canvas first(8, 8);
    Canvas second(8, 8);
    PassSetup setup = first.setup();
    setup.targets[1].image = second.color.view();
    const Mesh mesh = rectangle(0, 0, 8, 8);
    Pass pass(setup);
    pass.draw(mesh, Arrays{});
    run(pass);
    const float x = 2.5f;
    CHECK(difference(first.at(2, 5), glm::vec4(1, 13, 2, 5) * x) < 1e-5);
    CHECK(difference(second.at(2, 5), glm::vec4(7, 9 * x, 9, 3 * x)) < 1e-5);
}

}  // namespace tessera::testing
