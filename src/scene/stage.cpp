#include <algorithm>
#include <atomic>
#include <bit>
#include <string>
#include <tuple>

#include <tessera/error.hpp>
#include <tessera/scene/ids.hpp>
#include <tessera/scene/stage.hpp>

#include "loops.hpp"
#include "out_of_memory.hpp"
#include "scene/far_away.hpp"
#include "scene/staged_materials.hpp"

namespace tessera {
namespace {

bool sets_only_albedo(const MaterialOverride& material) {
    return material.changes().size() == 1 && material.parameters().empty() &&
           material.find(&Material::albedo) != nullptr;
}

template <class Matrix>
Matrix instance_transform(const Object& object, std::size_t instance) {
    const Matrix own(object.transform);
    return object.instances ? Matrix((*object.instances)[instance].transform) * own : own;
}

/// From a pose's space to one whose origin is at `origin` in the world. The large translations cancel here,
/// in double precision.
glm::dmat4 exact_transform(const Object& object, std::size_t instance, const Pose& pose,
                           const glm::dvec3& origin) {
    auto transform = instance_transform<glm::dmat4>(object, instance);
    transform[3] = transform * glm::dvec4(pose.origin, 1) - glm::dvec4(origin, 0);
    return transform;
}

bool is_far_away(const Bounds& box) {
    return !box.empty() &&
           is_too_far_for_floats(largest_coordinate(box.center()), largest_coordinate(box.size()));
}

/// A scene may be too wide for floats around any one origin. If the camera is far from the present origin and
/// looks at something close by, this returns a new origin near the camera.
std::optional<glm::dvec3> close_far_camera(const Scene& scene, const Stage& stage) {
    if (!scene.camera || !scene.camera->position || !scene.camera->target) return std::nullopt;
    const glm::vec3 eye = stage.from_world(*scene.camera->position);
    const double distance = largest_coordinate(eye);
    const double sight = largest_coordinate(*scene.camera->target - *scene.camera->position);
    const double gap =
        largest_coordinate(eye - glm::min(glm::max(eye, stage.bounds().min), stage.bounds().max));
    if (!(distance > far_in_units && distance > far_in_sizes * sight && distance > far_in_sizes * gap))
        return std::nullopt;
    // It is rounded, so that the origin stays put while the camera moves a little.
    return glm::round(*scene.camera->position / 256.0) * 256.0;
}

const MaterialOverride* named_override(const Object& object, const Material& material) {
    const auto found = object.materials.find(material.name);
    return found != object.materials.end() ? &found->second : nullptr;
}

bool chooses_model(const MaterialOverride* changes) {
    return changes != nullptr && changes->find(&Material::model) != nullptr;
}

/// Throws the Error of check_fields, saying whose material it is.
template <class Check>
void check_material_of(std::uint32_t object, Check check) try {
    check();
} catch (const Error& error) {
    throw error.within("a material of object " + std::to_string(object));
}

/// The box around placed meshes, with the first of the widest flat ones kept apart.
struct SceneExtent {
    Bounds others, floor;

