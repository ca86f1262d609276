#include "scene/staged_materials.hpp"

#include <algorithm>
#include <bit>

#include "scene/tangent_direction.hpp"

namespace tessera::detail {
namespace {

void raise_anisotropy(TextureMap& map, int anisotropy) {
    if (map.sampler.minify == Filter::linear)
        map.sampler.anisotropy = std::max(map.sampler.anisotropy, anisotropy);
}

ShadingModel with_anisotropy(const ShadingModel& model, int anisotropy) {
    std::vector<Parameter> parameters = model.parameters();
    for (Parameter& parameter : parameters) {
        if (auto* map = std::get_if<TextureMap>(&parameter.value)) raise_anisotropy(*map, anisotropy);
    }
    return model.with(parameters);
}

unsigned bit_of(InstructionSet set) { return 1U << unsigned(set); }

}  // namespace

void raise_anisotropy(Material& material, int anisotropy) {
    if (anisotropy < 1 || anisotropy > 16) throw Error("anisotropic_filtering must be from 1 to 16");
    for_each_map_member([&](TextureMap Material::*map) { raise_anisotropy(material.*map, anisotropy); });
}

void choose_model(StagedBatch& batch, const Scene& scene, bool is_overridden, ShadingModel& room) {
    const Material& material = *batch.material;
    batch.model =
        is_overridden || !scene.shading ? &material.model : &scene.shading->chosen_over(material.model);
    room = material.parameters.empty() ? ShadingModel() : batch.model->with(material.parameters);
    if (!material.parameters.empty()) batch.model = &room;
    if (scene.anisotropic_filtering > 1 && !batch.model->maps().empty()) {
        room = with_anisotropy(*batch.model, scene.anisotropic_filtering);
        batch.model = &room;
    }
    // A shader of the user's own may read any of the lights.
    batch.needs = material.shader ? ModelNeeds{.normals = false} : batch.model->needs();
    batch.lacks_normals = batch.needs.normals && !batch.mesh->has_normals();
    if (batch.lacks_normals) batch.needs = {.lights = false, .interpolated = Interpolated::nothing_more};
}

void choose_tangents(StagedBatch& batch, const GeneratedTangents* generated, std::unique_ptr<Mesh>& room) {
    if (generated == nullptr || maps_follow(generated->direction, *batch.material, *batch.model))
        return room.reset();
    if (room) {
        *room = *batch.mesh;
    } else {
        room = std::make_unique<Mesh>(*batch.mesh);
    }
    room->remove_tangents();
    batch.mesh = room.get();
}

unsigned sets_of(const StagedBatch& batch) {
    if (batch.material->shader) return bit_of(batch.material->shader->instruction_set);
    const AnyModel& model = batch.model->held();
    return model.is_built_in ? 0 : bit_of(model.instruction_set);
}

unsigned sets_of(const Scene& scene) {
    unsigned sets = 0;
    for (const PostProcess& step : scene.post_processes) sets |= step ? bit_of(step.instruction_set()) : 0;
    for (const Overlay& step : scene.overlays) sets |= step ? bit_of(step.instruction_set()) : 0;
    return sets;
}

std::optional<InstructionSet> only_set_among(unsigned sets) {
    if (sets == 0) return std::nullopt;
    if (!std::has_single_bit(sets)) {
        throw Error(
            "the scene's own models, shaders and post-processes were compiled for different instruction "
            "sets; add all their files with tessera_add_shaders()");
    }
    return InstructionSet(std::countr_zero(sets));
}

}  // namespace tessera::detail
