"""Data sets as pycocotools reads them, and lenses beside OpenCV."""

import json
import pickle
import subprocess
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import pytest
from numpy.typing import NDArray
from pycocotools import mask as rle
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

import tessera
from tessera import datasets

SIZE = (320, 240)
K = np.array([[210, 0, 163.2], [0, 214, 117.6], [0, 0, 1]])
ROTATION, TRANSLATION = np.array([0.3, -0.5, 0.2]), np.array([0.4, -0.2, 1.5])
WORLD_TO_CAMERA = np.column_stack([cv2.Rodrigues(ROTATION)[0], TRANSLATION])
RATIONAL = [-0.25, 0.08, 0.003, -0.002, -0.005, 0.05, 0.01, 0.002]
LENSES: dict[str, dict[str, Any]] = {
    "pinhole": {"intrinsics": K},
    "barrel": {"intrinsics": K, "distortion": RATIONAL[:5]},
    "pincushion": {"intrinsics": K, "distortion": [0.3, 0.1, 0, 0]},
    "rational": {"intrinsics": K, "distortion": RATIONAL},
    "thin prism": {"intrinsics": K, "distortion": [*RATIONAL, 0.01, -0.004, -0.008, 0.002]},
    "tilted": {"intrinsics": K, "distortion": [*RATIONAL, 0, 0, 0, 0, 0.03, -0.05]},
    "fisheye": {
        "intrinsics": K * [[0.55], [0.55], [1]] + [[0, 0, 70], [0, 0, 55], [0, 0, 0]],
        "fisheye": [0.04, -0.01, 0.002, 0],
    },
}
FRAMES = [
    {
        "objects": {
            "vase": {"translate": [x, 0, 0.15], "rotate": [0, 0, 100 * x]},
            "ball": {"visible": x < 0.3},
        }
    }
    for x in (-0.42, -0.1, 0.05, 0.35)
]


def opencv_projection(lens: dict[str, Any], points: NDArray[Any]) -> NDArray[Any]:
    if "fisheye" in lens:
        pixels, _ = cv2.fisheye.projectPoints(
            points[None], ROTATION, TRANSLATION, lens["intrinsics"], np.array(lens["fisheye"])
        )
    else:
        pixels, _ = cv2.projectPoints(
            points, ROTATION, TRANSLATION, lens["intrinsics"], np.array(lens.get("distortion", [0.0] * 4))
        )
    return np.reshape(pixels, (-1, 2))


def in_world(points: NDArray[Any]) -> NDArray[Any]:
    return np.asarray((points - TRANSLATION) @ WORLD_TO_CAMERA[:, :3])


