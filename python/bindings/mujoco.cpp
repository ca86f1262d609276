// The native half of tessera.mujoco.Renderer.
#include <algorithm>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/set.h>
#include <nanobind/stl/string.h>

#include <tessera/threads.hpp>

#include "calls.hpp"
#include "mujoco/world_renderer.hpp"
#include "mujoco_model.hpp"
#include "mujoco_scene.hpp"

namespace tessera::python {
namespace {

class MujocoRenderer {
public:
    using Pictures = nb::ndarray<nb::c_contig, nb::device::cpu>;

    MujocoRenderer(nb::handle module, nb::handle model, nb::handle scene, const nb::dict& geoms,
                   const nb::dict& lights, const nb::dict& cameras, int width, int height)
        : reader_(module, model, scene, geoms, lights, cameras),
          renderer_(mujoco_model_source(module, model), width, height),
          width_(width),
          height_(height) {}

    LeftOut render(mujoco::Output output, const Pictures& out, const std::optional<nb::callable>& update) {
        const std::size_t picture_bytes = mujoco::bytes_per_pixel(output) * width_ * height_;
        const std::size_t count = out.nbytes() / picture_bytes;
        // Enough to keep every thread busy, yet soon over, since Ctrl+C is only seen between rounds.
        constexpr std::size_t bytes_per_round = 4 << 20;
        const std::size_t per_round =
            count > 1
                ? std::clamp<std::size_t>(bytes_per_round / picture_bytes, 2, 32) * default_thread_count()
                : 1;
        std::vector<mujoco::World> worlds;
        LeftOut left_out;
        for (std::size_t first = 0; first < count; first += per_round) {
            worlds.clear();
            for (std::size_t i = first; i < std::min(first + per_round, count); ++i) {
                if (update) (*update)(i);
                worlds.push_back(reader_.read(width_, height_, left_out));
            }
            const std::span pixels(static_cast<std::byte*>(out.data()) + first * picture_bytes,
                                   worlds.size() * picture_bytes);
            run([&](Call& /*call*/) {
                const std::scoped_lock lock(mutex_);
                renderer_.render(worlds, output, pixels);
            });
        }
        return left_out;
    }

    void reload_assets(nb::handle module, nb::handle model, std::optional<int> texture,
                       std::optional<int> mesh, std::optional<int> height_field) {
        mujoco::ModelSource source = mujoco_model_source(module, model);
        run([&](Call& /*call*/) {
            const std::scoped_lock lock(mutex_);
            renderer_.reload_assets(std::move(source), {texture, mesh, height_field});
        });
    }

private:
    SceneReader reader_;
    std::mutex mutex_;
    mujoco::WorldRenderer renderer_;
    int width_, height_;
};

}  // namespace

void bind_mujoco(nb::module_& module) {
    nb::enum_<mujoco::Output>(module, "MujocoOutput", "What a MujocoRenderer draws.")
        .value("color", mujoco::Output::color)
        .value("depth", mujoco::Output::depth)
        .value("segmentation", mujoco::Output::segmentation);
    nb::class_<MujocoRenderer>(module, "MujocoRenderer", "Draws an MjvScene, for tessera.mujoco.Renderer.")
        .def(nb::init<nb::handle, nb::handle, nb::handle, const nb::dict&, const nb::dict&, const nb::dict&,
                      int, int>(),
             "mujoco"_a, "model"_a, "scene"_a, "geoms"_a, "lights"_a, "cameras"_a, "width"_a, "height"_a)
        .def("reload_assets", &MujocoRenderer::reload_assets, "mujoco"_a, "model"_a, "texture"_a.none(),
             "mesh"_a.none(), "height_field"_a.none(),
             "Reads the assets with these ids again from the same model, or all of them if none is given.")
        .def("render", &MujocoRenderer::render, "output"_a, "out"_a.noconvert(), "update"_a = nb::none(),
             "Fills `out` with pictures of the scene, calling `update(index)` before it reads each. "
             "Returns descriptions of what it left out.");
}

}  // namespace tessera::python
