#pragma once

#include <functional>
#include <optional>
#include <vector>

#include <tessera/scene/model.hpp>

#include "io/load_context.hpp"
#include "io/polygons/polygons.hpp"
#include "io/polygons/vertices.hpp"

namespace tessera {

struct PolygonModel {
    Polygons polygons;
    /// By FaceRun::material. It runs while the meshes are built.
    std::function<std::vector<Material>()> load_materials;
    /// By FaceRun::node, with no parts yet.
    std::vector<Node> nodes = std::vector<Node>(1);
    Faceted faceted = Faceted::no;
    /// By FaceRun::material: the tangents to generate, if any. It may be shorter than the materials.
    std::vector<std::optional<TangentDirection>> tangents{};
};

/// For faces that name no material. It is white if they have colours, which multiply it.
Material plain_material(const Polygons& polygons);

/// The root node gets a part for each material and topology, and the other nodes get submeshes of those.
/// Faces that cannot be drawn are dropped with a warning. Throws Error if nothing is left.
Model build_model(PolygonModel source, LoadContext& context);

}  // namespace tessera
