"""What a render returns."""

import math
import os
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from tessera import _arrays, _core


class Layout(NamedTuple):
    """How the library stores an output, and how much of each pixel has a meaning."""

    dtype: np.dtype[Any]
    stored: tuple[int, ...]
    shown: tuple[int, ...]


LAYOUTS = {
    "color": Layout(np.dtype(np.uint8), (4,), (4,)),
    "depth": Layout(np.dtype(np.float32), (), ()),
    "normals": Layout(np.dtype(np.float32), (4,), (3,)),
    "uvs": Layout(np.dtype(np.float32), (4,), (2,)),
    "albedo": Layout(np.dtype(np.float32), (4,), (3,)),
    "ids": Layout(np.dtype(np.uint32), (), ()),
    "triangles": Layout(np.dtype(np.uint32), (), ()),
}
MOST_PREVIEWS = 64


class Frame:
    """The outputs of a render, top row first. Those of a batch have its axes in front.

    All but the colour describe the nearest surface at the centre of each pixel, and are 0 where there is
    none. In a notebook, a frame shows as a picture.
    """

    __slots__ = ("_arrays", "shape")

    def __init__(self, arrays: Mapping[str, NDArray[Any]], shape: tuple[int, ...]) -> None:
        self._arrays = arrays
        self.shape = shape
        """(height, width), after any axes of a batch."""

    def __getitem__(self, output: str) -> NDArray[Any]:
        """An output by its name."""
        if output not in self._arrays:
            raise KeyError(f"{output!r} is not among this frame's outputs, {self.outputs}")
        array = self._arrays[output]
        layout = LAYOUTS[output]
        return array if layout.shown == layout.stored else array[..., : layout.shown[0]]

    def __contains__(self, output: object) -> bool:
        """Whether the output of that name was rendered."""
        return output in self._arrays

    def __iter__(self) -> Iterator[NDArray[Any]]:
        """The outputs in the order asked for, as in `color, depth = render(...)`."""
        return (self[output] for output in self._arrays)

    def _output(self, name: str) -> NDArray[Any]:
        if name not in self._arrays:
            raise AttributeError(
                f"{name} was not rendered; ask for it, as in outputs={(*self.outputs, name)}"
            )
        return self[name]

    @property
    def outputs(self) -> tuple[str, ...]:
        """The names of those that were rendered."""
        return tuple(self._arrays)

    @property
    def color(self) -> NDArray[np.uint8]:
        """(height, width, 4): sRGB bytes, with straight alpha."""
        return self._output("color")

    @property
    def rgb(self) -> NDArray[np.uint8]:
        """(height, width, 3): a view of the colour without its alpha."""
        return self.color[..., :3]

    @property
    def depth(self) -> NDArray[np.float32]:
        """(height, width): the distance along the view axis, in scene units."""
        return self._output("depth")

    @property
    def normals(self) -> NDArray[np.float32]:
        """(height, width, 3): unit vectors in world space."""
        return self._output("normals")

    @property
    def uvs(self) -> NDArray[np.float32]:
        """(height, width, 2): texture coordinates."""
        return self._output("uvs")

    @property
    def albedo(self) -> NDArray[np.float32]:
        """(height, width, 3): the linear colour of the surface, unlit."""
        return self._output("albedo")

    @property
    def ids(self) -> NDArray[np.uint32]:
        """(height, width): which instance shows. Scene.id_table says what each number stands for."""
        return self._output("ids")

    @property
    def triangles(self) -> NDArray[np.uint32]:
        """(height, width): 1 + the index of the face in its mesh."""
        return self._output("triangles")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the colour as a .png, .jpg, .webp or .gif file."""
        if len(self.shape) > 2:
            raise _core.InvalidValueError("a batch holds many pictures; give each to tessera.save_image")
        _core._save_image(self.color, path)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        """The colour, for whatever takes an array."""
        return np.array(self.color, dtype) if copy else np.asarray(self.color, dtype)

    def __repr__(self) -> str:
        *batch, height, width = self.shape
        views = "".join(f"{count} x " for count in batch)
        return f"<tessera.Frame {views}{width}x{height}: {', '.join(self.outputs)}>"

    def _repr_png_(self) -> bytes | None:
        """The colour, or else the first output; for a batch, a sheet of its first views."""
        output = "color" if "color" in self._arrays else self.outputs[0]
        if 0 in self.shape:
            return None
        height, width = self.shape[-2:]
        array = self[output]
        views = array.reshape(-1, height, width, math.prod(array.shape[len(self.shape) :]))[:MOST_PREVIEWS]
        columns = math.ceil(math.sqrt(len(views)))
        sheet = np.zeros((math.ceil(len(views) / columns) * height, columns * width, 4), np.uint8)
        for index, view in enumerate(views):
            top, left = index // columns * height, index % columns * width
            sheet[top : top + height, left : left + width] = _arrays.rgba(_preview(output, view))
        return _core._encode_png(sheet)


def _preview(output: str, view: NDArray[Any]) -> NDArray[np.uint8]:
    """Bytes that show an output of shape (height, width, channels) to the eye."""
    if output == "color":
        return view
    if output in ("ids", "triangles"):
        return (view * np.array([97, 57, 163], np.uint32)).astype(np.uint8)
    if output == "depth":
        near, far = view[view > 0].min(initial=np.inf), view.max()
        shares = np.where(view > 0, 1 - 0.8 * (view - min(near, far)) / max(far - near, 1e-30), 0)
    elif output == "normals":
        shares = np.where(view.any(axis=-1, keepdims=True), view / 2 + 0.5, 0)
    elif output == "uvs":
        shares = np.dstack([view % 1, np.zeros(view.shape[:2])])
    else:
        shares = view ** (1 / 2.2)
    return (np.clip(shares, 0, 1) * 255).astype(np.uint8)
