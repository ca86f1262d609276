// tessera-load-bench: the time from a file in the page cache to a model that is ready to draw.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>
#include <tbb/task_arena.h>
#ifdef TESSERA_HAS_ASSIMP
#include <assimp/Importer.hpp>
#include <assimp/postprocess.h>
#endif

#include <tessera/error.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/model_file.hpp>

#include "sample_files.hpp"

namespace tessera::bench {
namespace {

namespace fs = std::filesystem;

struct Settings {
    std::vector<std::string> files;
    std::vector<std::size_t> triangles{100'000, 1'000'000};
    int runs = 3;
    int threads = tbb::task_arena::automatic;
    bool assimp = false;
    bool png_twins = false;
};

class ScratchFolder {
public:
    ScratchFolder() : path_(fs::temp_directory_path() / "tessera-load-bench-XXXXXX") {
        if (mkdtemp(path_.data()) == nullptr) throw Error(path_ + ": cannot create the folder");
    }
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        fs::remove_all(path_, ignored);
    }

    [[nodiscard]] fs::path path() const { return path_; }

private:
    std::string path_;
};

/// What `load` returns is freed after the clock stops.
double median_ms(int runs, const std::function<std::shared_ptr<void>()>& load) {
    std::vector<double> times;
    for (int run = 0; run < runs; ++run) {
        const auto start = std::chrono::steady_clock::now();
        const std::shared_ptr<void> loaded = load();
        times.push_back(
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

std::shared_ptr<void> import_with_assimp(const fs::path& file) {
#ifdef TESSERA_HAS_ASSIMP
    auto importer = std::make_shared<Assimp::Importer>();
    if (importer->ReadFile(file.string(), aiProcess_Triangulate | aiProcess_JoinIdenticalVertices) != nullptr)
        return importer;
    throw Error(file.string() + ": assimp: " + importer->GetErrorString());
#else
    throw Error(file.string() + ": --assimp needs libassimp-dev to be installed before configuring");
#endif
}

void report(const SampleFile& file, const Settings& settings) {
    std::size_t primitives = 0;
    const double ours = median_ms(settings.runs, [&] {
        std::shared_ptr<Model> model = load_model(file.path);
        primitives = 0;
        for (const Part& part : model->parts) primitives += part.mesh.primitive_count();
        return model;
    });
    std::printf("%-24s %10zu %8.1f %8.1f %12.0f", file.label.c_str(), primitives,
                double(fs::file_size(file.path)) / 1e6, ours, ours * 1e6 / double(primitives));
    if (settings.assimp) {
        const double theirs = median_ms(settings.runs, [&] { return import_with_assimp(file.path); });
        std::printf(" %10.1f %8.2f", theirs, ours / theirs);
    }
    std::printf("\n");
}

/// A copy of a .gltf file's folder, in which each KTX2 image is a PNG file of the same texels. Images are
/// told apart by their contents, so the names can stay.
fs::path write_png_twin(const fs::path& file, const fs::path& folder) {
    fs::copy(fs::absolute(file).parent_path(), folder, fs::copy_options::recursive);
    std::vector<fs::path> images(fs::recursive_directory_iterator(folder), {});
    std::erase_if(images, [](const fs::path& path) { return path.extension() != ".ktx2"; });
    if (images.empty()) throw Error(file.string() + ": there are no KTX2 files beside it");
    const fs::path converted = folder / "converted.png";
    for (const fs::path& image : images) {
        save_png(load_image(image), converted);
        fs::rename(converted, image);
    }
    return folder / file.filename();
}

void run(const Settings& settings) {
    std::printf("%-24s %10s %8s %8s %12s%s\n", "file", "triangles", "MB", "ms", "ns/triangle",
                settings.assimp ? "  assimp ms    ratio" : "");
    for (const fs::path file : settings.files) {
        report({file.filename().string(), file}, settings);
        if (!settings.png_twins) continue;
        const ScratchFolder folder;
        report({"  its PNG twin", write_png_twin(file, folder.path())}, settings);
    }
    if (!settings.files.empty()) return;
    const ScratchFolder folder;
    for (const std::size_t triangles : settings.triangles) {
        for (const SampleFile& file : write_sample_files(folder.path(), triangles)) report(file, settings);
    }
}

}  // namespace
}  // namespace tessera::bench

int main(int argc, char** argv) try {
    tessera::bench::Settings settings;
    CLI::App app("Times loading a model in each format, or the given files.");
    app.add_option("files", settings.files, "Models to time in place of the generated ones");
    app.add_option("--triangles", settings.triangles, "Sizes of the generated models")
        ->check(CLI::Range(100, 20'000'000))
        ->delimiter(',')
        ->allow_extra_args(false)
        ->capture_default_str();
    app.add_option("--runs", settings.runs, "Loads of each file; the median is shown")
        ->check(CLI::Range(1, 1000));
    app.add_option("--threads", settings.threads, "Default: all cores")->check(CLI::Range(1, 1024));
    app.add_flag("--assimp", settings.assimp,
                 "Also time assimp's import, triangulated and with vertices joined");
    app.add_flag("--png-twins", settings.png_twins,
                 "Also time each .gltf file with its KTX2 images saved as PNG");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    tbb::task_arena(settings.threads).execute([&] { tessera::bench::run(settings); });
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "tessera-load-bench: %s\n", error.what());
    return 2;
}
