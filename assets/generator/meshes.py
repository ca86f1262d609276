"""Each function makes one mesh. Most stand on y = 0 and face +Z."""

import numpy as np
from numpy import ndarray as Array

from surfaces import TURN, Mesh, grid, join, lathe, parameters, rounded, tube, unit

HEAD_CENTER = np.array([0, 1.72, 0])
HEAD_RADII = np.array([0.5, 0.47, 0.48])


def floor() -> Mesh:
    u, v = parameters(1, 1)
    return grid(np.stack([2 * u - 1, 0 * u, 2 * v - 1], -1))


def fine_floor() -> Mesh:
    """With vertices enough to hold baked occlusion, closest together at the centre."""
    u, v = [np.sinh(3 * (2 * t - 1)) / np.sinh(3) for t in parameters(80, 80)]
    return grid(np.stack([u, 0 * u, v], -1))


def backdrop() -> Mesh:
    """A photographer's sweep: a floor that curves up into a wall."""
    bend = np.linspace(0, TURN / 4, 25)
    z = np.concatenate([[-6], -3 - 3 * np.cos(bend), [14]])
    y = np.concatenate([[12], 3 - 3 * np.sin(bend), [0]])
    return grid(np.stack([np.column_stack([0 * z + x, y, z]) for x in (-16, 16)], 1))


