#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include <glm/geometric.hpp>

#include <tessera/error.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/model_file.hpp>

#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

namespace tessera::test {

/// Loads models from text, and keeps the warnings of the latest.
struct Loading : ScratchFolder {
    LoadOptions options{[this](const std::string& warning) { warnings += warning + '\n'; }};
    std::string warnings;

    Model load(std::string_view content, const std::string& name = "model/a.obj") {
        warnings.clear();
        return *load_model(write(name, content), options);
    }

    /// The material of a triangle that uses one with these MTL statements.
    Material material(const std::string& statements) {
        write("model/a.mtl", "newmtl m\n" + statements);
        return load("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl m\nf 1 2 3\n").materials.at(0);
    }

    template <class Paint>
    void paint(const std::string& name, int size, const Paint& pixel_at) {
        Image image(size, size);
        for (int y = 0; y < size; ++y) {
            for (int x = 0; x < size; ++x) image.at(x, y) = pixel_at(x, y);
        }
        save_png(image, write(name, ""));
    }

    void plain_image(const std::string& name, Rgba8 color = Rgba8(255)) {
        paint(name, 2, [&](int, int) { return color; });
    }
};

/// Position, normal, UV and colour at each corner of each primitive, whichever way vertices are shared.
inline std::vector<float> corner_values(const Model& model) {
    std::vector<float> values;
    const auto append = [&](const auto& attribute, std::uint32_t index) {
        for (int i = 0; !attribute.empty() && i < attribute[index].length(); ++i)
            values.push_back(attribute[index][i]);
    };
    for (const Part& part : model.parts) {
        const Mesh& mesh = part.mesh.unfaceted();
        for (const std::uint32_t index : mesh.indices()) {
            append(mesh.positions(), index);
            append(mesh.normals(), index);
            append(mesh.uvs(), index);
            append(mesh.colors(), index);
        }
    }
    return values;
}

/// Along the triangle's normal, and as long as its area.
inline glm::vec3 triangle_area(const Mesh& mesh, std::size_t triangle) {
    const auto corner = [&](std::size_t i) { return mesh.positions()[mesh.indices()[3 * triangle + i]]; };
    return glm::cross(corner(1) - corner(0), corner(2) - corner(0)) / 2.0f;
}

inline bool is_flat_shaded(const Mesh& mesh) {
    for (std::size_t i = 0; i < mesh.indices().size(); ++i) {
        if (!(glm::distance(mesh.normals()[mesh.indices()[i]], glm::normalize(triangle_area(mesh, i / 3))) <
              1e-5f))
            return false;
    }
    return true;
}

inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

}  // namespace tessera::test
