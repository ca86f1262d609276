// Usage: render_model MODEL OUT.png
#include <iostream>

#include <tessera/error.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/render/renderer.hpp>

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    try {
        tessera::save_png(tessera::render(tessera::load_scene(argv[1])), argv[2]);
    } catch (const tessera::Error& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
