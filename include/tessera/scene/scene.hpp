// A scene is plain data: change any of it between frames and render again.
// Right-handed, +Y up, linear colours. Places in the world are doubles, so they may be far from the origin.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <tessera/pipeline/draw_state.hpp>
#include <tessera/scene/camera.hpp>
#include <tessera/scene/effects.hpp>
#include <tessera/scene/ground.hpp>
#include <tessera/scene/material_override.hpp>
#include <tessera/scene/model.hpp>
#include <tessera/scene/photo.hpp>
#include <tessera/scene/section_plane.hpp>
#include <tessera/shaders/light.hpp>

#pragma GCC visibility push(default)
namespace tessera {

/// One copy of an object.
struct ObjectInstance {
    /// Applied after the object's own transform.
    glm::dmat4 transform{1};
    /// Applied after the object's own override.
    MaterialOverride material;
    std::optional<std::uint32_t> id;
    bool visible = true;

    friend bool operator==(const ObjectInstance&, const ObjectInstance&) = default;
};

/// A model placed in a scene, once or many times.
struct Object {
    std::shared_ptr<const Model> model;
    std::string name;
    glm::dmat4 transform{1};
    /// Without a list there is one copy, at the object's transform.
    std::optional<std::vector<ObjectInstance>> instances;
    MaterialOverride material;
    /// By material name: further changes to those materials of the model alone.
    std::map<std::string, MaterialOverride> materials;
    /// Which faces are dropped, in shadow maps too. By default, what each material says.
    std::optional<Cull> cull;
    /// What the id output shows. By default, instances count from 1 through all objects in order.
    std::optional<std::uint32_t> id;
    /// By node name: ids for those nodes of the model and the nodes below them.
    std::map<std::string, std::uint32_t> node_ids;
    bool visible = true;
    /// Indices into the model's nodes. Their meshes, and those of the nodes below them, are not drawn.
    std::vector<std::uint32_t> hidden_nodes;
    /// An index into the model's animation clips;
    /// by default the first, if the object or the scene has a time.
    std::optional<std::size_t> clip;
    /// Seconds; replaces the scene's time.
    std::optional<float> time;
    /// Poses or hides nodes of the model by name, for this object alone.
    NodePoses nodes;
    /// The name of one of the model's variants; empty for its own materials.
    std::string variant{};
    /// Its class in a data set, as COCO's category_id and BOP's obj_id: see annotations.hpp. 0 is scenery.
    std::optional<std::uint32_t> category{};

    /// Models compare by address.
    friend bool operator==(const Object&, const Object&) = default;
};

struct Scene {
    std::vector<Object> objects;
    /// Without one, an automatic view.
    std::optional<Camera> camera;
    /// Uses the first camera that a model brings. A `camera` with a position or target replaces it,
    /// and one with neither gives it another lens.
    bool model_camera = false;
    /// If this is set, the scene is lit by these lights and by those that its models bring. Otherwise it is
    /// lit by the models' lights, or by automatic ones if they have none.
    std::optional<std::vector<Light>> lights;
    /// By default none under a list of lights or where an environment lights everything, else a soft fill.
    std::optional<glm::vec3> ambient;
    /// Alpha below 1 gives a see-through picture.
    glm::vec4 background{0.05f, 0.06f, 0.08f, 1};

    int width = 1280;
    int height = 720;
    /// Samples per pixel: 1, 4 or 8.
    int samples = 4;
    /// Replaces the models' own shading; a material override replaces this in turn.
    std::optional<ShadingModel> shading;
    /// By default, neutral if any model in use is lit by the environment, as Shading::pbr is, else none.
    std::optional<ToneMapping> tone_mapping;
    /// Seconds into the animations. Without a time, models are at rest.
    std::optional<float> time;
    /// Catches shadows. Under automatic lights, it makes the key light cast one.
    std::optional<Ground> ground;

    /// By default none under a list of lights, and otherwise the studio if anything would reflect it.
    std::optional<Environment> environment;
    std::vector<Probe> probes;
    std::optional<Ssao> ssao;
    /// Call bake_occlusion after changing it, or else every frame has to.
    std::optional<BakedAo> baked_ao;
    /// The least Sampler::anisotropy of every material's maps, from 1 (off) to 16.
    int anisotropic_filtering = 1;
    std::vector<Overlay> overlays;
    /// They run in order, before bloom, exposure and tone mapping.
    std::vector<PostProcess> post_processes;
    std::optional<Bloom> bloom;
    /// In stops: each doubles the light. Like tone mapping, it leaves the background colour alone.
    float exposure = 0;

    /// The axis that the automatic camera and the ground take for up. No coordinate changes.
    /// A camera with a position has to agree by its own `up`; otherwise +Y is up.
    UpAxis up = UpAxis::y;
    static constexpr const char* up_rule = "a scene's up must be x, y or z; an object's may be negative";
    /// Automatic lights stand where they would for this camera, and no longer follow the scene's own.
    /// It needs a position and a target. If its `up` is the scene's axis, that axis holds for any camera.
    std::optional<Camera> lighting_camera;
    /// False leaves out the lights that models bring. Without a list of lights or an exposure, those that
    /// would burn the picture out or leave it black are scaled to suit it.
    bool model_lights = true;

    Quality quality = Quality::fast;
    /// It counts only under Quality::photo.
    Photo photo;

    /// A picture behind everything, scaled and cropped to fill the frame. It lights nothing, and exposure,
    /// tone mapping and distortion leave it alone. Only its texture and its source count.
    TextureMap background_image;

    std::optional<SectionPlane> section;
    /// The width of a point cloud's points in pixels. It grows with pictures whose shorter side is over 720.
    float point_size = default_point_size;
    static constexpr float default_point_size = 2;
    static constexpr Rule point_size_rule = Rule{.low = 1, .high = 32}.with_slider(1, 12);
};

}  // namespace tessera
#pragma GCC visibility pop
