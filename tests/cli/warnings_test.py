"""A picture that is not what was asked for never passes in silence."""

import os
import resource
import subprocess
from pathlib import Path

from harness import SMALL, TESSERA, ProgramTest, pixels, write
from PIL import Image


def quad_scene(camera: dict, **keys: object) -> str:
    return write(
        "scene.json",
        {
            "camera": {"position": [0, 0, 4], "target": [0, 0, 0], **camera},
            "objects": [{"model": "quad.obj", **keys}],
        },
    )


class WarningTest(ProgramTest):
    def assert_warns(self, *arguments: object, saying: str) -> None:
        self.assertRegex(
            self.tessera("render", *arguments, *SMALL).stderr.decode(), f"^tessera: warning: .*{saying}.*\n$"
        )
        self.refused("render", *arguments, *SMALL, "--strict", saying=saying)

    def assert_silent(self, *arguments: object) -> None:
        self.assertEqual(self.tessera("render", *arguments, *SMALL).stderr, b"")

    def test_an_empty_picture_names_its_cause(self) -> None:
        Image.new("RGBA", (2, 2)).save("clear.png")
        apart = [{"translate": [0, 0, 2]}, {"translate": [0, 0, -9]}]
        for camera, keys, cause in [
            ({"target": [0, 0, 9]}, {}, "looks away"),
            ({"target": [9, 0, 0], "fov_y": 10}, {}, "outside the camera's view"),
            ({"far": 2}, {}, "far plane"),
            ({"near": 6}, {}, "near plane"),
            ({"near": 4, "far": 6}, {"instances": apart}, "near and far planes"),
            ({"position": [0, 0, -4]}, {"cull": "back"}, "back faces are culled"),
            ({}, {"material": {"alpha": "blend", "opacity": 0}}, "transparent"),
            ({}, {"material": {"alpha": "mask", "albedo_map": "clear.png"}}, "cut out"),
            ({}, {"visible": False}, "hidden"),
            ({}, {"scale": 1e-4}, "smaller than a pixel"),
            ({}, {"instances": [{"translate": [-9, 0, 0]}, {"translate": [9, 0, 0]}]}, "looks past"),
        ]:
            for output in (["-o", "out.png"], ["--depth", "out.npy"]):
                with self.subTest(cause=cause, output=output):
                    self.assert_warns(quad_scene(camera, **keys), *output, saying=cause)

    def test_a_sky_does_not_hide_an_empty_picture(self) -> None:
        self.assert_warns(quad_scene({"target": [0, 0, 9]}), "--sky", "-o", "out.png", saying="looks away")

    def test_empty_frames_get_one_warning(self) -> None:
        write("cameras.json", [{"position": [0, 0, 4], "target": [0, 0, z]} for z in (0, 9, 0, 9)])
        done = self.tessera("render", "quad.obj", *SMALL, "--cameras", "cameras.json", "-o", "{frame}.png")
        self.assertRegex(done.stderr.decode(), "^.*in frame 1 and 1 more.*\n$")

    def test_a_picture_of_one_colour_is_not_empty(self) -> None:
        wall = quad_scene({}, scale=100)
        self.assert_silent(wall, "--shading", "unlit", "-o", "out.png")
        self.assert_silent(wall, "--ids", "out.npy")

    def test_options_without_effect(self) -> None:
        write("camera.json", {"position": [0, 0, 4]})
        write(
            "lit.json",
            {
                "lights": [{"type": "directional", "direction": [0, 0, -1]}],
                "objects": [{"model": "quad.obj"}],
            },
        )
        for arguments, cause in {
            "lit.json --set ground.contact=0": "no light casts a shadow",
            "lit.json --ssao": "no ambient light",
            "quad.obj --environment tiles.png": "lights nothing",
            "quad.obj --environment none --sky": "the environment is off",
            "quad.obj --environment tiles.png --shading pbr --background 1,1,1": "the sky covers it",
            "quad.obj --time 2": "no model is animated",
            "quad.obj --cameras camera.json --fov-y 20": "--cameras replaces it",
            "quad.obj --camera-position 0,0,5 --margin 0.2": "the margin has no effect",
            "quad.obj --depth-scale 10": "--depth-scale has no effect",
            "quad.obj --normal-space opencv": "--normal-space has no effect",
        }.items():
            with self.subTest(arguments):
                self.assert_warns(*arguments.split(), "-o", "out.png", saying=cause)
        for arguments in (
            "quad.obj --ground true --ssao",
            "quad.obj --environment tiles.png --sky",
            "flag.gltf --time 1",
            "quad.obj --environment tiles.png --shading pbr",
            "quad.obj --depth d.png --depth-scale 10",
        ):
            with self.subTest(arguments):
                self.assert_silent(*arguments.split(), "-o", "out.png")

    def test_messages_are_utf8(self) -> None:
        quad = Path("quad.obj").read_bytes()
        Path("old.obj").write_bytes("mtllib 木材.mtl\n".encode("gbk") + quad)
        Path("long.obj").write_bytes(f"mtllib {'木' * 70}.mtl\n".encode() + quad)
        self.assert_warns("old.obj", "-o", "out.png", saying="another encoding")
        self.refused("render", os.fsdecode(b"caf\xe9.obj"), "-o", "out.png", saying="another encoding")
        self.assertNotIn(
            "encoding", self.tessera("render", "long.obj", "-o", "out.png", *SMALL).stderr.decode()
        )

    def test_more_threads_than_cores_print_nothing(self) -> None:
        self.assert_silent("quad.obj", "-o", "out.png", "--threads", 2 * (os.cpu_count() or 1) + 3)

    def test_an_exr_is_tone_mapped_only_on_request(self) -> None:
        def exr(*options: str) -> bytes:
            self.tessera(
                "render", "quad.obj", *SMALL, "--shading", "pbr", "--exposure", 4, "-o", "out.exr", *options
            )
            return Path("out.exr").read_bytes()

        self.assertEqual(exr(), exr("--tone-mapping", "none"))
        self.assertNotEqual(exr(), exr("--tone-mapping", "neutral"))


