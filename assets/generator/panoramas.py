"""Equirectangular panoramas, as rows of linear light."""

from pathlib import Path

import numpy as np
from numpy import ndarray as Array

from surfaces import TURN, unit
from textures import noise, paint


def lookup(tile: Array, u: Array, v: Array) -> Array:
    """Bilinear and repeating; the coordinates count in tiles."""
    x, y = u * len(tile), v * len(tile)
    left, top = np.floor(x).astype(int), np.floor(y).astype(int)
    return sum(
        tile[(top + down) % len(tile), (left + right) % len(tile)] * np.abs(1 - right - (x - left)) * np.abs(1 - down - (y - top))
        for down in (0, 1)
        for right in (0, 1)
    )


def dusk(width: int) -> Array:
    """A low sun under thin cloud, over a lake with ridges of hills around it."""
    u, v = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(width // 2) + 0.5) / (width // 2))
    around, rise = TURN * (u - 0.5), np.abs(TURN / 2 * (0.5 - v))
    direction = np.stack([np.cos(rise) * np.sin(around), np.sin(rise), -np.cos(rise) * np.cos(around)], -1)
    to_sun = direction @ unit(np.array([-0.42, 0.17, -0.9]))

    glow = paint((0.62, 0.42, 0.46), (1.7, 0.66, 0.2), np.exp(1.6 * (to_sun - 1)))
    sky = paint((0.07, 0.15, 0.4), (0.34, 0.44, 0.66), np.exp(-2.2 * rise))
    sky = paint(sky, glow, np.exp(-7.5 * rise))
    overhead = direction[..., [0, 2]] / (direction[..., 1:2] + 0.12)
    cloud = lookup(noise(1024, 31, 1.55), overhead[..., 0] * 0.05, overhead[..., 1] * 0.11)
    sky = paint(sky, glow * 0.8 + (0.3, 0.22, 0.16), np.clip(0.55 * cloud - 0.05, 0, 0.9) * np.clip(9 * rise - 0.4, 0, 1))
    sky += np.multiply.outer(0.8 * np.exp(70 * (to_sun - 1)) + 400 * np.exp(6000 * (to_sun - 1)), (1, 0.62, 0.3))

    for depth, (height, haze) in enumerate([(0.065, 0.42), (0.04, 0.2), (0.018, 0.07)]):
        ridge = height * (1 + 0.4 * lookup(noise(1024, 40 + depth, 1.75), 3 * u, 0 * u))
        sky = paint(sky, glow * haze * 0.7 + (0.02, 0.035, 0.07), (ridge - rise) * width / TURN + 0.5)
    water = sky * (0.1 + 0.7 * np.exp(-5 * rise))[..., None] + (0.03, 0.035, 0.045)
    return np.where(v[..., None] < 0.5, sky, np.minimum(water, 3))


def save_hdr(light: Array, file: Path) -> None:
    """Radiance's format, without compression: three bytes that share an exponent."""
    exponent = np.frexp(light.max(-1, keepdims=True))[1]
    pixels = np.concatenate([light * 256 / 2.0**exponent, exponent + 128], -1).astype(np.uint8)
    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {light.shape[0]} +X {light.shape[1]}\n"
    file.write_bytes(header.encode() + pixels.tobytes())


def to_srgb(light: Array) -> Array:
    """Bytes, with the highlights rolled off."""
    shown = np.where(light < 0.6, light, 1 - 0.4 * np.exp((0.6 - light) / 0.4))
    return np.round(255 * np.where(shown < 0.0031308, 12.92 * shown, 1.055 * shown ** (1 / 2.4) - 0.055)).astype(np.uint8)
