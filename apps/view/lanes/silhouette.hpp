#pragma once

#include <functional>
#include <memory>

#include <tessera/pipeline/view.hpp>
#include <tessera/scene/stage.hpp>

namespace tessera::view {

/// Draws a line around chosen placements. It shows through whatever hides them.
class Silhouette {
public:
    explicit Silhouette(int threads);
    ~Silhouette();

    using Choice = std::function<bool(const StagedBatch&, const Placement&)>;
    void outline(const Stage& stage, const Choice& choice, const View& view, int width, Image& picture);

private:
    struct Memory;
    std::unique_ptr<Memory> memory_;
};

}  // namespace tessera::view
