#include <limits>
#include <random>

#include <glm/gtc/matrix_inverse.hpp>
#include <tbb/task_arena.h>

#include <tessera/geometry/transform.hpp>
#include <tessera/scene/pose.hpp>

#include "support/catch.hpp"

using namespace tessera;

namespace {

std::shared_ptr<Model> triangle_model() {
    return make_model(Mesh({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}));
}

class Dice {
public:
    float number(float low, float high) { return low + (high - low) * float(engine_() % 4096) / 4096; }
    glm::vec3 vector(float low, float high) {
        return glm::vec3{number(low, high), number(low, high), number(low, high)};
    }

private:
    std::mt19937 engine_{7};
};

constexpr int random_joints = 20;

/// Points with every attribute, two morph targets, and up to eight joints each.
std::shared_ptr<Model> random_character(std::size_t vertices) {
    Dice dice;
    MeshData data{.topology = Topology::points};
    std::vector<MorphTarget> targets(2);
    std::vector<std::vector<JointWeights>> sets(2, std::vector<JointWeights>(vertices));
    for (std::size_t vertex = 0; vertex < vertices; ++vertex) {
        data.positions.push_back(dice.vector(-1, 1));
        data.normals.push_back(glm::normalize(dice.vector(0.1f, 1)));
        data.tangents.emplace_back(glm::normalize(dice.vector(0.1f, 1)), vertex % 2 == 0 ? 1 : -1);
        targets[0].positions.push_back(dice.vector(-1, 1));
        targets[1].positions.push_back(dice.vector(-1, 1));
        targets[1].normals.push_back(dice.vector(0, 0.2f));
        targets[0].tangents.emplace_back(dice.vector(0, 0.2f), 0);
        const int pulls = 1 + int(vertex / 5 % 8);
        for (int i = 0; i < pulls; ++i) {
            sets[i / 4][vertex].joints[i % 4] = std::uint16_t(dice.number(0, random_joints));
            sets[i / 4][vertex].weights[i % 4] = 1 / float(pulls);
        }
    }
    auto model = make_model(Mesh(std::move(data)));
    model->parts[0].morph_targets = std::move(targets);
    model->parts[0].joint_weights = std::move(sets);
    model->nodes[0].morph_weights = {0.5f, -0.25f};
    model->nodes[0].skin = 0;
    model->skins.resize(1);
    for (int joint = 0; joint < random_joints; ++joint) {
        const std::array parts{dice.vector(-2, 2), dice.vector(-30, 30), dice.vector(0.5f, 2),
                               dice.vector(-1, 1)};
        model->skins[0].joints.push_back({model->nodes.size(), make_transform(parts[3])});
        model->nodes.emplace_back().matrix = make_transform(parts[0], parts[1], parts[2]);
    }
    return model;
}

glm::mat4 blended_joints(const Model& model, std::size_t vertex) {
    glm::mat4 sum(0);
    for (const std::vector<JointWeights>& set : model.parts[0].joint_weights) {
        for (int i = 0; i < 4; ++i) {
            const Joint& joint = model.skins[0].joints[set[vertex].joints[i]];
            sum += set[vertex].weights[i] * (glm::mat4(model.nodes[joint.node].matrix) * joint.inverse_bind);
        }
    }
    return sum;
}

}  // namespace

TEST_CASE("a clip moves a node and its children, and holds its last key") {
    const auto model = triangle_model();
    model->nodes.insert(model->nodes.begin(), Node{.scale = glm::vec3(2)});
    model->nodes[1].parent = 0;
    model->nodes[1].translation = {0, 1, 0};
    const auto keys = std::make_shared<Keyframes>(Keyframes{{0, 2}, {4, 0, 0, 8, 0, 0}});
    model->clips.push_back({"slide", {{0, NodeProperty::translation, keys}}});

    CHECK(model->clips[0].duration() == 2);
    CHECK(pose_model(*model).parts.at(0).transform[3] == glm::vec4(0, 2, 0, 1));
    CHECK(pose_model(*model, 0, 1).parts.at(0).transform[3] == glm::vec4(6, 2, 0, 1));
    CHECK(pose_model(*model, 0, 5).parts.at(0).transform[3] == glm::vec4(8, 2, 0, 1));
    CHECK(pose_model(*model, 0, 1).parts.at(0).mesh == &model->parts[0].mesh);
}

TEST_CASE("vertices are morphed and then skinned by the specification's formulas") {
    const std::size_t vertices = GENERATE(1, 15, 16, 17, 2500);
    const auto model = random_character(vertices);
    const Mesh& rest = model->parts[0].mesh;
    const std::vector<MorphTarget>& targets = model->parts[0].morph_targets;
    const Pose pose = pose_model(*model);
    const Mesh& posed = *pose.parts.at(0).mesh;

    float worst = 0;
    Bounds bounds;
    for (std::size_t i = 0; i < vertices; ++i) {
        const glm::mat4 skin = blended_joints(*model, i);
        const glm::vec4 position(
            rest.positions()[i] + 0.5f * targets[0].positions[i] - 0.25f * targets[1].positions[i], 1);
        const glm::vec3 normal = rest.normals()[i] - 0.25f * targets[1].normals[i];
        const glm::vec4 tangent = rest.tangents()[i] + 0.5f * targets[0].tangents[i];
        worst = std::max(
            {worst, glm::distance(posed.positions()[i], glm::vec3(skin * position)),
             glm::distance(posed.normals()[i],
                           glm::normalize(glm::inverseTranspose(glm::mat3(skin)) * normal)),
             glm::distance(posed.tangents()[i],
                           glm::vec4(glm::normalize(glm::mat3(skin) * glm::vec3(tangent)), tangent.w))});
        bounds.add(posed.positions()[i]);
    }
    CHECK(worst < 1e-5f);
    CHECK(posed.bounds() == bounds);
    CHECK(posed.indices().data() == rest.indices().data());
}

