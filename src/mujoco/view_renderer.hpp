#pragma once

#include <cstddef>
#include <memory>

#include "mujoco/assets.hpp"

namespace tessera::mujoco {

enum class Output : std::uint8_t {
    color,         ///< Three bytes a pixel.
    depth,         ///< A float: the distance along the view axis, or the far plane's where nothing is drawn.
    segmentation,  ///< Two 32-bit integers: Geom::object, or -1 twice.
};

constexpr std::size_t bytes_per_pixel(Output output) {
    return output == Output::color ? 3 : output == Output::depth ? 4 : 8;
}

/// Draws one world at a time, on the threads of the caller's TBB arena, and keeps its memory for the next.
class ViewRenderer {
public:
    virtual ~ViewRenderer() = default;
    /// The assets must be prepared for the world. `pixels` gets packed rows, top first.
    virtual void render(const World& world, const Assets& assets, Output output, void* pixels) = 0;
};

/// In the best instruction set that the CPU has.
std::unique_ptr<ViewRenderer> make_view_renderer(int width, int height);

}  // namespace tessera::mujoco
