"""Views of the C structs in an MjvScene, one NumPy array for each field.

No layout is assumed. Each field is found in the MuJoCo that is installed, by setting it in a scratch scene
through MuJoCo's own bindings and seeing which bytes change.
"""

import ctypes
import functools
from collections.abc import Sequence
from typing import Any, NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

Columns = dict[str, NDArray[Any]]

# For each struct array of MjvScene, a value for each field. A flag also finds an int's lowest byte.
_INT, _FLOAT, _FLAG, _TEXT = np.int32(0x01020304), np.float32(1.2345678), np.uint8(1), "\x01"
_ARRAY = None
_MARKS: dict[str, dict[str, Any]] = {
    "geoms": {
        **dict.fromkeys(
            ("type", "dataid", "objid", "objtype", "category", "matid", "texcoord", "segid"), _INT
        ),
        **dict.fromkeys(("emission", "specular", "shininess", "reflectance", "modelrbound"), _FLOAT),
        **dict.fromkeys(("size", "pos", "mat", "rgba"), _ARRAY),
        "label": _TEXT,
        # Newer versions copy these from the material to the geom.
        **(
            {"texid": _INT, "texuniform": _INT, "texrepeat": _ARRAY}
            if hasattr(mujoco.MjvGeom, "texid")
            else {}
        ),
    },
    "lights": {
        # Before it had types, a light had a flag, with the same meaning of 0 and 1.
        "type" if hasattr(mujoco, "mjtLightType") else "directional": _FLAG,
        "castshadow": _FLAG,
        **dict.fromkeys(("cutoff", "exponent"), _FLOAT),
        **dict.fromkeys(("pos", "dir", "ambient", "diffuse", "specular", "attenuation"), _ARRAY),
    },
    "camera": {
        "orthographic": _INT,
        **{f"frustum_{side}": _FLOAT for side in ("center", "width", "bottom", "top", "near", "far")},
        **dict.fromkeys(("pos", "forward", "up"), _ARRAY),
    },
}


class _Field(NamedTuple):
    offset: int  # in bytes from the struct's `pos`, which all three have
    dtype: np.dtype[Any]
    length: int


def _address(struct: Any) -> int:
    return int(struct.pos.ctypes.data)


def _unsupported(name: str) -> RuntimeError:
    return RuntimeError(
        f"MuJoCo {mujoco.__version__} is not supported: its scene has no field `{name}` of the expected type"
    )


def _find_field(structs: Sequence[Any], name: str, mark: Any) -> _Field:
    if not hasattr(type(structs[0]), name):
        raise _unsupported(name)
    start = _address(structs[0])
    stride = _address(structs[1]) - start
    if mark is _ARRAY:
        array = getattr(structs[0], name)
        if abs(array.ctypes.data - start) >= stride:
            raise _unsupported(name)
        return _Field(array.ctypes.data - start, array.dtype, array.size)

    blank, value, stored = ("", mark, _FLAG) if isinstance(mark, str) else (0, mark.item(), mark)
    # From the first struct's `pos` to the second's lies every field once, of one struct or the other.
    for index in (0, 1):
        # Text ends in a zero, which this writes over whatever the memory held.
        setattr(structs[index], name, value)
        setattr(structs[index], name, blank)
        before = ctypes.string_at(start, stride)
        setattr(structs[index], name, value)
        after = ctypes.string_at(start, stride)
        changed = [at for at in range(stride) if before[at] != after[at]]
        if changed and after[changed[0] : changed[-1] + 1] == stored.tobytes():
            return _Field(changed[0] - index * stride, stored.dtype, 1)
    raise _unsupported(name)


@functools.cache
def _layouts() -> dict[str, tuple[int, dict[str, _Field]]]:
    """The stride and the fields of each struct array."""
    scene = mujoco.MjvScene(mujoco.MjModel.from_xml_string("<mujoco/>"), 2)
    layouts = {}
    for array, marks in _MARKS.items():
        structs = getattr(scene, array)
        fields = {name: _find_field(structs, name, mark) for name, mark in marks.items()}
        layouts[array] = (_address(structs[1]) - _address(structs[0]), fields)
    return layouts


def columns(scene: mujoco.MjvScene, array: str) -> Columns:
    """Fields of `scene.geoms`, `.lights` or `.camera`, a row for each struct. They keep the scene alive."""
    stride, fields = _layouts()[array]
    structs = getattr(scene, array)
    views: Columns = {}
    for name, (offset, dtype, length) in fields.items():
        size = (len(structs) - 1) * stride + length * dtype.itemsize
        memory = (ctypes.c_char * size).from_address(_address(structs[0]) + offset)
        memory.owner = scene  # type: ignore[attr-defined]
        views[name] = np.ndarray((len(structs), length), dtype, memory, strides=(stride, dtype.itemsize))
    return views
