#include "view/stand_in.hpp"

#include <algorithm>

#include <glm/geometric.hpp>

#include <tessera/scene/framing.hpp>
#include <tessera/scene/ids.hpp>

#include "view/override_maps.hpp"

namespace tessera::view {
namespace {

bool is_large_cloud(const Mesh& mesh) {
    return mesh.topology() == Topology::points && mesh.primitive_count() >= 50'000;
}

bool has_crowd(const Stage& stage) {
    std::size_t placements = 0;
    for (const StagedBatch& batch : stage.batches()) placements += batch.placements.size();
    return placements >= 2000;
}

/// Whether a thing is small enough to be left out without changing the look of the whole.
bool is_small(const StagedBatch& batch, const Placement& placement, float scene_size) {
    return glm::length(batch.mesh->bounds().transformed(placement.transform).size()) < scene_size / 20;
}

/// Multiples of the golden ratio choose evenly from any order, rows and grids included.
bool is_chosen(std::size_t number, int thinning) {
    return std::uint32_t(number * 0x9e3779b9U) <= UINT32_MAX / std::uint32_t(thinning);
}

Mesh thinned_cloud(const Mesh& cloud, int thinning) {
    const auto chosen = [&]<class T>(std::span<const T> values) {
        std::vector<T> kept;
        for (std::size_t i = 0; i < cloud.primitive_count() && !values.empty(); ++i) {
            if (is_chosen(i, thinning)) kept.push_back(values[cloud.indices()[i]]);
        }
        return kept;
    };
    return Mesh({.positions = chosen(cloud.positions()),
                 .normals = chosen(cloud.normals()),
                 .uvs = chosen(cloud.uvs()),
                 .colors = chosen(cloud.stored_colors()),
                 .topology = Topology::points,
                 .srgb_colors = chosen(cloud.srgb_colors())});
}

bool can_thin(const Part& part) {
    return is_large_cloud(part.mesh) && part.morph_targets.empty() && part.joint_weights.empty();
}

/// The things of one object that can be hidden one by one: its instances, its nodes, or else just itself.
class Things {
public:
    explicit Things(Object& object) : object_(&object) {
        const std::vector<Node>& nodes = object.model->nodes;
        are_nodes_ = instance_count(object) == 1 && nodes.size() > 16 &&
                     std::ranges::all_of(object.model->parts,
                                         [](const Part& part) { return part.submesh_nodes.empty(); });
        stays_.resize(are_nodes_ ? nodes.size() : instance_count(object));
        if (!are_nodes_) return;
        // Hiding a node would hide those below it too.
        for (const Node& node : nodes) {
            if (node.parent) stays_[*node.parent] = true;
        }
    }

    void keep(const Placement& placement) { stays_[are_nodes_ ? placement.node : placement.instance] = true; }

    /// `number` counts things through all objects.
    void thin(int thinning, std::size_t& number) {
        for (std::uint32_t i = 0; i < stays_.size(); ++i) {
            if (is_chosen(number++, thinning) || stays_[i]) continue;
            if (are_nodes_) {
                object_->hidden_nodes.push_back(i);
            } else {
                (object_->instances ? (*object_->instances)[i].visible : object_->visible) = false;
            }
        }
    }

private:
    Object* object_;
    bool are_nodes_ = false;
    std::vector<bool> stays_;
};

/// Returns whether the map has a draft.
bool swap_for_draft(TextureMap& map, const DraftTextures& drafts) {
    const auto draft = drafts.find(map.texture);
    if (draft != drafts.end()) map.texture = draft->second;
    return draft != drafts.end();
}

/// The changes that swap the maps of a material for their drafts.
MaterialOverride draft_changes(const Material& material, const DraftTextures& drafts) {
    MaterialOverride changes;
    for_each_map_member([&](TextureMap Material::*member) {
        if (TextureMap map = material.*member; swap_for_draft(map, drafts)) changes.set(member, map);
    });
    if (material.model.maps().empty() && material.parameters.empty()) return changes;
    for (Parameter& parameter : material.model.with(material.parameters).parameters()) {
        auto* map = std::get_if<TextureMap>(&parameter.value);
        if (map != nullptr && swap_for_draft(*map, drafts)) changes.set(parameter);
    }
    return changes;
}

}  // namespace

float crowd_share(const Stage& stage) {
    const bool is_crowded = has_crowd(stage);
    const float scene_size = subject_size(stage);
    double all = 1, in_crowds = 0;
    for (const StagedBatch& batch : stage.batches()) {
        if (batch.placements.empty()) continue;
        // Placing and culling a copy costs about as much as this many primitives.
        constexpr std::size_t copy_cost = 30;
        const auto work = double(batch.placements.size() * (batch.mesh->primitive_count() + copy_cost));
        all += work;
        if (is_large_cloud(*batch.mesh) || (is_crowded && is_small(batch, batch.placements[0], scene_size)))
            in_crowds += work;
    }
    return float(in_crowds / all);
}

void StandIn::make(const Scene& original, int thinning, const std::optional<Selection>& kept) {
    scene = original;
    if (thinning == 1) return;
    thin_clouds(thinning);
    hide_small_things(thinning, kept);
}

void StandIn::use_drafts(const DraftTextures& drafts) {
    std::map<std::shared_ptr<const Model>, std::shared_ptr<Model>> copies;
    for (Object& object : scene.objects) {
        change_maps(object, [&](TextureMap& map) { return swap_for_draft(map, drafts); });
        const auto [copy, is_new] = copies.try_emplace(object.model);
        for (std::size_t i = 0; is_new && i < object.model->materials.size(); ++i) {
            const MaterialOverride changes = draft_changes(object.model->materials[i], drafts);
            if (changes.empty()) continue;
            if (!copy->second) copy->second = std::make_shared<Model>(*object.model);
            changes.apply_to(copy->second->materials[i]);
        }
        if (copy->second) object.model = copy->second;
    }
}

void StandIn::thin_clouds(int thinning) {
    auto earlier = std::exchange(clouds_, {});
    for (Object& object : scene.objects) {
        if (std::ranges::none_of(object.model->parts, can_thin)) continue;
        const std::pair key(object.model, thinning);
        clouds_.insert(earlier.extract(key));
        std::shared_ptr<const Model>& thinned = clouds_[key];
        if (!thinned) {
            const auto copy = std::make_shared<Model>(*object.model);
            for (Part& part : copy->parts) {
                if (can_thin(part)) part.mesh = thinned_cloud(part.mesh, thinning);
            }
            thinned = copy;
        }
        object.model = thinned;
    }
}

void StandIn::hide_small_things(int thinning, const std::optional<Selection>& kept) {
    stage_.set(scene);
    if (!has_crowd(stage_)) return;
    std::vector<Things> things(scene.objects.begin(), scene.objects.end());
    const float scene_size = subject_size(stage_);
    // A selected crowd is thinned like any other.
    const bool keeps_one = kept && (kept->instance || kept->node || !scene.objects[kept->object].instances);
    for (const StagedBatch& batch : stage_.batches()) {
        for (const Placement& placement : batch.placements) {
            if (!is_small(batch, placement, scene_size) ||
                (keeps_one && kept->contains(scene, batch, placement)))
                things[placement.object].keep(placement);
        }
    }
    std::size_t number = 0;
    for (Things& each : things) each.thin(thinning, number);
}

}  // namespace tessera::view
