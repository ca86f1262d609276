#pragma once

#include <array>
#include <memory>

#include <glm/vec3.hpp>

#include <tessera/image/image.hpp>
#include <tessera/pipeline/view.hpp>

namespace tessera::view {

/// For X, Y and Z, as the display shows them.
inline constexpr std::array<Rgba8, 3> axis_colors{
    {{236, 96, 100, 255}, {140, 204, 90, 255}, {96, 156, 245, 255}}};

/// Lines on a level plane. Every tenth is stronger, and the world's two axes have their colours.
struct Grid {
    /// 0, 1 or 2, for X, Y or Z.
    int up_axis = 1;
    /// A point of the plane, in the world. The lines fade out at `reach` from it.
    glm::dvec3 middle{0};
    double reach = 1;
    double spacing = 1;

    friend bool operator==(const Grid&, const Grid&) = default;
};

class GridPainter {
public:
    explicit GridPainter(int threads);
    ~GridPainter();

    /// Paints it wherever the picture's `depth` output has nothing in front of it. The view takes points that
    /// are measured from `origin`.
    void paint(const Grid& grid, const View& view, const glm::dvec3& origin, const Image& depth,
               Image& picture);

private:
    struct Memory;
    std::unique_ptr<Memory> memory_;
};

}  // namespace tessera::view
