"""render and render_batch: they make the arrays, and the library draws into them."""

import copy
import operator
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tessera import _core
from tessera._core import LARGEST_SIDE, Camera, InvalidValueError, Object, Scene
from tessera._frame import LAYOUTS, Frame

Output = Literal["color", "depth", "normals", "uvs", "albedo", "ids", "triangles"]
Arrays = dict[str, NDArray[Any]]
Destination = Frame | Mapping[str, NDArray[Any]]
Track = tuple[int, str, NDArray[Any]]


def render(
    scene: Scene,
    size: tuple[int, int] | int | None = None,
    outputs: Output | Iterable[Output] | None = None,
    *,
    out: Destination | None = None,
    **keys: Any,
) -> Frame:
    """Draws one picture of a scene.

    Args:
        scene: It is not changed, and any number of threads may render it at once.
        size: (width, height), or the side of a square. By default, the scene's.
        outputs: By default those of `out`, or else the colour alone.
        out: An earlier frame, or arrays by the names of their outputs, to draw into.
        **keys: Keys of the scene, for this picture alone, such as `camera`, `samples`, `time` or `quality`.
    """
    # The commonest key needs no copy of the scene.
    cameras = (keys.pop("camera"),) if len(keys) == 1 and isinstance(keys.get("camera"), Camera) else ()
    scene = _with_keys(scene, keys)
    width, height = _size_of(scene, size, out)
    frame, drawn = _prepare((height, width), outputs, out)
    _core._render((scene,), 1, width, height, drawn, cameras, False, ())
    if out is not None:
        _copy_out(drawn, frame)
    return frame


def render_batch(
    scenes: Scene | Sequence[Scene],
    size: tuple[int, int] | int | None = None,
    outputs: Output | Iterable[Output] | None = None,
    *,
    cameras: Iterable[Camera | Mapping[str, Any]] | None = None,
    poses: Mapping[Any, ArrayLike] | None = None,
    paired: bool = False,
    out: Destination | None = None,
    **keys: Any,
) -> Frame:
    """Draws many cameras or many worlds side by side. Each picture is the one that render gives.

    The outputs have the shape (N, height, width, ...). With both worlds and cameras, every camera sees every
    world, and they have the shape (worlds, cameras, height, width, ...).

    Args:
        scenes: One scene, or one for each world.
        size: As for render, like `outputs`, `out` and `keys`.
        cameras: By default, each scene's own.
        poses: Makes N worlds of one scene. It maps an Object to its matrices, of shape (N, 4, 4), or to those
            of its instances, of shape (N, M, 4, 4); and (Object, a node's name) to those of the node.
        paired: Gives each world one camera, in order, as when the camera rides on a robot.
    """
    is_one_scene = isinstance(scenes, Scene)
    worlds = [_with_keys(scene, keys) for scene in ([scenes] if isinstance(scenes, Scene) else scenes)]
    if not worlds:
        raise InvalidValueError("there is no scene to render")
    if poses is not None and not isinstance(poses, Mapping):
        raise TypeError("poses must be a mapping, such as {an_object: matrices}")
    if poses and not is_one_scene:
        raise InvalidValueError(
            "poses makes many worlds of one scene, and so cannot go with a list of scenes"
        )
    if size is None and out is None and any(world.size != worlds[0].size for world in worlds):
        raise InvalidValueError("the scenes have different sizes, so give a size for them all")
    views = [] if cameras is None else [_camera(camera) for camera in cameras]
    tracks = [_track(worlds[0], target, matrices) for target, matrices in (poses or {}).items()]
    if len({len(matrices) for _, _, matrices in tracks}) > 1:
        raise InvalidValueError("the arrays in poses must all have the same length")

    count = len(tracks[0][2]) if tracks else len(worlds)
    if paired and len(views) != count:
        raise InvalidValueError(f"paired needs a camera for each of the {count} worlds, not {len(views)}")
    batch: tuple[int, ...] = (count,)
    if cameras is not None and not paired:
        batch = (count, len(views)) if tracks or not is_one_scene else (len(views),)

    width, height = _size_of(worlds[0], size, out, len(batch))
    frame, drawn = _prepare((*batch, height, width), outputs, out)
    if 0 not in batch:
        _core._render(worlds, count, width, height, drawn, views, paired, tracks)
    _copy_out(drawn, frame)
    return frame


