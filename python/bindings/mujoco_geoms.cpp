#include "mujoco_geoms.hpp"

#include <algorithm>

#include <glm/matrix.hpp>

#include <tessera/pipeline/view.hpp>

namespace tessera::python {
namespace {

using mujoco::Shape;

constexpr std::array<std::pair<const char*, Shape>, 15> shape_names{{
    {"mjGEOM_PLANE", Shape::plane},
    {"mjGEOM_HFIELD", Shape::height_field},
    {"mjGEOM_SPHERE", Shape::ellipsoid},
    {"mjGEOM_CAPSULE", Shape::capsule},
    {"mjGEOM_ELLIPSOID", Shape::ellipsoid},
    {"mjGEOM_CYLINDER", Shape::cylinder},
    {"mjGEOM_BOX", Shape::box},
    {"mjGEOM_MESH", Shape::mesh},
    {"mjGEOM_SDF", Shape::mesh},
    {"mjGEOM_ARROW", Shape::arrow},
    {"mjGEOM_ARROW1", Shape::plain_arrow},
    {"mjGEOM_ARROW2", Shape::double_arrow},
    {"mjGEOM_LINE", Shape::line},
    {"mjGEOM_LINEBOX", Shape::line_box},
    {"mjGEOM_TRIANGLE", Shape::triangle},
}};

template <class T>
std::vector<T> copy_of(std::span<const T> values) {
    return {values.begin(), values.end()};
}

/// A simulation that has blown up leaves places that are not finite.
void add_if_finite(const mujoco::Geom& geom, mujoco::World& world) {
    if (is_finite_point(geom.position + geom.size + geom.axes[0] + geom.axes[1] + geom.axes[2]))
        world.geoms.push_back(geom);
}

void add_deformable(mujoco::Geom geom, MeshData mesh, mujoco::World& world) {
    geom.shape = Shape::deformable;
    geom.data = int(world.deformables.size());
    geom.position = glm::vec3(0);
    geom.axes = glm::mat3(1);
    geom.has_uvs = !mesh.uvs.empty();
    world.deformables.push_back(std::move(mesh));
    add_if_finite(geom, world);
}

}  // namespace

GeomReader::GeomReader(nb::handle module, nb::handle model, nb::handle scene, const nb::dict& fields)
    : model_(model),
      scene_(scene),
      type_(fields, "type"),
      data_(fields, "dataid"),
      object_id_(fields, "objid"),
      object_type_(fields, "objtype"),
      category_(fields, "category"),
      material_(fields, "matid"),
      has_uvs_(fields, "texcoord"),
      segment_(fields, "segid"),
      size_(fields, "size"),
      position_(fields, "pos"),
      rotation_(fields, "mat"),
      color_(fields, "rgba"),
      emission_(fields, "emission"),
      specular_(fields, "specular"),
      shininess_(fields, "shininess"),
      reflectance_(fields, "reflectance"),
      radius_(fields, "modelrbound"),
      label_start_(fields, "label"),
      material_textures_(model, "mat_texid"),
      material_repeats_(model, "mat_texrepeat"),
      material_is_uniform_(model, "mat_texuniform"),
      skin_(mujoco_constant(module, "mjtGeom", "mjGEOM_SKIN")),
      flex_(mujoco_constant(module, "mjtGeom", "mjGEOM_FLEX")),
      label_(mujoco_constant(module, "mjtGeom", "mjGEOM_LABEL")),
      none_(mujoco_constant(module, "mjtGeom", "mjGEOM_NONE")),
      decor_(mujoco_constant(module, "mjtCatBit", "mjCAT_DECOR")),
      color_role_(mujoco_constant(module, "mjtTextureRole", "mjTEXROLE_RGB")),
      role_count_(mujoco_constant(module, "mjtTextureRole", "mjNTEXROLE")) {
    if (fields.contains("texid"))
        own_textures_ = TextureFields{{fields, "texid"}, {fields, "texuniform"}, {fields, "texrepeat"}};
    for (const auto& [name, shape] : shape_names)
        shapes_.emplace_back(mujoco_constant(module, "mjtGeom", name), shape);
}

void GeomReader::read(mujoco::World& world, LeftOut& left_out) const {
    const int count = std::clamp(nb::cast<int>(scene_.attr("ngeom")), 0, type_.size());
    world.geoms.reserve(count);
    for (int i = 0; i < count; ++i) {
        const int type = type_[i];
        if (label_start_[i] != 0) left_out.insert("text labels");
        mujoco::Geom geom = geom_at(i);
        const auto known = std::ranges::find(shapes_, type, &std::pair<int, Shape>::first);
        if (known != shapes_.end()) {
            geom.shape = known->second;
            if (geom.shape == Shape::line) geom.casts_shadow = false;
            const bool needs_data = geom.shape == Shape::mesh || geom.shape == Shape::height_field;
            if (!needs_data || geom.data >= 0) add_if_finite(geom, world);
        } else if (type == skin_) {
            add_skin(geom, world);
        } else if (type == flex_) {
            add_flex(geom, world);
        } else if (type != label_ && type != none_) {
            left_out.insert("geoms of type " + std::to_string(type));
        }
    }
}

mujoco::Geom GeomReader::geom_at(int index) const {
    mujoco::Geom geom{.data = data_[index],
                      .object = {object_id_[index], object_type_[index]},
                      .segment = segment_[index],
                      .casts_shadow = category_[index] != decor_,
                      .size = size_[index],
                      .position = position_[index],
                      .axes = glm::transpose(rotation_[index]),
                      .radius = radius_[index],
                      .color = color_[index],
                      .emission = emission_[index],
                      .specular = specular_[index],
                      .shininess = shininess_[index],
                      .reflectance = reflectance_[index],
                      .has_uvs = has_uvs_[index] != 0};
    const std::int64_t material = material_[index];
    if (material < 0) return geom;
    if (own_textures_ && own_textures_->texture[index] >= 0) {
        geom.texture = own_textures_->texture[index];
        geom.repeat = own_textures_->repeat[index];
        geom.is_uniform = own_textures_->is_uniform[index] != 0;
    } else {
        geom.texture = material_textures_[material * role_count_ + color_role_];
        geom.repeat = material_repeats_[material];
        geom.is_uniform = material_is_uniform_[material] != 0;
    }
    return geom;
}

void GeomReader::add_skin(mujoco::Geom geom, mujoco::World& world) const {
    const auto number = [&](const char* name) { return MujocoArray<int>(model_, name)[geom.object.x]; };
    const int first = number("skin_vertadr"), count = number("skin_vertnum");
    const std::span corners =
        MujocoArray<int>(model_, "skin_face")
            .range(3 * std::int64_t{number("skin_faceadr")}, 3 * std::int64_t{number("skin_facenum")});
    MeshData mesh{.positions = copy_of(MujocoArray<glm::vec3>(scene_, "skinvert").range(first, count)),
                  .indices = {corners.begin(), corners.end()},
                  .normals = copy_of(MujocoArray<glm::vec3>(scene_, "skinnormal").range(first, count))};
    if (const int first_uv = number("skin_texcoordadr"); first_uv >= 0)
        mesh.uvs = copy_of(MujocoArray<glm::vec2>(model_, "skin_texcoord").range(first_uv, count));
    if (!corners.empty()) add_deformable(geom, std::move(mesh), world);
}

void GeomReader::add_flex(mujoco::Geom geom, mujoco::World& world) const {
    const auto number = [&](const char* name) -> std::int64_t {
        return MujocoArray<int>(scene_, name)[geom.object.x];
    };
    const auto shows = [&](const char* option) { return nb::cast<int>(scene_.attr(option)) != 0; };
    const std::int64_t first = 3 * number("flexfaceadr"), count = 3 * number("flexfaceused");
    if (count > 0) {
        MeshData mesh{.positions = copy_of(MujocoArray<glm::vec3>(scene_, "flexface").range(first, count)),
                      .normals = copy_of(MujocoArray<glm::vec3>(scene_, "flexnormal").range(first, count))};
        if (geom.has_uvs)
            mesh.uvs = copy_of(MujocoArray<glm::vec2>(scene_, "flextexcoord").range(first, count));
        add_deformable(geom, std::move(mesh), world);
    }
    const float radius = geom.size.x;
    if (!(radius > 0) || (count > 0 && shows("flexskinopt"))) return;

    // Without a skin, vertices may show as balls, and edges as rods.
    const MujocoArray<glm::vec3> vertices(scene_, "flexvert");
    const std::int64_t first_vertex = number("flexvertadr");
    geom.texture = -1;
    geom.radius = 0;
    if (shows("flexvertopt")) {
        geom.shape = Shape::ellipsoid;
        geom.size = glm::vec3(radius);
        geom.axes = glm::mat3(1);
        for (const glm::vec3& vertex : vertices.range(first_vertex, number("flexvertnum"))) {
            geom.position = vertex;
            add_if_finite(geom, world);
        }
    }
    if (!shows("flexedgeopt")) return;
    geom.shape = Shape::tube;
    for (const glm::ivec2& edge :
         MujocoArray<glm::ivec2>(scene_, "flexedge").range(number("flexedgeadr"), number("flexedgenum"))) {
        const glm::vec3 from = vertices[first_vertex + edge.x], to = vertices[first_vertex + edge.y];
        geom.size = {radius, radius, glm::distance(from, to) / 2};
        geom.position = (from + to) / 2.0f;
        geom.axes = glm::transpose(glm::mat3(look_at(from, to)));
        add_if_finite(geom, world);
    }
}

}  // namespace tessera::python
