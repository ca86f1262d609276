import io
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from shapes import ALL_OUTPUTS, assert_same

import tessera

TRIANGLE_OBJ = b"mtllib paint.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
TRIANGLE_STL = b"""solid
facet normal 0 0 0
outer loop
vertex 0 0 0
vertex 1 0 0
vertex 0 0 2
endloop
endfacet
endsolid
"""
TRIANGLE_COLLADA = b"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="9">0 0 0 1 0 0 0 1 0</float_array><technique_common>
<accessor source="#a" count="3" stride="3">
<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
</accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node><instance_geometry url="#g"/></node></visual_scene>
</library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>
"""


@pytest.mark.parametrize(
    "name",
    ["demo.json", "meshes/knot.ply", "gallery/probes.json", "gallery/baked-ao.json", "gallery/sky.json"],
)
def test_every_output_has_the_command_lines_bytes(name: str, assets: Path, cli: Path, tmp_path: Path) -> None:
    options = [
        f"--{'output' if output == 'color' else output}={tmp_path / output}.npy" for output in ALL_OUTPUTS
    ]
    subprocess.run([cli, "render", assets / name, "--size", "101x67", *options], check=True)
    frame = tessera.render(tessera.load(assets / name), size=(101, 67), outputs=ALL_OUTPUTS)
    assert frame.ids.any()
    for output in ALL_OUTPUTS:
        np.testing.assert_array_equal(
            getattr(frame, output), np.load(tmp_path / f"{output}.npy"), strict=True
        )


def test_a_saved_frame_is_the_command_lines_file(fixtures: Path, cli: Path, tmp_path: Path) -> None:
    options = ["--size", "80x60", "--time", "0.4", "--samples", "8", "-o", tmp_path / "cli.png"]
    subprocess.run([cli, "render", fixtures / "flag.gltf", *options], check=True)
    tessera.render(tessera.load(fixtures / "flag.gltf"), (80, 60), time=0.4, samples=8).save(
        tmp_path / "own.png"
    )
    np.testing.assert_array_equal(Image.open(tmp_path / "own.png"), Image.open(tmp_path / "cli.png"))


def test_bytes_give_the_picture_of_their_file(tmp_path: Path) -> None:
    (tmp_path / "part.stl").write_bytes(TRIANGLE_STL)
    expected = tessera.render(tessera.load(tmp_path / "part.stl"), (40, 40))
    for source in (TRIANGLE_STL, bytearray(TRIANGLE_STL), memoryview(TRIANGLE_STL), io.BytesIO(TRIANGLE_STL)):
        scene = tessera.load(source)
        assert scene.up == "z"
        assert_same(tessera.render(scene, (40, 40)), expected)


def test_bytes_find_their_files_in_memory_alone(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    paint = b"newmtl red\nKd 1 0 0\n"
    (tmp_path / "paint.mtl").write_bytes(paint)
    monkeypatch.chdir(tmp_path)
    with pytest.warns(tessera.SceneWarning, match="paint.mtl"):
        tessera.load(TRIANGLE_OBJ)
    with pytest.raises(tessera.FileError, match=r"paint\.mtl"):
        tessera.load(TRIANGLE_OBJ, strict=True)

    files = {"paint.mtl": paint, "a.obj": TRIANGLE_OBJ}
    for scene in (
        tessera.load(TRIANGLE_OBJ, files=files),
        tessera.load(b'{"objects": [{"model": "a.obj"}]}', name="scene.json", files=files),
    ):
        frame = tessera.render(scene, (32, 32), ("albedo", "ids"))
        assert {tuple(pixel) for pixel in frame.albedo[frame.ids == 1]} == {(1, 0, 0)}


def test_the_helper_program_reads_further_formats(cli: Path, tmp_path: Path) -> None:
    (tmp_path / "tile.dae").write_bytes(TRIANGLE_COLLADA)
    subprocess.run([cli, "render", "tile.dae", "--size", "32x32", "-o", "tile.npy"], cwd=tmp_path, check=True)
    for source in (tmp_path / "tile.dae", TRIANGLE_COLLADA):
        frame = tessera.render(tessera.load(source), (32, 32), ("color", "ids"))
        assert frame.ids.any()
        np.testing.assert_array_equal(frame.color, np.load(tmp_path / "tile.npy"))


def test_a_model_is_turned_upright() -> None:
    for part in (tessera.load_model(TRIANGLE_STL, up="z"), {"model": TRIANGLE_STL, "up": "z"}):
        np.testing.assert_allclose(tessera.Scene([part]).bounds(), [[0, 0, 0], [1, 2, 0]], atol=1e-6)


def test_bad_files_raise(tmp_path: Path) -> None:
    with pytest.raises(FileNotFoundError):
        tessera.load(tmp_path / "none.glb")
    (tmp_path / "cut.glb").write_bytes(b"glTF\2\0\0\0\xff")
    with pytest.raises(tessera.FileError, match=r"cut\.glb"):
        tessera.load(tmp_path / "cut.glb")
    for source in (b"", tmp_path):
        with pytest.raises(OSError, match=r"."):
            tessera.load(source)
    for source in (None, 3, io.StringIO("v 0 0 0")):
        with pytest.raises(TypeError):
            tessera.load(source)


def test_a_changed_scene_can_be_saved(demo: tessera.Scene, assets: Path, tmp_path: Path) -> None:
    demo.objects[3].update(rotate=(0, 40, 0), material={"albedo_map": assets / "textures/wood.jpg"})
    demo.update(environment=tessera.Texture(assets / "textures/dusk.hdr"), shading="pbr")
    demo.background = None
    demo.save(tmp_path / "saved.json")
    assert_same(tessera.render(tessera.load(tmp_path / "saved.json")), tessera.render(demo))


def test_a_deformed_model_is_not_saved_as_its_file(fixtures: Path, tmp_path: Path) -> None:
    model = tessera.load_model(fixtures / "quad.obj")
    with pytest.raises(tessera.FileError, match="did not come from a file"):
        tessera.Scene([model.with_vertices(model.meshes()[0][0] * 2)]).save(tmp_path / "saved.json")


def test_an_open_file_goes_by_its_name(tmp_path: Path) -> None:
    (tmp_path / "part.json").write_text('{"objects": [{"model": "a.stl"}], "samples": 8}')
    with (tmp_path / "part.json").open("rb") as file:
        with pytest.raises(ValueError, match=r"part\.json is a scene file"):
            tessera.load_model(file)
        assert tessera.load(file, files={"a.stl": TRIANGLE_STL}).samples == 8