TEST_CASE("a pose does not depend on the number of threads") {
    const auto model = random_character(9000);
    const auto positions_with = [&](int threads) {
        const Pose pose = tbb::task_arena(threads).execute([&] { return pose_model(*model); });
        return std::vector(pose.parts.at(0).mesh->positions().begin(),
                           pose.parts.at(0).mesh->positions().end());
    };
    CHECK((positions_with(1) == positions_with(5)));
}

TEST_CASE("a reused pose keeps its memory, unless a copy still shows it") {
    const auto model = random_character(100);
    const auto positions_of = [](const Pose& pose) {
        const std::span positions = pose.parts.at(0).mesh->positions();
        return std::vector(positions.begin(), positions.end());
    };
    Pose pose = pose_model(*model);
    const glm::vec3* memory = pose.parts.at(0).mesh->positions().data();
    model->nodes[0].morph_weights = {1, 0};
    pose_model(*model, {}, 0, pose);
    CHECK(pose.parts.at(0).mesh->positions().data() == memory);
    const std::vector<glm::vec3> expected = positions_of(pose_model(*model));
    CHECK((positions_of(pose) == expected));

    const Pose copy = pose;
    model->nodes[0].morph_weights = {0, 1};
    pose_model(*model, {}, 0, pose);
    CHECK((positions_of(pose) == positions_of(pose_model(*model))));
    CHECK((positions_of(copy) == expected));
}

TEST_CASE("generated normals follow a morph, and colours stay in range") {
    const auto model = triangle_model();
    model->parts[0].mesh.set_colors(std::vector(3, glm::vec4(0.5f)));
    model->parts[0].mesh.set_uvs(std::vector(3, glm::vec2(1)));
    model->parts[0].morph_targets.push_back({.positions = {{0, 0, 0}, {0, 0, 0}, {0, -1, -1}},
                                             .uvs = std::vector(3, glm::vec2(2, 3)),
                                             .colors = std::vector(3, glm::vec4(1, -1, 0.25f, 0))});
    CHECK(pose_model(*model).deformed.empty());

    model->nodes[0].morph_weights = {1};
    const Pose pose = pose_model(*model);
    CHECK(pose.parts.at(0).mesh->normals()[0] == glm::vec3(0, 1, 0));
    CHECK(pose.parts.at(0).mesh->uvs()[0] == glm::vec2(3, 4));
    CHECK(pose.parts.at(0).mesh->colors()[0] == glm::vec4(1, 0, 0.75f, 0.5f));
}

TEST_CASE("a mirrored character keeps its front faces outside") {
    const auto model = triangle_model();
    model->parts[0].joint_weights = {std::vector(3, JointWeights{{}, {1, 0, 0, 0}})};
    model->skins = {{{{0}}}};
    model->nodes[0].skin = 0;
    model->nodes[0].scale = {1, 2, -1};
    const Pose pose = pose_model(*model);
    const PosedPart& part = pose.parts.at(0);
    CHECK(part.transform * glm::vec4(part.mesh->positions()[1], 1) == glm::vec4(1, 0, 0, 1));
    CHECK(part.transform * glm::vec4(part.mesh->positions()[2], 1) == glm::vec4(0, 2, 0, 1));
    CHECK(glm::determinant(part.transform) < 0);
    CHECK(glm::inverseTranspose(glm::mat3(part.transform)) * part.mesh->normals()[0] == glm::vec3(0, 0, -1));
}

TEST_CASE("a model that does not fit together is refused") {
    const auto model = random_character(40);
    std::string cause;
    SECTION("parent") {
        model->nodes[1].parent = 1;
        cause = "after its parent";
    }
    SECTION("part") {
        model->nodes[1].parts = {1};
        cause = "no part 1";
    }
    SECTION("material") {
        model->materials.clear();
        cause = "no material 0";
    }
    SECTION("skin") {
        model->skins.clear();
        cause = "no skin 0";
    }
    SECTION("joint's node") {
        model->nodes.pop_back();
        cause = "no node 20";
    }
    SECTION("vertex's joint") {
        model->parts[0].joint_weights[0][39].joints[0] = 60000;
        cause = "joint past";
    }
    SECTION("joint weights") {
        model->parts[0].joint_weights[1].pop_back();
        cause = "39 joint weights";
    }
    SECTION("morph target") {
        model->parts[0].morph_targets[1].normals.pop_back();
        cause = "39 deltas";
    }
    CHECK_THROWS_WITH(pose_model(*model), ContainsSubstring(cause));
}

TEST_CASE("a clip or time that does not exist is refused") {
    const auto model = triangle_model();
    model->clips = {{"Walk"}, {"Run"}};
    CHECK(find_clip(*model, "Run") == 1);
    CHECK_THROWS_WITH(find_clip(*model, "Fly"), ContainsSubstring("'Walk', 'Run'"));
    CHECK_THROWS_WITH(pose_model(*model, 2), ContainsSubstring("no animation clip 2"));
    CHECK_THROWS_WITH(pose_model(*model, 0, std::numeric_limits<float>::quiet_NaN()),
                      ContainsSubstring("not a number"));
}
