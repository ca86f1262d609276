"""Data outputs and cameras, against the geometry worked out in double precision."""
import itertools
import struct
import zlib
from pathlib import Path

import numpy as np
from harness import SMALL, ProgramTest, pixels, read_json, write

WIDTH, HEIGHT = 160, 120
LENS = {"fx": 210.5, "fy": 190.25, "cx": 61.3, "cy": 70.9}


def rotation(vector: list[float]) -> np.ndarray:
    """Rodrigues' formula, as in OpenCV's rvec."""
    angle = np.linalg.norm(vector)
    cross = np.cross(np.eye(3), np.divide(vector, angle))
    return np.eye(3) + np.sin(angle) * cross + (1 - np.cos(angle)) * cross @ cross


def pose(rvec: list[float], tvec: list[float]) -> np.ndarray:
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = rotation(rvec), tvec
    return matrix


VIEW = pose([2.7, 0.3, -0.5], [0.3, -0.2, 6])


def write_plane(scale: float, lens: dict) -> str:
    camera = {"opencv_world_to_camera": VIEW.tolist(), **lens}
    return write("plane.json", {"size": [WIDTH, HEIGHT], "camera": camera, "objects": [{"model": "quad.obj", "scale": scale}]})


def read_exr(name: str) -> dict[str, np.ndarray]:
    """Scan lines of 32-bit channels, in ZIP blocks."""
    data, at, header = Path(name).read_bytes(), 8, {}
    while data[at]:
        key, _, rest = data[at:].split(b"\0", 2)
        size = struct.unpack_from("<i", rest)[0]
        header[key], at = rest[4:4 + size], len(data) - len(rest) + 4 + size
    width, height = (n + 1 for n in struct.unpack("<4i", header[b"dataWindow"])[2:])
    types = {chr(letter): ["<u4", "<f2", "<f4"][kind] for letter, kind in struct.iter_unpack("<Bxi12x", header[b"channels"][:-1])}
    raw = b""
    for start in struct.unpack_from(f"<{(height + 15) // 16}Q", data, at + 1):
        y, size = struct.unpack_from("<2i", data, start)
        block = data[start + 8:start + 8 + size]
        if size < min(16, height - y) * width * len(types) * 4:
            steps = np.frombuffer(zlib.decompress(block), np.uint8)
            block = (np.cumsum(steps + 128) + 128).astype(np.uint8).reshape(2, -1).T.tobytes()
        raw += block
    return {letter: np.frombuffer(raw, kind).reshape(height, -1, width)[:, i] for i, (letter, kind) in enumerate(types.items())}


class GeometryTest(ProgramTest):
    def test_depth_of_a_slanted_plane(self) -> None:
        normal, origin = VIEW[:3, 2], VIEW[:3, 3]
        y, x = np.mgrid[:HEIGHT, :WIDTH]
        rays = np.dstack([(x - LENS["cx"]) / LENS["fx"], (y - LENS["cy"]) / LENS["fy"], np.ones_like(x)])
        sideways = np.dstack([x - (WIDTH - 1) / 2, y - (HEIGHT - 1) / 2]) * 3 / HEIGHT
        cases = [({"intrinsics": LENS}, normal @ origin / (rays @ normal)),
                 ({"ortho_height": 3}, (normal @ origin - sideways @ normal[:2]) / normal[2])]
        for (lens, truth), samples, scale in itertools.product(cases, (1, 4, 8), (1, 40)):
            with self.subTest(lens=lens, samples=samples, scale=scale):
                self.tessera("render", write_plane(scale, lens), "-o", "out.png", "--depth", "depth.npy", "--samples", samples)
                depth = np.load("depth.npy")
                self.assertEqual((depth.dtype, depth.shape), (np.float32, (HEIGHT, WIDTH)))
                self.assertTrue((depth > 0).all() if scale > 1 else 0.1 < (depth > 0).mean() < 0.9)
                self.assertLess(np.abs(depth / truth - 1)[depth > 0].max(), 1e-5)

    def test_points_land_where_opencv_projects_them(self) -> None:
        """The UVs say which point of the plane each pixel centre shows."""
        for samples in (1, 4, 8):
            self.tessera("render", write_plane(1.5, {"intrinsics": LENS}), "--uvs", "uvs.npy", "--ids", "ids.npy", "--samples", samples)
            y, x = np.nonzero(np.load("ids.npy"))
            u, v = np.load("uvs.npy")[y, x].T
            point = VIEW @ [3 * u - 1.5, 1.5 - 3 * v, 0 * u, 1 + 0 * u]
            self.assertGreater(len(x), 5000)
            self.assertLess(np.hypot(LENS["fx"] * point[0] / point[2] + LENS["cx"] - x,
                                     LENS["fy"] * point[1] / point[2] + LENS["cy"] - y).max(), 0.05)

    def test_normals_in_each_space(self) -> None:
        in_camera = VIEW[:3, 2]
        for space, truth in {"world": [0, 0, 1], "opencv": in_camera, "opengl": in_camera * [1, -1, -1]}.items():
            self.tessera("render", write_plane(1, {}), "--normals", "n.npy", "--ids", "ids.npy", "--normal-space", space)
            normals, seen = np.load("n.npy"), np.load("ids.npy") > 0
            self.assertEqual((normals.dtype, normals.shape), (np.float32, (HEIGHT, WIDTH, 3)))
            self.assertLess(np.abs(normals[seen] - truth).max(), 1e-5)
            self.assertFalse(normals[~seen].any())

    def test_the_camera_written_out_is_the_one_used(self) -> None:
        self.tessera("render", "quad.obj", *SMALL, "-o", "first.png", "--depth", "depth.npy", "--camera-out", "camera.json")
        camera, depth = read_json("camera.json"), np.load("depth.npy")
        lens, (y, x) = camera["intrinsics"], np.nonzero(depth)
        z = depth[y, x]
        world = np.array(camera["opencv_camera_to_world"]) @ [(x - lens["cx"]) / lens["fx"] * z, (y - lens["cy"]) / lens["fy"] * z, z, 1 + 0 * z]
        self.assertLess(np.abs(world[2]).max(), 1e-4)
        self.assertAlmostEqual(np.abs(world[:2]).max(), 1, delta=0.01)

        self.tessera("render", "quad.obj", *SMALL, "-o", "again.png", "--cameras", "camera.json")
        self.tessera("compare", "first.png", "again.png")


