// Data sets, annotations and calibrated cameras. tessera/datasets.py gives these their shape.
#include <limits>
#include <map>
#include <mutex>

#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <tessera/batch/batch.hpp>
#include <tessera/io/camera_file.hpp>
#include <tessera/scene/ids.hpp>
#include <tessera/scene/lens_model.hpp>

#include "arrays.hpp"
#include "calls.hpp"
#include "errors.hpp"
#include "keys.hpp"
#include "scene.hpp"

namespace tessera::python {
namespace {

using PictureSize = std::pair<int, int>;
using SizedCamera = std::pair<Camera, std::optional<PictureSize>>;

/// The array takes over the vector's memory.
template <class Number, class Element>
nb::object array_owning(std::vector<Element> elements, std::initializer_list<std::size_t> shape) {
    auto kept = std::make_unique<std::vector<Element>>(std::move(elements));
    const nb::capsule owner(kept.get(),
                            [](void* vector) noexcept { delete static_cast<std::vector<Element>*>(vector); });
    return nb::ndarray<nb::numpy, Number>(kept.release()->data(), shape, owner).cast();
}

std::vector<SizedCamera> read_cameras(const std::filesystem::path& file, std::optional<PictureSize> size) {
    CameraList list;
    run([&](Call&) {
        list = load_camera_list(file,
                                size ? std::optional(glm::ivec2(size->first, size->second)) : std::nullopt);
    });
    std::vector<SizedCamera> cameras;
    for (std::size_t i = 0; i < list.cameras.size(); ++i) {
        const std::optional<glm::ivec2>& own = list.sizes[i];
        cameras.emplace_back(list.cameras[i],
                             own ? std::optional(PictureSize(own->x, own->y)) : std::nullopt);
    }
    return cameras;
}

std::vector<Camera> sphere_cameras(const PyScene& given, std::size_t count, float lowest, float highest) {
    if (count > max_batch_files)
        throw Error(ErrorKind::limit, "a sphere may have " + std::to_string(max_batch_files) + " views");
    const Scene scene = snapshot(given);
    std::vector<Camera> cameras;
    run([&](Call&) { cameras = cameras_on_sphere(scene, {count, lowest, highest}); });
    return cameras;
}

/// Rows that `convert` gives nothing for become NaN.
template <class From, class To, class Convert>
nb::object through_lens(Camera camera, nb::handle rows, PictureSize size, const Convert& convert) {
    const std::vector<From> given = elements_of<From>(rows);
    std::vector<To> results;
    run([&](Call& call) {
        const LensModel lens(camera, size.first, size.second);
        for (const From& row : given) {
            if (results.size() % 4096 == 0) call.check();
            results.push_back(convert(lens, row).value_or(To(std::numeric_limits<double>::quiet_NaN())));
        }
    });
    return array_owning<double>(std::move(results), {given.size(), std::size_t(To::length())});
}

nb::object project_points(const Camera& camera, nb::handle points, PictureSize size) {
    return through_lens<glm::dvec3, glm::dvec2>(camera, points, size, std::mem_fn(&LensModel::project));
}

nb::object pixel_rays(const Camera& camera, nb::handle pixels, PictureSize size) {
    return through_lens<glm::dvec2, glm::dvec3>(camera, pixels, size, std::mem_fn(&LensModel::ray));
}

nb::dict fields_of_annotation(const InstanceAnnotation& annotation, const Scene& scene) {
    const auto mask = [](const PixelMask& pixels) {
        return array_owning<bool>(pixels.pixels(), {std::size_t(pixels.height), std::size_t(pixels.width)});
    };
    const auto box = [](const Rect& rect) { return nb::make_tuple(rect.x, rect.y, rect.width, rect.height); };
    nb::dict fields;
    fields["object"] = annotation.object;
    fields["instance"] = annotation.instance;
    fields["name"] = scene_format::valid_utf8(name_of(scene.objects[annotation.object]));
    fields["id"] = annotation.id;
    fields["category"] = annotation.category;
    fields["box"] = box(annotation.visible.box());
    fields["whole_box"] = box(annotation.whole_box);
    fields["visible_fraction"] = annotation.visible_fraction();
    fields["model_to_camera"] = frozen_matrices({annotation.model_to_camera})[nb::int_(0)];
    fields["mask"] = mask(annotation.visible);
    fields["whole_mask"] = mask(annotation.whole);
    return fields;
}

/// The frame's outputs by name, and its annotations.
std::pair<nb::dict, nb::list> annotate_scene(const PyScene& given) {
    const Scene scene = snapshot(given);
    std::vector<Rgba8> color;
    std::vector<float> depth;
    std::vector<std::uint32_t> ids;
    std::vector<InstanceAnnotation> annotations;
    const auto keep = [&](Frame& frame) {
        const auto copy = [](auto pixels, auto& out) { out.assign(pixels.begin(), pixels.end()); };
        copy(frame[Output::color].pixels(), color);
        copy(frame[Output::depth].pixels<float>(), depth);
        copy(frame[Output::ids].pixels<std::uint32_t>(), ids);
        annotations = std::move(frame.annotations);
    };
    run([&](Call& call) {
        const auto check = [&](std::size_t, float) { call.check(); };
        render_frames(scene, 1, {}, keep, {.pool = &renderer_pool(), .annotate = true, .on_progress = check});
    });

    const auto height = std::size_t(scene.height), width = std::size_t(scene.width);
    std::pair<nb::dict, nb::list> result;
    result.first["color"] = array_owning<std::uint8_t>(std::move(color), {height, width, 4});
    result.first["depth"] = array_owning<float>(std::move(depth), {height, width});
    result.first["ids"] = array_owning<std::uint32_t>(std::move(ids), {height, width});
    for (const InstanceAnnotation& annotation : annotations)
        result.second.append(fields_of_annotation(annotation, scene));
    return result;
}

void name_outputs(Batch& batch, const std::map<std::string, std::filesystem::path>& names) {
    const std::map<std::string, Output> images{{"color", Output::color},
                                               {"depth", Output::depth},
                                               {"normals", Output::normals},
                                               {"ids", Output::ids}};
    const std::map<std::string, std::string*> others{{"camera_out", &batch.camera_file},
                                                     {"coco", &batch.data_set.coco},
                                                     {"bop", &batch.data_set.bop},
                                                     {"bop_models", &batch.data_set.bop_models},
                                                     {"nerf", &batch.data_set.nerf}};
    for (const auto& [key, name] : names)
        (images.contains(key) ? batch.images[images.at(key)] : *others.at(key)) = name.string();
}

/// `frames` is None, a path or a list. Returns the frames written and kept, and whether an index still waits.
std::tuple<std::size_t, std::size_t, bool> write_data_set(
    const PyScene& scene, nb::handle frames, const std::vector<SizedCamera>& cameras,
    const std::map<std::string, std::filesystem::path>& names, double mm_per_unit, double bop_depth_scale,
    std::pair<std::size_t, std::size_t> shard, bool resume, const std::string& job) {
    Batch batch{.inputs = {"scene"},
                .shard = {shard.first, shard.second},
                .resume = resume,
                .data_set = {.mm_per_unit = mm_per_unit, .bop_depth_scale = bop_depth_scale},
                .scene = std::make_shared<const Scene>(snapshot(scene))};
    name_outputs(batch, names);
    for (const auto& [camera, size] : cameras) {
        batch.sequence.cameras.push_back(camera);
        batch.sequence.sizes.push_back(size ? std::optional(glm::ivec2(size->first, size->second))
                                            : std::nullopt);
    }
    const std::string list = nb::isinstance<nb::list>(frames) ? json_of(frames).dump() : "";
    const auto list_file =
        list.empty() ? nb::cast<std::optional<std::filesystem::path>>(frames) : std::nullopt;
    batch.job_description = job + list;

    std::mutex mutex;
    std::vector<std::string> warnings;
    batch.load.on_warning = [&](const std::string& warning) {
        const std::scoped_lock lock(mutex);
        warnings.push_back(warning);
    };
    BatchResult result;
    run([&](Call& call) {
        if (list_file) batch.sequence.frames = load_frame_list(*list_file, batch.load);
        if (!list.empty()) batch.sequence.frames = parse_frame_list(list, {}, batch.load);
        batch.on_progress = [&](std::size_t, std::size_t) { call.check(); };
        batch.on_photo_progress = [&](double, std::size_t) { call.check(); };
        result = run_batch(batch);
        if (!result.errors.empty()) throw Error(result.error_kinds[0], result.errors[0]);
    });
    for (const std::string& warning : warnings) warn(warning);
    return {result.frames_written, result.frames_skipped, !result.files_awaiting_shards.empty()};
}

}  // namespace

void bind_datasets(nb::module_& module) {
    module.def("_load_cameras", read_cameras, "file"_a, "size"_a.none());
    module.def("_cameras_on_sphere", sphere_cameras, "scene"_a, "count"_a, "lowest"_a, "highest"_a);
    module.def("_project", project_points, "camera"_a, "points"_a, "size"_a);
    module.def("_pixel_rays", pixel_rays, "camera"_a, "pixels"_a, "size"_a);
    module.def("_annotate", annotate_scene, "scene"_a);
    module.def("_write_data_set", write_data_set, "scene"_a, "frames"_a.none(), "cameras"_a, "names"_a,
               "mm_per_unit"_a, "bop_depth_scale"_a, "shard"_a, "resume"_a, "job"_a);
}

}  // namespace tessera::python
