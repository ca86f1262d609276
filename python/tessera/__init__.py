"""A fast, deterministic CPU rasterizer: pictures, depth and ids with no GPU and no display.

>>> scene = tessera.load("model.glb")
>>> frame = tessera.render(scene, size=(320, 240), outputs=("color", "depth"))
>>> frame.color.shape, frame.depth.shape
((240, 320, 4), (240, 320))
"""

import importlib
from types import ModuleType
from typing import TYPE_CHECKING

from tessera import _core, datasets, testing
from tessera._core import (
    Camera,
    Error,
    FileError,
    InvalidValueError,
    Light,
    LimitError,
    Material,
    Model,
    Object,
    Scene,
    SceneWarning,
    Texture,
)
from tessera._frame import Frame
from tessera._loading import load, load_model, save_image
from tessera._rendering import render, render_batch
from tessera._resources import get_num_threads, release_memory, set_num_threads
from tessera._trimesh import from_trimesh

__version__ = _core.VERSION

__all__ = [
    "Camera",
    "Error",
    "FileError",
    "Frame",
    "InvalidValueError",
    "Light",
    "LimitError",
    "Material",
    "Model",
    "Object",
    "Scene",
    "SceneWarning",
    "Texture",
    "__version__",
    "datasets",
    "from_trimesh",
    "get_num_threads",
    "load",
    "load_model",
    "release_memory",
    "render",
    "render_batch",
    "save_image",
    "set_num_threads",
    "testing",
]

# Hidden from type checkers, which would otherwise take any misspelt name for a module.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> ModuleType:
        """tessera.mujoco needs MuJoCo, so it is imported only when it is used."""
        if name == "mujoco":
            return importlib.import_module("tessera.mujoco")
        raise AttributeError(f"module 'tessera' has no attribute {name!r}")
