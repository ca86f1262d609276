// Orbits a scene in the viewer's own window and event loop, by mouse events, and times what a user would
// feel.
#include <algorithm>
#include <cmath>
#include <thread>

#include <CLI/CLI.hpp>

#include <tessera/error.hpp>

#include "common/program.hpp"
#include "view/text.hpp"
#include "view/viewer.hpp"

namespace {

using namespace tessera;
using namespace tessera::view;

/// Drags from side to side at a mouse's 250 reports a second, whether or not the viewer keeps up.
void drag(glm::ivec2 middle, Time until) {
    const auto move_to = [&](int x) {
        SDL_Event event{.motion = {.type = SDL_MOUSEMOTION, .x = x, .y = middle.y}};
        SDL_PushEvent(&event);
    };
    const auto press = [](Uint32 type) {
        SDL_Event event{.button = {.type = type, .button = SDL_BUTTON_LEFT}};
        SDL_PushEvent(&event);
    };
    move_to(middle.x);
    press(SDL_MOUSEBUTTONDOWN);
    constexpr int reach = 100;
    for (int report = 0; Clock::now() < until; ++report) {
        std::this_thread::sleep_for(std::chrono::milliseconds(4));
        move_to(middle.x + std::abs((report + 3 * reach) % (4 * reach) - 2 * reach) - reach);
    }
    press(SDL_MOUSEBUTTONUP);
}

void print_spread(const char* name, std::vector<double> values) {
    if (values.empty()) throw Error("no frame was finished in that time");
    std::ranges::sort(values);
    app::print_line(printed("%-22s median %7.2f   95%% %7.2f   most %7.2f", name, values[values.size() / 2],
                            values[values.size() * 95 / 100], values.back()));
}

void settle(Viewer& viewer) {
    while (viewer.session().loading() != nullptr || !viewer.session().pictures.is_settled()) viewer.step();
}

/// The same sweep of pictures with no window to feed, as the measure of what the window costs.
double bare_frame_ms(const std::vector<PictureRequest>& requests) {
    PictureRenderer renderer(0);
    std::ignore = renderer.draw_for_window(requests.front(), {});
    const Time began = Clock::now();
    for (const PictureRequest& request : requests)
        std::ignore = renderer.draw_for_window(request, {.multisampled = false});
    return milliseconds(Clock::now() - began) / double(requests.size());
}

}  // namespace

int main(int argc, char** argv) {
    return app::run_program([&]() -> int {
        CLI::App arguments("Times a scripted orbit in the viewer, with a 1280x720 picture beside the panel.",
                           "tessera-view-bench");
        std::string scene;
        int duration = 4;
        bool full_size = false;
        arguments.add_option("scene", scene, "A model or a scene file")->required();
        arguments.add_option("--seconds", duration, "4 by default")->check(CLI::Range(1, 600));
        arguments.add_flag("--full-size", full_size,
                           "Full resolution without MSAA, and no limit of 60 frames a second");
        CLI11_PARSE(arguments, argc, argv);

        Viewer viewer({}, 1.0f);
        Session& session = viewer.session();
        if (full_size) {
            session.pictures.fixed_quality = Quality{.multisampled = false};
            session.pictures.shortest_frame = {};
        }
        session.open(scene);
        settle(viewer);
        if (session.file().empty()) return app::exit_bad_input;

        std::vector<double> render_ms, scales, to_panel_ms, to_picture_ms;
        std::vector<PictureRequest> requests;
        const Time began = Clock::now(), until = began + std::chrono::seconds(duration);
        const std::jthread mouse(drag, session.document.size / 2, until);
        while (Clock::now() < until) {
            const StepReport report = viewer.step();
            if (report.input_to_panel_ms) to_panel_ms.push_back(*report.input_to_panel_ms);
            if (report.input_to_picture_ms) to_picture_ms.push_back(*report.input_to_picture_ms);
            if (!report.picture) continue;
            render_ms.push_back(report.picture->total_ms);
            scales.push_back(100 * report.picture->quality.scale);
            requests.push_back(session.request());
        }
        const double frame_ms = milliseconds(Clock::now() - began) / double(render_ms.size());

        app::print_line(printed("%d x %d, %.1f frames a second", session.document.size.x,
                                session.document.size.y, 1000 / frame_ms));
        print_spread("render ms", render_ms);
        print_spread("resolution %", scales);
        print_spread("input to panel ms", to_panel_ms);
        print_spread("input to picture ms", to_picture_ms);
        if (full_size) {
            settle(viewer);
            const double bare_ms = bare_frame_ms(requests);
            app::print_line(printed("a frame takes %.2f ms in the window and %.2f ms without it: %+.0f%%",
                                    frame_ms, bare_ms, 100 * (frame_ms / bare_ms - 1)));
        }
        return app::exit_done;
    });
}
