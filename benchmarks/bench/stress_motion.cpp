// Scenes whose vertices move in every frame.
#include <algorithm>

#include <glm/geometric.hpp>

#include <tessera/simd/portable_math.hpp>

#include "props.hpp"
#include "stress.hpp"

namespace tessera::bench::stress {
namespace {

constexpr int tentacle_joints = 16;
constexpr float bone_length = 0.15f;

/// A cubic B-spline along the chain, so that four joints pull on each vertex.
JointWeights weights_at(float height) {
    const float along = height / bone_length;
    const float t = glm::fract(along);
    const float s = 1 - t;
    JointWeights pull{
        .weights = glm::vec4(s * s * s, 4 + t * t * (3 * t - 6), 4 + s * s * (3 * s - 6), t * t * t) / 6.0f};
    for (int i = 0; i < 4; ++i)
        pull.joints[i] = std::uint16_t(std::clamp(int(along) + i - 1, 0, tentacle_joints - 1));
    return pull;
}

std::shared_ptr<const Keyframes> sway(int joint) {
    Keyframes keys;
    for (int key = 0; key <= 12; ++key) {
        const float half_angle = 7 * portable::sin_degrees(float(30 * key + 35 * joint));
        keys.times.push_back(float(key) / 6);
        keys.values.insert(keys.values.end(),
                           {0, 0, portable::sin_degrees(half_angle), portable::cos_degrees(half_angle)});
    }
    return std::make_shared<const Keyframes>(std::move(keys));
}

/// 3,072 triangles on a chain of joints.
std::shared_ptr<const Model> tentacle() {
    constexpr float length = bone_length * tentacle_joints;
    MeshData shape = props::make_tube(0.3f, length, 24, 64);
    std::vector<JointWeights> weights;
    for (glm::vec3& p : shape.positions) {
        p *= glm::vec3(1 - p.y / length, 1, 1 - p.y / length);
        weights.push_back(weights_at(p.y));
    }
    const std::shared_ptr<Model> model =
        make_model(Mesh(std::move(shape)), props::glossy({0.7f, 0.25f, 0.4f}));
    model->parts[0].joint_weights = {weights};
    model->nodes[0].skin = 0;
    Skin& skin = model->skins.emplace_back();
    Clip& clip = model->clips.emplace_back();
    for (int joint = 0; joint < tentacle_joints; ++joint) {
        const std::size_t node = model->nodes.size();
        model->nodes.push_back({.parent = node - 1, .translation = {0, joint > 0 ? bone_length : 0, 0}});
        skin.joints.push_back({node, make_transform({0, -bone_length * float(joint), 0})});
        clip.channels.push_back({node, NodeProperty::rotation, sway(joint)});
    }
    return model;
}

MeshData waves(float phase) {
    return make_surface(320, 320, [&](glm::vec2 uv) {
        const glm::vec2 p = (uv - 0.5f) * 20.0f;
        const glm::vec2 angle(2 * p.x + p.y + phase, 3 * p.y - p.x - phase);
        const glm::vec2 slope = 0.12f * glm::vec2(portable::cos(angle.x), portable::cos(angle.y));
        return SurfacePoint{{p.x, 0.12f * (portable::sin(angle.x) + portable::sin(angle.y)), p.y},
                            glm::normalize(glm::vec3(slope.y - 2 * slope.x, 1, -slope.x - 3 * slope.y))};
    });
}

}  // namespace

/// 196 skinned figures with shadows, each at its own moment. Every frame poses them anew.
Scene skinned_crowd() {
    constexpr int side = 14;
    Scene scene = props::sunlit({2, 9, 17}, {0, 0, 1}, props::Shadows::yes);
    scene.objects = {props::tiled_floor(26)};
    props::Dice dice;
    const std::shared_ptr<const Model> model = tentacle();
    for (int i = 0; i < side * side; ++i) {
        scene.objects.push_back(
            {.model = model,
             .transform = make_transform(props::grid_place(i, side) * 1.5f, {0, dice.between(0, 360), 0}),
             .cull = Cull::back,
             .time = dice.between(0, 2)});
    }
    return scene;
}

/// 205,000 triangles that arrive as new arrays in each frame. The simulation itself is done beforehand.
Workload rebuilt_mesh() {
    Workload work = props::sunlit({0, 7, 12}, {0, -1, 1}, props::Shadows::no);
    const std::shared_ptr<Model> water =
        make_model(Mesh(waves(0), MeshUse::one_frame), props::glossy({0.1f, 0.35f, 0.6f}));
    work.scene.objects = {{.model = water, .cull = Cull::back}};
    work.animate = [water, steps = std::array{waves(0), waves(1), waves(2)}](Scene& /*scene*/, int frame) {
        water->parts[0].mesh.assign(steps[frame % steps.size()], MeshUse::one_frame);
    };
    return work;
}

}  // namespace tessera::bench::stress
