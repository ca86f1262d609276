#include <algorithm>
#include <string>
#include <vector>

#include <tessera/batch/views.hpp>
#include <tessera/error.hpp>
#include <tessera/render/renderer.hpp>

#include "batch/frame_slots.hpp"
#include "batch/side_by_side.hpp"
#include "out_of_memory.hpp"

namespace tessera {
namespace {

/// Finds each view's place in the caller's arrays.
class ViewLayout {
public:
    ViewLayout(const Scene& scene, std::size_t view_count, const ViewArrays& arrays)
        : width_(scene.width), height_(scene.height), view_count_(view_count), arrays_(arrays) {
        check_image_size(width_, height_);
        if (!arrays.albedo.empty() && !arrays.linear_albedo.empty())
            throw Error("give albedo or linear_albedo, not both");
    }

    [[nodiscard]] Outputs outputs_of(std::size_t view) const {
        return {.color = image_in(arrays_.color, view, PixelFormat::srgb8, "color"),
                .depth = image_in(arrays_.depth, view, PixelFormat::r32f, "depth"),
                .normals = image_in(arrays_.normals, view, PixelFormat::rgba32f, "normals"),
                .uvs = image_in(arrays_.uvs, view, PixelFormat::rgba32f, "uvs"),
                .albedo = arrays_.linear_albedo.empty()
                              ? image_in(arrays_.albedo, view, PixelFormat::srgb8, "albedo")
                              : image_in(arrays_.linear_albedo, view, PixelFormat::rgba32f, "albedo"),
                .ids = image_in(arrays_.ids, view, PixelFormat::r32u, "ids"),
                .triangles = image_in(arrays_.triangles, view, PixelFormat::r32u, "triangles")};
    }

private:
    template <class Pixel>
    ImageView image_in(std::span<Pixel> array, std::size_t view, PixelFormat format, const char* name) const {
        if (array.empty()) return {};
        const std::size_t pixels = std::size_t(width_) * height_;
        if (array.size() % pixels != 0 || array.size() / pixels != view_count_) {
            throw Error(std::string("the array for ") + name + " has " + std::to_string(array.size()) +
                        " pixels, and must have " + std::to_string(view_count_) + " views of " +
                        std::to_string(pixels));
        }
        return {array.data() + view * pixels, width_, height_, format};
    }

    int width_, height_;
    std::size_t view_count_;
    const ViewArrays& arrays_;
};

void draw_views(const Scene& scene, const Views& views, const ViewArrays& arrays, RendererPool* pool) {
    const std::size_t cameras = std::max<std::size_t>(views.cameras.size(), 1);
    if (views.poses > SIZE_MAX / cameras) throw Error("there are too many views to count");
    const ViewLayout layout(scene, views.poses * cameras, arrays);

    // A job is a run of one pose's cameras: all of them, unless that would leave threads without work.
    const int at_once = frames_at_once_for(scene);
    const std::size_t jobs_wanted = at_once > 1 ? 16 * std::size_t(at_once) : 1;
    const std::size_t runs = std::clamp<std::size_t>(jobs_wanted / views.poses, 1, cameras);

    const bool on_one_thread = frames_fill_the_threads(scene, views.poses * runs, at_once);
    FrameSlots slots(pool, at_once);
    run_side_by_side(views.poses * runs, at_once, [&](std::size_t job, int slot_index) {
        FrameSlot& slot = slots[slot_index];
        const std::size_t pose = job / runs;
        const std::size_t first = cameras * (job % runs) / runs;
        const std::size_t end = cameras * (job % runs + 1) / runs;
        slot.posed = scene;
        if (views.pose) views.pose(pose, slot.posed);
        slot.run(on_one_thread, [&] {
            for (std::size_t camera = first; camera < end; ++camera) {
                if (!views.cameras.empty()) slot.posed.camera = views.cameras[camera];
                const std::size_t view = pose * cameras + camera;
                Outputs outputs = layout.outputs_of(view);
                if (views.on_progress) {
                    outputs.on_progress = [&views, view](float done) { views.on_progress(view, done); };
                    outputs.on_progress(0);
                }
                if (camera == first) {
                    slot.renderer.render(slot.posed, outputs);
                } else {
                    slot.renderer.render_from_new_camera(slot.posed, outputs);
                }
            }
        });
    });
}

}  // namespace

void render_views(const Scene& scene, const Views& views, const ViewArrays& arrays, RendererPool* pool) {
    if (views.poses > 0) reporting_memory([&] { draw_views(scene, views, arrays, pool); });
}

}  // namespace tessera
