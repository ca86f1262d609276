"""Uses the viewer through its window, and checks the screen and the files that it saves."""

import json
import math
import os
import shutil
import subprocess
import time
import unittest
from pathlib import Path

import numpy as np
from desktop import BIN, PANEL_WIDTH, wait_for
from PIL import Image
from window_case import (
    DIALOG,
    ERROR_TEXT,
    FIXTURES,
    HEIGHT,
    ON_GREEN,
    ON_NOTHING,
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
FILE_MENU, SCREENSHOT_AS = (25, 11), (60, 230)
VARIANT_LIST, LAST_VARIANT = (200, 190), (200, 258)


class WindowTest(WindowCase):
    def test_a_session_saves_a_scene_that_renders_to_the_same_bytes(self) -> None:
        viewer = self.start("scene.json")
        viewer.click(ON_GREEN)
        viewer.wait_for_title("scene.json: green")
        self.wait_for_screen("the outline", lambda screen: count_near(screen[170:310, 350:490], ORANGE) > 800)
        viewer.click(ON_NOTHING)
        viewer.wait_for_title("scene.json")

        viewer.drag((300, 240), (360, 240))
        turn = math.radians(220 * 60 / HEIGHT)
        orbited = self.saved_scene()["camera"]
        np.testing.assert_allclose(
            orbited["position"], [-4 * math.sin(turn), 0, 4 * math.cos(turn)], atol=1e-3
        )

        viewer.press("r")
        viewer.click(ON_RED, button=4, times=2)
        near = 0.85**2
        np.testing.assert_allclose(
            self.saved_scene()["camera"]["position"], [-2 * (1 - near), 0, 4 * near], atol=0.02
        )

        viewer.drag((300, 240), (330, 270))
        viewer.do("windowsize", "--sync", viewer.window, 500 + PANEL_WIDTH, 420)
        wait_for("the new size", lambda: self.saved_scene()["size"] == [500, 420])
        viewer.press("F12")
        screenshot = Path(f"saved{self.saves}-1.png")
        wait_for("the screenshot", screenshot.exists)
        self.assertEqual(screenshot.read_bytes(), render(f"saved{self.saves}.json").read_bytes())
        self.wait_for_picture(read_picture(screenshot))

        viewer.press("ctrl+q")
        self.assertEqual(viewer.process.wait(60), 0)

    def test_pan_double_click_axis_views_and_walking(self) -> None:
        viewer = self.start("scene.json")
        viewer.drag((300, 240), (360, 240), button=3)
        np.testing.assert_allclose(self.saved_scene()["camera"]["target"], [-1, 0, 0], atol=1e-3)
        viewer.press("r")
        viewer.click(ON_GREEN, times=2)
        np.testing.assert_allclose(self.saved_scene()["camera"]["target"], [2, 0, 0], atol=0.02)

        viewer.press("r", "x", "o")
        camera = self.saved_scene()["camera"]
        self.assertAlmostEqual(camera["ortho_height"], 8, places=3)
        np.testing.assert_allclose(camera["position"][1:], 0, atol=1e-3)

        viewer.press("r", "Escape", "c")
        self.wait_for_screen(
            "the first view", lambda screen: screen[240, 130, 0] > 2 * int(screen[240, 130, 1])
        )
        viewer.do("keydown", "s")
        self.wait_for_screen("a step back", lambda screen: screen[240, 130, 0] < 100)
        viewer.do("keyup", "s")
        self.assertGreater(self.saved_scene()["camera"]["position"][2], 4)

    def test_hiding_and_moving_a_light_are_saved(self) -> None:
        viewer = self.start("scene.json")
        viewer.click(ON_RED)
        viewer.press("h", "l")
        viewer.drag((300, 120), (360, 60))
        viewer.press("l")
        scene = self.saved_scene()
        self.assertEqual([each.get("visible", True) for each in scene["objects"]], [False, True, True])
        np.testing.assert_allclose(scene["lights"][1]["position"], [1, 3, 0], atol=0.02)
        self.wait_for_picture(read_picture(render("saved1.json")))

    def test_a_variant_is_chosen_from_the_panel_and_saved(self) -> None:
        shutil.copy(FIXTURES.parents[1] / "fuzz/seeds/gltf/variants.gltf", ".")
        self.start("variants.gltf")
        self.wait_for_screen("the green square", lambda screen: screen[240, 300].tolist() == [0, 255, 0])
        self.choose(VARIANT_LIST, LAST_VARIANT)
        self.wait_for_screen("the blue square", lambda screen: screen[240, 300].tolist() == [0, 0, 255])
        self.assertEqual(self.saved_scene()["objects"][0]["variant"], "Sky")

    def test_baked_occlusion_follows_what_is_hidden(self) -> None:
        # The wall's corners lie close behind the two quads.
        wall = {"model": "quad.obj", "scale": [2.5, 0.9, 1], "translate": [0, 0, -0.2]}
        Path("scene.json").write_text(
            json.dumps({**SCENE, "baked_ao": True, "objects": [*SCENE["objects"][:2], wall]})
        )
        viewer = self.start("scene.json")
        viewer.click(ON_RED)
        viewer.press("h", "F12")
        wait_for("the screenshot", Path("scene-1.png").exists)
        self.saved_scene()
        expected = read_picture(render("saved1.json"))
        self.assertFalse(np.array_equal(expected[240, 270], read_picture(render("scene.json"))[240, 270]))
        np.testing.assert_array_equal(read_picture("scene-1.png"), expected)
        self.wait_for_picture(expected)

    def test_a_change_among_very_many_files_is_reloaded(self) -> None:
        hidden = [{"model": f"{number}.obj", "visible": False} for number in range(1200)]
        for each in hidden:
            Path(each["model"]).write_text(QUAD)
        Path("scene.json").write_text(json.dumps({**SCENE, "objects": SCENE["objects"] + hidden}))
        self.start("scene.json")
        Path("quad.obj").write_text(QUAD.replace("f 1 2 3 4", "f 1 2 3"))
        self.wait_for_picture(read_picture(render("scene.json")))

    def test_an_environment_given_as_an_option_is_reloaded(self) -> None:
        Image.new("RGB", (8, 4), "red").save("sky.png")
        self.start("scene.json", "--environment", "sky.png")
        self.wait_for_screen("a red sky", lambda screen: screen[20, 20].tolist() == [255, 0, 0])
        Image.new("RGB", (16, 8), "blue").save("sky.png")
        self.wait_for_screen("a blue sky", lambda screen: screen[20, 20].tolist() == [0, 0, 255])

    def test_space_plays_an_animation_and_the_moment_is_saved(self) -> None:
        shutil.copy(FIXTURES / "flag.gltf", ".")
        viewer = self.start("flag.gltf")
        viewer.press("space")
        wait_for("time to pass", lambda: self.saved_scene().get("time", 0) > 0)
        viewer.press("space")
        self.saved_scene()
        self.wait_for_picture(read_picture(render(f"saved{self.saves}.json")))

    def test_the_panel_takes_clicks_and_can_be_hidden(self) -> None:
        viewer = self.start("scene.json")
        self.choose(FILE_MENU, SCREENSHOT_AS)
        self.wait_for_screen("the chooser", lambda screen: count_near(screen[150:170, 400:], DIALOG) > 3000)
        viewer.do("type", "by-button\r")
        wait_for("the screenshot", Path("by-button.png").exists)
        viewer.press("Tab")
        self.assertEqual(self.saved_scene()["size"], [WIDTH + PANEL_WIDTH, HEIGHT])

    def test_each_view_draws_a_picture_of_its_own(self) -> None:
        viewer = self.start("scene.json")
        for key in "123456789":
            viewer.press(key, "F12")
        wait_for("the screenshots", Path("scene-9.png").exists)
        self.assertEqual(len({file.read_bytes() for file in Path().glob("*.png")}), 9)
        self.assertEqual(list(read_picture("scene-3.png")[240, 180]), [128, 128, 255])
        self.assertEqual(list(read_picture("scene-6.png")[240, 180, :3]), [255, 0, 0])

    def test_no_file_is_replaced_unasked(self) -> None:
        Path("scene-1.png").write_text("mine")
        viewer = self.start("scene.json")
        viewer.press("F12")
        for keys, name in (("shift+F12", "scene-1.png"), ("ctrl+shift+s", "scene.json")):
            viewer.choose_file(keys, name)
            viewer.press("Return", "Escape")
        viewer.press("ctrl+q")
        self.assertEqual(viewer.process.wait(60), 0)
        self.assertEqual(Path("scene-1.png").read_text(), "mine")
        self.assertEqual(Path("scene.json").read_text(), json.dumps(SCENE))
        self.assertEqual(read_picture("scene-2.png").shape, (HEIGHT, WIDTH, 3))

    def test_a_changed_file_is_reloaded_and_a_bad_one_leaves_the_scene_up(self) -> None:
        viewer = self.start("scene.json")
        viewer.drag((300, 240), (330, 250))
        self.saved_scene()
        before = read_picture(render("saved1.json"))
        Path("quad.obj").write_text("v 0 0 0\nf 1 2 3\n")
        self.wait_for_screen("the error", lambda screen: count_near(screen[-90:, 80:], ERROR_TEXT) > 50)
        self.wait_for_picture(before)

        Path("quad.obj").write_text(QUAD.replace("f 1 2 3 4", "f 1 2 3"))
        after = read_picture(render("saved1.json"))
        self.assertFalse(np.array_equal(before, after))
        self.wait_for_picture(after)
        self.wait_for_screen("the error to go", lambda screen: count_near(screen[-90:, 80:], ERROR_TEXT) == 0)
        viewer.choose_file("ctrl+o", "quad.obj")
        viewer.wait_for_title("quad.obj")

    def test_the_demo_opens_and_then_the_viewer_sleeps(self) -> None:
        viewer = self.start(title="demo.json")

        def ticks_used() -> int:
            fields = Path(f"/proc/{viewer.process.pid}/stat").read_text().rsplit(")", 1)[1].split()
            return int(fields[11]) + int(fields[12])

        def sleeps() -> bool:
            before = ticks_used()
            time.sleep(1)
            return ticks_used() - before <= 2

        wait_for("the viewer to sleep", sleeps)
        self.assertGreater(len(np.unique(viewer.screen(WIDTH, HEIGHT - 100))), 100)


class NoDisplayTest(unittest.TestCase):
    def test_it_points_to_the_command_line(self) -> None:
        environment = {**os.environ, "DISPLAY": "", "SDL_VIDEODRIVER": "x11,offscreen"}
        done = subprocess.run(
            [BIN / "tessera-view"], env=environment, capture_output=True, text=True, timeout=60
        )
        self.assertEqual(done.returncode, 2)
        self.assertIn("tessera render", done.stderr)
