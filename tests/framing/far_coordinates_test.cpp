#include <tessera/batch/sequence.hpp>
#include <tessera/io/camera_file.hpp>
#include <tessera/render/pixel_picking.hpp>

#include "framing/pictures.hpp"

namespace tessera::testing {
namespace {

constexpr glm::dvec3 site(500'025.37, 112.5, 5'000'000.81);

/// Everything that has a place in the world, around a point.
Scene furnished_scene(Object subject, const glm::dvec3& place) {
    subject.material.set(&Material::reflection, 0.5f);
    Scene scene = small_scene({std::move(subject)});
    scene.camera = {.position = place + glm::dvec3(2.37, 2.11, 4.43),
                    .target = place + glm::dvec3(0.13, 0, 0)};
    scene.lights = {{.type = LightType::spot,
                     .position = place + glm::dvec3(1.21, 4.4, 0.3),
                     .cone = CutoffCone{40, 50},
                     .shadow = ShadowSettings{.size = 128}}};
    scene.ground = {.height = place.y - 1.3};
    scene.background = glm::vec4(1);
    scene.probes = {
        {.position = place + glm::dvec3(0, 1.7, 0), .size = 4, .box = WorldBounds{place - 3.3, place + 3.3}}};
    return scene;
}

Object ring_at(const glm::dvec3& place, int how) {
    const auto model = make_model(Mesh(make_torus(1, 0.3f, 16)));
    Object ring{.model = model};
    if (how == 0) model->origin = place;
    if (how == 1) ring.transform = make_transform(place);
    if (how == 2) ring.instances = {{make_transform(place)}};
    if (how == 3) model->nodes[0].translation = place;
    if (how == 4) {
        // Skinned to an animated joint under a far root.
        model->nodes.push_back({.translation = place});
        model->nodes.push_back({.parent = 1});
        model->nodes[0].skin = 0;
        model->skins = {{{{2}}}};
        model->parts[0].joint_weights = {
            std::vector(model->parts[0].mesh.vertex_count(), JointWeights{{}, {1, 0, 0, 0}})};
        const auto keys = std::make_shared<Keyframes>(Keyframes{{0, 1}, {-0.3f, 0, 0, 0.3f, 0, 0}});
        model->clips = {{"slide", {{2, NodeProperty::translation, keys}}}};
        ring.time = 0.5f;
    }
    return ring;
}

TEST_CASE("a far scene draws, measures and picks as it does at the origin") {
    const int how = GENERATE(0, 1, 2, 3, 4);
    CAPTURE(how);
    Scene near = furnished_scene(ring_at(glm::dvec3(0), how), glm::dvec3(0));
    Scene far = furnished_scene(ring_at(site, how), site);
    CHECK(pixels_apart(render(far), render(near)) < 4);
    CHECK(glm::distance(scene_bounds(far).min, scene_bounds(near).min + site) < 1e-5);

    const auto picked = [](const Scene& scene) {
        const Stage stage(scene);
        return pick_pixel(stage, view_of(resolve_camera(scene, stage, 96, 64), 96, 64), {96, 64}, {46, 38})
            .value()
            .position;
    };
    CHECK(glm::distance(picked(far), picked(near) + site) < 1e-4);

    near.camera = far.camera = std::nullopt;
    CHECK(pixels_apart(render(far), render(near)) < 4);
}

TEST_CASE("a close view is exact in a scene that spans the world") {
    Scene near = furnished_scene(ring_at(glm::dvec3(0), 1), glm::dvec3(0));
    Scene far = furnished_scene(ring_at(site, 1), site);
    far.objects.push_back(ring_at(-site, 1));
    CHECK(pixels_of(far, 1) == Approx(pixels_of(near, 1)).margin(2));
}

TEST_CASE("saved scenes and cameras keep survey coordinates") {
    test::ScratchFolder folder;
    Scene scene = load_scene(folder.write("site.obj", cube_obj(site)));
    set_scene_key(scene, "size", "64,48");
    set_scene_key(scene, "camera.position", "500050.37,127.5,4999970.81");
    const Image picture = render(scene);
    CHECK(pixels_of(scene, 1) > 100);

    save_scene(scene, folder / "saved.json");
    CHECK(load_scene(folder / "saved.json").camera->position == glm::dvec3(500050.37, 127.5, 4999970.81));
    CHECK(render(load_scene(folder / "saved.json")) == picture);

    Sequence sequence;
    const auto cameras = folder.write("camera.json", describe_camera(resolve_camera(scene, 64, 48), 64, 48));
    const CameraList list = load_camera_list(cameras);
    sequence.cameras = list.cameras;
    sequence.sizes = list.sizes;
    Scene bare = load_scene(folder / "site.obj");
    play(sequence, bare)(0, bare);
    CHECK(render(bare) == picture);
}

TEST_CASE("files that give recentred coordinates for a survey model still draw it") {
    test::ScratchFolder folder;
    folder.write("site.obj", cube_obj(site));
    folder.write("near.obj", cube_obj(glm::dvec3(0)));
    const std::string keys =
        GENERATE(R"("camera": {"position": [25, 15, -30], "target": [0, 0, 0]})",
                 R"("lights": [{"type": "point", "position": [0, 9, 9], "intensity": 9}])",
                 R"("ground": {"height": -6})");
    const auto scene_of = [&](const std::string& model) {
        return parse_scene(R"({"size": [64, 48], "objects": [{"rotate": [0, 20, 0], "model": ")" + model +
                               "\"}], " + keys + "}",
                           folder.path());
    };
    const Image expected = render(scene_of("near.obj"));
    CHECK(pixels_apart(render(scene_of("site.obj")), expected) == 0);
    save_scene(scene_of("site.obj"), folder / "saved.json");
    CHECK(pixels_apart(render(load_scene(folder / "saved.json")), expected) == 0);

    Scene bare = load_scene(folder / "site.obj");
    play({.cameras = {{.position = glm::vec3(25, 15, -30), .target = glm::vec3(0)}}}, bare)(0, bare);
    CHECK(glm::distance(bare.camera->position.value(), site + glm::dvec3(25, 15, -30)) < 1e-6);
}

TEST_CASE("a scanner's points at the origin do not coarsen a survey") {
    test::ScratchFolder folder;
    const auto picture = [&](int misses) {
        std::string text = "ply\nformat ascii 1.0\nelement vertex " + std::to_string(400 + misses) +
                           "\nproperty double x\nproperty double y\nproperty double z\n"
                           "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n";
        for (int i = 0; i < 400 + misses; ++i) {
            const glm::dvec3 p = i < 400 ? site + glm::dvec3(i % 20, i % 7, i % 23) * 0.13 : glm::dvec3(0);
            text +=
                std::to_string(p.x) + " " + std::to_string(p.y) + " " + std::to_string(p.z) + " 255 99 0\n";
        }
        Scene scene = small_scene(load_scene(folder.write("scan.ply", text)).objects);
        CHECK((scene_bounds(scene).min.z < 1) == (misses > 0));
        return render(scene);
    };
    CHECK(pixels_apart(picture(3), picture(0)) < 4);
}

TEST_CASE("a collapsed face at the origin does not coarsen a surveyed mesh") {
    test::ScratchFolder folder;
    std::string text;
    for (int i = 0; i < 300; ++i) {
        const glm::dvec3 p = site + glm::dvec3(i % 20, i % 7, i % 23) * 0.13;
        text += "v " + std::to_string(p.x) + " " + std::to_string(p.y) + " " + std::to_string(p.z) + "\n";
        if (i % 3 == 2) text += "f -3 -2 -1\n";
    }
    const auto picture = [&](const std::string& obj) {
        return render(small_scene(load_scene(folder.write("site.obj", obj)).objects));
    };
    CHECK(pixels_apart(picture(text + "v 0 0 0\nv 0 0 0\nv 0 0 0\nf -3 -2 -1\n"), picture(text)) < 4);
}

}  // namespace
}  // namespace tessera::testing
