"""A texture costs what the picture needs, and a lack of memory never passes for damage."""

import resource
import subprocess

import numpy as np
from harness import SMALL, TESSERA, ProgramTest, pixels, write
from PIL import Image


def textured_quads(textures: list[str]) -> str:
    """Side by side, one for each texture."""
    write("quads.mtl", "".join(f"newmtl m{i}\nmap_Kd {name}\n" for i, name in enumerate(textures)))
    quads = (
        f"v {i} 0 0\nv {i + 1} 0 0\nv {i + 1} 1 0\nv {i} 1 0\nusemtl m{i}\nf -4/1 -3/2 -2/3 -1/4\n"
        for i in range(len(textures))
    )
    return write("quads.obj", "mtllib quads.mtl\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n" + "".join(quads))


def gradient(size: int) -> Image.Image:
    x, y = np.meshgrid(np.arange(size), np.arange(size))
    return Image.fromarray(np.stack([x * 255 // size, y * 255 // size, x % 256], -1).astype(np.uint8))


class TextureMemoryTest(ProgramTest):
    def capped(self, megabytes: int, model: str) -> subprocess.CompletedProcess:
        limit = (megabytes << 20,) * 2
        return subprocess.run(
            [TESSERA, "render", model, *SMALL, "--threads", "1", "-o", "capped.png"],
            capture_output=True,
            timeout=120,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, limit),
        )

    def setUp(self) -> None:
        super().setUp()
        if self.capped(1000, "quad.obj").returncode != 0:
            self.skipTest("a sanitizer needs the whole address space")
        self.enough = next(
            size for size in range(32, 1000, 4) if self.capped(size, "quad.obj").returncode == 0
        )

    def test_a_thumbnail_holds_no_texture_whole(self) -> None:
        names = ["a.jpg", "b.jpg", "c.png", "d.png"]
        for name in names:
            gradient(2048).save(name, compress_level=1)
        # Whole, each would take 48 MB.
        done = self.capped(self.enough + 24, textured_quads(names))
        self.assertEqual((done.returncode, done.stderr), (0, b""))

    def test_each_decoder_draws_rightly_or_says_that_memory_ran_out(self) -> None:
        image = gradient(2048)
        files: dict[str, dict] = {
            "a.bmp": {},
            "a.tga": {},
            "a.tif": {},
            "a.jpg": {"progressive": True},
            "a.webp": {"method": 0},
            "b.webp": {"lossless": True, "method": 0},
        }
        for name, options in files.items():
            image.save(name, **options)
            model = textured_quads([name])
            self.tessera("render", model, *SMALL, "-o", "right.png")
            refusals = 0
            for spare in (2, 8, 16, 24, 32):
                with self.subTest(name=name, spare=spare):
                    done = self.capped(self.enough + spare, model)
                    if done.returncode == 0:
                        self.assertEqual(done.stderr, b"")
                        self.assertEqual(pixels("capped.png").tolist(), pixels("right.png").tolist())
                    else:
                        refusals += 1
                        self.assertEqual(done.returncode, 2)
                        self.assertIn(b"not enough memory", done.stderr)
            self.assertGreater(refusals, 0, name)
