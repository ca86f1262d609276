// A picture in five lines: `picture MODEL_OR_SCENE` writes picture.png.
#include <iostream>

#include <tessera/io/image_file.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/render/renderer.hpp>

int main(int argc, char** argv) try {
    tessera::Scene scene = tessera::load_scene(argc > 1 ? argv[1] : "assets/demo.json");
    scene.width = 1280;
    scene.height = 720;
    const tessera::Image image = tessera::render(scene);
    tessera::save_png(image, "picture.png");
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
