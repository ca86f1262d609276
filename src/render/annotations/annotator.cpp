// Each instance is drawn once more, alone, without shading, and only within its box. That gives its whole
// mask, and it is visible wherever the frame shows the same id at the same depth.
#include <algorithm>
#include <cmath>
#include <map>

#include <glm/gtc/matrix_transform.hpp>

#include <tessera/render/annotations.hpp>
#include <tessera/scene/camera_pose.hpp>
#include <tessera/scene/framing.hpp>
#include <tessera/scene/ids.hpp>

#include "out_of_memory.hpp"
#include "render/lens/surface_finder.hpp"

namespace tessera {
namespace {

/// By object and instance.
using InstanceBatches = std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<StagedBatch>>;

InstanceBatches split_by_instance(const Stage& stage, std::span<const std::uint32_t> categories) {
    InstanceBatches instances;
    for (const StagedBatch& batch : stage.batches()) {
        for (std::size_t first = 0, end = 0; first < batch.placements.size(); first = end) {
            const Placement& leader = batch.placements[first];
            while (end < batch.placements.size() && batch.placements[end].instance == leader.instance) ++end;
            if (categories[leader.object] == 0) break;
            StagedBatch& part = instances[{leader.object, leader.instance}].emplace_back(batch);
            part.placements = batch.placements.subspan(first, end - first);
            if (!batch.tints.empty()) part.tints = batch.tints.subspan(first, end - first);
        }
    }
    return instances;
}

/// In the stage's space. Nothing if a shader of the user's own may move its vertices anywhere.
std::optional<Bounds> box_around(std::span<const StagedBatch> batches) {
    Bounds box;
    for (const StagedBatch& batch : batches) {
        if (batch.material->shader) return std::nullopt;
        for (const Placement& placement : batch.placements)
            box.add(batch.mesh->bounds().transformed(placement.transform));
    }
    return box;
}

/// Lines and points reach up to this many pixels beyond their vertices.
int thickness_margin(glm::ivec2 size, float point_size) {
    return (2 + std::min(size.x, size.y) / 360) * (1 + int(point_size) / 4);
}

/// The pixels of the nine panels that a box may cover, counted from the picture's corner.
Rect pixels_covered(const std::optional<Bounds>& box, const View& view, glm::ivec2 size, int margin) {
    const Rect all{-size.x, -size.y, 3 * size.x, 3 * size.y};
    if (!box || !box->is_finite()) return all;
    WorldBounds covered;
    int corners_behind = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const glm::dvec4 clip = view.view_to_clip * (view.world_to_view * glm::vec4(box->corner(corner), 1));
        corners_behind += int(!(clip.w > 0));
        covered.add(glm::clamp(glm::dvec3(clip.x, -clip.y, 0) / clip.w, -4.0, 4.0));
    }
    if (corners_behind > 0) return corners_behind < 8 ? all : Rect{};
    const auto pixel_at = [&](const glm::dvec2& place) {
        return glm::ivec2((place + 1.0) / 2.0 * glm::dvec2(size));
    };
    const glm::ivec2 first = pixel_at(covered.min) - margin;
    const glm::ivec2 end = pixel_at(covered.max) + margin;
    return all.intersect({first.x, first.y, end.x - first.x, end.y - first.y});
}

}  // namespace

/// Draws instances alone, one panel at a time: the picture, which is panel (0, 0), and the eight around it.
class Annotator::Silhouettes {
public:
    void begin_frame(const Scene& scene, const Stage& stage, glm::ivec2 size) {
        stage_ = &stage;
        size_ = size;
        margin_ = thickness_margin(size, scene.point_size);
        images.resize(size);
        camera = placed_camera(scene, stage, size.x, size.y);
        if (!camera.distortion) {
            view_ = view_of(scene, stage, size.x, size.y);
            return;
        }
        camera.lens = intrinsics_of(camera.lens, size.x, size.y).value();
        if (!grid_ || !grid_->is_for(camera, size)) grid_.emplace(camera, size);
    }

    /// Returns the part of `images` that it filled.
    Rect draw(std::span<const StagedBatch> batches, const std::optional<Bounds>& box, glm::ivec2 panel) {
        return camera.distortion ? cast_rays(batches, box, panel) : rasterize(batches, box, panel);
    }

    Camera camera;
    detail::IdentityImages images;

private:
    Rect rasterize(std::span<const StagedBatch> batches, const std::optional<Bounds>& box, glm::ivec2 panel) {
        Rect area = pixels_covered(box, view_, size_, margin_);
        area.x -= panel.x * size_.x;
        area.y -= panel.y * size_.y;
        area = area.intersect({0, 0, size_.x, size_.y});
        if (area.empty()) return {};
        View view = view_;
        view.view_to_clip = glm::translate(glm::mat4(1), {-2 * panel.x, 2 * panel.y, 0}) * view.view_to_clip;
        passes_(*stage_).draw_identities(batches, view, area, images);
        return area;
    }

    Rect cast_rays(std::span<const StagedBatch> batches, const std::optional<Bounds>& box, glm::ivec2 panel) {
        const detail::RayView view(*stage_, camera, grid_.value());
        detail::RayCone cone =
            box ? detail::cone_around(*box, view.stage_to_camera) : detail::RayCone{.radius = 2};
        cone.radius += float(margin_) / std::max(grid_->intrinsics().fx, grid_->intrinsics().fy);
        const detail::TileList tiles = grid_->tiles(cone, panel);
        if (tiles.empty()) return {};

        Rect area;
        for (const detail::RayTile* tile : tiles) area = enclosing(area, tile->area);
        for (int y = area.y; y < area.bottom(); ++y)
            std::fill_n(images.depth.row<float>(y) + area.x, area.width, 0);
        finder_.find(
            batches, view, tiles, passes_(*stage_), [&](const detail::RayTile& tile, detail::TileHits hits) {
                tile.for_each_pixel([&](glm::ivec2 pixel, int index, const glm::vec3& ray) {
                    if (!hits[index]) return;
                    images.depth.row<float>(pixel.y)[pixel.x] = view.depth_at(hits[index].distance, ray);
                    images.ids.row<std::uint32_t>(pixel.y)[pixel.x] = hits[index].id;
                });
            });
        return area;
    }

