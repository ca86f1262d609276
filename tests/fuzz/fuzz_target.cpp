// The entry point of every fuzzer; TESSERA_FUZZ_TARGET says which. The rule under test is that any input
// gives a sound result or an Error: no crash, leak, hang, or exception of another kind.
#include <cstdint>
#include <cstdlib>
#include <span>
#include <string>
#include <string_view>

#include <tbb/task_arena.h>

#include <tessera/error.hpp>
#include <tessera/io/camera_file.hpp>
#include <tessera/io/frame_list.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/model_file.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/scene/lens_model.hpp>
#include <tessera/scene/pose.hpp>

#include "io/imported/imported_model.hpp"
#include "io/imported/importer.hpp"
#include "support/scratch_folder.hpp"
#include "support/stored_zip.hpp"

namespace tessera {
namespace {

constexpr std::string_view target = TESSERA_FUZZ_TARGET;

/// Holds the files that the seeds refer to. It is nested, so that its sibling folders are ours too.
class FuzzFolder {
public:
    FuzzFolder() {
        write("a.mtl", "newmtl a\nKd 1 0 0\nnewmtl b\nd 0.5\n");
        write(
            "a.obj",
            "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\nusemtl b\nf 3 2 1\n");
        write("a.bin", std::string(256, '\1'));
        Image image(3, 2);
        save_png(image, path("a.png"));
        image = Image(2, 5);
        for (Rgba8& pixel : image.pixels()) pixel = {128, 128, 255, 255};
        save_png(image, path("b.png"));
    }

    [[nodiscard]] std::filesystem::path path(const std::string& name) const {
        return scratch_ / "model" / name;
    }
    std::filesystem::path write(const std::string& name, std::string_view content) {
        return scratch_.write(path(name), content);
    }

private:
    test::ScratchFolder scratch_;
};

/// Posing checks every index in a model, and an Error that escapes from here aborts.
// NOLINTNEXTLINE(bugprone-exception-escape)
void require_sound(const Model& model) noexcept {
    pose_model(model);
    for (std::size_t clip = 0; clip < model.clips.size(); ++clip) {
        pose_model(model, clip, model.clips[clip].duration() / 3);
    }
}

void look_through(const CameraList& list) {
    const LensModel lens(list.cameras.at(0), 64, 48);
    if (const auto ray = lens.ray({5, 7})) std::ignore = lens.project(*ray);
}

/// The first byte chooses binary or text, and four dashes part the two files.
void load_colmap(std::string_view input, FuzzFolder& folder) {
    const std::size_t dashes = input.find("----", 1);
    if (dashes == std::string_view::npos) return;
    const std::string extension = input[0] == 'B' ? ".bin" : ".txt";
    folder.write("colmap/images" + extension, input.substr(dashes + 4));
    look_through(load_camera_list(folder.write("colmap/cameras" + extension, input.substr(1, dashes - 1))));
}

void apply_frames(const FrameList& list, const FuzzFolder& folder) {
    static const Scene scene{.objects = {{.model = load_model(folder.path("a.obj"))}}, .lights = {{Light{}}}};
    for (std::size_t index = 0; index < list.count; ++index) {
        for (const FrameList::Change& change : {list.rehearse, list.apply}) {
            Scene changed = scene;
            change(index, changed);
        }
    }
}

void load(std::string_view input) {
    static FuzzFolder folder;
    if (target == "image" || target == "ktx2" || target == "dds" || target == "tiff") {
        decode_image(std::as_bytes(std::span(input)));
    } else if (target == "scene" || target == "cameras" || target == "frames") {
        // Their paths may lead anywhere. Without a slash or a backslash, they stay in the folder.
        if (input.find_first_of("/\\") != std::string_view::npos) return;
        const std::filesystem::path file = folder.write("input.json", input);
        if (target == "scene") load_scene(file);
        if (target == "cameras") look_through(load_camera_list(file));
        if (target == "frames") apply_frames(load_frame_list(file), folder);
    } else if (target == "colmap") {
        load_colmap(input, folder);
    } else if (target == "mtl") {
        folder.write("a.mtl", input);
        require_sound(*load_model(folder.path("a.obj")));
    } else if (target == "3mf") {
        // The input is the model's XML, which a checksum would otherwise shield from every change.
        const std::string package = test::stored_zip(
            {{"_rels/.rels", "<a/>"}, {"3D/3dmodel.model", input}, {"3D/other.model", input}});
        require_sound(*parse_model(std::as_bytes(std::span(package))));
    } else if (target == "imported") {
        // The input is what tessera-import answers.
        const LoadOptions options;
        LoadContext context(folder.path("input.fbx"), options);
        require_sound(build_imported_model(decode_imported_scene(std::as_bytes(std::span(input))), context));
    } else {
        require_sound(*load_model(folder.write("input." + std::string(target), input)));
    }
}

}  // namespace
}  // namespace tessera

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    // One thread makes the coverage of an input repeatable.
    static tbb::task_arena arena(1);
    arena.execute([&] {
        try {
            tessera::load({reinterpret_cast<const char*>(data), size});
        } catch (const tessera::Error&) {
            return;
        }
    });
    return 0;
}
