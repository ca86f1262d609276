"""Triangle meshes from grids of points, and the PLY files that hold them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Optional, Sequence

import numpy as np
from numpy import ndarray as Array

TURN = 2 * np.pi
Profile = Sequence[tuple[float, float]]


@dataclass
class Mesh:
    positions: Array
    normals: Array
    uvs: Array
    triangles: Array

    def save(self, path: Path) -> None:
        header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(self.positions)}"]
        header += [f"property float {name}" for name in "x y z nx ny nz s t".split()]
        header += [f"element face {len(self.triangles)}", "property list uchar ushort vertex_indices"]
        vertices = np.column_stack([self.positions, self.normals, self.uvs[:, 0], 1 - self.uvs[:, 1]])
        faces = np.zeros(len(self.triangles), dtype=[("count", "u1"), ("corners", "<u2", 3)])
        faces["count"], faces["corners"] = 3, self.triangles
        text = "\n".join(header + ["end_header\n"])
        path.write_bytes(text.encode() + vertices.astype("<f4").tobytes() + faces.tobytes())


def unit(vectors: Array) -> Array:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def parameters(columns: int, rows: int) -> list[Array]:
    """u and v at the corners of a grid of quads."""
    return np.meshgrid(np.linspace(0, 1, columns + 1), np.linspace(0, 1, rows + 1))


def grid(points: Array, v: Optional[Array] = None) -> Mesh:
    """Joins rows of points. The front is the side from which they read left to right, top to bottom."""
    rows, columns = points.shape[:2]
    index = np.arange(rows * columns).reshape(rows, columns)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    triangles = np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)
    positions = points.reshape(-1, 3)
    corners = positions[triangles]
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    # Points that coincide, along a seam or at a pole, share a normal.
    _, place = np.unique(np.round(positions * 1e5 + 0.123).astype(int), axis=0, return_inverse=True)
    place = place.ravel()
    normals = np.zeros_like(positions)
    np.add.at(normals, place[triangles], areas[:, None])
    u, even = parameters(columns - 1, rows - 1)
    uvs = np.stack([u, even if v is None else np.broadcast_to(v, u.shape)], -1).reshape(-1, 2)
    return Mesh(positions, unit(normals[place]), uvs, triangles[np.linalg.norm(areas, axis=1) > 1e-12])


def join(meshes: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0] + [len(mesh.positions) for mesh in meshes])
    return Mesh(
        np.vstack([mesh.positions for mesh in meshes]),
        np.vstack([mesh.normals for mesh in meshes]),
        np.vstack([mesh.uvs for mesh in meshes]),
        np.vstack([mesh.triangles + start for mesh, start in zip(meshes, starts)]),
    )


def rounded(profile: Profile, times: int, most: float = np.inf) -> Array:
    """Cuts every corner of a line (Chaikin's curve), by at most `most`."""
    points = np.array(profile, dtype=float)
    for _ in range(times):
        steps = np.diff(points, axis=0)
        cuts = unit(steps) * np.minimum(np.linalg.norm(steps, axis=1, keepdims=True) / 4, most)
        inner = np.stack([points[:-1] + cuts, points[1:] - cuts], 1).reshape(-1, points.shape[1])
        points = np.vstack([points[:1], inner[1:-1], points[-1:]])
        most /= 2
    return points


def lathe(profile: Array, segments: int, swell: Callable[[Array, Array], Array] = lambda angle, y: 1) -> Mesh:
    """Turns (radius, height) points, top first, about Y. `swell` multiplies the radius."""
    angle = np.linspace(-np.pi, np.pi, segments + 1)[None]
    y = profile[:, 1:] + 0 * angle
    radius = profile[:, :1] * swell(angle, y)
    along = np.append(0, np.cumsum(np.linalg.norm(np.diff(profile, axis=0), axis=1)))
    return grid(np.stack([radius * np.sin(angle), y, radius * np.cos(angle)], -1), along[:, None] / along[-1])


def tube(path: Array, outward: Array, width: Array, depth: Array, segments: int) -> Mesh:
    """Sweeps an ellipse along a path, with its `depth` axis towards `outward`."""
    is_loop = np.allclose(path[0], path[-1])
    ahead = unit(np.gradient(path, axis=0))
    if is_loop:
        ahead[0] = ahead[-1] = unit(path[1] - path[-2])
    across = unit(np.cross(outward, ahead))
    out = np.cross(ahead, across)
    angle = np.linspace(-np.pi, np.pi, segments + 1)[None, :, None]
    return grid(path[:, None] + (across * width)[:, None] * np.sin(angle) + (out * depth)[:, None] * np.cos(angle))
