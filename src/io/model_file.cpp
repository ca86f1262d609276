#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <utility>

#include <tessera/error.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/io/model_file.hpp>

#include "io/archives/archive.hpp"
#include "io/formats.hpp"
#include "io/gltf/gltf_reader.hpp"
#include "io/imported/imported_model.hpp"
#include "io/imported/importer.hpp"
#include "io/limits.hpp"
#include "io/load_context.hpp"
#include "io/model_input.hpp"
#include "io/naming.hpp"
#include "io/obj/obj_reader.hpp"
#include "io/off/off_reader.hpp"
#include "io/ply/ply_reader.hpp"
#include "io/stl/stl_reader.hpp"
#include "io/text.hpp"
#include "io/three_mf/three_mf_reader.hpp"
#include "out_of_memory.hpp"

namespace tessera {
namespace {

/// Unpacks a file until a model is left, and hands that to its reader.
class ModelReader {
public:
    ModelReader(LoadContext& context, std::uint64_t file_size) : context_(context), budget_(file_size) {}

    Model read(InputFile input) {
        format_ = identify_model(context_.model(), input);
        if (format_ == ModelFormat::gzip || format_ == ModelFormat::zip)
            check_limit(++wrappers_, limits::wrappers, "archives around a model");
        switch (format_) {
            case ModelFormat::gltf: return read_gltf(input, context_);
            case ModelFormat::obj: return read_obj(std::move(input), context_);
            case ModelFormat::stl: return read_stl(std::move(input), context_);
            case ModelFormat::ply: return read_ply(std::move(input), context_);
            case ModelFormat::off: return read_off(std::move(input), context_);
            case ModelFormat::assimp: return read_with_assimp(std::move(input), context_);
            case ModelFormat::gzip: return read_gzipped(std::move(input));
            case ModelFormat::three_mf:
            case ModelFormat::zip: return read_archive(std::move(input));
        }
        throw Error("this format has no reader");
    }

    /// Of the model inside, once it is read.
    [[nodiscard]] ModelFormat format() const { return format_; }

private:
    Model read_gzipped(InputFile input) {
        input = InputFile(gunzip(input, budget_));
        context_.unzipped();
        return read(std::move(input));
    }

    Model read_archive(InputFile input) {
        const Archive& archive = archives_.emplace_back(std::move(input), budget_);
        if (archive.is_3mf()) {
            context_.enter(archive, {});
            return build_imported_model(parse_3mf(archive, context_), context_);
        }
        if (format_ == ModelFormat::three_mf && !archive.holds_a_model())
            throw Error("is not a whole 3MF file: its 3D model or its _rels/.rels is missing");
        const std::filesystem::path member = archive.model();
        context_.enter(archive, member);
        return naming(in_quotes(member.string()), [&] { return read(InputFile(archive.read(member))); });
    }

    LoadContext& context_;
    UnpackingBudget budget_;
    std::deque<Archive> archives_;
    std::size_t wrappers_ = 0;
    ModelFormat format_{};
};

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
    ModelReader reader(context, input.size());
    try {
        *model = reading(file.string(), [&] { return reader.read(std::move(input)); });
    } catch (const Error&) {
        context.rethrow_if_stopped();
        throw;
    }
    std::ranges::for_each(model->materials, clamp_to_rules);
    turn_upright(*model, options.up.value_or(UpAxis::y));
    context.finish();
    // STL comes from CAD and goes to printers, where Z is up.
    return {model, reader.format() == ModelFormat::stl && !options.up ? UpAxis::z : UpAxis::y};
}

LoadedModel load_file(const std::filesystem::path& file, const LoadOptions& options) {
    LoadedModel loaded = load_input(open_input(file, options), file, options);
    loaded.model->source = file;
    return loaded;
}

LoadedModel load_file_or_stream(const std::filesystem::path& file, const LoadOptions& options) {
    const bool is_standard_input = file == "-" || file == "/dev/stdin";
    if (is_standard_input && options.standard_input)
        return load_input(InputFile(options.standard_input()), "standard input", options);
    if (options.read_file || !names_a_descriptor(file)) return load_file(file, options);
    // Under a name with no folder, the model's references lead into the current folder, and not into /dev.
    const std::string name =
        is_standard_input ? "standard input" : "file descriptor " + file.filename().string();
    return load_input(reading(name, [&] { return read_descriptor(file); }), name, options);
}

bool is_model_file(const std::filesystem::path& file) { return format_by_extension(file).has_value(); }

std::shared_ptr<Model> load_model(const std::filesystem::path& file, const LoadOptions& options) try {
    return load_file_or_stream(file, options).model;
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
