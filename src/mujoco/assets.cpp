#include "mujoco/assets.hpp"

#include <algorithm>
#include <string>

#include <glm/geometric.hpp>

#include <tessera/error.hpp>

namespace tessera::mujoco {
namespace {

void check_index(int index, std::size_t count, const char* what) {
    if (index < 0 || std::size_t(index) >= count)
        throw Error(std::string("the model has no ") + what + " " + std::to_string(index));
}

template <class T>
const T& element(std::span<const T> values, int index, const char* what) {
    check_index(index, values.size(), what);
    return values[index];
}

/// Corners that agree in position, normal and UV share a vertex.
MeshData mesh_data(const MeshSource& source) {
    // Without UVs, a corner whose normal leans further than this from its face's is on a crease.
    constexpr float least_smooth_cosine = 0.8f;
    constexpr std::uint32_t none = ~0U;
    // Bounds the search at the hub of a fan, where every corner may differ.
    constexpr int most_compared = 8;
    const bool has_uvs = !source.uvs.empty();
    MeshData mesh;
    // The vertices at one position form a list, newest first.
    std::vector<std::uint32_t> newest(source.positions.size(), none);
    std::vector<std::uint32_t> older;
    for (std::size_t face = 0; face < source.faces.size(); ++face) {
        const glm::ivec3 corners = source.faces[face];
        const auto position = [&](int corner) {
            return element(source.positions, corners[corner], "vertex");
        };
        const glm::vec3 facing = glm::normalize(
            glm::cross(glm::dvec3(position(1) - position(0)), glm::dvec3(position(2) - position(0))));
        for (int corner = 0; corner < 3; ++corner) {
            glm::vec3 normal = element(source.normals, source.face_normals[face][corner], "normal");
            if (!has_uvs && glm::dot(normal, facing) < least_smooth_cosine) normal = facing;
            const glm::vec2 uv =
                has_uvs ? element(source.uvs, source.face_uvs[face][corner], "UV") : glm::vec2(0);
            std::uint32_t vertex = newest[corners[corner]];
            for (int compared = 1; vertex != none; ++compared) {
                if (mesh.normals[vertex] == normal && (!has_uvs || mesh.uvs[vertex] == uv)) break;
                vertex = compared < most_compared ? older[vertex] : none;
            }
            if (vertex == none) {
                vertex = std::uint32_t(older.size());
                older.push_back(newest[corners[corner]]);
                newest[corners[corner]] = vertex;
                mesh.positions.push_back(position(corner));
                mesh.normals.push_back(normal);
                if (has_uvs) mesh.uvs.push_back(uv);
            }
            mesh.indices.push_back(vertex);
        }
    }
    return mesh;
}

MeshData hull_data(const MeshSource& source) {
    MeshData mesh{.faceted = true};
    for (const glm::ivec3& face : source.hull_faces)
        mesh.indices.insert(mesh.indices.end(), &face.x, &face.x + 3);
    if (mesh.indices.empty()) return mesh;
    mesh.positions.assign(source.positions.begin(), source.positions.end());
    if (source.uvs.size() == source.positions.size()) mesh.uvs.assign(source.uvs.begin(), source.uvs.end());
    return mesh;
}

/// The terrain, with walls down to its base.
MeshData height_field_data(const HeightFieldSource& source) {
    const int rows = source.rows, columns = source.columns;
    MeshData mesh{.faceted = true};
    if (rows < 2 || columns < 2) return mesh;
    const auto add_quad = [&](std::uint32_t a, std::uint32_t b, std::uint32_t c, std::uint32_t d) {
        mesh.indices.insert(mesh.indices.end(), {a, b, c, a, c, d});
    };
    for (int row = 0; row < rows; ++row) {
        for (int column = 0; column < columns; ++column) {
            const int at = row * columns + column;
            const glm::vec2 across = glm::vec2(column, row) * 2.0f / glm::vec2(columns - 1, rows - 1) - 1.0f;
            mesh.positions.push_back(glm::vec3(across, source.elevations[at]) * glm::vec3(source.size));
            if (row > 0 && column > 0) add_quad(at - columns - 1, at - columns, at, at - 1);
        }
    }

    // Counter-clockwise around the rim, each top vertex gets one below it.
    const auto first_low = std::uint32_t(mesh.positions.size());
    const auto rim_length = std::uint32_t(2 * (rows - 1) + 2 * (columns - 1));
    std::vector<std::uint32_t> low_corners;
    std::uint32_t top = 0;
    for (const auto& [step, count] : {std::pair(1, columns - 1), std::pair(columns, rows - 1),
                                      std::pair(-1, columns - 1), std::pair(-columns, rows - 1)}) {
        low_corners.push_back(std::uint32_t(mesh.positions.size()));
        for (int i = 0; i < count; ++i, top += step) {
            const auto low = std::uint32_t(mesh.positions.size());
            const glm::vec2 place = mesh.positions[top];
            mesh.positions.emplace_back(place, -source.size.w);
            add_quad(low, first_low + (low + 1 - first_low) % rim_length, top + step, top);
        }
    }
    add_quad(low_corners[3], low_corners[2], low_corners[1], low_corners[0]);
    return mesh;
}

ModelTexture make_model_texture(const ModelTextureSource& source) {
    ModelTexture texture{.is_cube = source.kind != ModelTextureSource::Kind::flat};
    const int face_count = texture.is_cube && source.height == 6 * source.width ? 6 : 1;
    // MuJoCo decodes only flat textures, and does not encode the result again.
    const PixelFormat format = source.is_srgb && !texture.is_cube ? PixelFormat::srgb8 : PixelFormat::rgba8;
    Image image(source.width, source.height / face_count, format);
    const std::uint8_t* texel = source.bytes.data();
    for (int face = 0; face < face_count; ++face) {
        for (Rgba8& pixel : image.pixels()) {
            pixel = source.channels < 3 ? Rgba8(texel[0]) : Rgba8(texel[0], texel[1], texel[2], 0);
            pixel.a = source.channels == 4 ? texel[3] : 255;
            texel += source.channels;
        }
        texture.faces.emplace_back(image);
    }
    return texture;
}

template <class T, class Make>
void make_once(std::vector<std::optional<T>>& made, int index, const char* what, Make make) {
    check_index(index, made.size(), what);
    if (!made[index]) made[index].emplace(make());
}

}  // namespace

Assets::Assets(ModelSource source)
    : source_(std::move(source)),
      meshes_(2 * source_.meshes.size()),
      height_fields_(source_.height_fields.size()),
      textures_(source_.textures.size()) {
    const auto sky =
        std::ranges::find(source_.textures, ModelTextureSource::Kind::sky, &ModelTextureSource::kind);
    if (sky != source_.textures.end()) sky_ = int(sky - source_.textures.begin());
}

void Assets::reload(ModelSource source, const ChangedAssets& changed) {
    const bool has_same_counts = source.textures.size() == source_.textures.size() &&
                                 source.meshes.size() == source_.meshes.size() &&
                                 source.height_fields.size() == source_.height_fields.size();
    if (!has_same_counts || !(changed.texture || changed.mesh || changed.height_field)) {
        *this = Assets(std::move(source));
        return;
    }
    source_ = std::move(source);
    if (changed.texture) {
        check_index(*changed.texture, source_.textures.size(), "texture");
        textures_[*changed.texture].reset();
    }
    if (changed.mesh) {
        check_index(*changed.mesh, source_.meshes.size(), "mesh");
        meshes_[2 * *changed.mesh].reset();
        meshes_[2 * *changed.mesh + 1].reset();
    }
    if (changed.height_field) {
        check_index(*changed.height_field, source_.height_fields.size(), "height field");
        height_fields_[*changed.height_field].reset();
    }
}

void Assets::prepare(const World& world, bool with_textures) {
    const auto prepare_texture = [&](int index) {
        if (with_textures)
            make_once(textures_, index, "texture",
                      [&] { return make_model_texture(source_.textures[index]); });
    };
    if (sky_ && world.flags.sky) prepare_texture(*sky_);
    for (const Geom& geom : world.geoms) {
        if (geom.texture >= 0) prepare_texture(geom.texture);
        if (geom.shape == Shape::mesh) {
            check_index(geom.data / 2, source_.meshes.size(), "mesh");
            const MeshSource& source = source_.meshes[geom.data / 2];
            const bool is_hull = geom.data % 2 == 1;
            make_once(meshes_, geom.data, "mesh",
                      [&] { return is_hull ? hull_data(source) : mesh_data(source); });
        } else if (geom.shape == Shape::height_field) {
            make_once(height_fields_, geom.data, "height field",
                      [&] { return height_field_data(source_.height_fields[geom.data]); });
        }
    }
}

}  // namespace tessera::mujoco
