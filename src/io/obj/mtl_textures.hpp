// Textures from the maps of MTL files, which often have to be converted or combined.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <string_view>
#include <tuple>

#include <tessera/shaders/material.hpp>

#include "io/load_context.hpp"
#include "io/obj/mtl_map_options.hpp"

namespace tessera {

/// How to make one texture from up to two of an entry's maps.
struct Recipe {
    enum class Kind : std::uint8_t {
        color_and_alpha,
        normals,
        roughness_and_metallic,
        one_channel,
        shininess_from_roughness
    };

    Kind kind;
    std::filesystem::path folder;
    MtlMap first;
    MtlMap second;

    /// How the texture lies on the texture coordinates.
    [[nodiscard]] MtlPlacement placement() const {
        if (first.file.empty() || second.file.empty()) return (first.file.empty() ? second : first).placement;
        return shared_placement(first.placement, second.placement);
    }
    [[nodiscard]] bool combines_placements() const {
        return !first.file.empty() && !second.file.empty() && first.placement != second.placement;
    }

    /// All that the texels depend on.
    [[nodiscard]] auto key() const {
        const auto of_map = [&](const MtlMap& map) {
            const MtlPlacement place = combines_placements() ? map.placement : MtlPlacement();
            return std::tuple(std::string_view(map.file), map.channel, map.base, map.gain, place.scale.x,
                              place.scale.y, place.offset.x, place.offset.y, place.clamp);
        };
        return std::tuple(kind, of_map(first), of_map(second), std::string_view(folder.native()));
    }
    bool operator<(const Recipe& other) const { return key() < other.key(); }
};

struct MadeTexture {
    std::shared_ptr<const Texture> texture;
    bool has_first = false;
    bool has_second = false;
    AlphaMode alpha = AlphaMode::opaque;
};

using MadeTextures = std::map<Recipe, MadeTexture>;

/// Follows each recipe, in parallel.
void make_textures(MadeTextures& textures, LoadContext& context);

}  // namespace tessera
