"""MuJoCo's `Renderer`, with no GPU, GL or display: `from tessera.mujoco import Renderer`."""

from __future__ import annotations

import operator
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import mujoco
import numpy as np
from numpy.typing import NDArray

from tessera._core import MujocoOutput, MujocoRenderer, SceneWarning
from tessera._mujoco_structs import columns

__all__ = ["Renderer"]

_ALL_CATEGORIES = int(mujoco.mjtCatBit.mjCAT_ALL)
_USER_CAMERA = int(mujoco.mjtCamera.mjCAMERA_USER)
# The shape and the type of one pixel.
_PIXELS: dict[MujocoOutput, tuple[tuple[int, ...], type[np.generic]]] = {
    MujocoOutput.color: ((3,), np.uint8),
    MujocoOutput.depth: ((), np.float32),
    MujocoOutput.segmentation: ((2,), np.int32),
}
# The model's counts of the things whose state mjv_updateScene reads from an MjData.
_COUNTS = ("nbody", "njnt", "ngeom", "nsite", "ncam", "nlight", "nflexvert", "ntendon", "nwrap", "nu", "neq")


def _check_fits(data: mujoco.MjData, model: mujoco.MjModel) -> None:
    """MuJoCo would read past the arrays of a smaller model's data."""
    for count in _COUNTS:
        has, needs = getattr(data.model, count), getattr(model, count)
        if has < needs:
            raise ValueError(f"the data is of another model: its {count} is {has}, not {needs}")


