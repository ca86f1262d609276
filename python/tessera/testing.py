"""Image regression tests, for pytest or any other runner.

    def test_teapot():
        frame = tessera.render(tessera.load("teapot.obj"))
        tessera.testing.assert_matches(frame, "golden/teapot.png")

With TESSERA_UPDATE=1 in the environment, stored images that are missing or do not match are written anew.
"""

import os

from numpy.typing import ArrayLike

from tessera import _core

__all__ = ["assert_matches"]


def assert_matches(
    picture: ArrayLike,
    stored: str | os.PathLike[str],
    *,
    min_psnr: float | None = None,
    max_difference: float | None = None,
    max_share: float | None = None,
    update: bool = False,
) -> None:
    """Raises AssertionError unless a frame, or an array of bytes, matches a stored PNG.

    A failure of a.png leaves a.actual.png and a.diff.png beside it, and a pass removes them. Every limit
    that is given must hold; with none, the pictures must be identical.

    Args:
        picture: What was drawn.
        stored: What is expected.
        min_psnr: In decibels.
        max_difference: In 8-bit levels, in any channel of any pixel.
        max_share: Of the pixels that differ at all, from 0 to 1.
        update: Writes the stored image anew if it would fail, as TESSERA_UPDATE=1 does.
    """
    __tracebackhide__ = True
    update = update or os.environ.get("TESSERA_UPDATE") == "1"
    passed, message = _core._review_image(picture, stored, min_psnr, max_difference, max_share, update)
    if not passed:
        advice = "if the new picture is right, run with TESSERA_UPDATE=1"
        raise AssertionError(f"{os.fspath(stored)}: {message}; {advice}")
