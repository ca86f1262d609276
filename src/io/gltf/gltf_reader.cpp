#include "io/gltf/gltf_reader.hpp"

#include "io/gltf/animations.hpp"
#include "io/gltf/nodes.hpp"
#include "io/gltf/parts.hpp"

namespace tessera {

Model read_gltf(const InputFile& file, LoadContext& context) {
    gltf::Budget budget;
    budget.count_input(file.size());
    const gltf::Document document = gltf::parse_document(file, budget, context);
    const gltf::Hierarchy hierarchy = gltf::order_nodes(document);
    gltf::Buffers buffers(document, budget, context);
    gltf::Accessors accessors(document, buffers, budget);

    Model model;
    const gltf::PartPlaces places = gltf::read_parts(document, hierarchy, accessors, context, model);
    model.skins = gltf::read_skins(document, hierarchy, accessors);
    gltf::read_nodes(document, hierarchy, places.parts_of_mesh, accessors, context, model);
    model.clips = gltf::read_clips(document, hierarchy, model.nodes, places.materials, accessors, context);
    return model;
}

}  // namespace tessera
