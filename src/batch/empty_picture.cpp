// Finds out why a picture is empty: first from where the scene's box lies in the view, then by drawing again
// with one suspect after another taken away.
#include <algorithm>
#include <cstring>

#include <tessera/batch/warnings.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/scene/framing.hpp>

namespace tessera {
namespace {

constexpr const char* transparent_cause = "every surface in view is transparent or cut out";

bool is_one_color(const Image& image) {
    const std::span<const std::byte> bytes = image.pixels<std::byte>();
    const std::size_t pixel = bytes_per_pixel(image.format());
    const auto repeats_from = [&](std::size_t start) {
        return std::memcmp(&bytes[start], bytes.data() + start + pixel, bytes.size() - start - pixel) == 0;
    };
    // The subject is usually in the middle row, so most pictures are settled there.
    return repeats_from(std::size_t(image.height() / 2) * image.width() * pixel) && repeats_from(0);
}

/// Whether every pixel is what it would be with no objects: the background, or 0 in a data output.
bool is_blank_image(const Image& image, Output output, const Scene& scene) {
    if (!is_one_color(image)) return false;
    Image blank(1, 1, image.format());
    if (output == Output::color) Renderer().render({.background = scene.background}, {.color = blank.view()});
    return std::ranges::equal(blank.pixels<std::byte>(),
                              image.pixels<std::byte>().first(bytes_per_pixel(image.format())));
}

bool is_invisible(const StagedBatch& batch) {
    const Material& material = *batch.material;
    return (material.alpha == AlphaMode::blend && material.opacity == 0) ||
           (material.alpha == AlphaMode::mask && material.opacity < material.alpha_cutoff);
}

/// The box around a scene's box in the picture, which runs from -1 to 1, and along the view axis.
struct BoxInView {
    Bounds in_picture;
    Bounds in_view_space;

    BoxInView(const Bounds& box, const View& view) : in_view_space(box.transformed(view.world_to_view)) {
        for (int corner = 0; corner < 8; ++corner) {
            const glm::vec4 clip =
                view.view_to_clip * (view.world_to_view * glm::vec4(box.corner(corner), 1));
            if (clip.w > 0) {
                in_picture.add(glm::vec3(clip) / clip.w);
            } else {  // A box that reaches behind the eye may cover any part of the picture.
                in_picture.add(Bounds{glm::vec3(-1), glm::vec3(1)});
            }
        }
    }
};

std::optional<std::string> why_out_of_view(const BoxInView& box, const Camera& camera) {
    const float nearest = -box.in_view_space.max.z;
    const float farthest = -box.in_view_space.min.z;
    const Bounds& seen = box.in_picture;
    if (farthest < std::min(0.0f, camera.near.value()))
        return "the camera looks away from the scene, which is behind it";
    if (seen.max.x < -1 || seen.min.x > 1 || seen.max.y < -1 || seen.min.y > 1)
        return "the scene is outside the camera's view";
    if (nearest > camera.far.value()) return "the scene is beyond the camera's far plane";
    if (farthest < camera.near.value()) return "the scene is closer than the camera's near plane";
    return std::nullopt;
}

std::optional<std::string> cause_found_by_trial(Scene trial, const Camera& camera, bool has_color) {
    Renderer renderer;
    Image depth(trial.width, trial.height, PixelFormat::r32f);
    const auto shows_a_surface = [&] {
        renderer.render(trial, {.depth = depth.view()});
        return std::ranges::any_of(depth.pixels<float>(), [](float distance) { return distance != 0; });
    };
    trial.camera = camera;
    if (shows_a_surface()) {
        if (has_color) return "what is in view has the colour of the background; it may have no light";
        return std::nullopt;  // Such as texture coordinates that are all 0.
    }

    for (Object& object : trial.objects) {
        object.material.set(&Material::alpha, AlphaMode::opaque);
        object.materials.clear();
        if (!object.instances) continue;
        for (ObjectInstance& instance : *object.instances) instance.material = {};
    }
    if (shows_a_surface()) return transparent_cause;

    for (Object& object : trial.objects) object.cull = Cull::none;
    if (shows_a_surface())
        return "every face in view is turned away from the camera, and back faces are culled";

    trial.camera->near = trial.camera->far = std::nullopt;
    if (shows_a_surface()) return "the camera's near and far planes cut off everything in view";
    return "no surface covers a pixel: the camera looks past them, or they are too small or seen edge-on";
}

}  // namespace

std::optional<std::string> why_nothing_shows(const Frame& frame) {
    if (frame.images.empty()) return std::nullopt;
    const Scene& scene = *frame.scene;
    const Stage& stage = frame.renderer->stage();
    if (stage.bounds().empty()) return "every object is hidden or empty";

    const auto& [output, image] = *frame.images.begin();
    const bool has_color = output == Output::color;
    const bool is_empty =
        frame.renderer->stats().camera.primitives_rasterized == 0 || is_blank_image(image, output, scene);
    // Under a sky the pixels cannot tell, but the causes that need no trial are cheap to rule out.
    const bool may_have_sky = has_color && scene.environment;
    if (!is_empty && !may_have_sky) return std::nullopt;

    const Camera camera = resolve_camera(scene, stage, scene.width, scene.height);
    if (camera.distortion && !is_empty) return std::nullopt;
    // A box in a pinhole's view says nothing of what a lens shows.
    if (camera.distortion)
        return cause_found_by_trial(scene, placed_camera(scene, stage, scene.width, scene.height), has_color);
    const BoxInView box(stage.bounds(), view_of(scene, stage, scene.width, scene.height));
    if (std::optional<std::string> cause = why_out_of_view(box, camera)) return cause;
    if (std::ranges::all_of(stage.batches(), is_invisible)) return transparent_cause;
    if (!is_empty) return std::nullopt;

    const glm::vec2 pixels = glm::vec2(box.in_picture.size()) * glm::vec2(scene.width, scene.height) / 2.0f;
    if (pixels.x < 1 && pixels.y < 1) return "the scene is smaller than a pixel from this camera";
    return cause_found_by_trial(scene, camera, has_color);
}

}  // namespace tessera
