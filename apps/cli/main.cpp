// The options of `tessera`; docs/command-line.md explains them.
#include <set>
#include <sstream>

#include "cli/commands.hpp"
#include "cli/test_options.hpp"
#include "common/arguments.hpp"

namespace tessera::app {
namespace {

/// How the help marks the options that name an output.
constexpr const char* output_type = "OUT";

/// Reads two numbers with one character between them, as in "2/8".
template <class Number>
void parse_pair(const std::string& text, char separator, Number& first, Number& second, const char* form) {
    std::istringstream in(text);
    char between = 0;
    if (!(in >> first >> between >> second) || between != separator || !in.eof()) {
        throw CLI::ValidationError(std::string("expected ") + form + ", found " + text);
    }
}

void add_output_options(CLI::App& app, Batch& batch) {
    const std::string group = "Outputs";
    const auto add_image = [&](const char* name, Output output, const char* help) {
        const auto note = [&batch, output](const std::string& file) { batch.images[output] = file; };
        app.add_option_function<std::string>(name, note, help)->type_name(output_type)->group(group);
    };
    add_image("-o,--output", Output::color,
              "The picture: .png, .jpg, .webp, .gif, .exr or .npy; - for PNGs on standard output");
    add_image("--depth", Output::depth, "Distance along the view axis: .npy, .exr or 16-bit .png");
    add_image("--normals", Output::normals, "Unit normals: .npy, .exr or .png");
    add_image("--uvs", Output::uvs, "Texture coordinates: .npy or .exr");
    add_image("--albedo", Output::albedo, "Unlit colour: .npy, .exr or .png");
    add_image("--ids", Output::ids, "Instance ids: .npy, .exr or 16-bit .png");
    add_image("--triangles", Output::triangles, "Triangle ids: .npy, .exr or 16-bit .png");
    app.add_option("--id-table", batch.id_table_file, "JSON: what each id stands for")
        ->type_name(output_type)
        ->group(group);
    app.add_option("--camera-out", batch.camera_file, "JSON: the camera used")
        ->type_name(output_type)
        ->group(group);
    add_choice<std::optional<CameraAxes>>(
        app, "--normal-space", batch.normal_axes,
        {{"world", std::nullopt}, {"opencv", CameraAxes::opencv}, {"opengl", CameraAxes::opengl}},
        "The world's axes (the default), or the camera's")
        ->group(group);
    app.add_option("--image-quality", batch.image_quality,
                   "Of JPEG and WebP files; 90 by default, and 100 is lossless in WebP")
        ->transform(number_from(1, 100))
        ->type_name("1..100")
        ->group(group);
    app.add_option("--depth-scale", batch.depth_scale,
                   "Steps of a depth PNG in a scene unit; 1000 by default")
        ->transform(number_from(1e-9, 1e12))
        ->type_name("STEPS")
        ->group(group);
}

void add_batch_options(CLI::App& app, RenderCommand& command) {
    const std::string group =
        "Batches (output names may hold {name}, {ext}, {parent}, {frame} and {frame:04})";
    Batch& batch = command.batch;
    const CLI::Validator frames = number_from(1, double(max_batch_files));
    app.add_option("--turntable", batch.sequence.turntable, "Frames in one orbit of the camera")
        ->transform(frames)
        ->type_name("N")
        ->group(group);
    auto* animate =
        app.add_option("--animate", batch.sequence.animation, "Frames over the clip or the time range");
    animate->transform(frames)->excludes("--time")->type_name("N")->group(group);
    auto* range = app.add_option("--time-range", "Seconds to animate; the end is left out");
    range->each([&batch](const std::string& text) {
        TimeRange& times = batch.sequence.times.emplace();
        parse_pair(text, ':', times.start, times.end, "START:END");
        if (times.end <= times.start) throw CLI::ValidationError("the end must come after the start");
    });
    range->excludes("--time")->type_name("START:END")->group(group);
    app.add_option("--fps", batch.frames_per_second,
                   "Frames in each second of the time range, or of a GIF or WebP; 30 by default")
        ->transform(number_from(1e-3, 1e6))
        ->type_name("RATE")
        ->group(group);
    app.add_option("--cameras", command.cameras_file,
                   "One frame for each camera of a JSON list, a transforms.json or a COLMAP model")
        ->type_name("FILE")
        ->group(group);
    auto* sphere = app.add_option("--sphere", batch.sequence.sphere.count,
                                  "Frames from views spread evenly over a sphere");
    sphere->transform(frames)->type_name("N")->group(group);
    app.add_option("--elevations", "The band of that sphere, in degrees; -90:90 by default")
        ->each([&views = batch.sequence.sphere](const std::string& text) {
            parse_pair(text, ':', views.lowest, views.highest, "LOW:HIGH");
        })
        ->needs(sphere)
        ->type_name("LOW:HIGH")
        ->group(group);
    app.add_option("--frames", command.frames_file, "A JSON list of changes to the scene: one frame for each")
        ->type_name("FILE")
        ->group(group);
    app.add_option("--shard", "Render only part I of N, counting from 0")
        ->each([&batch](const std::string& text) {
            int index = 0;
            int count = 0;
            parse_pair(text, '/', index, count, "I/N");
            if (index < 0 || index >= count)
                throw CLI::ValidationError("I must be from 0 to N - 1, found " + text);
            batch.shard = {std::size_t(index), std::size_t(count)};
        })
        ->type_name("I/N")
        ->group(group);
    app.add_flag("--resume", batch.resume, "Keep the frames that the same job has finished")->group(group);
    app.add_option("--jobs", batch.jobs,
                   "The most frames or inputs under way at once; fewer take less memory")
        ->transform(number_from(1, 1024))
        ->type_name("N")
        ->group(group);
}

void add_data_set_options(CLI::App& app, DataSet& data_set) {
    const std::string group = "Data sets";
    const auto add_output = [&](const char* name, std::string& target, const char* help) {
        app.add_option(name, target, help)->type_name(output_type)->group(group);
    };
    add_output("--coco", data_set.coco, "JSON: COCO's boxes and masks for the pictures");
    add_output("--bop", data_set.bop, "A folder for a BOP scene: pictures, depths, masks and poses");
    add_output("--bop-models", data_set.bop_models, "A folder for the models that BOP's poses refer to");
    add_output("--nerf", data_set.nerf, "JSON: NeRF's transforms.json for the pictures");
    const auto add_length = [&](const char* name, double& target, const char* help) {
        app.add_option(name, target, help)->transform(number_from(1e-9, 1e12))->type_name("MM")->group(group);
    };
    add_length("--mm-per-unit", data_set.mm_per_unit,
               "For BOP: millimetres in a scene unit; 1000 by default");
    add_length("--bop-depth-scale", data_set.bop_depth_scale,
               "Millimetres in a step of BOP's depth; 1 by default");
}

/// The options as they were given, without those that leave each file's content as it is.
std::string describe_job(const CLI::App& app) {
    const std::set<std::string> left_out = {"INPUT", "--resume", "--shard", "--jobs", "--threads"};
    std::string job = TESSERA_VERSION;
    for (const CLI::Option* option : app.get_options()) {
        if (option->empty() || left_out.contains(option->get_name()) ||
            option->get_type_name() == output_type)
            continue;
        job += '\n' + option->get_name();
        for (const std::string& value : option->results()) job += '\0' + value;
    }
    return job;
}

CLI::App* add_command(CLI::App& tool, RenderCommand& command, SceneOptions& options) {
    CLI::App* app = tool.add_subcommand("render", "Draw models and scene files");
    const auto note = [&command](const std::vector<std::string>& files) {
        command.batch.inputs.assign(files.begin(), files.end());
    };
    app->add_option_function<std::vector<std::string>>(
           "INPUT", note, "Models, such as glTF, OBJ, STL or FBX; or scene files")
        ->required()
        ->type_name("");
    add_output_options(*app, command.batch);
    add_scene_options(*app, options);
    add_batch_options(*app, command);
    add_data_set_options(*app, command.batch.data_set);
    app->footer(R"(Examples:
  tessera render chair.glb -o chair.png
  tessera render chair.glb -o chair.jpg --size 512 --background white --ground
  tessera render chair.glb -o side.webp --view left --margin 0.1
  tessera render chair.glb -o red.png --set objects.0.material.albedo=red
  tessera render chair.glb -o spin.gif --size 400 --turntable 60
  tessera render models/*.glb -o 'thumbnails/{name}.png' --size 256
  tessera render scene.json -o color.png --depth depth.npy --ids ids.npy)");
    app->callback([app, &command] { command.batch.job_description = describe_job(*app); });
    return app;
}

CLI::App* add_command(CLI::App& tool, InfoCommand& command, SceneOptions& options) {
    CLI::App* app = tool.add_subcommand("info", "Say what a model or scene file holds");
    app->add_option("INPUT", command.input, "A model or a scene file")->required()->type_name("");
    app->add_flag("--json", command.json, "Print JSON");
    add_scene_options(*app, options);
    return app;
}

CLI::App* add_command(CLI::App& tool, CompareCommand& command) {
    CLI::App* app = tool.add_subcommand("compare", "Compare two images; exit with 1 if they differ");
    app->add_option("EXPECTED", command.expected, "An image")->required()->type_name("");
    app->add_option("ACTUAL", command.actual, "Another")->required()->type_name("");
    app->add_option("--diff", command.difference_file, "Write a heat map of the differences")
        ->type_name("OUT.png");
    app->add_flag("--json", command.json, "Print JSON");
    add_tolerance_options(*app, command.tolerance);
    return app;
}

int run_tool(int argc, char** argv) {
    SceneOptions options;
    RenderCommand render;
    InfoCommand info;
    CompareCommand compare;
    TestCommand test;

    CLI::App tool("Draws 3D models on the CPU, with the same bytes on every machine.", "tessera");
    tool.require_subcommand(0, 1);
    const CLI::App* wants_render = add_command(tool, render, options);
    const CLI::App* wants_info = add_command(tool, info, options);
    const CLI::App* wants_compare = add_command(tool, compare);
    const CLI::App* wants_test = add_command(tool, test, options);
    // Set last, since a command would inherit it.
    tool.footer(R"(Examples:
  tessera render chair.glb -o chair.png
  tessera info chair.glb
  tessera compare expected.png chair.png --diff difference.png
  tessera test models
Each command has its own --help.)");
    if (const std::optional<int> status = parse_arguments(tool, argc, argv)) return *status;

    return with_threads(options.threads, [&]() -> int {
        if (*wants_render) return render.run(options);
        if (*wants_info) return info.run(options);
        if (*wants_compare) return compare.run();
        if (*wants_test) return test.run(options);
        std::cerr << tool.help();
        return exit_bad_input;
    });
}

}  // namespace
}  // namespace tessera::app

int main(int argc, char** argv) {
    return tessera::app::run_program([&] { return tessera::app::run_tool(argc, argv); });
}
