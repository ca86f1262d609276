"""What a baseline of `tessera test` sees, and what an untrusted folder can reach."""

import base64
import os
import shutil
import struct
from pathlib import Path
from typing import Any

from harness import SMALL, ProgramTest, contents, pixels, read_json, write

VERSION_1_RECORDS = Path(__file__).resolve().parent / "fixtures/version-1-records"
CUBE = (VERSION_1_RECORDS / "cube.obj").read_text()
FACES = {
    "left": "1 2 4 3",
    "right": "5 7 8 6",
    "bottom": "1 5 6 2",
    "top": "3 4 8 7",
    "back": "1 3 7 5",
    "front": "2 6 8 4",
}


def sliding_triangle(end: tuple[float, float, float] = (1, 0, 0), seconds: float = 1) -> dict[str, Any]:
    """Its second clip slides it to `end`, which an automatic camera follows."""
    data = struct.pack("<17f", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, seconds, 0, 0, 0, *end)

    def clip(name: str, path: str) -> dict[str, Any]:
        return {
            "name": name,
            "samplers": [{"input": 1, "output": 2 if path == "translation" else 3}],
            "channels": [{"sampler": 0, "target": {"node": 0, "path": path}}],
        }

    return {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [{"name": "sail", "mesh": 0}, {"name": "socket", "camera": 0}],
        "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 0.1}}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "animations": [clip("shrink", "scale"), clip("slide", "translation")],
        "buffers": [
            {
                "byteLength": len(data),
                "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode(),
            }
        ],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "byteOffset": 4 * first, "count": count, "type": kind}
            for first, count, kind in [(0, 3, "VEC3"), (9, 2, "SCALAR"), (11, 2, "VEC3"), (3, 2, "VEC3")]
        ],
    }


class SuiteTest(ProgramTest):
    def run_suite(self, *options: object, status: int = 0) -> str:
        done = self.tessera("test", "suite", *options, status=status)
        return (done.stdout + done.stderr).decode()


class BaselineTest(SuiteTest):
    def test_every_side_is_seen(self) -> None:
        cube = CUBE
        for side, corners in FACES.items():
            cube = cube.replace(f"f {corners}", f"usemtl {side}\nf {corners}")
        write("suite/cube.obj", "mtllib cube.mtl\n" + cube)

        def paint(changed: str) -> None:
            write(
                "suite/cube.mtl",
                "".join(f"newmtl {side}\nKd {'1 0 1' if side == changed else '0 1 0'}\n" for side in FACES),
            )

        paint("")
        self.run_suite(*SMALL, "--update")
        for side in FACES:
            paint(side)
            self.assertIn(f"views: the {side} changed", self.run_suite("--min-psnr", 40, status=1))

    def test_what_no_picture_at_rest_shows_is_seen(self) -> None:
        model = sliding_triangle()
        write("suite/sail.gltf", model)
        self.run_suite(*SMALL, "--update")
        self.assertEqual(pixels("suite/sail.gltf.views.expected.png").shape[:2], (3 * 48, 6 * 48))
        self.run_suite()
        for change, cause in [
            (
                {key: value for key, value in model.items() if key != "animations"},
                'clips are gone: "shrink", "slide"',
            ),
            (model | {"animations": model["animations"][::-1]}, 'clip 0 changed from "shrink" to "slide"'),
            (sliding_triangle(seconds=2), "clip 1 changed from 1 to 2 seconds"),
            (sliding_triangle(end=(-1, 0, 0)), "clip 1 moves differently"),
            (model | {"nodes": [model["nodes"][0], {"camera": 0}]}, 'nodes are gone: "socket"'),
            (model | {"nodes": [model["nodes"][0], {"name": "socket"}]}, "cameras changed from 1 to 0"),
        ]:
            write("suite/sail.gltf", change)
            output = self.run_suite("--min-psnr", 0, status=1)
            self.assertIn(cause, output)
            self.assertIn("run with --update", output)

    def test_options_are_recorded_and_used_again(self) -> None:
        write("suite/cube.obj", CUBE)
        self.run_suite(
            "--size",
            "40x30",
            "--ssao",
            "--set",
            "exposure=1",
            "--up",
            "z",
            "--set",
            "samples=1",
            "--threads",
            1,
            "--update",
        )
        self.assertEqual(
            read_json("suite/cube.obj.expected.json")["options"],
            ["--size=40x30", "--ssao", "--set=exposure=1", "--up=z", "--set=samples=1"],
        )
        self.assertIn("1 passed", self.run_suite("--update"))
        output = self.run_suite(*SMALL, status=1)
        for words in [
            "expected 40x30, actual 64x48",
            "stored with --size=40x30 --ssao",
            "run with --size=64x48",
        ]:
            self.assertIn(words, output)
        self.run_suite(*SMALL, "--update")
        self.assertIn("1 passed", self.run_suite())

    def test_a_newer_record_is_refused_and_kept(self) -> None:
        write("suite/cube.obj", CUBE)
        write("suite/cube.obj.expected.json", {"version": 3, "novelty": 1})
        before = contents("suite")
        self.assertIn("the record is version 3", self.run_suite("--update", status=2))
        self.assertEqual(contents("suite"), before)


