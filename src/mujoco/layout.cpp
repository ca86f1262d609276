#include "mujoco/layout.hpp"

#include <algorithm>
#include <bit>
#include <limits>

#include <glm/geometric.hpp>

#include "mujoco/texture_mapping.hpp"

namespace tessera::mujoco {
namespace {

constexpr float least_opaque_alpha = 0.995f;
constexpr float alpha_of_plane_from_behind = 0.3f;
constexpr float arrow_head_width = 1.75f;

/// In the order of the distance from the eye to the geom's near side, with planes last.
std::int64_t distance_rank(const Geom& geom, const glm::vec3& eye) {
    if (geom.shape == Shape::plane) return std::numeric_limits<std::int64_t>::max();
    const float radius = geom.radius > 0 ? geom.radius : glm::length(geom.size);
    const float distance = glm::distance(geom.position, eye) - radius;
    // Positive floats are in the same order as their bits.
    const auto magnitude = std::bit_cast<std::int32_t>(std::abs(distance));
    return distance < 0 ? -std::int64_t{magnitude} : magnitude;
}

/// Sorting by this brings together the instances that one draw can take.
std::int64_t batch_rank(std::size_t mesh_number, int texture, bool casts_shadow) {
    return std::int64_t(mesh_number) << 32 | std::int64_t{texture + 1} << 1 | std::int64_t{casts_shadow};
}

}  // namespace

float height_above(const Geom& geom, const glm::vec3& point) {
    return glm::dot(point - geom.position, geom.axes[2]);
}

float pixel_size(const Eye& eye, int height) {
    return (eye.top - eye.bottom) / float(height) / (eye.is_orthographic ? 1 : eye.near);
}

void Layout::arrange_for_color(const World& world, const Assets& assets, int height) {
    pixel_size_ = pixel_size(world.eye, height);
    arrange(world, assets);
}

void Layout::arrange_for_shapes(const World& world, const Assets& assets) {
    pixel_size_.reset();
    arrange(world, assets);
}

void Layout::arrange(const World& world, const Assets& assets) {
    world_ = &world;
    assets_ = &assets;
    primitives_.set_tessellation(world.visual.tessellation);
    if (deformables_.size() < world.deformables.size()) deformables_.resize(world.deformables.size());
    planes_used_ = 0;
    wireframes_.clear();
    wireframe_sources_.clear();
    items_.clear();
    opaque_ranks_.clear();
    see_through_ranks_.clear();
    boxes_.clear();
    mirror_.reset();
    for (const Geom& geom : world.geoms) {
        if (pixel_size_ || geom.segment >= 0) add_geom(geom);
    }

    batches_.clear();
    instances_.clear();
    // Batches point into it.
    instances_.reserve(opaque_ranks_.size() + 2 * see_through_ranks_.size());
    std::ranges::sort(opaque_ranks_);
    add_batches(opaque_ranks_);
    opaque_count_ = batches_.size();
    std::ranges::sort(see_through_ranks_);
    add_batches(see_through_ranks_);
    see_through_count_ = batches_.size() - opaque_count_;
    std::ranges::reverse(see_through_ranks_);
    add_batches(see_through_ranks_);
}

void Layout::add_batches(std::span<const Rank> ranks) {
    const std::size_t first_batch = batches_.size();
    for (const auto& [rank, index] : ranks) {
        const Item& item = items_[index];
        const GeomInstance& instance = instances_.emplace_back(item.instance);
        if (batches_.size() == first_batch || batches_.back().key != item.key)
            batches_.push_back({item.key, {&instance, 0}});
        std::span<const GeomInstance>& instances = batches_.back().instances;
        instances = {instances.data(), instances.size() + 1};
    }
}

void Layout::add_geom(const Geom& geom) {
    const bool is_plane = geom.shape == Shape::plane;
    const bool is_behind = is_plane && height_above(geom, world_->eye.position) < 0;
    geom_is_opaque_ = !pixel_size_ || (geom.color.a >= least_opaque_alpha && !is_behind);
    const bool is_mirror = pixel_size_ && !mirror_ && geom_is_opaque_ && geom.reflectance > 0 &&
                           (is_plane || geom.shape == Shape::box);
    const ModelTexture* texture =
        pixel_size_ && geom.texture >= 0 ? &assets_->texture(geom.texture) : nullptr;
    // MuJoCo shows no cube texture on a mesh that has UVs.
    if (texture != nullptr && texture->is_cube && geom.has_uvs) texture = nullptr;
    const TextureMapping mapping =
        texture != nullptr ? texture_mapping(geom, texture->is_cube, world_->visual) : TextureMapping{};

    geom_item_ = {
        .instance = {.color = geom.color * glm::vec4(1, 1, 1, is_behind ? alpha_of_plane_from_behind : 1),
                     .material = {geom.emission, geom.specular, std::clamp(geom.shininess, 0.0f, 1.0f) * 128,
                                  0},
                     .texture_terms = mapping.terms,
                     .geom = std::int32_t(&geom - world_->geoms.data())},
        .key = {.texture = texture,
                .has_uvs = mapping.follows_uvs,
                .casts_shadow = geom.casts_shadow,
                .is_mirror = is_mirror,
                .is_solid = geom.shape == Shape::ellipsoid || geom.shape == Shape::capsule ||
                            geom.shape == Shape::cylinder || geom.shape == Shape::box,
                .cull = geom.shape == Shape::triangle ? Cull::none
                        : is_behind                   ? Cull::front
                                                      : Cull::back,
                .is_plane = is_plane,
                .line_width = world_->visual.line_width}};
    geom_bounds_ = {};
    add_meshes(geom);
    if (geom_bounds_.empty()) return;
    if (is_mirror) mirror_ = boxes_.size();
    boxes_.push_back({&geom, geom_bounds_.center(), geom_bounds_.size() / 2.0f, geom_is_opaque_});
}

Detail Layout::detail_of(const Geom& geom) const {
    if (!pixel_size_) return {.straight = 0};
    const Eye& eye = world_->eye;
    const float radius =
        std::max({geom.size.x, geom.size.y, geom.shape == Shape::ellipsoid ? geom.size.z : 0});
    const float half_length = std::max(radius, geom.size.z);
    const float distance = std::max(glm::distance(geom.position, eye.position) - half_length, eye.near);
    const float pixel = *pixel_size_ * (eye.is_orthographic ? 1 : distance);
    return Detail::for_pixels(radius / pixel, half_length / pixel);
}

void Layout::add_meshes(const Geom& geom) {
    const glm::vec3 size = geom.size;
    const auto add = [&, detail = detail_of(geom)](Primitive primitive, const glm::vec3& scale,
                                                   float lift = 0) {
        add_instance(primitives_.mesh(primitive, detail), Primitives::index_of(primitive, detail) + 1, scale,
                     lift);
    };
    // Planes come first, so that what lies flat on one shows.
    constexpr std::size_t plane_number = 0;
    // After the primitives' numbers, each value of `data` has three: a mesh, a height field and a deformable.
    const std::size_t data_number = Primitives::count + 1 + 3 * std::size_t(geom.data);
    // An arrow is half as long as its size, and its head is a sixth.
    const glm::vec3 sixth(size.x, size.y, size.z / 6);
    const glm::vec3 wide_head = sixth * glm::vec3(arrow_head_width, arrow_head_width, 1);

    switch (geom.shape) {
        case Shape::plane: {
            if (planes_used_ == planes_.size()) planes_.emplace_back();
            const glm::vec3 eye = (world_->eye.position - geom.position) * geom.axes;
            float angle = pixel_size_.value_or(std::numeric_limits<float>::infinity());
            // An orthographic eye sees distant cells as well as near ones.
            if (pixel_size_ && world_->eye.is_orthographic) angle /= world_->eye.far;
            return add_instance(planes_[planes_used_++].mesh(geom, world_->visual, eye, angle), plane_number);
        }
        case Shape::mesh: return add_instance(assets_->mesh(geom.data), data_number);
        case Shape::height_field: return add_instance(assets_->height_field(geom.data), data_number + 1);
        case Shape::deformable:
            return add_instance(deformables_[geom.data].follow(world_->deformables[geom.data]),
                                data_number + 2);
        case Shape::ellipsoid: return add(Primitive::sphere, size);
        case Shape::capsule: {
            const float radius = (size.x + size.y) / 2;
            add(Primitive::tube, size);
            add(Primitive::top_cap, {size.x, size.y, radius}, size.z - radius);
            return add(Primitive::bottom_cap, {size.x, size.y, radius}, radius - size.z);
        }
        case Shape::cylinder: return add(Primitive::cylinder, size);
        case Shape::tube: return add(Primitive::tube, size);
        case Shape::box: return add(Primitive::box, size);
        case Shape::arrow:
        case Shape::plain_arrow:
            add(Primitive::cylinder, sixth, sixth.z);
            return add(Primitive::cone, geom.shape == Shape::arrow ? wide_head : sixth, 2 * sixth.z);
        case Shape::double_arrow:
            add(Primitive::tube, sixth * glm::vec3(1, 1, 2));
            add(Primitive::cone, wide_head * glm::vec3(1, -1, -1), -2 * sixth.z);
            return add(Primitive::cone, wide_head, 2 * sixth.z);
        case Shape::line: geom_item_.key.line_width *= size.x; return add(Primitive::line, {1, 1, size.z});
        case Shape::line_box: geom_item_.key.line_width *= 1.5f; return add(Primitive::line_box, size);
        case Shape::triangle: return add(Primitive::triangle, {size.x, size.y, 1});
    }
}

void Layout::add_instance(const Mesh& mesh, std::size_t mesh_number, const glm::vec3& scale, float lift) {
    if (mesh.bounds().empty()) return;
    for (const glm::vec3& corner : {mesh.bounds().min, mesh.bounds().max})
        geom_bounds_.add(corner * scale + glm::vec3(0, 0, lift));

    const Geom& geom = world_->geoms[geom_item_.instance.geom];
    const auto index = std::uint32_t(items_.size());
    Item& item = items_.emplace_back(geom_item_);
    item.instance.transform = {glm::vec4(geom.axes[0] * scale.x, 0), glm::vec4(geom.axes[1] * scale.y, 0),
                               glm::vec4(geom.axes[2] * scale.z, 0),
                               glm::vec4(geom.position + geom.axes[2] * lift, 1)};
    const bool is_wireframe =
        pixel_size_ && world_->flags.wireframe && mesh.topology() == Topology::triangles;
    item.key.mesh = is_wireframe ? &wireframe_of(mesh) : &mesh;
    if (geom_is_opaque_) {
        const int texture = item.key.texture != nullptr ? geom.texture : -1;
        opaque_ranks_.emplace_back(batch_rank(mesh_number, texture, item.key.casts_shadow), index);
    } else {
        see_through_ranks_.emplace_back(distance_rank(geom, world_->eye.position), index);
    }
}

const Mesh& Layout::wireframe_of(const Mesh& mesh) {
    const std::size_t index = std::ranges::find(wireframe_sources_, &mesh) - wireframe_sources_.begin();
    if (index == wireframes_.size()) {
        wireframes_.emplace_back(make_wireframe(mesh), MeshUse::one_frame);
        wireframe_sources_.push_back(&mesh);
    }
    return wireframes_[index];
}

}  // namespace tessera::mujoco
