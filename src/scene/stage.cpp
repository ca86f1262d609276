#include <algorithm>
#include <bit>
#include <string>
#include <tuple>

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <tessera/error.hpp>
#include <tessera/scene/ids.hpp>
#include <tessera/scene/stage.hpp>

namespace tessera {
namespace {

bool sets_only_albedo(const MaterialOverride& material) {
    return material.changes().size() == 1 && material.find(&Material::albedo) != nullptr;
}

glm::mat4 instance_transform(const Object& object, std::size_t instance) {
    return object.instances ? (*object.instances)[instance].transform * object.transform : object.transform;
}

/// The origin of the first model that was recentred, hidden or not, so that hiding one moves no other.
glm::dvec3 survey_anchor(const Scene& scene) {
    for (const Object& object : scene.objects) {
        if (object.model->origin != glm::dvec3(0)) return object.model->origin;
    }
    return glm::dvec3(0);
}

const MaterialOverride* named_override(const Object& object, const Material& material) {
    const auto found = object.materials.find(material.name);
    return found != object.materials.end() ? &found->second : nullptr;
}

Shading shading_for(const Scene& scene, const Object& object, const MaterialOverride* instance,
                    const StagedBatch& batch) {
    const auto chooses = [](const MaterialOverride* changes) {
        return changes != nullptr && changes->find(&Material::shading) != nullptr;
    };
    const bool chosen =
        chooses(&object.material) || chooses(named_override(object, *batch.material)) || chooses(instance);
    // Lines and points without normals cannot be lit.
    if (batch.mesh->normals().empty()) return Shading::unlit;
    return chosen ? batch.material->shading : scene.shading.value_or(batch.material->shading);
}

}  // namespace

void Stage::set(const Scene& scene) {
    batches_.clear();
    sources_.clear();
    lights_.clear();
    camera_.reset();
    grouped_instances_.clear();
    materials_used_ = placement_count_ = tint_count_ = 0;

    pose_models(scene);
    std::uint32_t first_id = 1;
    for (std::uint32_t index = 0; index < scene.objects.size(); ++index) {
        const Object& object = scene.objects[index];
        if (object.visible) {
            group_instances(object);
            add_batches(scene, index, first_id);
            add_lights_and_camera(object, poses_[pose_of_object_[index]]);
        }
        first_id += std::uint32_t(instance_count(object));
    }
    // Spare materials would keep the textures of an earlier scene alive.
    materials_.resize(materials_used_);
    place(scene);
}

/// Objects that show one model at one moment share a pose.
void Stage::pose_models(const Scene& scene) {
    pose_keys_.clear();
    for (std::size_t index = 0; index < scene.objects.size(); ++index) {
        const Object& object = scene.objects[index];
        if (!object.model) throw Error("object " + std::to_string(index) + " of the scene has no model");
        const std::optional<float> time = object.time ? object.time : scene.time;
        std::optional<std::size_t> clip = object.clip;
        if (!clip && time && !object.model->clips.empty()) clip = 0;
        if (object.visible)
            pose_keys_.push_back({object.model.get(), clip, clip ? time.value_or(0) : 0, index});
    }
    const auto moment = [](const PoseKey& key) {
        return std::tuple(reinterpret_cast<std::uintptr_t>(key.model), key.clip,
                          std::bit_cast<std::uint32_t>(key.time));
    };
    if (!std::ranges::is_sorted(pose_keys_, {}, moment)) std::ranges::sort(pose_keys_, {}, moment);
    pose_of_object_.resize(scene.objects.size());
    std::size_t count = 0;
    for (const PoseKey& key : pose_keys_) {
        if (count == 0 || moment(key) != moment(pose_keys_[count - 1])) pose_keys_[count++] = key;
        pose_of_object_[key.object] = count - 1;
    }
    poses_.resize(count);
    const glm::dvec3 anchor = survey_anchor(scene);
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        const Model& model = *pose_keys_[i].model;
        pose_model(model, pose_keys_[i].clip, pose_keys_[i].time, poses_[i]);
        if (model.origin == glm::dvec3(0)) return;
        for (PosedPart& part : poses_[i].parts) part.transform[3] += glm::vec4(model.origin - anchor, 0);
    });
}

