// The command-line options that the programs share.
// CLI11 is slow to compile, so each includes this only once.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include <CLI/CLI.hpp>

#include <tessera/simd/cpu.hpp>

#include "common/program.hpp"
#include "common/scene_options.hpp"

namespace tessera::app {

struct KeyOption {
    const char* option;
    const char* key;
    const char* value_name;
    const char* help;
    /// If given, the option takes no value and sets this one.
    const char* fixed_value = nullptr;
};

/// Options that set a key of the scene file, whose reader checks the value. A new switch is one more row.
inline constexpr auto key_options = std::to_array<KeyOption>({
    {"--size", "size", "WxH|N", "Pixels, or the side of a square; 1280x720 by default"},
    {"--samples", "samples", "1|4|8", "Samples in each pixel; 4 by default"},
    {"--quality", "quality", "fast|photo", "photo traces shadows, bounces, reflections and glass"},
    {"--shading", "shading", "NAME",
     "blinn-phong, pbr, phong, gouraud, fresnel-blinn-phong, hair, toon, unlit or normals"},
    {"--tone-mapping", "tone_mapping", "NAME", "none, neutral or aces"},
    {"--exposure", "exposure", "STOPS", "Each doubles the light; 0 by default"},
    {"--environment", "environment", "FILE|studio|none", "A panorama that lights pbr materials"},
    {"--sky", "environment.sky", "", "Show the environment behind the scene", "true"},
    {"--no-sky", "environment.sky", "", "Show the background colour instead", "false"},
    {"--bloom", "bloom", "", "A glow around whatever is brighter than white", "true"},
    {"--ssao", "ssao", "", "Screen-space ambient occlusion, at half resolution", "true"},
    {"--ssao-full", "ssao.half_resolution", "", "The same at full resolution", "false"},
    {"--baked-ao", "baked_ao", "", "Ambient occlusion cast as rays from each vertex", "true"},
    {"--anisotropic-filtering", "anisotropic_filtering", "1..16", "Keeps slanting textures sharp"},
    {"--background", "background", "COLOR",
     "Such as white, '#f0f0f0', 255,128,0, transparent, or linear 0.2,0.3,0.4"},
    {"--background-image", "background_image", "FILE", "A photograph behind the scene"},
    {"--ambient", "ambient", "COLOR", "Ambient light"},
    {"--ground", "ground", "[true|false]", "An invisible ground, with a soft shadow on it"},
    {"--section", "section.normal", "X,Y,Z", "Cut away the half of the scene that lies in this direction"},
    {"--point-size", "point_size", "PIXELS", "The width of a point cloud's points; 2 by default"},
    {"--no-model-lights", "model_lights", "", "Leave out the lights that models bring", "false"},
    {"--model-camera", "model_camera", "", "Look through the model's own camera", "true"},
    {"--camera-position", "camera.position", "X,Y,Z", "By default, a three-quarter view of everything"},
    {"--camera-target", "camera.target", "X,Y,Z", "By default, the centre of the scene"},
    {"--view", "camera.view", "SIDE", "Look from the front, back, left, right, top or bottom"},
    {"--azimuth", "camera.azimuth", "DEGREES", "Look from this far right of the front"},
    {"--elevation", "camera.elevation", "DEGREES", "Look from this far above the horizon"},
    {"--margin", "camera.margin", "SHARE", "Of the picture, left free on each side; 0.05 by default"},
    {"--fov-y", "camera.fov_y", "DEGREES", "The vertical field of view"},
    {"--distortion", "camera.distortion", "K1,K2,P1,P2,...", "OpenCV's distortion coefficients"},
    {"--fisheye", "camera.fisheye", "K1,K2,K3,K4", "OpenCV's fisheye; --fov-y may then be up to 360"},
    {"--time", "time", "SECONDS", "The moment of the animation"},
});

/// For Option::transform. Unlike CLI::Range, it refuses NaN, and keeps 010 from being read as octal.
inline CLI::Validator number_from(double low, double high) {
    const auto check = [=](std::string& text) {
        while (text.size() > 1 && text[0] == '0' && text[1] >= '0' && text[1] <= '9') text.erase(0, 1);
        double value = 0;
        if (CLI::detail::lexical_cast(text, value) && value >= low && value <= high) return std::string();
        std::ostringstream message;
        message.precision(15);
        message << "expected a number from " << low << " to " << high << ", found " << text;
        return message.str();
    };
    return {check, ""};
}

/// An option that takes one of some words.
template <class Value, class Target>
CLI::Option* add_choice(CLI::App& app, const std::string& name, Target& target,
                        const std::map<std::string, Value>& choices, const std::string& help) {
    const auto choose = [&target, choices](const std::string& word) { target = choices.at(word); };
    std::string words;
    for (const auto& choice : choices) words.append(words.empty() ? "" : "|").append(choice.first);
    return app.add_option_function<std::string>(name, choose, help)
        ->transform(CLI::IsMember(choices, CLI::ignore_case).description(""))
        ->type_name(words);
}

/// An option that may be repeated. Each use takes one value, and so does not swallow the inputs after it.
inline CLI::Option* add_repeatable(CLI::App& app, const std::string& name,
                                   const std::function<void(const std::string&)>& add,
                                   const std::string& help) {
    return app.add_option(name, help)->take_all()->each(add);
}

inline void add_scene_options(CLI::App& app, SceneOptions& options) {
    const std::string group = "Scene";
    for (const KeyOption& row : key_options) {
        const auto note = [&options, row](std::string value) {
            if (std::string_view(row.key) == "size") {
                std::ranges::replace_if(
                    value, [](char letter) { return letter == 'x' || letter == 'X'; }, ',');
            }
            // A shell takes # for the start of a comment, so people leave it out.
            const bool is_hex =
                value.size() == 6 && value.find_first_not_of("0123456789abcdefABCDEF") == std::string::npos;
            if (is_hex && std::string_view(row.value_name) == "COLOR") value.insert(0, 1, '#');
            options.settings.push_back({row.option, row.key, value});
        };
        if (row.fixed_value != nullptr) {
            app.add_flag_callback(
                   row.option, [=] { note(row.fixed_value); }, row.help)
                ->group(group);
            continue;
        }
        app.add_option_function<std::string>(row.option, note, row.help)
            ->type_name(row.value_name)
            ->group(group);
    }
    const auto note_assignment = [&options](const std::string& text) {
        const std::size_t equals = text.find('=');
        if (equals == std::string::npos) throw CLI::ValidationError("expected KEY=VALUE, found " + text);
        options.settings.push_back({"--set", text.substr(0, equals), text.substr(equals + 1)});
    };
    add_repeatable(app, "--set", note_assignment, "Any key of a scene file, such as objects.0.rotate=0,90,0")
        ->type_name("KEY=VALUE")
        ->group(group);
    app.add_option("--clip", options.clip, "The animation clip to play")
        ->type_name("NAME|INDEX")
        ->group(group);
    app.add_option("--variant", options.variant, "The set of materials to show; `tessera info` lists them")
        ->type_name("NAME")
        ->group(group);

    add_choice<UpAxis>(app, "--up", options.load.up,
                       {{"x", UpAxis::x},
                        {"y", UpAxis::y},
                        {"z", UpAxis::z},
                        {"+x", UpAxis::x},
                        {"+y", UpAxis::y},
                        {"+z", UpAxis::z},
                        {"-x", UpAxis::negative_x},
                        {"-y", UpAxis::negative_y},
                        {"-z", UpAxis::negative_z}},
                       "The axis that points up in model files; by default y, or z for a bare STL")
        ->type_name("[-]x|y|z");
    const auto allow = [&options](const std::string& folder) {
        options.load.allowed_roots.emplace_back(folder);
    };
    add_repeatable(app, "--allow-root", allow, "Let models read materials and textures under this folder")
        ->check(CLI::ExistingDirectory.description(""))
        ->type_name("DIR");
    app.add_flag("--strict", options.load.strict, "Turn warnings into errors");
    app.add_option("--threads", options.threads, "By default, one for each core within the CPU quota")
        ->transform(number_from(1, 1024))
        ->type_name("N");
}

/// The arguments, last first as CLI11 takes them. It would let an optional value swallow an input, so a bare
/// --ground is given its value here.
inline std::vector<std::string> arguments_to_parse(int argc, char** argv) {
    std::vector<std::string> arguments;
    for (int i = argc - 1; i > 0; --i) {
        const std::string_view next = i + 1 < argc ? argv[i + 1] : "";
        const bool is_value = next == "true" || next == "false" || next == "null" || next.starts_with('{');
        arguments.emplace_back(std::string_view(argv[i]) == "--ground" && !is_value ? "--ground=true"
                                                                                    : argv[i]);
    }
    return arguments;
}

/// Returns an exit status if the program should end now, as after --help.
inline std::optional<int> parse_arguments(CLI::App& app, int argc, char** argv) {
    app.set_version_flag("--version", "Tessera " TESSERA_VERSION " (" + std::string(instruction_set()) + ")");
    try {
        app.parse(arguments_to_parse(argc, argv));
        return std::nullopt;
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        print_error(std::string(error.what()) + " (see --help)");
        return exit_bad_input;
    }
}

}  // namespace tessera::app
