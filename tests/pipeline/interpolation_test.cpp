// What fragments read, against rays cast in double precision.
#include "pipeline/drawing.hpp"

namespace tessera::testing {
namespace {

using Corners = std::array<glm::vec3, 3>;

/// Shows each corner's weight, and the triangle's area.
struct Barycentric {
    struct Varyings {
        Vec3 position;
        Vec4 shown;
    };

    static Vec3 vertex(const Vertex& in, Varyings& out) { return out.position = in.world_position(); }
    static void per_triangle(std::array<Varyings, 3>& corners) {
        auto& [a, b, c] = corners;
        const Float area = length(cross(b.position - a.position, c.position - a.position)) / 2;
        a.shown = {1, 0, 0, area};
        b.shown = {0, 1, 0, area};
        c.shown = {0, 0, 1, area};
    }
    static Vec4 fragment(const Fragment<Varyings>& in) { return in->shown; }
};

/// Where the ray through a point of the picture meets a triangle's plane.
struct RayHit {
    glm::dvec3 position;
    double depth, clip_w;
    bool inside, front;

    RayHit(const View& view, glm::ivec2 size, const Corners& corners, glm::dvec2 pixel) {
        const glm::dmat4 to_clip = glm::dmat4(view.view_to_clip) * glm::dmat4(view.world_to_view);
        const glm::dvec2 ndc = (pixel / glm::dvec2(size) - 0.5) * glm::dvec2(2, -2);
        const auto unproject = [from_clip = glm::inverse(to_clip), ndc](double z) {
            const glm::dvec4 point = from_clip * glm::dvec4(ndc, z, 1);
            return glm::dvec3(point) / point.w;
        };
        const glm::dvec3 origin = unproject(1);
        const glm::dvec3 along = unproject(0.5) - origin;
        const glm::dvec3 a = corners[0];
        const glm::dvec3 ab = glm::dvec3(corners[1]) - a;
        const glm::dvec3 ac = glm::dvec3(corners[2]) - a;
        const glm::dvec3 solution = glm::inverse(glm::dmat3(ab, ac, -along)) * (origin - a);
        position = origin + along * solution.z;
        const glm::dvec4 clip = to_clip * glm::dvec4(position, 1);
        depth = clip.z / clip.w;
        clip_w = clip.w;
        inside = std::min({solution.x, solution.y, solution.z, 1 - solution.x - solution.y, depth}) > 0;
        front = glm::dot(glm::cross(ab, ac), along) < 0;
    }
};

struct RayErrors {
    int pixels = 0;
    int wrong_coverage = 0;
    int wrong_flat_values = 0;
    /// Values are judged in pixels: by how far across the picture one must go for them to be right.
    WorstError position, depth, slopes, clip_w;

    void add(const View& view, const Corners& corners) {
        const glm::ivec2 size(48, 36);
        const Mesh mesh({{corners.begin(), corners.end()}});
        ProbeCanvas canvas(size.x, size.y);
        Image depths(size.x, size.y, PixelFormat::r32f);
        PassSetup setup = canvas.setup(view);
        setup.depth = {depths.view()};
        Pass pass(setup);
        pass.draw(mesh, Probe{});
        run(pass);

        for (int i = 0; i < size.x * size.y; ++i) {
            const int x = i % size.x;
            const int y = i / size.x;
            const auto cast = [&](double dx, double dy) {
                return RayHit(view, size, corners, {x + 0.5 + dx, y + 0.5 + dy});
            };
            constexpr double step = 0.01;  // More than snapping moves an edge.
            const std::array around = {cast(-step, 0), cast(step, 0), cast(0, -step), cast(0, step)};
            const auto inside = std::ranges::count(around, true, &RayHit::inside);
            const bool drawn = canvas.primitive(x, y) == 0;
            wrong_coverage += int{inside == (drawn ? 0 : 4)};
            if (!drawn || inside < 4) continue;

            ++pixels;
            const RayHit hit = cast(0, 0);
            const glm::dvec3 dx = (cast(1e-4, 0).position - cast(-1e-4, 0).position) / 2e-4;
            const glm::dvec3 dy = (cast(0, 1e-4).position - cast(0, -1e-4).position) / 2e-4;
            const double footprint = glm::length(dx) + glm::length(dy);
            position.add(difference(glm::vec3(canvas.at(0, x, y)), hit.position) / footprint, 0);
            slopes.add(difference(glm::vec3(canvas.at(1, x, y)), dx) / footprint, 0);
            slopes.add(difference(glm::vec3(canvas.at(2, x, y)), dy) / footprint, 0);
            clip_w.add(canvas.at(1, x, y).w / footprint, hit.clip_w / footprint);
            depth.add(canvas.at(0, x, y).w, hit.depth);
            depth.add(depths.at<float>(x, y), hit.depth);
            wrong_flat_values += int{canvas.at(3, x, y) != glm::vec4(corners[0], 0) ||
                                     (canvas.at(2, x, y).w > 0) != hit.front};
        }
    }
};

struct Leaf {
    float stiffness;
    glm::vec2 sway;
    std::int32_t kind;
};

struct Tree {
    glm::vec3 tint;
    glm::mat4 transform;
    glm::vec4 extra;
    std::uint32_t number;
};

/// Reads the user's own types, and returns a clip position.
struct Foliage {
    struct FromLeaf {
        Float stiffness;
        Flat<Vec2> sway;
        Int kind;
    };
    struct Varyings {
        FromLeaf leaf;
        Vec3 tint;
    };
    struct Outputs {
        Vec4 leaf;
        Vec3 tint;
        Vec2 numbers;
        Float looked_up;
    };