void Stage::group_instances(const Object& object) {
    groups_.clear();
    if (!object.instances) {
        groups_.push_back({nullptr, false, grouped_instances_.size(), 1});
        grouped_instances_.push_back(0);
        return;
    }
    // Looking only at recent groups keeps this linear when every instance is different.
    constexpr std::size_t groups_searched = 16;
    group_of_instance_.clear();
    for (const ObjectInstance& instance : *object.instances) {
        if (!instance.visible) continue;
        const bool tinted = sets_only_albedo(instance.material);
        const auto recent = groups_.end() - std::ptrdiff_t(std::min(groups_.size(), groups_searched));
        auto group = std::find_if(recent, groups_.end(), [&](const InstanceGroup& other) {
            return other.tinted == tinted && (tinted || *other.material == instance.material);
        });
        if (group == groups_.end()) group = groups_.insert(group, {&instance.material, tinted, 0, 0});
        ++group->count;
        group_of_instance_.push_back(std::uint32_t(group - groups_.begin()));
    }
    std::size_t end = grouped_instances_.size();
    for (InstanceGroup& group : groups_)
        group.first = std::exchange(end, end + std::exchange(group.count, 0));
    grouped_instances_.resize(end);
    auto next_group = group_of_instance_.begin();
    for (std::uint32_t index = 0; index < object.instances->size(); ++index) {
        if (!(*object.instances)[index].visible) continue;
        InstanceGroup& group = groups_[*next_group++];
        grouped_instances_[group.first + group.count++] = index;
    }
}

void Stage::add_batches(const Scene& scene, std::uint32_t index, std::uint32_t first_id) {
    const Object& object = scene.objects[index];
    const std::vector<PosedPart>& parts = poses_[pose_of_object_[index]].parts;
    const std::vector<bool> hidden = hidden_flags(object);
    const auto is_hidden = [&](const PosedPart& part) { return !hidden.empty() && hidden[part.node]; };
    for (const InstanceGroup& group : groups_) {
        for (auto first = parts.begin(), end = first; first != parts.end(); first = end) {
            end = std::find_if(first, parts.end(), [&](const PosedPart& part) {
                return part.mesh != first->mesh || part.material != first->material ||
                       is_hidden(part) != is_hidden(*first);
            });
            if (first->mesh->bounds().empty() || is_hidden(*first)) continue;
            StagedBatch batch{first->mesh,
                              overridden(object.model->materials[first->material], object, group)};
            batch.material = with_filtering(*batch.material, scene.anisotropic_filtering);
            batch.shading = shading_for(scene, object, group.material, batch);
            batch.cull = object.cull.value_or(batch.material->double_sided ? Cull::none : Cull::back);
            batch.model_material = first->material;
            batches_.push_back(batch);
            sources_.push_back({index, first_id, {first, end}, group, placement_count_, tint_count_});
            const std::size_t count = group.count * std::size_t(end - first);
            placement_count_ += count;
            if (group.tinted) tint_count_ += count;
            if (placement_count_ > max_placements) {
                throw Error("the scene is past the limit of " + std::to_string(max_placements) +
                            " mesh instances");
            }
        }
    }
}

const Material* Stage::overridden(const Material& own, const Object& object, const InstanceGroup& group) {
    const MaterialOverride* named = named_override(object, own);
    if (object.material.empty() && named == nullptr && (group.material == nullptr || group.material->empty()))
        return &own;
    if (materials_used_ == materials_.size()) materials_.emplace_back();
    Material& material = materials_[materials_used_++] = own;
    object.material.apply_to(material);
    if (named != nullptr) named->apply_to(material);
    if (group.material != nullptr) group.material->apply_to(material);
    if (group.tinted) material.albedo = glm::vec3(1);
    return &material;
}

