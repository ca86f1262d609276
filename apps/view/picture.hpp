// From what the user asks to see to pixels. All of this runs on the render thread.
#pragma once

#include <array>
#include <memory>

#include <tessera/render/renderer.hpp>

#include "view/selection.hpp"

namespace tessera::view {

enum class ViewMode : std::uint8_t {
    shaded,
    wireframe,
    normals,
    depth,
    uvs,
    albedo,
    shadow_map,
    nan_pixels,
    tile_cost
};
inline constexpr std::array view_mode_names{"Shaded", "Wireframe",  "Normals",    "Depth",        "UVs",
                                            "Albedo", "Shadow map", "NaN pixels", "Cost per tile"};

/// All that a picture depends on.
struct PictureRequest {
    /// Its camera and size are replaced by those below, so that moving copies no scene.
    std::shared_ptr<const Scene> scene;
    /// Changes with anything that can change what casts shadows.
    std::uint64_t casters_version = 0;
    Camera camera;
    glm::ivec2 size{1};
    ViewMode mode = ViewMode::shaded;
    int shadow_map = 0;
    std::optional<Selection> outlined;
    float outline_width = 2;

    friend bool operator==(const PictureRequest&, const PictureRequest&) = default;
};

/// What is given up for speed. By default, nothing.
struct Quality {
    /// Of the width and the height.
    float scale = 1;
    bool multisampled = true;

    friend bool operator==(const Quality&, const Quality&) = default;
};

struct Picture {
    Image image;
    Quality quality;
    int samples = 1;
    glm::mat4 world_to_view{1};
    /// What a debug view's colours mean.
    std::string legend;
    int shadow_map_count = 0;
    FrameStats stats;
    /// With debug views and the outline.
    double total_ms = 0;
};

class Silhouette;

class PictureRenderer {
public:
    explicit PictureRenderer(int threads);
    ~PictureRenderer();

    /// Opaque, and with the selection outlined.
    [[nodiscard]] Picture draw_for_window(const PictureRequest& request, const Quality& quality);
    /// With the shaded view, the bytes that `tessera render` gives.
    [[nodiscard]] Image draw_for_file(const PictureRequest& request);

private:
    void take_scene(const PictureRequest& request);
    Picture draw(const PictureRequest& request, const Quality& quality);
    void draw_view(const PictureRequest& request, Picture& picture);
    void outline(const PictureRequest& request, const Selection& selection, Picture& picture);

    Renderer renderer_;
    std::shared_ptr<const Scene> source_;
    Scene scene_;
    std::unique_ptr<Silhouette> silhouette_;
};

}  // namespace tessera::view
