"""Options as people type them, and settings that reach into lists."""

import json
from pathlib import Path

import numpy as np
from harness import SMALL, ProgramTest, pixels, write


class TypedTest(ProgramTest):
    def picture(self, *arguments: object) -> np.ndarray:
        self.tessera("render", *SMALL, *arguments, "-o", "a.png")
        return pixels("a.png")

    def assert_same(self, first: tuple, second: tuple) -> None:
        np.testing.assert_array_equal(self.picture(*first), self.picture(*second))


class Values(TypedTest):
    def test_one_number_is_a_square(self) -> None:
        self.tessera("render", "quad.obj", "--size", 20, "-o", "a.png")
        self.assertEqual(pixels("a.png").shape[:2], (20, 20))
        self.refused("render", "quad.obj", "--size", "large", "-o", "a.png", saying="--size")

    def test_backgrounds(self) -> None:
        expected = {
            "white": [255] * 3,
            "White": [255] * 3,
            "#fff": [255] * 3,
            "1": [255] * 3,
            "1,1,1": [255] * 3,
            "255,255,255": [255] * 3,
            "black": [0] * 3,
            "0.5": [188] * 3,
            "128": [128] * 3,
            "grey": [128] * 3,
            "#F08010": [240, 128, 16],
            "f08010": [240, 128, 16],
            "202020": [32] * 3,
            "000080": [0, 0, 128],
            "240,128,16": [240, 128, 16],
            "10,10,10": [10] * 3,
            "2.0,2,2": [255] * 3,
            "0,0,0,255": [0] * 3,
            "LightGreen": [144, 238, 144],
            "#ff000080": [255, 0, 0, 128],
            "255,0,0,128": [255, 0, 0, 128],
            "255,0,0,0.2": [255, 0, 0, 51],
        }
        for typed, color in expected.items():
            with self.subTest(typed):
                self.assertEqual(list(self.picture("quad.obj", "--background", typed)[0, 0]), color)
        for typed in ("whit", "#ff", "#ggg", "1,2", "-1", "1,1,1,2"):
            self.refused("render", "quad.obj", "-o", "a.png", f"--background={typed}", saying="--background")

    def test_light_may_be_brighter_than_white_but_bytes_are_bytes(self) -> None:
        dark = ("quad.obj", "--set", "lights=[]", "--set", "objects.0.material.albedo=0.1", "--ambient")
        self.assert_same((*dark, "2,2,2"), (*dark, "2.0"))
        self.assert_same((*dark, "255,255,255"), (*dark, "1"))

    def test_small_bytes_make_a_dark_surface(self) -> None:
        key = "objects.0.material.albedo="
        self.assert_same(("quad.obj", "--set", key + "10,10,16"), ("quad.obj", "--set", key + "#0a0a10"))
        self.assert_same(("quad.obj", "--set", key + "2"), ("quad.obj", "--set", key + "2.0"))

    def test_numbers_in_a_scene_file_stay_linear(self) -> None:
        write("a.json", {"objects": [], "background": [128, 128, 128]})
        self.assertEqual(list(self.picture("a.json")[0, 0]), [255] * 3)

    def test_a_bare_ground_swallows_no_input(self) -> None:
        self.assert_same(("--ground", "quad.obj"), ("quad.obj", "--ground", "true"))
        self.assert_same(("--ground", "false", "quad.obj"), ("quad.obj",))
        self.assertFalse(np.array_equal(self.picture("quad.obj", "--ground"), self.picture("quad.obj")))

    def test_each_up_axis_is_turned_to_y(self) -> None:
        write("box.obj", "v 1 2 3\nv 4 5 6\nv 1 5 6\nf 1 2 3\n")
        heights = {"x": (1, 4), "+y": (2, 5), "z": (3, 6), "-x": (-4, -1), "-y": (-5, -2), "-Z": (-6, -3)}
        for axis, expected in heights.items():
            bounds = json.loads(self.tessera("info", "box.obj", "--json", "--up", axis).stdout)["bounds"]
            self.assertEqual((bounds["min"][1], bounds["max"][1]), expected, axis)
        self.refused(
            "render", "quad.obj", "-o", "a.png", "--set", "up=-z", saying="an object's may be negative"
        )

    def test_the_examples_in_the_help_run(self) -> None:
        Path("models").mkdir()
        for name in ("chair.glb", "models/a.glb"):
            Path(name).write_bytes(
                (Path(__file__).resolve().parents[1] / "fuzz/seeds/gltf/rigged.glb").read_bytes()
            )
        write("scene.json", {"objects": [{"model": "quad.obj"}]})
        examples = (
            self.tessera("render", "--help").stdout.decode().partition("Examples:")[2].strip().splitlines()
        )
        self.assertGreater(len(examples), 3)
        for example in examples:
            words = (
                example.replace("'", "").replace("*", "a").replace("--turntable 60", "--turntable 2").split()
            )
            self.tessera(*words[1:], *(() if "--size" in words else SMALL))


