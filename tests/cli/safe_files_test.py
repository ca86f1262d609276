"""No output destroys a file, and --resume keeps only what is finished."""

import json
import os
import re
import shutil
import struct
from pathlib import Path

from harness import SMALL, ProgramTest, contents, pixels, write

QUAD = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"


def textured(name: str, texture: str, geometry: str = QUAD) -> str:
    write(f"{name}-materials.mtl", f"newmtl a\nmap_Kd -s 2 2 {texture}\n")
    return write(f"{name}.obj", f"mtllib {name}-materials.mtl\nusemtl a\n{geometry}")


class OverwriteTest(ProgramTest):
    def readers_of_quad_png(self) -> list[str]:
        """Inputs of each format, sound and damaged, that name quad.png."""
        shutil.copy("tiles.png", "quad.png")
        os.symlink("quad.png", "link.png")
        gltf = json.dumps({"asset": {"version": "2.0"}, "images": [{"uri": "qu%61d.png"}]}).encode()
        Path("packed.glb").write_bytes(
            b"glTF" + struct.pack("<III", 2, 20 + len(gltf), len(gltf)) + b"JSON" + gltf
        )
        return [
            textured("room", "quad.png"),
            textured("linked", "link.png"),
            textured("moved", "C:\\art\\QUAD.PNG"),
            textured("damaged", "quad.png", "f 1 2 3\n"),
            "packed.glb",
            write("cut.gltf", gltf.decode()[:-3]),
            write("scan.ply", "ply\nformat ascii 1.0\ncomment TextureFile quad.png\nend_header\n"),
            write("sky.json", {"environment": "quad.png", "objects": [], "misspelt": 1}),
            write("nested/scene.json", {"objects": [{"model": "../room.obj"}]}),
        ]

    def test_no_output_replaces_what_another_input_names(self) -> None:
        for reader in self.readers_of_quad_png():
            for inputs in (
                [reader, "quad.obj"],
                ["quad.obj", reader],
                ["quad.obj", reader, "--shard", "0/2"],
                ["quad.obj", reader, "--resume"],
            ):
                with self.subTest(inputs):
                    self.refused("render", *inputs, *SMALL, "-o", "{name}.png", saying="also an input")
                    self.assertEqual(Path("quad.png").read_bytes(), Path("tiles.png").read_bytes())

    def test_the_other_inputs_are_still_drawn(self) -> None:
        shutil.copy("tiles.png", "quad.png")
        self.refused(
            "render",
            "quad.obj",
            textured("room", "quad.png"),
            *SMALL,
            "-o",
            "{name}.png",
            saying="1 of 2 inputs failed",
        )
        self.assertEqual(pixels("room.png").shape[:2], (48, 64))

    def test_a_link_to_an_input_is_that_input(self) -> None:
        os.symlink("tiles.png", "soft.png")
        os.link("tiles.png", "hard.png")
        model = textured("room", "tiles.png")
        before = contents(".")
        for name in ("soft.png", "hard.png"):
            self.refused("render", model, *SMALL, "-o", name, saying="also an input")
        self.assertEqual(contents("."), before)

    def test_no_output_replaces_a_file_of_another_kind(self) -> None:
        write("notes", "precious")
        write("poses.json", [{"position": [0, 0, 3]}])
        write("pom.xml", '<?xml version="1.0"?><project/>')
        write("index.html", "<!DOCTYPE html><title>Home</title>")
        os.symlink("flag.gltf", "disguised.png")
        self.tessera("render", "quad.obj", "--camera-out", "camera.json", "--id-table", "ids.json")
        before = contents(".")
        for arguments in (
            "render quad.obj --id-table flag.gltf",
            "render quad.obj --camera-out version-1.json",
            "render quad.obj --camera-out poses.json",
            "render quad.obj --id-table camera.json",
            "render quad.obj --camera-out ids.json",
            "render quad.obj -o notes",
            "render quad.obj -o disguised.png",
            "compare tiles.png tiles.png --diff notes",
            "test . --junit pom.xml",
            "test . --html index.html",
        ):
            with self.subTest(arguments):
                self.refused(*arguments.split(), saying="it exists, and is not")
                self.assertEqual(contents("."), before)

    def test_each_output_replaces_its_own_kind_and_makes_its_folders(self) -> None:
        write("assets/quad.obj", QUAD)
        for _ in range(2):
            self.tessera(
                "render",
                "quad.obj",
                *SMALL,
                "--turntable",
                2,
                "-o",
                "a/b/{frame:04}",
                "--depth",
                "c/{frame}",
                "--camera-out",
                "d/{frame}.txt",
                "--id-table",
                "e/ids",
            )
            self.tessera("compare", "tiles.png", "tiles.png", "--diff", "f/diff")
            self.tessera(
                "test", "assets", *SMALL, "--update", "--junit", "g/junit.xml", "--html", "h/report.html"
            )
        self.assertEqual([len(contents(folder)) for folder in "acdefgh"], [2, 2, 2, 1, 1, 1, 1])

    def test_the_thumbnailer_takes_the_names_of_temporary_files(self) -> None:
        entry = (Path(__file__).resolve().parents[2] / "packaging/tessera.thumbnailer").read_text()
        command = re.findall("^Exec=tessera (.*)", entry, re.MULTILINE)[0]
        model = write(
            "scan.ply",
            "ply\nformat ascii 1.0\nelement vertex 2\nproperty float x\nproperty float y\n"
            "property float z\nend_header\n0 0 0\n1 1 1\n",
        )
        for name in (".mate_desktop_thumbnail.Ab12Cd", ".gnome_desktop_thumbnail.0XYZ9a"):
            self.tessera(
                *command.replace("%i", model).replace("%o", write(name, "")).replace("%s", "32").split()
            )
            self.assertEqual(pixels(name).shape, (32, 32, 4))


