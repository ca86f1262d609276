#include <tessera/shaders/detail/pixel_rays.hpp>
#include <tessera/shaders/detail/sky.hpp>
#include <tessera/shaders/tone_mapping.hpp>

namespace tessera::inline TESSERA_ISA {

void draw_sky(Pass& pass, const PlacedCubeMap& sky, float blur, std::optional<float> tone_mapping_gain) {
    View view = pass.setup().view;
    // Parallel rays would all see one colour, so they borrow an ordinary lens.
    if (view.is_orthographic())
        view.view_to_clip = perspective(40, float(pass.size().x) / float(pass.size().y), 1);
    if (sky.rotation) view.world_to_view *= glm::mat4(glm::transpose(*sky.rotation));
    const PixelRays rays(view, pass.size());

    const auto look_out = [=](const Pixel& pixel) {
        const Vec3 direction = rays.through(pixel).direction;
        const Vec3 light =
            (blur > 0 ? sample(*sky.map, direction, blur) : sample(*sky.map, direction)) * sky.intensity;
        return Vec4(tone_mapping_gain ? tone_map_before_exposure(light, *tone_mapping_gain) : light, 1);
    };
    pass.fill(look_out, {.depth_test = DepthTest::closer_or_equal, .depth_write = false});
}

}  // namespace tessera::inline TESSERA_ISA