    void add(const SceneExtent& later) {
        const auto width = [](const Bounds& box) { return box.empty() ? 0 : glm::length(box.size()); };
        others.add(later.others);
        others.add(width(later.floor) > width(floor) ? std::exchange(floor, later.floor) : later.floor);
    }
};

bool may_be_floor(const StagedBatch& batch) {
    const glm::vec3 size = batch.mesh->bounds().size();
    return batch.placements.size() == 1 && std::min({size.x, size.y, size.z}) == 0;
}

}  // namespace

// Meshes and materials lie scattered in memory, so whatever reads them runs in parallel.
void Stage::set(const Scene& scene, const std::optional<glm::dvec3>& origin) try {
    sources_.clear();
    lights_.clear();
    objects_with_lights_.clear();
    camera_.reset();
    grouped_instances_.clear();
    material_count_ = placement_count_ = tint_count_ = 0;

    detail::check_value({"point_size", Scene::point_size_rule}, scene.point_size);
    cut_meshes_.clear();
    pose_models(scene);
    std::uint32_t first_id = 1;
    for (std::uint32_t index = 0; index < scene.objects.size(); ++index) {
        const Object& object = scene.objects[index];
        if (object.visible) {
            group_instances(object);
            add_sources(scene, index, first_id);
            const Pose& pose = poses_[pose_of_object_[index]];
            if (!pose.lights.empty() || !pose.cameras.empty()) objects_with_lights_.push_back(index);
        }
        first_id += std::uint32_t(instance_count(object));
    }
    // Spare materials would keep the textures of an earlier scene alive.
    materials_.resize(material_count_);
    placements_.resize(placement_count_);
    tints_.resize(tint_count_);
    batches_.resize(sources_.size());
    models_.resize(sources_.size());
    meshes_.resize(sources_.size());
    std::atomic<unsigned> own_sets = detail::sets_of(scene);
    std::atomic<bool> any_mirror = false;
    std::atomic<bool> any_empty = false;
    std::atomic<bool> any_own_shader = false;
    loops::parallel_for(tbb::blocked_range<std::size_t>(0, batches_.size(), 128), [&](const auto& range) {
        for (std::size_t i = range.begin(); i < range.end(); ++i) {
            check_material_of(sources_[i].object, [&] { batches_[i] = batch_from(scene, i); });
            if (const unsigned sets = detail::sets_of(batches_[i]); (sets & ~own_sets) != 0) own_sets |= sets;
            if (batches_[i].mesh->bounds().empty()) any_empty = true;
            if (batches_[i].material->shader) any_own_shader = true;
            if (batches_[i].material->mirror > 0) any_mirror = true;
        }
    });
    has_mirrors_ = any_mirror;
    instruction_set_ = detail::only_set_among(own_sets);
    origin_ = origin.value_or(glm::dvec3(0));
    if (origin) {
        place(scene);
    } else {
        choose_origin_and_place(scene);
    }
    for (const std::uint32_t index : objects_with_lights_)
        add_lights_and_camera(scene.objects[index], poses_[pose_of_object_[index]]);
    if (any_empty)
        std::erase_if(batches_, [](const StagedBatch& batch) { return batch.mesh->bounds().empty(); });
    section_ = scene.section;
    if (section_) {
        if (!section_->point && !batches_.empty()) section_->point = to_world(tight_bounds().center());
        cut_batches(*section_);
        fit_bounds_to_batches();
    }
    // A shader of the user's own may move vertices anywhere, so no mesh is sure to be flat.
    if (any_own_shader) bounds_without_floor_ = bounds_;
} catch (...) {
    batches_.clear();
    bounds_ = bounds_without_floor_ = {};
    reporting_memory([] { throw; });  // Throws it on, with std::bad_alloc turned into an Error.
}

/// Objects that show one model at one moment share a pose, unless they pose nodes of their own.
void Stage::pose_models(const Scene& scene) {
    pose_keys_.clear();
    for (std::size_t index = 0; index < scene.objects.size(); ++index) {
        const Object& object = scene.objects[index];
        if (!object.model) throw Error("object " + std::to_string(index) + " of the scene has no model");
        const std::optional<float> time = object.time ? object.time : scene.time;
        std::optional<std::size_t> clip = object.clip;
        if (!clip && time && !object.model->clips.empty()) clip = 0;
        const NodePoses* nodes = object.nodes.empty() ? nullptr : &object.nodes;
        if (object.visible)
            pose_keys_.push_back({object.model.get(), clip, clip ? time.value_or(0) : 0, nodes,
                                  std::max(submeshes_, submeshes_for(object)), object.variant, index});
    }
    const auto moment = [](const PoseKey& key) {
        return std::tuple(reinterpret_cast<std::uintptr_t>(key.model), key.clip,
                          std::bit_cast<std::uint32_t>(key.time), reinterpret_cast<std::uintptr_t>(key.nodes),
                          key.submeshes, key.variant);
    };
    loops::parallel_sort(pose_keys_,
                         [&](const PoseKey& a, const PoseKey& b) { return moment(a) < moment(b); });
    pose_of_object_.resize(scene.objects.size());
    std::size_t count = 0;
    for (const PoseKey& key : pose_keys_) {
        if (count == 0 || moment(key) != moment(pose_keys_[count - 1])) pose_keys_[count++] = key;
        pose_of_object_[key.object] = count - 1;
    }
    poses_.resize(count);
    loops::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
        const PoseKey& key = pose_keys_[i];
        pose_model_recentred(*key.model, key.clip, key.time, poses_[i], scene.objects[key.object].nodes,
                             key.submeshes, key.variant);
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
    for (InstanceGroup& group : groups_) {
        group.first = end;
        end += group.count;
        group.count = 0;  // It is counted again as the group is filled.
    }
    grouped_instances_.resize(end);
    auto next_group = group_of_instance_.begin();
    for (std::uint32_t index = 0; index < object.instances->size(); ++index) {
        if (!(*object.instances)[index].visible) continue;
        InstanceGroup& group = groups_[*next_group++];
        grouped_instances_[group.first + group.count++] = index;
    }
}

void Stage::add_sources(const Scene& scene, std::uint32_t index, std::uint32_t first_id) {
    const Object& object = scene.objects[index];
    const std::vector<PosedPart>& parts = poses_[pose_of_object_[index]].parts;
    const std::vector<bool> hidden = hidden_flags(object);
    const auto is_hidden = [&](const PosedPart& part) { return !hidden.empty() && hidden[part.node]; };
    for (const InstanceGroup& group : groups_) {
        const bool changes_all = scene.anisotropic_filtering != 1 || !object.material.empty() ||
                                 (group.material != nullptr && !group.material->empty());
        for (auto first = parts.begin(), end = first; first != parts.end(); first = end) {
            end = std::find_if(first, parts.end(), [&](const PosedPart& part) {
                return part.mesh != first->mesh || part.material != first->material ||
                       is_hidden(part) != is_hidden(*first);
            });
            if (is_hidden(*first)) continue;
            BatchSource& source = sources_.emplace_back(
                BatchSource{index, first_id, {first, end}, group, placement_count_, tint_count_});
            if (changes_all || (!object.materials.empty() &&
                                named_override(object, object.model->materials[first->material]) != nullptr))
                source.material = material_count_++;
            const std::size_t count = group.count * std::size_t(end - first);
            placement_count_ += count;
            if (group.tinted) tint_count_ += count;
            if (placement_count_ > max_placements) {
                throw Error(ErrorKind::limit, "the scene is past the limit of " +
                                                  std::to_string(max_placements) + " mesh instances");
            }
        }
    }
}

StagedBatch Stage::batch_from(const Scene& scene, std::size_t index) {
    const BatchSource& source = sources_[index];
    const Object& object = scene.objects[source.object];
    const PosedPart& part = source.parts[0];
    const InstanceGroup& group = source.group;
    const Pose& pose = poses_[pose_of_object_[source.object]];
    StagedBatch batch{part.mesh, &pose.material(*object.model, part.material)};
    bool is_model_overridden = false;
    if (source.material) {
        Material& material = materials_[*source.material] = *batch.material;
        object.material.apply_to(material);
        const MaterialOverride* named = named_override(object, material);
        if (named != nullptr) named->apply_to(material);
        if (group.material != nullptr) group.material->apply_to(material);
        if (group.tinted) material.albedo = glm::vec3(1);
        detail::raise_anisotropy(material, scene.anisotropic_filtering);
        is_model_overridden =
            chooses_model(&object.material) || chooses_model(named) || chooses_model(group.material);
        batch.material = &material;
    }
    check_fields(*batch.material);
    detail::choose_model(batch, scene, is_model_overridden, models_[index]);
    detail::choose_tangents(batch, part.generated_tangents, meshes_[index]);
    batch.cull =
        object.cull.value_or(batch.material->double_sided && !part.is_doubled ? Cull::none : Cull::back);
    // Backs are culled because nothing should show them, but a section does.
    if (scene.section && batch.cull == Cull::back && !part.is_doubled &&
        batch.material->alpha != AlphaMode::blend && batch.needs.transmits == Transmits::nothing)
        batch.cull = Cull::none;
    batch.point_size = scene.point_size;
    const std::size_t count = group.count * source.parts.size();
    batch.placements = std::span(placements_).subspan(source.first_placement, count);
    batch.tints = std::span(tints_).subspan(source.first_tint, group.tinted ? count : 0);
    batch.model_material = part.material;
    return batch;
}

void Stage::add_lights_and_camera(const Object& object, const Pose& pose) {
    for (std::size_t instance = 0; instance < instance_count(object); ++instance) {
        if (object.instances && !(*object.instances)[instance].visible) continue;
        const auto add = [&](const auto& transform) {
            for (const Light& light : pose.lights) lights_.push_back(placed_light(light, transform));
            if (!camera_ && !pose.cameras.empty()) camera_ = placed_camera(pose.cameras[0], transform);
        };
        if (floats_will_do(pose)) {
            add(instance_transform<glm::mat4>(object, instance));
        } else {
            add(exact_transform(object, instance, pose, glm::dvec3(0)));
        }
    }
}

void Stage::follow_camera(const Scene& scene) {
    if (origin_ != glm::dvec3(0) || close_far_camera(scene, *this)) set(scene);
}

/// Only placing the meshes tells where they are, so a scene that turns out to be far away is placed again.
void Stage::choose_origin_and_place(const Scene& scene) {
    const auto move_to = [&](const glm::dvec3& origin) {
        origin_ = origin;
        place(scene);
    };
    place(scene);
    // Stray points can stretch a lone far model's box all the way to the world's origin.
    const bool is_lone_and_far = placement_count_ == 1 &&
                                 largest_coordinate(placements_[0].transform[3]) > far_in_units &&
                                 poses_[0].origin != glm::dvec3(0);
    if (is_far_away(subject_bounds()) || is_lone_and_far) {
        // A model's own origin is best, since its vertices are then drawn just as they are stored.
        const BatchSource& first = sources_.front();
        const glm::dvec3 anchor =
            exact_transform(scene.objects[first.object], grouped_instances_[first.group.first],
                            poses_[pose_of_object_[first.object]], glm::dvec3(0))[3];
        if (anchor != glm::dvec3(0) && is_finite_point(anchor)) move_to(anchor);
        if (is_far_away(subject_bounds())) move_to(to_world(subject_bounds().center()));
    }
    if (const std::optional<glm::dvec3> eye = close_far_camera(scene, *this)) move_to(*eye);
}

void Stage::place(const Scene& scene) {
    const SceneExtent whole = loops::parallel_reduce(
        tbb::blocked_range<std::size_t>(0, placement_count_, 512), SceneExtent{},
        [&](const tbb::blocked_range<std::size_t>& range, SceneExtent extent) {
            auto next = std::ranges::upper_bound(sources_, range.begin(), {}, &BatchSource::first_placement);
            for (std::size_t i = range.begin(), end = i; i < range.end(); i = end) {
                while (next != sources_.end() && next->first_placement == i) ++next;
                end = next != sources_.end() ? std::min(next->first_placement, range.end()) : range.end();
                const std::size_t first = next[-1].first_placement;
                const Bounds placed = place_run(scene, next[-1], i - first, end - first);
                if (may_be_floor(batches_[next - 1 - sources_.begin()])) {
                    extent.add({.floor = placed});
                } else {
                    extent.others.add(placed);
                }
            }
            return extent;
        },
        [](SceneExtent earlier, const SceneExtent& later) {
            earlier.add(later);
            return earlier;
        });
    bounds_ = bounds_without_floor_ = whole.others;
    bounds_.add(whole.floor);
}

void Stage::fit_bounds_to_batches() {
    SceneExtent whole;
    for (const StagedBatch& batch : batches_) {
        Bounds placed;
        for (const Placement& placement : batch.placements) {
            if (const Bounds box = batch.mesh->bounds().transformed(placement.transform); box.is_finite())
                placed.add(box);
        }
        whole.add(may_be_floor(batch) ? SceneExtent{.floor = placed} : SceneExtent{.others = placed});
    }
    bounds_ = bounds_without_floor_ = whole.others;
    bounds_.add(whole.floor);
}

/// Fills in some of a source's placements, and returns the box around them.
Bounds Stage::place_run(const Scene& scene, const BatchSource& source, std::size_t first, std::size_t end) {
    const Object& object = scene.objects[source.object];
    const Pose& pose = poses_[pose_of_object_[source.object]];
    const bool in_floats = floats_will_do(pose);
    const glm::mat4 own(object.transform);
    // Many copies are mostly placed by their own transforms alone, and then need no products.
    const bool only_instances_move = source.group.count > 1 && source.parts.size() == 1 &&
                                     own == glm::mat4(1) && source.parts[0].transform == glm::mat4(1);
    const auto transform_of = [&](std::size_t instance, const PosedPart& part) -> glm::mat4 {
        if (!in_floats) return exact_transform(object, instance, pose, origin_) * glm::dmat4(part.transform);
        if (!object.instances) return own * part.transform;
        const glm::mat4 further((*object.instances)[instance].transform);
        return only_instances_move ? further : further * own * part.transform;
    };

    Bounds bounds;
    std::size_t copy = first / source.parts.size(), part_index = first % source.parts.size();
    for (std::size_t index = first; index < end; ++index) {
        const std::uint32_t instance = grouped_instances_[source.group.first + copy];
        const PosedPart& part = source.parts[part_index];
        Placement& placement = placements_[source.first_placement + index];
        const std::uint32_t id = instance_id(object, instance, source.first_id);
        placement = {transform_of(instance, part),
                     object.node_ids.empty() ? id : node_id(object, part.node).value_or(id), source.object,
                     instance, std::uint32_t(part.node)};
        if (source.group.tinted) {
            const glm::vec3& albedo = *(*object.instances)[instance].material.find(&Material::albedo);
            check_material_of(source.object, [&] { detail::check_value({"albedo", rule::color}, albedo); });
            tints_[source.first_tint + index] = {albedo, 1};
        }
        if (const Bounds box = part.mesh->bounds().transformed(placement.transform); box.is_finite())
            bounds.add(box);
        if (++part_index == source.parts.size()) {
            part_index = 0;
            ++copy;
        }
    }
    return bounds;
}

}  // namespace tessera