class ResumeTest(ProgramTest):
    def spin(self, *options: object, frames: int = 4, folder: str = "out") -> str:
        done = self.tessera(
            "render",
            "room.obj",
            "--turntable",
            frames,
            "--size",
            "32x24",
            "-o",
            folder + "/{frame}.png",
            *options,
        )
        return done.stderr.decode()

    def assert_resumes(self, *options: object, frames: int = 4, keeping: int) -> None:
        """The folder ends up as a fresh run would leave it."""
        self.assertIn(f"kept {keeping} ", self.spin(*options, "--resume", frames=frames))
        self.spin(*options, frames=frames, folder="fresh")
        self.assertEqual(contents("out"), contents("fresh"))

    def setUp(self) -> None:
        super().setUp()
        textured("room", "tiles.png")
        self.spin()

    def test_only_whole_frames_are_kept(self) -> None:
        os.remove("out/0.png")
        os.truncate("out/1.png", 40)
        untouched = os.stat("out/2.png").st_mtime_ns
        self.assert_resumes("--threads", 1, keeping=2)
        self.assertEqual(os.stat("out/2.png").st_mtime_ns, untouched)

    def test_other_options_are_another_job(self) -> None:
        self.assert_resumes("--background", "1,0,0", keeping=0)
        self.assert_resumes("--background", "1,0,0", frames=8, keeping=1)

    def test_a_changed_texture_is_another_job(self) -> None:
        self.tessera("render", "flag.gltf", *SMALL, "--background", "0,1,0", "-o", "tiles.png")
        self.assertNotIn("kept 4 ", self.spin("--resume"))
        self.assert_resumes(keeping=4)

    def test_a_lost_texture_is_another_job(self) -> None:
        os.remove("tiles.png")
        self.assert_resumes(keeping=0)

    def test_frames_without_a_stamp_are_compared(self) -> None:
        for name, content in contents("out").items():
            os.remove(f"out/{name}")
            Path("out", name).write_bytes(content)
        self.assert_resumes(keeping=4)

    def test_a_finished_input_is_not_loaded_again(self) -> None:
        if not os.listxattr("out/0.png"):
            self.skipTest("this file system has no extended attributes")
        textured("room", write("damaged.png", "not a picture"))
        self.assertIn("damaged.png", self.spin())
        self.assertNotIn("damaged.png", self.spin("--resume"))

    def test_a_texture_is_not_a_finished_picture(self) -> None:
        self.refused(
            "render", textured("tiles", "tiles.png"), "-o", "{name}.png", "--resume", saying="also an input"
        )
