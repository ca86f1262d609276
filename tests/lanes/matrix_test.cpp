#include "lanes/lane_values.hpp"

namespace tessera::testing {
namespace {

template <int Columns, int Rows>
glm::mat<Columns, Rows, double> in_lane(const Mat<Columns, Rows>& m, int lane) {
    glm::mat<Columns, Rows, double> result;
    for (int column = 0; column < Columns; ++column) result[column] = m[column][lane];
    return result;
}

template <int N>
double worst_matrix_error() {
    Random random(N);
    const auto any_element = [&](int /*column*/, int /*row*/) { return random_lanes(random, -1, 1); };
    // A heavy diagonal keeps it far from singular.
    const Mat<N> a = Mat<N>::generate(any_element) + Mat<N>(N + 1);
    const Mat<N> b = Mat<N>::generate(any_element);
    const glm::mat<N, N, float> uniform(in_lane(b, 0));
    const Vec<N> v = b[1];
    const Float s = v.x;
    const Mat<N> inverted = inverse(a);
    const Mat<N> products = a * b - uniform * transpose(b);
    const Mat<N> elements = matrix_comp_mult(-a, b) / 2 + uniform * s + outer_product(v, b[0]);
    const Vec<N> vectors = a * v + 2 * (v * b) + uniform * v + b * uniform[0];
    const Float volume = determinant(a);

    WorstError error;
    for (int lane = 0; lane < lane_count; ++lane) {
        const auto add = [&](const Mat<N>& actual, const glm::mat<N, N, double>& expected) {
            for (int column = 0; column < N; ++column) error.add(actual[column][lane], expected[column]);
        };
        const auto p = in_lane(a, lane);
        const auto q = in_lane(b, lane);
        const auto u = in_lane(b, 0);
        add(inverted, glm::inverse(p));
        add(products, p * q - u * glm::transpose(q));
        add(elements, glm::matrixCompMult(-p, q) / 2.0 + u * q[1].x + glm::outerProduct(q[1], q[0]));
        error.add(vectors[lane], p * q[1] + 2.0 * (q[1] * q) + u * q[1] + q * u[0]);
        error.add(volume[lane] / glm::determinant(p), 1);
    }
    return error.value;
}

}  // namespace

TEST_CASE("lane matrices match glm's in double precision") {
    CHECK(worst_matrix_error<2>() < 2e-6);
    CHECK(worst_matrix_error<3>() < 2e-6);
    CHECK(worst_matrix_error<4>() < 2e-6);
}

TEST_CASE("matrices are built by columns, and change size as in GLSL") {
    Mat2 m(1, 2, Float(3), 4);
    CHECK(in_lane(m, 0) == glm::dmat2(1, 2, 3, 4));
    CHECK(in_lane(Mat3(m), 0) == glm::dmat3(1, 2, 0, 3, 4, 0, 0, 0, 1));
    CHECK(in_lane(select(Mask::first(1), m, Mat2(5)), 1) == glm::dmat2(5));
    CHECK((Mat<3, 2>(m[0], m[1], glm::vec2(5, 6)) * Vec3(1, 10, 100))[0] == glm::vec2(531, 642));
    m *= m;
    CHECK(in_lane(m, 0) == glm::dmat2(7, 10, 15, 22));

    const glm::mat4 transform(1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 9, 0, 10, 11, 12, 1);
    CHECK(in_lane(Mat4(Affine::from(transform)), 0) == glm::dmat4(transform));
    CHECK(in_lane(Mat3(Affine::from(transform)), 0) == glm::dmat3(transform));
}

}  // namespace tessera::testing
