#include <algorithm>
#include <array>

#include <tessera/batch/frames.hpp>
#include <tessera/error.hpp>
#include <tessera/render/renderer.hpp>

#include "batch/frame_slots.hpp"
#include "batch/side_by_side.hpp"
#include "out_of_memory.hpp"

namespace tessera {
namespace {

/// In the order of Output.
constexpr std::array output_views = {&Outputs::color,  &Outputs::depth, &Outputs::normals,  &Outputs::uvs,
                                     &Outputs::albedo, &Outputs::ids,   &Outputs::triangles};

Outputs prepare_images(Frame& frame, const std::map<Output, PixelFormat>& wanted) {
    std::erase_if(frame.images, [&](const auto& entry) { return !wanted.contains(entry.first); });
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
                   const FrameOptions& options) try {
    const int at_once = options.frames_at_once > 0 ? options.frames_at_once : frames_at_once_for(scene);
    const bool on_one_thread = frames_fill_the_threads(scene, count, at_once);
    std::map<Output, PixelFormat> wanted = options.outputs;
    if (options.annotate)
        wanted.insert({{Output::depth, PixelFormat::r32f}, {Output::ids, PixelFormat::r32u}});
    FrameSlots slots(options.pool, int(std::min<std::size_t>(at_once, count)));

    run_side_by_side(count, at_once, [&](std::size_t index, int slot_index) {
        FrameSlot& slot = slots[slot_index];
        if (setup) {
            slot.posed = scene;
            setup(index, slot.posed);
        }
        slot.frame.index = index;
        slot.frame.scene = setup ? &slot.posed : &scene;
        slot.frame.renderer = &slot.renderer;
        Outputs outputs = prepare_images(slot.frame, wanted);
        if (options.on_progress)
            outputs.on_progress = [&options, index](float done) { options.on_progress(index, done); };
        slot.frame.annotations.clear();
        slot.run(on_one_thread, [&] {
            if (!wanted.empty()) slot.renderer.render(*slot.frame.scene, outputs);
            if (!options.annotate) return;
            slot.frame.annotations =
                slot.annotator.annotate(*slot.frame.scene, slot.renderer.stage(), outputs.depth, outputs.ids);
        });
        sink(slot.frame);
    });
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
