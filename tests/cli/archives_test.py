"""Gzipped and zipped models."""

import gzip
import io
import struct
import tarfile
import zipfile
from pathlib import Path

from model_files import SQUARE_OBJ, quarters_png, zipped, zipped_64
from models import SQUARE_FILES, ModelTest, save

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


class Gzip(ModelTest):
    def test_it_draws_as_the_plain_file_does(self) -> None:
        text = SQUARE_OBJ.encode()
        for name, content in {
            "a.obj.gz": gzip.compress(text),
            "a.OBJ.GZ": gzip.compress(text) + bytes(100),
            "members.obj.gz": gzip.compress(text[:20]) + gzip.compress(text[20:]),
            "unnamed.gz": gzip.compress(text),
            "misnamed.obj": gzip.compress(text),
            "unpacked-by-a-browser.obj.gz": text,
            "a.zip.gz": gzip.compress(zipped(SQUARE_FILES)),
        }.items():
            with self.subTest(name):
                self.assert_is_the_square(save(name, content))
        self.assert_is_the_square("-", input=gzip.compress(text))

    def test_the_library_of_its_own_name_is_found(self) -> None:
        self.assert_is_the_square(
            save("square.obj.gz", gzip.compress(SQUARE_OBJ.partition("\n")[2].encode()))
        )

    def test_batches_name_it_without_gz_and_protect_its_textures(self) -> None:
        save("a.obj.gz", gzip.compress(SQUARE_OBJ.encode()))
        self.tessera("render", "a.obj.gz", "--size", "8x8", "-o", "out/{name}-{ext}.png")
        self.assertTrue(Path("out/a-obj.gz.png").exists())
        self.refused("render", "a.obj.gz", "-o", "quarters.png", saying="quarters.png")
        self.assertEqual(Path("quarters.png").read_bytes(), quarters_png())

    def test_damage_is_named(self) -> None:
        packed = gzip.compress(SQUARE_OBJ.encode())
        for length in range(3, len(packed), 7):
            self.cannot_draw(save("a.obj.gz", packed[:length]), "truncated")
        self.cannot_draw(save("a.obj.gz", packed[:-8] + bytes(4) + packed[-4:]), "checksum")
        self.cannot_draw(save("a.obj.gz", gzip.compress(b"")), "empty")
        tar = io.BytesIO()
        with tarfile.open(fileobj=tar, mode="w:gz") as archive:
            archive.add("square.obj")
        self.cannot_draw(save("a.tar.gz", tar.getvalue()), "tar archive")

    def test_what_it_unpacks_to_is_limited(self) -> None:
        self.cannot_draw(save("a.obj.gz", gzip.compress(bytes(1 << 22)) * 64), "the limit")
        packed = TRIANGLE.encode()
        for _ in range(5):
            packed = gzip.compress(packed)
        self.cannot_draw(save("a.obj.gz", packed), "archives around a model are over the limit")


