"""Each function makes one texture, as rows of values from 0 to 1. Colours are sRGB."""

import numpy as np
from numpy import ndarray as Array

from surfaces import TURN, unit

Color = tuple[float, float, float]


def coordinates(size: int) -> list[Array]:
    centers = (np.arange(size) + 0.5) / size
    return np.meshgrid(centers, centers)


def noise(size: int, seed: int, smoothness: float = 1.6, stretch: float = 1) -> Array:
    """Tiling noise of unit deviation, whose features are `stretch` times as long in v as in u."""
    u, v = np.meshgrid(*[np.fft.fftfreq(size, 1 / size)] * 2)
    spectrum = np.fft.fft2(np.random.default_rng(seed).normal(size=(size, size)))
    values = np.fft.ifft2(spectrum / (2 + np.hypot(u, v * stretch)) ** smoothness).real
    return (values - values.mean()) / values.std()


def paint(under: Array | Color, color: Array | Color, share: Array) -> Array:
    return np.array(under) + (np.array(color) - np.array(under)) * np.clip(share, 0, 1)[..., None]


def inside(distance: Array) -> Array:
    """The coverage of a shape, from its signed distance in texture widths."""
    return np.clip(0.5 - distance * len(distance), 0, 1)


def normals_of(height: Array) -> Array:
    """`height` is in texture widths."""
    du, dv = [(np.roll(height, -1, axis) - np.roll(height, 1, axis)) * len(height) / 2 for axis in (1, 0)]
    return unit(np.stack([-du, dv, np.ones_like(du)], -1)) / 2 + 0.5


def veined(size: int, seed: int, stone: Color, vein: Color) -> Array:
    u, v = coordinates(size)
    wave = np.abs(np.sin(TURN * (u + 2 * v) + 1.3 * noise(size, seed, 2.25)))
    return paint(stone, vein, 0.4 * np.exp(-7 * wave) + 0.16 * (1 - wave) + 0.05 * noise(size, seed + 1))


def marble() -> Array:
    return veined(512, 1, (0.94, 0.93, 0.9), (0.5, 0.5, 0.53))


def tile_shapes(size: int) -> tuple[Array, Array]:
    """Octagons with small squares between: the distances to a square and to the nearest joint."""
    u, v = [np.abs((t * 4 + 0.5) % 1 - 0.5) / 4 for t in coordinates(size)]
    square = (u + v - 0.055) / np.sqrt(2)
    return square, np.where(square < 0, -square, np.minimum(square, np.minimum(u, v)))


def tiles() -> Array:
    square, joint = tile_shapes(1024)
    u, v = coordinates(1024)
    pale = veined(1024, 5, (0.9, 0.87, 0.81), (0.6, 0.56, 0.52))
    pale = np.where(((u * 4).astype(int) + (v * 4).astype(int))[..., None] % 2 == 0, pale, np.rot90(pale) * 0.95)
    stone = paint(pale, veined(1024, 7, (0.12, 0.2, 0.24), (0.4, 0.5, 0.5)), inside(square))
    return paint(stone, (0.45, 0.42, 0.38), inside(joint - 0.0012))


def tiles_normal() -> Array:
    return normals_of(-0.0012 * np.exp(-((tile_shapes(512)[1] / 0.003) ** 2)))


def wood() -> Array:
    u, v = coordinates(1024)
    plank = (u * 8).astype(int)
    random = np.random.default_rng(11)
    along = (v + random.uniform(size=8)[plank]) % 1
    figure = noise(1024, 12, 2.2, 7)[(along * 1024).astype(int), (u * 1024).astype(int)]
    grain = 0.13 * np.sin(22 * figure) + 0.11 * noise(1024, 13, 0.7, 40) + random.uniform(0.2, 0.7, 8)[plank]
    gap = np.minimum(np.abs((u * 8 + 0.5) % 1 - 0.5) / 8, np.minimum(along, 1 - along))
    return paint(paint((0.76, 0.57, 0.37), (0.5, 0.32, 0.18), grain), (0.22, 0.14, 0.08), inside(gap - 0.001))


def hammered_normal() -> Array:
    u, v = coordinates(256)
    dents = np.random.default_rng(4).uniform(size=(90, 2))
    squares = [((u - x + 0.5) % 1 - 0.5) ** 2 + ((v - y + 0.5) % 1 - 0.5) ** 2 for x, y in dents]
    return normals_of(1.4 * np.min(squares, axis=0))


