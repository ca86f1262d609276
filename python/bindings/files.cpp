// Loading scenes and models, and saving and checking pictures. tessera/_loading.py gives these their shape.
#include <map>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <tessera/io/image_file.hpp>
#include <tessera/io/picture_file.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/regression/stored_image.hpp>

#include "arrays.hpp"
#include "calls.hpp"
#include "errors.hpp"
#include "io/model_input.hpp"
#include "keys.hpp"
#include "scene.hpp"

namespace tessera::python {
namespace {

using Path = std::filesystem::path;

std::span<const std::byte> span_of(const nb::bytes& bytes) {
    return {static_cast<const std::byte*>(bytes.data()), bytes.size()};
}

/// `in_memory` stands in for the disk, if it is given. It must then hold `file`.
nb::object load_from(const Path& file, const std::optional<std::map<Path, nb::bytes>>& in_memory, bool strict,
                     const std::optional<std::string>& up, const std::vector<Path>& allowed_roots) {
    std::vector<std::string> warnings;
    LoadOptions options{.on_warning = [&](const std::string& warning) { warnings.push_back(warning); },
                        .strict = strict,
                        .allowed_roots = allowed_roots};
    if (up) {
        nb::dict keys;
        keys["up"] = *up;
        read_given_keys(keys, [&](const scene_format::JsonValue& json) {
            scene_format::read(json.require("up"), options.up);
        });
    }
    std::map<Path, std::span<const std::byte>> files;
    if (in_memory) {
        for (const auto& [name, bytes] : *in_memory) files[name.lexically_normal()] = span_of(bytes);
        options.read_file = [&](const Path& name) -> std::optional<std::vector<std::byte>> {
            const auto found = files.find(name.lexically_normal());
            if (found == files.end()) return std::nullopt;
            return std::vector(found->second.begin(), found->second.end());
        };
    }

    Scene scene;
    run([&](Call& call) {
        options.on_progress = [&](float) { call.check(); };
        if (in_memory && !is_scene_file(file)) {
            const LoadedModel loaded =
                load_input(InputFile(files.at(file.lexically_normal())), file, options);
            scene = {.objects = {{.model = loaded.model}}, .up = loaded.up};
        } else {
            scene = load_scene(file, options);
        }
    });
    for (const std::string& warning : warnings) warn(warning);
    return wrap_scene(std::move(scene));
}

Image picture_of(nb::handle array) {
    Image image = image_of(array);
    if (image.format() != PixelFormat::srgb8)
        throw nb::type_error("a picture must be an array of bytes (uint8)");
    return image;
}

nb::bytes png_of(nb::handle array) {
    const Image image = picture_of(array);
    std::vector<std::byte> png;
    run([&](Call&) { png = encode_png(image); });
    return nb::bytes(png.data(), png.size());
}

void save_picture(nb::handle array, const Path& file, int quality) {
    const Image image = picture_of(array);
    run([&](Call&) { save_image(image, file, quality); });
}

std::pair<bool, std::string> review_picture(nb::handle array, const Path& stored,
                                            std::optional<double> min_psnr,
                                            std::optional<double> max_difference,
                                            std::optional<double> max_share, bool update) {
    const Image image = picture_of(array);
    StoredImageCheck check;
    run([&](Call&) {
        check = review_stored_image(image, stored, {min_psnr, max_difference, max_share}, Update{update});
    });
    return {check.passed, scene_format::valid_utf8(check.message)};
}

}  // namespace

void bind_files(nb::module_& module) {
    module.def("_load", load_from, "file"_a, "in_memory"_a.none(), "strict"_a, "up"_a.none(),
               "allowed_roots"_a);
    module.def("_encode_png", png_of, "picture"_a);
    module.def("_save_image", save_picture, "picture"_a, "file"_a, "quality"_a = default_image_quality);
    module.def("_review_image", review_picture, "picture"_a, "stored"_a, "min_psnr"_a.none(),
               "max_difference"_a.none(), "max_share"_a.none(), "update"_a);
}

}  // namespace tessera::python
