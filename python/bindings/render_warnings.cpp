#include "render_warnings.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <span>

#include <tessera/batch/warnings.hpp>

#include "calls.hpp"

namespace tessera::python {
namespace {

bool take_check(std::atomic<int>& left) { return left > 0 && left-- > 0; }

std::size_t cameras_per_pose(const Views& views) { return std::max<std::size_t>(views.cameras.size(), 1); }

Scene scene_of_view(Scene scene, const Views& views, std::size_t view) {
    views.pose(view / cameras_per_pose(views), scene);
    if (!views.cameras.empty()) scene.camera = views.cameras[view % views.cameras.size()];
    return scene;
}

/// One output of all the views; it has no bytes if it was not asked for.
struct DrawnOutput {
    Output output;
    PixelFormat format;
    std::span<const std::byte> bytes;

    [[nodiscard]] bool are_alike(std::size_t first_pixel, std::size_t pixels) const {
        const std::size_t step = bytes_per_pixel(format);
        const std::byte* first = bytes.data() + first_pixel * step;
        return std::memcmp(first, first + step, (pixels - 1) * step) == 0;
    }
};

/// why_nothing_shows needs the renderer that drew the picture, so this draws it again.
std::optional<std::string> why_view_is_empty(Scene scene, const DrawnOutput& drawn) {
    scene.quality = Quality::fast;
    std::optional<std::string> cause;
    render_frames(scene, 1, {}, [&](Frame& frame) { cause = why_nothing_shows(frame); },
                  {.outputs = {{drawn.output, drawn.format}}, .pool = &renderer_pool()});
    return cause;
}

}  // namespace

std::vector<std::string> warnings_of_settings(const Scene& scene, const Views& views, ChecksLeft& checks) {
    if (!take_check(checks.of_settings)) return {};
    const Scene shown = scene_of_view(scene, views, 0);
    const Stage stage(shown);
    return stage.bounds().empty() ? std::vector<std::string>() : settings_without_effect(shown, stage);
}

std::optional<std::string> warning_of_empty_view(const Scene& scene, const Views& views,
                                                 const ViewArrays& arrays, ChecksLeft& checks) {
    // Under a sky or a background image, only a data output is all of one value.
    const std::array outputs{
        DrawnOutput{Output::color, PixelFormat::srgb8, std::as_bytes(arrays.color)},
        DrawnOutput{Output::depth, PixelFormat::r32f, std::as_bytes(arrays.depth)},
        DrawnOutput{Output::normals, PixelFormat::rgba32f, std::as_bytes(arrays.normals)},
        DrawnOutput{Output::ids, PixelFormat::r32u, std::as_bytes(arrays.ids)}};
    const auto width = std::size_t(scene.width), height = std::size_t(scene.height);
    const std::size_t count = views.poses * cameras_per_pose(views);
    for (std::size_t view = 0; view < count && checks.of_pictures > 0; ++view) {
        const std::size_t first_pixel = view * width * height;
        const auto has_blank_middle_row = [&](const DrawnOutput& drawn) {
            return !drawn.bytes.empty() && drawn.are_alike(first_pixel + height / 2 * width, width);
        };
        const auto is_blank = [&](const DrawnOutput& drawn) {
            return !drawn.bytes.empty() && drawn.are_alike(first_pixel, width * height);
        };
        if (std::ranges::none_of(outputs, has_blank_middle_row) || !take_check(checks.of_pictures)) continue;
        const auto* const blank = std::ranges::find_if(outputs, is_blank);
        if (blank == outputs.end()) continue;
        if (const auto cause = why_view_is_empty(scene_of_view(scene, views, view), *blank))
            return "nothing was drawn" + (count > 1 ? " in view " + std::to_string(view) : "") + ": " +
                   *cause;
    }
    return std::nullopt;
}

}  // namespace tessera::python