def ball(segments: int = 80) -> Mesh:
    angle = np.linspace(0, np.pi, segments // 2 + 1)
    return lathe(np.column_stack([np.sin(angle), np.cos(angle)]), segments)


def coarse_ball() -> Mesh:
    return ball(20)


def block() -> Mesh:
    """A cube from -1 to 1 with softened edges."""
    core = 0.94
    steps = np.array([-1, -0.975, -core, core, 0.975, 1])
    across, down = np.meshgrid(steps, steps)
    sides = []
    for axis in range(3):
        for sign in (1, -1):
            points = np.roll(np.stack([across * sign, -down, 0 * down + sign], -1), axis, -1)
            inside = np.clip(points, -core, core)
            side = grid(inside + unit(points - inside) * (1 - core), (down + 1) / 2)
            side.normals = unit(points - inside).reshape(-1, 3)
            side.uvs[:, 0] = (across.ravel() + 1) / 2
            sides.append(side)
    return join(sides)


def knot() -> Mesh:
    """A trefoil about the origin."""
    t = np.linspace(0, TURN, 281)
    spoke = np.column_stack([np.sin(2 * t), np.cos(2 * t), 0 * t])
    outward = spoke * np.cos(3 * t)[:, None] + np.outer(np.sin(3 * t), [0, 0, 1])
    return tube(0.62 * spoke + 0.3 * outward, outward, np.array(0.19), np.array(0.19), 28)


def ring() -> Mesh:
    angle = np.linspace(0, TURN, 29)
    return lathe(np.column_stack([1 + 0.22 * np.sin(angle), 0.22 * np.cos(angle)]), 80)


def vase() -> Mesh:
    outline = [(0, 1.3), (0.12, 1.4), (0.15, 1.8), (0.34, 2.02), (0.39, 1.98), (0.2, 1.8), (0.17, 1.5), (0.5, 1.3)]
    outline += [(0.66, 0.95), (0.52, 0.5), (0.26, 0.14), (0.33, 0.04), (0.33, 0), (0.25, 0), (0, 0)]

    def twisted_flutes(angle: Array, y: Array) -> Array:
        return 1 + 0.04 * np.sin(np.pi * np.clip((y - 0.1) / 1.45, 0, 1)) * np.cos(12 * (angle + 0.8 * y))

    return lathe(rounded(outline, 3), 120, twisted_flutes)


def plinth() -> Mesh:
    """Radius 1, with its top at y = 0.3."""
    outline = [(0, 0.3), (0.96, 0.3), (0.96, 0.22), (0.9, 0.2), (0.9, 0.1), (1, 0.08), (1, 0), (0, 0)]
    mesh = lathe(rounded(outline, 2, 0.012), 80)
    mesh.uvs = mesh.positions[:, [0, 2]] * (0.5 - 0.3 * (0.3 - mesh.positions[:, 1:2])) + 0.5
    return mesh


def column() -> Mesh:
    """4 high."""
    capital = [(0, 4), (0.46, 4), (0.46, 3.88), (0.4, 3.87), (0.41, 3.8), (0.28, 3.7), (0.31, 3.64), (0.2, 3.6)]
    base = [(0.2, 0.36), (0.36, 0.34), (0.37, 0.26), (0.33, 0.22), (0.44, 0.19), (0.44, 0.12), (0.5, 0.11), (0.5, 0)]
    shaft = np.array([(0.255, 3.65), (0.285, 2.5), (0.305, 1.4), (0.31, 0.3)])
    return join([
        lathe(rounded(capital, 2, 0.015), 36),
        lathe(shaft, 96, lambda angle, y: 1 - 0.09 * np.abs(np.sin(8 * angle))),
        lathe(rounded(base, 2, 0.015), 36),
    ])


def shell() -> Mesh:
    """An ammonite on edge: a ribbed tube along a logarithmic spiral."""
    angle = -3.3 * TURN * np.linspace(1, 0, 421) ** 1.35
    size = np.exp(0.118 * angle)[:, None]
    spoke = np.column_stack([np.sin(angle + 1.25), -np.cos(angle + 1.25), 0 * angle])
    girth = size * 0.33 * (1 + 0.045 * np.cos(22 * angle) * np.clip(size[:, 0] * 5 - 0.6, 0, 1))[:, None]
    mesh = tube(size * spoke * 0.85, spoke, girth * 0.95, girth, 22)
    mesh.positions[:, 1] -= mesh.positions[:, 1].min()
    return mesh


def tree() -> Mesh:
    """A fir, 3 high."""
    outline = [(0, 3), (0.4, 2.2), (0.2, 2.22), (0.64, 1.4), (0.34, 1.44), (0.9, 0.5), (0.1, 0.6), (0.12, 0)]
    return lathe(rounded(outline, 1, 0.03), 27, lambda angle, y: 1 + 0.07 * np.cos(9 * angle + 3 * y))


def doll_body() -> Mesh:
    """A kokeshi doll comes in three meshes that share one origin."""
    outline = [(0, 1.4), (0.14, 1.38), (0.14, 1.26), (0.36, 1.14), (0.42, 0.8), (0.38, 0.4), (0.47, 0.05)]
    return lathe(rounded(outline + [(0.45, 0), (0.35, 0), (0, 0)], 3), 48)


def doll_head() -> Mesh:
    """Its texture is projected from the front."""
    mesh = ball(56)
    mesh.uvs = mesh.positions[:, :2] * [0.5, -0.5] + 0.5
    mesh.positions = mesh.positions * HEAD_RADII + HEAD_CENTER
    mesh.normals = unit(mesh.normals / HEAD_RADII)
    return mesh


def doll_hair() -> Mesh:
    """A bob with a fringe. Strands run along v."""
    random = np.random.default_rng(3)
    s = np.linspace(0, 1, 27)
    locks = []
    for heading in np.linspace(-np.pi, np.pi, 34, endpoint=False) + 0.09:
        is_fringe = abs(heading) < 0.85
        reach = (1.42 if is_fringe else 2.62) + random.uniform(-0.05, 0.05)
        arc = 0.02 + reach * s
        fall = np.maximum(arc - 1.62, 0)
        radius = np.sin(np.minimum(arc, 1.62)) + 0.12 * fall - 0.34 * fall**3
        y = np.cos(np.minimum(arc, 1.62)) - fall
        turn = heading + 0.07 * np.sin(heading) * s
        spoke = np.column_stack([radius * np.sin(turn), y, radius * np.cos(turn)])
        width = (0.012 + 0.07 * radius) * np.sqrt(1 - s**14)
        path = HEAD_CENTER + spoke * HEAD_RADII * random.uniform(1.06, 1.085)
        locks.append(tube(path, unit(spoke), width[:, None], 0.3 * width[:, None], 8))
        locks[-1].uvs = locks[-1].uvs * [0.25, reach / 2.7] + [random.uniform(0, 0.75), 0]
    return join(locks)


ALL = [floor, fine_floor, backdrop, ball, coarse_ball, block, knot, ring, vase, plinth, column, shell, tree]
ALL += [doll_body, doll_head, doll_hair]
