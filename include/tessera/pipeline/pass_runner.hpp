// Pipeline, which runs passes, with all that a pass and its shaders need.
#pragma once

#include <cstddef>
#include <iosfwd>
#include <memory>
#include <optional>
#include <vector>

#include <tessera/image/sampling.hpp>
#include <tessera/pipeline/depth_conversion.hpp>
#include <tessera/pipeline/pass.hpp>
#include <tessera/pipeline/stats.hpp>

#pragma GCC visibility push(default)
namespace tessera::inline TESSERA_ISA {

/// One run of a fragment function, as Pipeline::inspect saw it.
struct FragmentReport {
    /// The draw's index in the pass, the instance's in the draw, and the primitive's in the mesh.
    std::size_t draw = 0;
    std::size_t instance = 0;
    std::size_t primitive = 0;
    bool front_facing = true;
    /// The numbers in each member of the Varyings.
    std::vector<std::vector<double>> varyings;
    /// What the function returned, for each target; an Int is in x.
    std::vector<glm::dvec4> outputs;
    /// Its Discard and its depth, if it returns those.
    bool discarded = false;
    std::optional<float> depth;
};

std::ostream& operator<<(std::ostream& out, const FragmentReport& report);

/// Runs passes. It owns the workers' memory, so keep one for many frames. It serves one thread at a time.
class Pipeline {
public:
    /// With 0 threads it works in the caller's TBB arena, which by default has every core.
    /// Throws Error if the CPU lacks the instruction set that the library was built for.
    explicit Pipeline(int threads = 0);
    Pipeline(Pipeline&&) noexcept;
    Pipeline& operator=(Pipeline&&) noexcept;
    ~Pipeline();

    /// The targets are complete when this returns, and do not depend on the number of threads.
    /// What a shader throws comes out here, and leaves the targets partly drawn.
    PassStats run(const Pass& pass);

    /// Runs the shaders but writes no target, so that they can note what they read, and remembers what is
    /// visible.
    PassStats rehearse(const Pass& pass);
    /// Runs the pass that was last rehearsed, without rasterizing its leading opaque draws again. Other
    /// passes may run in between, and may change what fragment functions read, but not what is covered.
    /// Throws Error for another pass.
    PassStats run_rehearsed(const Pass& pass);

    /// Draws one pixel again on the calling thread, leaving the targets alone, and reports each surface that
    /// shows in it. Every lane holds that pixel, so breakpoints and printing in a fragment function show only
    /// it. Throws Error if the pixel is outside the pass.
    std::vector<FragmentReport> inspect(const Pass& pass, int x, int y);

private:
    class Workers;
    std::unique_ptr<Workers> workers_;
};

}  // namespace tessera::inline TESSERA_ISA
#pragma GCC visibility pop
