#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include <tessera/error.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/io/model_file.hpp>

#include "io/formats.hpp"
#include "io/gltf/gltf_reader.hpp"
#include "io/load_context.hpp"
#include "io/model_input.hpp"
#include "io/naming.hpp"
#include "io/obj/obj_reader.hpp"
#include "io/ply/ply_reader.hpp"
#include "io/stl/stl_reader.hpp"
#include "out_of_memory.hpp"

namespace tessera {
namespace {

Model read_model(InputFile input, ModelFormat format, LoadContext& context) {
    switch (format) {
        case ModelFormat::gltf: return read_gltf(input, context);
        case ModelFormat::obj: return read_obj(std::move(input), context);
        case ModelFormat::stl: return read_stl(std::move(input), context);
        case ModelFormat::ply: return read_ply(std::move(input), context);
    }
    throw Error("this format has no reader");
}

/// Exporters write values a little outside their ranges, and the renderer would refuse the whole model for
/// one.
void clamp_to_rules(Material& material) {
    for_each_field<Material>([&]<class Value>(const Field<Material, Value>& field) {
        const auto clamp = [&](float& number) {
            number =
                std::isnan(number) ? 0 : float(std::clamp<double>(number, field.rule.low, field.rule.high));
        };
        Value& value = material.*field.member;
        if constexpr (std::is_same_v<Value, float>) clamp(value);
        if constexpr (std::is_same_v<Value, glm::vec3>) {
            for (int i = 0; i < 3; ++i) clamp(value[i]);
        }
    });
}

void turn_upright(Model& model, UpAxis up) {
    model.source_up = up;
    if (up == UpAxis::y) return;
    // Degrees about X, Y and Z, in the order of UpAxis. Upside down, a scan's front also faces away.
    const std::array<glm::vec3, 6> angles{
        {{0, 0, 90}, {0, 0, 0}, {-90, 0, 0}, {0, 0, -90}, {180, 0, 0}, {90, 0, 0}}};
    const glm::dmat4 turn = make_transform(glm::vec3(0), angles.at(std::size_t(up)));
    for (Node& node : model.nodes) {
        if (!node.parent) node.matrix = turn * node.matrix;
    }
    model.origin = glm::dmat3(turn) * model.origin;
}

}  // namespace

LoadedModel load_input(InputFile input, const std::filesystem::path& file, const LoadOptions& options) {
    LoadContext context(file, options);
    auto model = std::make_shared<Model>();
    ModelFormat format{};
    try {
        *model = reading(file.string(), [&] {
            format = identify_model(context.file(), input);
            return read_model(std::move(input), format, context);
        });
    } catch (const Error&) {
        context.rethrow_if_stopped();
        throw;
    }
    std::ranges::for_each(model->materials, clamp_to_rules);
    turn_upright(*model, options.up.value_or(UpAxis::y));
    context.finish();
    // STL comes from CAD and goes to printers, where Z is up.
    return {model, format == ModelFormat::stl && !options.up ? UpAxis::z : UpAxis::y};
}

LoadedModel load_file(const std::filesystem::path& file, const LoadOptions& options) {
    LoadedModel loaded = load_input(open_input(file, options), file, options);
    loaded.model->source = file;
    return loaded;
}

std::shared_ptr<Model> load_model(const std::filesystem::path& file, const LoadOptions& options) try {
    return load_file(file, options).model;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

std::shared_ptr<Model> parse_model(std::span<const std::byte> bytes, const std::filesystem::path& name,
                                   const LoadOptions& options) try {
    LoadOptions without_disk = options;
    if (!options.read_file)
        without_disk.read_file = [](const std::filesystem::path&) { return std::nullopt; };
    return load_input(InputFile(bytes), name, without_disk).model;
} catch (const std::bad_alloc&) {
    throw out_of_memory();
}

}  // namespace tessera