class Version1RecordTest(SuiteTest):
    """The fixtures were stored by Tessera 0.1.0, with --size 64x48."""

    def setUp(self) -> None:
        super().setUp()
        shutil.copytree(VERSION_1_RECORDS, "suite")

    def test_an_objs_vertex_count_may_be_a_little_off(self) -> None:
        record = read_json("suite/cube.obj.expected.json")
        for vertices, changed in ((25, False), (27, True)):
            record["counts"]["vertices"] = vertices
            write("suite/cube.obj.expected.json", record)
            output = self.run_suite(*SMALL, "--min-psnr", 0, "--filter", "cube", status=int(changed))
            self.assertEqual("vertices changed" in output, changed)

    def test_what_matches_passes_and_is_left_alone(self) -> None:
        self.assertIn("passed scene.json: identical", self.run_suite(*SMALL, "--filter", "scene"))
        self.assertIn("4 passed", self.run_suite(*SMALL, "--min-psnr", 0, "--update"))
        self.assertEqual(contents("suite"), contents(str(VERSION_1_RECORDS)))

    def test_survey_coordinates_are_measured_from_their_centre(self) -> None:
        write("suite/survey.obj", Path("suite/survey.obj").read_text().replace(" 105 ", " 107 "))
        output = self.run_suite(*SMALL, "--min-psnr", 0, "--filter", "survey", status=1)
        self.assertIn("bounds changed from [-5, -5, -5]..[5, 5, 5] to [-5, -6, -5]..[5, 6, 5]", output)

    def test_a_changed_picture_says_how_to_update(self) -> None:
        options = (*SMALL, "--exposure", 1, "--filter", "cube")
        self.assertRegex(self.run_suite(*options, status=1), "an earlier Tessera.*run with --update")
        self.run_suite(*options, "--update")
        self.assertEqual(read_json("suite/cube.obj.expected.json")["version"], 2)
        self.assertTrue(Path("suite/cube.obj.views.expected.png").exists())
        self.run_suite("--filter", "cube")


