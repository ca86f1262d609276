// Orbits, zooms and edits scenes in the viewer's own window and event loop, and times what a user would feel.
#include <algorithm>
#include <cmath>
#include <ctime>
#include <thread>

#include <CLI/CLI.hpp>

#include <tessera/error.hpp>

#include "common/program.hpp"
#include "view/text.hpp"
#include "view/viewer.hpp"

namespace {

using namespace tessera;
using namespace tessera::view;

void move_pointer(glm::ivec2 to) {
    SDL_Event event{.motion = {.type = SDL_MOUSEMOTION, .x = to.x, .y = to.y}};
    SDL_PushEvent(&event);
}

void use_button(Uint32 type) {
    SDL_Event event{.button = {.type = type, .button = SDL_BUTTON_LEFT}};
    SDL_PushEvent(&event);
}

void turn_wheel() {
    SDL_Event event{.wheel = {.type = SDL_MOUSEWHEEL, .preciseY = 0.1f}};
    SDL_PushEvent(&event);
}

/// Drags from side to side at a mouse's 250 reports a second, whether or not the viewer keeps up.
void drag(glm::ivec2 middle, Time until) {
    move_pointer(middle);
    use_button(SDL_MOUSEBUTTONDOWN);
    constexpr int reach = 100;
    for (int report = 0; Clock::now() < until; ++report) {
        std::this_thread::sleep_for(std::chrono::milliseconds(4));
        move_pointer({middle.x + std::abs((report + 3 * reach) % (4 * reach) - 2 * reach) - reach, middle.y});
    }
    use_button(SDL_MOUSEBUTTONUP);
}

void print_spread(const std::string& name, std::vector<double> values) {
    if (values.empty()) throw Error("no frame was finished in that time");
    std::ranges::sort(values);
    app::print_line(printed("%-22s median %7.2f   95%% %7.2f   most %7.2f", name.c_str(),
                            values[values.size() / 2], values[values.size() * 95 / 100], values.back()));
}

void settle(Viewer& viewer) {
    while (viewer.session().files.loading() != nullptr || !viewer.session().pictures.is_settled())
        viewer.step();
}

/// The same sweep of pictures with no window to feed, as the measure of what the window costs.
double bare_frame_ms(Scene scene, const std::vector<PictureRequest>& requests) {
    PictureRenderer renderer(0);
    std::ignore = renderer.draw_for_window(scene, requests.front(), {});
    const Time began = Clock::now();
    for (const PictureRequest& request : requests)
        std::ignore = renderer.draw_for_window(scene, request, {.multisampled = false});
    return milliseconds(Clock::now() - began) / double(requests.size());
}

void time_orbit(Viewer& viewer, std::chrono::seconds duration) {
    Session& session = viewer.session();
    std::vector<double> render_ms, scales, details, to_panel_ms, to_picture_ms;
    std::vector<PictureRequest> requests;
    const Time began = Clock::now(), until = began + duration;
    std::jthread mouse(drag, session.document.size / 2, until);
    while (Clock::now() < until) {
        const StepReport report = viewer.step();
        if (report.input_to_panel_ms) to_panel_ms.push_back(*report.input_to_panel_ms);
        if (report.input_to_picture_ms) to_picture_ms.push_back(*report.input_to_picture_ms);
        if (!report.picture) continue;
        render_ms.push_back(report.picture->total_ms);
        scales.push_back(100 * report.picture->fidelity.scale);
        details.push_back(100.0 / report.picture->fidelity.thinning);
        requests.push_back(session.request());
    }
    const double frame_ms = milliseconds(Clock::now() - began) / double(render_ms.size());
    mouse.join();
    viewer.step();
    settle(viewer);

    app::print_line(printed("%d x %d, %.1f frames a second", session.document.size.x, session.document.size.y,
                            1000 / frame_ms));
    print_spread("render ms", render_ms);
    print_spread("resolution %", scales);
    print_spread("crowds drawn %", details);
    print_spread("input to panel ms", to_panel_ms);
    print_spread("input to picture ms", to_picture_ms);
    if (!session.pictures.fixed_fidelity) return;
    const double bare_ms = bare_frame_ms(session.document.scene, requests);
    app::print_line(printed("a frame takes %.2f ms in the window and %.2f ms without it: %+.0f%%", frame_ms,
                            bare_ms, 100 * (frame_ms / bare_ms - 1)));
}

/// From doing something until its picture is on the screen.
void time_action(Viewer& viewer, const std::string& name, const std::function<void()>& act) {
    std::vector<double> ms;
    for (int turn = 0; turn < 5; ++turn) {
        const Time began = Clock::now();
        act();
        // As any input would, this wakes the loop.
        move_pointer(viewer.session().document.size / 2);
        while (!viewer.step().picture) {
        }
        ms.push_back(milliseconds(Clock::now() - began));
        settle(viewer);
    }
    print_spread(name + " to picture ms", ms);
}

void time_actions(Viewer& viewer) {
    Document& document = viewer.session().document;
    time_action(viewer, "wheel", turn_wheel);
    time_action(viewer, "edit", [&] {
        document.scene.exposure += 0.1f;
        document.edited(Edit::surfaces);
    });

    const std::clock_t used = std::clock();
    const Time began = Clock::now();
    while (Clock::now() < began + std::chrono::seconds(1)) viewer.step();
    app::print_line(printed("at rest, %.1f%% of a core", 100.0 * double(std::clock() - used) /
                                                             CLOCKS_PER_SEC / seconds(Clock::now() - began)));
}

}  // namespace

int main(int argc, char** argv) {
    return app::run_program([&]() -> int {
        CLI::App arguments("Times a scripted orbit in the viewer, with a 1280x720 picture beside the panel.",
                           "tessera-view-bench");
        std::vector<std::string> scenes;
        int duration = 4;
        bool full_size = false;
        arguments.add_option("scene", scenes, "Models or scene files")->required();
        arguments.add_option("--seconds", duration, "4 by default")->check(CLI::Range(1, 600));
        arguments.add_flag("--full-size", full_size,
                           "Full resolution without MSAA, and no limit of 60 frames a second");
        CLI11_PARSE(arguments, argc, argv);

        Viewer viewer({}, 1.0f);
        Session& session = viewer.session();
        if (full_size) {
            session.pictures.fixed_fidelity = Fidelity{.multisampled = false};
            session.pictures.shortest_frame = {};
        }
        for (const std::string& scene : scenes) {
            const Time began = Clock::now();
            session.files.open({scene});
            // The last scene's edits need no saving.
            session.files.proceed();
            settle(viewer);
            if (session.files.file() != scene) return app::exit_bad_input;
            app::print_line(scene + printed(" opens in %.0f ms", milliseconds(Clock::now() - began)));
            time_orbit(viewer, std::chrono::seconds(duration));
            time_actions(viewer);
        }
        return app::exit_done;
    });
}
