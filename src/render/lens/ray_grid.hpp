// The ray through the centre of each pixel of a distorted picture, in a tree of cones.
#pragma once

#include <array>
#include <span>
#include <vector>

#include <tessera/geometry/bounds.hpp>
#include <tessera/pipeline/draw_state.hpp>
#include <tessera/scene/lens_model.hpp>

namespace tessera::detail {

/// The unit vectors that are within `radius` of `axis`, in a straight line. A radius of 2 takes in all.
struct RayCone {
    /// No ray comes this near to any plane or cone, so tests need no case for an empty one.
    static constexpr float empty = -4;

    glm::vec3 axis{0};
    float radius = empty;

    [[nodiscard]] bool meets(const RayCone& other) const;
};

/// The rays from the camera that may meet a box. `to_camera` takes the box into the camera's space.
RayCone cone_around(const Bounds& box, const glm::dmat4& to_camera);

/// The cones of a square's 4 x 4 parts, row by row, laid out so that a loop over them is vectorised.
struct ConeFan {
    static constexpr int size = 16;

    std::array<float, size> x{}, y{}, z{}, radius{};

    [[nodiscard]] RayCone operator[](int part) const { return {{x[part], y[part], z[part]}, radius[part]}; }
    void set(int part, const RayCone& cone);
    [[nodiscard]] RayCone whole() const;
};

/// 64 x 64 pixels: 16 blocks of 16 cells of 16 rays. Rays are in the camera's OpenCV axes.
struct RayTile {
    static constexpr int side = 64;
    static constexpr int ray_count = side * side;

    /// Its pixels, within their panel. It is cut short at the panel's edges.
    Rect area;
    RayCone cone;
    ConeFan blocks;
    std::array<ConeFan, ConeFan::size> cells;
    /// Cones of no width, or empty ones where the lens sees nothing.
    std::array<ConeFan, ray_count / ConeFan::size> rays;

    /// Calls visit(pixel, index, ray) for each pixel of `area`. The ray is zero where there is none.
    template <class Visit>
    void for_each_pixel(Visit visit) const {
        for (int y = 0; y < area.height; ++y) {
            for (int x = 0; x < area.width; ++x) {
                const int index = index_of(x, y);
                visit(glm::ivec2(area.x + x, area.y + y), index, ray(index));
            }
        }
    }
    [[nodiscard]] glm::vec3 ray(int index) const {
        return rays[index / ConeFan::size][index % ConeFan::size].axis;
    }

    static int index_of(int x, int y) {
        const auto part_at = [&](int part_side) { return y / part_side % 4 * 4 + x / part_side % 4; };
        return (part_at(16) * ConeFan::size + part_at(4)) * ConeFan::size + part_at(1);
    }
};

using TileList = std::vector<const RayTile*>;

/// The picture is panel (0, 0). The eight panels around it, of the same size, hold what the lens would show
/// on a larger sensor.
class RayGrid {
public:
    /// The camera must have intrinsics and distortion.
    RayGrid(const Camera& camera, glm::ivec2 size);

    [[nodiscard]] bool is_for(const Camera& camera, glm::ivec2 size) const;
    [[nodiscard]] glm::ivec2 size() const { return size_; }
    [[nodiscard]] const Intrinsics& intrinsics() const { return lens_.intrinsics(); }

    /// Those of a panel that may have a ray in the cone. Outside the picture they are made for the call, and
    /// last until the next.
    [[nodiscard]] TileList tiles(const RayCone& within = {.radius = 2}, glm::ivec2 panel = {0, 0});

    /// Which side of a box around the camera a ray leaves by: 0 to 5 for +X, +Y, +Z, -X, -Y and -Z.
    /// The front is widened if it can then hold the whole picture.
    [[nodiscard]] int face_of(const glm::vec3& ray) const;
    static constexpr int front_face = 2;

private:
    [[nodiscard]] Rect area_of(std::size_t tile) const;
    void fill(RayTile& tile, std::size_t index, glm::ivec2 panel) const;
    [[nodiscard]] RayCone estimated_cone(std::size_t tile, glm::ivec2 panel) const;

    LensModel lens_;
    Distortion distortion_;
    glm::ivec2 size_, tile_counts_;
    std::vector<RayTile> picture_, beside_;
    /// For each of the nine panels, empty until it is needed.
    std::array<std::vector<RayCone>, 9> estimates_;
    /// The tangent of the widest angle, along X or Y, that the front face takes.
    float front_reach_ = 2;
};

}  // namespace tessera::detail
