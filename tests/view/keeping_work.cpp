// The viewer without its window: what edits, reloads and saving keep.
#include <algorithm>
#include <functional>
#include <string>
#include <thread>

#include <tessera/error.hpp>
#include <tessera/io/image_file.hpp>
#include <tessera/io/scene_file.hpp>
#include <tessera/scene/framing.hpp>

#include "support/catch.hpp"
#include "support/scratch_folder.hpp"
#include "view/session.hpp"

using namespace tessera;
using namespace tessera::view;

namespace {

const std::string left_part =
    "mtllib parts.mtl\nv -2 -1 0\nv 0 -1 0\nv -1 1 0\no left\nusemtl red\nf 1 2 3\n";
const std::string right_part = "v 2 -1 0\nv 1 1 0\no right\nusemtl blue\nf 2 4 5\n";
const std::string top_part = "o top\nusemtl red\nf 2 5 3\n";

/// A session in a folder of its own, with a model of two named parts.
struct Desk {
    test::ScratchFolder folder;
    Session session{app::SceneOptions()};
    Document& document = session.document;
    Scene& scene = document.scene;

    Desk() {
        document.size = {96, 64};
        folder.write("parts.mtl", "newmtl red\nKd 1 0 0\nnewmtl blue\nKd 0 0 1\n");
        folder.write("parts.obj", left_part + right_part);
    }

    void run_until(const std::function<bool()>& is_done) {
        while (!is_done()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(5));
            session.advance(0, false);
        }
    }
    void finish_loading() {
        run_until([&] { return session.files.loading() == nullptr; });
    }
    void open(const std::string& name) {
        session.files.open({folder / name});
        finish_loading();
        REQUIRE(session.files.file() == folder / name);
    }
    void write_scene(const std::string& keys, const std::string& object_keys = "") {
        folder.write("scene.json",
                     "{" + keys + R"("objects": [{)" + object_keys + R"("model": "parts.obj"}]})");
    }
    void open_scene(const std::string& keys) {
        write_scene(keys);
        open("scene.json");
    }
    /// Until the viewer has reloaded, or asks whether to.
    void notice_change() {
        const std::uint64_t before = document.content_version();
        run_until(
            [&] { return document.content_version() != before || session.prompt.dialog != Dialog::none; });
    }
    void end_edit() {
        document.edited(Edit::content);
        document.history.end_step(scene);
    }
    void set_exposure(float exposure) {
        scene.exposure = exposure;
        end_edit();
    }
    Scene saved_again() {
        session.files.save_as(folder / "saved.json");
        return load_scene(folder / "saved.json");
    }
    Image screenshot() {
        session.save_screenshot(folder / "shot.png");
        run_until([&] { return exists(folder / "shot.png"); });
        return load_image(folder / "shot.png");
    }
};

}  // namespace

TEST_CASE("A model that is exported again leaves the edits to a scene file, and their steps") {
    Desk desk;
    desk.open_scene("");
    desk.set_exposure(1);
    const bool is_saved = GENERATE(false, true);
    if (is_saved) desk.session.files.save();
    const std::weak_ptr old_model = desk.scene.objects[0].model;

    desk.folder.write("parts.obj", left_part + right_part + top_part);
    desk.notice_change();
    CHECK(desk.session.prompt.dialog == Dialog::none);
    CHECK(desk.document.counts().triangles == 3);
    CHECK(desk.scene.exposure == 1);
    CHECK(desk.document.history.is_modified() == !is_saved);
    CHECK(old_model.expired());

    desk.document.undo();
    CHECK(desk.scene.exposure == 0);
    CHECK(desk.document.counts().triangles == 3);
    CHECK_FALSE(desk.document.history.can_undo());
}

TEST_CASE("Images that a scene file names are reloaded under unsaved edits") {
    Desk desk;
    const auto write_image = [&](int width) { save_png(Image(width, width / 2), desk.folder / "image.png"); };
    write_image(8);
    desk.write_scene(R"("environment": "image.png", "background_image": "image.png",)",
                     R"("material": {"albedo_map": "image.png"},)");
    desk.open("scene.json");
    desk.set_exposure(1);
    const std::weak_ptr old_sky = desk.scene.environment.value().map;

    write_image(16);
    desk.notice_change();
    CHECK(desk.scene.exposure == 1);
    CHECK(desk.scene.background_image.texture->width() == 16);
    CHECK(desk.scene.objects[0].material.find(&Material::albedo_map)->texture->width() == 16);
    CHECK(old_sky.expired());
}

TEST_CASE("Undo brings back the work that a rewritten scene file replaced") {
    Desk desk;
    desk.open_scene("");
    desk.set_exposure(1);
    const bool is_saved = GENERATE(false, true);
    if (is_saved) desk.session.files.save();

    desk.write_scene(R"("exposure": 2,)");
    desk.notice_change();
    CHECK(desk.session.prompt.dialog == (is_saved ? Dialog::none : Dialog::discard_changes));
    desk.session.files.proceed();
    desk.finish_loading();
    CHECK(desk.scene.exposure == 2);

    // Reloads with no edit between them are one step.
    desk.write_scene(R"("exposure": 3.5,)");
    desk.notice_change();
    CHECK(desk.scene.exposure == 3.5f);
    CHECK_FALSE(desk.document.history.is_modified());
    desk.document.undo();
    CHECK(desk.scene.exposure == 1);
    CHECK(desk.document.history.is_modified());
}