class Renderer:
    """Draws a MuJoCo model in colour, depth or segmentation, as `mujoco.Renderer` does.

    `max_geom` is the most geoms that a scene can hold. `font_scale` has no effect, since no text is drawn.
    The picture may be larger than the model's `offwidth` and `offheight`.
    """

    def __init__(
        self,
        model: mujoco.MjModel,
        height: int = 240,
        width: int = 320,
        max_geom: int = 10000,
        font_scale: mujoco.mjtFontScale = mujoco.mjtFontScale.mjFONTSCALE_150,
    ) -> None:
        if max_geom < 1:
            raise ValueError(f"max_geom must be at least 1, not {max_geom}")
        self._model = model
        self._height = operator.index(height)
        self._width = operator.index(width)
        self._scene = mujoco.MjvScene(model, max_geom)
        self._scene_option = mujoco.MjvOption()
        self._output = MujocoOutput.color
        self._warned: set[str] = set()
        geoms, lights, cameras = (columns(self._scene, array) for array in ("geoms", "lights", "camera"))
        # MuJoCo leaves this memory unset, and mjv_initGeom does not fill all of it.
        for name, column in geoms.items():
            column[:] = -1 if name in ("objid", "dataid", "matid", "texid") else 0
        self._eye_positions = cameras["pos"]
        self._native: MujocoRenderer | None = MujocoRenderer(
            mujoco, model, self._scene, geoms, lights, cameras, width, height
        )

    @property
    def model(self) -> mujoco.MjModel:
        return self._model

    @property
    def scene(self) -> mujoco.MjvScene:
        """What `render` draws. Add geoms to it after `update_scene`, or change its `flags` at any time."""
        return self._scene

    @property
    def height(self) -> int:
        return self._height

    @property
    def width(self) -> int:
        return self._width

    def enable_depth_rendering(self) -> None:
        """Makes `render` give float32 distances along the view axis, up to the far plane's."""
        self._output = MujocoOutput.depth

    def disable_depth_rendering(self) -> None:
        if self._output == MujocoOutput.depth:
            self._output = MujocoOutput.color

    def enable_segmentation_rendering(self) -> None:
        """Makes `render` give int32 pairs of an object's id and its `mjtObj`, and -1 for the background."""
        self._output = MujocoOutput.segmentation

    def disable_segmentation_rendering(self) -> None:
        if self._output == MujocoOutput.segmentation:
            self._output = MujocoOutput.color

    def update_scene(
        self,
        data: mujoco.MjData,
        camera: int | str | mujoco.MjvCamera = -1,
        scene_option: mujoco.MjvOption | None = None,
    ) -> None:
        """Fills `scene` from `data`. `camera` may be the name or id of one, or -1 for the free one."""
        if data.model is not self._model:
            _check_fits(data, self._model)
        chosen = self._camera(camera)
        if chosen.type != _USER_CAMERA:
            # MuJoCo would move infinite planes to the last camera, and so make each picture depend on that.
            self._eye_positions.fill(0)
        mujoco.mjv_updateScene(
            self._model,
            data,
            scene_option or self._scene_option,
            None,
            chosen,
            _ALL_CATEGORIES,
            self._scene,
        )

    def render(self, *, out: NDArray[Any] | None = None) -> NDArray[Any]:
        """Draws `scene`: (H, W, 3) for colour, (H, W) for depth or (H, W, 2) for segmentation.

        With `out`, the picture is written there, cast to its type if need be.
        """
        if out is not None and self._output == MujocoOutput.segmentation and out.shape[2:] == (3,):
            # MuJoCo asks for such an array here, and returns another.
            out = None
        return self._draw((), out, None)

    def render_batch(
        self,
        data: Sequence[mujoco.MjData],
        camera: int | str | mujoco.MjvCamera | Sequence[int | str | mujoco.MjvCamera] = -1,
        scene_option: mujoco.MjvOption | None = None,
        *,
        out: NDArray[Any] | None = None,
    ) -> NDArray[Any]:
        """Draws many states in parallel, and stacks the pictures that `update_scene` and `render` would give.

        `camera` is one for all, or one for each. Afterwards `scene` holds the last state.
        """
        if isinstance(camera, str) or not isinstance(camera, Sequence | np.ndarray):
            cameras = [self._camera(camera)] * len(data)
        elif len(camera) == len(data):
            cameras = [self._camera(each) for each in camera]
        else:
            raise ValueError(f"there are {len(camera)} cameras for {len(data)} states")
        return self._draw((len(data),), out, lambda i: self.update_scene(data[i], cameras[i], scene_option))

    def reload_assets(
        self, *, texture: int | None = None, mesh: int | None = None, hfield: int | None = None
    ) -> None:
        """Call this after changing the model's texture pixels, mesh vertices or height field elevations.

        Given ids, it reloads only those assets, as `mjr_uploadTexture` does. Otherwise it reloads all.
        """
        if self._native is not None:
            self._native.reload_assets(mujoco, self._model, texture, mesh, hfield)

    def close(self) -> None:
        """Frees the renderer's memory. It cannot draw afterwards."""
        self._native = None

    def __enter__(self) -> Renderer:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __repr__(self) -> str:
        state = "closed" if self._native is None else self._output.name
        return f"<tessera.mujoco.Renderer height={self._height} width={self._width} {state}>"

    def _camera(self, camera: int | str | mujoco.MjvCamera) -> mujoco.MjvCamera:
        if isinstance(camera, mujoco.MjvCamera):
            return camera
        if isinstance(camera, str):
            index = mujoco.mj_name2id(self._model, mujoco.mjtObj.mjOBJ_CAMERA, camera)
            if index < 0:
                raise ValueError(f'the camera "{camera}" does not exist')
        elif -1 <= camera < self._model.ncam:
            index = operator.index(camera)
        else:
            raise ValueError(f"camera {camera} is out of range: ids run from -1 to {self._model.ncam - 1}")
        chosen = mujoco.MjvCamera()
        if index < 0:
            mujoco.mjv_defaultFreeCamera(self._model, chosen)
        else:
            chosen.type = mujoco.mjtCamera.mjCAMERA_FIXED
            chosen.fixedcamid = index
        return chosen

    def _draw(
        self, batch: tuple[int, ...], out: NDArray[Any] | None, update: Callable[[int], None] | None
    ) -> NDArray[Any]:
        native, output = self._native, self._output
        if native is None:
            raise RuntimeError("render cannot be called after close")
        channels, dtype = _PIXELS[output]
        shape = (*batch, self._height, self._width, *channels)
        if out is None:
            out = np.empty(shape, dtype)
        elif out.shape != shape:
            raise ValueError(f"`out` must have the shape {shape}, not {out.shape}")
        pixels = out if out.dtype == dtype and out.flags.carray else np.empty(shape, dtype)
        left_out = native.render(output, pixels, update)
        if pixels is not out:
            out[...] = pixels
        for what in sorted(left_out - self._warned):
            self._warned.add(what)
            warnings.warn(f"tessera.mujoco does not draw {what}", SceneWarning, stacklevel=3)
        return out
