"""Small meshes, and scenes whose pictures can be worked out by hand."""

from typing import Any

import numpy as np

import tessera

ALL_OUTPUTS = ("color", "depth", "normals", "uvs", "albedo", "ids", "triangles")

SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], float)
SQUARE_FACES = np.array([[0, 1, 2], [0, 2, 3]])
SQUARE_UVS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]], float)

CUBE = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)], float)
CUBE_QUADS = np.array([[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]])


def square(**options: Any) -> tessera.Model:
    return tessera.Model(SQUARE, SQUARE_FACES, uvs=SQUARE_UVS, **options)


def cube(**options: Any) -> tessera.Model:
    return tessera.Model(CUBE, CUBE_QUADS, **options)


def head_on(*objects: object, height: float = 2, size: int = 16, **keys: Any) -> tessera.Scene:
    """Seen from 5 along +Z, without perspective or lighting. By default the square just fills the picture."""
    camera = tessera.Camera(position=(0, 0, 5), target=(0, 0, 0), ortho_height=height)
    settings = {"shading": "unlit", "samples": 1, "background": 0, **keys}
    return tessera.Scene(objects, camera=camera, size=(size, size), **settings)


def moved(x: float = 0, y: float = 0, z: float = 0) -> Any:
    matrix = np.eye(4)
    matrix[:3, 3] = x, y, z
    return matrix


def assert_same(first: tessera.Frame, second: tessera.Frame) -> None:
    assert first.outputs == second.outputs
    for output in first.outputs:
        np.testing.assert_array_equal(first[output], second[output], err_msg=output, strict=True)
