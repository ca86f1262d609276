"""Adding and moving, measuring, the section plane, photos, and what a model brings."""

import base64
import json
import struct
from pathlib import Path

import numpy as np
from desktop import PANEL_WIDTH, wait_for
from window_case import (
    HEIGHT,
    ON_GREEN,
    ON_RED,
    ORANGE,
    QUAD,
    SCENE,
    WIDTH,
    WindowCase,
    count_near,
    read_picture,
    render,
)

# From the panel's corner.
SECTION_SLIDER, POINT_SIZE_SLIDER = (250, 225), (300, 370)
CAMERA_LIST, SECOND_CAMERA = (200, 163), (200, 211)
MORPH_SLIDER, HIDDEN_NODE_BOX = (300, 379), (48, 394)
MATERIAL_TAB, CLEARCOAT_SLIDER, NEXT_SLIDER = (100, 167), (280, 361), (280, 390)
WARNING_TEXT = (245, 205, 110)


def write_gltf(name: str, nodes: list[dict], **more: object) -> None:
    """Its one mesh is a triangle, with a morph target that lifts the last corner."""
    data = struct.pack("18f", -1, 0, 0, 1, 0, 0, 0, 1, 0, *[0] * 7, 1, 0)
    Path(name).write_text(
        json.dumps(
            {
                "asset": {"version": "2.0"},
                "buffers": [
                    {
                        "byteLength": 72,
                        "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode(),
                    }
                ],
                "bufferViews": [{"buffer": 0, "byteLength": 72}],
                "accessors": [
                    {"bufferView": 0, "byteOffset": offset, "componentType": 5126, "count": 3, "type": "VEC3"}
                    for offset in (0, 36)
                ],
                "meshes": [
                    {
                        "primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}],
                        "extras": {"targetNames": ["Taller"]},
                    },
                    {"primitives": [{"attributes": {"POSITION": 0}}]},
                ],
                "nodes": nodes,
                "scenes": [{"nodes": list(range(len(nodes)))}],
                **more,
            }
        )
    )


