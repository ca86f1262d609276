// Depth of field. One pass draws into textures, and a second blurs them by depth. Writes two_passes.png.
#include <iostream>

#include <tessera/geometry/shapes.hpp>
#include <tessera/io/image_file.hpp>

#include "marbles.hpp"

using namespace tessera;

namespace {

constexpr int width = 1280;
constexpr int height = 720;
constexpr float near = 0.1f;

/// A full-screen pass is only a function of the pixel.
struct Defocus {
    const Texture* color;
    const Texture* depth;
    float focus_distance = 9;
    /// The radius of the blur at infinity, in pixels.
    float aperture = 16;

    Vec4 operator()(const Pixel& in) const {
        // Without a far plane, depth is near / distance: just what a thin lens's blur is linear in.
        const Float nearness = fetch(*depth, in.x(), in.y()).x;
        const Float defocus = select(nearness > 0, abs(1 - nearness * (focus_distance / near)), 0);
        const Float radius = aperture * saturate(defocus * 1.2f - 0.2f);

        // Taps spiral out over a disc. Each reads the mip level that is as coarse as the gaps between them.
        constexpr int taps = 32;
        const Float level = log2(max(radius / 4, 1));
        Vec4 sum(0);
        for (int tap = 0; tap < taps; ++tap) {
            const Float turns = 0.381966f * float(tap);
            const Vec2 offset =
                Vec2(cos_turns(turns), sin_turns(turns)) * radius * std::sqrt(float(tap) / taps);
            sum += sample_level(*color, (in.position() + offset) / Vec2(width, height), level,
                                Sampler::trilinear(Wrap::clamp));
        }
        return sum / taps;
    }
};

}  // namespace

int main() try {
    const Mesh ball(make_sphere());
    const std::vector<example::Marble> marbles = example::sunflower(3000);
    Pipeline pipeline;

    Texture color(width, height, PixelFormat::rgba15, Mipmaps::yes);
    Texture depth(width, height, PixelFormat::r32f);
    Pass scene({.targets = {Target{.image = color.view(), .clear = {0.012f, 0.016f, 0.03f, 1}}},
                .depth = {depth.view()},
                .samples = 4,
                .view = {look_at({1, 4.5f, 9}, {0, 0.6f, 0}), perspective(32, float(width) / height, near)}});
    scene.draw(ball, marbles, example::Stripes{}, {.cull = Cull::back});
    pipeline.run(scene);
    color.update_mipmaps();

    Image image(width, height);
    Pass lens({.targets = {Target{image.view()}}});
    lens.fill(Defocus{&color, &depth});
    pipeline.run(lens);
    save_png(image, "two_passes.png");
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
