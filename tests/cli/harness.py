"""Runs the programs in a scratch folder."""
import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

BIN = Path(os.environ["TESSERA_BIN"]).resolve()
TESSERA = BIN / "tessera"
FIXTURES = Path(__file__).resolve().parents[1] / "scene_files/fixtures"
SMALL = ("--size", "64x48")


class ProgramTest(unittest.TestCase):
    """Starts in a folder with quad.obj (2 x 2, facing +Z), flag.gltf, tiles.png and version-1.json."""

    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, Path.cwd())
        os.chdir(scratch.name)
        shutil.copytree(FIXTURES, ".", dirs_exist_ok=True)

    def tessera(self, *arguments: object, status: int = 0, **options: Any) -> subprocess.CompletedProcess:
        done = subprocess.run([TESSERA, *map(str, arguments)], capture_output=True, timeout=120, **options)
        self.assertEqual(done.returncode, status, done.stdout[:2000] + done.stderr)
        return done

    def refused(self, *arguments: object, saying: str, **options: Any) -> None:
        self.assertIn(saying, self.tessera(*arguments, status=2, **options).stderr.decode())


def write(name: str, content: str | dict | list) -> str:
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(content if isinstance(content, str) else json.dumps(content))
    return name


def read_json(name: str) -> Any:
    return json.loads(Path(name).read_text())


def pixels(file: Any) -> np.ndarray:
    with Image.open(file) as image:
        return np.array(image)


def contents(folder: str) -> dict[str, bytes]:
    """Every file under the folder, hidden ones too."""
    return {str(file.relative_to(folder)): file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}
