// What a data set says about each instance in a frame: its masks, its boxes and its pose.
//
//     renderer.render(scene, {.color = color.view(), .depth = depth.view(), .ids = ids.view()});
//     for (const InstanceAnnotation& each : annotator.annotate(scene, renderer.stage(), depth, ids)) ...
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include <tessera/image/pixel_mask.hpp>
#include <tessera/scene/stage.hpp>

#pragma GCC visibility push(default)
namespace tessera {

struct InstanceAnnotation {
    /// Indices into Scene::objects, and into that object's instances (0 without a list).
    std::size_t object = 0;
    std::size_t instance = 0;
    /// What the id output shows for it, apart from nodes with ids of their own.
    std::uint32_t id = 0;
    std::uint32_t category = 0;

    /// The pixels at whose centre it is the nearest surface.
    PixelMask visible;
    /// Those where it would be, if it were alone in the scene.
    PixelMask whole;
    /// As in BOP, these two also count what the picture's edges cut off, to one picture's size beyond them.
    std::size_t whole_area = 0;
    Rect whole_box;

    /// From the model's coordinates to the camera's OpenCV axes, in scene units. It includes any scale.
    glm::dmat4 model_to_camera{1};

    /// From 0 to 1.
    [[nodiscard]] double visible_fraction() const {
        return whole_area > 0 ? double(visible.area()) / double(whole_area) : 0;
    }
};

/// The category of each object, where 0 means scenery, which is not annotated. If any object has a category
/// above 0, those without one are scenery. Otherwise they are numbered from 1, with one number for each
/// model.
[[nodiscard]] std::vector<std::uint32_t> categories_of(const Scene& scene);

/// It keeps working memory between frames, and serves one thread at a time. It works in the caller's TBB
/// arena.
class Annotator {
public:
    Annotator();
    Annotator(Annotator&&) noexcept;
    Annotator& operator=(Annotator&&) noexcept;
    ~Annotator();

    /// One for each instance that is drawn and is not scenery, in the scene's order, whether or not it shows.
    /// The stage and the two outputs are those of a frame of the scene. Throws Error unless they are r32f and
    /// r32u images of one size.
    [[nodiscard]] std::vector<InstanceAnnotation> annotate(const Scene& scene, const Stage& stage,
                                                           ConstImageView depth, ConstImageView ids);

private:
    class Silhouettes;
    std::unique_ptr<Silhouettes> silhouettes_;
};

}  // namespace tessera
#pragma GCC visibility pop
