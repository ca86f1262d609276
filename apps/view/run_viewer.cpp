#include <SDL.h>

#include <tessera/viewer.hpp>

#include "common/arguments.hpp"
#include "view/viewer.hpp"

namespace tessera {
namespace {

std::filesystem::path demo_scene() {
    const std::unique_ptr<char, decltype(&SDL_free)> program_folder(SDL_GetBasePath(), SDL_free);
    return (std::filesystem::path(program_folder ? program_folder.get() : "") / TESSERA_DEMO_SCENE)
        .lexically_normal();
}

}  // namespace

int run_viewer(int argc, char** argv, const std::vector<ShadingModel>& models) {
    return app::run_program([&]() -> int {
        CLI::App arguments("Shows models and scene files in a window. Press F1 there for the keys.",
                           "tessera-view");
        std::vector<std::string> inputs;
        app::SceneOptions options;
        options.load.models = models;
        std::optional<float> ui_scale;
        arguments
            .add_option("inputs", inputs,
                        "Models, scene files or folders of them; by default, the demo scene")
            ->type_name("PATH");
        app::add_scene_options(arguments, options);
        arguments
            .add_option("--ui-scale", ui_scale,
                        "The size of the panel and its text; by default, the display's")
            ->transform(app::number_from(0.5, 4))
            ->type_name("FACTOR");
        if (const std::optional<int> status = app::parse_arguments(arguments, argc, argv)) return *status;

        return app::with_threads(options.threads, [&] {
            view::Viewer viewer(options, ui_scale);
            view::Files& files = viewer.session().files;
            files.recent = view::RecentFiles::of_user();
            inputs.empty() ? files.open_demo(demo_scene()) : files.open({inputs.begin(), inputs.end()});
            try {
                while (!viewer.session().has_quit()) viewer.step();
            } catch (...) {
                viewer.session().rescue_edits();
                throw;
            }
            return app::exit_done;
        });
    });
}

}  // namespace tessera