class FileTest(ProgramTest):
    def test_ids_are_exact_and_named(self) -> None:
        write("scene.json", {"camera": {"position": [0, 0, 12]}, "objects": [
            {"model": "quad.obj", "name": "panel", "rotate": [0, 0, 20], "instances": [{"translate": [-1, 0, 0]}, {"translate": [0, 1, 0.5], "id": 4000000000}]},
            {"model": "flag.gltf", "translate": [1, -1.5, 1], "node_ids": {"flag": 70}}]})
        self.tessera("render", "scene.json", *SMALL, "--samples", 8, "--ids", "ids.npy", "--triangles", "t.npy", "--id-table", "table.json")
        ids, table = np.load("ids.npy"), {row["id"]: row for row in read_json("table.json")}
        self.assertEqual((ids.dtype, np.unique(ids).tolist()), (np.uint32, [0, 1, 70, 4000000000]))
        self.assertEqual(np.unique(np.load("t.npy")[ids == 4000000000]).tolist(), [1, 2])
        self.assertEqual(table[4000000000], {"id": 4000000000, "object": 0, "instance": 1, "name": "panel"})
        self.assertEqual(table[70]["node"], "flag")
        self.refused("render", "scene.json", "--ids", "ids.png", saying="ids.png: a 16-bit PNG holds 0 to 65535")

    def test_every_format_holds_the_same_values(self) -> None:
        for kind in ("npy", "exr", "png"):
            self.tessera("render", "version-1.json", "--background", "transparent", "-o", f"color.{kind}",
                         *(f"--{name}={name}.{kind}" for name in ("depth", "normals", "albedo", "ids", "triangles")))
        self.tessera("render", "version-1.json", "--uvs", "uvs.exr")
        self.tessera("render", "version-1.json", "--uvs", "uvs.npy")
        for name, channels in {"depth": "Y", "normals": "RGB", "uvs": "RG", "albedo": "RGB", "ids": "Y", "triangles": "Y"}.items():
            values, exr = np.load(f"{name}.npy"), read_exr(f"{name}.exr")
            self.assertTrue(values.any())
            np.testing.assert_array_equal(np.dstack([exr[letter] for letter in channels]), np.atleast_3d(values))

        seen = np.load("ids.npy") > 0
        np.testing.assert_array_equal(pixels("ids.png"), np.load("ids.npy"))
        np.testing.assert_array_equal(pixels("color.png"), np.load("color.npy"))
        np.testing.assert_allclose(pixels("depth.png"), np.load("depth.npy") * 1000, rtol=0, atol=0.501)
        np.testing.assert_allclose(pixels("normals.png")[seen, :3] / 127.5 - 1, np.load("normals.npy")[seen], atol=0.004)

        encoded, exr = pixels("color.png") / 255, read_exr("color.exr")
        linear = np.where(encoded < 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
        np.testing.assert_allclose(exr["A"], encoded[..., 3], atol=0.003)
        np.testing.assert_allclose(exr["R"], linear[..., 0] * encoded[..., 3], atol=0.01)
