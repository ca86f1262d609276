"""What the tests of model formats share."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from harness import ProgramTest, pixels
from model_files import SQUARE_OBJ, quarters_png

SQUARE_FILES = {
    "square.obj": SQUARE_OBJ,
    "square.mtl": "newmtl m\nmap_Kd quarters.png\n",
    "quarters.png": quarters_png(),
}


def save(name: str, content: object) -> str:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else str(content).encode())
    return name


class ModelTest(ProgramTest):
    """Also starts with square.obj, a textured unit square that the other formats repeat."""

    def setUp(self) -> None:
        super().setUp()
        for name, content in SQUARE_FILES.items():
            save(name, content)

    def front(self, model: str, *arguments: object, **options: Any) -> np.ndarray:
        self.tessera(
            "render",
            model,
            "-o",
            "front.png",
            "--size",
            "32x32",
            "--view",
            "front",
            "--shading",
            "unlit",
            "--strict",
            *arguments,
            **options,
        )
        return pixels("front.png")[..., :3].astype(int)

    def assert_is_the_square(self, model: str, **options: Any) -> None:
        np.testing.assert_allclose(self.front(model, **options), self.front("square.obj"), atol=2)

    def assert_bounds(
        self, model: str, low: list[float], high: list[float], time: float | None = None
    ) -> None:
        if time is not None:
            model = save("posed.json", json.dumps({"time": time, "objects": [{"model": model}]}))
        bounds = json.loads(self.tessera("info", model, "--json").stdout)["bounds"]
        np.testing.assert_allclose([bounds["min"], bounds["max"]], [low, high], atol=1e-5)

    def cannot_draw(self, model: str, saying: str, **options: Any) -> None:
        self.refused("render", model, "-o", "refused.png", "--strict", saying=saying, **options)
        self.assertFalse(Path("refused.png").exists())
