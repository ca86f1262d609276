#include "view/gui.hpp"

#include <array>
#include <cmath>
#include <filesystem>
#include <string>
#include <utility>

namespace tessera::view {
namespace {

/// Those that text fields use.
constexpr auto editing_keys = std::to_array<std::pair<ImGuiKey, SDL_Keycode>>({
    {ImGuiKey_Tab, SDLK_TAB},
    {ImGuiKey_LeftArrow, SDLK_LEFT},
    {ImGuiKey_RightArrow, SDLK_RIGHT},
    {ImGuiKey_UpArrow, SDLK_UP},
    {ImGuiKey_DownArrow, SDLK_DOWN},
    {ImGuiKey_Home, SDLK_HOME},
    {ImGuiKey_End, SDLK_END},
    {ImGuiKey_Delete, SDLK_DELETE},
    {ImGuiKey_Backspace, SDLK_BACKSPACE},
    {ImGuiKey_Enter, SDLK_RETURN},
    {ImGuiKey_Enter, SDLK_KP_ENTER},
    {ImGuiKey_Escape, SDLK_ESCAPE},
    {ImGuiKey_A, SDLK_a},
    {ImGuiKey_C, SDLK_c},
    {ImGuiKey_V, SDLK_v},
    {ImGuiKey_X, SDLK_x},
    {ImGuiKey_Y, SDLK_y},
    {ImGuiKey_Z, SDLK_z},
});

// Dear ImGui 1.87 replaced its arrays of input state by events.
#if IMGUI_VERSION_NUM < 18700
/// Each key is its own index, so ImGui::IsKeyPressed takes an ImGuiKey as it does in later versions.
void set_key(ImGuiIO& io, ImGuiKey key, bool down) {
    io.KeyMap[key] = key;
    io.KeysDown[key] = down;
}
void set_modifiers(ImGuiIO& io, bool control, bool shift) {
    io.KeyCtrl = control;
    io.KeyShift = shift;
}
void set_pointer(ImGuiIO& io, float x, float y) { io.MousePos = {x, y}; }
void set_button(ImGuiIO& io, int button, bool down) { io.MouseDown[button] = down; }
void turn_wheel(ImGuiIO& io, float steps) { io.MouseWheel += steps; }
#else
void set_key(ImGuiIO& io, ImGuiKey key, bool down) { io.AddKeyEvent(key, down); }
void set_modifiers(ImGuiIO& io, bool control, bool shift) {
    io.AddKeyEvent(ImGuiMod_Ctrl, control);
    io.AddKeyEvent(ImGuiMod_Shift, shift);
}
void set_pointer(ImGuiIO& io, float x, float y) { io.AddMousePosEvent(x, y); }
void set_button(ImGuiIO& io, int button, bool down) { io.AddMouseButtonEvent(button, down); }
void turn_wheel(ImGuiIO& io, float steps) { io.AddMouseWheelEvent(0, steps); }
#endif

/// Dear ImGui does not free what it is given, so `pasted` keeps it.
const char* paste(void* pasted) {
    const std::unique_ptr<char, decltype(&SDL_free)> text(SDL_GetClipboardText(), SDL_free);
    return static_cast<std::string*>(pasted)->assign(text.get()).c_str();
}

// 1.91.1 moved the clipboard to ImGuiPlatformIO.
void connect_clipboard(std::string& pasted) {
#if IMGUI_VERSION_NUM < 19110
    ImGuiIO& io = ImGui::GetIO();
    io.ClipboardUserData = &pasted;
    io.SetClipboardTextFn = [](void* /*pasted*/, const char* text) { SDL_SetClipboardText(text); };
    io.GetClipboardTextFn = paste;
#else
    ImGuiPlatformIO& io = ImGui::GetPlatformIO();
    io.Platform_ClipboardUserData = &pasted;
    io.Platform_SetClipboardTextFn = [](ImGuiContext*, const char* text) { SDL_SetClipboardText(text); };
    io.Platform_GetClipboardTextFn = [](ImGuiContext*) {
        return paste(ImGui::GetPlatformIO().Platform_ClipboardUserData);
    };
#endif
}

ImGuiStyle viewer_style() {
    ImGuiStyle style;
    ImGui::StyleColorsDark(&style);
    style.WindowPadding = {12, 10};
    style.FramePadding = {6, 4};
    style.ItemSpacing = {6, 6};
    style.ScrollbarSize = 11;
    style.WindowRounding = style.PopupRounding = 6;
    style.FrameRounding = style.GrabRounding = style.TabRounding = style.ChildRounding = 3;
    style.WindowBorderSize = 0;

    const auto set = [&](std::initializer_list<ImGuiCol> roles, const ImColor& color) {
        for (const ImGuiCol role : roles) style.Colors[role] = color;
    };
    set({ImGuiCol_Text}, {226, 229, 235});
    set({ImGuiCol_TextDisabled}, {143, 150, 163});
    set({ImGuiCol_WindowBg}, {22, 24, 28, 225});
    set({ImGuiCol_PopupBg}, {37, 40, 46});
    set({ImGuiCol_Border, ImGuiCol_Separator}, {60, 64, 73});
    set({ImGuiCol_FrameBg, ImGuiCol_Tab, ImGuiCol_MenuBarBg}, {46, 49, 57});
    set({ImGuiCol_Button, ImGuiCol_FrameBgHovered, ImGuiCol_ScrollbarGrab}, {59, 64, 75});
    set({ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_TabHovered, ImGuiCol_FrameBgActive},
        {72, 82, 100});
    set({ImGuiCol_Header, ImGuiCol_HeaderActive, ImGuiCol_ButtonActive, ImGuiCol_TabActive,
         ImGuiCol_TitleBgActive, ImGuiCol_SliderGrab, ImGuiCol_PlotHistogram},
        {52, 104, 170});
    set({ImGuiCol_CheckMark, ImGuiCol_SliderGrabActive}, {110, 170, 245});
    set({ImGuiCol_ScrollbarBg, ImGuiCol_ModalWindowDimBg}, {0, 0, 0, 0});
    return style;
}

void load_font(ImFontAtlas& fonts, float scale) {
    // Latin, Greek, Cyrillic, punctuation, arrows and shapes.
    static constexpr std::array<ImWchar, 11> ranges{0x20,   0x17f,  0x370,  0x4ff,  0x2010, 0x2026,
                                                    0x2190, 0x2193, 0x25a0, 0x25cf, 0};
    ImFontConfig config;
    config.OversampleH = config.OversampleV = 1;
    config.PixelSnapH = true;
    fonts.Clear();
    if (std::filesystem::is_regular_file(TESSERA_VIEWER_FONT)) {
        config.RasterizerMultiply = 1.15f;
        fonts.AddFontFromFileTTF(TESSERA_VIEWER_FONT, std::round(15 * scale), &config, ranges.data());
    } else {
        config.SizePixels = std::round(13 * scale);
        fonts.AddFontDefault(&config);
    }
}

}  // namespace

Gui::Gui() : context_(ImGui::CreateContext(), ImGui::DestroyContext) {
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
    io.ConfigInputTextCursorBlink = false;
    io.ConfigDragClickToInputText = true;
    connect_clipboard(pasted_);
}

void Gui::set_scale(float scale) {
    if (std::exchange(scale_, scale) == scale) return;
    ImGui::GetStyle() = viewer_style();
    ImGui::GetStyle().ScaleAllSizes(scale);
    load_font(*ImGui::GetIO().Fonts, scale);
    painter_.set_fonts(*ImGui::GetIO().Fonts);
}

void Gui::feed(const SDL_Event& event, float pixels_per_point) {
    ImGuiIO& io = ImGui::GetIO();
    switch (event.type) {
        case SDL_MOUSEMOTION:
            set_pointer(io, float(event.motion.x) * pixels_per_point,
                        float(event.motion.y) * pixels_per_point);
            break;
        case SDL_MOUSEBUTTONDOWN:
        case SDL_MOUSEBUTTONUP: {
            const bool down = event.type == SDL_MOUSEBUTTONDOWN;
            if (event.button.button == SDL_BUTTON_LEFT) set_button(io, ImGuiMouseButton_Left, down);
            if (event.button.button == SDL_BUTTON_RIGHT) set_button(io, ImGuiMouseButton_Right, down);
            if (event.button.button == SDL_BUTTON_MIDDLE) set_button(io, ImGuiMouseButton_Middle, down);
            break;
        }
        case SDL_MOUSEWHEEL: turn_wheel(io, event.wheel.preciseY); break;
        case SDL_TEXTINPUT: io.AddInputCharactersUTF8(event.text.text); break;
        case SDL_KEYDOWN:
        case SDL_KEYUP:
            set_modifiers(io, (event.key.keysym.mod & KMOD_CTRL) != 0,
                          (event.key.keysym.mod & KMOD_SHIFT) != 0);
            // Outside a text field, Tab is the viewer's own key.
            if (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_TAB && !io.WantTextInput) break;
            for (const auto& [key, code] : editing_keys) {
                if (code == event.key.keysym.sym) set_key(io, key, event.type == SDL_KEYDOWN);
            }
            break;
        default: break;
    }
}

}  // namespace tessera::view