def contents(folder: Path) -> dict[Path, bytes]:
    return {file.relative_to(folder): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


@pytest.fixture
def table(assets: Path) -> tessera.Scene:
    scene = tessera.load(assets.parent / "examples/table-top.json")
    scene.update(size=(160, 120), camera={"position": [0, 0.45, 0.7], "target": [0, 0.05, 0], "fov_y": 45})
    return scene


@pytest.mark.parametrize("name", LENSES)
def test_markers_are_drawn_where_opencv_projects_them(name: str) -> None:
    """Each marker is a small fan of triangles whose brightness peaks at its middle vertex."""
    lens = LENSES[name]
    camera = tessera.Camera(**lens, opencv_world_to_camera=WORLD_TO_CAMERA)
    wanted = np.mgrid[30:300:43.3, 25:220:37.7].reshape(2, -1).T
    wanted = wanted[datasets.pixel_rays(camera, wanted, SIZE)[:, 2] > 0.15]
    turns = np.linspace(0, 2 * np.pi, 12, endpoint=False)
    fan = np.vstack([[0, 0], 3 * np.column_stack([np.cos(turns), np.sin(turns)])])
    vertices = in_world(2 * datasets.pixel_rays(camera, wanted[:, None] + fan, SIZE))
    faces = [
        [13 * i, 13 * i + 1 + j, 13 * i + 1 + (j + 1) % 12] for i in range(len(wanted)) for j in range(12)
    ]
    colors = np.zeros((len(wanted), 13, 3))
    colors[:, 0] = 1
    model = tessera.Model(vertices.reshape(-1, 3), faces, colors=colors.reshape(-1, 3))
    scene = tessera.Scene(
        [tessera.Object(model, material={"albedo": 1.0})], camera=camera, shading="unlit", background="black"
    )

    encoded = tessera.render(scene, SIZE).color[..., 1] / 255
    light = np.where(encoded > 0.04045, ((encoded + 0.055) / 1.055) ** 2.4, encoded / 12.92)
    grid = np.dstack(np.meshgrid(*map(np.arange, SIZE)))
    assert len(wanted) > 25
    for expected in opencv_projection(lens, vertices[:, 0].copy()):
        x, y = expected.astype(int)
        around = np.s_[y - 8 : y + 8, x - 8 : x + 8]
        centroid = np.tensordot(light[around], grid[around]) / light[around].sum()
        assert np.linalg.norm(centroid - expected) < 0.1


@pytest.mark.parametrize("name", LENSES)
def test_each_pixel_shows_the_point_that_opencv_projects_to_its_centre(name: str) -> None:
    lens = LENSES[name]
    corners = in_world(np.array([[-9, -9, 0.5], [9, -9, 1], [9, 9, 2], [-9, 9, 1.5]]))
    wall = tessera.Model(corners, [[0, 1, 2, 3]], uvs=[[0, 0], [1, 0], [1, 1], [0, 1]])
    camera = tessera.Camera(**lens, opencv_world_to_camera=WORLD_TO_CAMERA)
    frame = tessera.render(
        tessera.Scene([tessera.Object(wall)], camera=camera), SIZE, ("uvs", "depth", "ids")
    )

    y, x = np.nonzero(frame.ids)
    assert len(x) > 0.8 * frame.ids.size
    points = corners[0] + frame.uvs[y, x].astype(float) @ (corners[[1, 3]] - corners[0])
    assert np.abs(opencv_projection(lens, points) - np.column_stack([x, y])).max() < 0.01
    seen = points @ WORLD_TO_CAMERA[:, :3].T + TRANSLATION
    np.testing.assert_allclose(frame.depth[y, x], seen[:, 2], rtol=1e-4)
    np.testing.assert_allclose(
        datasets.project(camera, seen, SIZE), opencv_projection(lens, points), atol=1e-3
    )


def test_pycocotools_reads_the_masks(table: tessera.Scene, tmp_path: Path) -> None:
    table.objects[0].category = 9  # Its mask runs from the bottom of one column into the top of the next.
    table.objects[0].scale = 5
    datasets.write(
        table, FRAMES, bop=tmp_path / "bop", coco=tmp_path / "coco.json", ids=tmp_path / "{frame}.npy"
    )
    coco = COCO(tmp_path / "coco.json")
    poses = json.loads((tmp_path / "bop/scene_gt.json").read_text())
    assert len(coco.anns) == 23
    for each in coco.anns.values():
        frame = each["image_id"]
        assert (tmp_path / coco.imgs[frame]["file_name"]).is_file()
        np.testing.assert_array_equal(
            coco.annToMask(each), np.load(tmp_path / f"{frame}.npy") == each["instance_id"]
        )
        assert each["area"] == rle.area(each["segmentation"])
        assert each["bbox"] == list(rle.toBbox(each["segmentation"]))
        place = [pose["obj_id"] for pose in poses[str(frame)]].index(each["category_id"])
        whole = cv2.imread(str(tmp_path / f"bop/mask/{frame:06}_{place:06}.png"), cv2.IMREAD_UNCHANGED)
        np.testing.assert_array_equal(rle.decode(each["whole_segmentation"]) * 255, whole)
        assert (
            rle.encode(np.asfortranarray(coco.annToMask(each)))["counts"].decode()
            == each["segmentation"]["counts"]
        )

    evaluation = COCOeval(coco, coco.loadRes([{**each, "score": 1} for each in coco.anns.values()]), "segm")
    evaluation.evaluate()
    evaluation.accumulate()
    evaluation.summarize()
    assert evaluation.stats[0] == pytest.approx(1)


@pytest.mark.parametrize("distortion", [None, [-0.2, 0.05, 0.002, 0.001]])
def test_bop_models_project_onto_their_masks(table: tessera.Scene, tmp_path: Path, distortion: Any) -> None:
    assert table.camera is not None
    table.camera.distortion = distortion
    datasets.write(table, FRAMES[1:2], bop=tmp_path, bop_models=tmp_path / "models")
    camera, poses = (
        json.loads((tmp_path / f"scene_{name}.json").read_text())["0"] for name in ("camera", "gt")
    )
    infos = json.loads((tmp_path / "models/models_info.json").read_text())
    for place, pose in enumerate(poses):
        header, body = (tmp_path / f"models/obj_{pose['obj_id']:06}.ply").read_bytes().split(b"end_header\n")
        count = int(header.split(b"element vertex ")[1].split()[0])
        vertices = np.frombuffer(body, "<f4", count * 6).reshape(-1, 6)[:, :3].astype(float)
        faces = np.frombuffer(body, [("count", "u1"), ("corners", "<i4", 3)], offset=count * 24)["corners"]
        rotation = cv2.Rodrigues(np.reshape(pose["cam_R_m2c"], (3, 3)).astype(float))[0]
        lens = np.reshape(camera["cam_K"], (3, 3)), np.array(camera.get("distortion", [0.0] * 4), float)
        pixels = cv2.projectPoints(vertices, rotation, np.array(pose["cam_t_m2c"], float), *lens)[0].reshape(
            -1, 2
        )

        # The same triangles, laid flat where OpenCV puts their corners.
        flat = tessera.Model(np.column_stack([pixels, np.ones(count)]), faces)
        unit = tessera.Camera(intrinsics=np.eye(3), opencv_world_to_camera=np.eye(4))
        expected = (
            tessera.render(tessera.Scene([tessera.Object(flat)], camera=unit), table.size, "ids").ids > 0
        )
        mask = cv2.imread(str(tmp_path / f"mask/000000_{place:06}.png"), cv2.IMREAD_UNCHANGED) == 255
        assert expected.sum() > 100
        assert (mask != expected).sum() <= 2
        if count > 5000:
            continue
        squares = (vertices**2).sum(axis=1)
        farthest = np.sqrt((squares[:, None] + squares - 2 * vertices @ vertices.T).max())
        assert infos[str(pose["obj_id"])]["diameter"] == pytest.approx(farthest)


def test_annotations_in_memory(table: tessera.Scene) -> None:
    table.objects[4].translate = (0, 0.1, 0.1)  # In front of the knot.
    frame, annotations = datasets.annotate(table, size=(200, 150))
    np.testing.assert_array_equal(frame.color, tessera.render(table, (200, 150)).color)
    assert [each.name for each in annotations] == ["vase", "knot", "shell", "ball", "plinth"]
    for each in annotations:
        np.testing.assert_array_equal(each.mask, frame.ids == each.id)
        assert each.box == cv2.boundingRect(each.mask.astype(np.uint8))
        assert each.visible_fraction == each.mask.sum() / each.whole_mask.sum()
    assert min(each.visible_fraction for each in annotations) < 1
    assert np.linalg.norm(annotations[3].model_to_camera[:3, 3]) == pytest.approx(
        np.linalg.norm([0, 0.35, 0.6])
    )


def test_the_bytes_are_the_command_lines(assets: Path, cli: Path, tmp_path: Path) -> None:
    frames = [
        {**frame, "size": [400, 300], "background_image": str(assets / "textures/dusk.jpg")}
        for frame in FRAMES
    ]
    (tmp_path / "frames.json").write_text(json.dumps(frames))
    scene = tessera.load(assets.parent / "examples/table-top.json")
    cameras = datasets.cameras_on_sphere(scene, 4, (10, 50))
    names = {"bop": "bop", "bop_models": "models", "coco": "coco.json", "nerf": "transforms.json"}
    options = [f"--{option.replace('_', '-')}=cli/{name}" for option, name in names.items()]
    command = [
        "render",
        str(assets.parent / "examples/table-top.json"),
        "--frames=frames.json",
        "--sphere=4",
        "--elevations=10:50",
    ]
    subprocess.run([cli, *command, *options], cwd=tmp_path, check=True, capture_output=True)

    paths: dict[str, Any] = {option: tmp_path / "python" / name for option, name in names.items()}
    assert datasets.write(scene, frames, cameras=cameras, **paths, shard=(1, 2)) == (2, 0, False)
    copy = pickle.loads(pickle.dumps(scene))
    assert datasets.write(copy, frames, cameras=cameras, **paths, resume=True) == (2, 2, True)
    assert contents(tmp_path / "python") == contents(tmp_path / "cli")
    scene.ambient = 0.5
    assert datasets.write(scene, frames, cameras=cameras, **paths, resume=True).kept == 0

    views = datasets.load_cameras(paths["nerf"])
    assert [view.size for view in views] == [(400, 300)] * 4
    np.testing.assert_allclose(views[2].camera.position, cameras[2].position)
    again = tmp_path / "again/{frame}.png"
    assert datasets.write(scene, cameras=paths["nerf"], color=again).written == 4


def test_frames_take_arrays_cameras_and_lights(table: tessera.Scene, tmp_path: Path) -> None:
    pose = np.diag([0.1, 0.1, 0.1, 1])
    keys: dict[str, Any] = {
        "camera": tessera.Camera(position=(0.5, 0.5, 0.5), target=(0, 0, 0)),
        "lights": [tessera.Light("point", position=np.ones(3))],
    }
    datasets.write(table, [{**keys, "objects": {"ball": {"matrix": pose}}}], color=tmp_path / "color.npy")
    table.objects[4].matrix = pose
    np.testing.assert_array_equal(np.load(tmp_path / "color.npy"), tessera.render(table, **keys).color)


def test_bad_arguments_raise(table: tessera.Scene, tmp_path: Path) -> None:
    color = tmp_path / "{frame}.png"
    with pytest.raises(tessera.Error, match='did you mean "vase"'):
        datasets.write(table, [{"objects": {"vaze": {}}}], color=color)
    with pytest.raises(TypeError, match="not one mapping"):
        datasets.write(table, FRAMES[0], color=color)  # type: ignore[arg-type]
    with pytest.raises(ValueError, match="shard"):
        datasets.write(table, FRAMES, color=color, shard=(2, 2))
    with pytest.raises(ValueError, match="no output"):
        datasets.write(table, FRAMES)
    with pytest.raises(ValueError, match="shape"):
        datasets.project(tessera.Camera(), [[1, 2]], SIZE)
    with pytest.raises(FileNotFoundError):
        datasets.load_cameras(tmp_path / "transforms.json")
    assert np.isnan(datasets.project(tessera.Camera(), [0, 0, -1], SIZE)).all()
    assert not list(tmp_path.iterdir())
