#include "view/picture.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <tessera/scene/baked_occlusion.hpp>
#include <tessera/scene/camera_pose.hpp>
#include <tessera/scene/framing.hpp>

#include "view/clock.hpp"
#include "view/lanes/debug_views.hpp"
#include "view/lanes/silhouette.hpp"
#include "view/text.hpp"

namespace tessera::view {

PictureRenderer::PictureRenderer(int threads)
    : renderer_(threads), silhouette_(std::make_unique<Silhouette>(threads)) {}
PictureRenderer::~PictureRenderer() = default;

Picture PictureRenderer::draw_for_window(Scene& scene, const PictureRequest& request,
                                         const Quality& quality) {
    const Time began = Clock::now();
    follow(request, scene);
    if (std::exchange(probed_version_, request.scene_version) != request.scene_version)
        renderer_.bake_probes(scene);
    Picture picture = draw(scene, request, quality);
    if (scene.background.a < 1) lay_over_checkers(picture.image, int(std::max(1.0f, 12 * quality.scale)));
    if (request.outlined && request.mode != ViewMode::shadow_map)
        outline(scene, request, *request.outlined, picture);
    picture.total_ms = milliseconds(Clock::now() - began);
    return picture;
}

Image PictureRenderer::draw_for_file(Scene scene, const PictureRequest& request) {
    follow(request, scene);
    // Loading the saved scene would bake both anew:
    // for this pose, and under lights that move with the camera.
    if (scene.baked_ao) bake_occlusion(scene);
    renderer_.bake_probes(scene);
    return draw(scene, request, {}).image;
}

void PictureRenderer::follow(const PictureRequest& request, Scene& scene) {
    scene.camera = request.camera;
    scene.width = request.size.x;
    scene.height = request.size.y;
    scene.tone_mapping = request.tone_mapping;
    renderer_.keep_shadow_maps(request.casters_version);
}

Picture PictureRenderer::draw(Scene& scene, const PictureRequest& request, const Quality& quality) {
    scene.samples = quality.multisampled ? request.samples : 1;
    const glm::ivec2 size = glm::max(glm::ivec2(glm::vec2(request.size) * quality.scale + 0.5f), 1);
    Picture picture{Image(size.x, size.y), quality, scene.samples};
    picture.world_to_view = world_to_camera(request.camera, CameraAxes::opengl);
    draw_view(scene, request, picture);
    picture.stats = renderer_.stats();
    picture.shadow_map_count = int(renderer_.shadow_maps().size());
    return picture;
}

void PictureRenderer::draw_view(const Scene& scene, const PictureRequest& request, Picture& picture) {
    Image& image = picture.image;
    const auto plane = [&](PixelFormat format, int factor = 1) {
        return Image(image.width() * factor, image.height() * factor, format);
    };
    switch (request.mode) {
        case ViewMode::shaded: renderer_.render(scene, {image.view()}); break;
        case ViewMode::albedo: renderer_.render(scene, {.albedo = image.view()}); break;
        case ViewMode::wireframe: {
            const bool smooth =
                picture.samples > 1 && 2 * std::max(image.width(), image.height()) <= max_image_size;
            Image ids = plane(PixelFormat::r32u, smooth ? 2 : 1), triangles = ids;
            renderer_.render(scene, {.ids = ids.view(), .triangles = triangles.view()});
            renderer_.render(scene, {image.view()});
            show_edges(ids, triangles, image);
            break;
        }
        case ViewMode::normals: {
            Image normals = plane(PixelFormat::rgba32f);
            renderer_.render(scene, {.normals = normals.view()});
            show_normals(normals, image);
            picture.legend = "World space: +X is red, +Y green and +Z blue";
            break;
        }
        case ViewMode::depth: {
            Image depth = plane(PixelFormat::r32f);
            renderer_.render(scene, {.depth = depth.view()});
            const ValueRange range = show_depth(depth, image);
            picture.legend = printed("From %.4g (light) to %.4g (dark)", range.low, range.high);
            break;
        }
        case ViewMode::uvs: {
            Image uvs = plane(PixelFormat::rgba32f), normals = uvs;
            renderer_.render(scene, {.normals = normals.view(), .uvs = uvs.view()});
            show_uvs(uvs, normals, image);
            picture.legend = "U is red and V green; a square is 1/16";
            break;
        }
        case ViewMode::shadow_map: {
            renderer_.render(scene, {image.view()});
            const std::span<const DrawnShadowMap> maps = renderer_.shadow_maps();
            picture.legend = "No light casts shadows";
            if (maps.empty()) break;
            const int index = std::min(request.shadow_map, int(maps.size()) - 1);
            show_shadow_map(*maps[index].depths, maps[index].area, image);
            picture.legend = printed("Map %d of %zu, %d × %d; lighter is nearer the light", index + 1,
                                     maps.size(), maps[index].depths->width(), maps[index].depths->height());
            break;
        }
        case ViewMode::nan_pixels: {
            Image light = plane(PixelFormat::rgba32f);
            renderer_.render(scene, {light.view()});
            const BadPixels bad = show_bad_pixels(light, image);
            picture.legend = printed("%d NaN (magenta), %d infinite (cyan)", bad.nan, bad.infinite);
            break;
        }
        case ViewMode::tile_cost: {
            Image cost = plane(PixelFormat::r32f);
            renderer_.render(scene, {.color = image.view(), .cost = cost.view()});
            picture.legend = printed("From 0 (blue) to %.0f ns a pixel (red)", show_cost(cost, image));
            break;
        }
    }
}

void PictureRenderer::outline(const Scene& scene, const PictureRequest& request, const Selection& selection,
                              Picture& picture) {
    const std::vector<Part>& parts = scene.objects[selection.object].model->parts;
    const bool is_group = selection.node && std::ranges::any_of(parts, [](const Part& part) {
                              return !part.section_nodes.empty();
                          });
    if (is_group) groups_.set(scene, renderer_.stage().origin());
    const Stage& stage = is_group ? groups_ : renderer_.stage();
    const int width = picture.image.width(), height = picture.image.height();
    silhouette_->outline(
        stage,
        [&](const StagedBatch& batch, const Placement& placement) {
            return selection.contains(scene, batch, placement);
        },
        view_of(scene, stage, width, height),
        std::max(1, int(std::lround(request.outline_width * picture.quality.scale))), picture.image);
}

}  // namespace tessera::view
