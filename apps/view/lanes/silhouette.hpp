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

    void outline(const Stage& stage, const std::function<bool(const Placement&)>& is_chosen, const View& view,
                 int width, Image& picture);

private:
    struct Memory;
    std::unique_ptr<Memory> memory_;
};

}  // namespace tessera::view
