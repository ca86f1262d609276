#include "view/viewer.hpp"

#include <algorithm>
#include <utility>

#include "view/keys.hpp"

namespace tessera::view {
namespace {

int panel_width(float ui_scale) { return int(320 * ui_scale); }

bool is_input(const SDL_Event& event) { return event.type >= SDL_KEYDOWN && event.type <= SDL_MOUSEWHEEL; }

/// Shows a failure of something that the user did, and carries on. It is not for widgets, since Dear ImGui
/// cannot carry on from a frame that was left half done.
void attempt(Notices& notices, const std::function<void()>& action) {
    try {
        action();
    } catch (const std::runtime_error& error) {
        notices.add(Notice::Kind::error, error.what());
    }
}

}  // namespace

Viewer::Viewer(const app::SceneOptions& options, std::optional<float> ui_scale)
    : session_(options.prepared()), fixed_scale_(ui_scale) {
    app::SceneOptions size_options;
    std::ranges::copy_if(options.settings, std::back_inserter(size_options.settings),
                         [](const auto& setting) { return setting.key == "size"; });
    Scene sized;
    size_options.apply_to(sized);
    const float scale = ui_scale.value_or(window_.display_scale());
    const glm::ivec2 picture =
        glm::vec2(sized.width, sized.height) * (size_options.settings.empty() ? scale : 1);
    window_.show({picture.x + panel_width(scale), picture.y});
    fit_to_window();
    run_widgets();
}

StepReport Viewer::step() {
    const Time input = take_events();
    const Time now = Clock::now();
    const float elapsed = seconds(now - std::exchange(last_step_, now));
    fit_to_window();
    session_.advance(elapsed, ImGui::IsAnyItemActive());
    const bool walks = walk_with_keys(session_, elapsed);
    run_widgets();
    // Before painting, so that the next picture is drawn meanwhile.
    deadline_ = session_.request_picture(std::min(input, now));
    if (walks || session_.is_moving() || frames_to_settle_ > 0)
        deadline_ = std::min(deadline_, now + std::chrono::milliseconds(16));
    frames_to_settle_ = std::max(frames_to_settle_ - 1, 0);

    StepReport report;
    const std::shared_ptr<Picture>& picture = session_.pictures.picture();
    if (picture != picture_region_.picture) report.picture = picture;
    const glm::ivec2 size = session_.document.size;
    update(panel_region_, {size.x, 0, size_.x - size.x, size.y}, nullptr);
    update(picture_region_, {0, 0, size.x, size.y}, picture);
    window_.set_title(title());

    if (input != never) report.input_to_panel_ms = milliseconds(Clock::now() - input);
    if (const Time asked = session_.pictures.picture_asked(); report.picture && asked != never) {
        report.input_to_picture_ms = milliseconds(Clock::now() - asked);
    }
    return report;
}

Time Viewer::take_events() {
    Time oldest = never;
    const auto wait =
        std::chrono::ceil<std::chrono::milliseconds>(std::max(deadline_, Clock::now()) - Clock::now());
    SDL_Event event;
    for (int more = SDL_WaitEventTimeout(&event, int(wait.count())); more != 0;
         more = SDL_PollEvent(&event)) {
        if (is_input(event)) {
            oldest = std::min(
                oldest, Clock::now() - std::chrono::milliseconds(SDL_GetTicks() - event.common.timestamp));
        }
        handle(event);
    }
    return oldest;
}

void Viewer::handle(const SDL_Event& event) {
    if (event.type == SDL_MOUSEMOTION) {
        gui_.feed(event, window_.pixels_per_point());
        pointer_moved_ = true;
        return;
    }
    frames_to_settle_ = event.type == SDL_USEREVENT ? std::max(frames_to_settle_, 1) : 3;
    if (event.type == SDL_QUIT) session_.quit();
    if (event.type == SDL_WINDOWEVENT) picture_region_.area = panel_region_.area = {};
    if (event.type == SDL_DROPFILE) {
        const std::unique_ptr<char, decltype(&SDL_free)> file(event.drop.file, SDL_free);
        dropped_.emplace_back(file.get());
    }
    if (event.type == SDL_DROPCOMPLETE && !dropped_.empty()) {
        const bool adds = std::exchange(session_.prompt, {}).dialog == Dialog::add_model;
        const std::vector<std::filesystem::path> paths = std::exchange(dropped_, {});
        adds ? session_.files.add(paths.front()) : session_.files.open(paths);
    }
    if (!is_input(event)) return;

    // Each press and release gets a frame of widgets to itself, so that none is lost however fast they come.
    if (pointer_moved_) run_widgets();
    if (event.type == SDL_KEYDOWN && !ImGui::GetIO().WantTextInput)
        attempt(session_.notices, [&] { press_key(event.key, session_, window_); });
    gui_.feed(event, window_.pixels_per_point());
    run_widgets();
    run_widgets();
}

void Viewer::fit_to_window() {
    const glm::ivec2 size = window_.size();
    if (std::exchange(size_, size) != size || picture_region_.area.empty()) {
        picture_region_.area = panel_region_.area = {};
        session_.ui_scale = fixed_scale_.value_or(window_.display_scale());
        gui_.set_scale(session_.ui_scale);
    }
    const int panel = session_.shows_panel ? std::min(panel_width(session_.ui_scale), size.x - 1) : 0;
    session_.document.size = {size.x - panel, size.y};
}

void Viewer::run_widgets() {
    const Time now = Clock::now();
    ImGuiIO& io = ImGui::GetIO();
    io.DisplaySize = {float(size_.x), float(size_.y)};
    io.DeltaTime = std::max(seconds(now - std::exchange(last_widgets_, now)), 1e-6f);
    pointer_moved_ = false;
    ImGui::NewFrame();
    panel_.run(session_);
    ImGui::Render();
    // A drag, or a number being typed, is one step to undo.
    if (!ImGui::IsAnyItemActive()) session_.document.history.end_step(session_.document.scene);
}

void Viewer::update(Region& shown, const Rect& area, const std::shared_ptr<Picture>& picture) {
    const ImDrawData& widgets = *ImGui::GetDrawData();
    const Region wanted{area, GuiPainter::fingerprint(widgets, area), picture};
    if (std::exchange(shown, wanted) == wanted || area.empty()) return;
    // The window may have shrunk since its size was read; the event that says so is on its way.
    if (window_.size() != size_) return;
    const ImageView canvas = window_.canvas();
    if (picture) {
        window_.paint(picture->image, {area.width, area.height});
    } else {
        for (int y = area.y; y < area.bottom(); ++y)
            std::fill_n(canvas.row<std::uint32_t>(y) + area.x, area.width, panel_color);
    }
    gui_.painter().paint(widgets, area, canvas);
    window_.present(area);
}

std::string Viewer::title() const {
    const Files& files = session_.files;
    if (files.file().empty()) return "Tessera";
    std::string text = session_.document.history.is_modified() ? "*" : "";
    text += files.file().filename().string();
    if (!files.place().empty()) text += " (" + files.place() + ")";
    if (const auto& selection = session_.document.selection())
        text += ": " + selection->name(session_.document.scene);
    return text + " - Tessera";
}

}  // namespace tessera::view
