// From what the user asks to see to pixels. None of this runs on the event thread.
#pragma once

#include <array>
#include <memory>

#include <tessera/render/renderer.hpp>

#include "view/lanes/grid.hpp"
#include "view/lanes/silhouette.hpp"
#include "view/stand_in.hpp"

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
    /// Document::look_version. The scene is copied for the render thread only when this changes.
    std::uint64_t scene_version = 0;
    /// Changes with anything that can change what casts shadows.
    std::uint64_t casters_version = 0;
    /// These six replace the scene's.
    Camera camera;
    glm::ivec2 size{1};
    int samples = 1;
    std::optional<ToneMapping> tone_mapping;
    Quality quality = Quality::fast;
    /// None for a scene without points.
    std::optional<float> point_size;
    ViewMode mode = ViewMode::shaded;
    int shadow_map = 0;
    std::optional<Grid> grid;
    std::optional<Selection> outlined;
    float outline_width = 2;

    friend bool operator==(const PictureRequest&, const PictureRequest&) = default;
};

/// What is given up for speed. By default, nothing.
struct Fidelity {
    /// Of the width and the height.
    float scale = 1;
    bool multisampled = true;
    /// One in so many of each crowd is drawn: see stand_in.hpp.
    int thinning = 1;
    static constexpr int most_thinning = 64;
    /// Null for the scene's own textures.
    std::shared_ptr<const DraftTextures> drafts{};

    [[nodiscard]] bool needs_stand_in() const { return thinning > 1 || drafts; }

    friend bool operator==(const Fidelity&, const Fidelity&) = default;
};

struct Picture {
    Image image;
    Fidelity fidelity;
    int samples = 1;
    glm::mat4 world_to_view{1};
    std::uint64_t scene_version = 0;
    /// What a debug view's colours mean, or how far a photo has come.
    std::string legend;
    int shadow_map_count = 0;
    FrameStats stats;
    /// With debug views and the outline.
    double total_ms = 0;
    /// Of the whole scene: see stand_in.hpp.
    float crowd_share = 0;
};

class PictureRenderer {
public:
    explicit PictureRenderer(int threads);

    /// Of fast quality, opaque, and with the grid and the outline. The scene takes the request's settings and
    /// keeps its baked probes, so pass the same one for as long as the request has the same version.
    [[nodiscard]] Picture draw_for_window(Scene& scene, const PictureRequest& request,
                                          const Fidelity& fidelity);
    /// The same in photo quality. `show` gets better and better pictures, and `on_progress` may throw.
    void draw_photo(Scene scene, const PictureRequest& request, const std::function<void(float)>& on_progress,
                    const std::function<void(Picture)>& show);
    /// With the shaded view, the bytes that `tessera render` gives for the scene once it is saved.
    [[nodiscard]] Image draw_for_file(Scene scene, PictureRequest request);

private:
    /// All that can differ between two frames that share a stage, but for the camera.
    struct Staging {
        std::uint64_t scene_version;
        glm::ivec2 size;
        int samples;
        bool is_stand_in;
        std::optional<ToneMapping> tone_mapping;
        float point_size;

        friend bool operator==(const Staging&, const Staging&) = default;
    };

    Scene& stand_in_for(const Scene& scene, const PictureRequest& request, const Fidelity& fidelity);
    /// Gives the scene the request's settings, and returns a picture for it that is still blank.
    Picture prepare(Scene& scene, const PictureRequest& request, const Fidelity& fidelity);
    void render(const Scene& scene, const Outputs& outputs);
    /// The grid's depth output; an empty view without a grid.
    ImageView depth_for(const PictureRequest& request, const Picture& picture);
    /// Adds what only the window shows.
    void annotate(const Scene& scene, const PictureRequest& request, Picture& picture);
    void draw_view(const Scene& scene, const PictureRequest& request, Picture& picture);
    void outline(const Scene& scene, const PictureRequest& request, const Selection& selection,
                 Picture& picture);

    Renderer renderer_;
    /// For outlining one group of an OBJ file, which the renderer draws with the others.
    Stage groups_{Submeshes::apart};
    /// The scene version whose probes were last baked for the window.
    std::optional<std::uint64_t> probed_version_;
    Silhouette silhouette_;
    GridPainter grid_;
    Image depth_;

    /// What the next frame is to draw, and what the renderer has staged.
    std::optional<Staging> wanted_, staged_;
    float crowd_share_ = 0;
    StandIn stand_in_;
    /// The scene version, the thinning, the drafts and the selection that the stand-in was made for.
    std::optional<
        std::tuple<std::uint64_t, int, std::shared_ptr<const DraftTextures>, std::optional<Selection>>>
        stand_in_source_;
};

}  // namespace tessera::view
