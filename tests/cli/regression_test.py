"""`tessera compare` and `tessera test`."""
import base64
import io
import json
import os
import re
import shutil
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from harness import SMALL, ProgramTest, contents, pixels, read_json, write
from PIL import Image


class CompareTest(ProgramTest):
    def test_exit_status_and_json(self) -> None:
        Image.new("RGB", (4, 4), (10, 20, 30)).save("a.png")
        Image.new("RGBA", (4, 4), (10, 20, 30, 255)).save("same.png")
        Image.new("RGB", (4, 4), (11, 21, 31)).save("near.png")
        Image.new("RGB", (4, 5), (10, 20, 30)).save("tall.png")
        self.tessera("compare", "a.png", "same.png")
        self.tessera("compare", "a.png", "near.png", "--min-psnr", 48)
        self.tessera("compare", "a.png", "near.png", "--min-psnr", 49, status=1)
        self.assertIn(b"expected 4x4, actual 4x5", self.tessera("compare", "a.png", "tall.png", "--min-psnr", 0, status=1).stdout)
        self.refused("compare", "a.png", "gone.png", saying="gone.png")
        self.refused("compare", "a.png", "near.png", "--min-psnr", "nan", saying="--min-psnr")

        report = json.loads(self.tessera("compare", "a.png", "near.png", "--json", "--diff", "diff.png", status=1).stdout)
        self.assertEqual((report["match"], report["differing_pixels"], report["max_difference"]), (False, 16, 1))
        self.assertAlmostEqual(report["psnr"], 20 * np.log10(255), places=4)
        self.assertEqual(pixels("diff.png").shape[:2], (4, 4))


class FolderTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.quad = Path("quad.obj").read_text()
        write("suite/models/quad.obj", self.quad)
        write("suite/package.json", {"name": "not a scene"})
        self.write_scene(0.5)
        self.assertIn("2 updated", self.run_suite("--update"))

    def write_scene(self, grey: float, name: str = "suite/scene.json") -> None:
        write(name, {"shading": "unlit", "objects": [{"model": "../quad.obj", "material": {"albedo": grey}}]})

    def run_suite(self, *options: object, status: int = 0) -> str:
        done = self.tessera("test", "suite", *SMALL, *options, status=status)
        return (done.stdout + done.stderr).decode()

    def test_a_stored_image_is_what_render_draws(self) -> None:
        self.assertIn("2 passed", self.run_suite())
        self.assertEqual(self.tessera("render", "quad.obj", *SMALL, "-o", "-").stdout, Path("suite/models/quad.obj.expected.png").read_bytes())

    def test_update_rewrites_only_what_changed(self) -> None:
        self.write_scene(0.6)
        before = {file: file.stat().st_ino for file in Path("suite").rglob("*")}
        self.assertIn("failed scene.json", self.run_suite(status=1))
        self.run_suite("--filter", "*.obj")
        self.run_suite("--exclude", "scene")
        self.run_suite("--update")
        self.assertEqual([file.name for file in before if file.stat().st_ino != before[file]], ["scene.json.expected.png"])
        self.run_suite()

    def test_framing_does_not_hide_a_changed_scale_pivot_or_count(self) -> None:
        for change, cause in [(self.quad.replace(" 1 1 0", " 2 2 0").replace(" 1 -1 0", " 2 -2 0").replace(" -1 1 0", " -2 2 0").replace(" -1 -1 0", " -2 -2 0"), "bounds changed"),
                              (re.sub(r"(?m)^(v .*) 0$", r"\1 8", self.quad), "bounds changed"),
                              (self.quad + "f 1/1 2/2 3/3\n", "triangles changed from 2 to 3")]:
            write("suite/models/quad.obj", change)
            self.assertIn(cause, self.run_suite("--min-psnr", 0, status=1))

    def test_a_tolerance_belongs_to_its_file_and_survives_updates(self) -> None:
        record = "suite/scene.json.expected.json"
        write(record, read_json(record) | {"tolerance": {"max_difference": 3}})
        self.write_scene(0.51)
        self.run_suite()
        self.write_scene(0.6)
        self.run_suite(status=1)
        write("quad.obj", self.quad + "f 1/1 2/2 3/3\n")
        self.run_suite("--update")
        self.assertEqual((read_json(record)["tolerance"], read_json(record)["counts"]["triangles"]), ({"max_difference": 3}, 3))

    def test_what_is_missing_fails(self) -> None:
        os.remove("suite/scene.json.expected.png")
        self.assertIn("scene.json.expected.png: cannot read", self.run_suite(status=1))
        self.assertIn("found no tests", self.run_suite("--filter", "nothing", status=2))

        write("suite/wood.mtl", "newmtl a\nmap_Kd gone.png\n")
        write("suite/wood.obj", "mtllib wood.mtl\nusemtl a\n" + self.quad)
        self.assertIn("gone.png", self.run_suite("--update", status=2))
        self.assertFalse(Path("suite/wood.obj.expected.png").exists())
        self.run_suite("--update", "--allow-warning", "gone.png")

        write("suite/cut.json", '{"objects": [')
        self.assertIn("not valid JSON", self.run_suite("--filter", "cut", status=2))

    def junit_outcomes(self, *options: object, status: int = 0) -> dict[str | None, str]:
        self.run_suite("--junit", "report.xml", *options, status=status)
        suite = ElementTree.parse("report.xml").getroot()[0]
        outcomes = {case.get("name"): case[0].tag if len(case) else "passed" for case in suite}
        self.assertEqual((suite.get("tests"), suite.get("skipped")), (str(len(suite)), str(list(outcomes.values()).count("skipped"))))
        return outcomes

    def test_deleted_inputs_are_reported(self) -> None:
        os.remove("suite/models/quad.obj")
        output = self.run_suite()
        self.assertIn("skipped models/quad.obj: models/quad.obj was deleted", output)
        self.assertIn("orphan suite/models/quad.obj.views.expected.png", output)
        self.assertEqual(self.junit_outcomes(), {"scene.json": "passed", "models/quad.obj": "skipped"})
        self.assertEqual(self.junit_outcomes("--strict", status=2), {"scene.json": "passed", "models/quad.obj": "error"})
        os.remove("suite/scene.json")
        self.assertEqual(self.junit_outcomes(status=2), {"suite": "error", "scene.json": "skipped", "models/quad.obj": "skipped"})

    def test_skipped_inputs_are_reported(self) -> None:
        write("suite/ship.blend", "BLENDER-v300")
        Path("suite/more").symlink_to("models")
        self.assertIn("skipped ship.blend: it is a Blender file", self.run_suite())
        self.assertEqual(self.junit_outcomes("--exclude", "scene"),
                         {"models/quad.obj": "passed", "more": "skipped", "scene.json": "skipped", "ship.blend": "skipped"})

    def test_stored_files_can_live_elsewhere(self) -> None:
        self.run_suite("--expected", "golden", status=1)
        self.run_suite("--expected", "golden", "--update")
        self.assertEqual(contents("golden"), {name: data for name, data in contents("suite").items() if ".expected." in name})

    def test_reports_hold_the_results_and_keep_names_as_text(self) -> None:
        name = '<b id="x">&\x01\udcff.json'
        self.write_scene(0.6)
        shutil.copy("suite/scene.json", "suite/" + name)
        self.tessera("test", "suite", *SMALL, "--junit", "report.xml", "--html", "report.html", status=1)

        suite = ElementTree.parse("report.xml").getroot()[0]
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("3", "2"))
        self.assertEqual([case.get("name") for case in suite if len(case)], ['<b id="x">& \ufffd.json', "scene.json"])

        page = Path("report.html").read_text()
        self.assertNotIn("<b ", page)
        pictures = [base64.b64decode(data, validate=True) for data in re.findall(r'src="data:image/png;base64,([^"]*)"', page)]
        self.assertEqual([pixels(io.BytesIO(picture)).shape[:2] for picture in pictures], [(48, 64)] * 4)
        self.assertEqual(pictures[1], Path("suite/scene.json.expected.png").read_bytes())