class Lists(TypedTest):
    def test_an_edit_is_as_if_the_file_said_so(self) -> None:
        def scene(first: dict, second: dict, light: dict) -> dict:
            return {
                "objects": [
                    {"model": "quad.obj", "rotate": [0, 90, 0], "scale": 2, "translate": [1, 0, 0], **first},
                    {"model": "quad.obj", "material": {"specular": 1}, **second},
                ],
                "lights": [{"type": "point", "position": [3, 3, 3], **light}],
            }

        write("old.json", scene({}, {}, {}))
        cases = {
            "objects.0.rotate=0,30,0": scene({"rotate": [0, 30, 0]}, {}, {}),
            "objects[0].scale=1,2,3": scene({"scale": [1, 2, 3]}, {}, {}),
            "objects.0.translate=0,1,0": scene({"translate": [0, 1, 0]}, {}, {}),
            "objects.*.scale=0.5": scene({"scale": 0.5}, {"scale": 0.5}, {}),
            "objects.1.material.albedo=red": scene(
                {}, {"material": {"specular": 1, "albedo": [1, 0, 0]}}, {}
            ),
            "objects.0.material.normal_map=tiles.png": scene(
                {"material": {"normal_map": "tiles.png"}}, {}, {}
            ),
            "lights.0.position=1,2,3": scene({}, {}, {"position": [1, 2, 3]}),
        }
        for setting, edited in cases.items():
            with self.subTest(setting):
                self.assert_same(("old.json", "--set", setting), (write("new.json", edited),))
                self.assertFalse(np.array_equal(self.picture("old.json"), self.picture("new.json")))

    def test_an_edit_keeps_the_axis_that_is_mirrored(self) -> None:
        write("a.obj", "v 1 2 3\nv 4 5 6\nv 1 5 6\nf 1 2 3\n")

        def bounds(keys: dict, *options: str) -> list:
            write("a.json", {"objects": [{"model": "a.obj", **keys}]})
            return list(
                json.loads(self.tessera("info", "a.json", "--json", *options).stdout)["bounds"].values()
            )

        for scale in ([-1, 2, 3], [1, -2, 3], [1, 2, -3]):
            old = {"scale": scale, "rotate": [0, 20, 0]}
            np.testing.assert_allclose(
                bounds(old, "--set", "objects.0.rotate=0,90,0"), bounds({**old, "rotate": [0, 90, 0]}), 1e-5
            )
            np.testing.assert_allclose(
                bounds(old, "--set", "objects.0.scale=2"), bounds({**old, "scale": 2}), 1e-5
            )

    def test_brackets_hold_a_name_with_dots(self) -> None:
        write("a.mtl", "newmtl Paint.001\nKd 1 1 1\n")
        write("a.obj", "mtllib a.mtl\nusemtl Paint.001\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.assert_same(
            ("a.obj", "--set", "objects.0.materials[Paint.001].albedo=255,0,0"),
            ("a.obj", "--set", "objects.0.material.albedo=red"),
        )

    def test_a_wrong_index_is_named(self) -> None:
        for setting, cause in {
            "objects.1.scale=2": "from 0 to 0",
            "objects.-1.scale=2": "from 0 to 0",
            "objects.scale=2": "objects.0.scale",
            "lights.0.intensity=2": "lists none",
            "objects.0.up=z": "use --up",
        }.items():
            self.refused("render", "quad.obj", "-o", "a.png", "--set", setting, saying=cause)
        self.refused(
            "render", write("a.json", {"objects": {"0": {}}}), "-o", "a.png", saying="expected a list"
        )
