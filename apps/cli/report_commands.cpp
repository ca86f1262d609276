// The commands that print facts: info and compare.
#include <cmath>
#include <set>

#include <glm/geometric.hpp>

#include <tessera/io/data_file.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/scene/counts.hpp>
#include <tessera/scene/framing.hpp>

#include "cli/commands.hpp"
#include "common/json.hpp"
#include "common/outputs.hpp"
#include "common/program.hpp"

namespace tessera::app {
namespace {

/// Far from the origin, it has as many decimals as tell floats of the scene's size apart.
Json json_of(const glm::vec3& point, const Stage& stage) {
    double steps_a_unit = 1;
    while (glm::length(glm::dvec3(stage.bounds().size())) * steps_a_unit < 1e6 && steps_a_unit < 1e12)
        steps_a_unit *= 10;
    Json list;
    for (int axis = 0; axis < 3; ++axis) {
        list.push_back(stage.origin()[axis] == 0
                           ? in_few_digits(point[axis])
                           : std::round(stage.to_world(point)[axis] * steps_a_unit) / steps_a_unit);
    }
    return list;
}

Json facts_of(const Scene& scene, const std::set<std::string>& files) {
    Json facts;
    for (const auto& [name, count] : count_scene(scene).by_name()) facts[std::string(name)] = count;
    const Stage stage(scene);
    const Bounds bounds = stage.tight_bounds();
    facts["bounds"] = bounds.empty()
                          ? Json()
                          : Json{{"min", json_of(bounds.min, stage)}, {"max", json_of(bounds.max, stage)}};
    facts["clips"] = Json::array();
    facts["variants"] = Json::array();
    std::set<const Model*> seen;
    std::set<std::string_view> variant_names;
    for (const Object& object : scene.objects) {
        if (!seen.insert(object.model.get()).second) continue;
        for (const Clip& clip : object.model->clips) {
            facts["clips"].push_back({{"name", clip.name}, {"seconds", in_few_digits(clip.duration())}});
        }
        for (const Variant& variant : object.model->variants) {
            if (variant_names.insert(variant.name).second) facts["variants"].push_back(variant.name);
        }
    }
    facts["files"] = files;
    return facts;
}

/// One fact to a line, and one line for each element of a list.
void print_facts(const Json& facts) {
    constexpr std::size_t label_columns = 11;
    for (const auto& [name, value] : facts.items()) {
        std::string label = name;
        for (const Json& element : value.is_array() ? value : Json::array({value})) {
            label.resize(label_columns, ' ');
            print_line(label + (element.is_string() ? element.get<std::string>() : json_line(element)));
            label.clear();
        }
    }
}

}  // namespace

int InfoCommand::run(const SceneOptions& options) const {
    std::set<std::string> files;
    SceneOptions noting = options;
    noting.load.images = ImageDecoding::never;
    noting.load.mesh_use = MeshUse::few_frames;
    noting.load.on_file = [&](const std::filesystem::path& file) {
        std::error_code has_no_path;  // As a pipe from the shell has none.
        const std::filesystem::path shorter = std::filesystem::proximate(file, has_no_path);
        files.insert(has_no_path ? file : shorter);
    };
    const Scene scene = noting.load_scene(input);
    const Json facts = facts_of(scene, files);
    if (facts["bounds"].is_null()) options.warn(input + ": there is nothing to draw");
    if (json) {
        print_line(json_line(facts));
    } else {
        print_facts(facts);
    }
    return exit_done;
}

int CompareCommand::run() const {
    check_output(difference_file, ".png");
    check_differs(difference_file, expected);
    check_differs(difference_file, actual);
    const Image first = load_image_in_full(expected);
    const Image second = load_image_in_full(actual);
    const Comparison comparison = compare_images(first, second);
    const bool match = comparison.within(tolerance);
    if (!difference_file.empty()) save_png(difference_map(first, second), difference_file);

    if (json) {
        Json facts = {{"match", match}, {"same_size", comparison.same_size}};
        if (comparison.same_size) {
            facts.update({{"differing_pixels", comparison.differing_pixels},
                          {"differing_share", comparison.differing_share},
                          {"max_difference", comparison.max_difference},
                          {"psnr", comparison.psnr}});
        }
        print_line(json_line(facts));
    } else {
        print_line(expected + " and " + actual + ": " + comparison.describe());
    }
    return match ? exit_done : exit_images_differ;
}

}  // namespace tessera::app
