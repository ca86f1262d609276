import os
import shutil
from pathlib import Path

import pytest

import tessera

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture(scope="session")
def assets() -> Path:
    return ROOT / "assets"


@pytest.fixture(scope="session")
def fixtures() -> Path:
    return ROOT / "tests" / "scene_files" / "fixtures"


@pytest.fixture(scope="session")
def cli() -> Path:
    """The command line, whose bytes the package must give."""
    return Path(os.environ.get("TESSERA_CLI", ROOT / "build" / "bin" / "tessera"))


@pytest.fixture
def demo(assets: Path) -> tessera.Scene:
    scene = tessera.load(assets / "demo.json")
    scene.size = (96, 64)
    return scene


@pytest.fixture
def assets_copy(assets: Path, tmp_path: Path) -> Path:
    return Path(shutil.copytree(assets, tmp_path / "assets"))
