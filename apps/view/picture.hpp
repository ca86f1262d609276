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
    /// Stands for the scene, which is copied only when this changes.
    std::uint64_t scene_version = 0;
    /// Changes with anything that can change what casts shadows.
    std::uint64_t casters_version = 0;
    /// These four replace the scene's.
    Camera camera;
    glm::ivec2 size{1};
    int samples = 1;
    std::optional<ToneMapping> tone_mapping;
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

    /// Opaque, and with the selection outlined. The scene takes the request's settings and keeps its baked
    /// probes, so pass the same one for as long as the request has the same version.
    [[nodiscard]] Picture draw_for_window(Scene& scene, const PictureRequest& request,
                                          const Quality& quality);
    /// With the shaded view, the bytes that `tessera render` gives for the scene once it is saved.
    [[nodiscard]] Image draw_for_file(Scene scene, const PictureRequest& request);

private:
    void follow(const PictureRequest& request, Scene& scene);
    Picture draw(Scene& scene, const PictureRequest& request, const Quality& quality);
    void draw_view(const Scene& scene, const PictureRequest& request, Picture& picture);
    void outline(const Scene& scene, const PictureRequest& request, const Selection& selection,
                 Picture& picture);

    Renderer renderer_;
    /// For outlining one group of an OBJ file, which the renderer draws with the others.
    Stage groups_{Sections::apart};
    /// The scene version whose probes were last baked for the window.
    std::optional<std::uint64_t> probed_version_;
    std::unique_ptr<Silhouette> silhouette_;
};

}  // namespace tessera::view