    const float* table;

    static Vec4 vertex(const Vertex& in, Varyings& out) {
        out = {{in.attribute(&Leaf::stiffness), in.attribute(&Leaf::sway), in.attribute(&Leaf::kind)},
               in.instance(&Tree::tint)};
        return in.view().view_to_clip * Vec4(in.world_position(), 1) * 2;
    }
    [[nodiscard]] Outputs fragment(const Fragment<Varyings>& in) const {
        const FromLeaf& leaf = in->leaf;
        return {{leaf.stiffness, leaf.sway.value.x, leaf.sway.value.y, to_float(leaf.kind)},
                in->tint,
                {in.instance(&Tree::extra).w, to_float(in.instance(&Tree::number))},
                gather(table, in.instance_index())};
    }
};

}  // namespace

TEST_CASE("varyings, derivatives, depth and coverage match rays, across the near and far planes too") {
    Random random(8);
    RayErrors errors;
    for (int trial = 0; trial < 90; ++trial) {
        const View view{look_at({0.3f, 0.2f, 2}, {0, 0, 0}),
                        trial % 3 == 0   ? orthographic(-4, 3, -2, 3, 0.5f, 4)
                        : trial % 3 == 1 ? perspective(80, 4.0f / 3, 0.5f)
                                         : frustum(-0.4f, 1, -0.7f, 0.3f, 0.8f, 4)};
        errors.add(view, {random.point(-4, 4), random.point(-4, 4), random.point(-4, 4)});
    }
    CHECK(errors.pixels > 10000);
    CHECK(errors.wrong_coverage == 0);
    CHECK(errors.wrong_flat_values == 0);
    CHECK(errors.position.value < 1e-3);
    CHECK(errors.clip_w.value < 1e-3);
    CHECK(errors.slopes.value < 1e-3);
    CHECK(errors.depth.value < 1e-4);
}

TEST_CASE("a floor that reaches the horizon and passes behind the camera is drawn rightly") {
    for (const float reach : {1e2f, 1e3f, 1e4f}) {
        RayErrors errors;
        errors.add({look_at({0, 1, 0}, {0.3f, 0.7f, -2}), perspective(60, 4.0f / 3, 0.01f)},
                   {{{-reach, 0, reach}, {reach, 0, reach}, {0, 0, -reach}}});
        CAPTURE(reach);
        CHECK(errors.pixels > 48 * 18);
        CHECK(errors.wrong_coverage == 0);
        CHECK(errors.position.value < 0.1);
        CHECK(errors.slopes.value < 0.01);
        CHECK(errors.depth.value < 1e-4);
    }
}

TEST_CASE("a scene far from the origin keeps its coverage") {
    const glm::vec3 far(1e5f, -2e5f, 3e5f);
    RayErrors errors;
    errors.add({look_at(far + glm::vec3(0, 0, 4), far), perspective(50, 4.0f / 3, 0.1f)},
               {far + glm::vec3(-1, -1, 0), far + glm::vec3(2, -1, 1), far + glm::vec3(0, 1.5f, 0)});
    CHECK(errors.pixels > 100);
    CHECK(errors.wrong_coverage == 0);
}

TEST_CASE("values along a line are perspective-correct, and a point has its vertex's") {
    const View view{glm::mat4(1), perspective(90, 1, 0.1f)};
    const Mesh line({.positions = {{-1, 0, -1}, {9, 0, -9}}, .topology = Topology::lines});
    const Mesh point({.positions = {{0, 1, -2}}, .topology = Topology::points});
    ProbeCanvas canvas(32, 32);
    Pass pass(canvas.setup(view));
    pass.draw(line, Probe{}, {.thickness = 4});
    pass.draw(point, Probe{}, {.thickness = 4});
    run(pass);
    WorstError error;
    for (int x = 0; x < 32; ++x) {
        const double slope = (x + 0.5) / 16 - 1;
        const double t = (1 + slope) / (10 - 8 * slope);
        for (const int y : {14, 17})
            error.add(glm::vec3(canvas.at(0, x, y)), glm::dvec3(10 * t - 1, 0, -1 - 8 * t));
    }
    CHECK(error.value < 1e-4);
    CHECK(glm::vec3(canvas.at(0, 14, 9)) == glm::vec3(0, 1, -2));
    CHECK(canvas.at(2, 14, 9).w == 1);
}

TEST_CASE("shaders read the user's own vertex and instance structs") {
    Mesh mesh = rectangle(0, 0, 2, 1);
    mesh.set_attribute<Leaf>({{0, {3, 4}, -7}, {8, {0, 0}, 0}, {8, {0, 0}, 0}, {0, {0, 0}, 0}});
    // Each instance is two pixels, so that every packet mixes many.
    std::vector<Tree> trees;
    std::vector<float> table;
    for (int i = 0; i < 256; ++i) {
        const auto f = float(i);
        trees.push_back({{f, f + 1, f + 2},
                         make_transform({i % 16 * 2, i >> 4, 0}),
                         {0, 0, 0, -f},
                         std::uint32_t(3 * i)});
        table.push_back(f * f);
    }
    ProbeCanvas canvas(32, 16);
    PassSetup setup = canvas.setup(pixel_view(32, 16));
    setup.targets[4] = {};
    Pass pass(setup);
    pass.draw(mesh, trees, Foliage{table.data()});
    run(pass);

    WorstError error;
    for (int i = 0; i < 512; ++i) {
        const Tree& tree = trees[i / 2];
        error.add(canvas.at(0, i % 32, i / 32), glm::vec4(i % 2 == 0 ? 2 : 6, 3, 4, -7));
        error.add(canvas.at(1, i % 32, i / 32), glm::vec4(tree.tint, 1));
        error.add(canvas.at(2, i % 32, i / 32), glm::vec4(tree.extra.w, tree.number, 0, 1));
        error.add(canvas.at(3, i % 32, i / 32), glm::vec4(glm::vec3(table[i / 2]), 1));
    }
    CHECK(error.value < 1e-5);

    const Mesh bare = rectangle(0, 0, 2, 1);
    pass.reset(setup);
    pass.draw(bare, trees, Foliage{table.data()});
    CHECK_THROWS_WITH(run(pass), ContainsSubstring("not given with the mesh"));
    pass.reset(setup);
    pass.draw(mesh, Foliage{table.data()});
    CHECK_THROWS_WITH(run(pass), ContainsSubstring("not given with the instances"));
}

TEST_CASE("a triangle function sees and changes all three corners") {
    const Mesh triangle({{{0, 0, 0.5f}, {16, 0, 0.5f}, {0, 8, 0.5f}}});
    Canvas canvas(16, 8);
    Pass pass(canvas.setup());
    pass.draw(triangle, Barycentric{});
    run(pass);
    CHECK(difference(canvas.at(3, 1), glm::dvec4(1 - 3.5 / 16 - 1.5 / 8, 3.5 / 16, 1.5 / 8, 64)) < 1e-6);
}

}  // namespace tessera::testing
