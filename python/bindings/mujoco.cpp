// The native half of tessera.mujoco.Renderer.
#include <mutex>

#include <nanobind/stl/optional.h>

#include <tessera/threads.hpp>

#include "calls.hpp"
#include "errors.hpp"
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

    void render(mujoco::Output output, const Pictures& out, const std::optional<nb::callable>& update) {
        const std::size_t picture_bytes = mujoco::bytes_per_pixel(output) * width_ * height_;
        const std::size_t count = out.nbytes() / picture_bytes;
        // Enough to keep every thread busy, yet soon over, since Ctrl+C is only seen between rounds.
        constexpr std::size_t bytes_per_round = 4 << 20;
        const std::size_t per_round =
            count > 1
                ? std::clamp<std::size_t>(bytes_per_round / picture_bytes, 2, 32) * default_thread_count()
                : 1;
        std::vector<mujoco::World> worlds;
        for (std::size_t first = 0; first < count; first += per_round) {
            worlds.clear();
            LeftOut left_out;
            for (std::size_t i = first; i < std::min(first + per_round, count); ++i) {
                if (update) (*update)(i);
                worlds.push_back(reader_.read(width_, height_, left_out));
            }
            for (const std::string& what : left_out) {
                if (warned_.insert(what).second) warn("tessera.mujoco does not draw " + what);
            }
            const std::span pixels(static_cast<std::byte*>(out.data()) + first * picture_bytes,
                                   worlds.size() * picture_bytes);
            run([&](Call& /*call*/) {
                const std::scoped_lock lock(mutex_);
                renderer_.render(worlds, output, pixels);
            });
        }
    }

    void reload_assets(nb::handle module, nb::handle model) {
        mujoco::ModelSource source = mujoco_model_source(module, model);
        run([&](Call& /*call*/) {
            const std::scoped_lock lock(mutex_);
            renderer_.set_model(std::move(source));
        });
    }

private:
    SceneReader reader_;
    std::mutex mutex_;
    mujoco::WorldRenderer renderer_;
    int width_, height_;
    LeftOut warned_;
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
        .def("reload_assets", &MujocoRenderer::reload_assets, "mujoco"_a, "model"_a,
             "Reads the same model's meshes, height fields and textures again.")
        .def("render", &MujocoRenderer::render, "output"_a, "out"_a.noconvert(), "update"_a = nb::none(),
             "Fills `out` with pictures of the scene, calling `update(index)` before it reads each.");
}

}  // namespace tessera::python