class BoundaryTest(SuiteTest):
    """Runs in checkout/, whose parent folder stands for the rest of the machine."""

    def setUp(self) -> None:
        super().setUp()
        self.private = Path("private").resolve()
        write("private/notes.txt", "precious")
        write("private/cube.obj", CUBE)
        shutil.copy("tiles.png", "private")
        write("checkout/suite/props/cube.obj", CUBE)
        os.chdir("checkout")
        self.before = contents(str(self.private))

    def refused_and_unharmed(self, *options: object, saying: str) -> None:
        self.assertIn(saying, self.run_suite(*options, status=2))
        self.assertEqual(contents(str(self.private)), self.before)

    def test_no_stored_file_is_reached_through_a_link(self) -> None:
        for suffix in [".expected.png", ".views.expected.png", ".expected.json"]:
            for target in ["notes.txt", "tiles.png", "new.txt"]:
                link = Path("suite/props/cube.obj" + suffix)
                link.symlink_to(self.private / target)
                self.refused_and_unharmed(*SMALL, "--update", saying="is a link")
                self.refused_and_unharmed(*SMALL, saying="is a link")
                link.unlink()
        self.assertEqual(list(contents("suite")), ["props/cube.obj"])

    def test_no_link_within_the_folder_is_written_through(self) -> None:
        write("suite/wood.png", "a texture")
        Path("suite/props/cube.obj.expected.png").symlink_to("../wood.png")
        self.refused_and_unharmed(*SMALL, "--update", saying="cannot write")
        self.assertEqual(Path("suite/wood.png").read_text(), "a texture")

    def test_linked_folders_and_reports(self) -> None:
        Path("golden").mkdir()
        for link, target, options in [
            ("golden/props", "", ("--expected", "golden")),
            ("golden/props", "new", ("--expected", "golden")),
            ("suite/golden", "", ("--expected", "suite/golden")),
            ("suite/report.xml", "new.xml", ("--junit", "suite/report.xml")),
            ("suite/out", "", ("--html", "suite/out/report.html")),
        ]:
            Path(link).symlink_to(self.private / target)
            self.refused_and_unharmed(*SMALL, "--update", *options, saying="is a link")
            Path(link).unlink()

    def test_the_folders_that_the_user_names_may_be_links(self) -> None:
        os.rename("suite", "../real")
        Path("suite").symlink_to("../real")
        Path("../store").mkdir()
        Path("golden").symlink_to("../store")
        self.run_suite(*SMALL, "--expected", "golden", "--update")
        self.assertIn("1 passed", self.run_suite("--expected", "golden"))

    def test_a_linked_model_needs_an_allowed_root(self) -> None:
        Path("suite/linked.obj").symlink_to(self.private / "cube.obj")
        self.refused_and_unharmed(*SMALL, "--update", saying="--allow-root")
        self.assertIn("updated linked.obj", self.run_suite(*SMALL, "--update", "--allow-root", self.private))

    def test_a_found_scene_reads_only_within_bounds(self) -> None:
        cube = {"model": "props/cube.obj"}
        image = str(self.private / "tiles.png")
        Path("door").symlink_to(self.private)
        for scene in [
            {"objects": [{"model": "../../private/cube.obj"}]},
            {"objects": [{"model": "../door/cube.obj"}]},
            {"objects": [cube | {"material": {"albedo_map": image}}]},
            {"objects": [cube], "environment": {"image": [image] * 6}},
        ]:
            write("suite/scene.json", scene)
            self.refused_and_unharmed(
                *SMALL, "--update", "--allow-warning", "*", saying="is outside the tested folder"
            )
            self.run_suite(*SMALL, "--update", "--allow-root", self.private)
            self.tessera("render", "suite/scene.json", *SMALL, "-o", "named.png")

    def test_a_record_cannot_widen_the_bounds(self) -> None:
        self.run_suite(*SMALL, "--update")
        record = "suite/props/cube.obj.expected.json"
        for options, cause in [
            ([f"--environment={self.private}/tiles.png"], "is outside the tested folder"),
            ([f'--set=objects=[{{"model": "{self.private}/cube.obj"}}]'], "is outside the tested folder"),
            ([f"--allow-root={self.private}"], "not expected"),
        ]:
            write(record, read_json(record) | {"options": options})
            self.refused_and_unharmed(saying=cause)

    def test_only_the_extension_makes_a_scene(self) -> None:
        for name in ["scene", "scene.gltf", "scene.obj", "scene.txt"]:
            write(name, {"objects": [{"model": str(self.private / "cube.obj")}]})
            self.tessera("render", name, *SMALL, "-o", "out.png", status=2)
        self.tessera("render", "-", *SMALL, "-o", "out.png", status=2, input=Path("scene").read_bytes())
