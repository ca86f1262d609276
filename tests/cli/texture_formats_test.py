"""KTX2, DDS and TIFF. `tessera compare` decodes them, and make_texture_fixtures.py made the references."""

import io
import zlib
from pathlib import Path

import numpy as np
from harness import SMALL, ProgramTest, pixels, read_json, write
from PIL import Image
from texture_files import dds, ktx2

SEEDS = Path(__file__).resolve().parents[1] / "fuzz/seeds"
REFERENCES = Path(__file__).resolve().parent / "fixtures/textures"
# Taller than the band of rows that is decoded at a time.
TEXELS = np.random.default_rng(1).integers(0, 256, (150, 7, 4), np.uint8)
SIZE = (7, 150)
DXGI_FLOATS = 2


def with_channels(texels: np.ndarray, swizzle: str) -> np.ndarray:
    """z completes a unit normal."""
    x, y = texels[..., 0] / 127.5 - 1, texels[..., 1] / 127.5 - 1
    z = np.round((np.sqrt(np.maximum(1 - x * x - y * y, 0)) + 1) * 127.5)
    choices = dict(zip("rgba", np.moveaxis(texels, 2, 0), strict=True)) | {
        "0": 0 * z,
        "1": 0 * z + 255,
        "z": z,
    }
    return np.dstack([choices[letter] for letter in swizzle]).astype(np.uint8)


def tiff(image: Image.Image, **options: object) -> bytes:
    file = io.BytesIO()
    image.save(file, "TIFF", **options)
    return file.getvalue()


class TextureTest(ProgramTest):
    def decodes_to(self, file: bytes, expected: np.ndarray, levels: int = 0) -> None:
        Path("actual").write_bytes(file)
        if expected.dtype == np.uint8:
            Image.fromarray(expected).save("expected", "PNG")
        else:
            Path("expected").write_bytes(
                dds(DXGI_FLOATS, expected.shape[1::-1], expected.astype("<f4").tobytes())
            )
        self.tessera("compare", "expected", "actual", "--max-difference", levels)

    def is_refused(self, file: bytes, saying: str) -> None:
        Path("actual").write_bytes(file)
        self.refused("compare", "actual", "actual", saying=saying)


