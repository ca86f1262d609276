"""The formats that assimp reads, and the process in which it does so."""

import gzip
import os
import socket
import struct
import subprocess
import sys
import unittest
from pathlib import Path

import numpy as np
from harness import BIN
from model_files import Fbx, collada, quarters_png, three_ds, zipped
from models import ModelTest, save

IMPORTER = BIN / "tessera-import"
needs_assimp = unittest.skipUnless(IMPORTER.exists(), "built without assimp")
FILE, NO_FILE, REQUEST, SCENE, FAILURE = range(5)


def vector(name: str, values: str) -> str:
    return f'P: "{name}", "Vector3D", "Vector", "A",{values}\n'


@needs_assimp
class Formats(ModelTest):
    def test_each_draws_as_the_obj_does(self) -> None:
        for name, content in {
            "a.fbx": str(Fbx().texture("C:\\work\\quarters.png")).encode(),
            "a.dae": collada().encode(),
            "a.3ds": three_ds(),
        }.items():
            with self.subTest(name):
                self.assert_is_the_square(save(name, content))
                self.assert_is_the_square("-", input=content)
                self.assert_is_the_square(save(name + ".gz", gzip.compress(content)))
                self.assert_is_the_square(
                    save(
                        "alone/a.zip",
                        zipped({f"source/{name}": content, "textures/quarters.png": quarters_png()}),
                    )
                )
                self.refused("render", name, "-o", "quarters.png", saying="quarters.png")

    def test_utf_16_is_read(self) -> None:
        self.assert_is_the_square(save("a.dae", collada().replace("utf-8", "utf-16").encode("utf-16")))

    def test_transparency_that_would_hide_the_model_is_taken_the_other_way(self) -> None:
        inverted = "<transparent><color>1 1 1 1</color></transparent>"
        inverted += "<transparency><float>0</float></transparency></lambert>"
        self.assert_is_the_square(save("a.dae", collada().replace("</lambert>", inverted)))
        behind = (
            '<node><translate>0 0 -0.01</translate><instance_geometry url="#mesh"/></node></visual_scene>'
        )
        save("a.dae", collada().replace("</lambert>", inverted).replace("</visual_scene>", behind))
        np.testing.assert_array_equal(self.front("a.dae")[8, 8], [255, 0, 0])

    def test_a_colour_may_begin_with_spaces(self) -> None:
        save(
            "a.dae",
            collada().replace(
                '<texture texture="sampler" texcoord="uv"/>', "<color>\n  0.25 0.5 0.75 1 </color>"
            ),
        )
        np.testing.assert_array_equal(self.front("a.dae")[16, 16], [137, 188, 225])

    def test_a_mesh_without_a_material_takes_no_other_meshs(self) -> None:
        red = collada().replace('<texture texture="sampler" texcoord="uv"/>', "<color>1 0 0 1</color>")
        in_front = (
            '<node><translate>0 0 0.01</translate><instance_geometry url="#mesh"/></node></visual_scene>'
        )
        plain = self.front(save("a.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n"))[16, 16]
        np.testing.assert_array_equal(
            self.front(save("a.dae", red.replace("</visual_scene>", in_front)))[16, 16], plain
        )
        unbound = red[: red.index("<bind_material>")] + red.partition("</bind_material>")[2]
        np.testing.assert_array_equal(self.front(save("a.dae", unbound))[16, 16], [255, 0, 0])

    def test_blenders_reflectivity_is_metallic(self) -> None:
        shiny = str(Fbx()).replace(
            'P: "DiffuseColor"', 'P: "ReflectionFactor", "Number", "", "A",1\nP: "DiffuseColor"'
        )

        def picture(name: str, *options: str) -> bytes:
            return self.tessera("render", name, "--size", 16, "--shading", "pbr", "-o", "-", *options).stdout

        save("other.fbx", shiny)
        save("blender.fbx", shiny.replace("FBXVersion", 'Creator: "Blender (stable FBX IO)"\nFBXVersion'))
        self.assertEqual(
            picture("blender.fbx"), picture("other.fbx", "--set", "objects.0.material.metallic=1")
        )
        self.assertNotEqual(picture("blender.fbx"), picture("other.fbx"))

    def test_an_embedded_texture_needs_no_file(self) -> None:
        self.assert_is_the_square(save("alone/a.fbx", Fbx().texture("gone.png", quarters_png())))

    def test_a_plain_colour_is_linear(self) -> None:
        np.testing.assert_array_equal(self.front(save("a.fbx", Fbx()))[16, 16], [137, 188, 225])

    def test_units_become_metres_and_the_up_axis_y(self) -> None:
        self.assert_bounds(save("a.fbx", Fbx(settings="")), [0, 0, 0], [0.01, 0.01, 0])
        settings = {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1}
        inches = "".join(f'P: "{key}", "int", "Integer", "",{value}\n' for key, value in settings.items())
        inches += 'P: "UnitScaleFactor", "double", "Number", "",2.54'
        self.assert_bounds(save("a.fbx", Fbx(settings=inches)), [0, 0, -0.0254], [0.0254, 0, 0])
        save("a.dae", collada(asset='<unit meter="0.5"/><up_axis>Z_UP</up_axis>'))
        self.assert_bounds("a.dae", [0, 0, -0.5], [0.5, 0, 0])

    def test_nodes_keep_their_names_and_parents(self) -> None:
        save("a.dae", collada())
        save(
            "a.json",
            '{"objects": [{"model": "a.dae", "nodes": '
            '{"holder": {"translate": [2, 0, 0]}, "square": {"scale": [3, 3, 3]}}}]}',
        )
        self.assert_bounds("a.json", [2, 0, 0], [5, 3, 0])

    def test_a_node_moves(self) -> None:
        model = Fbx(vector("PreRotation", "0,0,90") + vector("Lcl Translation", "2,0,0"))
        save("a.fbx", model.animate(Fbx.MODEL, "Lcl Translation", {"X": (2, 6), "Y": (0, 0), "Z": (0, 0)}))
        self.assert_bounds("a.fbx", [1, 0, 0], [2, 1, 0], time=0)
        self.assert_bounds("a.fbx", [3, 0, 0], [4, 1, 0], time=0.5)

    def test_a_node_turns_about_its_pivot(self) -> None:
        model = Fbx(vector("RotationPivot", "1,0,0") + vector("Lcl Translation", "0,0,3"))
        save("a.fbx", model.animate(Fbx.MODEL, "Lcl Rotation", {"X": (0, 0), "Y": (0, 0), "Z": (0, 90)}))
        self.assert_bounds("a.fbx", [0, -1, 3], [1, 0, 3], time=1)

    def test_a_bone_carries_only_its_vertices(self) -> None:
        model = Fbx()
        save(
            "a.fbx",
            model.animate(
                model.bone([2, 3], height=1), "Lcl Translation", {"X": (0, 0), "Y": (1, 3), "Z": (0, 0)}
            ),
        )
        self.assert_bounds("a.fbx", [0, 0, 0], [1, 1, 0], time=0)
        self.assert_bounds("a.fbx", [0, 0, 0], [1, 2, 0], time=0.5)

    def test_a_skin_stays_where_its_mesh_was_bound(self) -> None:
        model = Fbx(vector("Lcl Translation", "0,0,7"))
        above = model.add(
            "Model", "Model::above", "Null", f"Properties70: {{\n{vector('Lcl Translation', '3,0,0')}}}\n", 0
        )
        parent = model.add(
            "Model",
            "Model::parent",
            "Null",
            f"Properties70: {{\n{vector('Lcl Translation', '0,5,0')}}}\n",
            above,
        )
        model.links[0] = f'C: "OO",{Fbx.MODEL},{parent}\n'
        model.bone([0, 1, 2, 3], height=1, mesh_at=(3, 5, 7))
        self.assert_bounds(save("a.fbx", model), [3, 5, 7], [4, 6, 7])

    def test_a_blend_shape_rests_at_zero_and_plays(self) -> None:
        model = Fbx()
        channel = model.shape(2, [0, 0, 4])
        self.assert_bounds(save("a.fbx", model), [0, 0, 0], [1, 1, 0])
        save("a.fbx", model.animate(channel, "DeformPercent", {"DeformPercent": (0, 100)}))
        self.assert_bounds("a.fbx", [0, 0, 0], [1, 1, 1], time=0.25)

    def test_a_texture_outside_the_models_folder_is_not_read(self) -> None:
        save("private/secret.png", quarters_png())
        save("model/a.dae", collada("../private/secret.png"))
        self.cannot_draw("model/a.dae", "outside the model's folder")
        self.front("model/a.dae", "--allow-root", "private")

    def test_bad_files_are_explained(self) -> None:
        self.cannot_draw(save("a.fbx", str(Fbx())[:400]), "truncated")
        self.cannot_draw(save("a.dae", collada()[:900]), "truncated")
        self.cannot_draw(save("a.3ds", three_ds()[:60]), "truncated")
        self.cannot_draw(save("a.fbx", "<!DOCTYPE html>"), "web page")
        self.cannot_draw(
            save("a.dae", collada().replace('count="12"', 'count="2000000000"')), "than the limit"
        )


