// tessera.Model, from arrays and from other models.
#include <algorithm>
#include <map>

#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <tessera/scene/counts.hpp>

#include "arrays.hpp"
#include "calls.hpp"
#include "hierarchy.hpp"
#include "io/polygons/normals.hpp"
#include "io/polygons/placement.hpp"
#include "io/scene/json_text.hpp"
#include "pickling.hpp"
#include "scene.hpp"

namespace tessera::python {
namespace {

using PyModel = Shared<Model>;

/// Gives triangles the normals that a file without any gets: smooth, but sharp along creases. A vertex on a
/// crease becomes one for each side.
void add_creased_normals(MeshData& data) {
    const Polygons polygons{
        .positions = data.positions, .corners = data.indices, .runs = {{.end = data.indices.size() / 3}}};
    MadeNormals made = make_missing_normals(polygons);
    if (made.by_corner.empty()) return;  // The mesh's own averaging serves, and follows vertices that move.
    data.normals = std::move(made.by_position);
    data.normals.resize(data.positions.size(), glm::vec3(0));

    std::map<std::tuple<std::uint32_t, float, float, float>, std::uint32_t> copies;
    for (const auto& [corner, normal] : made.by_corner) {
        const std::uint32_t vertex = data.indices[corner];
        if (data.normals[vertex] == glm::vec3(0)) data.normals[vertex] = normal;
        if (data.normals[vertex] == normal) continue;
        const auto [copy, is_new] =
            copies.try_emplace({vertex, normal.x, normal.y, normal.z}, data.positions.size());
        data.indices[corner] = copy->second;
        if (!is_new) continue;
        data.normals.push_back(normal);
        const auto repeat = [&](auto&... arrays) {
            ((arrays.empty() ? void() : arrays.push_back(arrays[vertex])), ...);
        };
        repeat(data.positions, data.uvs, data.colors, data.srgb_colors);
    }
}

struct PlacedVertices {
    std::vector<glm::vec3> positions;
    /// See Model::origin.
    glm::dvec3 origin;
};

PlacedVertices place_vertices(nb::handle vertices) {
    Polygons polygons{.precise_positions = elements_of<glm::dvec3>(
                          array_helper("vectors")(vertices, "vertices", 3, "float64"))};
    glm::dvec3 origin(0);
    run([&](Call&) { origin = place_positions(polygons).origin; });
    return {std::move(polygons.positions), origin};
}

/// As in PLY files, an alpha that is 0 at every vertex was never filled in.
template <class Color>
bool are_see_through(const std::vector<Color>& colors, typename Color::value_type opaque) {
    return std::ranges::any_of(colors, [&](const Color& color) { return color.a < opaque; }) &&
           std::ranges::any_of(colors, [](const Color& color) { return color.a > 0; });
}

/// What is not given follows from what is.
Material material_of(nb::handle keys, const MeshData& mesh) {
    const bool has_colors = !mesh.colors.empty() || !mesh.srgb_colors.empty();
    const auto changes = keys.is_none()
                             ? MaterialOverride()
                             : nb::cast<MaterialOverride>(as_instance<MaterialOverride>(keys, "material"));
    const auto has = [&](auto... members) { return ((changes.find(members) != nullptr) || ...); };
    Material material;
    if (has_colors || has(&Material::albedo_map)) material.albedo = glm::vec3(1);
    if (has(&Material::metallic, &Material::roughness, &Material::metallic_roughness_map))
        material.model = Shading::pbr;
    changes.apply_to(material);
    const bool is_see_through = material.opacity < 1 || material.opacity_map ||
                                are_see_through(mesh.colors, 1) || are_see_through(mesh.srgb_colors, 255);
    if (is_see_through && !has(&Material::alpha)) material.alpha = AlphaMode::blend;
    return material;
}

void check_one_for_each_vertex(nb::handle values, const char* name, std::size_t vertices) {
    if (values.is_none() || nb::len(values) == vertices) return;
    throw Error(std::string(name) + " has " + std::to_string(nb::len(values)) + " rows, but there are " +
                std::to_string(vertices) + " vertices");
}

MeshData mesh_data_of(std::vector<glm::vec3> positions, nb::handle faces, nb::handle normals, nb::handle uvs,
                      nb::handle colors) {
    MeshData data{.positions = std::move(positions),
                  .normals = vectors_of<3>(normals, "normals"),
                  .uvs = vectors_of<2>(uvs, "uvs"),
                  .topology = Topology::points};
    if (!colors.is_none()) {
        const nb::object rgba = array_helper("vertex_colors")(colors);
        if (nb::cast<int>(rgba.attr("itemsize")) == 1) {
            data.srgb_colors = elements_of<glm::u8vec4>(rgba);
        } else {
            data.colors = elements_of<glm::vec4>(rgba);
        }
    }
    check_one_for_each_vertex(normals, "normals", data.positions.size());
    check_one_for_each_vertex(uvs, "uvs", data.positions.size());
    check_one_for_each_vertex(colors, "colors", data.positions.size());
    if (faces.is_none()) return data;

    const nb::object indices = array_helper("faces")(faces, data.positions.size());
    data.indices = elements_of<std::uint32_t>(indices);
    data.topology = Topology(nb::cast<int>(indices.attr("shape")[nb::int_(1)]));
    // To the library, no indices mean the vertices in order.
    return data.indices.empty() ? MeshData() : data;
}

void model_from_arrays(nb::pointer_and_handle<PyModel> self, nb::handle vertices, nb::handle faces,
                       nb::handle normals, nb::handle uvs, nb::handle colors, nb::handle material_keys) {
    const bool has_normals = !nb::isinstance<nb::str>(normals) && !normals.is_none();
    const std::string smoothing = has_normals         ? ""
                                  : normals.is_none() ? "creased"
                                                      : nb::cast<std::string>(normals);
    if (!has_normals && smoothing != "creased" && smoothing != "smooth" && smoothing != "flat")
        throw Error(R"(normals must be an array, "creased", "smooth" or "flat")");
    PlacedVertices placed = place_vertices(vertices);
    MeshData data =
        mesh_data_of(std::move(placed.positions), faces, has_normals ? normals : nb::none(), uvs, colors);
    Material material = material_of(material_keys, data);

    std::shared_ptr<Model> model;
    run([&](Call&) {
        const bool has_triangles = data.topology == Topology::triangles && !data.indices.empty();
        data.faceted = has_triangles && smoothing == "flat";
        if (has_triangles && smoothing == "creased") add_creased_normals(data);
        model = make_model(Mesh(std::move(data)), std::move(material));
    });
    model->origin = placed.origin;
    new (self.p) PyModel{model};
    remember_asset(model.get(), self.h);
}

nb::object with_vertices(const PyModel& self, nb::handle vertices, nb::handle given_normals) {
    if (self.pointer->parts.size() != 1) throw Error("with_vertices is for a model of one mesh");
    const auto model = std::make_shared<Model>(*self.pointer);
    // A scene file that named the source would show the old shape.
    model->source.clear();
    Mesh& mesh = model->parts[0].mesh;
    PlacedVertices placed = place_vertices(vertices);
    std::vector<glm::vec3>& positions = placed.positions;
    model->origin = placed.origin;
    std::vector<glm::vec3> normals = vectors_of<3>(given_normals, "normals");
    if (positions.size() != mesh.vertex_count()) {
        throw Error("the mesh has " + std::to_string(mesh.vertex_count()) + " vertices, not " +
                    std::to_string(positions.size()) +
                    R"(; creases add vertices, unless the model is made with normals="smooth" or "flat")");
    }
    run([&](Call&) {
        if (normals.empty() && !mesh.normals_are_generated() && mesh.topology() == Topology::triangles) {
            MeshData data = data_of(mesh);
            data.normals.clear();
            mesh = Mesh(std::move(data));
        }
        if (!given_normals.is_none()) mesh.set_normals(std::move(normals));
        // Tangents belong to the old shape. Without them, shaders take their frame from the UVs.
        if (!mesh.tangents().empty()) mesh.remove_tangents();
        model->parts[0].generated_tangents.reset();
        mesh.set_positions(std::move(positions));
    });
    return wrap_asset(model);
}

using NodeEntry = std::tuple<std::string, std::optional<std::size_t>, nb::object, nb::object>;

nb::object model_from_nodes(const std::vector<NodeEntry>& entries) {
    std::vector<Link> links;
    for (const auto& [name, parent, matrix, model] : entries) {
        Node node{name, parent, matrices_of(matrix, "a node's matrix", 0)[0]};
        // A pose replaces a node's translation, rotation and scale, and not its matrix.
        if (const std::optional<NodePose> pose = node_pose_of(node.matrix))
            node = {name, parent, glm::dmat4(1), *pose->translation, *pose->rotation, *pose->scale};
        links.push_back({std::move(node), model.is_none() ? nullptr : model_of(model)});
    }
    return wrap_asset(std::make_shared<const Model>(join_links(links)));
}

nb::list meshes_of(const PyModel& self) {
    nb::list meshes;
    for (const Part& part : self.pointer->parts) {
        const Mesh& mesh = part.mesh;
        std::vector<glm::dvec3> vertices(mesh.positions().begin(), mesh.positions().end());
        for (glm::dvec3& vertex : vertices) vertex += self.pointer->origin;
        meshes.append(nb::make_tuple(
            frozen_array(std::as_bytes(std::span(vertices)), "float64", nb::make_tuple(vertices.size(), 3)),
            frozen_array(std::as_bytes(mesh.indices()), "uint32",
                         nb::make_tuple(mesh.primitive_count(), int(mesh.topology())))));
    }
    return meshes;
}

template <auto items>
std::vector<std::string> names_in(const PyModel& self) {
    std::vector<std::string> names;
    for (const auto& item : (*self.pointer).*items) names.push_back(scene_format::valid_utf8(item.name));
    return names;
}

nb::str describe_model(const PyModel& self) {
    const Model& model = *self.pointer;
    nb::list parts;
    for (const auto& [name, count] : count_scene({.objects = {{.model = self.pointer}}}).by_name()) {
        if (count > 0 && (name == "triangles" || name == "lines" || name == "points"))
            parts.append(nb::str("{:,} {}").format(count, std::string(name)));
    }
    const std::string name =
        model.source.empty() ? "" : " " + scene_format::json_string(model.source.filename().string());
    return nb::str("<tessera.Model{}: {}>")
        .format(name, parts.size() > 0 ? nb::str(", ").attr("join")(parts) : nb::str("empty"));
}

}  // namespace

std::shared_ptr<const Model> model_of(nb::handle value, nb::handle up) {
    nb::object model = nb::borrow(value);
    if (!nb::isinstance<PyModel>(value) || !up.is_none())
        model = nb::module_::import_("tessera._loading").attr("as_model")(value, up);
    return nb::cast<const PyModel&>(model).pointer;
}

void bind_model(nb::module_& module) {
    auto type = bind_asset<Model>(module, "Model", R"(Meshes with their materials, nodes and animations.

It never changes, so any number of objects, scenes and threads may share one. See also load_model and
from_trimesh.)");
    type.def(
        "__init__", model_from_arrays, "vertices"_a, "faces"_a = nb::none(), nb::kw_only(),
        "normals"_a.none() = "creased", "uvs"_a = nb::none(), "colors"_a = nb::none(),
        "material"_a = nb::none(),
        nb::sig(
            "def __init__(self, vertices: numpy.typing.ArrayLike, faces: numpy.typing.ArrayLike | None = "
            "None, *, "
            "normals: numpy.typing.ArrayLike | None = 'creased', uvs: numpy.typing.ArrayLike | None = None, "
            "colors: numpy.typing.ArrayLike | None = None, "
            "material: Material | collections.abc.Mapping[str, typing.Any] | None = None) -> None"),
        R"(One mesh, from copies of these arrays.

Args:
    vertices: Of shape (N, 3).
    faces: Indices of shape (M, 3), counter-clockwise from the front; (M, 4) for quads, or (M, 2) for lines.
        Without them, the vertices are a point cloud.
    normals: Of shape (N, 3); or "creased" for smooth with sharp edges beyond 60 degrees, "smooth" or "flat".
    uvs: Of shape (N, 2). (0, 0) is the top-left corner of a texture.
    colors: Of shape (N, 3) or (N, 4). Bytes are sRGB, and floats are linear.
    material: It is copied; to change one later, use Object.material. Unless it says otherwise, it is "pbr" if
        it has a metallic or a roughness, and blended if it has an opacity or the colours have an alpha.)");
    type.def(
        "with_vertices", with_vertices, "vertices"_a, "normals"_a = nb::none(),
        nb::sig("def with_vertices(self, vertices: numpy.typing.ArrayLike, "
                "normals: numpy.typing.ArrayLike | None = None) -> Model"),
        "A model of one mesh with its vertices moved. It shares all else, so it is quicker than a new one.");
    type.def_static("from_nodes", model_from_nodes, "nodes"_a,
                    nb::sig("def from_nodes(nodes: collections.abc.Sequence[tuple[str, int | None, "
                            "numpy.typing.ArrayLike, object]]) -> Model"),
                    R"(A hierarchy, such as a robot's links, for Object.pose_node.

Each node is (name, the index of an earlier node or None, a 4 x 4 matrix in that node's space, a model or None).
A model may be a path or a trimesh object, as for Object. It is shown at rest, and its own nodes lose their names.)");
    type.def("meshes", meshes_of,
             nb::sig("def meshes(self) -> list[tuple[numpy.typing.NDArray[numpy.float64], "
                     "numpy.typing.NDArray[numpy.uint32]]]"),
             "The vertices and faces of each mesh, in the space of the node that shows it.");
    type.def_prop_ro("nodes", names_in<&Model::nodes>, "Their names.");
    type.def_prop_ro("materials", names_in<&Model::materials>, "Their names.");
    type.def_prop_ro("clips", names_in<&Model::clips>, "The names of its animations.");
    type.def_prop_ro("variants", names_in<&Model::variants>, "Their names.");
    type.def("__repr__", describe_model);
}

}  // namespace tessera::python
