#include "mujoco_model.hpp"

#include <algorithm>

#include "mujoco_arrays.hpp"

namespace tessera::python {
namespace {

std::vector<mujoco::MeshSource> mesh_sources(nb::handle model) {
    using Ints = MujocoArray<int>;
    const MujocoArray<glm::vec3> positions(model, "mesh_vert"), normals(model, "mesh_normal");
    const MujocoArray<glm::vec2> uvs(model, "mesh_texcoord");
    const MujocoArray<glm::ivec3> faces(model, "mesh_face"), face_normals(model, "mesh_facenormal"),
        face_uvs(model, "mesh_facetexcoord");
    const Ints first_position(model, "mesh_vertadr"), position_count(model, "mesh_vertnum");
    const Ints first_normal(model, "mesh_normaladr"), normal_count(model, "mesh_normalnum");
    const Ints first_uv(model, "mesh_texcoordadr"), uv_count(model, "mesh_texcoordnum");
    const Ints first_face(model, "mesh_faceadr"), face_count(model, "mesh_facenum");
    const Ints graphs(model, "mesh_graph"), first_in_graph(model, "mesh_graphadr");

    std::vector<mujoco::MeshSource> meshes(first_face.size());
    for (int i = 0; i < std::ssize(meshes); ++i) {
        mujoco::MeshSource& mesh = meshes[i];
        mesh.positions = positions.range(first_position[i], position_count[i]);
        mesh.normals = normals.range(first_normal[i], normal_count[i]);
        mesh.faces = faces.range(first_face[i], face_count[i]);
        mesh.face_normals = face_normals.range(first_face[i], face_count[i]);
        if (first_uv[i] >= 0) {
            mesh.uvs = uvs.range(first_uv[i], uv_count[i]);
            mesh.face_uvs = face_uvs.range(first_face[i], face_count[i]);
        }
        if (const std::int64_t graph = first_in_graph[i]; graph >= 0) {
            // A hull's graph has its two counts, three numbers for each vertex and face, and then the faces.
            const std::int64_t vertices = graphs[graph], hull_faces = graphs[graph + 1];
            const std::span corners = graphs.range(graph + 2 + 3 * (vertices + hull_faces), 3 * hull_faces);
            mesh.hull_faces = {reinterpret_cast<const glm::ivec3*>(corners.data()), corners.size() / 3};
        }
    }
    return meshes;
}

std::vector<mujoco::HeightFieldSource> height_field_sources(nb::handle model) {
    const MujocoArray<int> rows(model, "hfield_nrow"), columns(model, "hfield_ncol"),
        first(model, "hfield_adr");
    const MujocoArray<glm::dvec4> sizes(model, "hfield_size");
    const MujocoArray<float> elevations(model, "hfield_data");
    std::vector<mujoco::HeightFieldSource> fields(rows.size());
    for (int i = 0; i < std::ssize(fields); ++i)
        fields[i] = {rows[i], columns[i], sizes[i],
                     elevations.range(first[i], std::int64_t{rows[i]} * columns[i])};
    return fields;
}

std::vector<mujoco::ModelTextureSource> texture_sources(nb::handle module, nb::handle model) {
    using SourceKind = mujoco::ModelTextureSource::Kind;
    const MujocoArray<int> types(model, "tex_type"), widths(model, "tex_width"), heights(model, "tex_height"),
        channels(model, "tex_nchannel");
    const MujocoArray<std::uint8_t> bytes(model, "tex_data");
    const int flat = mujoco_constant(module, "mjtTexture", "mjTEXTURE_2D");
    const int sky = mujoco_constant(module, "mjtTexture", "mjTEXTURE_SKYBOX");
    const int srgb = mujoco_constant(module, "mjtColorSpace", "mjCOLORSPACE_SRGB");
    std::vector<mujoco::ModelTextureSource> textures(types.size());
    for (int i = 0; i < std::ssize(textures); ++i) {
        // The type of this array differs between versions.
        const auto first = nb::cast<std::int64_t>(model.attr("tex_adr").attr("item")(i));
        textures[i] = {.kind = types[i] == flat  ? SourceKind::flat
                               : types[i] == sky ? SourceKind::sky
                                                 : SourceKind::cube,
                       .width = widths[i],
                       .height = heights[i],
                       .channels = std::clamp(channels[i], 1, 4),
                       .is_srgb = srgb >= 0 && MujocoArray<int>(model, "tex_colorspace")[i] == srgb,
                       .bytes = bytes.range(
                           first, std::int64_t{widths[i]} * heights[i] * std::clamp(channels[i], 1, 4))};
    }
    return textures;
}

}  // namespace

mujoco::ModelSource mujoco_model_source(nb::handle module, nb::handle model) {
    return {mesh_sources(model), height_field_sources(model), texture_sources(module, model)};
}

}  // namespace tessera::python
