"""Renders very many small pictures of a scene that keeps changing, and watches the process's memory.

The exit status is 1 if it grows by more than --most megabytes after the first tenth.
"""

import argparse
import pickle
import resource
import sys
from pathlib import Path

import numpy as np
from timing import ASSETS

import tessera


def resident_megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def change(scene: tessera.Scene, index: int, random: np.random.Generator) -> None:
    """Poses change for every picture. Now and then, so does everything that holds memory."""
    scene.objects[0].rotate = random.uniform(0, 360, 3)
    scene.camera = tessera.Camera(azimuth=index % 360)
    if index % 10 == 0:
        vertices, uvs = random.uniform(-1, 1, (30, 3)), random.random((30, 2))
        material = {"albedo_map": random.integers(0, 256, (16, 16, 3), np.uint8)}
        scene.objects[1] = tessera.Object(
            tessera.Model(vertices, np.arange(30).reshape(-1, 3), uvs=uvs), material=material
        )
    if index % 100 == 0:
        repr(pickle.loads(pickle.dumps(scene)))
        tessera.render_batch(scene, cameras=[scene.camera] * 2)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("renders", nargs="?", type=int, default=100_000)
    parser.add_argument("--most", type=float, default=2)
    options = parser.parse_args()

    scene = tessera.Scene([ASSETS / "meshes/coarse_ball.ply"] * 2, size=(64, 64))
    random = np.random.default_rng(0)
    readings = []
    for index in range(1, options.renders + 1):
        change(scene, index, random)
        tessera.render(scene, outputs=("color", "depth", "ids"))
        if index % max(options.renders // 10, 1) == 0:
            readings.append(resident_megabytes())
            print(f"{index:9,} renders: {readings[-1]:.1f} MB", flush=True)
    return int(readings[-1] - readings[0] > options.most)


if __name__ == "__main__":
    sys.exit(main())