class Ktx2Test(TextureTest):
    def test_basis_texels_are_those_of_basisu(self) -> None:
        for name in ["etc1s", "etc1s-alpha", "etc1s-grey", "uastc-zstd", "uastc-modes"]:
            with self.subTest(name):
                self.decodes_to(
                    (SEEDS / f"ktx2/{name}.ktx2").read_bytes(), pixels(REFERENCES / f"{name}.png")
                )

    def test_plain_formats(self) -> None:
        for vk_format, stored, swizzle in [
            (37, [0, 1, 2, 3], "rgba"),
            (50, [2, 1, 0, 3], "rgba"),
            (23, [0, 1, 2], "rgb1"),
            (9, [0], "rrr1"),
        ]:
            self.decodes_to(
                ktx2(vk_format, SIZE, TEXELS[..., stored].tobytes()), with_channels(TEXELS, swizzle)
            )
        self.decodes_to(ktx2(91, SIZE, (TEXELS.astype("<u2") * 257).tobytes()), TEXELS)
        self.decodes_to(ktx2(37, SIZE, zlib.compress(TEXELS.tobytes()), scheme=3), TEXELS)

    def test_floats(self) -> None:
        self.decodes_to(
            ktx2(109, (1, 1), np.array([1, 0, 1, 1], "<f4").tobytes()),
            np.array([[[255, 0, 255, 255]]], np.uint8),
        )
        expected = np.array([[[1.5, 0.25, 96, 1]]])
        for vk_format, data in [
            (97, expected.astype("<f2").tobytes()),
            (122, (15 << 6 | 32 | (13 << 6) << 11 | (21 << 5 | 16) << 22).to_bytes(4, "little")),
            (123, (6 | 1 << 9 | 384 << 18 | 22 << 27).to_bytes(4, "little")),
        ]:
            self.decodes_to(ktx2(vk_format, (1, 1), data), expected)

    def test_swizzle_and_orientation(self) -> None:
        self.decodes_to(
            ktx2(16, SIZE, TEXELS[..., :2].tobytes(), metadata={"KTXswizzle": "rrrg"}),
            with_channels(TEXELS, "rrrg"),
        )
        self.decodes_to(ktx2(37, SIZE, TEXELS.tobytes(), metadata={"KTXorientation": "ru"}), TEXELS[::-1])
        self.decodes_to(ktx2(37, SIZE, TEXELS.tobytes(), metadata={"KTXorientation": "ld"}), TEXELS[:, ::-1])

    def test_bad_files_are_refused_by_their_cause(self) -> None:
        self.is_refused(ktx2(37, (20000, 1), b""), "over the limit")
        self.is_refused(ktx2(37, (16384, 16384), bytes(100), scheme=2), "truncated")
        self.is_refused(ktx2(37, (4, 4), bytes(100), scheme=2), "damaged")
        self.is_refused(ktx2(37, (4, 4), zlib.compress(bytes(60)), scheme=3), "damaged")
        self.is_refused(ktx2(157, (4, 4), bytes(16)), "ASTC")
        self.is_refused(ktx2(37, (1, 1), bytes(8), depth=2), "3D texture")
        etc1s = (SEEDS / "ktx2/etc1s.ktx2").read_bytes()
        self.is_refused(etc1s[:-1], "truncated")
        self.is_refused(etc1s[:20] + (400).to_bytes(4, "little") + etc1s[24:], "damaged")

    def test_a_gltf_takes_its_basisu_image(self) -> None:
        model = read_json("flag.gltf")
        model["accessors"].append(
            {"bufferView": 0, "byteOffset": 12, "componentType": 5126, "count": 3, "type": "VEC2"}
        )
        model["meshes"][0]["primitives"][0] = {
            "attributes": {"POSITION": 0, "TEXCOORD_0": len(model["accessors"]) - 1},
            "material": 0,
        }
        model["materials"] = [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}]
        Path("a.ktx2").write_bytes((SEEDS / "ktx2/etc1s.ktx2").read_bytes())
        Path("a.png").write_bytes((REFERENCES / "etc1s.png").read_bytes())
        extension = ["KHR_texture_basisu"]
        write("png.gltf", model | {"images": [{"uri": "a.png"}], "textures": [{"source": 0}]})
        write(
            "ktx2.gltf",
            model
            | {
                "images": [{"uri": "a.ktx2"}],
                "textures": [{"extensions": {extension[0]: {"source": 0}}}],
                "extensionsUsed": extension,
                "extensionsRequired": extension,
            },
        )
        self.tessera(
            "render", "png.gltf", "ktx2.gltf", "flag.gltf", *SMALL, "--strict", "-o", "{name}-out.png"
        )
        self.tessera("compare", "png-out.png", "ktx2-out.png")
        self.tessera("compare", "flag-out.png", "ktx2-out.png", status=1)


