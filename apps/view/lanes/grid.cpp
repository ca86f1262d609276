#include "view/lanes/grid.hpp"

#include <tessera/pipeline/pipeline.hpp>
#include <tessera/scene/picking.hpp>

namespace tessera::view {
namespace {

/// A vector that changes linearly over the picture.
struct PixelGradient {
    glm::vec3 at_corner, per_column, per_row;

    [[nodiscard]] TESSERA_INLINE Vec3 at(const Float& x, const Float& y) const {
        return Vec3(at_corner) + Vec3(per_column) * x + Vec3(per_row) * y;
    }
};

/// How much of a pixel a line covers. `footprint` is the pixel's width, in the units of `distance`.
TESSERA_INLINE Float line_coverage(const Float& distance, const Float& footprint) {
    return saturate(1 - abs(distance) / footprint);
}

/// The same for lines at every whole number. They fade before they come close enough to shimmer.
TESSERA_INLINE Float ruling_coverage(const Float& place, const Float& footprint) {
    return line_coverage(place - floor(place + 0.5f), footprint) * saturate(1.2f - 5 * footprint);
}

/// Meets each pixel's ray with the plane z = 0 of a space whose unit is the grid's spacing.
struct GridShader {
    PixelGradient origins, directions;
    glm::vec2 middle, world_axes;
    float reach;
    std::array<glm::vec3, 2> colors;
    const float* depths;
    int width;

    Vec4 operator()(const Pixel& pixel) const {
        const Float x = to_float(pixel.x()), y = to_float(pixel.y());
        const Vec3 origin = origins.at(x, y), direction = directions.at(x, y);
        const Float distance = -origin.z / direction.z;
        const Vec3 point = origin + direction * distance;
        const Float from_middle = length(Vec2(point.x - middle.x, point.y - middle.y));
        const Float depth = simd::gather1(depths, pixel.y() * width + pixel.x());
        // The margin shows the grid on a floor that lies in its plane.
        const Mask shows =
            (distance > 0) & (from_middle < reach) & ((depth == 0) | (distance < depth * 1.002f));
        if (none(shows)) return Vec4(0);

        const auto change_along = [&](glm::vec3 PixelGradient::*step) {
            const Vec3 moved = Vec3(origins.*step) + Vec3(directions.*step) * distance;
            return moved - direction * (moved.z / direction.z);
        };
        const Vec3 across = change_along(&PixelGradient::per_column),
                   down = change_along(&PixelGradient::per_row);
        const Float wide_x = abs(across.x) + abs(down.x) + 1e-9f,
                    wide_y = abs(across.y) + abs(down.y) + 1e-9f;
        const auto ruling = [&](float lines_per_unit) {
            return max(ruling_coverage(point.x * lines_per_unit, wide_x * lines_per_unit),
                       ruling_coverage(point.y * lines_per_unit, wide_y * lines_per_unit));
        };
        const Float first_axis = line_coverage(point.y - world_axes.y, wide_y * 1.3f);
        const Float second_axis = line_coverage(point.x - world_axes.x, wide_x * 1.3f);
        const Vec3 color = mix(mix(Vec3(0.3f), Vec3(colors[0]), first_axis), Vec3(colors[1]), second_axis);
        const Float coverage = max(max(ruling(1) * 0.3f, ruling(0.1f) * 0.75f), max(first_axis, second_axis));
        return select(shows, Vec4(color, coverage * saturate(2 - 2 * from_middle / reach)), Vec4(0));
    }
};

}  // namespace

struct GridPainter::Memory {
    Pipeline pipeline;
};

GridPainter::GridPainter(int threads) : memory_(std::make_unique<Memory>(Memory{Pipeline(threads)})) {}
GridPainter::~GridPainter() = default;

void GridPainter::paint(const Grid& grid, const View& view, const glm::dvec3& origin, const Image& depth,
                        Image& picture) {
    const int first = (grid.up_axis + 1) % 3, second = (grid.up_axis + 2) % 3;
    const auto in_squares = [&](const glm::dvec3& vector) {
        return glm::vec3(glm::dvec3(vector[first], vector[second], vector[grid.up_axis]) / grid.spacing);
    };
    // Measuring from a nearby crossing of strong lines keeps the floats small.
    glm::dvec3 crossing = glm::round(grid.middle / (10 * grid.spacing)) * (10 * grid.spacing);
    crossing[grid.up_axis] = grid.middle[grid.up_axis];

    const glm::vec2 size(picture.width(), picture.height());
    const auto gradient_of = [&](glm::vec3 Ray::*member, const glm::dvec3& offset) {
        const auto at = [&](float x, float y) {
            return glm::dvec3(ray_through(view, size, glm::vec2(x, y) + 0.5f).*member);
        };
        return PixelGradient{in_squares(at(0, 0) + offset), in_squares(at(size.x, 0) - at(0, 0)) / size.x,
                             in_squares(at(0, size.y) - at(0, 0)) / size.y};
    };
    const auto color_of = [](int axis) {
        const glm::vec3 shown = glm::vec3(axis_colors.at(axis)) / 255.0f;
        return shown * shown;
    };
    Pass pass({.targets = {Target{.image = picture.view(), .load = Load::keep}}});
    pass.fill(GridShader{gradient_of(&Ray::origin, origin - crossing),
                         gradient_of(&Ray::direction, glm::dvec3(0)),
                         in_squares(grid.middle - crossing),
                         in_squares(-crossing),
                         float(grid.reach / grid.spacing),
                         {color_of(first), color_of(second)},
                         depth.pixels<float>().data(),
                         depth.width()},
              {.depth_test = DepthTest::always, .depth_write = false, .blend = Blend::alpha});
    memory_->pipeline.run(pass);
}

}  // namespace tessera::view
