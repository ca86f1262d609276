// Draws a scene file that names a shading model of our own, and writes oren_nayar.png.
#include "oren_nayar.hpp"

int main(int argc, char** argv) {
    const tessera::LoadOptions options{.models = {example::OrenNayar{}}};
    const tessera::Scene scene = tessera::load_scene(argc > 1 ? argv[1] : "oren_nayar.json", options);
    tessera::save_png(tessera::render(scene), "oren_nayar.png");
}