class DdsTest(TextureTest):
    def test_blocks_are_those_of_mesa(self) -> None:
        # The specification leaves the rounding of BC1 to BC5 open.
        for name, levels in [("bc1", 1), ("bc2", 1), ("bc3", 1), ("bc7", 0)]:
            with self.subTest(name):
                self.decodes_to(
                    (SEEDS / f"dds/{name}.dds").read_bytes(), pixels(REFERENCES / f"{name}.png"), levels
                )
        for name, vk_format, start, swizzle in [
            ("bc4", 139, 128, "rrr1"),
            ("bc4-signed", 140, 148, "rrr1"),
            ("bc5", 141, 128, "rg01"),
            ("bc5-signed", 142, 148, "rg01"),
        ]:
            with self.subTest(name):
                blocks = (SEEDS / f"dds/{name}.dds").read_bytes()[start:]
                self.decodes_to(
                    ktx2(vk_format, (64, 4), blocks, metadata={"KTXswizzle": swizzle}),
                    with_channels(pixels(REFERENCES / f"{name}.png"), swizzle),
                    2,
                )
        for name in ["bc6h", "bc6h-signed"]:
            with self.subTest(name), np.load(REFERENCES / f"{name}.npz") as reference:
                self.decodes_to((SEEDS / f"dds/{name}.dds").read_bytes(), reference["texels"])

    def test_a_size_that_is_no_multiple_of_a_block(self) -> None:
        whole = pixels(REFERENCES / "bc7.png")
        self.decodes_to(
            dds(98, (61, len(whole) - 2), (SEEDS / "dds/bc7.dds").read_bytes()[148:]), whole[:-2, :61]
        )

    def test_two_channels_are_a_normal(self) -> None:
        flat_block = [bytes([value, value]) + bytes(6) for value in (204, 128)]
        self.decodes_to(
            dds(b"ATI2", (1, 1), b"".join(flat_block)),
            with_channels(np.array([[[204, 128, 0, 0]]]), "rgz1"),
            1,
        )

    def test_masks(self) -> None:
        for described, stored, swizzle in [
            ((0x41, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000), [2, 1, 0, 3], "rgba"),
            ((0x40, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000), [2, 1, 0, 3], "rgb1"),
            ((0x40, 24, 0xFF, 0xFF00, 0xFF0000, 0), [0, 1, 2], "rgb1"),
            ((0x20001, 16, 0xFF, 0, 0, 0xFF00), [0, 3], "rrra"),
            ((0x2, 8, 0, 0, 0, 0xFF), [3], "000a"),
        ]:
            self.decodes_to(
                dds(described, SIZE, TEXELS[..., stored].tobytes()), with_channels(TEXELS, swizzle)
            )
        self.decodes_to(
            dds((0x40, 16, 0xF800, 0x7E0, 0x1F, 0), (1, 1), (31 << 11 | 21 << 5).to_bytes(2, "little")),
            np.array([[[255, 85, 0, 255]]], np.uint8),
        )

    def test_a_cube_map_is_an_environment(self) -> None:
        faces = TEXELS[:24, :4].reshape(6, 4, 4, 4) | np.array([0, 0, 0, 255], np.uint8)
        for index, face in enumerate(faces):
            Image.fromarray(face).save(f"{index}.png")
        Path("sky.dds").write_bytes(
            dds(28, (4, 4), b"".join(face.tobytes() + bytes(20) for face in faces), levels=3, cube=True)
        )
        Path("sky.ktx2").write_bytes(ktx2(43, (4, 4), faces.tobytes(), faces=6))
        pictures = {
            self.tessera(
                "render",
                "quad.obj",
                *SMALL,
                "--shading",
                "pbr",
                "--fov-y",
                140,
                "--set",
                f"environment.image={image}",
                "--sky",
                "-o",
                "-",
            ).stdout
            for image in ['["0.png", "1.png", "2.png", "3.png", "4.png", "5.png"]', "sky.dds", "sky.ktx2"]
        }
        self.assertEqual(len(pictures), 1)

    def test_bad_files_are_refused_by_their_cause(self) -> None:
        self.is_refused(dds(b"DXT1", (20000, 4), b""), "over the limit")
        self.is_refused(dds(b"DXT1", (16384, 16384), bytes(8)), "truncated")
        self.is_refused(dds(b"DXT5", (8, 8), bytes(63)), "truncated")
        self.is_refused(dds(b"UYVY", (4, 4), bytes(32)), "UYVY")


class TiffTest(TextureTest):
    def test_kinds_of_pixel_and_compression(self) -> None:
        for mode in ["RGBA", "RGB", "L", "LA", "P", "1"]:
            image = Image.fromarray(TEXELS if "A" in mode else TEXELS[..., :3]).convert(mode)
            for compression in ["raw", "tiff_lzw"]:
                with self.subTest(mode=mode, compression=compression):
                    self.decodes_to(tiff(image, compression=compression), np.array(image.convert("RGBA")))
        self.decodes_to(
            tiff(Image.fromarray(TEXELS[..., 0].astype(np.uint16) * 257)), with_channels(TEXELS, "rrr1")
        )

    def test_bad_files_are_refused_in_one_line(self) -> None:
        self.is_refused(tiff(Image.new("1", (20000, 1))), "over the limit")
        self.is_refused(tiff(Image.new("F", (2, 2))), "floats")
        Path("cut.tif").write_bytes(tiff(Image.fromarray(TEXELS))[:-1000])
        self.assertRegex(
            self.tessera("compare", "cut.tif", "cut.tif", status=2).stderr.decode(),
            r"^[^\n]*cut.tif: the TIFF image is damaged[^\n]*\n$",
        )
