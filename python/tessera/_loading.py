"""Scenes and models from files and bytes, and pictures to files."""

import os
from collections.abc import Iterable, Mapping
from typing import Any, BinaryIO, cast

from numpy.typing import ArrayLike

from tessera import _core
from tessera._core import InvalidValueError, Model, Scene
from tessera._trimesh import from_trimesh, is_trimesh

Path = str | os.PathLike[str]
Bytes = bytes | bytearray | memoryview
Source = Path | Bytes | BinaryIO


def load(
    source: Source,
    *,
    name: str | None = None,
    files: Mapping[str, Bytes] | None = None,
    up: str | None = None,
    strict: bool = False,
    allowed_roots: Iterable[Path] = (),
) -> Scene:
    """Reads a scene file, or makes a scene of one model, framed and lit automatically.

    Everything is read now, so the files are not needed again.

    Args:
        source: A path; or the bytes of a file, or an open file. Bytes never lead to the disk.
        name: For bytes, what messages call them. They are a scene file if it ends in ".json".
            By default, an open file's own name.
        files: For bytes, the other files that they name, by their paths.
        up: The axis that points up in model files, such as "z". It is turned to +Y.
        strict: Raises FileError in place of each SceneWarning, such as for a missing texture.
        allowed_roots: Further folders that a model's textures and buffers may lie in.
    """
    roots = [allowed_roots] if isinstance(allowed_roots, str | os.PathLike) else list(allowed_roots)
    if isinstance(source, str | os.PathLike):
        if files is not None:
            raise InvalidValueError("files goes with bytes; a model on disk finds its files beside it")
        os.stat(source)  # For FileNotFoundError and PermissionError, which Python programs expect.
        # A scene that is saved later must find its models, wherever the process has gone by then.
        return cast(Scene, _core._load(os.path.join(os.getcwd(), source), None, strict, up, roots))
    name = _name_of(source, name)
    content = source.read() if hasattr(source, "read") else source
    in_memory: dict[Any, bytes] = {
        path: _bytes(data) for path, data in {**(files or {}), name: content}.items()
    }
    return cast(Scene, _core._load(name, in_memory, strict, up, roots))


def load_model(source: Source, **options: Any) -> Model:
    """Reads a model, to place in any number of scenes. It takes the options of load."""
    name = _name_of(source, options.get("name"))
    if name.lower().endswith(".json"):
        raise InvalidValueError(f"{name} is a scene file, which tessera.load reads")
    return load(source, **options).objects[0].model


def save_image(picture: ArrayLike, path: Path, *, quality: int = 90) -> None:
    """Writes bytes of shape (height, width, 1 to 4) as a .png, .jpg, .webp or .gif file."""
    _core._save_image(picture, path, quality)


def as_model(value: Any, up: str | None) -> Model:
    """For the `model` of an Object."""
    if isinstance(value, Bytes | str | os.PathLike):
        return load_model(value, up=up)
    if not isinstance(value, Model) and not is_trimesh(value):
        raise TypeError(f"expected a tessera.Model, a path or a trimesh object, found {type(value).__name__}")
    if up is not None:
        raise InvalidValueError("up: a model is turned as it loads; turn this one with rotate")
    return value if isinstance(value, Model) else from_trimesh(value)


def _name_of(source: Source, given: str | None) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fspath(source)
    own = getattr(source, "name", None)  # It is a number if the file was opened by its descriptor.
    return given or (os.path.basename(own) if isinstance(own, str) else None) or "model"


def _bytes(data: Any) -> bytes:
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"expected a path, bytes or a file opened as binary, found {type(data).__name__}")
    return bytes(data)
