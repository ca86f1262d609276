"""Annotated frames, in memory or as COCO, BOP and NeRF files; and the cameras of other tools.

>>> frames = [{"objects": {"vase": {"rotate": [0, angle, 0]}}} for angle in range(360)]
>>> tessera.datasets.write(scene, frames, color="set/{frame}.png", coco="set/coco.json")
"""

import hashlib
import operator
import os
import pickle
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tessera import _core
from tessera._core import Camera, InvalidValueError, Scene
from tessera._frame import Frame
from tessera._loading import Path
from tessera._rendering import _checked, _with_keys

__all__ = [
    "Annotation",
    "Progress",
    "View",
    "annotate",
    "cameras_on_sphere",
    "load_cameras",
    "pixel_rays",
    "project",
    "write",
]

Box = tuple[int, int, int, int]
Size = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Annotation:
    """One instance in a frame. Boxes are (x, y, width, height) in pixels, and all 0 if they hold none."""

    object: int
    """An index into the scene's objects."""
    instance: int
    """An index into that object's instances; 0 without a list."""
    name: str
    id: int
    """What the frame's ids show for it."""
    category: int
    box: Box
    """Around `mask`."""
    whole_box: Box
    """Around all of it, even where it is hidden or outside the picture."""
    visible_fraction: float
    """The share of its whole outline that shows, from 0 to 1."""
    model_to_camera: NDArray[np.float64] = field(repr=False)
    """(4, 4): into OpenCV's axes, in scene units, with any scale."""
    mask: NDArray[np.bool_] = field(repr=False)
    """(height, width): where it is the nearest surface."""
    whole_mask: NDArray[np.bool_] = field(repr=False)
    """(height, width): where it would be, if it were alone."""


class View(NamedTuple):
    """A camera, and the (width, height) of its picture if it has one."""

    camera: Camera
    size: Size | None


class Progress(NamedTuple):
    """What one call of write did."""

    written: int
    kept: int
    """The frames that `resume` found finished."""
    complete: bool
    """False if the index files wait for other shards' frames."""


def annotate(scene: Scene, **keys: Any) -> tuple[Frame, list[Annotation]]:
    """Draws colour, depth and ids, and describes each instance that is not scenery, whether or not it shows.

    `keys` are keys of the scene, for this picture alone, such as `size` or `camera`.
    """
    arrays, annotations = _core._annotate(_with_keys(scene, keys))
    return Frame(arrays, arrays["depth"].shape), [Annotation(**fields) for fields in annotations]


def write(
    scene: Scene,
    frames: Path | Iterable[Mapping[str, Any]] | None = None,
    *,
    cameras: Path | Iterable[Camera | View] | None = None,
    color: Path | None = None,
    depth: Path | None = None,
    normals: Path | None = None,
    ids: Path | None = None,
    camera_out: Path | None = None,
    coco: Path | None = None,
    bop: Path | None = None,
    bop_models: Path | None = None,
    nerf: Path | None = None,
    mm_per_unit: float = 1000,
    bop_depth_scale: float = 1,
    shard: tuple[int, int] = (0, 1),
    resume: bool = False,
) -> Progress:
    """Draws frames side by side, and writes the files that the command line's options of these names do.

    Args:
        frames: The changes that each frame makes to the scene, as keys of a scene file; or a file of them.
        cameras: One for each frame, or a file of them as for `load_cameras`.
        color: A name with {frame} or {frame:06} in it, like `depth`, `normals`, `ids` and `camera_out`.
        coco: A JSON file of boxes and masks, for the pictures of `color` or `bop`.
        bop: The folder of a BOP scene. `bop_models` is that for the models which its poses refer to.
        nerf: A transforms.json, for those pictures.
        mm_per_unit: For BOP, the millimetres in a scene unit. `bop_depth_scale` is those in a step of depth.
        shard: (I, N) draws the I-th of N runs of the frames. The last to finish writes the index files.
        resume: Keeps the frames that the same job has finished.
    """
    _checked(scene, Scene, "scene")
    if isinstance(frames, Mapping):
        raise TypeError("frames must be a list with a mapping for each frame, not one mapping")
    if frames is not None and not isinstance(frames, str | os.PathLike):
        frames = list(frames)
    if isinstance(cameras, str | os.PathLike):
        cameras = load_cameras(cameras)
    views = [] if cameras is None else [_view_of(camera) for camera in cameras]
    if cameras is not None and not views:
        raise InvalidValueError("the list of cameras is empty")
    index, count = map(operator.index, shard)
    if not 0 <= index < count:
        raise InvalidValueError(f"shard must be (I, N) with I from 0 to N - 1, not {shard!r}")

    images = {"color": color, "depth": depth, "normals": normals, "ids": ids, "camera_out": camera_out}
    indexes = {"coco": coco, "bop": bop, "bop_models": bop_models, "nerf": nerf}
    names = {key: os.fspath(name) for key, name in (images | indexes).items() if name is not None}
    job = _digest_of(_core.VERSION, scene, views, float(mm_per_unit), float(bop_depth_scale))
    written, kept, waits = _core._write_data_set(
        scene, frames, views, names, mm_per_unit, bop_depth_scale, (index, count), resume, job
    )
    return Progress(written, kept, not waits)


