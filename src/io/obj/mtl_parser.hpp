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

/// Where a map lies on the texture coordinates, with V pointing up as in the file.
struct MtlPlacement {
    glm::vec2 scale{1};
    glm::vec2 offset{0};
    bool clamp = false;

    friend bool operator==(const MtlPlacement&, const MtlPlacement&) = default;
};

struct MtlMap {
    /// Empty if there is no map.
    std::string file;
    MtlPlacement placement;
    /// From -mm: a texel stands for base + gain * its value.
    float base = 0;
    float gain = 1;
    float bump_scale = 1;
    /// Where a scalar is read from: r, g, b, m (matte) or l (luminance); 0 if the file does not say.
    char channel = 0;

    [[nodiscard]] bool has_value_range() const { return base != 0 || gain != 1; }
};

struct MtlEntry {
    std::string name;
    /// Of the MTL file.
    std::filesystem::path folder;
    std::optional<glm::vec3> diffuse, specular, emission;
    std::optional<float> shininess, dissolve, transparency, illumination;
    std::optional<float> roughness, metallic, clearcoat, clearcoat_roughness, anisotropy, anisotropy_turns;
    MtlMap diffuse_map, specular_map, emission_map, dissolve_map, bump_map, normal_map, roughness_map,
        metallic_map, shininess_map;
    /// MTL has no key for it, but other formats that are read as entries do.
    MtlMap occlusion_map;
    /// Of all its maps, also those that are not drawn.
    std::vector<std::string> image_files;
    /// Whether the file's first line says that Blender wrote it.
    bool is_from_blender = false;
};

/// A value that cannot be read is a warning.
std::vector<MtlEntry> parse_mtl(std::string_view text, const std::filesystem::path& file,
                                LoadContext& context);

/// A name without a comment after it. A hash before a digit stays, as in 3ds Max's "Material #25".
std::string_view without_comment(std::string_view name);
std::string_view without_quotes(std::string_view name);

}  // namespace tessera
