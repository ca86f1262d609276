// Usage: same_bytes store|compare FOLDER
// Renders every output of each scene, and stores the raw pixels or compares them with those stored.
#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <span>
#include <string>

#include <tessera/image/compare.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/simd/cpu.hpp>

#include "scenes.hpp"

namespace tessera::same_bytes {
namespace {

/// No multiple of a tile or a packet.
constexpr int width = 331;
constexpr int height = 187;

/// SSE4 has no fused multiply-add, so only its pictures are compared, and they need only come close.
constexpr double min_sse4_psnr = 50;

std::map<std::string, Image> render_outputs(const Scene& scene) {
    std::map<std::string, Image> images;
    const auto add = [&](const char* name, PixelFormat format) {
        return (images[name] = Image(width, height, format)).view();
    };
    Renderer renderer;
    renderer.render(scene, {.color = add("picture", PixelFormat::srgb8)});
    if (instruction_set() == "SSE4") return images;
    // Floats show differences that rounding to bytes would nearly always hide.
    renderer.render(scene, {.color = add("color", PixelFormat::rgba32f),
                            .depth = add("depth", PixelFormat::r32f),
                            .normals = add("normals", PixelFormat::rgba32f),
                            .uvs = add("uvs", PixelFormat::rgba32f),
                            .albedo = add("albedo", PixelFormat::rgba32f),
                            .ids = add("ids", PixelFormat::r32u),
                            .triangles = add("triangles", PixelFormat::r32u)});
    return images;
}

/// Reads or writes the image's bytes; failure throws.
void transfer(Image& image, const std::filesystem::path& file, std::ios::openmode direction) {
    std::fstream stream;
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    stream.open(file, direction | std::ios::binary);
    const std::span<char> bytes = image.pixels<char>();
    if (direction == std::ios::in) {
        stream.read(bytes.data(), std::ssize(bytes));
    } else {
        stream.write(bytes.data(), std::ssize(bytes));
    }
}

bool matches_stored(const Image& image, const std::filesystem::path& file) {
    Image stored(width, height, image.format());
    transfer(stored, file, std::ios::in);
    if (image == stored) return true;
    std::cout << "\n  " << file.filename().string() << " differs";
    if (image.format() != PixelFormat::srgb8) return false;
    const Comparison comparison = compare_images(stored, image);
    std::cout << ": " << comparison.describe();
    return instruction_set() == "SSE4" && comparison.within({.min_psnr = min_sse4_psnr});
}

int run(bool store, const std::filesystem::path& folder) {
    int total = 0;
    int failures = 0;
    for (const NamedScene& named : make_scenes()) {
        for (auto& [output, image] : render_outputs(named.scene)) {
            const std::filesystem::path file = folder / (named.name + '.' + output);
            ++total;
            if (store) {
                transfer(image, file, std::ios::out);
            } else if (!matches_stored(image, file)) {
                ++failures;
            }
        }
    }
    std::cout << "\n  " << instruction_set() << ": " << total - failures << " of " << total << " images "
              << (store ? "stored" : "pass") << '\n';
    return failures == 0 ? 0 : 1;
}

}  // namespace
}  // namespace tessera::same_bytes

int main(int argc, char** argv) {
    const std::string mode = argc == 3 ? argv[1] : "";
    if (mode != "store" && mode != "compare") {
        std::cerr << "Usage: same_bytes store|compare FOLDER\n";
        return 2;
    }
    try {
        return tessera::same_bytes::run(mode == "store", argv[2]);
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
