"""Views a second from tessera.mujoco.Renderer and from MuJoCo's own, and how alike their pictures are.

Run it in a conda-forge environment, whose MuJoCo comes with these models. Each view has a new camera.
"""

import argparse
import itertools
import math
import os
import sys
from pathlib import Path
from typing import Any

os.environ.setdefault("MUJOCO_GL", "egl")
import mujoco
import numpy as np
from timing import median_ms

import tessera.mujoco

MODELS = Path(sys.prefix) / "share/mujoco/model"
USUAL = ("humanoid/humanoid.xml", "car/car.xml", "cube/cube_3x3x3.xml", "cards/cards.xml")
BATCH = 32


def measure(path: Path, width: int, height: int, is_plain: bool, seconds: float) -> str:
    model = mujoco.MjModel.from_xml_path(str(path))
    model.vis.global_.offwidth, model.vis.global_.offheight = max(width, 640), max(height, 480)
    if is_plain:
        model.vis.quality.offsamples = 0
        model.light_castshadow[:] = 0
        model.mat_reflectance[:] = 0
    data = mujoco.MjData(model)
    mujoco.mj_step(model, data, 20)
    cameras = [mujoco.MjvCamera() for _ in range(BATCH)]
    for index, camera in enumerate(cameras):
        mujoco.mjv_defaultFreeCamera(model, camera)
        camera.azimuth += 360 * index / BATCH

    def picture_and_rate(renderer: Any) -> tuple[Any, float]:
        turns = itertools.cycle(cameras)

        def view() -> Any:
            renderer.update_scene(data, next(turns))
            return renderer.render()

        return view().astype(float), 1000 / median_ms(view, seconds)

    with mujoco.Renderer(model, height, width) as renderer:
        expected, theirs = picture_and_rate(renderer)
    with tessera.mujoco.Renderer(model, height, width) as renderer:
        picture, ours = picture_and_rate(renderer)
        batched = 1000 * BATCH / median_ms(lambda: renderer.render_batch([data] * BATCH, cameras), seconds)
    psnr = 10 * math.log10(255**2 / max(np.mean((picture - expected) ** 2), 1e-9))
    return f"{theirs:10.1f}{ours:10.0f}{ours / theirs:8.1f}{batched:10.0f}{psnr:7.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=Path, default=[MODELS / name for name in USUAL])
    parser.add_argument("--size", default="128x128", metavar="WxH")
    parser.add_argument("--seconds", type=float, default=0.5, help="for each measurement")
    arguments = parser.parse_args()
    width, height = map(int, arguments.size.split("x"))
    print(f"{'':24}{'MuJoCo':>10}{'Tessera':>10}{'ratio':>8}{'batched':>10}{'dB':>7}")
    for path, is_plain in itertools.product(arguments.models, (False, True)):
        name = path.stem + " plain" * is_plain
        print(f"{name:24}{measure(path, width, height, is_plain, arguments.seconds)}", flush=True)


if __name__ == "__main__":
    main()
