#include "mujoco/view_renderer.hpp"

#include <algorithm>

#include <tessera/pipeline/parallel.hpp>

#include "mujoco/lanes/color_frame.hpp"

namespace tessera::mujoco::inline TESSERA_ISA {
namespace {

using Rgb8 = glm::vec<3, std::uint8_t>;

Rgb8 to_bytes(const glm::vec3& color) { return glm::clamp(color, 0.0f, 1.0f) * 255.0f + 0.5f; }

/// An element of the Halton sequence: the digits of `index`, mirrored about the point.
float halton(int index, int base) {
    float sum = 0;
    float weight = 1;
    for (; index > 0; index /= base) {
        weight /= float(base);
        sum += weight * float(index % base);
    }
    return sum;
}

/// MuJoCo's colours: the bytes of the segment's number, or a colour that tells it from its neighbours.
Rgb8 segment_color(int segment, bool is_id) {
    const int id = segment + 1;
    if (is_id) return {id, id >> 8, id >> 16};
    const int index = segment + 10;
    return to_bytes(0.1f + 0.8f * glm::vec3(halton(index, 2), halton(index, 3), halton(index, 5)));
}

/// Fills `pixels` with `convert(pixel)`, from an image that has its bottom row first.
template <class From, class To, class Convert>
void copy_upright(ConstImageView image, To* pixels, Convert convert) {
    constexpr int pixels_per_task = 1 << 16;
    const int width = image.width, band_rows = std::max(pixels_per_task / width, 1);
    const auto copy_band = [&](int band) {
        for (int y = band * band_rows; y < std::min((band + 1) * band_rows, image.height); ++y) {
            const From* row = image.row<From>(image.height - 1 - y);
            std::transform(row, row + width, pixels + std::ptrdiff_t{y} * width, convert);
        }
    };
    const int bands = (image.height - 1) / band_rows + 1;
    if (bands == 1) return copy_band(0);
    for_each_in_parallel(0, bands, copy_band);
}

class LaneViewRenderer final : public ViewRenderer {
public:
    LaneViewRenderer(int width, int height) : image_(width, height, PixelFormat::rgba8) {}

    void render(const World& world, const Assets& assets, Output output, void* pixels) override {
        if (output == Output::color) return render_color(world, assets, static_cast<Rgb8*>(pixels));
        if (output == Output::segmentation) {
            const auto object_of = [](const Geom& geom) { return geom.object; };
            return render_segments(world, assets, static_cast<glm::ivec2*>(pixels), glm::ivec2(-1),
                                   object_of);
        }
        draw_shapes_as(PixelFormat::r32f, world, assets);
        const auto distance_at = [view = pass_.setup().view, far = world.eye.far, scale = world.eye.scale](
                                     float depth) { return std::min(view.distance_at(depth), far) * scale; };
        copy_upright<float>(image_, static_cast<float*>(pixels), distance_at);
    }

private:
    void render_color(const World& world, const Assets& assets, Rgb8* pixels) {
        const RenderFlags& flags = world.flags;
        if (flags.depth_colors) {
            draw_shapes_as(PixelFormat::r32f, world, assets);
            copy_upright<float>(image_, pixels, [](float depth) { return to_bytes(glm::vec3(depth)); });
        } else if (flags.segment_colors) {
            render_segments(world, assets, pixels, Rgb8(0),
                            [&](const Geom& geom) { return segment_color(geom.segment, flags.id_colors); });
        } else {
            image_.reinterpret(PixelFormat::rgba8);
            layout_.arrange_for_color(world, assets, image_.height());
            color_.draw(world, assets, layout_, image_.view());
            copy_upright<Rgba8>(image_, pixels, [](const Rgba8& pixel) { return Rgb8(pixel); });
        }
        if (world.visual.frame_width > 0) draw_border(world.visual, pixels);
    }

    template <class Value, class ValueOf>
    void render_segments(const World& world, const Assets& assets, Value* pixels, Value background,
                         ValueOf value_of) {
        draw_shapes_as(PixelFormat::r32u, world, assets);
        std::vector<Value> values{background};
        std::ranges::transform(world.geoms, std::back_inserter(values), value_of);
        copy_upright<std::uint32_t>(image_, pixels, [&](std::uint32_t id) { return values[id]; });
    }

    void draw_border(const Visual& visual, Rgb8* pixels) const {
        const int width = image_.width(), height = image_.height();
        for (int y = 0; y < height; ++y) {
            for (int x = 0; x < width; ++x, ++pixels) {
                if (std::min({x, y, width - 1 - x, height - 1 - y}) < visual.frame_width)
                    *pixels = to_bytes(visual.frame_color);
            }
        }
    }

    /// Fills the image with the pass's depths if the format is r32f, or with geoms' ids if it is r32u.
    void draw_shapes_as(PixelFormat format, const World& world, const Assets& assets) {
        image_.reinterpret(format);
        layout_.arrange_for_shapes(world, assets);
        PassSetup setup{.view = camera_view(world.eye)};
        (format == PixelFormat::r32f ? setup.depth : setup.targets[0]).image = image_.view();
        pass_.reset(setup);
        draw_shapes(pass_, world, layout_);
        pipeline_.run(pass_);
    }

    Image image_;
    Layout layout_;
    ColorFrame color_;
    Pass pass_;
    Pipeline pipeline_;
};

}  // namespace
}  // namespace tessera::mujoco::inline TESSERA_ISA

std::unique_ptr<tessera::mujoco::ViewRenderer> tessera::mujoco::make_view_renderer(int width, int height) {
    return std::make_unique<LaneViewRenderer>(width, height);
}