def load_cameras(path: Path, size: Size | None = None) -> list[View]:
    """Reads NeRF's transforms.json, a COLMAP model in text or binary, or a camera file of Tessera's.

    A `size` replaces each camera's own, and NeRF's and COLMAP's lenses are scaled to it.
    """
    os.stat(path)  # For FileNotFoundError and PermissionError, which Python programs expect.
    return [View(*view) for view in _core._load_cameras(path, size)]


def cameras_on_sphere(scene: Scene, count: int, elevations: tuple[float, float] = (-90, 90)) -> list[Camera]:
    """Views that are spread evenly between two elevations, in degrees, with the lens of the scene's camera.

    They stand as far from its target as it does, or else where the subject fits from every side.
    """
    if count < 0:
        raise InvalidValueError(f"count must not be negative, as {count} is")
    return _core._cameras_on_sphere(scene, count, *elevations)


def project(camera: Camera, points: ArrayLike, size: Size) -> NDArray[np.float64]:
    """The pixels (..., 2) of points (..., 3) in the camera's OpenCV axes; NaN where they cannot be seen."""
    rows = _rows_of(points, "points", 3)
    return cast(NDArray[np.float64], _core._project(camera, rows, size)).reshape(*rows.shape[:-1], 2)


def pixel_rays(camera: Camera, pixels: ArrayLike, size: Size) -> NDArray[np.float64]:
    """The inverse of project: a unit vector (..., 3) for each (x, y), or NaN where the lens sees nothing."""
    rows = _rows_of(pixels, "pixels", 2)
    return cast(NDArray[np.float64], _core._pixel_rays(camera, rows, size)).reshape(*rows.shape[:-1], 3)


def _rows_of(value: ArrayLike, name: str, length: int) -> NDArray[np.float64]:
    rows = np.ascontiguousarray(value, np.float64)
    if rows.shape[-1] != length:
        raise InvalidValueError(f"{name} must have the shape (..., {length}), not {rows.shape}")
    return rows


def _view_of(camera: Camera | View) -> View:
    return camera if isinstance(camera, View) else View(_checked(camera, Camera, "cameras"), None)


def _digest_of(version: str, scene: Scene, views: list[View], *numbers: float) -> str:
    """The same in every process. One pickle of all would depend on which views share an object."""
    digest = hashlib.sha256(repr((version, numbers, [view.size for view in views])).encode())
    for part in (scene, *(view.camera for view in views)):
        digest.update(pickle.dumps(part))
    return digest.hexdigest()
