#include "io/gltf/gltf_reader.hpp"

#include "io/gltf/animations.hpp"
#include "io/gltf/container.hpp"
#include "io/gltf/nodes.hpp"
#include "io/gltf/parts.hpp"

namespace tessera {

std::uint64_t preview_glb(std::span<const std::byte> start, std::uint64_t file_size) {
    // A binary STL may begin with anything, so the first chunk's type must be there too.
    const bool is_glb = as_text(start).starts_with("glTF") && as_text(start).substr(16, 4) == "JSON";
    return is_glb ? reading("", [&] { return gltf::read_glb_length(start, file_size); }) : file_size;
}

Model read_gltf(std::span<const std::byte> bytes, LoadContext& context) {
    gltf::Budget budget;
    budget.count_input(bytes.size());
    const gltf::Document document = gltf::parse_document(bytes, budget, context);
    const gltf::Hierarchy hierarchy = gltf::order_nodes(document);
    gltf::Buffers buffers(document, budget, context);
    gltf::Accessors accessors(document, buffers, budget);

    Model model;
    const gltf::PartsOfMesh parts_of_mesh = gltf::read_parts(document, hierarchy, accessors, context, model);
    model.skins = gltf::read_skins(document, hierarchy, accessors);
    gltf::read_nodes(document, hierarchy, parts_of_mesh, accessors, context, model);
    model.clips = gltf::read_clips(document, hierarchy, model.nodes, accessors, context);
    return model;
}

}  // namespace tessera
