#include <tessera/shaders/prepared_light.hpp>
#include <tessera/shaders/surface.hpp>
#include <tessera/simd/portable_math.hpp>

namespace tessera::inline TESSERA_ISA {

Projector::Projector(const Light& light)
    : image_(&light.projector), origin_(light.position), perspective_(light.type == LightType::spot) {
    const float height =
        perspective_ ? 2 * portable::tan_degrees(covered_angle(light.cone)) : light.projector_height;
    const float width = height * float(image_->texture->width()) / float(image_->texture->height());
    to_image_ = glm::mat3(1 / width, 0, 0, 0, -1 / height, 0, 0, 0, -1) *
                glm::mat3(look_at(glm::vec3(0), light.direction, light.up));
}

[[gnu::noinline]] Vec3 Projector::color_at(const Vec3& point) const {
    const Vec3 seen = to_image_ * (point - origin_);
    const Vec2 centered = perspective_ ? seen.xy() / max(seen.z, 0) : seen.xy();
    const Mask inside = (abs(centered.x) <= 0.5f) & (abs(centered.y) <= 0.5f);
    if (none(inside)) return Vec3(0);

    Vec2 uv = centered + 0.5f;
    Sampler sampler = image_->sampler;
    if (image_->transform == UvTransform{}) {
        // Or each edge would take colour from the opposite one.
        sampler.wrap_u = sampler.wrap_v = Wrap::clamp;
    } else {
        uv = transformed(uv, image_->transform).value;
    }
    return select(inside, sample_level(*image_->texture, uv, 0, sampler).rgb(), Vec3(0));
}

}  // namespace tessera::inline TESSERA_ISA
