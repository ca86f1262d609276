#include "render/lens/camera_layer.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstring>
#include <tuple>

#include <glm/geometric.hpp>

#include <tessera/scene/camera_pose.hpp>
#include <tessera/scene/framing.hpp>

namespace tessera::detail {
namespace {

bool is_color_format(PixelFormat format) {
    return format != PixelFormat::r32f && format != PixelFormat::r32u;
}

/// Throws Error unless they have one size, and the formats that Outputs names.
glm::ivec2 checked_size_of(const Outputs& outputs) {
    std::optional<glm::ivec2> size;
    const auto check = [&](const ImageView& image, std::optional<PixelFormat> format) {
        if (!image) return;
        check_image(image);
        if (format ? image.format != *format : !is_color_format(image.format))
            throw Error("an output has the wrong pixel format for a camera with distortion");
        if (size && *size != glm::ivec2(image.width, image.height)) throw Error("the outputs differ in size");
        size = {image.width, image.height};
    };
    for (const ImageView& image : {outputs.color, outputs.albedo}) check(image, std::nullopt);
    for (const ImageView& image : {outputs.depth, outputs.cost}) check(image, PixelFormat::r32f);
    for (const ImageView& image : {outputs.normals, outputs.uvs}) check(image, PixelFormat::rgba32f);
    for (const ImageView& image : {outputs.ids, outputs.triangles}) check(image, PixelFormat::r32u);
    if (!size) throw Error("there is no output to render into");
    return *size;
}

/// Linear, and clamped where the final picture is, so that edges are smoothed alike.
PixelFormat working_format(const ImageView& color) {
    return color.format == PixelFormat::rgba32f ? PixelFormat::rgba32f : PixelFormat::rgba15;
}

bool wants_material_data(const Outputs& outputs) { return outputs.normals || outputs.uvs || outputs.albedo; }

/// A pixel of the face near the ray that shows the same surface: on the same triangle, if there is one.
std::optional<glm::ivec2> pixel_showing(const SurfaceHit& hit, const glm::vec3& ray, const PinholeFace& face,
                                        const IdentityImages& images) {
    const glm::vec2 place = face.place_of(ray);
    const glm::ivec2 square = face.square_at(place);
    const float depth = hit.distance * (face.from_ray * ray).z;
    std::optional<glm::ivec2> best;
    std::tuple<bool, bool, float> best_faults;
    for (int i = 0; i < 4; ++i) {
        const glm::ivec2 pixel = square + glm::ivec2(i % 2, i / 2);
        const float drawn_depth = images.depth.row<float>(pixel.y)[pixel.x];
        if (drawn_depth == 0 || images.ids.row<std::uint32_t>(pixel.y)[pixel.x] != hit.id) continue;
        // In the order of their weight: another triangle, another depth, and the distance from the ray.
        const std::tuple faults(images.triangles.row<std::uint32_t>(pixel.y)[pixel.x] != hit.triangle,
                                std::abs(drawn_depth - depth) > 0.02f * depth,
                                glm::distance(glm::vec2(pixel) + 0.5f, place));
        if (best && faults >= best_faults) continue;
        best = pixel;
        best_faults = faults;
    }
    return best;
}

/// A caller's pixels need not be aligned.
template <class Value>
void put_pixel(const ImageView& image, glm::ivec2 pixel, const Value& value) {
    if (image) std::memcpy(image.row<std::byte>(pixel.y) + pixel.x * sizeof value, &value, sizeof value);
}

/// Without a pixel to copy, it writes zeros.
void copy_pixel(const std::optional<Image>& from, const std::optional<glm::ivec2>& source,
                const ImageView& to, glm::ivec2 pixel) {
    if (!to) return;
    const int size = bytes_per_pixel(to.format);
    std::byte* const out = to.row<std::byte>(pixel.y) + pixel.x * size;
    source ? std::memcpy(out, ConstImageView(*from).row<std::byte>(source->y) + source->x * size, size)
           : std::memset(out, 0, size);
}

}  // namespace

void CameraLayer::render(const Scene& scene, const Outputs& outputs) {
    using Clock = std::chrono::steady_clock;
    const Clock::time_point began = Clock::now();
    stats_ = {};
    last_stage_ = &stage_;
    arena_.execute([&] {
        plain_ = scene;
        plain_.background_image = {};
        if (scene.background_image) plain_.background = glm::vec4(0);
        if (scene.camera && scene.camera->distortion) {
            draw_through_lens(scene, outputs);
        } else {
            draw_over_image(scene, outputs);
        }
    });
    plain_.objects.clear();  // They would keep their models alive.
    stats_.prepare_ms = std::chrono::duration<double, std::milli>(Clock::now() - began).count() -
                        stats_.shadows.total_ms() - stats_.camera.total_ms();
}

const Stage& CameraLayer::draw(const Outputs& outputs, FrameRenderer::Change change) {
    const FrameRenderer& renderer = draw_(plain_, outputs, change);
    stats_.shadows += renderer.stats().shadows;
    stats_.camera += renderer.stats().camera;
    return renderer.stage();
}

void CameraLayer::draw_over_image(const Scene& scene, const Outputs& outputs) {
    Outputs drawn = outputs;
    Texture& picture =
        reused(straight_picture_, {outputs.color.width, outputs.color.height}, working_format(outputs.color));
    drawn.color = picture.view();
    const auto compose = [&] {
        stats_.camera += passes_.any().compose({.picture = &picture,
                                                .background_image = scene.background_image.texture.get(),
                                                .background = scene.background},
                                               outputs.color);
    };
    if (outputs.on_step) {
        drawn.on_step = [&](float done) {
            compose();
            outputs.on_step(done);
        };
    }
    last_stage_ = &draw(drawn, FrameRenderer::Change::anything);
    compose();
}

void CameraLayer::draw_through_lens(const Scene& scene, const Outputs& outputs) {
    const glm::ivec2 size = checked_size_of(outputs);
    stage_.set(scene);
    Camera camera = placed_camera(scene, stage_, size.x, size.y);
    camera.lens = intrinsics_of(camera.lens, size.x, size.y).value();
    if (!grid_ || !grid_->is_for(camera, size)) {
        ray_texture_.reset();
        grid_.emplace(camera, size);
    }
    const RayView view(stage_, camera, *grid_);

    PinholeFaces faces;
    if (outputs.color || wants_material_data(outputs)) {
        faces = plan_faces(view, grid_->tiles());
        const bool has_front_alone =
            std::ranges::count_if(faces, &PinholeFace::is_used) == 1 && faces[RayGrid::front_face].is_used();
        // Lights that follow the camera must not turn with its faces.
        if (!has_front_alone && scene.quality == Quality::photo && !scene.lights) {
            // They stay automatic, since a photo softens those, and replaces them indoors.
            if (!scene.lighting_camera) plain_.lighting_camera = camera;
        } else if (!has_front_alone) {
            fix_lighting(plain_, stage_);
            hold_lights_still(plain_.lights.value(), camera);
        }
        draw_faces(faces, outputs);
    }
    if (outputs.color) resample_color(scene, faces, outputs.color);
    if (outputs.depth || outputs.ids || outputs.triangles || wants_material_data(outputs))
        find_surfaces(view, faces, outputs);
    // Cost is measured on the faces' pixels, which are not the picture's, so none is reported.
    for (int y = 0; outputs.cost && y < size.y; ++y)
        std::memset(outputs.cost.row<std::byte>(y), 0, outputs.cost.row_bytes());
    // There is no whole picture until the last face is done.
    if (outputs.on_step && outputs.color && scene.quality == Quality::photo) outputs.on_step(1);
}

void CameraLayer::draw_faces(const PinholeFaces& faces, const Outputs& outputs) {
    const auto count = float(std::ranges::count_if(faces, &PinholeFace::is_used));
    float drawn_so_far = 0;
    auto change = FrameRenderer::Change::anything;
    const float point_size = plain_.point_size;
    const bool has_points = std::ranges::any_of(stage_.batches(), [](const StagedBatch& batch) {
        return batch.mesh->topology() == Topology::points;
    });
    for (std::size_t i = 0; i < faces.size(); ++i) {
        if (!faces[i].is_used()) continue;
        const glm::ivec2 size = faces[i].size;
        const auto like = [&](const ImageView& output, std::optional<Image>& own) {
            return output ? reused(own, size, output.format).view() : ImageView();
        };
        FaceData& data = face_data_[i];
        Outputs drawn{.normals = like(outputs.normals, data.normals),
                      .uvs = like(outputs.uvs, data.uvs),
                      .albedo = like(outputs.albedo, data.albedo)};
        if (wants_material_data(outputs)) {
            data.identities.resize(size);
            drawn.depth = data.identities.depth;
            drawn.ids = data.identities.ids;
            drawn.triangles = data.identities.triangles;
        }
        const bool needs_premultiplying = outputs.color && plain_.background.a < 1;
        const auto picture = [&](std::optional<Texture>& own) {
            return reused(own, size, working_format(outputs.color)).view();
        };
        if (outputs.color)
            drawn.color = picture(needs_premultiplying ? straight_picture_ : face_pictures_[i]);

        if (outputs.on_progress)
            drawn.on_progress = [&](float done) { outputs.on_progress((drawn_so_far + done) / count); };

        plain_.camera = faces[i].camera;
        if (has_points) {
            constexpr Rule valid = Scene::point_size_rule;
            plain_.point_size =
                std::clamp(point_size * faces[i].point_scale, float(valid.low), float(valid.high));
            change = FrameRenderer::Change::anything;
        }
        draw(drawn, std::exchange(change, FrameRenderer::Change::camera));
        ++drawn_so_far;
        if (needs_premultiplying)
            stats_.camera += passes_.any().premultiply(*straight_picture_, picture(face_pictures_[i]));
    }
}

void CameraLayer::resample_color(const Scene& scene, const PinholeFaces& faces, const ImageView& color) {
    if (!ray_texture_) {
        Texture rays(color.width, color.height, PixelFormat::rgba32f);
        const ImageView texels = rays.view();
        for (const RayTile* tile : grid_->tiles()) {
            tile->for_each_pixel([&](glm::ivec2 pixel, int, const glm::vec3& ray) {
                put_pixel(texels, pixel, glm::vec4(ray, ray == glm::vec3(0) ? -1 : grid_->face_of(ray)));
            });
        }
        ray_texture_ = std::move(rays);
    }
    Composition parts{.rays = &*ray_texture_,
                      .faces = &faces,
                      .background_image = scene.background_image.texture.get(),
                      .background = scene.background};
    for (std::size_t i = 0; i < faces.size(); ++i) {
        if (faces[i].is_used()) parts.face_pictures[i] = &face_pictures_[i].value();
    }
    stats_.camera += passes_.any().compose(parts, color);
}

void CameraLayer::find_surfaces(const RayView& view, const PinholeFaces& faces, const Outputs& outputs) {
    const auto put_material_data = [&](glm::ivec2 pixel, const SurfaceHit& hit, const glm::vec3& ray) {
        const int face = view.grid.face_of(ray);
        const FaceData& data = face_data_[face];
        const auto source = hit ? pixel_showing(hit, ray, faces[face], data.identities) : std::nullopt;
        copy_pixel(data.normals, source, outputs.normals, pixel);
        copy_pixel(data.uvs, source, outputs.uvs, pixel);
        copy_pixel(data.albedo, source, outputs.albedo, pixel);
        if (hit.mesh == nullptr || (source && !outputs.uvs)) return;
        const HitGeometry exact = geometry_of(hit, ray, view);
        put_pixel(outputs.uvs, pixel, glm::vec4(exact.uv, 0, 0));
        if (!source) put_pixel(outputs.normals, pixel, glm::vec4(exact.normal, 0));
    };
    std::atomic<std::uint64_t> tiles_with_surfaces = 0;
    finder_.find(stage_.batches(), view, grid_->tiles(), passes_(stage_),
                 [&](const RayTile& tile, TileHits hits) {
                     tile.for_each_pixel([&](glm::ivec2 pixel, int index, const glm::vec3& ray) {
                         const SurfaceHit& hit = hits[index];
                         put_pixel(outputs.depth, pixel, hit ? view.depth_at(hit.distance, ray) : 0);
                         put_pixel(outputs.ids, pixel, hit.id);
                         put_pixel(outputs.triangles, pixel, hit.triangle);
                         if (wants_material_data(outputs)) put_material_data(pixel, hit, ray);
                     });
                     if (std::ranges::any_of(hits, [](const SurfaceHit& hit) { return bool(hit); }))
                         ++tiles_with_surfaces;
                 });
    // Rays rasterize nothing, but callers take a count of 0 for an empty frame. So each tile with a hit
    // counts as one.
    stats_.camera.primitives_rasterized += tiles_with_surfaces;
}

}  // namespace tessera::detail
