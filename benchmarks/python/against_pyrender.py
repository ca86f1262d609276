"""Times tessera.render beside pyrender on Mesa's llvmpipe, and compares their pictures.

Both get the same trimesh object, camera and lights, shade it physically with 4 samples a pixel, and return
colour and depth. It needs pyrender, and Mesa's EGL. The exit status is 1 if a ratio is below --least.
"""

import argparse
import os
import statistics
import sys
from pathlib import Path
from typing import Any

os.environ.setdefault("PYOPENGL_PLATFORM", "egl")
os.environ.setdefault("LIBGL_ALWAYS_SOFTWARE", "1")
import numpy as np
import pyrender
import trimesh
from PIL import Image
from timing import ASSETS, time_in_turns

import tessera

if not hasattr(np, "infty"):
    np.infty = np.inf  # pyrender uses a name that NumPy 2 dropped.

AMBIENT = 0.1
BACKGROUND = (0.0, 0.0, 0.0, 1.0)
FOV_Y = 40
# Where each directional light shines from, and its intensity in Tessera's units.
LIGHTS = [((1, 2, 2), 0.7), ((-2, 0.5, 1), 0.3)]


def load_mesh(path: Path) -> trimesh.Trimesh:
    """One mesh, scaled into the unit sphere, with a material that both renderers read alike."""
    mesh = trimesh.load(path, force="mesh")
    mesh.apply_translation(-mesh.bounds.mean(axis=0))
    mesh.apply_scale(1 / np.linalg.norm(mesh.vertices, axis=1).max())
    uvs = getattr(mesh.visual, "uv", None)
    own = getattr(mesh.visual, "material", None)
    image = getattr(own, "baseColorTexture", None) or getattr(own, "image", None)
    if uvs is not None and (image is None or min(image.size) < 4):
        image = Image.open(ASSETS / "textures/wood.jpg")
    material = trimesh.visual.material.PBRMaterial(
        baseColorFactor=(230, 230, 230, 255),
        baseColorTexture=None if uvs is None else image.convert("RGB"),
        metallicFactor=0,
        roughnessFactor=0.6,
    )
    mesh.visual = trimesh.visual.TextureVisuals(uv=uvs, material=material)
    return mesh


def looking_from(position: tuple[float, float, float]) -> Any:
    return tessera.Camera(position=position, target=(0, 0, 0)).opengl_camera_to_world


def both_scenes(mesh: trimesh.Trimesh) -> tuple[pyrender.Scene, tessera.Scene]:
    pose = looking_from((1.2, 1.0, 2.4))
    theirs = pyrender.Scene(bg_color=BACKGROUND, ambient_light=[AMBIENT] * 3)
    theirs.add(pyrender.Mesh.from_trimesh(mesh))
    theirs.add(pyrender.PerspectiveCamera(np.radians(FOV_Y), znear=0.1, zfar=10), pose=pose)
    ours = tessera.Scene(background=BACKGROUND, ambient=AMBIENT, samples=4, tone_mapping="none")
    ours.add(tessera.from_trimesh(mesh, normals="own"))
    ours.add(tessera.Camera(fov_y=FOV_Y, near=0.1, far=10, opengl_camera_to_world=pose))
    for position, intensity in LIGHTS:
        theirs.add(pyrender.DirectionalLight(intensity=intensity * np.pi), pose=looking_from(position))
        ours.add(tessera.Light("directional", direction=-np.array(position), intensity=intensity))
    return theirs, ours


def race(mesh: trimesh.Trimesh, side: int, seconds: float) -> tuple[float, float, float]:
    """The milliseconds of each, and the PSNR between their pictures."""
    theirs, ours = both_scenes(mesh)
    renderer = pyrender.OffscreenRenderer(side, side)
    jobs = [lambda: renderer.render(theirs), lambda: tessera.render(ours, (side, side), ("color", "depth"))]
    error = np.mean((jobs[0]()[0].astype(float) - jobs[1]().rgb) ** 2)
    their_ms, our_ms = time_in_turns(jobs, seconds)
    renderer.delete()
    return their_ms, our_ms, 10 * np.log10(255**2 / error)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", type=Path, default=[ASSETS / "meshes/vase.ply"])
    parser.add_argument("--sizes", nargs="+", type=int, default=[128, 256, 512, 1024])
    parser.add_argument("--seconds", type=float, default=2, help="for each size")
    parser.add_argument("--least", type=float, default=10)
    options = parser.parse_args()

    ratios = []
    for path in options.models:
        mesh = load_mesh(path)
        print(
            f"{path.name}: {len(mesh.faces):,} triangles\n size  pyrender, ms  Tessera, ms  ratio  PSNR, dB"
        )
        for side in options.sizes:
            their_ms, our_ms, psnr = race(mesh, side, options.seconds)
            ratios.append(their_ms / our_ms)
            print(f"{side:5} {their_ms:13.2f} {our_ms:12.3f} {ratios[-1]:6.1f} {psnr:9.0f}", flush=True)
    print(f"geometric mean: {statistics.geometric_mean(ratios):.1f}")
    return int(min(ratios) < options.least)


if __name__ == "__main__":
    sys.exit(main())