    const Stage* stage_ = nullptr;
    int margin_ = 0;
    glm::ivec2 size_{0};
    View view_;
    std::optional<detail::RayGrid> grid_;
    detail::SurfaceFinder finder_;
    detail::ImagePassesForStage passes_;
};

namespace {

PixelMask drawn_pixels(const detail::IdentityImages& alone, const Rect& area) {
    PixelMask mask{alone.depth.width, alone.depth.height};
    for (int y = area.y; y < area.bottom(); ++y) {
        const float* const row = alone.depth.row<float>(y);
        for (int x = area.x; x < area.right(); ++x) {
            if (row[x] != 0) mask.add(x, y);
        }
    }
    return mask;
}

/// Ids alone would not do, since several instances may share one.
PixelMask visible_part(const PixelMask& whole, const detail::IdentityImages& alone, ConstImageView depth,
                       ConstImageView ids) {
    constexpr float rounding = 1e-4f;
    PixelMask mask{whole.width, whole.height};
    for (const auto& [y, first, length] : whole.runs) {
        for (int x = first; x < first + length; ++x) {
            const float own_depth = alone.depth.row<float>(y)[x];
            if (ids.row<std::uint32_t>(y)[x] == alone.ids.row<std::uint32_t>(y)[x] &&
                std::abs(depth.row<float>(y)[x] - own_depth) <= rounding * std::abs(own_depth))
                mask.add(x, y);
        }
    }
    return mask;
}

void check_frame_outputs(ConstImageView depth, ConstImageView ids) {
    check_image(depth);
    check_image(ids);
    if (depth.format != PixelFormat::r32f || ids.format != PixelFormat::r32u || depth.width != ids.width ||
        depth.height != ids.height)
        throw Error("annotations need r32f depth and r32u ids of one size");
}

}  // namespace

std::vector<std::uint32_t> categories_of(const Scene& scene) {
    const bool are_given =
        std::ranges::any_of(scene.objects, [](const Object& object) { return object.category > 0U; });
    // A file's name tells models apart where it can, since baking occlusion gives each object a copy of its
    // own.
    std::map<std::pair<std::filesystem::path, const Model*>, std::uint32_t> numbers;
    std::vector<std::uint32_t> categories;
    for (const Object& object : scene.objects) {
        if (are_given || object.category || !object.model) {
            categories.push_back(object.category.value_or(0));
            continue;
        }
        const std::filesystem::path& file = object.model->source;
        const auto next = std::uint32_t(numbers.size() + 1);
        categories.push_back(
            numbers.try_emplace({file, file.empty() ? object.model.get() : nullptr}, next).first->second);
    }
    return categories;
}

Annotator::Annotator() = default;
Annotator::Annotator(Annotator&&) noexcept = default;
Annotator& Annotator::operator=(Annotator&&) noexcept = default;
Annotator::~Annotator() = default;

std::vector<InstanceAnnotation> Annotator::annotate(const Scene& scene, const Stage& stage,
                                                    ConstImageView depth, ConstImageView ids) try {
    check_frame_outputs(depth, ids);
    const glm::ivec2 size(depth.width, depth.height);
    if (!silhouettes_) silhouettes_ = std::make_unique<Silhouettes>();
    silhouettes_->begin_frame(scene, stage, size);
    const glm::dmat4 to_camera = world_to_camera(silhouettes_->camera, CameraAxes::opencv);
    const std::vector<std::uint32_t> categories = categories_of(scene);
    std::vector<std::uint32_t> first_ids{1};
    for (const Object& object : scene.objects)
        first_ids.push_back(first_ids.back() + std::uint32_t(instance_count(object)));

    std::vector<InstanceAnnotation> annotations;
    for (const auto& [indices, batches] : split_by_instance(stage, categories)) {
        const auto [index, instance] = indices;
        const Object& object = scene.objects[index];
        const glm::dmat4 further = object.instances ? (*object.instances)[instance].transform : glm::dmat4(1);
        InstanceAnnotation annotation{.object = index,
                                      .instance = instance,
                                      .id = instance_id(object, instance, first_ids[index]),
                                      .category = categories[index],
                                      .model_to_camera = to_camera * further * object.transform};
        const std::optional<Bounds> box = box_around(batches);
        for (int i = 0; i < 9; ++i) {
            const glm::ivec2 panel(i % 3 - 1, i / 3 - 1);
            PixelMask mask = drawn_pixels(silhouettes_->images, silhouettes_->draw(batches, box, panel));
            if (const Rect seen = mask.box(); !seen.empty()) {
                annotation.whole_area += mask.area();
                annotation.whole_box = enclosing(
                    annotation.whole_box,
                    {seen.x + panel.x * size.x, seen.y + panel.y * size.y, seen.width, seen.height});
            }
            if (panel != glm::ivec2(0)) continue;
            annotation.visible = visible_part(mask, silhouettes_->images, depth, ids);
            annotation.whole = std::move(mask);
        }
        annotations.push_back(std::move(annotation));
    }
    return annotations;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
