// Many frames of one scene, side by side in the caller's TBB arena:
//
//     render_frames(scene, 360, play({.turntable = 360}, scene), [](Frame& frame) {
//         save_png(frame[Output::color], "spin-" + std::to_string(frame.index) + ".png");
//     });
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include <tessera/image/image.hpp>
#include <tessera/render/annotations.hpp>
#include <tessera/scene/scene.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// The members of Outputs (renderer.hpp), which says what each holds and in which formats.
enum class Output : std::uint8_t { color, depth, normals, uvs, albedo, ids, triangles };

class Renderer;

/// A finished frame. Its images are reused once the sink returns, unless the sink moves them away.
struct Frame {
    std::size_t index = 0;
    /// As the set-up left it.
    const Scene* scene = nullptr;
    std::map<Output, Image> images;
    /// The one that drew it, for its stats and its stage.
    const Renderer* renderer = nullptr;
    /// Empty unless FrameOptions::annotate is set.
    std::vector<InstanceAnnotation> annotations;

    /// Throws Error if that output was not asked for.
    [[nodiscard]] Image& operator[](Output output);
};

/// Turns a fresh copy of the scene into the one that a frame shows.
using FrameSetup = std::function<void(std::size_t index, Scene& scene)>;
using FrameSink = std::function<void(Frame& frame)>;

/// Keeps renderers from one call to the next, so that their memory and their studio are made only once.
/// Any number of calls may use one pool at once.
class RendererPool {
public:
    RendererPool();
    RendererPool(const RendererPool&) = delete;
    RendererPool& operator=(const RendererPool&) = delete;
    ~RendererPool();

    /// Frees the renderers that are not in use.
    void clear();

private:
    friend class FrameSlots;
    struct Idle;
    std::unique_ptr<Idle> idle_;
};

struct FrameOptions {
    std::map<Output, PixelFormat> outputs = {{Output::color, PixelFormat::srgb8}};
    /// The most frames under way at once. With 0, one for each thread, or fewer if they are large.
    int frames_at_once = 0;
    /// Without one, the call makes renderers of its own.
    RendererPool* pool = nullptr;
    /// Gives each frame its annotations, and with them depth and ids.
    bool annotate = false;
    /// As Outputs::on_progress, for each frame that is a photo. Several threads may call it at once.
    std::function<void(std::size_t index, float done)> on_progress{};
};

/// Renders frames 0 to count - 1 and hands each to `sink`. The set-up, which may be empty, and the sink are
/// called from several threads at once and in no fixed order, so that one frame is encoded while others
/// render. After an exception no further frame starts, and that of the earliest frame reaches the caller.
void render_frames(const Scene& scene, std::size_t count, const FrameSetup& setup, const FrameSink& sink,
                   const FrameOptions& options = {});

}  // namespace tessera
#pragma GCC visibility pop
