// Draws many instances of a mesh with the shader in marbles.hpp, and writes custom_shader.png.
#include <iostream>

#include <tessera/geometry/shapes.hpp>
#include <tessera/io/image_file.hpp>

#include "marbles.hpp"

using namespace tessera;

int main() try {
    const Mesh ball(make_sphere());
    const std::vector<example::Marble> marbles = example::sunflower(55);

    Image image(1280, 720);
    Pass pass({.targets = {Target{.image = image.view(), .clear = {0.012f, 0.016f, 0.03f, 1}}},
               .samples = 4,
               .view = {look_at({0, 16, 21}, {0, -2.1f, 0}), perspective(32, 16.0f / 9, 0.1f)}});
    pass.draw(ball, marbles, example::Stripes{}, {.cull = Cull::back});
    Pipeline().run(pass);
    save_png(image, "custom_shader.png");
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
