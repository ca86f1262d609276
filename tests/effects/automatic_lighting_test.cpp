#include <tessera/image/compare.hpp>
#include <tessera/scene/framing.hpp>

#include "effects/effect_scenes.hpp"

namespace tessera::test {
namespace {

constexpr float lux = 1 / std::numbers::pi_v<float>;

Material white_in(Shading shading) { return {.model = shading, .albedo = glm::vec3(1), .roughness = 1}; }

/// A white box of size 1 whose model brings a light.
Scene box_lit_by_its_own(const Light& light) {
    const std::shared_ptr<Model> model = make_model(Mesh(make_box(glm::vec3(1))), white_in(Shading::pbr));
    model->nodes[0].light = light;
    return {.objects = {{.model = model}}, .width = 32, .height = 32};
}

Light sun_of(float illuminance) { return {.intensity = illuminance * lux}; }

Light lamp_of(float candela, float height) {
    return {.type = LightType::point,
            .intensity = candela * lux,
            .position = {0, height, 0},
            .falloff = InverseSquare{}};
}

/// What the only light delivers to the middle of the box's top.
double level_on_top(const Scene& scene) {
    const Light light = resolve_lights(scene).at(0);
    const double distance = light.type == LightType::point ? light.position.y - 0.5 : 1;
    return light.intensity / (distance * distance);
}

/// The green level of the picture at a point of the world.
int green_at(const Scene& scene, const glm::vec3& point) {
    const Camera camera = resolve_camera(scene, scene.width, scene.height);
    const View view = view_of(camera, scene.width, scene.height);
    const glm::vec4 clip = view.view_to_clip * view.world_to_view * glm::vec4(point, 1);
    return render(scene)
        .at(int((clip.x / clip.w + 1) * float(scene.width) / 2),
            int((1 - clip.y / clip.w) * float(scene.height) / 2))
        .g;
}

}  // namespace

TEST_CASE("a model's lights in physical units are scaled to suit the picture") {
    for (const Light& light :
         {sun_of(683), sun_of(1e5f), sun_of(1e-3f), lamp_of(54000, 7), lamp_of(0.01f, 7)}) {
        Scene scene = box_lit_by_its_own(light);
        CAPTURE(light.intensity);
        CHECK(level_on_top(scene) == Approx(0.65));
        const int top = green_at(scene, {0, 0.5f, 0});
        CHECK((top > 200 && top < 250));

        Scene exposed = scene;
        exposed.exposure = -7;
        CHECK(resolve_lights(exposed).at(0).intensity == light.intensity);
        scene.lights.emplace();
        CHECK(resolve_lights(scene).at(0).intensity == light.intensity);
    }
}

TEST_CASE("a model's modest lights stay as they are") {
    for (const Light& light : {sun_of(3), sun_of(0.5f), lamp_of(80, 7), lamp_of(180, 1.7f), sun_of(0)})
        CHECK(resolve_lights(box_lit_by_its_own(light)).at(0).intensity == light.intensity);
}

TEST_CASE("without its own lights, a model gets the automatic ones") {
    Scene scene = box_lit_by_its_own(sun_of(683));
    scene.model_lights = false;
    Scene plain = scene;
    plain.objects = {shape(make_box(glm::vec3(1)), white_in(Shading::pbr))};
    CHECK(render(scene) == render(plain));
    scene.lights.emplace();
    CHECK(resolve_lights(scene).empty());
}

TEST_CASE("fixing a scene's lighting does not change its picture") {
    Scene scene = box_lit_by_its_own(sun_of(GENERATE(3.0f, 683.0f)));
    scene.model_lights = GENERATE(true, false);
    scene.shading = GENERATE(Shading::pbr, Shading::blinn_phong);
    scene.ground.emplace();
    if (GENERATE(false, true)) scene.environment = {.intensity = 1.5f};
    const Image before = render(scene);
    fix_lighting(scene, Stage(scene));
    CHECK(scene.lights.has_value());
    CHECK(render(scene) == before);
}

TEST_CASE("fixing a scene's lighting keeps a photo's tone mapping, and lights that stand still") {
    Scene scene = box_lit_by_its_own(sun_of(3));
    scene.model_lights = false;
    scene.shading = Shading::blinn_phong;
    scene.lighting_camera = Camera{.position = glm::dvec3(4, 1, 0), .target = glm::dvec3(0)};
    Scene photo = scene;
    photo.quality = Quality::photo;
    fix_lighting(photo, Stage(photo));
    CHECK(resolve_tone_mapping(photo, Stage(photo)) == ToneMapping::neutral);
    CHECK(photo.lights->at(0).shadow.value().disc_radius > 0);

    const Image before = render(scene);
    fix_lighting(scene, Stage(scene));
    CHECK(compare_images(render(scene), before).psnr > 50);
}

TEST_CASE("naming the studio, or showing it as the sky, does not change the light") {
    Scene scene = box_lit_by_its_own(sun_of(683));
    scene.model_lights = GENERATE(true, false);
    const Image unnamed = render(scene);
    scene.environment.emplace();
    CHECK(render(scene) == unnamed);
    scene.environment->sky = true;
    CHECK(render(scene).at(12, 16) == unnamed.at(12, 16));
    scene.lights.emplace();
    CHECK(resolve_environment(scene, Stage(scene)).value().intensity == 1);
}

TEST_CASE("the three faces of a white box all differ, and none burns out") {
    Scene scene{.width = 48, .height = 48};
    scene.objects = {shape(make_box(glm::vec3(1)), white_in(GENERATE(Shading::pbr, Shading::blinn_phong)))};
    const int top = green_at(scene, {0, 0.5f, 0});
    const int front = green_at(scene, {0, 0, 0.5f});
    const int side = green_at(scene, {0.5f, 0, 0});
    CHECK(top < 250);
    CHECK(top - front > 12);
    CHECK(front - side > 40);
    CHECK(side > 90);
}

TEST_CASE("the ground's shadow is soft and grey under every automatic light") {
    Scene scene{
        .background = glm::vec4(0), .width = 96, .height = 96, .samples = 1, .ground = Ground{.contact = 0}};
    scene.camera = {.position = glm::vec3(0, 5, 3), .target = glm::vec3(0)};
    scene.objects = {shape(make_box(glm::vec3(1)), white_in(GENERATE(Shading::pbr, Shading::blinn_phong)))};
    if (GENERATE(false, true))
        scene.environment = {.map = panorama_of([](const glm::dvec3&) { return glm::dvec3(0.5); }, 16),
                             .sky = false};
    const Image image = light_of(scene);
    Scene bare = scene;
    bare.ground.reset();
    const Image box = light_of(bare);
    std::vector<float> shadow;
    for (std::size_t i = 0; i < image.pixels<glm::vec4>().size(); ++i) {
        const float alpha = image.pixels<glm::vec4>()[i].a;
        if (alpha > 0 && box.pixels<glm::vec4>()[i].a == 0) shadow.push_back(alpha);
    }
    REQUIRE(shadow.size() > 50);
    const float darkest = std::ranges::max(shadow);
    CHECK((darkest > 0.2f && darkest < 0.7f));
    CHECK(std::ranges::count_if(shadow, [&](float alpha) { return alpha < 0.9f * darkest; }) > 30);
}

TEST_CASE("the ground and the environment turn with the axis that is up") {
    Scene scene{.width = 48, .height = 48, .ground = Ground{}};
    scene.objects = {shape(make_sphere(), {.model = Shading::pbr, .metallic = 0.5f})};
    scene.camera = {.position = glm::vec3(2, 3, 5), .target = glm::vec3(0)};
    const Image y_up = render(scene);
    scene.up = UpAxis::z;
    scene.objects[0].transform = make_transform({}, {90, 0, 0});
    scene.camera = {.position = glm::vec3(2, -5, 3), .target = glm::vec3(0), .up = {0, 0, 1}};
    const Image z_up = render(scene);
    // The shadow's filter is turned at random.
    CHECK(std::ranges::equal(z_up.pixels<std::uint8_t>(), y_up.pixels<std::uint8_t>(),
                             [](int a, int b) { return std::abs(a - b) <= 12; }));
}

TEST_CASE("a bare point cloud dims with distance, unless the scene chooses its light") {
    MeshData cloud{.topology = Topology::points};
    for (int i = 0; i < 400; ++i) cloud.positions.emplace_back(float(i - 200) / 200, 0, float(i) / -200);
    cloud.positions.emplace_back(0, 0.9f, -500);
    Scene scene{.objects = {shape(cloud)}, .width = 32, .height = 32, .samples = 1};
    scene.camera = {.position = glm::vec3(0, 0, 5), .target = glm::vec3(0), .lens = Orthographic{2}};
    const auto level = [&](int x) { return render(scene).at(x, 16).g; };
    CHECK(level(2) > level(15) + 40);
    CHECK(level(15) > level(29) + 15);
    scene.lights.emplace();
    CHECK(level(2) == level(29));
}

TEST_CASE("a model of any scale gives the same picture") {
    const bool by_vertices = GENERATE(false, true);
    const Material bumpy{.model = Shading::pbr, .normal_map = flat_map({0.7f, 0.4f, 0.9f, 1})};
    const auto picture_at = [&](float scale) {
        MeshData mesh = make_sphere();
        mesh.tangents.clear();
        for (glm::vec3& position : mesh.positions) position *= by_vertices ? scale : 1;
        Scene scene{
            .objects = {shape(mesh, bumpy)}, .width = 32, .height = 32, .ground = Ground{}, .ssao = Ssao{}};
        scene.objects[0].transform = make_transform({}, {}, glm::vec3(by_vertices ? 1 : scale));
        scene.lights = {{.direction = {1, -1, 0}, .shadow = ShadowSettings{128}},
                        {.type = LightType::point,
                         .position = glm::vec3(0, 0, 2 * scale),
                         .falloff = PowerFalloff{8 * scale}}};
        return light_of(scene);
    };
    const Image expected = picture_at(1);
    for (const float scale : {0x1p-36f, 0x1p42f}) {
        const Image image = picture_at(scale);
        double worst = 0;
        for (std::size_t i = 0; i < image.pixels<glm::vec4>().size(); ++i)
            worst = std::max(
                worst, largest_difference(image.pixels<glm::vec4>()[i], expected.pixels<glm::vec4>()[i]));
        CAPTURE(scale, by_vertices);
        CHECK(worst < 0.004);
    }
}

}  // namespace tessera::test
