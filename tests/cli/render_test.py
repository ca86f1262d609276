"""`tessera render`, `tessera info` and `tessera-bench`, and what they do with bad input."""
import base64
import io
import json
import resource
import struct
import subprocess
from pathlib import Path

import numpy as np
from harness import BIN, SMALL, TESSERA, ProgramTest, contents, pixels, write


class RenderTest(ProgramTest):
    def test_options_override_the_scene_file(self) -> None:
        write("scene.json", {"size": [9, 9], "shading": "normals", "objects": [{"model": "quad.obj", "material": {"albedo": [1, 0, 0]}}]})
        self.tessera("render", "--set", "camera.near=0.1", "scene.json", "-o", "out.png", *SMALL, "--shading", "unlit",
                     "--background", "0,0,1", "--camera-position", "-1,0,8")
        picture = pixels("out.png")
        self.assertEqual(picture.shape[:2], (48, 64))
        self.assertEqual(picture[24, 32, :3].tolist(), [255, 0, 0])
        self.assertEqual(picture[0, 0, :3].tolist(), [0, 0, 255])

    def test_a_model_may_come_on_standard_input(self) -> None:
        write("red.mtl", "newmtl red\nKd 1 0 0\n")
        text = "mtllib red.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
        from_file = self.tessera("render", write("red.obj", text), "-o", "-", *SMALL)
        piped = self.tessera("render", "-", "-o", "-", *SMALL, "--strict", input=text.encode())
        self.assertEqual(piped.stdout, from_file.stdout)
        self.assertEqual(json.loads(self.tessera("info", "-", "--json", input=text.encode()).stdout)["triangles"], 1)
        self.refused("render", "-", "-o", "red.mtl", input=text.encode(), saying="red.mtl")
        self.refused("info", "-", input=b"", saying="standard input: the file is empty")
        self.refused("info", "-", input=b'{"objects": []}', saying="looks like a scene file")

    def test_numbers_may_be_written_as_people_type_them(self) -> None:
        typed = self.tessera("render", "quad.obj", "-o", "-", *SMALL, "--exposure", "+.5", "--camera-position", ".5,1.,+3")
        strict = self.tessera("render", "quad.obj", "-o", "-", *SMALL, "--exposure", "0.5", "--camera-position", "0.5,1,3")
        self.assertEqual(typed.stdout, strict.stdout)
        self.tessera("render", "quad.obj", "-o", "turn-{frame}.png", *SMALL, "--turntable", "010")
        self.assertEqual(len(list(Path().glob("turn-*.png"))), 10)

    def test_camera_options_are_judged_together(self) -> None:
        write("ahead.json", {"camera": {"position": [0, 0, 4], "target": [0, 0, -4]}, "objects": [{"model": "quad.obj"}]})
        write("behind.json", {"camera": {"position": [0, 0, -4], "target": [0, 0, 4]}, "objects": [{"model": "quad.obj"}]})
        swapped = self.tessera("render", "ahead.json", "-o", "-", *SMALL, "--camera-position", "0,0,-4", "--camera-target", "0,0,4")
        self.assertEqual(swapped.stdout, self.tessera("render", "behind.json", "-o", "-", *SMALL).stdout)

    def test_a_report_never_replaces_an_input(self) -> None:
        self.tessera("render", "quad.obj", "-o", "a.png", *SMALL)
        self.refused("compare", "a.png", "tiles.png", "--diff", "./a.png", saying="also an input")
        self.refused("test", ".", "--junit", "quad.obj", saying="must end in .xml")

    def test_a_picture_never_replaces_the_environment(self) -> None:
        write("tiles.json", {"objects": []})
        before = contents(".")
        self.refused("render", "quad.obj", "--environment", "tiles.png", "-o", "./tiles.png", saying="also an input")
        self.refused("render", "tiles.json", "--environment", "tiles.png", "-o", "{name}.png", saying="also an input")
        self.assertEqual(contents("."), before)

    def test_the_environment_option_changes_only_the_image_of_each_input(self) -> None:
        scene = {"shading": "pbr", "environment": {"intensity": 2, "rotate": 40}, "objects": [{"model": "quad.obj"}]}
        write("own.json", {**scene, "environment": {**scene["environment"], "image": "tiles.png"}})
        expected = self.tessera("render", "own.json", "-o", "-", *SMALL).stdout
        self.tessera("render", write("a.json", scene), write("b.json", scene), "-o", "{name}.png", *SMALL, "--environment", "tiles.png")
        self.assertEqual([Path("a.png").read_bytes(), Path("b.png").read_bytes()], [expected, expected])

    def test_strict_refuses_an_empty_scene(self) -> None:
        write("empty.json", {"objects": []})
        self.refused("info", "empty.json", "--strict", saying="nothing to draw")

    def test_each_effect_has_a_switch(self) -> None:
        floor = {"model": "quad.obj", "rotate": [-90, 0, 0], "translate": [0, -1, 0],
                 "material": {"albedo_map": "tiles.png", "uv_transform": {"scale": 12}}}
        write("scene.json", {"shading": "pbr", "objects": [{"model": "quad.obj"}, floor]})
        switches = ["", "--ssao", "--ssao-full", "--baked-ao", "--sky", "--environment=tiles.png", "--environment=tiles.png --no-sky",
                    "--environment=none", "--exposure=-1", "--tone-mapping=aces", "--anisotropic-filtering=16"]
        files = {self.tessera("render", *switch.split(), "scene.json", "-o", "-", *SMALL).stdout for switch in switches}
        self.assertEqual(len(files), len(switches))
        self.refused("render", "--model-camera", "scene.json", "-o", "out.png", saying="no model of the scene has a camera")

    def test_a_models_lights_can_be_left_out(self) -> None:
        corners = base64.b64encode(struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)).decode()
        plain = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
                 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
                 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
                 "bufferViews": [{"buffer": 0, "byteLength": 36}],
                 "buffers": [{"byteLength": 36, "uri": f"data:application/octet-stream;base64,{corners}"}]}
        sunlit = {**plain, "nodes": [{"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}],
                  "extensions": {"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 683}]}}}
        expected = self.tessera("render", write("plain.gltf", plain), "-o", "-", *SMALL).stdout
        self.assertNotEqual(self.tessera("render", write("sunlit.gltf", sunlit), "-o", "-", *SMALL).stdout, expected)
        self.assertEqual(self.tessera("render", "sunlit.gltf", "--no-model-lights", "-o", "-", *SMALL).stdout, expected)

    def test_thread_count_does_not_change_the_file(self) -> None:
        files = {self.tessera("render", "version-1.json", "-o", "-", "--threads", n).stdout for n in (1, 2, 7)}
        self.assertEqual(len(files), 1)
        self.assertEqual(pixels(io.BytesIO(files.pop())).shape[:2], (120, 160))

    def test_transparent_background_has_clean_edges(self) -> None:
        write("scene.json", {"shading": "unlit", "background": [0, 1, 0, 0], "objects": [{"model": "quad.obj", "material": {"albedo": [1, 0, 0]}}]})
        self.tessera("render", "scene.json", "-o", "out.png", *SMALL)
        picture = pixels("out.png")
        alpha = picture[..., 3]
        self.assertTrue(((alpha > 0) & (alpha < 255)).any() and alpha[0, 0] == 0)
        self.assertTrue((picture[alpha > 0][:, :3] == [255, 0, 0]).all())

    def test_info_counts_every_copy_and_follows_the_options(self) -> None:
        write("scene.json", {"objects": [{"model": "quad.obj", "instances": [{}, {}, {"visible": False}]}]})
        self.assertEqual(json.loads(self.tessera("info", "scene.json", "--json").stdout)["triangles"], 4)
        self.assertRegex(self.tessera("info", "quad.obj").stdout.decode(), r"triangles +2\n")

        def top(*arguments: object) -> list[float]:
            return json.loads(self.tessera("info", "--json", *arguments).stdout)["bounds"]["max"]

        self.assertEqual(top("quad.obj", "--up", "z"), [1, 0, 1])
        self.assertEqual(top("flag.gltf", "--time", 1), [3, 1, 0])
        self.assertEqual(top("flag.gltf", "--time", 1, "--clip", "rise"), [1, 3, 0])
        self.assertEqual(top("flag.gltf", "--time", 1, "--clip", 1), [1, 3, 0])

    def test_bench_times_the_picture_that_render_draws(self) -> None:
        command = [BIN / "tessera-bench", "version-1.json", "--frames", "3", "--json", "-o", "bench.png"]
        report = json.loads(subprocess.check_output(command).splitlines()[-1])
        self.assertGreater(report["median_ms"], 0)
        self.assertGreater(report["camera"]["pixels_shaded"], 0)
        self.assertEqual(self.tessera("render", "version-1.json", "-o", "-").stdout, Path("bench.png").read_bytes())

    def test_bench_runs_its_suite(self) -> None:
        command = [BIN / "tessera-bench", "--filter", "still-life", "--frames", "1", "--json", *SMALL]
        reports = [json.loads(line) for line in subprocess.check_output(command).splitlines()]
        self.assertEqual([reports[0]["scene"], reports[-1]["scene"]], ["still-life", "geometric mean"])

    def test_a_scene_of_the_suite_gives_the_same_picture_from_files(self) -> None:
        row = subprocess.check_output([BIN / "tessera-cli-bench", "suite", "thumbnail"]).splitlines()[-1].split()
        self.assertEqual([row[0], row[-1]], [b"thumbnail", b"inf"])


class BadInputTest(ProgramTest):
    def test_bad_input_is_named_and_changes_no_file(self) -> None:
        write("out.png", "earlier")
        write("bad.obj", "v 0 0 0\nf 1 2 3\n")
        write("bad.json", {"objects": [], "sampels": 4})
        write("bare.gltf", {"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{}]})
        write("warns.obj", "mtllib gone.mtl\nusemtl a\n" + Path("quad.obj").read_text())
        before = contents(".")
        for arguments, cause in {
            "gone.obj": "gone.obj: cannot read: No such file",
            "bad.obj": "bad.obj: ",
            "bad.json": 'bad.json: sampels: unknown key; did you mean "samples"?',
            "bare.gltf": "nothing to draw",
            "warns.obj --strict": "gone.mtl",
            "quad.obj --size 0x5": "--size: ",
            "quad.obj --size 640x": "--size: ",
            "quad.obj --samples 3": "1, 4 or 8",
            "quad.obj --threads 0": "--threads",
            "quad.obj --time nan": "--time: ",
            "quad.obj --shading shiny": "blinn-phong",
            "quad.obj --up w": "--up",
            "quad.obj --colour red": "--colour",
            "quad.obj --turntable -1": "--turntable",
            "quad.obj --shard 2/2": "--shard",
            "quad.obj --depth-scale nan": "--depth-scale",
            "quad.obj --animate 2 --turntable 3": "must agree",
            "flag.gltf --clip walk": '0 "slide", 1 "rise"',
            "quad.obj --depth quad.obj/d.npy": "quad.obj/d.npy: cannot write: Not a directory",
            "quad.obj --depth .": "cannot write: Is a directory",
            "quad.obj --depth d.jpg": "d.jpg: this output cannot be written as .jpg",
            "quad.obj --depth d{x}.npy": "the fields of a name are",
            "quad.obj --depth d.png --depth-scale 1e6": "d.png: a 16-bit PNG holds",
            "version-1.json --albedo tiles.png": "an output would replace this file",
        }.items():
            with self.subTest(arguments):
                self.refused("render", *arguments.split(), "-o", "out.png", saying=cause)
                self.assertEqual(contents("."), before)

    def test_usage(self) -> None:
        self.refused(saying="render")
        self.refused("render", "quad.obj", saying="name an output")
        self.assertIn(b"--turntable", self.tessera("render", "--help").stdout)

    def test_a_warning_still_gives_a_picture(self) -> None:
        write("warns.obj", "mtllib gone.mtl\nusemtl a\n" + Path("quad.obj").read_text())
        self.assertIn(b"warning: warns.obj", self.tessera("render", "warns.obj", "-o", "out.png", *SMALL).stderr)
        self.assertGreater(len(np.unique(pixels("out.png"))), 3)

    def test_a_write_that_runs_out_of_room_leaves_the_earlier_file(self) -> None:
        write("depth.npy", "earlier")
        before = contents(".")
        self.refused("render", "quad.obj", "--depth", "depth.npy", saying="depth.npy: cannot write",
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000)))
        self.assertEqual(contents("."), before)

    def test_a_full_standard_output_is_an_error(self) -> None:
        with open("/dev/full", "wb") as full:
            done = subprocess.run([TESSERA, "render", "quad.obj", "-o", "-", *SMALL], stdout=full, stderr=subprocess.PIPE)
        self.assertEqual((done.returncode, done.stderr), (2, b"tessera: error: cannot write to standard output\n"))
