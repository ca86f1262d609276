#include "view/picture.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <tessera/scene/framing.hpp>

#include "view/clock.hpp"
#include "view/lanes/debug_views.hpp"
#include "view/lanes/silhouette.hpp"
#include "view/text.hpp"

namespace tessera::view {

PictureRenderer::PictureRenderer(int threads)
    : renderer_(threads), silhouette_(std::make_unique<Silhouette>(threads)) {}
PictureRenderer::~PictureRenderer() = default;

Picture PictureRenderer::draw_for_window(const PictureRequest& request, const Quality& quality) {
    const Time began = Clock::now();
    Picture picture = draw(request, quality);
    if (scene_.background.a < 1) lay_over_checkers(picture.image, int(std::max(1.0f, 12 * quality.scale)));
    if (request.outlined && request.mode != ViewMode::shadow_map)
        outline(request, *request.outlined, picture);
    picture.total_ms = milliseconds(Clock::now() - began);
    return picture;
}

Image PictureRenderer::draw_for_file(const PictureRequest& request) {
    // Probes see lights that move with the camera, so they are baked from here, as for a saved scene.
    source_.reset();
    return draw(request, {}).image;
}

void PictureRenderer::take_scene(const PictureRequest& request) {
    const bool is_new = std::exchange(source_, request.scene) != request.scene;
    if (is_new) scene_ = *source_;
    scene_.camera = request.camera;
    scene_.width = request.size.x;
    scene_.height = request.size.y;
    renderer_.keep_shadow_maps(request.casters_version);
    if (is_new) renderer_.bake_probes(scene_);
}

Picture PictureRenderer::draw(const PictureRequest& request, const Quality& quality) {
    take_scene(request);
    scene_.samples = quality.multisampled ? source_->samples : 1;
    scene_.tone_mapping = request.mode == ViewMode::nan_pixels ? ToneMapping::none : source_->tone_mapping;

    const glm::ivec2 size = glm::max(glm::ivec2(glm::vec2(request.size) * quality.scale + 0.5f), 1);
    Picture picture{Image(size.x, size.y), quality, scene_.samples};
    picture.world_to_view =
        look_at(request.camera.position.value(), request.camera.target.value(), request.camera.up);
    draw_view(request, picture);
    picture.stats = renderer_.stats();
    picture.shadow_map_count = int(renderer_.shadow_maps().size());
    return picture;
}

void PictureRenderer::draw_view(const PictureRequest& request, Picture& picture) {
    Image& image = picture.image;
    const auto plane = [&](PixelFormat format, int factor = 1) {
        return Image(image.width() * factor, image.height() * factor, format);
    };
    switch (request.mode) {
        case ViewMode::shaded: renderer_.render(scene_, {image.view()}); break;
        case ViewMode::albedo: renderer_.render(scene_, {.albedo = image.view()}); break;
        case ViewMode::wireframe: {
            const bool smooth =
                picture.samples > 1 && 2 * std::max(image.width(), image.height()) <= max_image_size;
            Image ids = plane(PixelFormat::r32u, smooth ? 2 : 1), triangles = ids;
            renderer_.render(scene_, {.ids = ids.view(), .triangles = triangles.view()});
            renderer_.render(scene_, {image.view()});
            show_edges(ids, triangles, image);
            break;
        }
        case ViewMode::normals: {
            Image normals = plane(PixelFormat::rgba32f);
            renderer_.render(scene_, {.normals = normals.view()});
            show_normals(normals, image);
            picture.legend = "World space: +X is red, +Y green and +Z blue";
            break;
        }
        case ViewMode::depth: {
            Image depth = plane(PixelFormat::r32f);
            renderer_.render(scene_, {.depth = depth.view()});
            const ValueRange range = show_depth(depth, image);
            picture.legend = printed("From %.4g (light) to %.4g (dark)", range.low, range.high);
            break;
        }
        case ViewMode::uvs: {
            Image uvs = plane(PixelFormat::rgba32f), normals = uvs;
            renderer_.render(scene_, {.normals = normals.view(), .uvs = uvs.view()});
            show_uvs(uvs, normals, image);
            picture.legend = "U is red and V green; a square is 1/16";
            break;
        }
        case ViewMode::shadow_map: {
            renderer_.render(scene_, {image.view()});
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
            renderer_.render(scene_, {light.view()});
            const BadPixels bad = show_bad_pixels(light, image);
            picture.legend = printed("%d NaN (magenta), %d infinite (cyan)", bad.nan, bad.infinite);
            break;
        }
        case ViewMode::tile_cost: {
            Image cost = plane(PixelFormat::r32f);
            renderer_.render(scene_, {.color = image.view(), .cost = cost.view()});
            picture.legend = printed("From 0 (blue) to %.0f ns a pixel (red)", show_cost(cost, image));
            break;
        }
    }
}

void PictureRenderer::outline(const PictureRequest& request, const Selection& selection, Picture& picture) {
    const Stage& stage = renderer_.stage();
    const int width = picture.image.width(), height = picture.image.height();
    silhouette_->outline(
        stage,
        [&](const StagedBatch& batch, const Placement& placement) {
            return selection.contains(scene_, batch, placement);
        },
        view_of(resolve_camera(scene_, stage, width, height), width, height),
        std::max(1, int(std::lround(request.outline_width * picture.quality.scale))), picture.image);
}

}  // namespace tessera::view
