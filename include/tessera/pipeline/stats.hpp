#pragma once

#include <cstdint>

#pragma GCC visibility push(default)
namespace tessera {

/// What one or more passes did. Stages that share the workers' time split the wall time by their share.
struct PassStats {
    double cull_ms = 0;    ///< Culling meshlets and sorting them into tiles.
    double raster_ms = 0;  ///< Transforming positions, clipping and rasterizing.
    double shade_ms = 0;   ///< Vertex and fragment functions for what is visible, and blending.
    double finish_ms = 0;  ///< Resolving samples, and writing the targets.

    std::uint64_t primitives_submitted = 0;
    /// Those that survived all culling, counted once for each tile they touch. Pass::fill adds none.
    std::uint64_t primitives_rasterized = 0;
    std::uint64_t pixels_shaded = 0;

    [[nodiscard]] double total_ms() const { return cull_ms + raster_ms + shade_ms + finish_ms; }

    PassStats& operator+=(const PassStats& other) {
        cull_ms += other.cull_ms;
        raster_ms += other.raster_ms;
        shade_ms += other.shade_ms;
        finish_ms += other.finish_ms;
        primitives_submitted += other.primitives_submitted;
        primitives_rasterized += other.primitives_rasterized;
        pixels_shaded += other.pixels_shaded;
        return *this;
    }
};

}  // namespace tessera
#pragma GCC visibility pop
