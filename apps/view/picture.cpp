#include "view/picture.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <tessera/scene/baked_occlusion.hpp>
#include <tessera/scene/camera_pose.hpp>
#include <tessera/scene/framing.hpp>

#include "view/clock.hpp"
#include "view/lanes/debug_views.hpp"
#include "view/text.hpp"

namespace tessera::view {
namespace {

/// The size at which points cover as much of a smaller picture as they do of the full one.
float scaled_point_size(float point_size, glm::ivec2 full_size, float scale) {
    // As Scene::point_size says, points grow by themselves in large pictures.
    const auto growth = [&](float at_scale) {
        return std::max(1.0f, float(std::min(full_size.x, full_size.y)) * at_scale / 720);
    };
    return point_size * scale * (growth(1) / growth(scale));
}

}  // namespace

PictureRenderer::PictureRenderer(int threads) : renderer_(threads), silhouette_(threads), grid_(threads) {}

Picture PictureRenderer::draw_for_window(Scene& scene, const PictureRequest& request,
                                         const Fidelity& fidelity) {
    scene.quality = Quality::fast;
    if (std::exchange(probed_version_, request.scene_version) != request.scene_version &&
        !scene.probes.empty()) {
        prepare(scene, request, {});
        renderer_.bake_probes(scene);
    }
    Scene& drawn = fidelity.needs_stand_in() ? stand_in_for(scene, request, fidelity) : scene;

    const Time began = Clock::now();
    Picture picture = prepare(drawn, request, fidelity);
    const bool restages = wanted_ != staged_;
    draw_view(drawn, request, picture);
    if (restages && fidelity.thinning == 1) crowd_share_ = crowd_share(renderer_.stage());
    picture.crowd_share = crowd_share_;
    annotate(drawn, request, picture);
    picture.total_ms = milliseconds(Clock::now() - began);
    return picture;
}

void PictureRenderer::draw_photo(Scene scene, const PictureRequest& request,
                                 const std::function<void(float)>& on_progress,
                                 const std::function<void(Picture)>& show) {
    const Time began = Clock::now();
    Picture picture = prepare(scene, request, {});
    renderer_.bake_probes(scene);
    if (request.grid) render(scene, {.depth = depth_for(request, picture)});
    const auto show_step = [&](float done) {
        Picture step = picture;
        annotate(scene, request, step);
        if (done < 1) step.legend = printed("Photo: %.0f%%", 100 * done);
        step.total_ms = milliseconds(Clock::now() - began);
        show(std::move(step));
    };
    const auto show_unfinished = [&](float done) {
        if (done < 1) show_step(done);
    };
    render(scene, {.color = picture.image.view(), .on_progress = on_progress, .on_step = show_unfinished});
    show_step(1);
}

Image PictureRenderer::draw_for_file(Scene scene, PictureRequest request) {
    request.grid.reset();
    scene.quality = request.quality;
    Picture picture = prepare(scene, request, {});
    // Loading the saved scene would bake occlusion for this pose, and probes under lights
    // that move with the camera.
    if (scene.baked_ao) bake_occlusion(scene);
    renderer_.bake_probes(scene);
    staged_.reset();
    draw_view(scene, request, picture);
    staged_.reset();
    return std::move(picture.image);
}

Scene& PictureRenderer::stand_in_for(const Scene& scene, const PictureRequest& request,
                                     const Fidelity& fidelity) {
    const std::tuple source(request.scene_version, fidelity.thinning, fidelity.drafts, request.outlined);
    if (stand_in_source_ != source) {
        stand_in_source_.reset();
        staged_.reset();
        stand_in_.make(scene, fidelity.thinning, request.outlined);
        if (fidelity.drafts) stand_in_.use_drafts(*fidelity.drafts);
        stand_in_source_ = source;
    }
    return stand_in_.scene;
}

Picture PictureRenderer::prepare(Scene& scene, const PictureRequest& request, const Fidelity& fidelity) {
    scene.camera = request.camera;
    scene.width = request.size.x;
    scene.height = request.size.y;
    scene.tone_mapping = request.tone_mapping;
    scene.samples = fidelity.multisampled ? request.samples : 1;
    if (request.point_size) {
        // Fewer points are made larger, to fill the gaps.
        const float growth = stand_in_.has_thinned_points() ? std::sqrt(float(fidelity.thinning)) : 1;
        scene.point_size =
            std::clamp(scaled_point_size(*request.point_size, request.size, fidelity.scale) * growth,
                       float(Scene::point_size_rule.low), float(Scene::point_size_rule.high));
    }
    wanted_ = {request.scene_version,     request.size,       scene.samples,
               fidelity.needs_stand_in(), scene.tone_mapping, scene.point_size};
    // A stand-in casts other shadows than its scene.
    renderer_.keep_shadow_maps(request.casters_version * (Fidelity::most_thinning + 1) +
                               (fidelity.needs_stand_in() ? fidelity.thinning : 0));

    const glm::ivec2 size = glm::max(glm::ivec2(glm::vec2(request.size) * fidelity.scale + 0.5f), 1);
    return {Image(size.x, size.y), fidelity, scene.samples,
            world_to_camera(request.camera, CameraAxes::opengl), request.scene_version};
}

void PictureRenderer::render(const Scene& scene, const Outputs& outputs) {
    std::exchange(staged_, std::nullopt) == wanted_ ? renderer_.render_from_new_camera(scene, outputs)
                                                    : renderer_.render(scene, outputs);
    staged_ = wanted_;
}

ImageView PictureRenderer::depth_for(const PictureRequest& request, const Picture& picture) {
    if (!request.grid) return {};
    if (depth_.width() != picture.image.width() || depth_.height() != picture.image.height())
        depth_ = Image(picture.image.width(), picture.image.height(), PixelFormat::r32f);
    return depth_.view();
}

void PictureRenderer::annotate(const Scene& scene, const PictureRequest& request, Picture& picture) {
    picture.stats = renderer_.stats();
    picture.shadow_map_count = int(renderer_.shadow_maps().size());
    Image& image = picture.image;
    if (scene.background.a < 1) lay_over_checkers(image, int(std::max(1.0f, 12 * picture.fidelity.scale)));
    if (request.grid) {
        const Stage& stage = renderer_.stage();
        grid_.paint(*request.grid, view_of(scene, stage, image.width(), image.height()), stage.origin(),
                    depth_, image);
    }
    if (request.outlined && request.mode != ViewMode::shadow_map)
        outline(scene, request, *request.outlined, picture);
}

void PictureRenderer::draw_view(const Scene& scene, const PictureRequest& request, Picture& picture) {
    Image& image = picture.image;
    const auto plane = [&](PixelFormat format, int factor = 1) {
        return Image(image.width() * factor, image.height() * factor, format);
    };
    switch (request.mode) {
        case ViewMode::shaded: render(scene, {image.view(), depth_for(request, picture)}); break;
        case ViewMode::albedo: render(scene, {.albedo = image.view()}); break;
        case ViewMode::wireframe: {
            const bool smooth =
                picture.samples > 1 && 2 * std::max(image.width(), image.height()) <= max_image_size;
            Image ids = plane(PixelFormat::r32u, smooth ? 2 : 1), triangles = ids;
            render(scene, {.ids = ids.view(), .triangles = triangles.view()});
            render(scene, {image.view(), depth_for(request, picture)});
            show_edges(ids, triangles, image);
            break;
        }
        case ViewMode::normals: {
            Image normals = plane(PixelFormat::rgba32f);
            render(scene, {.normals = normals.view()});
            show_normals(normals, image);
            picture.legend = "World space: +X is red, +Y green and +Z blue";
            break;
        }
        case ViewMode::depth: {
            Image depth = plane(PixelFormat::r32f);
            render(scene, {.depth = depth.view()});
            const ValueRange range = show_depth(depth, image);
            picture.legend = printed("From %.4g (light) to %.4g (dark)", range.low, range.high);
            break;
        }
        case ViewMode::uvs: {
            Image uvs = plane(PixelFormat::rgba32f), normals = uvs;
            render(scene, {.normals = normals.view(), .uvs = uvs.view()});
            show_uvs(uvs, normals, image);
            picture.legend = "U is red and V green; a square is 1/16";
            break;
        }
        case ViewMode::shadow_map: {
            render(scene, {image.view()});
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
            render(scene, {light.view()});
            const BadPixels bad = show_bad_pixels(light, image);
            picture.legend = printed("%d NaN (magenta), %d infinite (cyan)", bad.nan, bad.infinite);
            break;
        }
        case ViewMode::tile_cost: {
            Image cost = plane(PixelFormat::r32f);
            render(scene, {.color = image.view(), .cost = cost.view()});
            picture.legend = printed("From 0 (blue) to %.0f ns a pixel (red)", show_cost(cost, image));
            break;
        }
    }
}

void PictureRenderer::outline(const Scene& scene, const PictureRequest& request, const Selection& selection,
                              Picture& picture) {
    const std::vector<Part>& parts = scene.objects[selection.object].model->parts;
    const bool is_group = selection.node && std::ranges::any_of(parts, [](const Part& part) {
                              return !part.submesh_nodes.empty();
                          });
    if (is_group) groups_.set(scene, renderer_.stage().origin());
    const Stage& stage = is_group ? groups_ : renderer_.stage();
    const int width = picture.image.width(), height = picture.image.height();
    silhouette_.outline(
        stage,
        [&](const StagedBatch& batch, const Placement& placement) {
            return selection.contains(scene, batch, placement);
        },
        view_of(scene, stage, width, height),
        std::max(1, int(std::lround(request.outline_width * picture.fidelity.scale))), picture.image);
}

}  // namespace tessera::view
