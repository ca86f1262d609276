// The C++ of version 0.1's manual, with its includes, as a program written then would have it. It must keep
// working. Usage: released_manual MODEL     (one with an animation clip)
#include <iostream>

#include <tessera/batch/frames.hpp>
#include <tessera/geometry/shapes.hpp>
#include <tessera/geometry/transform.hpp>
#include <tessera/image/compare.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/pipeline/pipeline.hpp>
#include <tessera/render/object_shader.hpp>
#include <tessera/render/pixel_picking.hpp>
#include <tessera/render/renderer.hpp>
#include <tessera/scene/baked_occlusion.hpp>
#include <tessera/scene/camera_controller.hpp>
#include <tessera/scene/framing.hpp>
#include <tessera/shaders/lighting.hpp>
#include <tessera/simd/print.hpp>

using namespace tessera;

namespace {

constexpr int width = 64;
constexpr int height = 48;

void require(bool holds, const char* what) {
    if (!holds) throw std::runtime_error(what);
}

bool differ(const Image& a, const Image& b) {
    return !std::ranges::equal(a.pixels<std::byte>(), b.pixels<std::byte>());
}

struct Stripes {
    struct Varyings {
        Vec3 normal;
        Vec2 uv;
    };
    static constexpr float max_displacement = 0;

    // NOLINTBEGIN(readability-convert-member-functions-to-static,modernize-use-nodiscard): as the manual has
    // them
    Vec3 vertex(const Vertex& in, Varyings& out) const {
        out = {in.world_normal(), in.uv()};
        return in.world_position();
    }
    Vec4 fragment(const Fragment<Varyings>& in) const {
        const Float light = max(dot(normalize(in->normal), Vec3(0, 1, 0)), 0.1f);
        return {select(fract(in->uv.x * 10) < 0.5f, Vec3(1, 0, 0), Vec3(1)) * light, 1};
    }
    // NOLINTEND(readability-convert-member-functions-to-static,modernize-use-nodiscard)
};

Vec3 shade_velvet(const Surface& surface, const Lighting& lighting) {
    const Float sheen = square(1 - saturate(dot(surface.normal, surface.to_eye())));
    const Vec3 direct = sum_over_lights(surface, lighting, [&](const LightSample& light) {
        return (surface.albedo + sheen) * light.n_dot_l;
    });
    return direct + glow_and_ambient(surface, lighting);
}

Scene torus_scene() {
    Scene scene;
    scene.width = width;
    scene.height = height;
    scene.objects.push_back({.model = make_model(Mesh(make_torus()))});
    scene.objects[0].material.set(&Material::albedo, {0.8f, 0.2f, 0.1f});
    scene.lights = {Light{.direction = {-1, -2, -1}, .shadow = ShadowSettings{}}};
    scene.camera = Camera{.position = glm::vec3(0, 3, 5), .target = glm::vec3(0)};
    return scene;
}

/// One renderer draws them all, so it has to follow the scene from one instruction set to another and back.
void own_code_in_scenes() {
    Renderer renderer;
    Scene scene = torus_scene();
    const Image plain = renderer.render(scene);

    scene.post_processes.emplace_back([](Pass& pass, const FrameTextures& frame) {
        pass.fill([&](const Pixel& pixel) {
            const Vec4 color = fetch(frame.color, pixel.x(), pixel.y());
            const Float distance = fetch(frame.depth, pixel.x(), pixel.y()).x;
            const Float clear = select(distance > 0, exp(-0.1f * distance), 0);
            return mix(Vec4(0.6f, 0.7f, 0.8f, 1), color, clear);
        });
    });
    require(differ(renderer.render(scene), plain), "the fog shows");
    scene.post_processes.clear();
    require(!differ(renderer.render(scene), plain), "the fog is gone");

    Object& object = scene.objects[0];
    object.material.set(&Material::model, shade_velvet);
    const Image velvet = renderer.render(scene);
    require(differ(velvet, plain), "the velvet shows");
    object.material.set(&Material::shader, object_shader(Stripes{}));
    const Image stripes = renderer.render(scene);
    require(differ(stripes, velvet), "the stripes show");
    object.material.set(&Material::shader,
                        object_shader([](const StagedBatch&, const Lighting&) { return Stripes{}; }));
    require(!differ(renderer.render(scene), stripes), "both kinds of object shader agree");

    const Stage stage(scene);
    CameraController controller(resolve_camera(scene, stage, width, height), stage.bounds(), height);
    controller.orbit({30, 10});
    scene.camera = controller.camera();
    const View view = view_of(resolve_camera(scene, stage, width, height), width, height);
    int picked = 0;
    for (int x = 0; x < width; ++x) {
        if (const auto pick = pick_pixel(stage, view, {width, height}, {x, height / 2}))
            picked += int{pick->placement->object == 0};
    }
    require(picked > 0, "the torus is picked");
}

void many_frames() {
    Scene scene = torus_scene();
    scene.shading = Shading::pbr;
    scene.baked_ao.emplace();
    bake_occlusion(scene);
    const std::array poses{make_transform({0, 0, 0}), make_transform({0, 0, 0}, {40, 0, 0})};
    std::array<Image, 2> frames;
    render_frames(
        scene, 2, [&](std::size_t index, Scene& posed) { posed.objects[0].transform = poses.at(index); },
        [&](Frame& frame) { frames.at(frame.index) = frame[Output::color]; },
        {.outputs = {{Output::color, PixelFormat::srgb8}, {Output::depth, PixelFormat::r32f}}});

    std::vector<std::byte> pixels(std::size_t{4} * width * height);
    scene.objects[0].transform = poses[1];
    Renderer().render(scene, {.color = {pixels.data(), width, height, PixelFormat::srgb8, 4 * width}});
    require(std::ranges::equal(pixels, frames[1].pixels<std::byte>()), "a frame is the scene in its pose");
}

void passes() {
    const Mesh mesh(make_sphere());
    const std::vector<glm::mat4> instances{glm::mat4(1)};
    Image image(width, height);
    Pass pass({.targets = {Target{image.view()}},
               .samples = 4,
               .view = {look_at({0, 2, 5}, {0, 0, 0}), perspective(40, 16.0f / 9, 0.1f)}});
    pass.draw(mesh, instances, Stripes{}, {.cull = Cull::back});
    pass.fill([](const Pixel&) { return Vec3(0, 0, 1); }, {.depth_test = DepthTest::closer_or_equal});
    pass.finish([](const Vec4& c) { return Vec4(c.rgb() / (c.rgb() + 1), c.w); });
    Pipeline pipeline;
    pipeline.run(pass);
    require(!pipeline.inspect(pass, width / 2, height / 2).empty(), "the sphere is drawn");
}

void posing(const char* file) {
    const std::shared_ptr<const Model> model = load_scene(file).objects[0].model;
    const Pose pose = pose_model(*model, find_clip(*model, model->clips.at(0).name), 0.25f);
    for (const PosedPart& part : pose.parts) {
        const Bounds box = part.mesh->bounds().transformed(part.transform);
        require(!box.empty(), "a posed part has bounds");
    }
    require(model->materials.at(0).model == Shading::pbr, "glTF materials are physically based");
}

}  // namespace

int main(int argc, char** argv) try {
    require(argc == 2, "name a model");
    own_code_in_scenes();
    many_frames();
    passes();
    posing(argv[1]);
} catch (const std::exception& error) {
    std::cerr << "failed: " << error.what() << '\n';
    return 1;
}
