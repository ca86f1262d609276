"""JPEG, WebP and GIF output, read back with Pillow, and frames on standard output."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
from harness import SMALL, TESSERA, ProgramTest, contents, pixels
from PIL import Image, ImageSequence

SCENE = ("version-1.json", "--size", "96x64")


def rgba(image: Image.Image) -> np.ndarray:
    return np.array(image.convert("RGBA"), float)


def on_white(image: np.ndarray) -> np.ndarray:
    return 255 - (255 - image[..., :3]) * image[..., 3:] / 255


def psnr(a: np.ndarray, b: np.ndarray) -> float:
    return 10 * np.log10(255**2 / max(((on_white(a) - on_white(b)) ** 2).mean(), 1e-9))


def likeness(name: str, frame: np.ndarray, png: np.ndarray) -> float:
    """A GIF dithers what is partly see-through, so those pixels are judged in a test of their own."""
    is_dithered = name.endswith(".gif") & (png[..., 3] > 0) & (png[..., 3] < 255)
    return psnr(frame[~is_dithered], png[~is_dithered])


def frames_of(name: str) -> list[tuple[np.ndarray, int]]:
    """Each frame with its milliseconds."""
    with Image.open(name) as image:
        return [(rgba(frame), frame.info.get("duration", 0)) for frame in ImageSequence.Iterator(image)]


def still(name: str) -> np.ndarray:
    [(frame, _)] = frames_of(name)
    return frame


class Stills(ProgramTest):
    def test_each_format_shows_the_picture(self) -> None:
        for background in ("white", "0.1,0.2,0.3", "transparent"):
            self.tessera("render", "quad.obj", *SMALL, "--background", background, "-o", "a.png")
            for name, kind in (("a.jpg", "JPEG"), ("a.JPEG", "JPEG"), ("a.webp", "WEBP"), ("a.gif", "GIF")):
                with self.subTest(name=name, background=background):
                    self.tessera("render", "quad.obj", *SMALL, "--background", background, "-o", name)
                    with Image.open(name) as image:
                        self.assertEqual(image.format, kind)
                    self.assertGreater(likeness(name, still(name), still("a.png")), 34)
                    is_clear = background == "transparent" and kind != "JPEG"
                    self.assertEqual(still(name)[0, 0, 3], 0 if is_clear else 255)

    def test_quality_trades_size_for_error_and_ends_lossless_in_webp(self) -> None:
        self.tessera("render", *SCENE, "-o", "a.png")
        for extension in ("jpg", "webp"):
            for quality in (30, 100):
                self.tessera("render", *SCENE, "-o", f"{quality}.{extension}", "--image-quality", quality)
            low, high = f"30.{extension}", f"100.{extension}"
            self.assertLess(os.path.getsize(low), os.path.getsize(high))
            self.assertLess(psnr(still(low), still("a.png")), psnr(still(high), still("a.png")))
        np.testing.assert_array_equal(still("100.webp"), still("a.png"))
        self.refused("render", *SCENE, "-o", "a.png", "--image-quality", 50, "--strict", saying="no effect")

    def test_a_gif_keeps_its_background_exact(self) -> None:
        self.tessera("render", "quad.obj", *SMALL, "--background", "#123457", "-o", "a.gif")
        self.assertEqual(list(still("a.gif")[0, 0]), [0x12, 0x34, 0x57, 255])

    def test_a_shadow_in_a_transparent_gif_darkens_a_page_of_any_colour(self) -> None:
        for name in ("a.png", "a.gif"):
            self.tessera("render", "quad.obj", *SMALL, "--ground", "--background", "transparent", "-o", name)
        self.assertGreater((abs(still("a.png")[..., 3] - 128) < 100).sum(), 100)
        for page in (0, 60, 255):
            shown = [
                page + (image[..., :3] - page) * image[..., 3:] / 255
                for image in (still("a.png"), still("a.gif"))
            ]
            errors = (shown[0] - shown[1]).reshape(6, 8, 8, 8, 3).mean(axis=(1, 3))
            self.assertLess(abs(errors).max(), 12, page)

    def test_refusals(self) -> None:
        self.refused("render", "quad.obj", "-o", "out/", saying="this names a folder")
        self.assertFalse(Path("out").exists())
        self.refused("render", "quad.obj", "--size", "16384x1", "-o", "a.webp", saying="at most 16383 pixels")
        self.refused("render", "quad.obj", "--turntable", 2, "-o", "a.mp4", saying="into ffmpeg")
        self.refused("render", "quad.obj", "--turntable", 2, "-o", "a.jpg", saying="put {frame} in it")
        self.refused("render", "quad.obj", "--depth", "a.jpg", saying="cannot be written as .jpg")


class Animations(ProgramTest):
    def test_a_turntable_holds_every_frame_in_order_at_the_rate(self) -> None:
        spin = ("render", "quad.obj", *SMALL, "--turntable", 7, "--background", "transparent")
        self.tessera(*spin, "-o", "{frame}.png")
        for name in ("a.gif", "a.webp"):
            with self.subTest(name=name):
                self.tessera(*spin, "-o", name, "--fps", 7)
                frames = frames_of(name)
                self.assertEqual(len(frames), 7)
                self.assertEqual(sum(duration for _, duration in frames), 1000)
                for number, (frame, _) in enumerate(frames):
                    self.assertGreater(likeness(name, frame, still(f"{number}.png")), 34)
                with Image.open(name) as image:
                    self.assertEqual(image.info["loop"], 0)
                self.tessera(*spin, "-o", "one-" + name, "--fps", 7, "--threads", 1)
                self.assertEqual(Path(name).read_bytes(), Path("one-" + name).read_bytes())

    def test_a_clip_plays_at_its_own_speed(self) -> None:
        for frames in (("--animate", 4), ("--fps", 10)):
            self.tessera(
                "render", "flag.gltf", *SMALL, "--time-range", "0:0.8", *frames, "-o", "a.webp", "--strict"
            )
            self.assertEqual(sum(duration for _, duration in frames_of("a.webp")), 800)

    def test_shards_and_resuming_keep_an_animation_whole(self) -> None:
        job = ("render", "quad.obj", "flag.gltf", *SMALL, "--turntable", 3)
        self.tessera(*job, "-o", "whole/{name}.gif", "--ids", "whole/{name}{frame}.npy")
        outputs = ("-o", "parts/{name}.gif", "--ids", "parts/{name}{frame}.npy")
        for shard in range(3):
            self.tessera(*job, *outputs, "--shard", f"{shard}/3")
        self.assertEqual(contents("parts"), contents("whole"))
        for lost in ("parts/quad1.npy", "parts/flag.gif"):
            os.remove(lost)
            self.tessera(*job, *outputs, "--resume")
            self.assertEqual(contents("parts"), contents("whole"))

    def test_frames_of_different_sizes_are_refused(self) -> None:
        for size in (8, 9):
            self.tessera("render", "quad.obj", "--size", size, "--camera-out", f"{size}.json")
        Path("both.json").write_text(f"[{Path('8.json').read_text()},{Path('9.json').read_text()}]")
        for name in ("a.gif", "a.webp"):
            self.refused("render", "quad.obj", "--cameras", "both.json", "-o", name, saying="one size")
            self.assertFalse(Path(name).exists())


class Pipes(ProgramTest):
    def test_standard_output_gets_the_frames_in_order(self) -> None:
        spin = ("render", "quad.obj", *SMALL, "--turntable", 24, "--jobs", 8, "--threads", 8)
        self.tessera(*spin, "-o", "{frame}.png")
        stream = self.tessera(*spin, "-o", "-").stdout
        self.assertEqual(stream, b"".join(Path(f"{number}.png").read_bytes() for number in range(24)))
        self.assertEqual(pixels(io.BytesIO(stream)).shape[:2], (48, 64))

    def test_the_manuals_recipe_makes_an_mp4(self) -> None:
        manual = (Path(__file__).resolve().parents[2] / "docs/finished-pictures.md").read_text()
        [recipe] = [block for block in manual.split("```") if block.startswith("sh") and "ffmpeg" in block]
        command = recipe.removeprefix("sh").replace("chair.glb", "quad.obj --size 64x48")
        path = f"{TESSERA.parent}:{os.environ['PATH']}"
        subprocess.run(
            ["bash", "-eo", "pipefail", "-c", command], env={**os.environ, "PATH": path}, check=True
        )

        decode = ["ffmpeg", "-v", "error", "-i", "spin.mp4", "-f", "rawvideo", "-pix_fmt", "rgba", "-"]
        video = np.frombuffer(subprocess.run(decode, capture_output=True, check=True).stdout, np.uint8)
        frames = video.reshape(-1, 48, 64, 4).astype(float)
        self.assertEqual(len(frames), 120)
        self.tessera(
            "render",
            "quad.obj",
            *SMALL,
            "--turntable",
            120,
            "--background",
            "white",
            "--ground",
            "--shard",
            "20/120",
            "-o",
            "{frame}.png",
        )
        self.assertGreater(psnr(frames[20], still("20.png")), 30)
