"""Lists of frames, COCO and BOP. The Python package's tests read them with pycocotools and OpenCV."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
from harness import TESSERA, ProgramTest, contents, pixels, read_json, write
from PIL import Image, ImageOps

# Two squares, 200 and 400 mm wide, in front of a wall. At a distance of 1, a pixel is 10 mm.
SCENE = {
    "size": [64, 48],
    "camera": {
        "position": [0, 0, 1],
        "target": [0, 0, 0],
        "intrinsics": {"fx": 100, "fy": 100, "cx": 31.5, "cy": 23.5},
    },
    "objects": [
        {"name": "small", "model": "quad.obj", "scale": 0.1, "category": 5},
        {"name": "large", "model": "quad.obj", "scale": 0.2, "translate": [0.2, 0, -1], "category": 2},
        {"name": "wall", "model": "quad.obj", "scale": 9, "translate": [0, 0, -3]},
    ],
}
FRAMES = [
    {},
    {"objects": {"small": {"translate": [-0.32, 0, 0]}}},
    {"objects": {"large": {"translate": [0, 0, -1.5]}}},
    {"objects": {"small": {"visible": False}, "large": {"rotate": [0, 30, 10]}}},
]
JOB = ("render", "scene.json", "--frames", "frames.json")


def outputs(folder: str) -> tuple[str, ...]:
    names = {
        "--bop": "train/000000",
        "--bop-models": "models",
        "--coco": "coco.json",
        "--nerf": "transforms.json",
    }
    return tuple(word for option, name in names.items() for word in (option, f"{folder}/{name}"))


class DataSetTest(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        write("scene.json", SCENE)
        write("frames.json", FRAMES)

    def test_a_frame_is_the_scene_with_its_changes(self) -> None:
        Path("lists").mkdir()
        Image.new("RGB", (20, 10), (10, 200, 30)).save("lists/lawn.png")
        light = {"type": "point", "position": [0, 1, 1]}
        changes = {"rotate": [0, 40, 0], "material": {"albedo": [1, 0, 0]}}
        frame = {"camera": {"position": [0.5, 0, 1]}, "lights": [light], "background_image": "lawn.png"}
        frame["objects"] = {"small": changes, "2": {"visible": False}}
        write("lists/frames.jsonl", json.dumps(frame) + "\r\n\r\n{}\r\n")
        self.tessera(
            "render", "scene.json", "--frames", "lists/frames.jsonl", "-o", "{frame}.png", "--strict"
        )

        same = {**SCENE, "lights": [light], "background_image": "lists/lawn.png"}
        same["camera"] = {**SCENE["camera"], "position": [0.5, 0, 1]}
        same["objects"] = [{**SCENE["objects"][0], **changes}, SCENE["objects"][1]]
        self.tessera("render", write("same.json", same), "scene.json", "-o", "{name}.png")
        np.testing.assert_array_equal(pixels("0.png"), pixels("same.png"))
        np.testing.assert_array_equal(pixels("1.png"), pixels("scene.png"))
        self.assertEqual(tuple(pixels("0.png")[0, 0]), (10, 200, 30))

    def test_an_automatic_camera_stands_still_and_sees_every_frame(self) -> None:
        write("frames.json", [{"objects": {"quad": {"translate": [x, 0, 0]}}} for x in (-4, 0, 4)])
        self.tessera("render", "quad.obj", *JOB[2:], "--size", "64x48", "--bop", "set")
        cameras = list(read_json("set/scene_camera.json").values())
        self.assertEqual(cameras, cameras[:1] * 3)
        self.assertEqual(
            [info[0]["visib_fract"] for info in read_json("set/scene_gt_info.json").values()], [1, 1, 1]
        )

    def test_views_on_a_sphere_see_every_frame(self) -> None:
        write("frames.json", [{"objects": {"quad": {"translate": [x, 0, 0]}}} for x in (-4, 0, 6)])
        sphere = ("--sphere", 3, "--elevations", "10:30", "--size", "64x48")
        self.tessera("render", "quad.obj", *JOB[2:], *sphere, "--bop", "set")
        self.assertEqual(
            [info[0]["visib_fract"] for info in read_json("set/scene_gt_info.json").values()], [1, 1, 1]
        )
        self.refused(
            "render",
            "quad.obj",
            *sphere,
            "--elevation",
            5,
            "--strict",
            "--bop",
            "set",
            saying="use --elevations",
        )

    def test_frames_may_show_what_the_scene_hides(self) -> None:
        write("scene.json", {**SCENE, "objects": [{**each, "visible": False} for each in SCENE["objects"]]})
        write("frames.json", [{"objects": {name: {"visible": True}}} for name in ("small", "large")])
        self.tessera(*JOB, "--bop", "set", "--strict")
        self.assertEqual([frame[0]["obj_id"] for frame in read_json("set/scene_gt.json").values()], [5, 2])

    def test_a_photograph_is_turned_upright_and_a_texture_is_not(self) -> None:
        stored = Image.fromarray(np.random.default_rng(1).integers(0, 256, (20, 37, 3), np.uint8))
        frames = []
        for orientation in range(10):
            exif = Image.Exif()
            exif.endian = "<>"[orientation % 2]
            exif.update({0x010F: "A phone", 0x0112: orientation})
            stored.save(f"{orientation}.jpg", exif=exif)
            with Image.open(f"{orientation}.jpg") as photograph:
                upright = ImageOps.exif_transpose(photograph)
            upright.save(f"{orientation}.png")
            frames.append({"background_image": f"{orientation}.jpg", "size": upright.size})
        self.tessera(
            "render",
            write("plate.json", {"objects": []}),
            "--frames",
            write("frames.json", frames),
            "-o",
            "out/{frame}.png",
        )
        for orientation in range(10):
            self.tessera("compare", f"{orientation}.png", f"out/{orientation}.png", "--max-difference", 2)

        for name in ("1", "6"):
            self.tessera(
                "render",
                "scene.json",
                "--background-image",
                "6.jpg",
                "-o",
                f"mapped-{name}.png",
                "--set",
                f"objects.0.material.albedo_map={name}.jpg",
            )
        self.tessera("compare", "mapped-1.png", "mapped-6.png")

    def test_a_bad_frame_is_refused_before_any_is_drawn(self) -> None:
        for frame, saying in (
            (
                {"objects": {"smal": {}}},
                "frames.json: [4].objects.smal: this is no index, and nothing has this name; "
                'did you mean "small"',
            ),
            ({"objects": {"small": {"model": "flag.gltf"}}}, "a frame cannot change this"),
            ({"objects": [{}]}, "changes by name or index"),
            ({"light": []}, 'did you mean "lights"'),
            ({"background_image": "gone.jpg"}, "[4]: there is no file gone.jpg"),
            ({"camera": {"position": [0, 0, 0]}}, "[4].camera: position and target must differ"),
        ):
            write("frames.json", [*FRAMES, frame])
            self.refused(*JOB, "-o", "out/{frame}.png", saying=saying)
            self.assertFalse(Path("out").exists())
        self.refused(*JOB, "--sphere", 3, "-o", "{frame}.png", saying="they must agree")

    def test_bop(self) -> None:
        self.tessera(*JOB, *outputs("set"), "--bop-depth-scale", 0.1)
        folder = "set/train/000000/"
        camera, poses, infos = (
            read_json(f"{folder}scene_{name}.json") for name in ("camera", "gt", "gt_info")
        )
        self.assertEqual(camera["0"]["cam_K"], [100, 0, 31.5, 0, 100, 23.5, 0, 0, 1])
        self.assertEqual((camera["0"]["depth_scale"], camera["0"]["cam_t_w2c"]), (0.1, [0, 0, 1000]))
        self.assertEqual(
            [[pose["obj_id"] for pose in frame] for frame in poses.values()], [[5, 2]] * 3 + [[2]]
        )
        np.testing.assert_allclose(poses["0"][1]["cam_R_m2c"], [1, 0, 0, 0, -1, 0, 0, 0, -1], atol=1e-6)
        np.testing.assert_allclose(poses["0"][1]["cam_t_m2c"], [200, 0, 2000])
        self.assertEqual(list(pixels(folder + "depth/000000.png")[24, [32, 48, 2]]), [10000, 20000, 40000])

        keys = ("bbox_obj", "bbox_visib", "px_count_all", "px_count_valid", "px_count_visib", "visib_fract")
        for info, expected in (
            (infos["0"][1], ([32, 14, 19, 19], [42, 14, 9, 19], 400, 400, 200, 0.5)),  # Half hidden.
            (infos["1"][0], ([-10, 14, 19, 19], [0, 14, 9, 19], 400, 200, 200, 0.5)),  # Half outside.
            (infos["2"][1], ([-1] * 4, [-1] * 4, 256, 256, 0, 0)),  # All hidden.
        ):
            self.assertEqual(info, dict(zip(keys, expected, strict=True)))
        for kind, left in (("mask", 32), ("mask_visib", 42)):
            mask = np.zeros((48, 64), np.uint8)
            mask[14:34, left:52] = 255
            np.testing.assert_array_equal(pixels(f"{folder}{kind}/000000_000001.png"), mask)

        model = read_json("set/models/models_info.json")["2"]
        np.testing.assert_allclose(
            [model["diameter"], model["min_x"], model["size_y"]], [400 * 2**0.5, -200, 400], 1e-6
        )
        ply = Path("set/models/obj_000002.ply").read_bytes().split(b"end_header\n")[1]
        corners = np.frombuffer(ply, "<f4", 24).reshape(4, 6)[:, :3]
        seen = corners @ np.reshape(poses["3"][0]["cam_R_m2c"], (3, 3)).T + poses["3"][0]["cam_t_m2c"]
        projected = seen[:, :2] / seen[:, 2:] * 100 + [31.5, 23.5]
        box = [*projected.min(axis=0), *np.ptp(projected, axis=0)]
        np.testing.assert_allclose(infos["3"][0]["bbox_obj"], box, atol=2)

    def test_what_bop_cannot_say_is_refused(self) -> None:
        self.refused(*JOB, "--bop", "set", "--mm-per-unit", 1e5, saying="set --mm-per-unit")
        write("frames.json", [{}, {"objects": {"small": {"scale": 0.2}}}])
        self.refused(*JOB, "--bop", "set", saying="frame 1: object 0 is sheared, or has another scale")
        self.assertFalse(Path("set/scene_gt.json").exists())

    def test_bop_pictures_keep_bops_names(self) -> None:
        self.refused(*JOB, "--bop", "set", "-o", "set/rgb/{frame}.jpg", saying="must be named {frame:06}")
        self.tessera(*JOB, "--bop", "set/", "-o", "set/rgb/{frame:06}.jpg")
        self.assertEqual(sorted(contents("set/rgb")), [f"00000{i}.jpg" for i in range(4)])

    def test_coco(self) -> None:
        self.tessera(*JOB, "-o", "set/images/{frame}.jpg", "--coco", "set/coco.json")
        coco = read_json("set/coco.json")
        self.assertEqual(
            [(each["id"], each["name"]) for each in coco["categories"]], [(2, "large"), (5, "small")]
        )
        self.assertEqual(coco["images"][3], {"id": 3, "file_name": "images/3.jpg", "width": 64, "height": 48})
        self.assertEqual([each["id"] for each in coco["annotations"]], [1, 2, 3, 4, 5, 6])
        self.assertEqual([each["image_id"] for each in coco["annotations"]], [0, 0, 1, 1, 2, 3])
        half = coco["annotations"][1]
        self.assertEqual((half["bbox"], half["area"], half["visible_fraction"]), ([42, 14, 10, 20], 200, 0.5))

    def test_shards_join_to_the_whole_run(self) -> None:
        self.tessera(*JOB, *outputs("whole"))
        for shard in (2, 0):
            self.assertIn(
                b"waits for other shards",
                self.tessera(*JOB, *outputs("parts"), "--shard", f"{shard}/3").stderr,
            )
            self.assertFalse(Path("parts/coco.json").exists())
        self.tessera(*JOB, *outputs("parts"), "--shard", "1/3")
        self.assertEqual(contents("parts"), contents("whole"))

        shards = [
            subprocess.Popen(
                [TESSERA, *JOB, *outputs("parts"), "--shard", f"{i}/4"], stderr=subprocess.DEVNULL
            )
            for i in range(4)
        ]
        self.assertEqual([shard.wait() for shard in shards], [0] * 4)
        self.assertEqual(contents("parts"), contents("whole"))

        for shard in range(2):  # As on machines that share no disk.
            self.tessera(*JOB, *outputs(f"apart{shard}"), "--shard", f"{shard}/2")
            shutil.copytree(f"apart{shard}", "gathered", dirs_exist_ok=True, copy_function=shutil.copyfile)
        self.tessera(*JOB, *outputs("gathered"), "--shard", "0/2", "--resume")
        self.assertEqual(contents("gathered"), contents("whole"))

    def test_resume_mends_whatever_is_missing(self) -> None:
        self.tessera(*JOB, *outputs("set"))
        whole = contents("set")
        for name, frames in (
            ("coco.json", 0),
            ("coco.json.frames/000001.jsonl", 1),
            ("train/000000/mask_visib/000002_000001.png", 1),
            ("models/obj_000005.ply", 1),
        ):
            Path("set", name).unlink()
            self.assertIn(
                f"and wrote {frames}", self.tessera(*JOB, *outputs("set"), "--resume").stderr.decode()
            )
            self.assertEqual(contents("set"), whole, name)

        write("frames.json", FRAMES[::-1])
        self.tessera(*JOB, *outputs("set"), "--resume")
        self.tessera(*JOB, *outputs("fresh"))
        self.assertEqual(contents("set"), contents("fresh"))

    def test_no_index_outlives_the_pictures_that_it_describes(self) -> None:
        self.tessera(*JOB, *outputs("set"))
        write("frames.json", [{}, {}, {"camera": {"ortho_height": 1}}, {}])
        self.refused(*JOB, *outputs("set"), saying="orthographic")
        for index in ("coco.json", "transforms.json", "train/000000/scene_gt.json"):
            self.assertFalse(Path("set", index).exists())

    def test_names_that_would_lose_data_are_refused(self) -> None:
        picture = ("-o", "out/{frame}.png")
        self.refused(*JOB, "--coco", "coco.json", saying="so name those")
        self.refused(*JOB, *picture, "--coco", "{frame}.json", saying="without {frame}")
        self.refused(*JOB, *picture, "--coco", "scene.json", saying="is not a COCO file")
        self.refused(*JOB, *picture, "--coco", "a.json", "--nerf", "a.json", saying="collide")
        write("frames.json", [{"background_image": "tiles.png"}])
        self.refused(*JOB, "-o", "tiles.png", saying="also an input")
        self.tessera(*JOB, "--bop-models", "models")
        self.refused(
            "render",
            write("own.json", {"objects": [{"model": "models/obj_000002.ply", "category": 2}]}),
            "--bop-models",
            "models",
            saying="also an input",
        )
