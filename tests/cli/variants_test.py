"""Variants, hidden nodes and animated materials, as the command line shows them."""
import json
import shutil
from pathlib import Path

from harness import SMALL, ProgramTest, pixels, write

SEED = Path(__file__).resolve().parents[1] / "fuzz/seeds/gltf/variants.gltf"
GREEN, BLUE, YELLOW, BLACK = (0, 255, 0), (0, 0, 255), (255, 255, 0), (0, 0, 0)


class VariantsTest(ProgramTest):
    """The model is a green square that is blue in "Sky", with a hidden red one in front of it."""

    def setUp(self) -> None:
        super().setUp()
        shutil.copy(SEED, "model.gltf")

    def colors(self, *arguments: object) -> set[tuple[int, ...]]:
        self.tessera("render", *arguments, *SMALL, "--samples", 1, "--background", "0,0,0", "--strict", "-o", "out.png")
        return {tuple(color) for color in pixels("out.png")[..., :3].reshape(-1, 3).tolist()} - {BLACK}

    def test_the_picture_follows_the_variant_and_the_time(self) -> None:
        self.assertEqual(self.colors("model.gltf"), {GREEN})
        self.assertEqual(self.colors("model.gltf", "--variant", "Sky"), {BLUE})
        self.assertEqual(self.colors("model.gltf", "--time", 1), {YELLOW})

    def test_the_option_beats_the_scene_file_and_skips_other_models(self) -> None:
        write("scene.json", {"objects": [{"model": "model.gltf", "variant": "Sky"}, {"model": "quad.obj", "visible": False}]})
        self.assertEqual(self.colors("scene.json"), {BLUE})
        self.assertEqual(self.colors("scene.json", "--variant", "Grass"), {GREEN})

    def test_an_unknown_name_lists_the_known_ones(self) -> None:
        self.refused("render", "model.gltf", "--variant", "Sea", "-o", "out.png", saying="'Sea'; it has 'Grass', 'Sky'")
        self.refused("render", "quad.obj", "--variant", "Sea", "-o", "out.png", saying="it has none")

    def test_info_lists_variants_and_follows_pointers(self) -> None:
        facts = json.loads(self.tessera("info", "model.gltf", "--json", "--time", 0.5).stdout)
        self.assertEqual((facts["variants"], facts["triangles"]), (["Grass", "Sky"], 2))
        self.assertEqual(facts["bounds"], {"min": [1.5, -1, 0], "max": [3.5, 1, 0]})
        self.assertRegex(self.tessera("info", "model.gltf").stdout.decode(), r"variants +Grass\n +Sky\n")
