#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include <tessera/batch/frames.hpp>
#include <tessera/error.hpp>
#include <tessera/render/renderer.hpp>

#include "batch/side_by_side.hpp"

namespace tessera {
namespace {

/// Bounds the memory of frames under way: eight at 1080p. Two are always allowed, so that encoding overlaps.
constexpr std::int64_t max_pixels_under_way = std::int64_t{1} << 24;

int frames_at_once_for(const Scene& scene) {
    const std::int64_t pixels = std::max<std::int64_t>(std::int64_t{scene.width} * scene.height, 1);
    const std::int64_t affordable = std::max<std::int64_t>(max_pixels_under_way / pixels, 2);
    return int(std::min<std::int64_t>(affordable, thread_count()));
}

/// In the order of Output.
constexpr std::array output_views = {&Outputs::color,  &Outputs::depth, &Outputs::normals,  &Outputs::uvs,
                                     &Outputs::albedo, &Outputs::ids,   &Outputs::triangles};

Outputs prepare_images(Frame& frame, const std::map<Output, PixelFormat>& wanted) {
    Outputs views;
    for (const auto& [output, format] : wanted) {
        Image& image = frame.images[output];
        const bool fits = image.width() == frame.scene->width && image.height() == frame.scene->height &&
                          image.format() == format && !image.pixels<std::byte>().empty();
        if (!fits) image = Image(frame.scene->width, frame.scene->height, format);
        views.*output_views[std::size_t(output)] = image.view();
    }
    return views;
}

}  // namespace

Image& Frame::operator[](Output output) {
    const auto found = images.find(output);
    if (found == images.end()) throw Error("that output is not among FrameOptions::outputs");
    return found->second;
}

void render_frames(const Scene& scene, std::size_t count, const FrameSetup& setup, const FrameSink& sink,
                   const FrameOptions& options) {
    struct Slot {
        std::optional<Renderer> renderer;
        Scene posed;
        Frame frame;
    };
    const int at_once = options.frames_at_once > 0 ? options.frames_at_once : frames_at_once_for(scene);
    std::vector<Slot> slots(std::min<std::size_t>(at_once, count));

    run_side_by_side(count, at_once, [&](std::size_t index, int slot_index) {
        Slot& slot = slots[slot_index];
        if (setup) {
            slot.posed = scene;
            setup(index, slot.posed);
        }
        slot.frame.index = index;
        slot.frame.scene = setup ? &slot.posed : &scene;
        if (!slot.renderer) slot.renderer.emplace();
        slot.frame.renderer = &*slot.renderer;
        if (!options.outputs.empty()) {
            slot.renderer->render(*slot.frame.scene, prepare_images(slot.frame, options.outputs));
        }
        sink(slot.frame);
    });
}

}  // namespace tessera
