#pragma once

#include <compare>
#include <optional>
#include <string>

#include <tessera/scene/stage.hpp>

namespace tessera::view {

/// An object, narrowed to one of its instances, to a node of its model and those below it, or to both.
struct Selection {
    std::uint32_t object = 0;
    std::optional<std::uint32_t> instance;
    std::optional<std::uint32_t> node;
    /// Narrows it further, to the meshes with one of the model's materials.
    std::optional<std::size_t> material;

    /// As narrow as the scene allows.
    static Selection of(const Scene& scene, const StagedBatch& batch, const Placement& placement);

    [[nodiscard]] bool contains(const Scene& scene, const StagedBatch& batch,
                                const Placement& placement) const;
    [[nodiscard]] bool exists_in(const Scene& scene) const;
    /// Such as "tree #3 / trunk".
    [[nodiscard]] std::string name(const Scene& scene) const;

    /// These two concern the narrowest part alone: the node, else the instance, else the object.
    [[nodiscard]] bool is_visible(const Scene& scene) const;
    void set_visible(Scene& scene, bool visible) const;

    friend auto operator<=>(const Selection&, const Selection&) = default;
};

/// Made up where the file gives none.
std::string name_of_node(const Model& model, std::uint32_t node);
std::string name_of_material(const Model& model, std::size_t material);

}  // namespace tessera::view