TEST_CASE("The edits to a part outlast an export that lacks it") {
    Desk desk;
    desk.folder.write("parts.obj", left_part + right_part + top_part);
    desk.open("parts.obj");
    const std::vector<Node>& nodes = desk.scene.objects[0].model->nodes;
    const auto top = std::uint32_t(std::ranges::find(nodes, "top", &Node::name) - nodes.begin());
    Selection{.node = top}.set_visible(desk.scene, false);
    desk.scene.objects[0].materials["blue"].set(&Material::albedo, {0, 1, 0});
    desk.end_edit();
    const Image edited = render(desk.document.as_saved());

    desk.folder.write("parts.obj", left_part);
    desk.notice_change();
    CHECK(desk.document.counts().triangles == 1);
    save_scene(desk.document.as_saved(), desk.folder / "partial.json");
    CHECK_NOTHROW(load_scene(desk.folder / "partial.json"));

    desk.folder.write("parts.obj", left_part + right_part + top_part);
    desk.notice_change();
    CHECK(desk.document.counts().triangles == 2);
    CHECK(render(desk.document.as_saved()) == edited);
}

TEST_CASE("A file that has loaded waits for a dialog about the one on show") {
    Desk desk;
    desk.open_scene("");
    desk.session.files.open({desk.folder / "parts.obj"});
    desk.session.prompt = {Dialog::save_scene};
    int turns = 0;
    desk.run_until([&] { return ++turns == 40; });
    CHECK(desk.session.files.file() == desk.folder / "scene.json");
    desk.session.prompt = {};
    desk.finish_loading();
    CHECK(desk.session.files.file() == desk.folder / "parts.obj");
}

TEST_CASE("A scene file keeps its size and its lens, and a screenshot has both") {
    const std::string lens = GENERATE(
        as<std::string>(), R"("fov_y": 50)", R"("fov_y": 50, "distortion": [0.2, 0.1, 0, 0])",
        R"("intrinsics": {"fx": 50, "fy": 60, "cx": 15, "cy": 35})", R"("fov_y": 200, "fisheye": true)");
    Desk desk;
    desk.open_scene(R"("size": [40, 60], "camera": {"position": [0, 0, 4], "target": [0, 0, 0], )" + lens +
                    "},");
    const Scene original = load_scene(desk.folder / "scene.json");
    CHECK(render(desk.document.as_saved()) == render(original));

    desk.document.camera.orbit({20, 10});
    desk.document.camera.set_orthographic(true);
    CHECK_FALSE(desk.document.saved_camera().distortion);
    desk.document.camera.set_orthographic(false);
    const Scene saved = desk.saved_again();
    CHECK(glm::ivec2(saved.width, saved.height) == glm::ivec2(40, 60));
    CHECK(saved.camera.value().lens == original.camera.value().lens);
    CHECK(saved.camera.value().distortion == original.camera.value().distortion);
    CHECK(saved.camera.value().position != original.camera.value().position);
    CHECK(desk.screenshot() == render(saved));
}

TEST_CASE("A save that fails leaves the edits unsaved, and the viewer open") {
    Desk desk;
    desk.open("parts.obj");
    desk.set_exposure(1);
    desk.session.quit();
    CHECK_THROWS_AS(desk.session.files.save_as(desk.folder / "parts.obj/scene.json"), Error);
    CHECK(desk.document.history.is_modified());
    CHECK_FALSE(desk.session.has_quit());

    const std::filesystem::path current = std::filesystem::current_path();
    std::filesystem::current_path(desk.folder.path());
    desk.session.rescue_edits();
    std::filesystem::current_path(current);
    CHECK(load_scene(desk.folder / "parts-1.json").exposure == 1);
}

TEST_CASE("A scene whose last object or instance was removed opens again") {
    Desk desk;
    desk.write_scene("", GENERATE("", R"("instances": [{}],)"));
    desk.open("scene.json");
    desk.document.select(Selection{0, desk.scene.objects[0].instances ? std::optional(0U) : std::nullopt});
    desk.document.remove_selection();
    CHECK(count_scene(desk.saved_again()).triangles == 0);
}

TEST_CASE("The automatic lights that are listed are the ones that get edited, and look the same") {
    Desk desk;
    const std::string keys =
        GENERATE(as<std::string>(), "", R"("quality": "photo", "photo": {"max_samples": 4},)",
                 R"("lighting_camera": {"position": [4, 0, 0], "target": [0, 0, 0]},)");
    desk.open_scene(R"("size": [32, 32],)" + keys);
    const Image before = render(desk.document.as_saved());
    const ToneMapping tone_mapping = resolve_tone_mapping(desk.scene, desk.document.stage());
    const std::vector<Light> listed = desk.document.editable_lights();
    CHECK(listed == desk.document.own_lights());
    CHECK(resolve_tone_mapping(desk.scene, desk.document.stage()) == tone_mapping);
    if (desk.scene.quality == Quality::fast) CHECK(render(desk.document.as_saved()) == before);
}

TEST_CASE("Undoing a change of axis stands an STL file up again") {
    Desk desk;
    desk.folder.write("part.stl",
                      "solid\nfacet normal 0 -1 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 0 1\n"
                      "endloop\nendfacet\nendsolid\n");
    desk.open("part.stl");
    const Camera first = desk.document.camera.camera();
    desk.session.files.set_up_axis(UpAxis::y);
    desk.finish_loading();
    CHECK(desk.document.up_axis() == UpAxis::y);
    desk.document.undo();
    CHECK(desk.document.up_axis() == UpAxis::z);
    CHECK(desk.document.camera.camera() == first);
}

TEST_CASE("An added scene is turned upright, with or without instances") {
    Desk desk;
    desk.open("parts.obj");
    desk.write_scene(R"("up": "z",)", GENERATE("", R"("instances": [{}],)"));
    desk.session.files.add(desk.folder / "scene.json");
    desk.finish_loading();
    CHECK(glm::distance(desk.document.selection_extent().size(), glm::dvec3(4, 0, 2)) < 1e-5);
}
