#include <utility>

#include <tessera/error.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/io/model_file.hpp>

#include "io/files.hpp"
#include "io/formats.hpp"
#include "io/gltf/gltf_reader.hpp"
#include "io/load_context.hpp"
#include "io/naming.hpp"
#include "io/obj/obj_reader.hpp"
#include "io/ply/ply_reader.hpp"
#include "io/stl/stl_reader.hpp"

namespace tessera {
namespace {

Model read_model(std::vector<std::byte> bytes, LoadContext& context) {
    switch (identify_model(context.file(), as_text(bytes))) {
        case ModelFormat::gltf: return read_gltf(bytes, context);
        case ModelFormat::obj: return read_obj(std::move(bytes), context);
        case ModelFormat::stl: return read_stl(std::move(bytes), context);
        case ModelFormat::ply: return read_ply(std::move(bytes), context);
    }
    throw Error("this format has no reader");
}

void turn_upright(Model& model, UpAxis up) {
    model.source_up = up;
    if (up == UpAxis::y) return;
    const glm::dmat4 turn =
        make_transform(glm::vec3(0), up == UpAxis::z ? glm::vec3(-90, 0, 0) : glm::vec3(0, 0, 90));
    for (Node& node : model.nodes) {
        if (!node.parent) node.matrix = turn * node.matrix;
    }
    model.origin = glm::dmat3(turn) * model.origin;
}

}  // namespace

std::shared_ptr<Model> load_model(const std::filesystem::path& file, const LoadOptions& options) {
    LoadContext context(file, options);
    std::vector<std::byte> bytes = context.read(file, preview_glb);
    auto model = std::make_shared<Model>();
    try {
        *model = reading(file.string(), [&] { return read_model(std::move(bytes), context); });
    } catch (const Error&) {
        context.rethrow_if_stopped();
        throw;
    }
    model->source = file;
    turn_upright(*model, options.up);
    context.finish();
    return model;
}

}  // namespace tessera
