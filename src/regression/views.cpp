#include "regression/views.hpp"

#include <algorithm>
#include <cmath>

#include "io/scene/json_text.hpp"

namespace tessera {
namespace {

constexpr int largest_view = 384;
/// Views shrink to keep a sheet of hundreds of clips within this width.
constexpr int largest_sheet = 6144;

struct ModelSide {
    const char* name;
    Side side;
};

constexpr std::array<ModelSide, 6> model_sides{{
    {"the front", Side::front},
    {"the right", Side::right},
    {"the back", Side::back},
    {"the left", Side::left},
    {"the top", Side::top},
    {"the bottom", Side::bottom},
}};

Scene seen_from(Scene scene, Side side) {
    scene.camera = Camera{.view = side};
    return scene;
}

}  // namespace

Scene during_clip(Scene scene, std::size_t clip, float moment) {
    Object& object = scene.objects.at(0);
    object.clip = clip;
    object.time = moment * object.model->clips.at(clip).duration();
    return scene;
}

template <class SheetView>
SheetView ContactSheet::part_of(SheetView sheet, std::size_t view) const {
    const glm::ivec2 corner = glm::ivec2(int(view) % columns_, int(view) / columns_) * view_size_;
    return {sheet.template row<Rgba8>(corner.y) + corner.x, view_size_, view_size_, sheet.format,
            std::ptrdiff_t(sheet.row_bytes())};
}

ContactSheet::ContactSheet(const Scene& scene, Renderer& renderer) {
    const std::vector<Clip>& clips = scene.objects.at(0).model->clips;
    const auto count = int(model_sides.size() + clips.size() * clip_moments.size());
    // Whole clips to a row, and no more rows than columns.
    constexpr auto row = int(clip_moments.size());
    columns_ = row * int(std::ceil(std::sqrt(double(count)) / row));
    view_size_ = std::min({scene.width, scene.height, largest_view, std::max(largest_sheet / columns_, 1)});
    image_ = Image(columns_ * view_size_, (count + columns_ - 1) / columns_ * view_size_);

    const auto draw = [&](const Scene& view, std::string name) {
        renderer.render(view, {.color = part_of(image_.view(), view_names_.size())});
        view_names_.push_back(std::move(name));
    };
    Scene framed = scene;
    framed.camera.reset();
    framed.model_camera = false;
    framed.model_lights = false;  // They would leave the far sides dark.
    framed.ground.reset();        // Its shadow would hide the bottom.
    for (const ModelSide& side : model_sides) draw(seen_from(framed, side.side), side.name);
    for (std::size_t clip = 0; clip < clips.size(); ++clip) {
        const std::string name =
            "clip " + std::to_string(clip) + " " + scene_format::json_excerpt(clips[clip].name);
        for (const float moment : clip_moments) draw(during_clip(framed, clip, moment), name);
    }
}

std::string ContactSheet::changes_from(const Image& stored, const Tolerance& tolerance) const {
    const Comparison whole = compare_images(stored, image_);
    if (!whole.same_size) return whole.describe();

    std::string changed;
    Comparison worst;
    const std::string* last_named = nullptr;
    for (std::size_t view = 0; view < view_names_.size(); ++view) {
        const Comparison comparison =
            compare_images(part_of<ConstImageView>(stored, view), part_of<ConstImageView>(image_, view));
        if (comparison.within(tolerance)) continue;
        if (comparison.psnr < worst.psnr) worst = comparison;
        if (last_named != nullptr && *last_named == view_names_[view]) continue;
        last_named = &view_names_[view];
        changed += (changed.empty() ? "" : ", ") + *last_named;
    }
    return changed.empty() ? changed : changed + " changed; at worst " + worst.describe();
}

}  // namespace tessera