def _checked(value: Any, wanted: type, name: str) -> Any:
    if not isinstance(value, wanted):
        raise TypeError(f"{name}: expected a tessera.{wanted.__name__}, found {type(value).__name__}")
    return value


def _camera(value: Any) -> Any:
    return Camera(**value) if isinstance(value, Mapping) else _checked(value, Camera, "cameras")


def _with_keys(scene: Scene, keys: dict[str, Any]) -> Scene:
    _checked(scene, Scene, "scene")
    if keys:
        scene = copy.copy(scene)
        scene.update(**keys)
    return scene


def _size_of(scene: Scene, size: Any, out: Destination | None, batch_axes: int = 0) -> tuple[int, int]:
    if size is None and isinstance(out, Frame):
        size = out.shape[:-3:-1]
    elif size is None and isinstance(out, Mapping) and out:
        size = np.shape(next(iter(out.values())))[batch_axes : batch_axes + 2][::-1]
    elif size is None:
        return scene.size
    elif isinstance(size, int):
        size = (size, size)
    try:
        width, height = map(operator.index, size)
    except (TypeError, ValueError) as error:
        raise type(error)(f"size must be two integers, (width, height), not {size!r}") from None
    if not (0 < width <= LARGEST_SIDE and 0 < height <= LARGEST_SIDE):
        raise InvalidValueError(f"size must be from 1 to {LARGEST_SIDE} each way, not {size!r}")
    return width, height


def _track(scene: Scene, target: Any, matrices: ArrayLike) -> Track:
    posed, node = target if isinstance(target, tuple) else (target, "")
    if _checked(posed, Object, "poses") not in scene.objects:
        raise InvalidValueError(f"poses: {posed!r} is not in the scene")
    return scene.objects.index(posed), _checked(node, str, "poses"), np.atleast_1d(matrices)


def _prepare(shape: tuple[int, ...], outputs: Any, out: Destination | None) -> tuple[Frame, Arrays]:
    """The frame to return, and the arrays that the library draws into."""
    given = {} if out is None else out._arrays if isinstance(out, Frame) else out
    if not isinstance(given, Mapping):
        raise TypeError('out must be a Frame, or a mapping such as {"color": array}')
    if outputs is None:
        outputs = tuple(given) or ("color",)
    elif isinstance(outputs, str):
        outputs = (outputs,)
    returned: Arrays = {}
    drawn: Arrays = {}
    for name in outputs:
        if name not in LAYOUTS:
            raise InvalidValueError(f"there is no output {name!r}; choose from {', '.join(LAYOUTS)}")
        layout = LAYOUTS[name]
        if name in given and _can_draw_into(given[name], name, shape):
            drawn[name] = given[name]
        else:
            drawn[name] = np.empty(shape + layout.stored, layout.dtype)
        returned[name] = given.get(name, drawn[name])
    if not drawn:
        raise InvalidValueError("outputs must name at least one")
    if given and not isinstance(out, Frame) and (unused := given.keys() - drawn.keys()):
        raise InvalidValueError(f"out has {', '.join(map(str, unused))}, which is not among the outputs")
    return Frame(returned, shape), drawn


def _can_draw_into(array: Any, name: str, shape: tuple[int, ...]) -> bool:
    """Raises unless the array suits the output. False if its layout means filling it by a copy."""
    layout = LAYOUTS[name]
    if not isinstance(array, np.ndarray) or array.dtype != layout.dtype:
        found = array.dtype if isinstance(array, np.ndarray) else type(array).__name__
        raise TypeError(f"out[{name!r}] must be a NumPy array of {layout.dtype}, not {found}")
    flags = array.flags
    if not flags.writeable:
        raise InvalidValueError(f"out[{name!r}] is read-only")
    if array.shape == shape + layout.stored:
        return bool(flags.c_contiguous and flags.aligned)
    if array.shape != shape + ((3,) if name == "color" else layout.shown):
        raise InvalidValueError(
            f"out[{name!r}] must have the shape {shape + layout.shown}, not {array.shape}"
        )
    return False


def _copy_out(drawn: Arrays, frame: Frame) -> None:
    for name, array in frame._arrays.items():
        if array is not drawn[name]:
            array[...] = drawn[name][..., : array.shape[-1]]