class MemoryTest(ProgramTest):
    def capped(self, megabytes: int, *arguments: object) -> subprocess.CompletedProcess:
        limit = (megabytes << 20,) * 2
        return subprocess.run(
            [TESSERA, *map(str, arguments)],
            capture_output=True,
            timeout=120,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit),
        )

    def test_a_batch_goes_on_when_memory_runs_out(self) -> None:
        if self.capped(1000, "--version").returncode != 0:
            self.skipTest("a sanitizer needs the whole address space")
        enough = next(
            size
            for size in range(32, 1000, 8)
            if self.capped(size, "render", "quad.obj", *SMALL, "-o", "small.png").returncode == 0
        )
        write(
            "many.json",
            {
                "objects": [
                    {"model": "quad.obj", "instances": [{"translate": [i, 0, 0]} for i in range(200_000)]}
                ]
            },
        )
        write("large.json", {"size": [16000, 16000], "objects": [{"model": "quad.obj"}]})
        write("small.json", {"size": [64, 48], "objects": [{"model": "quad.obj"}]})
        for spare, threads in ((16, 1), (32, 2), (48, 64)):
            with self.subTest(spare=spare, threads=threads):
                done = self.capped(
                    enough + spare,
                    "render",
                    "many.json",
                    "large.json",
                    "small.json",
                    "--threads",
                    threads,
                    "-o",
                    f"{spare}/{{name}}.png",
                )
                self.assertEqual(done.returncode, 2, done.stderr)
                self.assertIn(b"large.json: there is not enough memory", done.stderr)
                self.assertEqual(pixels(f"{spare}/small.png").tolist(), pixels("small.png").tolist())
