#include "render/lens/image_passes.hpp"

#include <algorithm>

#include <tessera/pipeline/pass_runner.hpp>

#include "render/material_draws.hpp"

namespace tessera::detail::inline TESSERA_ISA {
namespace {

Vec4 times_alpha(const Vec4& color) { return {color.rgb() * color.w, color.w}; }
Vec4 laid_over(const Vec4& front, const Vec4& back) { return fma(back, 1 - front.w, front); }

/// How far to each side two bilinear taps must lie, for both together to spread as widely as one of the
/// picture's pixels does. `step` is that pixel's side, in the face's pixels. A box of side s has a variance
/// of s^2 / 12, and one tap of pixels that are boxes themselves has 1 / 4.
Vec2 tap_offset(const Vec2& step) {
    const Float side = min(length(step), 2 * face_margin);
    return step * (sqrt(max(side * side / 12 - 0.25f, 0)) / max(length(step), 1e-6f));
}

Vec4 resampled(const Composition& parts, const Pixel& pixel, const Vec4& ray) {
    // The last row and column look back for their neighbours.
    const auto beside = [](const Int& at, int size) { return select(at + 1 < size, at + 1, at - 1); };
    const Vec4 across = fetch(*parts.rays, beside(pixel.x(), parts.rays->width()), pixel.y());
    const Vec4 down = fetch(*parts.rays, pixel.x(), beside(pixel.y(), parts.rays->height()));

    Vec4 color(0);
    for (int index = 0; index < std::ssize(*parts.faces); ++index) {
        const Mask is_in_face = ray.w == float(index);
        if (none(is_in_face)) continue;
        const PinholeFace& face = (*parts.faces)[index];
        const auto place_of = [&](const Vec4& direction) {
            const Vec3 projected = face.from_ray * direction.rgb();
            return Vec2(projected.x, projected.y) / max(projected.z, 1e-3f);
        };
        const Vec2 place = place_of(ray);
        const Vec2 offset_x = tap_offset(select(across.w < 0, Vec2(0), place_of(across) - place));
        const Vec2 offset_y = tap_offset(select(down.w < 0, Vec2(0), place_of(down) - place));
        const auto tap = [&](const Vec2& offset) {
            return sample_level(*parts.face_pictures[index], (place + offset) / Vec2(glm::vec2(face.size)), 0,
                                Sampler::bilinear(Wrap::clamp));
        };
        const Vec4 sum = (tap(offset_x + offset_y) + tap(-offset_x - offset_y)) +
                         (tap(offset_x - offset_y) + tap(offset_y - offset_x));
        color = select(is_in_face, sum * 0.25f, color);
    }
    return color;
}

/// The image is scaled evenly until it covers the picture, and centred.
Vec4 background_at(const Texture& image, const Pixel& pixel, const glm::vec2& picture_size) {
    const glm::vec2 image_size(image.width(), image.height());
    if (image_size == picture_size) return fetch(image, pixel.x(), pixel.y());
    const glm::vec2 scales = picture_size / image_size;
    const glm::vec2 step = 1.0f / (image_size * std::max(scales.x, scales.y));
    const Vec2 uv = (pixel.position() - Vec2(picture_size / 2.0f)) * Vec2(step) + 0.5f;
    return sample(image, {uv, {step.x, 0}, {0, step.y}}, Sampler::trilinear(Wrap::clamp));
}

}  // namespace

class LaneImagePasses final : public ImagePasses {
public:
    PassStats draw_identities(std::span<const StagedBatch> batches, const View& view, const Rect& area,
                              const IdentityImages& images) override {
        if (std::ranges::any_of(batches,
                                [](const StagedBatch& batch) { return batch.material->shader != nullptr; })) {
            pass_.reset({.targets = {{{images.depth}, {}, {}, {}, {images.ids}, {images.triangles}}},
                         .view = view,
                         .area = area});
            for (const StagedBatch& batch : batches) draw_batch_data(pass_, batch);
        } else {
            pass_.reset(
                {.view = view, .area = area, .annotations = {images.depth, images.ids, images.triangles}});
            for (const StagedBatch& batch : batches) draw_shape(pass_, batch);
            annotate_identities(pass_);
        }
        return pipeline_.run(pass_);
    }

    PassStats premultiply(const Texture& picture, const ImageView& result) override {
        pass_.reset({.targets = {Target{result}}});
        pass_.fill([&](const Pixel& pixel) { return times_alpha(fetch(picture, pixel.x(), pixel.y())); });
        return pipeline_.run(pass_);
    }

    PassStats compose(const Composition& parts, const ImageView& result) override {
        pass_.reset({.targets = {Target{.image = result, .unpremultiply = parts.background.a < 1}}});
        pass_.fill([&parts, size = glm::vec2(result.width, result.height)](const Pixel& pixel) {
            const Vec4 ray = parts.rays != nullptr ? fetch(*parts.rays, pixel.x(), pixel.y()) : Vec4(0);
            Vec4 color = parts.rays != nullptr ? resampled(parts, pixel, ray)
                                               : times_alpha(fetch(*parts.picture, pixel.x(), pixel.y()));
            if (parts.background_image != nullptr) {
                const Vec4 image = times_alpha(background_at(*parts.background_image, pixel, size));
                color = laid_over(color, laid_over(image, times_alpha(Vec4(parts.background))));
            }
            return select(ray.w < 0, Vec4(0, 0, 0, parts.background.a), color);
        });
        return pipeline_.run(pass_);
    }

private:
    Pipeline pipeline_;
    Pass pass_;
};

}  // namespace tessera::detail::inline TESSERA_ISA

namespace tessera::detail {

template <>
std::unique_ptr<ImagePasses> make_image_passes<compiled_instruction_set>() {
    return std::make_unique<LaneImagePasses>();
}

}  // namespace tessera::detail