class Zip(ModelTest):
    def test_it_draws_however_it_was_saved(self) -> None:
        obj, mtl, png = SQUARE_FILES.values()
        elsewhere = mtl.replace("quarters.png", "C:\\Users\\me\\Desktop\\quarters.tga")
        for name, members in {
            "flat": SQUARE_FILES,
            "macOS": {
                "top/": "",
                **{f"top/{key}": value for key, value in SQUARE_FILES.items()},
                "__MACOSX/top/._square.obj": "\0\5\26\7",
                "top/.DS_Store": "",
            },
            "Windows": {"Top\\SQUARE.OBJ": obj, "Top\\Square.Mtl": mtl, "Top\\Maps\\QUARTERS.PNG": png},
            "Sketchfab": {
                "source/square.zip": zipped({"square.obj": obj, "square.mtl": elsewhere}),
                "textures/quarters.tga.png": png,
                "license.txt": "",
            },
            "in two formats": {"stl/square.stl": "solid", **SQUARE_FILES},
            "two of a name": {
                "a/quarters.png": "not this",
                "b/square.obj": obj,
                "b/square.mtl": mtl,
                "b/maps/quarters.png": png,
            },
            "climbing": {"../../square.obj": obj, "/square.mtl": mtl, "./quarters.png": png},
            "gzipped inside": {
                "square.obj.gz": gzip.compress(obj.encode()),
                "square.mtl": mtl,
                "quarters.png": png,
            },
        }.items():
            with self.subTest(name):
                self.assert_is_the_square(save("alone/a.zip", zipped(members)))
        self.assertEqual([file.name for file in Path("alone").iterdir()], ["a.zip"])
        self.assert_is_the_square("-", input=zipped(SQUARE_FILES, zipfile.ZIP_STORED))

    def test_zip64_is_read(self) -> None:
        whole = zipped_64(SQUARE_FILES)
        self.assertIsNone(zipfile.ZipFile(io.BytesIO(whole)).testzip())
        self.assert_is_the_square(save("alone/a.zip", whole))
        offset = whole.index(struct.pack("<HH", 1, 24)) + 20
        self.cannot_draw(save("a.zip", whole[:offset] + b"\xff" * 8 + whole[offset + 8 :]), "damaged")
        self.cannot_draw(
            save("a.zip", whole.replace(struct.pack("<HH", 1, 24), struct.pack("<HH", 1, 20))), "damaged"
        )
        self.cannot_draw(save("a.zip", whole.replace(b"PK\6\6", b"gone")), "damaged")

    def test_its_model_reads_nothing_outside_it(self) -> None:
        for name in ("quarters.png", "../quarters.png", Path("quarters.png").resolve()):
            save("a.zip", zipped({"square.obj": SQUARE_OBJ, "square.mtl": f"newmtl m\nmap_Kd {name}\n"}))
            self.cannot_draw("a.zip", "was not found in the archive")

    def test_anything_but_one_model_is_explained(self) -> None:
        for members, saying in [
            ({}, "empty ZIP"),
            ({"notes.txt": ""}, 'no model in it, only "notes.txt"'),
            ({"a.obj": TRIANGLE, "b.stl": ""}, '2 models ("a.obj", "b.stl")'),
            ({"a/m.obj": TRIANGLE, "b/m.obj": TRIANGLE}, "2 models"),
            ({"a.blend": ""}, "a Blender file"),
            ({"a.obj": TRIANGLE + "f 1 2 9"}, '"a.obj": line 5'),
        ]:
            self.cannot_draw(save("a.zip", zipped(members)), saying)

    def test_damage_and_limits_are_named(self) -> None:
        whole = zipped({"a.obj": TRIANGLE})
        directory = whole.index(b"PK\1\2")

        def changed(local_offset: int, value: bytes) -> str:
            """Changes one field in both of the member's headers."""
            file = bytearray(whole)
            for start in (local_offset, directory + local_offset + 2):
                file[start : start + len(value)] = value
            return save("a.zip", bytes(file))

        self.cannot_draw(save("a.zip", whole[:-30]), "truncated")
        self.cannot_draw(changed(6, b"\1"), "encrypted")
        self.cannot_draw(changed(8, b"\11"), "Deflate64")
        self.cannot_draw(changed(14, b"oops"), "checksum")
        self.cannot_draw(changed(22, struct.pack("<I", 5)), "length")
        self.cannot_draw(changed(22, struct.pack("<I", 1 << 31)), "the limit")

    def test_a_folder_of_tests_takes_only_archives_of_models(self) -> None:
        save("suite/square.zip", zipped(SQUARE_FILES))
        save("suite/triangle.obj.gz", gzip.compress(TRIANGLE.encode()))
        save("suite/notes.zip", zipped({"notes.txt": ""}))
        self.tessera("test", "suite", "--update")
        self.assertEqual(
            sorted(file.name for file in Path("suite").glob("*.json")),
            ["square.zip.expected.json", "triangle.obj.gz.expected.json"],
        )
        self.tessera("test", "suite")
