#include "mujoco_scene.hpp"

#include <algorithm>

#include <glm/gtc/quaternion.hpp>

#include <tessera/image/image.hpp>

namespace tessera::python {
namespace {

using mujoco::RenderFlags;

constexpr std::array<std::pair<const char*, bool RenderFlags::*>, 11> flag_names{{
    {"mjRND_SHADOW", &RenderFlags::shadows},
    {"mjRND_WIREFRAME", &RenderFlags::wireframe},
    {"mjRND_REFLECTION", &RenderFlags::reflection},
    {"mjRND_ADDITIVE", &RenderFlags::additive},
    {"mjRND_SKYBOX", &RenderFlags::sky},
    {"mjRND_FOG", &RenderFlags::fog},
    {"mjRND_HAZE", &RenderFlags::haze},
    {"mjRND_DEPTH", &RenderFlags::depth_colors},
    {"mjRND_SEGMENT", &RenderFlags::segment_colors},
    {"mjRND_IDCOLOR", &RenderFlags::id_colors},
    {"mjRND_CULL_FACE", &RenderFlags::cull},
}};

float float_of(nb::handle owner, const char* name) { return float(nb::cast<double>(owner.attr(name))); }
int int_of(nb::handle owner, const char* name) { return nb::cast<int>(owner.attr(name)); }

constexpr std::array first_version_that_wraps_textures{3, 12};
constexpr std::array first_version_that_skips_point_lights{3, 12};

bool is_at_least(nb::handle module, const std::array<int, 2>& version) {
    const nb::object numbers = module.attr("mj_versionString")().attr("split")(".");
    const auto number = [&](int index) { return nb::cast<int>(nb::int_(nb::object(numbers[index]))); };
    return std::array{number(0), number(1)} >= version;
}

/// A scene may place the model in a room, where the cameras stand. This moves the eye into the model's space.
void undo_room_transform(nb::handle scene, mujoco::Eye& eye) {
    const glm::vec4 rotation = MujocoArray<glm::vec4>(scene, "rotate")[0];
    const glm::quat back = glm::conjugate(glm::quat(rotation[0], rotation[1], rotation[2], rotation[3]));
    eye.scale = float_of(scene, "scale");
    eye.position = back * (eye.position - MujocoArray<glm::vec3>(scene, "translate")[0]) / eye.scale;
    eye.forward = back * eye.forward;
    eye.up = back * eye.up;
    for (float* length : {&eye.left, &eye.right, &eye.bottom, &eye.top, &eye.near, &eye.far})
        *length /= eye.scale;
}

bool can_see(const mujoco::Eye& eye) {
    const glm::vec3 extent(eye.right - eye.left, eye.top - eye.bottom, eye.far - eye.near);
    return eye.near > 0 && extent.x > 0 && extent.y > 0 && extent.z > 0 &&
           is_finite_point(extent + eye.position + glm::normalize(eye.forward) + eye.up);
}

}  // namespace

SceneReader::SceneReader(nb::handle module, nb::handle model, nb::handle scene, const nb::dict& geoms,
                         const nb::dict& lights, const nb::dict& cameras)
    : model_(nb::borrow(model)),
      scene_(nb::borrow(scene)),
      quality_(model.attr("vis").attr("quality")),
      map_(model.attr("vis").attr("map")),
      global_(model.attr("vis").attr("global_")),
      statistics_(model.attr("stat")),
      fog_color_(model.attr("vis").attr("rgba"), "fog"),
      haze_color_(model.attr("vis").attr("rgba"), "haze"),
      frame_color_(scene, "framergb"),
      geoms_(module, model, scene, geoms),
      lights_{{lights, lights.contains("type") ? "type" : "directional"},
              {lights, "castshadow"},
              {lights, "pos"},
              {lights, "dir"},
              {lights, "ambient"},
              {lights, "diffuse"},
              {lights, "specular"},
              {lights, "attenuation"},
              {lights, "cutoff"},
              {lights, "exponent"}},
      spot_(mujoco_constant(module, "mjtLightType", "mjLIGHT_SPOT", 0)),
      directional_(mujoco_constant(module, "mjtLightType", "mjLIGHT_DIRECTIONAL", 1)),
      cameras_{{cameras, "pos"},
               {cameras, "forward"},
               {cameras, "up"},
               {cameras, "frustum_center"},
               {cameras, "frustum_width"},
               {cameras, "frustum_bottom"},
               {cameras, "frustum_top"},
               {cameras, "frustum_near"},
               {cameras, "frustum_far"},
               {cameras, "orthographic"}},
      wraps_textures_(is_at_least(module, first_version_that_wraps_textures)),
      skips_point_lights_(is_at_least(module, first_version_that_skips_point_lights)),
      flags_(scene, "flags") {
    if (cameras_.position.size() != 2) refuse_mujoco_array("camera");
    for (const auto& [name, member] : flag_names) {
        if (const int flag = mujoco_constant(module, "mjtRndFlag", name); flag >= 0)
            flag_members_.emplace_back(flag, member);
    }
}

mujoco::World SceneReader::read(int width, int height, LeftOut& left_out) const {
    mujoco::World world{.eye = eye(float(width) / float(height)), .visual = visual()};
    geoms_.read(world, left_out);
    if (!can_see(world.eye)) {
        // MuJoCo raises no error here, and one world that has blown up must not end a whole batch.
        // Before the first update there is neither a camera nor a geom, and nothing to warn of.
        if (!world.geoms.empty())
            left_out.insert(
                "a scene whose camera has no valid pose or frustum, as before the first mj_forward");
        return {.eye = {.near = world.visual.far / 2, .far = world.visual.far}, .flags = {.sky = false}};
    }
    world.lights = lights(world.eye, left_out);
    for (const auto& [flag, member] : flag_members_) world.flags.*member = flags_[flag] != 0;
    if (int_of(scene_, "stereo") != 0) left_out.insert("stereo pairs");
    return world;
}

mujoco::Eye SceneReader::eye(float aspect) const {
    // The scene has a camera for each of a viewer's eyes.
    const auto mean = [](const auto& field) { return (field[0] + field[1]) / 2.0f; };
    const float bottom = mean(cameras_.bottom), top = mean(cameras_.top);
    // Only a camera with intrinsics has a width of its own.
    const float half_width =
        mean(cameras_.half_width) != 0 ? mean(cameras_.half_width) : aspect * (top - bottom) / 2;
    mujoco::Eye eye{.position = mean(cameras_.position),
                    .forward = mean(cameras_.forward),
                    .up = mean(cameras_.up),
                    .left = mean(cameras_.center) - half_width,
                    .right = mean(cameras_.center) + half_width,
                    .bottom = bottom,
                    .top = top,
                    .near = mean(cameras_.near),
                    .far = mean(cameras_.far),
                    .is_orthographic = cameras_.is_orthographic[0] != 0};
    if (int_of(scene_, "enabletransform") != 0) undo_room_transform(scene_, eye);
    return eye;
}

std::vector<mujoco::GlLight> SceneReader::lights(const mujoco::Eye& eye, LeftOut& left_out) const {
    const int count = std::clamp(int_of(scene_, "nlight"), 0, lights_.type.size());
    std::vector<mujoco::GlLight> lights;
    lights.reserve(count);
    for (int i = 0; i < count; ++i) {
        const int type = lights_.type[i];
        const bool is_known = type == spot_ || type == directional_;
        if (!is_known && skips_point_lights_) {
            left_out.insert("point and image lights, as in MuJoCo");
            continue;
        }
        if (!is_known)
            left_out.insert("point and image lights, which shine from the camera instead, as in MuJoCo");
        lights.push_back({.is_spot = type == spot_,
                          .casts_shadow = is_known && lights_.casts_shadow[i] != 0,
                          .position = lights_.position[i],
                          .direction = is_known ? lights_.direction[i] : eye.forward,
                          .ambient = lights_.ambient[i],
                          .diffuse = lights_.diffuse[i],
                          .specular = lights_.specular[i],
                          .attenuation = lights_.attenuation[i],
                          .cutoff = lights_.cutoff[i],
                          .exponent = lights_.exponent[i]});
    }
    if (std::ssize(lights) > mujoco::max_gl_lights) left_out.insert("lights after the first 8, as in MuJoCo");
    return lights;
}

mujoco::Visual SceneReader::visual() const {
    constexpr int finest_tessellation = 512;
    const auto pieces = [&](const char* name, int least) {
        return std::clamp(int_of(quality_, name), least, finest_tessellation);
    };
    const float extent = float_of(statistics_, "extent");
    const int samples = int_of(quality_, "offsamples");
    return {.samples = samples <= 1   ? 1
                       : samples <= 4 ? 4
                                      : 8,
            .tessellation = {pieces("numslices", 3), pieces("numstacks", 2), pieces("numquads", 1)},
            .shadow_size = std::min(int_of(quality_, "shadowsize"), max_image_size),
            .shadow_clip = extent * float_of(map_, "shadowclip"),
            .shadow_scale = float_of(map_, "shadowscale"),
            .fog_start = extent * float_of(map_, "fogstart"),
            .fog_end = extent * float_of(map_, "fogend"),
            .fog_color = fog_color_[0],
            .haze = float_of(map_, "haze"),
            .haze_color = haze_color_[0],
            .line_width = float_of(global_, "linewidth"),
            .far = extent * float_of(map_, "zfar"),
            .wraps_textures = wraps_textures_,
            .frame_width = int_of(scene_, "framewidth"),
            .frame_color = frame_color_[0]};
}

}  // namespace tessera::python