class ToolsTest(WindowCase):
    def check_that_the_saved_scene_renders_the_screenshot(self) -> dict:
        scene = self.saved_scene()
        self.viewer.press("F12")
        screenshot = Path(f"saved{self.saves}-1.png")
        wait_for("the screenshot", screenshot.exists)
        self.assertEqual(screenshot.read_bytes(), render(f"saved{self.saves}.json").read_bytes())
        return scene

    def test_an_added_model_is_moved_by_its_handle_and_removed(self) -> None:
        viewer = self.start("scene.json")
        viewer.choose_file("ctrl+i", "quad.obj")
        viewer.wait_for_title("*scene.json: quad")
        viewer.drag((360, 240), (420, 200))
        viewer.drag((360, 240), (330, 180))
        scene = self.check_that_the_saved_scene_renders_the_screenshot()
        # The first drag goes from x = 1 to the X axis's nearest point to the ray through (2, 2/3, 0).
        along_x = 2 / (1 + 1 / 36) - 1
        np.testing.assert_allclose(scene["objects"][3]["translate"], [along_x - 0.5, 1, 0], atol=0.02)
        viewer.press("ctrl+z")
        np.testing.assert_allclose(self.saved_scene()["objects"][3]["translate"], [along_x, 0, 0], atol=0.02)
        viewer.press("Delete")
        self.assertEqual([each["name"] for each in self.saved_scene()["objects"]], ["red", "green", "wall"])

    def test_the_ruler_snaps_to_corners_and_no_tool_is_in_a_screenshot(self) -> None:
        viewer = self.start("scene.json")
        plain = read_picture(render("scene.json"))

        def figure_between(first: tuple[int, int], second: tuple[int, int]) -> np.ndarray:
            viewer.click(first)
            self.wait_for_screen("one end", lambda screen: 0 < count_near(screen, ORANGE) < 80)
            viewer.click(second)
            self.wait_for_screen(
                "the ruler", lambda screen: count_near(screen[178:182, 120:480], ORANGE) > 300
            )
            return viewer.screen(WIDTH, HEIGHT)[170:190, 280:320]

        viewer.press("m")
        from_corners = figure_between((121, 181), (478, 181))
        np.testing.assert_array_equal(figure_between((125, 184), (475, 185)), from_corners)

        viewer.press("m", "g")
        # It shows in front of the wall's foot, and the wall hides it.
        self.wait_for_screen(
            "the grid", lambda screen: (screen[340:380] != plain[340:380]).any(axis=2).sum() > 600
        )
        np.testing.assert_array_equal(viewer.screen(WIDTH, HEIGHT)[150:330, 110:490], plain[150:330, 110:490])
        viewer.press("b")
        self.wait_for_screen(
            "the dimensions", lambda screen: count_near(screen[: HEIGHT - 100], (140, 204, 90)) > 100
        )
        self.assertEqual(viewer.title(), "scene.json - Tessera")
        self.check_that_the_saved_scene_renders_the_screenshot()

    def test_a_section_is_seen_picked_through_and_saved(self) -> None:
        viewer = self.start("scene.json")
        viewer.press("k")
        viewer.click(ON_RED)
        viewer.wait_for_title("*scene.json: wall")
        viewer.press("Escape")
        self.assertEqual(self.saved_scene()["section"], {"point": [0, 0, -0.5]})
        self.use_panel(*SECTION_SLIDER)
        scene = self.check_that_the_saved_scene_renders_the_screenshot()
        self.assertGreater(scene["section"]["point"][2], -0.4)
        self.wait_for_picture(read_picture("rendered.png"))

    def test_the_size_of_points_is_saved(self) -> None:
        Path("cloud.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 1\np 1 2 3\n")
        self.start("cloud.obj")
        self.use_panel(*POINT_SIZE_SLIDER)
        self.assertGreater(self.check_that_the_saved_scene_renders_the_screenshot()["point_size"], 10)

    def test_a_morph_slider_poses_the_node(self) -> None:
        write_gltf("morph.gltf", [{"mesh": 0}])
        self.start("morph.gltf")
        self.use_panel(*MORPH_SLIDER)
        [pose] = self.check_that_the_saved_scene_renders_the_screenshot()["objects"][0]["nodes"].values()
        self.assertGreater(pose["morph_weights"][0], 0.9)

    def test_a_node_that_the_model_hides_is_unticked_and_can_be_shown(self) -> None:
        hidden = {
            "name": "spare",
            "mesh": 1,
            "translation": [0, 1, 0],
            "extensions": {"KHR_node_visibility": {"visible": False}},
        }
        write_gltf(
            "hidden.gltf", [{"name": "main", "mesh": 1}, hidden], extensionsUsed=["KHR_node_visibility"]
        )
        self.start("hidden.gltf")
        self.use_panel(*HIDDEN_NODE_BOX)
        [saved] = self.saved_scene()["objects"]
        self.assertEqual(saved["nodes"], {"spare": {"visible": True}})
        self.assertNotIn("hidden_nodes", saved)

    def test_a_layers_settings_show_once_the_layer_is_on(self) -> None:
        self.start("quad.obj", "--shading", "pbr")
        self.use_panel(*MATERIAL_TAB)
        self.use_panel(*NEXT_SLIDER)
        self.assertEqual(set(self.saved_scene()["objects"][0]["material"]), {"ior"})
        self.use_panel(*CLEARCOAT_SLIDER)
        self.use_panel(*NEXT_SLIDER)
        self.assertEqual(
            set(self.saved_scene()["objects"][0]["material"]), {"ior", "clearcoat", "clearcoat_roughness"}
        )

    def test_a_warning_stays_listed_until_the_model_is_mended(self) -> None:
        Path("lost.obj").write_text("mtllib lost.mtl\nusemtl paint\n" + QUAD)
        viewer = self.start("lost.obj")

        def is_listed() -> bool:
            return count_near(viewer.screen(WIDTH + PANEL_WIDTH, HEIGHT)[:, WIDTH:], WARNING_TEXT) > 20

        wait_for("the list", is_listed)
        viewer.press("Escape")
        self.wait_for_screen("the notice to go", lambda screen: count_near(screen[-60:], WARNING_TEXT) == 0)
        self.assertTrue(is_listed())
        Path("lost.mtl").write_text("newmtl paint\n")
        viewer.press("F5")
        wait_for("the list to go", lambda: not is_listed())

    def test_a_models_camera_is_chosen_and_auto_rotate_orbits(self) -> None:
        write_gltf(
            "cameras.gltf",
            [{"mesh": 1}, {"camera": 0, "translation": [0, 0, 5]}, {"camera": 0, "translation": [0, 0.5, 3]}],
            cameras=[{"type": "perspective", "perspective": {"yfov": np.radians(50), "znear": 0.1}}],
        )
        viewer = self.start("cameras.gltf")
        self.choose(CAMERA_LIST, SECOND_CAMERA)
        camera = self.saved_scene()["camera"]
        np.testing.assert_allclose([*camera["position"], camera["fov_y"]], [0, 0.5, 3, 50], atol=1e-4)
        viewer.press("v")
        wait_for("the camera to turn", lambda: self.saved_scene()["camera"]["position"][0] < -0.1)
        x, y, z = self.saved_scene()["camera"]["position"]
        np.testing.assert_allclose([np.hypot(x, z), y], [3, 0.5], atol=1e-3)

    def test_a_photo_refines_at_rest_and_gives_way_to_input(self) -> None:
        Path("scene.json").write_text(json.dumps({**SCENE, "photo": {"max_samples": 4, "bounces": 1}}))
        viewer = self.start("scene.json")
        fast = read_picture(render("scene.json"))
        viewer.press("p")
        self.assertEqual(self.check_that_the_saved_scene_renders_the_screenshot()["quality"], "photo")
        photo = read_picture("rendered.png")
        self.assertFalse(np.array_equal(photo, fast))
        self.wait_for_picture(photo)

        # This one would take many minutes.
        Path("endless.json").write_text(
            json.dumps({**SCENE, "quality": "photo", "photo": {"max_samples": 16384, "noise": 0}})
        )
        viewer.choose_file("ctrl+o", "endless.json")
        viewer.wait_for_title("endless.json")
        self.wait_for_screen(
            "a first step",
            lambda screen: (
                not any(np.array_equal(screen[150:330], other[150:330]) for other in (fast, photo))
            ),
        )
        viewer.click(ON_GREEN)
        self.wait_for_screen("the outline", lambda screen: count_near(screen[170:310, 350:490], ORANGE) > 800)
        viewer.press("ctrl+q")
        self.assertEqual(viewer.process.wait(60), 0)

    def test_at_a_doubled_scale_the_panel_and_the_handle_are_twice_the_size(self) -> None:
        viewer = self.start("scene.json", scale=2)
        self.assertIn(
            f"Geometry: {WIDTH + 2 * PANEL_WIDTH}x{HEIGHT}", viewer.do("getwindowgeometry", viewer.window)
        )
        self.wait_for_picture(read_picture(render("scene.json"))[: HEIGHT - 100])
        viewer.click(ON_RED)
        move_button = (WIDTH + 2 * 280, 2 * 133)
        viewer.click(move_button)
        # The X arm is 160 pixels long, and no longer 80.
        viewer.drag((ON_RED[0] + 150, ON_RED[1]), (ON_RED[0] + 210, ON_RED[1]))
        scene = self.check_that_the_saved_scene_renders_the_screenshot()
        np.testing.assert_allclose(scene["objects"][0]["translate"], [-1, 0, 0], atol=0.02)
