"""A render warns as the command line does."""

import subprocess
import warnings
from pathlib import Path
from typing import Any

import pytest
from shapes import cube, head_on, square

import tessera

pytestmark = pytest.mark.filterwarnings("error")

AWAY = tessera.Camera(position=(0, 0, 5), target=(0, 0, 9))


@pytest.mark.parametrize(
    "keys",
    [
        {"camera": AWAY},
        {"camera": {"position": (0, 0, 9), "far": 1}},
        {"lights": [], "background": 0},
        {"time": 2},
        {"ssao": True, "ambient": 0},
    ],
)
def test_the_words_are_the_command_lines(
    keys: dict[str, Any], assets: Path, cli: Path, tmp_path: Path
) -> None:
    scene = tessera.Scene([assets / "meshes/block.ply"], size=32, **keys)
    with pytest.warns(tessera.SceneWarning) as caught:
        tessera.render(scene)
    scene.save(tmp_path / "a.json")
    command = [cli, "render", "a.json", "-o", "a.png"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    assert len(caught) == len(printed.splitlines()) == 1
    assert str(caught[0].message) in printed


def test_a_setting_is_checked_when_it_is_given(assets: Path) -> None:
    scene = tessera.Scene([cube()], size=16)
    tessera.render(scene)
    with pytest.warns(tessera.SceneWarning, match='lights nothing.* shading="pbr"'):
        tessera.render(scene, environment=assets / "textures/dusk.hdr")
    scene.time = 1
    tessera.render(scene, outputs="depth")
    with pytest.warns(tessera.SceneWarning, match="time has no effect"):
        tessera.render(scene)
    tessera.render(scene)


def test_a_batch_names_its_first_empty_view(assets: Path) -> None:
    scene = tessera.Scene([cube()], size=16, shading="pbr", environment=assets / "textures/dusk.hdr")
    with pytest.warns(tessera.SceneWarning, match="in view 1: the camera looks away"):
        tessera.render_batch(scene, outputs=("color", "depth"), cameras=[tessera.Camera(), AWAY, AWAY])


def test_a_wall_that_fills_the_picture_is_no_fault() -> None:
    frame = tessera.render(head_on(square()), outputs=("color", "depth", "ids"))
    assert frame.ids.all()


def test_a_loop_stops_paying_for_checks() -> None:
    scene = tessera.Scene([cube()], size=8)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for _ in range(40):
            tessera.render(scene, camera=AWAY, time=1)
    assert len(caught) == 2 * 16


def test_a_warning_points_at_the_callers_line() -> None:
    obj = b"mtllib none.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
    for load in (tessera.load, tessera.load_model, tessera.Object):
        with pytest.warns(tessera.SceneWarning, match="none.mtl") as caught:
            load(obj)
        assert caught[0].filename == __file__