const Material* Stage::with_filtering(const Material& own, int anisotropy) {
    if (anisotropy == 1) return &own;
    if (anisotropy < 1 || anisotropy > 16) throw Error("anisotropic_filtering must be from 1 to 16");
    if (materials_used_ == materials_.size()) materials_.emplace_back();
    Material& material = materials_[materials_used_++] = own;
    for (const auto map : material_maps) {
        Sampler& sampler = (material.*map).sampler;
        // Maps that ask for hard texels keep them.
        if (sampler.minify == Filter::linear) sampler.anisotropy = std::max(sampler.anisotropy, anisotropy);
    }
    return &material;
}

void Stage::add_lights_and_camera(const Object& object, const Pose& pose) {
    if (pose.lights.empty() && pose.cameras.empty()) return;
    for (std::size_t instance = 0; instance < instance_count(object); ++instance) {
        if (object.instances && !(*object.instances)[instance].visible) continue;
        const glm::mat4 transform = instance_transform(object, instance);
        for (const Light& light : pose.lights) lights_.push_back(placed_light(light, transform));
        if (!camera_ && !pose.cameras.empty()) camera_ = placed_camera(pose.cameras[0], transform);
    }
}

std::optional<std::size_t> Stage::find_floor(const Scene& scene) {
    std::optional<std::size_t> floor;
    float widest = 0;
    for (std::size_t i = 0; i < batches_.size(); ++i) {
        // A shader of the user's own may move vertices anywhere.
        if (batches_[i].material->shader) return {};
        const glm::vec3 size = batches_[i].mesh->bounds().size();
        if (batches_[i].placements.size() > 1 || std::min({size.x, size.y, size.z}) > 0) continue;
        const Bounds placed = place_one(scene, sources_[i], 0);
        if (const float width = glm::length(placed.size()); !placed.empty() && width > widest) {
            widest = width;
            floor = sources_[i].first_placement;
        }
    }
    return floor;
}

void Stage::place(const Scene& scene) {
    placements_.resize(placement_count_);
    tints_.resize(tint_count_);
    for (std::size_t i = 0; i < batches_.size(); ++i) {
        const BatchSource& source = sources_[i];
        const std::size_t count = source.group.count * source.parts.size();
        batches_[i].placements = std::span(placements_).subspan(source.first_placement, count);
        batches_[i].tints = std::span(tints_).subspan(source.first_tint, source.group.tinted ? count : 0);
    }
    const std::optional<std::size_t> floor = find_floor(scene);
    Bounds floor_bounds;
    bounds_ = bounds_without_floor_ = tbb::parallel_reduce(
        tbb::blocked_range<std::size_t>(0, placement_count_, 1024), Bounds{},
        [&](const tbb::blocked_range<std::size_t>& range, Bounds bounds) {
            auto next = std::ranges::upper_bound(sources_, range.begin(), {}, &BatchSource::first_placement);
            for (std::size_t i = range.begin(); i < range.end(); ++i) {
                if (next != sources_.end() && next->first_placement == i) ++next;
                (i == floor ? floor_bounds : bounds)
                    .add(place_one(scene, next[-1], i - next[-1].first_placement));
            }
            return bounds;
        },
        [](Bounds a, const Bounds& b) {
            a.add(b);
            return a;
        });
    bounds_.add(floor_bounds);
}

Bounds Stage::place_one(const Scene& scene, const BatchSource& source, std::size_t index) {
    const Object& object = scene.objects[source.object];
    const std::uint32_t instance = grouped_instances_[source.group.first + index / source.parts.size()];
    const PosedPart& part = source.parts[index % source.parts.size()];
    Placement& placement = placements_[source.first_placement + index];
    placement = {instance_transform(object, instance) * part.transform,
                 node_id(object, part.node).value_or(instance_id(object, instance, source.first_id)),
                 source.object, instance, std::uint32_t(part.node)};
    if (source.group.tinted) {
        tints_[source.first_tint + index] = {*(*object.instances)[instance].material.find(&Material::albedo),
                                             1};
    }
    const Bounds bounds = part.mesh->bounds().transformed(placement.transform);
    return bounds.is_finite() ? bounds : Bounds{};
}

}  // namespace tessera
