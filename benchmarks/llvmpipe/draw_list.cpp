#include "draw_list.hpp"

#include <algorithm>
#include <utility>

#include <glm/matrix.hpp>

namespace tessera::bench::gl {
namespace {

/// Then a transform turns normals as it does positions, and front faces stay in front.
bool keeps_shape(const Placement& placement) {
    const glm::mat3 m(placement.transform);
    const glm::mat3 gram = glm::transpose(m) * m;
    const glm::mat3 error = gram / gram[0][0] - glm::mat3(1);
    return glm::determinant(m) > 0 &&
           glm::length(error[0]) + glm::length(error[1]) + glm::length(error[2]) < 1e-3f;
}

/// Instancing saves llvmpipe a draw call for each copy, but costs it more at each vertex.
bool suits_instancing(const StagedBatch& batch) {
    return batch.placements.size() >= 16 && batch.mesh->vertex_count() <= 1024 &&
           batch.material->alpha != AlphaMode::blend && std::ranges::all_of(batch.placements, keeps_shape);
}

glm::vec4 tint_of(const StagedBatch& batch, std::size_t placement) {
    return batch.tints.empty() ? glm::vec4(1) : batch.tints[placement];
}

void set_material(const Material& m, const glm::vec4& tint) {
    const std::array<glm::vec4, 4> packed{glm::vec4(m.albedo, m.opacity) * tint,
                                          {m.specular, m.shininess},
                                          {m.emission, m.alpha_cutoff},
                                          {m.metallic, m.roughness, m.normal_scale, m.occlusion_strength}};
    glUniform4fv(material_at, packed.size(), &packed[0].x);
}

void set_culling(Cull cull) {
    (cull == Cull::none ? glDisable : glEnable)(GL_CULL_FACE);
    glCullFace(cull == Cull::front ? GL_FRONT : GL_BACK);
}

bool has_color(PassKind kind) { return kind == PassKind::opaque || kind == PassKind::blended; }

}  // namespace

DrawList::DrawList(Scene scene, const Setting& setting)
    : scene_(std::move(scene)), skeletons_(scene_), stage_(scene_), programs_(setting) {
    for (const StagedBatch& staged : stage_.batches()) {
        if (!staged.placements.empty()) add_batch(staged);
    }
}

void DrawList::add_batch(const StagedBatch& staged) {
    const Material& material = *staged.material;
    const bool wants_tangents = bool(material.normal_map);
    const auto mesh = meshes_.try_emplace({staged.mesh, wants_tangents}, *staged.mesh, wants_tangents,
                                          skeletons_.weights_of(*staged.mesh));
    const std::size_t joints = skeletons_.joints_of(staged.placements[0].object).size();
    const VertexWork work{.instanced = joints == 0 && suits_instancing(staged), .joints = joints};
    const bool blended = material.alpha == AlphaMode::blend;
    Batch batch{.staged = staged,
                .mesh = &mesh.first->second,
                .work = work,
                .programs = programs_.for_batch(staged, work),
                .blended = blended,
                .casts_shadow = staged.mesh->topology() == Topology::triangles &&
                                (!blended || material.opacity >= material.alpha_cutoff)};
    for (std::size_t unit = 0; unit < map_bindings.size(); ++unit) {
        const TextureMap& map = material.*map_bindings[unit].map;
        if (!map) continue;
        GLuint& texture = textures_[map.texture.get()];
        if (texture == 0) texture = upload_texture(*map.texture);
        batch.textures[unit] = texture;
        batch.samplers[unit] = upload_sampler(map.sampler);
    }
    for (std::uint32_t i = 0; i < staged.placements.size(); ++i) {
        const glm::mat4& transform = staged.placements[i].transform;
        const Bounds box = staged.mesh->bounds().transformed(transform);
        // A skinned mesh can leave its box, so it is never culled.
        copies_.push_back({box.center(), joints > 0 ? glm::vec3(1e30f) : box.size() / 2.0f,
                           std::uint32_t(batches_.size()), i});
        if (work.instanced)
            batch.instances.push_back({glm::mat3x4(glm::transpose(transform)), tint_of(staged, i)});
    }
    batches_.push_back(std::move(batch));
}

void DrawList::replace_meshes(const Scene& scene) {
    const Stage stage(scene);
    for (std::size_t i = 0; i < batches_.size(); ++i) batches_[i].mesh->replace(*stage.batches()[i].mesh);
}

void DrawList::cull_and_sort(const View& view, PassKind kind) {
    const glm::mat4 rows = glm::transpose(view.view_to_clip * view.world_to_view);
    const std::array planes{rows[3] + rows[0], rows[3] - rows[0], rows[3] + rows[1],
                            rows[3] - rows[1], rows[3] - rows[2], rows[2]};
    // Opaque things go from front to back, and see-through ones the other way.
    const glm::vec3 onwards =
        glm::transpose(view.world_to_view)[2] * (kind == PassKind::blended ? 1.0f : -1.0f);
    order_.clear();
    for (std::uint32_t index = 0; index < copies_.size(); ++index) {
        const Copy& copy = copies_[index];
        const Batch& batch = batches_[copy.batch];
        const auto is_outside = [&](const glm::vec4& plane) {
            const glm::vec3 normal(plane);
            return glm::dot(normal, copy.center) + glm::dot(glm::abs(normal), copy.half_size) + plane.w < 0;
        };
        const bool belongs =
            kind == PassKind::shadow ? batch.casts_shadow : batch.blended == (kind == PassKind::blended);
        if (belongs && std::ranges::none_of(planes, is_outside))
            order_.emplace_back(glm::dot(onwards, copy.center), index);
    }
    std::ranges::sort(order_, {}, &std::pair<float, std::uint32_t>::first);
}

void DrawList::draw(const View& view, PassKind kind) {
    cull_and_sort(view, kind);
    for (const auto& entry : order_) {
        const Copy& copy = copies_[entry.second];
        Batch& batch = batches_[copy.batch];
        if (batch.work.instanced) batch.visible.push_back(batch.instances[copy.placement]);
    }

    const glm::mat4 world_to_clip = view.view_to_clip * view.world_to_view;
    const Batch* last = nullptr;
    for (const auto& entry : order_) {
        const Copy& copy = copies_[entry.second];
        Batch& batch = batches_[copy.batch];
        // An instanced batch is drawn whole when its nearest copy comes up.
        if (batch.work.instanced && batch.visible.empty()) continue;
        switch_to(batch, std::exchange(last, &batch), has_color(kind));
        if (!batch.work.instanced) {
            draw_copy(batch, copy.placement, world_to_clip, kind);
            continue;
        }
        glFrontFace(GL_CCW);
        glUniformMatrix4fv(to_clip_at, 1, GL_FALSE, &world_to_clip[0][0]);
        set_material(*batch.staged.material, glm::vec4(1));
        batch.mesh->set_instances(batch.visible);
        batch.mesh->draw(batch.visible.size());
        batch.visible.clear();
    }
}

void DrawList::switch_to(const Batch& batch, const Batch* last, bool in_color) {
    if (last == &batch) return;
    const auto program = in_color ? &ProgramPair::color : &ProgramPair::depth;
    if (last == nullptr || last->programs.*program != batch.programs.*program)
        glUseProgram(batch.programs.*program);
    if (last == nullptr || last->textures != batch.textures || last->samplers != batch.samplers) {
        glBindTextures(0, map_bindings.size(), batch.textures.data());
        glBindSamplers(0, map_bindings.size(), batch.samplers.data());
    }
    set_culling(batch.staged.cull);
    batch.mesh->bind();
}

void DrawList::draw_copy(const Batch& batch, std::size_t index, const glm::mat4& world_to_clip,
                         PassKind kind) {
    const Placement& placement = batch.staged.placements[index];
    const glm::mat4 to_clip = world_to_clip * placement.transform;
    const glm::mat3 linear(placement.transform);
    glFrontFace(glm::determinant(linear) < 0 ? GL_CW : GL_CCW);
    glUniformMatrix4fv(to_clip_at, 1, GL_FALSE, &to_clip[0][0]);
    set_material(*batch.staged.material, tint_of(batch.staged, index));
    if (has_color(kind)) {
        const glm::mat4x3 to_world(placement.transform);
        const glm::mat3 normal_matrix = glm::transpose(glm::inverse(linear));
        glUniformMatrix4x3fv(to_world_at, 1, GL_FALSE, &to_world[0][0]);
        glUniformMatrix3fv(normal_matrix_at, 1, GL_FALSE, &normal_matrix[0][0]);
    }
    if (const auto joints = skeletons_.joints_of(placement.object); !joints.empty())
        glUniformMatrix4x3fv(joints_at, GLsizei(joints.size()), GL_FALSE, &joints[0][0][0]);

    // The far side of a see-through shell must be blended before its near side.
    if (kind == PassKind::blended && batch.staged.cull == Cull::none &&
        batch.staged.mesh->topology() == Topology::triangles) {
        set_culling(Cull::front);
        batch.mesh->draw();
        set_culling(Cull::back);
    }
    batch.mesh->draw();
}

}  // namespace tessera::bench::gl