class Process(ModelTest):
    def with_importer(self, program: str) -> dict[str, str]:
        """An environment in which this Python stands in for tessera-import, once it has the model."""
        save(
            "importer",
            f"""#!{sys.executable}
import os, resource, signal, socket, struct
stream = socket.socket(fileno=0).makefile("rwb")
def send(kind, content, length=None):
    stream.write(struct.pack("QQ", kind, length or len(content)) + content)
    stream.flush()
def receive():
    kind, length = struct.unpack("QQ", stream.read(16))
    return kind, stream.read(length)
receive()
{program}
""",
        )
        Path("importer").chmod(0o755)
        return {**os.environ, "TESSERA_IMPORTER": str(Path("importer").resolve()), "SECRET": "kept"}

    def test_without_assimp_the_message_says_so(self) -> None:
        self.cannot_draw(
            save("a.fbx", Fbx()), "FBX files need assimp", env={**os.environ, "TESSERA_IMPORTER": "absent"}
        )

    def test_however_it_fails_the_caller_gets_an_error(self) -> None:
        save("a.fbx", Fbx())
        for program, saying in [
            ("os.kill(os.getpid(), signal.SIGTERM)", "assimp crashed on this FBX file"),
            (
                "resource.setrlimit(resource.RLIMIT_CORE, (0, 0)); os.kill(os.getpid(), signal.SIGXCPU)",
                "within the limit of 3 seconds",
            ),
            ("os._exit(3)", "than the limit of 768 MiB"),
            ("os._exit(127)", "needs assimp"),
            (f"send({SCENE}, b'short', 1000)", "crashed"),
            (f"send({SCENE}, b'', 1 << 60)", "garbled"),
            (f"send({SCENE}, struct.pack('Q', 1 << 40))", "garbled"),
            ("send(99, b'')", "garbled"),
            (f"send({FAILURE}, b'why'); signal.pause()", '"why"'),
            (f"send({FAILURE}, os.environ.get('SECRET', 'unseen').encode())", '"unseen"'),
            (
                f"while True: send({REQUEST}, b'http://a'); receive()",
                "requests for other files are over the limit",
            ),
        ]:
            with self.subTest(program):
                self.cannot_draw("a.fbx", saying, env=self.with_importer(program))

    def test_it_is_served_only_what_a_model_may_read(self) -> None:
        save("model/a.fbx", Fbx())
        save("model/side.txt", "beside")
        save("private/secret.txt", "secret")
        for name, answer in [
            ("SIDE.txt", f"({FILE}, b'beside')"),
            ("../private/secret.txt", f"({NO_FILE}, b'')"),
            (Path("private/secret.txt").resolve(), f"({NO_FILE}, b'')"),
        ]:
            program = f"send({REQUEST}, b'{name}'); send({FAILURE}, repr(receive()).encode())"
            self.cannot_draw("model/a.fbx", answer, env=self.with_importer(program))

    @needs_assimp
    def test_it_confines_itself_before_it_reads_the_model(self) -> None:
        ours, theirs = socket.socketpair()
        with (
            ours,
            theirs,
            subprocess.Popen([IMPORTER, "1", "a.fbx", str(1 << 30), "7"], stdin=theirs) as process,
        ):
            # More than the socket holds, so this returns only once the program is reading.
            ours.sendall(struct.pack("QQ", FILE, 1 << 25) + bytes(1 << 24))
            limits, status = (
                " ".join(Path(f"/proc/{process.pid}/{name}").read_text().split())
                for name in ("limits", "status")
            )
            process.kill()
        for limit in ("Max cpu time 7 8", f"Max address space {1 << 30}", "Max open files 0 0"):
            self.assertIn(limit, limits)
        self.assertIn("Seccomp: 2", status)
