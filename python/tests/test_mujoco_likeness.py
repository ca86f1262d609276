"""tessera.mujoco beside MuJoCo's own renderer, where that can make an OpenGL context."""

import ctypes.util
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

os.environ.setdefault("MUJOCO_GL", "egl" if ctypes.util.find_library("EGL") else "disable")
try:
    import mujoco

    mujoco.GLContext(8, 8).free()
except Exception as error:
    pytest.skip(f"MuJoCo cannot render here: {error}", allow_module_level=True)

import tessera.mujoco

MODELS = Path(__file__).parent / "mujoco_models"
HEIGHT, WIDTH = 120, 160
LEAST_PSNR = 32


def add_decor(scene: Any) -> None:
    kinds = ("ARROW", "ARROW1", "ARROW2", "LINE", "LINEBOX", "TRIANGLE", "PLANE")
    for index, kind in enumerate(kinds):
        geom = scene.geoms[scene.ngeom]
        size = {"LINE": (3, 0, 0.4), "LINEBOX": (0.1, 0.1, 0.1)}.get(kind, (0.03, 0.03, 0.7))
        mujoco.mjv_initGeom(
            geom,
            getattr(mujoco.mjtGeom, f"mjGEOM_{kind}"),
            np.array((0.1, 0.2, 0.1) if index > 4 else size, float),
            np.array([0.23 * index - 0.7, -0.7, 0.3]),
            np.eye(3).ravel(),
            np.array([1, index / 7, 0.2, 1], np.float32),
        )
        geom.segid, geom.objid, geom.objtype, geom.category = scene.ngeom, 100 + index, 0, 4
        scene.ngeom += 1


def change_a_texture(scene: Any) -> None:
    """Newer versions of MuJoCo let a geom have a texture other than its material's."""
    floor = scene.geoms[0]
    if hasattr(floor, "texid"):
        floor.texrepeat, floor.texuniform = (3, 1), 0


def place_in_a_room(scene: Any) -> None:
    scene.enabletransform, scene.scale = 1, 0.7
    scene.translate, scene.rotate = (0.2, 0, -0.1), (0.98, 0, 0, 0.199)
    scene.framewidth, scene.framergb = 3, (1, 0.5, 0)


@dataclass
class Case:
    model: str
    camera: str | int = -1
    flipped_flags: tuple[str, ...] = ()
    shown: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    edit: Callable[[Any], None] | None = None


CASES = {
    "shapes": Case("shapes"),
    "close-up": Case("shapes", "close"),
    "intrinsics": Case("shapes", "calibrated"),
    "orthographic": Case("shapes", "parallel"),
    "from below": Case("shapes", "below"),
    "fog": Case("shapes", "close", flipped_flags=("FOG",)),
    "additive": Case("shapes", flipped_flags=("ADDITIVE", "SHADOW")),
    "no effects": Case("shapes", "close", flipped_flags=("SHADOW", "REFLECTION", "SKYBOX", "CULL_FACE")),
    "segment colours": Case("shapes", flipped_flags=("SEGMENT",)),
    "room": Case("shapes", edit=place_in_a_room),
    "terrain": Case("terrain"),
    "own texture": Case("terrain", edit=change_a_texture),
    "hulls": Case("terrain", shown=("CONVEXHULL",), hidden=("TEXTURE",)),
    "soft": Case("soft"),
    "flex edges": Case("soft", shown=("FLEXVERT", "FLEXFACE"), hidden=("FLEXSKIN",)),
    "skins": Case("skins"),
    "arm": Case("arm"),
    "options": Case("arm", shown=("JOINT", "CONTACTPOINT", "CONTACTFORCE", "COM", "LIGHT", "TRANSPARENT")),
    "decor": Case("arm", edit=add_decor),
}


def pictures(renderer_class: Any, case: Case) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    model = mujoco.MjModel.from_xml_path(str(MODELS / f"{case.model}.xml"))
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, 60)
    option = mujoco.MjvOption()
    for name in case.shown + case.hidden:
        option.flags[getattr(mujoco.mjtVisFlag, f"mjVIS_{name}")] = name in case.shown

    def draw(*modes: str) -> list[NDArray[Any]]:
        with renderer_class(model, HEIGHT, WIDTH, max_geom=500) as renderer:
            renderer.update_scene(data, case.camera, option)
            for name in case.flipped_flags:
                renderer.scene.flags[getattr(mujoco.mjtRndFlag, f"mjRND_{name}")] ^= 1
            if case.edit:
                case.edit(renderer.scene)
            drawn = []
            for mode in modes:
                getattr(renderer, mode)()
                drawn.append(renderer.render())
            return drawn

    # MuJoCo cannot turn the colour of a frame into segments.
    [color] = draw("disable_depth_rendering")
    if case.edit is place_in_a_room:
        return color, color, color
    # With several samples, MuJoCo's depth and segments are not those of the pixel's centre.
    model.vis.quality.offsamples = 0
    depth, segments = draw("enable_depth_rendering", "enable_segmentation_rendering")
    return color, depth, segments


@pytest.mark.parametrize("name", CASES)
def test_it_looks_like_mujoco(name: str) -> None:
    case = CASES[name]
    theirs, ours = pictures(mujoco.Renderer, case), pictures(tessera.mujoco.Renderer, case)
    assert [(each.shape, each.dtype) for each in ours] == [(each.shape, each.dtype) for each in theirs]
    assert theirs[0].std() > 10
    assert np.mean((ours[0] - theirs[0].astype(float)) ** 2) < 255**2 / 10 ** (LEAST_PSNR / 10)
    if case.edit is place_in_a_room:
        return
    assert (ours[2] == theirs[2]).all(axis=-1).mean() > 0.995
    # MuJoCo reads an orthographic depth buffer as if it were in perspective.
    if case.camera != "parallel":
        assert np.isclose(ours[1], theirs[1], rtol=0.002).mean() > 0.995