def rose_window() -> Array:
    """Stained glass, for a projector."""
    u, v = [t - 0.5 for t in coordinates(512)]
    radius, angle = np.hypot(u, v), np.arctan2(v, u)
    picture = np.zeros((512, 512, 3))

    def panes(count: int, phase: float, center: float, length: float, width: float, color: Color) -> None:
        off = ((angle / TURN * count + phase) % 1 - 0.5) * TURN / count
        edge = (np.hypot((radius * np.cos(off) - center) / length, radius * np.sin(off) / width) - 1) * width
        picture[:] = paint(paint(picture, (0, 0, 0), inside(edge - 0.008)), color, inside(edge))

    panes(1, 0, 0, 0.48, 0.48, (0.2, 0.42, 0.95))
    panes(24, 0, 0.44, 0.03, 0.045, (1, 0.8, 0.35))
    panes(12, 0.5, 0.345, 0.055, 0.055, (0.25, 0.85, 0.7))
    panes(12, 0, 0.24, 0.15, 0.052, (0.95, 0.25, 0.28))
    panes(12, 0, 0.22, 0.07, 0.022, (1, 0.88, 0.7))
    panes(6, 0.25, 0.085, 0.06, 0.04, (0.45, 0.7, 1))
    panes(1, 0, 0, 0.045, 0.045, (1, 0.85, 0.3))
    return picture


def lantern() -> Array:
    """Pierced metal for the ball: alpha is 0 in the holes."""
    u, v = coordinates(1024)
    row = np.floor(v * 12)
    x, y = np.abs((u * 22 + row / 2) % 1 - 0.5), np.abs(v * 12 % 1 - 0.5)
    star = (x**0.75 + y**0.75) ** (1 / 0.75) - 0.38
    dot = np.hypot(0.5 - x, y) - 0.06
    holes = inside(np.minimum(star, dot) / 22) * (row > 0) * (row < 11)
    return np.dstack([np.ones((1024, 1024, 3)), 1 - holes])


def kimono() -> Array:
    u, v = coordinates(512)
    cloth = np.zeros((512, 512, 3)) + (0.82, 0.18, 0.2)
    x, y = ((u * 7 + np.floor(v * 7) / 2) % 1 - 0.5) / 7, (v * 7 % 1 - 0.5) / 9
    petals = np.hypot(x, y) - 0.02 - 0.014 * np.abs(np.cos(2.5 * np.arctan2(x, y)))
    cloth = paint(paint(cloth, (1, 0.92, 0.88), inside(petals)), (0.98, 0.75, 0.25), inside(np.hypot(x, y) - 0.007))
    cloth = paint(cloth, (0.98, 0.95, 0.88), inside(v - 0.3 + 1.1 * np.abs(u - 0.5)))
    cloth = paint(cloth, (0.13, 0.17, 0.34), inside(np.abs(v - 0.44) - 0.055))
    return paint(cloth, (0.98, 0.75, 0.25), inside(np.abs(v - 0.44) - 0.008))


def face() -> Array:
    u, v = coordinates(512)
    x = np.abs(u - 0.5)
    skin = paint((1, 0.9, 0.8), (1, 0.62, 0.58), 0.7 * np.exp(-((np.hypot(x - 0.25, v - 0.68) / 0.07) ** 2)))
    lid = np.maximum(np.hypot(x - 0.18, v - 0.53) - 0.075, 0.092 - np.hypot(x - 0.18, v - 0.497))
    smile = np.maximum(np.hypot(x, v - 0.71) - 0.045, 0.08 - np.hypot(x, v - 0.653))
    return paint(paint(skin, (0.15, 0.1, 0.12), inside(lid)), (0.8, 0.18, 0.2), inside(smile))


def face_shadow() -> Array:
    """For light from the picture's left: each texel holds the threshold at which it goes dark."""
    u, v = coordinates(256)
    nose = np.clip(np.minimum(v - 0.6, 3 * (0.7 - v)) * 14 - (u - 0.5) * 20, 0, 1) * (u > 0.5)
    cheek = np.exp(-((np.hypot(u - 0.68, v - 0.68) / 0.13) ** 2))
    last_lit = np.clip(1.25 + 2.2 * (0.5 - u) - 0.9 * nose + 0.3 * cheek - 1.6 * (v - 0.6) ** 2, 0, np.pi)
    return ((1 - np.cos(last_lit)) / 2) ** 2


def strands() -> Array:
    """Shifts the highlight of hair, strand by strand."""
    return 0.5 + 0.045 * noise(256, 9, 0.8, 60)


def ramp() -> Array:
    """Toon light from grazing to head-on: violet, rose, then warm white."""
    u = coordinates(128)[0][:2]
    return paint(paint((0.5, 0.4, 0.7), (0.95, 0.66, 0.62), (u - 0.25) * 64), (1, 0.98, 0.92), (u - 0.5) * 64)


PHOTOGRAPHIC = [marble, tiles, wood]
EXACT = [tiles_normal, hammered_normal, rose_window, lantern, kimono, face, face_shadow, strands, ramp]
