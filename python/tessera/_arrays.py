"""Checks the shapes and types of what callers pass, and makes the arrays that the library reads."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tessera._core import InvalidValueError


def _numbers(value: ArrayLike, name: str, kinds: str = "fiu") -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except ValueError as error:
        raise InvalidValueError(f"{name}: {error}") from None
    if array.dtype.kind not in kinds and array.size > 0:
        wanted = "numbers" if "f" in kinds else "integers"
        found = type(value).__name__ if array.ndim == 0 else array.dtype
        raise TypeError(f"{name} must be an array of {wanted}, not {found}")
    return array


def _wrong_shape(name: str, wanted: str, array: NDArray[Any]) -> InvalidValueError:
    return InvalidValueError(f"{name} must have the shape {wanted}, not {array.shape}")


def _with_four_channels(array: NDArray[Any]) -> NDArray[Any]:
    """Grey, grey and alpha, RGB or RGBA along the last axis, as RGBA: bytes as they are, else float32."""
    dtype = np.uint8 if array.dtype == np.uint8 else np.float32
    channels = array.shape[-1]
    if channels == 4:
        return np.ascontiguousarray(array, dtype)
    full = np.empty((*array.shape[:-1], 4), dtype)
    full[..., :3] = array[..., : 3 if channels == 3 else 1]
    full[..., 3] = array[..., 1] if channels == 2 else 255 if dtype == np.uint8 else 1
    return full


def _color_values(array: NDArray[Any], name: str) -> NDArray[Any]:
    """Integers are sRGB, of 16 bits in a uint16 and else of 8; floats are linear."""
    if array.dtype.kind == "b":
        return array.astype(np.uint8) * np.uint8(255)
    if array.dtype.kind == "f":
        if not (array.min(initial=0) >= 0 and float(array.max(initial=0)) <= float(np.finfo(np.float32).max)):
            raise InvalidValueError(f"{name} must be finite, and not negative")
        return array
    if array.dtype.kind == "u" and array.itemsize == 2:
        return np.rint(array / np.float32(257)).astype(np.uint8)
    if array.dtype != np.uint8 and (array.min(initial=0) < 0 or array.max(initial=0) > 255):
        raise InvalidValueError(f"{name} must be integers from 0 to 255, or floats")
    return array.astype(np.uint8, copy=False)


def vectors(value: ArrayLike, name: str, size: int, dtype: str = "float32") -> NDArray[Any]:
    array = _numbers(value, name)
    if array.ndim != 2 or array.shape[1] != size:
        raise _wrong_shape(name, f"(N, {size})", array)
    return np.ascontiguousarray(array, dtype)


def vertex_colors(value: ArrayLike) -> NDArray[Any]:
    array = _numbers(value, "colors")
    if array.ndim != 2 or array.shape[1] not in (3, 4):
        raise _wrong_shape("colors", "(N, 3) or (N, 4)", array)
    return _with_four_channels(_color_values(array, "colors"))


def faces(value: ArrayLike, vertex_count: int) -> NDArray[np.uint32]:
    """Points, lines or triangles; each quad becomes two triangles."""
    array = _numbers(value, "faces", "iu")
    if array.ndim != 2 or not 1 <= array.shape[1] <= 4:
        raise _wrong_shape(
            "faces", "(N, 3), or (N, 4) for quads, (N, 2) for lines or (N, 1) for points", array
        )
    if array.size > 0 and (array.min() < 0 or array.max() >= vertex_count):
        stray = array.min() if array.min() < 0 else array.max()
        raise InvalidValueError(f"faces has the index {stray}, but there are {vertex_count} vertices")
    if array.shape[1] == 4:
        array = array[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    return np.ascontiguousarray(array, np.uint32)


def matrices(value: ArrayLike, name: str, leading: int) -> NDArray[np.float64]:
    array = _numbers(value, name)
    if array.ndim != leading + 2 or array.shape[-2:] not in ((4, 4), (3, 4)):
        raise _wrong_shape(name, "(" + "".join(f"{axis}, " for axis in "NM"[:leading]) + "4, 4)", array)
    if not np.isfinite(array).all():
        raise InvalidValueError(f"{name} must be finite")
    last_row = np.array([0.0, 0.0, 0.0, 1.0])
    # A numerically inverted matrix is a little off, while a transposed one has its translation here.
    if (abs(array[..., 3:, :] - last_row) > 1e-6).any():
        raise InvalidValueError(f"{name}: the last row must be 0, 0, 0, 1; is the matrix transposed?")
    full = np.empty((*array.shape[:-2], 4, 4))
    full[..., :3, :] = array[..., :3, :]
    full[..., 3, :] = last_row
    return full


def rgba(value: Any) -> NDArray[Any]:
    if hasattr(value, "getbands") and value.mode != "F":  # Pillow, which may hold a palette.
        is_16_bit = value.mode.startswith("I")
        value = np.asarray(value).clip(0, 65535).astype(np.uint16) if is_16_bit else value.convert("RGBA")
    array = _numbers(value, "an image", "bfiu")
    if array.ndim not in (2, 3) or (array.ndim == 3 and not 1 <= array.shape[2] <= 4):
        raise _wrong_shape("an image", "(height, width) or (height, width, 1 to 4 channels)", array)
    return _with_four_channels(np.atleast_3d(_color_values(array, "an image's values")))
