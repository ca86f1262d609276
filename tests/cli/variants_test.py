"""Variants, hidden nodes and animated materials, as the command line shows them."""

import base64
import json
import shutil
import struct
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
        self.tessera(
            "render", *arguments, *SMALL, "--samples", 1, "--background", "0,0,0", "--strict", "-o", "out.png"
        )
        return {tuple(color) for color in pixels("out.png")[..., :3].reshape(-1, 3).tolist()} - {BLACK}

    def test_the_picture_follows_the_variant_and_the_time(self) -> None:
        self.assertEqual(self.colors("model.gltf"), {GREEN})
        self.assertEqual(self.colors("model.gltf", "--variant", "Sky"), {BLUE})
        self.assertEqual(self.colors("model.gltf", "--time", 1), {YELLOW})

    def test_the_option_beats_the_scene_file_and_skips_other_models(self) -> None:
        write(
            "scene.json",
            {"objects": [{"model": "model.gltf", "variant": "Sky"}, {"model": "quad.obj", "visible": False}]},
        )
        self.assertEqual(self.colors("scene.json"), {BLUE})
        self.assertEqual(self.colors("scene.json", "--variant", "Grass"), {GREEN})

    def test_an_unknown_name_lists_the_known_ones(self) -> None:
        self.refused(
            "render", "model.gltf", "--variant", "Sea", "-o", "out.png", saying="'Sea'; it has 'Grass', 'Sky'"
        )
        self.refused("render", "quad.obj", "--variant", "Sea", "-o", "out.png", saying="it has none")

    def test_info_lists_variants_and_follows_pointers(self) -> None:
        facts = json.loads(self.tessera("info", "model.gltf", "--json", "--time", 0.5).stdout)
        self.assertEqual((facts["variants"], facts["triangles"]), (["Grass", "Sky"], 2))
        self.assertEqual(facts["bounds"], {"min": [1.5, -1, 0], "max": [3.5, 1, 0]})
        self.assertRegex(self.tessera("info", "model.gltf").stdout.decode(), r"variants +Grass\n +Sky\n")

    def test_a_clip_may_begin_with_everything_hidden(self) -> None:
        data = struct.pack("<11f2B", 5, 0, 0, 6, 0, 0, 5, 1, 0, 0, 1, 0, 1)
        pointer = {"KHR_animation_pointer": {"pointer": "/nodes/0/extensions/KHR_node_visibility/visible"}}
        write(
            "a.gltf",
            {
                "asset": {"version": "2.0"},
                "scenes": [{"nodes": [0]}],
                "nodes": [{"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": False}}}],
                "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                "animations": [
                    {
                        "samplers": [{"input": 1, "output": 2, "interpolation": "STEP"}],
                        "channels": [{"sampler": 0, "target": {"path": "pointer", "extensions": pointer}}],
                    }
                ],
                "accessors": [
                    {"bufferView": 0, "componentType": 5126, "type": "VEC3", "count": 3},
                    {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "type": "SCALAR", "count": 2},
                    {"bufferView": 0, "byteOffset": 44, "componentType": 5121, "type": "SCALAR", "count": 2},
                ],
                "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
                "buffers": [
                    {
                        "byteLength": len(data),
                        "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode(),
                    }
                ],
            },
        )
        run = self.tessera(
            "render",
            "a.gltf",
            *SMALL,
            "--background",
            "black",
            "--time-range",
            "0:2",
            "--fps",
            1,
            "-o",
            "{frame}.png",
        )
        self.assertIn("nothing was drawn in frame 0:", run.stderr.decode())
        self.assertEqual([bool(pixels(f"{frame}.png")[..., :3].any()) for frame in (0, 1)], [False, True])
        self.refused("render", "a.gltf", "-o", "still.png", saying="every mesh is hidden")
