"""The camera files of other tools, and lenses in Tessera's own."""

import struct
from pathlib import Path

import numpy as np
from harness import SMALL, ProgramTest, contents, pixels, read_json, write
from PIL import Image

# It stands on +Z and looks at the origin, turned a little about its axis.
QUATERNION, TRANSLATION = (0.0, 0.995004165, 0.099833417, 0.0), (0.1, -0.2, 4.0)
POSE = " ".join(map(str, QUATERNION + TRANSLATION))
FROM_FRONT = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 4], [0, 0, 0, 1]]
LENSES = {
    (0, "SIMPLE_PINHOLE"): ([50, 32, 24], {}),
    (1, "PINHOLE"): ([50, 50, 32, 24], {}),
    (2, "SIMPLE_RADIAL"): ([50, 32, 24, 0.1], {"distortion": [0.1, 0, 0, 0]}),
    (3, "RADIAL"): ([50, 32, 24, 0.1, 0.2], {"distortion": [0.1, 0.2, 0, 0]}),
    (4, "OPENCV"): ([50, 50, 32, 24, 0.1, 0.2, 0.03, 0.04], {"distortion": [0.1, 0.2, 0.03, 0.04]}),
    (5, "OPENCV_FISHEYE"): ([50, 50, 32, 24, 0.1, 0.2, 0.3, 0.4], {"fisheye": [0.1, 0.2, 0.3, 0.4]}),
    (6, "FULL_OPENCV"): (
        [50, 50, 32, 24, 1, 2, 0.03, 0.04, 5, 6, 7, 8],
        {"distortion": [1, 2, 0.03, 0.04, 5, 6, 7, 8]},
    ),
    (8, "SIMPLE_RADIAL_FISHEYE"): ([50, 32, 24, 0.1], {"fisheye": [0.1, 0, 0, 0]}),
    (9, "RADIAL_FISHEYE"): ([50, 32, 24, 0.1, 0.2], {"fisheye": [0.1, 0.2, 0, 0]}),
    (10, "THIN_PRISM_FISHEYE"): (
        [50, 50, 32, 24, 1, 2, 0.03, 0.04, 5, 6, 0.07, 0.08],
        {"fisheye": {"k1": 1, "k2": 2, "p1": 0.03, "p2": 0.04, "k3": 5, "k4": 6, "s1": 0.07, "s3": 0.08}},
    ),
    (14, "SIMPLE_FISHEYE"): ([50, 32, 24], {"fisheye": [0, 0, 0, 0]}),
    (15, "FISHEYE"): ([50, 50, 32, 24], {"fisheye": [0, 0, 0, 0]}),
}


def write_colmap_models() -> None:
    """An image for each kind of lens. Their names sort against the order of the file."""
    cameras, images = "# Camera list\n", "# Image list\n"
    binary_cameras = binary_images = struct.pack("<Q", len(LENSES))
    for (number, name), (parameters, _) in LENSES.items():
        picture, points = f"my photo {99 - number}.jpg", 3000 * (number % 2)
        cameras += f"{number + 20} {name} 64 48 {' '.join(map(str, parameters))}\n"
        images += f"{number} {POSE} {number + 20} {picture}\r\n{'1.5 2.5 -1 ' * points}\r\n"
        binary_cameras += struct.pack(f"<IiQQ{len(parameters)}d", number + 20, number, 64, 48, *parameters)
        binary_images += (
            struct.pack("<I7dI", number, *QUATERNION, *TRANSLATION, number + 20) + picture.encode()
        )
        binary_images += struct.pack("<xQ", points) + struct.pack("<ddq", 1.5, 2.5, -1) * points
    write("text/cameras.txt", cameras)
    write("text/images.txt", images)
    Path("project/sparse/0").mkdir(parents=True)
    Path("project/sparse/0/cameras.bin").write_bytes(binary_cameras)
    Path("project/sparse/0/images.bin").write_bytes(binary_images)


