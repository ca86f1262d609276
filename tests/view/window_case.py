"""What the tests of the window share: a small scene in a folder of their own, and ways to look at it."""

import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Callable
from pathlib import Path

import numpy as np
from desktop import BIN, PANEL_WIDTH, Display, Point, Viewer, wait_for
from PIL import Image

FIXTURES = Path(__file__).resolve().parents[1] / "scene_files/fixtures"
WIDTH, HEIGHT = 600, 480
# The background of dialogs, lists and menus.
DIALOG = (37, 40, 46)
QUAD = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n"
# One unit in the plane z = 0 is 60 pixels.
SCENE = {
    "size": [WIDTH, HEIGHT],
    "camera": {"position": [0, 0, 4], "target": [0, 0, 0], "fov_y": 90},
    "ambient": [0.3, 0.3, 0.3],
    "lights": [
        {"type": "directional", "direction": [0.3, -0.3, -1], "shadow": {"size": 256}},
        {"type": "point", "position": [0, 2, 0], "intensity": 0.2},
    ],
    "objects": [
        {"name": "red", "model": "quad.obj", "translate": [-2, 0, 0], "material": {"albedo": [1, 0, 0]}},
        {"name": "green", "model": "quad.obj", "translate": [2, 0, 0], "material": {"albedo": [0, 1, 0]}},
        {"name": "wall", "model": "quad.obj", "scale": [4, 2, 1], "translate": [0, 0, -1]},
    ],
}
ON_RED, ON_GREEN, ON_NOTHING = (180, 240), (420, 240), (300, 400)
ORANGE, ERROR_TEXT = (255, 160, 40), (255, 130, 120)


def count_near(pixels: np.ndarray, color: tuple[int, int, int]) -> int:
    return int((np.abs(pixels.astype(int) - color).max(axis=2) < 25).sum())


def read_picture(file: Path | str) -> np.ndarray:
    with Image.open(file) as image:
        return np.array(image)


def render(scene: str) -> Path:
    subprocess.run([BIN / "tessera", "render", scene, "-o", "rendered.png"], check=True)
    return Path("rendered.png")


class WindowCase(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        cls.display = Display("1280x1000")
        cls.addClassCleanup(cls.display.close)

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(scratch.name)
        Path("quad.obj").write_text(QUAD)
        Path("scene.json").write_text(json.dumps(SCENE))
        self.saves = 0

    def start(self, *arguments: str, title: str = "", scale: int = 1) -> Viewer:
        self.viewer = Viewer(self.display, *arguments, "--size", f"{WIDTH}x{HEIGHT}", "--ui-scale", scale)
        self.addCleanup(self.viewer.close)
        self.viewer.wait_for_title(title or arguments[0])
        return self.viewer

    def saved_scene(self) -> dict:
        """Saves under a new name, which is the open file from then on."""
        self.saves += 1
        file = Path(f"saved{self.saves}.json")
        self.viewer.choose_file("ctrl+shift+s", file.stem)
        wait_for(str(file), file.exists)
        return json.loads(file.read_text())

    def use_panel(self, x: int, y: int) -> None:
        """Clicks at a place measured from the panel's corner, and waits until the panel has changed."""
        self.viewer.do("mousemove", 0, 0)
        before = self.viewer.screen(WIDTH + PANEL_WIDTH, HEIGHT)[:, WIDTH:]
        self.viewer.click((WIDTH + x, y))
        wait_for(
            "the panel",
            lambda: not np.array_equal(self.viewer.screen(WIDTH + PANEL_WIDTH, HEIGHT)[:, WIDTH:], before),
        )

    def choose(self, opener: Point, item: Point) -> None:
        """Opens a list or a menu of the panel, and clicks the item once that has appeared."""
        self.use_panel(*opener)
        x, y = WIDTH + item[0], item[1]

        def has_appeared() -> bool:
            around = self.viewer.screen(WIDTH + PANEL_WIDTH, HEIGHT)[y - 8 : y + 8, x - 20 : x + 20]
            return bool((around == DIALOG).all(axis=2).mean() > 0.25)

        wait_for("the list", has_appeared)
        self.use_panel(*item)

    def wait_for_screen(self, what: str, holds: Callable[[np.ndarray], bool]) -> None:
        wait_for(what, lambda: holds(self.viewer.screen(WIDTH, HEIGHT)))

    def wait_for_picture(self, expected: np.ndarray) -> None:
        """Above the axes and the notices."""
        height, width = expected.shape[0] - 100, expected.shape[1]
        wait_for("the picture", lambda: np.array_equal(self.viewer.screen(width, height), expected[:height]))
