// Rendering into NumPy arrays. tessera/_rendering.py makes the arrays.
#include <memory>
#include <span>
#include <utility>

#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <tessera/batch/views.hpp>

#include "arrays.hpp"
#include "calls.hpp"
#include "errors.hpp"
#include "render_warnings.hpp"
#include "scene.hpp"

namespace tessera::python {
namespace {

using WritableArray = nb::ndarray<nb::c_contig, nb::device::cpu>;

template <class Pixel>
void lend(const WritableArray& array, std::span<Pixel>& pixels) {
    if (std::uintptr_t(array.data()) % 4 != 0)
        throw Error("an output array must start at a multiple of 4 bytes");
    pixels = {static_cast<Pixel*>(array.data()), array.nbytes() / sizeof(Pixel)};
}

/// `held` keeps each array's memory in place while the GIL is released.
ViewArrays view_arrays_of(const nb::dict& arrays, std::vector<WritableArray>& held) {
    ViewArrays spans;
    for (const auto [key, value] : arrays) {
        const auto output = nb::cast<std::string_view>(key);
        const WritableArray& array = held.emplace_back(nb::cast<WritableArray>(value, /*convert=*/false));
        if (output == "color") lend(array, spans.color);
        if (output == "depth") lend(array, spans.depth);
        if (output == "normals") lend(array, spans.normals);
        if (output == "uvs") lend(array, spans.uvs);
        if (output == "albedo") lend(array, spans.linear_albedo);
        if (output == "ids") lend(array, spans.ids);
        if (output == "triangles") lend(array, spans.triangles);
    }
    return spans;
}

/// Where an object, its instances or one of its nodes stand in each world.
struct Track {
    std::size_t object = 0;
    /// Empty unless it poses a node.
    std::string node;
    std::optional<std::size_t> instances;
    /// By world, then by instance.
    std::vector<glm::dmat4> matrices;

    void apply(std::size_t world, Scene& scene) const {
        Object& posed = scene.objects.at(object);
        if (!node.empty()) {
            set_node_pose(posed.nodes[node], matrices.at(world));
        } else if (instances) {
            place_instances(posed, std::span(matrices).subspan(world * *instances, *instances));
        } else {
            posed.transform = matrices.at(world);
        }
    }
};

/// An object's index, a node's name or "", and an array of matrices.
using GivenTrack = std::tuple<std::size_t, std::string, nb::object>;

Track track_of(const GivenTrack& given) {
    const auto& [object, node, array] = given;
    const bool has_instances = node.empty() && nb::cast<int>(array.attr("ndim")) == 4;
    Track track{object, node, std::nullopt, matrices_of(array, "poses", has_instances ? 2 : 1)};
    if (has_instances) track.instances = nb::cast<std::size_t>(array.attr("shape")[nb::int_(1)]);
    return track;
}

/// There is one scene, or one for each world. Paired cameras go one to a world; others all see every world.
void render_worlds(const std::vector<PyScene*>& given_scenes, std::size_t worlds, int width, int height,
                   const nb::dict& arrays, const std::vector<Camera>& cameras, bool paired,
                   const std::vector<GivenTrack>& given_tracks) {
    std::vector<Scene> scenes;
    for (const PyScene* given : given_scenes) {
        if (given == nullptr) throw nb::type_error("expected a tessera.Scene, found None");
        Scene& scene = scenes.emplace_back(snapshot(*given));
        scene.width = width;
        scene.height = height;
    }
    std::vector<Track> tracks(given_tracks.size());
    std::ranges::transform(given_tracks, tracks.begin(), track_of);
    std::vector<WritableArray> held;
    const ViewArrays spans = view_arrays_of(arrays, held);

    PyScene& first = *given_scenes.at(0);
    const bool checks_settings = !spans.color.empty() && std::exchange(first.has_new_settings, false);
    const std::shared_ptr<ChecksLeft> checks_left = first.checks_left;

    std::vector<std::string> warnings;
    run([&](Call& call) {
        const auto pose = [&](std::size_t world, Scene& scene) {
            if (scenes.size() > 1) scene = scenes.at(world);
            if (paired) scene.camera = cameras.at(world);
            for (const Track& track : tracks) track.apply(world, scene);
        };
        const Views views{.cameras = paired ? std::span<const Camera>() : cameras,
                          .poses = worlds,
                          .pose = pose,
                          .on_progress = [&](std::size_t, float) { call.check(); }};
        render_views(scenes.at(0), views, spans, &renderer_pool());

        if (checks_settings) warnings = warnings_of_settings(scenes[0], views, *checks_left);
        if (auto warning = warning_of_empty_view(scenes[0], views, spans, *checks_left))
            warnings.push_back(std::move(*warning));
    });
    for (const std::string& warning : warnings) warn(warning);
}

}  // namespace

void bind_render(nb::module_& module) {
    module.attr("LARGEST_SIDE") = max_image_size;
    module.def("_render", render_worlds, "scenes"_a, "worlds"_a, "width"_a, "height"_a, "arrays"_a,
               "cameras"_a, "paired"_a, "tracks"_a);
}

}  // namespace tessera::python