class CameraFilesTest(ProgramTest):
    def cameras_in(self, file: str, *options: str) -> list[dict]:
        for old in Path().glob("used/*"):
            old.unlink()
        self.tessera(
            "render", "quad.obj", "--cameras", file, "--camera-out", "used/{frame:02}.json", *options
        )
        return [read_json(str(each)) for each in sorted(Path("used").iterdir())]

    def refuses(self, file: str, saying: str) -> None:
        self.refused("render", "quad.obj", "--cameras", file, "-o", "{frame}.png", saying=saying)

    def test_colmap_lenses_and_poses(self) -> None:
        write_colmap_models()
        cameras = self.cameras_in("text")
        self.assertEqual(len(cameras), len(LENSES))
        cosine, sine = np.cos(0.2), np.sin(0.2)
        pose = [[cosine, sine, 0, 0.1], [sine, -cosine, 0, -0.2], [0, 0, -1, 4], [0, 0, 0, 1]]
        for used, (_, lens) in zip(reversed(cameras), LENSES.values(), strict=True):
            self.assertEqual(used["size"], [64, 48])
            self.assertEqual(used["intrinsics"], {"fx": 50, "fy": 50, "cx": 31.5, "cy": 23.5})
            self.assertEqual(
                {key: used["camera"][key] for key in ("distortion", "fisheye") if key in used["camera"]}, lens
            )
            np.testing.assert_allclose(used["opencv_world_to_camera"], pose, atol=1e-5)
        for same in (
            "project",
            "project/sparse/0/cameras.bin",
            "text/images.txt",
            write("own.json", cameras),
        ):
            self.assertEqual(self.cameras_in(same), cameras, same)
        halved = self.cameras_in("text", "--size", "32x24")[0]
        self.assertEqual(halved["intrinsics"], {"fx": 25, "fy": 25, "cx": 15.5, "cy": 11.5})

    def test_colmap_text_as_scripts_write_it(self) -> None:
        write("model/cameras.txt", "\ufeff1 PINHOLE 64 48 50 50 32 24")
        write("model/images.txt", f"1 {POSE} 1 0001\n2 {POSE} 1 0002\n\n\n3 {POSE} 1 3 of 3.png")
        self.assertEqual(len(self.cameras_in("model")), 3)
        self.assertEqual(len(self.cameras_in(write("cameras.txt", [{"position": [0, 0, 3]}]))), 1)

    def test_bad_colmap_models(self) -> None:
        write_colmap_models()
        images = Path("project/sparse/0/images.bin")
        whole = images.read_bytes()
        for damaged, saying in (
            (whole[:-1], "ends too soon"),
            (b"\xff" * 8, "over the limit"),
            (bytes(8), "no images"),
        ):
            images.write_bytes(damaged)
            self.refuses("project", saying)
        self.refuses("project/sparse/0/../..", "no images")
        Path("empty").mkdir()
        self.refuses("empty", "holds no COLMAP model")
        for lens, image, saying in (
            ("1 FOV 64 48 50 50 32 24 1", f"1 {POSE} 1 a", 'cameras.txt: line 1: the camera model "FOV"'),
            ("1 PINHOLE 64 48 50 50 32", f"1 {POSE} 1 a", "has 4 parameters, not 3"),
            ("1 PINHOLE 64 48 0 50 32 24", f"1 {POSE} 1 a", "focal length"),
            ("1 PINHOLE 64 48 50 50 32 24", f"1 {POSE} 2 a", "its camera, 2, is not in cameras.txt"),
            ("1 PINHOLE 64 48 50 50 32 24", "1 0 0 0 0 0 0 0 1 a", "quaternion"),
            (
                "1 PINHOLE 64 48 50 50 32 24",
                "#\n1 1 0 0 zero",
                'images.txt: line 2: expected a number, found "zero"',
            ),
        ):
            write("text/cameras.txt", lens)
            write("text/images.txt", image)
            self.refuses("text", saying)

    def test_the_original_nerfs_file(self) -> None:
        frames = [{"file_path": "./train/r_0", "rotation": 0.01, "transform_matrix": FROM_FRONT}]
        write("lego/transforms_train.json", {"camera_angle_x": np.pi / 2, "frames": frames})
        self.assertEqual(self.cameras_in("lego/transforms_train.json")[0]["size"], [800, 800])
        Path("lego/train").mkdir()
        Image.new("RGB", (60, 40)).save("lego/train/r_0.png")
        for options, expected in (((), [30, 30, 29.5, 19.5]), (SMALL, [32, 32, 31.5, 23.5])):
            used = self.cameras_in("lego/transforms_train.json", *options)[0]
            np.testing.assert_allclose(list(used["intrinsics"].values()), expected, rtol=1e-6)
            np.testing.assert_allclose(used["opengl_camera_to_world"], FROM_FRONT, atol=1e-6)

    def test_nerfstudios_file(self) -> None:
        lens = {"fl_x": 50, "fl_y": 51, "cx": 30, "cy": 20, "w": 64.0, "h": 48.0, "k1": 0.1, "aabb_scale": 16}
        frames = [
            {"transform_matrix": FROM_FRONT},
            {"transform_matrix": FROM_FRONT, "fl_x": 60, "is_fisheye": True},
        ]
        first, second = self.cameras_in(write("transforms.json", {**lens, "frames": frames}))
        self.assertEqual(first["intrinsics"], {"fx": 50, "fy": 51, "cx": 29.5, "cy": 19.5})
        self.assertEqual(first["camera"]["distortion"], [0.1, 0, 0, 0])
        self.assertEqual((second["intrinsics"]["fx"], second["camera"]["fisheye"]), (60, [0.1, 0, 0, 0]))
        for change, saying in (
            ({"camera_model": "EQUIRECTANGULAR"}, "camera_model: expected one of"),
            ({"latlong": True}, "latlong: this kind of lens is not supported"),
            ({"ftheta_p0": 0}, "ftheta_p0: this kind of lens is not supported"),
            ({"frames": [{"transform_matrix": np.diag([-1, 1, 1, 1]).tolist()}]}, "not scale or mirror"),
            ({"k4": 0.1}, "k4 must be 0"),
            ({"w": None}, 'there is no "w" and "h"'),
            ({"fl_x": None, "fl_y": None}, 'no "camera_angle_x"'),
            ({"frames": [{}]}, 'frames[0]: the key "transform_matrix" is missing'),
        ):
            self.refuses(write("transforms.json", {**lens, "frames": frames, **change}), saying)

    def test_nerf_frames_with_lenses_and_scales_of_their_own(self) -> None:
        frames = [
            {"transform_matrix": (np.array(FROM_FRONT) * [3, 3, 3, 1]).tolist()},
            {"transform_matrix": FROM_FRONT, "camera_angle_x": np.pi / 2},
            {"transform_matrix": FROM_FRONT, "x_fov": 90, "w": 32},
        ]
        # It records a turn that the poses and the point cloud have had already.
        turn = [[1, 0, 0, 0], [0, 0, 1, 0], [0, -1, 0, 0]]
        file = {"fl_x": 50, "w": 64, "h": 48, "applied_transform": turn, "latlong": False, "frames": frames}
        cameras = self.cameras_in(write("transforms.json", file))
        np.testing.assert_allclose([used["intrinsics"]["fx"] for used in cameras], [50, 32, 16], rtol=1e-6)
        np.testing.assert_allclose(
            [used["opengl_camera_to_world"] for used in cameras], [FROM_FRONT] * 3, atol=1e-6
        )

    def test_tilted_cameras_keep_the_ground_level_to_the_scenes_axis(self) -> None:
        light = {"type": "directional", "direction": [0.3, 0.4, -1], "shadow": {}}
        objects = [{"model": "quad.obj", "rotate": [60, 0, 0]}]
        write(
            "z.json",
            {"up": "z", "ground": True, "background": "white", "lights": [light], "objects": objects},
        )
        sphere = ("--sphere", 3, "--elevations", "20:60")
        self.tessera(
            "render", "z.json", *SMALL, *sphere, "-o", "first/{frame}.png", "--nerf", "transforms.json"
        )
        self.tessera("render", "z.json", "--cameras", "transforms.json", "-o", "again/{frame}.png")
        for frame in range(3):
            self.tessera("compare", f"first/{frame}.png", f"again/{frame}.png", "--min-psnr", 45)

    def test_a_photo_through_a_lens(self) -> None:
        view = (
            "render",
            "quad.obj",
            *SMALL,
            "--ground",
            "--background",
            "white",
            "--camera-position",
            "2,2,4",
        )
        photo = (*view, "--quality", "photo")
        self.tessera(*photo, "-o", "pinhole.png")
        self.tessera(*photo, "--distortion", "0,0,0,0", "-o", "lens.png")
        self.tessera(*view, "--distortion", "0,0,0,0", "-o", "fast.png")
        self.tessera("compare", "pinhole.png", "lens.png", "--min-psnr", 33)
        self.tessera("compare", "pinhole.png", "fast.png", "--min-psnr", 33, status=1)

        fisheye = ("--fisheye", "true", "--fov-y", 200)  # It is drawn on five faces.
        self.tessera(*photo, *fisheye, "-o", "one/a.png", "--depth", "one/a.npy", "--threads", 1)
        self.tessera(*photo, *fisheye, "-o", "three/a.png", "--depth", "three/a.npy", "--threads", 3)
        self.tessera(*view, *fisheye, "--depth", "fast.npy")
        self.assertEqual(contents("one"), contents("three"))
        np.testing.assert_array_equal(np.load("one/a.npy"), np.load("fast.npy"))

    def test_points_keep_their_size_through_a_lens(self) -> None:
        properties = "".join(f"property float {axis}\n" for axis in "xyz")
        write(
            "cloud.ply",
            f"ply\nformat ascii 1.0\nelement vertex 3\n{properties}end_header\n0 0 0\n0 1 0\n1 1 0\n",
        )
        view = (
            "render",
            "cloud.ply",
            "--camera-position",
            "0,0,6",
            "--point-size",
            8,
            "--background",
            "transparent",
        )
        for size, width in (("128x96", 8), ("900x900", 10)):
            self.tessera(*view, "--size", size, "--distortion", "0,0,0,0", "-o", "a.png", "--ids", "a.npy")
            areas = [pixels("a.png")[..., 3].sum() / 255, np.count_nonzero(np.load("a.npy"))]
            np.testing.assert_allclose(areas, 3 * width**2, rtol=0.1)

    def test_transforms_json_reads_back_to_the_same_cameras(self) -> None:
        lens = ("--fisheye", "0.1,0,0,0", "--fov-y", 200)
        outputs = (
            "-o",
            "set/images/{frame}.png",
            "--nerf",
            "set/transforms.json",
            "--camera-out",
            "first/{frame}.json",
        )
        self.tessera("render", "quad.obj", *SMALL, *lens, "--sphere", 3, "--elevations", "-10:40", *outputs)
        written = read_json("set/transforms.json")
        self.assertEqual((written["camera_model"], written["cx"], written["w"]), ("OPENCV_FISHEYE", 32, 64))
        self.assertEqual(
            [frame["file_path"] for frame in written["frames"]], [f"images/{i}.png" for i in range(3)]
        )
        for index, used in enumerate(self.cameras_in("set/transforms.json")):
            first = read_json(f"first/{index}.json")
            self.assertEqual(
                (used["intrinsics"], used["camera"]["fisheye"]), (first["intrinsics"], [0.1, 0, 0, 0])
            )
            np.testing.assert_allclose(
                used["opengl_camera_to_world"], first["opengl_camera_to_world"], atol=1e-5
            )

        before = contents("set")
        again = ("render", "quad.obj", "--cameras", "set/transforms.json", "-o", "set/other/{frame}.png")
        self.refused(*again, "--nerf", "set/transforms.json", "--shard", "1/2", saying="also an input")
        self.assertEqual(contents("set"), before)
        self.tessera(*again, "--nerf", "set/transforms_train.json")
        self.assertEqual(read_json("set/transforms_train.json")["frames"][0]["file_path"], "other/0")

    def test_bad_lenses(self) -> None:
        for options, saying in (
            (("--distortion", "1,2,3"), "4, 5, 8, 12 or 14 coefficients"),
            (("--fisheye", "1,2,3,4,5"), "has 4 coefficients"),
            (("--fov-y", "180"), "unless the camera is a fisheye"),
            (("--fisheye", "true", "--set", "camera.ortho_height=2"), "orthographic"),
            (("--distortion", "0,0,0,0,0,1,0,0", "--nerf", "t.json"), "cannot hold rational"),
        ):
            self.refused("render", "quad.obj", *SMALL, "-o", "out.png", *options, saying=saying)
