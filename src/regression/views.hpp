// The contact sheet of a bare model: its six sides, and then six moments of each clip.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include <tessera/image/compare.hpp>
#include <tessera/render/renderer.hpp>

namespace tessera {

/// Shares of a clip's duration. They are uneven, so that they do not all meet one phase of a repeated step.
inline constexpr std::array<float, 6> clip_moments{0.11f, 0.29f, 0.43f, 0.62f, 0.83f, 1};

/// The scene of a bare model, at a share of one clip's duration.
Scene during_clip(Scene scene, std::size_t clip, float moment);

class ContactSheet {
public:
    /// Draws the scene's one model with automatic cameras, and otherwise as the scene says.
    ContactSheet(const Scene& scene, Renderer& renderer);

    [[nodiscard]] const Image& image() const { return image_; }

    /// Which views are beyond the tolerance; empty if none is. Each is judged alone, so that many unchanged
    /// views cannot dilute one that changed.
    [[nodiscard]] std::string changes_from(const Image& stored, const Tolerance& tolerance) const;

private:
    template <class SheetView>
    [[nodiscard]] SheetView part_of(SheetView sheet, std::size_t view) const;

    std::vector<std::string> view_names_;
    int columns_ = 0;
    /// Views are square.
    int view_size_ = 0;
    Image image_;
};

}  // namespace tessera
