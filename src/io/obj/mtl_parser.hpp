// MTL text to what it says, before any guess at what it means.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>

#include "io/load_context.hpp"

namespace tessera {

struct MtlMap {
    /// Empty if there is no map.
    std::string file;
    /// With V pointing up, as in the file.
    glm::vec2 scale{1};
    glm::vec2 offset{0};
    bool clamp = false;
    float bump_scale = 1;
    /// Where a scalar is read from: r, g, b, m (matte) or l (luminance); 0 if the file does not say.
    char channel = 0;
};

struct MtlEntry {
    std::string name;
    /// Of the MTL file.
    std::filesystem::path folder;
    std::optional<glm::vec3> diffuse, specular, emission;
    std::optional<float> shininess, dissolve, transparency;
    std::optional<float> roughness, metallic, clearcoat, clearcoat_roughness, anisotropy, anisotropy_turns;
    MtlMap diffuse_map, specular_map, emission_map, dissolve_map, bump_map, normal_map, roughness_map,
        metallic_map;
    /// Of all its maps, also those that are not drawn.
    std::vector<std::string> image_files;
};

/// A value that cannot be read is a warning.
std::vector<MtlEntry> parse_mtl(std::string_view text, const std::filesystem::path& file,
                                LoadContext& context);

/// A name without a comment after it. A hash before a digit stays, as in 3ds Max's "Material #25".
std::string_view without_comment(std::string_view name);
std::string_view without_quotes(std::string_view name);

}  // namespace tessera
