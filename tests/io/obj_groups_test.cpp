#include <tessera/render/renderer.hpp>
#include <tessera/scene/baked_occlusion.hpp>
#include <tessera/scene/counts.hpp>
#include <tessera/scene/stage.hpp>

#include "io/loading.hpp"

namespace tessera::test {
namespace {

/// Four triangles in a row, from x = -2 to 2.
const std::string row_of_groups =
    "v -2 -1 0\nv -1 -1 0\nv -1.5 2 0\nf -3 -2 -1\n"
    "o house\ng roof\nv -1 -1 0\nv 0 -1 0\nv -0.5 2 0\nf -3 -2 -1\n"
    "g front door # note\nv 0 -1 0\nv 1 -1 0\nv 0.5 2 0\nf -3 -2 -1\n"
    "g unused\ng roof\nv 1 -1 0\nv 2 -1 0\nv 1.5 2 0\nf -3 -2 -1\n";

struct Groups : Loading {
    Scene scene{.objects = {{.model = std::make_shared<Model>(load(row_of_groups))}}};
    Object& object = scene.objects[0];

    /// What the centre of each triangle's place shows, as 100 * id + triangle.
    std::vector<std::uint32_t> seen() {
        scene.width = 32;
        scene.height = 8;
        scene.camera =
            Camera{.position = glm::dvec3(0, 0, 5), .target = glm::dvec3(0), .lens = Orthographic{1}};
        Image ids(32, 8, PixelFormat::r32u);
        Image triangles(32, 8, PixelFormat::r32u);
        Renderer().render(scene, {.ids = ids.view(), .triangles = triangles.view()});
        std::vector<std::uint32_t> values;
        for (const int x : {4, 12, 20, 28})
            values.push_back(100 * ids.at<std::uint32_t>(x, 4) + triangles.at<std::uint32_t>(x, 4));
        return values;
    }
};

TEST_CASE_METHOD(Groups, "Objects and groups are named nodes, and are still drawn as one mesh") {
    const std::vector<Node>& nodes = object.model->nodes;
    REQUIRE(nodes.size() == 4);
    CHECK(nodes[find_node(*object.model, "front door")].parent == find_node(*object.model, "house"));
    CHECK(Stage(scene).batches().size() == 1);
    CHECK(seen() == std::vector<std::uint32_t>{101, 102, 103, 104});

    Stage apart(Submeshes::apart);
    apart.set(scene);
    REQUIRE(apart.batches().size() == 4);
    CHECK(nodes[apart.batches()[3].placements[0].node].name == "roof");
}

TEST_CASE_METHOD(Groups, "A group is hidden, given an id or moved alone, and triangles keep their numbers") {
    object.hidden_nodes = {std::uint32_t(find_node(*object.model, "roof"))};
    CHECK(seen() == std::vector<std::uint32_t>{101, 0, 103, 0});
    CHECK(count_scene(scene).triangles == 2);
    scene.baked_ao.emplace();
    bake_occlusion(scene);
    CHECK(object.model->parts[0].mesh.attribute<BakedOcclusion>().size() == 12);

    object.hidden_nodes.clear();
    object.node_ids = {{"house", 7}, {"front door", 8}};
    CHECK(seen() == std::vector<std::uint32_t>{101, 702, 803, 704});

    object.node_ids.clear();
    const auto edited = std::make_shared<Model>(*object.model);
    edited->nodes[find_node(*edited, "front door")].translation = {-2, 0, 1};
    object.model = edited;
    CHECK(seen() == std::vector<std::uint32_t>{103, 102, 0, 104});
}

}  // namespace
}  // namespace tessera::test
