"""Building and changing scenes."""

import ast
import io
import json
import re
from collections.abc import Callable
from pathlib import Path
from types import MappingProxyType
from typing import Any

import numpy as np
import pytest
from PIL import Image
from shapes import CUBE, CUBE_QUADS, SQUARE, SQUARE_FACES, assert_same, cube, head_on, moved, square

import tessera

CHECKER = np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [128, 128, 128]]], np.uint8)
NEAREST = {"magnify": "nearest"}
PLAIN_PBR = {"shading": "pbr", "tone_mapping": "none"}


def test_keywords_build_the_scene_that_a_file_does(assets: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(assets / "gallery")
    for name in ("projector", "toon-face", "box-reflections", "falloffs", "ground"):
        scene = tessera.Scene(**json.loads(re.sub(r"//.*", "", Path(f"{name}.json").read_text())))
        assert_same(tessera.render(scene, (64, 48)), tessera.render(tessera.load(f"{name}.json"), (64, 48)))


def test_every_key_that_is_read_can_be_assigned_again(assets: Path) -> None:
    for name in ("demo", "gallery/projector", "gallery/toon-face", "gallery/box-reflections", "gallery/sky"):
        scene = tessera.load(assets / f"{name}.json")
        before = tessera.render(scene, (48, 32))
        parts = [scene, *(scene.lights or []), *scene.objects, *(each.material for each in scene.objects)]
        for part in parts:
            for key in set(keys_of(type(part))) - {"rotate", "scale"}:
                if (value := getattr(part, key)) is not None:
                    setattr(part, key, value)
        assert_same(tessera.render(scene, (48, 32)), before)


def keys_of(kind: type) -> list[str]:
    return [name for name, member in vars(kind).items() if isinstance(member, property)]


@pytest.mark.parametrize(
    "value",
    [tessera.Scene(), tessera.Object(cube()), tessera.Camera(), tessera.Light("spot"), tessera.Material()],
)
def test_the_stub_gives_each_attribute_its_real_type(value: object) -> None:
    stub = ast.parse(Path(tessera.__file__).with_name("_core.pyi").read_text())
    body = next(node.body for node in stub.body if getattr(node, "name", "") == type(value).__name__)
    getters = {
        node.name: ast.unparse(node.returns)
        for node in body
        if isinstance(node, ast.FunctionDef) and "property" in map(ast.unparse, node.decorator_list)
    }
    assert set(getters) == set(keys_of(type(value)))
    for key, declared in getters.items():
        actual = getattr(value, key)
        assert declared == "Any" or ("None" if actual is None else type(actual).__name__) in declared, key


def test_an_opencv_camera_projects_as_opencv_does() -> None:
    intrinsics = np.array([[90, 0, 30.5], [0, 110, 22.0], [0, 0, 1]])
    angle = 0.3
    world_to_camera = moved(0.2, -0.1, 6)
    world_to_camera[:3, :3] = [
        [np.cos(angle), 0, np.sin(angle)],
        [0, 1, 0],
        [-np.sin(angle), 0, np.cos(angle)],
    ]
    camera = tessera.Camera(intrinsics=intrinsics, opencv_world_to_camera=world_to_camera)
    np.testing.assert_allclose(camera.opencv_world_to_camera, world_to_camera, atol=1e-6)

    depth = tessera.render(tessera.Scene([square()], camera=camera), (64, 48), "depth").depth
    rows, columns = np.nonzero(depth)
    in_camera = (
        np.linalg.inv(intrinsics) @ np.stack([columns, rows, np.ones_like(rows)]) * depth[rows, columns]
    )
    in_world = np.linalg.inv(world_to_camera) @ np.vstack([in_camera, np.ones_like(rows)])
    np.testing.assert_allclose(in_world[2], 0, atol=1e-4)
    np.testing.assert_allclose(abs(in_world[:2]).max(axis=1), 1, atol=0.03)


@pytest.mark.parametrize("wrap", [lambda pixels: pixels, tessera.Texture, Image.fromarray])
def test_a_texture_shows_its_top_row_at_the_top(wrap: Callable[[Any], Any]) -> None:
    model = square(material={"albedo_map": {"file": wrap(CHECKER), "sampler": NEAREST}})
    np.testing.assert_array_equal(tessera.render(head_on(model)).rgb[4::8, 4::8], CHECKER)


def test_bytes_are_srgb_as_colour_and_linear_as_data() -> None:
    tilted = tessera.Texture(np.full((2, 2, 3), (218, 128, 218), np.uint8))
    scene = head_on(square(material={"albedo_map": tilted, "normal_map": tilted}), shading="blinn-phong")
    frame = tessera.render(scene, outputs=("albedo", "normals"))
    np.testing.assert_allclose(frame.albedo[8, 8], (0.701, 0.216, 0.701), atol=2e-3)
    np.testing.assert_allclose(frame.normals[8, 8], (0.707, 0, 0.707), atol=1e-2)


def test_vertex_colours_are_srgb_bytes_or_linear_floats() -> None:
    for colors in (np.full((4, 3), 188, np.uint8), [[188] * 3] * 4, np.full((4, 3), 0.503)):
        assert tuple(tessera.render(head_on(square(colors=colors))).color[8, 8]) == (188, 188, 188, 255)


def test_an_array_lights_the_scene_as_an_environment() -> None:
    scene = tessera.Scene([cube()], environment=np.full((8, 16, 3), (0.503, 0, 0)), size=16, **PLAIN_PBR)
    np.testing.assert_allclose(tessera.render(scene).color[0, 0], (188, 0, 0, 255), atol=1)
    scene.environment = [np.full((4, 4, 3), (0, 255, 0), np.uint8)] * 6
    assert tuple(tessera.render(scene).color[0, 0]) == (0, 255, 0, 255)


def test_a_box_keeps_its_edges_unless_it_is_smoothed() -> None:
    def is_flat(model: tessera.Model) -> bool:
        return np.allclose(tessera.render(head_on(model), outputs="normals").normals, (0, 0, 1))

    assert is_flat(cube())
    assert is_flat(cube(normals="flat"))
    assert not is_flat(cube(normals="smooth"))


def test_vertices_can_move() -> None:
    slope = SQUARE + SQUARE[:, :1] * (0, 0, 1)
    for model in (square(), square(normals=[[0, 0, 1]] * 4)):
        frame = tessera.render(head_on(model.with_vertices(slope)), outputs=("depth", "normals"))
        np.testing.assert_allclose(frame.depth[8], 5 - (np.arange(16) - 7.5) / 8, atol=1e-5)
        np.testing.assert_allclose(frame.normals[8, 8], (-(0.5**0.5), 0, 0.5**0.5), atol=1e-5)
        np.testing.assert_array_equal(model.meshes()[0][0], SQUARE)


def test_survey_coordinates_keep_their_precision() -> None:
    far = CUBE * 0.1 + (5e6, 3e5, 0)
    expected = tessera.render(tessera.Scene([tessera.Model(CUBE * 0.1, CUBE_QUADS)]), (32, 32), "depth").depth
    model = tessera.Model(far, CUBE_QUADS, normals="flat")
    in_a_node = tessera.Model.from_nodes([("site", None, np.eye(4), model)])
    for each in (model, in_a_node, cube(normals="flat").with_vertices(far)):
        scene = tessera.Scene([each])
        np.testing.assert_allclose(scene.bounds(), far[[0, 7]], rtol=0, atol=1e-6)
        np.testing.assert_allclose(tessera.render(scene, (32, 32), "depth").depth, expected, atol=1e-4)


def test_a_models_material_takes_the_shading_and_blending_that_its_keys_need() -> None:
    def picture(**material: Any) -> tessera.Frame:
        return tessera.render(tessera.Scene([cube(material=material)]), (16, 16))

    assert_same(picture(metallic=1), picture(metallic=1, shading="pbr"))
    assert_same(picture(opacity=0.5), picture(opacity=0.5, alpha="blend"))
    assert_same(picture(opacity=0.5, alpha="opaque"), picture())


def test_points_lines_and_nothing() -> None:
    counts = tessera.Scene(
        [tessera.Model(CUBE), tessera.Model(CUBE, [[0, 1]]), tessera.Model(CUBE, np.zeros((0, 3), int))]
    ).counts()
    assert (counts["points"], counts["lines"], counts["triangles"]) == (8, 1, 0)
    assert tessera.Scene().bounds() is None
    with pytest.warns(tessera.SceneWarning, match="hidden or empty"):
        assert not tessera.render(tessera.Scene([tessera.Model(np.zeros((0, 3)))]), (4, 4), "ids").ids.any()


def test_changes_reach_the_scene() -> None:
    scene = head_on(height=4, shading="blinn-phong", ambient=0)
    tile = scene.add(square(), material={"albedo": 1})
    light = scene.add(tessera.Light("directional", direction=(0, 0, -1)))
    assert tuple(tessera.render(scene).rgb[8, 8]) == (255, 255, 255)
    light.intensity = 0.503
    tile.material.albedo = "red"
    tile.translate = (1, 1, 1)
    scene.camera.position = (0, 0, 9)
    frame = tessera.render(scene, outputs=("color", "depth"))
    assert tuple(frame.rgb[2, 13]) == (188, 0, 0)
    assert (frame.depth[2, 13], frame.depth[9, 6]) == (8, 0)
    scene.objects.remove(tile)
    with pytest.warns(tessera.SceneWarning, match="nothing was drawn"):
        assert not tessera.render(scene).rgb.any()


def test_a_pose_does_not_depend_on_those_before_it() -> None:
    turned = tessera.Object(cube(), scale=(1, 2, 3), translate=(4, 5, 6))
    for degrees in np.random.default_rng(1).uniform(-180, 180, (50, 3)):
        turned.rotate = degrees
    fresh = tessera.Object(cube(), scale=(1, 2, 3), translate=(4, 5, 6), rotate=degrees)
    np.testing.assert_array_equal(turned.matrix, fresh.matrix)
    for matrix in (fresh.matrix, tessera.Object(cube(), rotate=(20, 90, 50)).matrix):
        read = tessera.Object(cube(), matrix=matrix)
        again = tessera.Object(cube(), scale=read.scale, rotate=read.rotate, translate=read.translate)
        np.testing.assert_allclose(again.matrix, matrix, atol=1e-5)


def test_instances_keep_their_ids_when_they_move() -> None:
    tiles = tessera.Object(
        square(), instances=[{"id": 7}, {"id": 9, "material": tessera.Material(albedo="blue")}]
    )
    tiles.instance_matrices = [moved(-1, 1), moved(1, -1)]
    scene = head_on(tiles, height=4)
    frame = tessera.render(scene, outputs=("color", "ids"))
    np.testing.assert_array_equal(frame.ids[4::8, 4::8], [[7, 0], [0, 9]])
    assert tuple(frame.rgb[12, 12]) == (0, 0, 255)
    assert [(row["id"], row["object"], row["instance"]) for row in scene.id_table()] == [
        (7, tiles, 0),
        (9, tiles, 1),
    ]
    tiles.instances = np.stack([moved(1, 1)])
    np.testing.assert_array_equal(tessera.render(scene, outputs="ids").ids[4::8, 4::8], [[0, 1], [0, 0]])


def test_a_node_carries_those_below_it() -> None:
    arm = tessera.Model.from_nodes([("shoulder", None, moved(z=9), None), ("hand", 0, moved(x=3), cube())])
    scene = tessera.Scene([arm])
    np.testing.assert_allclose(scene.bounds().mean(axis=0), (3, 0, 9))
    scene.objects[0].pose_node("shoulder", rotate=(0, 0, 90))
    np.testing.assert_allclose(scene.bounds().mean(axis=0), (0, 3, 9), atol=1e-5)
    scene.objects[0].pose_node("hand", matrix=moved(x=5))
    np.testing.assert_allclose(scene.bounds().mean(axis=0), (0, 5, 9), atol=1e-5)
    scene.objects[0].nodes = None
    np.testing.assert_allclose(scene.bounds().mean(axis=0), (3, 0, 9))


def test_a_node_shows_a_whole_model_as_it_stands(assets: Path, fixtures: Path) -> None:
    turned = tessera.load_model(assets / "meshes/vase.ply", up="z")
    two_colours = tessera.Model.from_nodes(
        [("link", None, moved(x=-2), cube(material={"albedo": "red"})), ("top", 0, moved(y=3), cube())]
    )
    for model in (turned, two_colours, fixtures / "flag.gltf"):
        robot = tessera.Object(
            tessera.Model.from_nodes([("base", None, np.eye(4), square()), ("link", 0, np.eye(4), model)])
        )
        robot.pose_node("link", translate=(2, 0, 1))
        apart = head_on(square(), tessera.Object(model, translate=(2, 0, 1)), height=10, size=48)
        outputs = ("color", "triangles")
        assert_same(
            tessera.render(apart, outputs=outputs, objects=[robot]), tessera.render(apart, outputs=outputs)
        )


def test_a_skin_follows_the_node_that_shows_it() -> None:
    # One triangle, all of whose corners follow a joint that stands 2 above the origin.
    data = SQUARE[:3].astype("<f4").tobytes() + bytes(12) + np.tile([1, 0, 0, 0], 3).astype("<f4").tobytes()
    arrays = [(0, 36, 5126, "VEC3"), (36, 12, 5121, "VEC4"), (48, 48, 5126, "VEC4")]
    gltf = {
        "asset": {"version": "2.0"},
        "buffers": [{"uri": "a.bin", "byteLength": len(data)}],
        "bufferViews": [{"buffer": 0, "byteOffset": at, "byteLength": size} for at, size, *_ in arrays],
        "accessors": [
            {"bufferView": view, "componentType": number, "type": kind, "count": 3}
            for view, (*_, number, kind) in enumerate(arrays)
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}]}],
        "nodes": [{"mesh": 0, "skin": 0}, {"translation": [0, 2, 0]}],
        "skins": [{"joints": [1]}],
        "scenes": [{"nodes": [0, 1]}],
    }
    model = tessera.load_model(json.dumps(gltf).encode(), files={"a.bin": data})
    pair = tessera.Model.from_nodes([("a", None, moved(x=-5), model), ("b", None, moved(x=7), model)])
    np.testing.assert_allclose(tessera.Scene([pair]).bounds(), [[-6, 1, 0], [8, 3, 0]])


def test_a_bright_colour_is_not_read_again_as_bytes() -> None:
    light = tessera.Light("point", color=(20.0, 20.0, 20.0))
    light.color = light.color
    assert light.color == (20, 20, 20)
    tiles = tessera.Object(square(), instances=[{"material": tessera.Material(albedo=(2.0, 2.0, 2.0))}])
    tiles.instances = tiles.instances
    assert tiles.instances[0]["material"]["albedo"] == (2, 2, 2)
    assert tessera.Material(albedo=(255, 0, 0)).albedo == (1, 0, 0)


def test_any_mapping_gives_keys() -> None:
    box = tessera.Object(cube(), material=MappingProxyType({"roughness": 0.5}))
    scene = tessera.Scene(
        [MappingProxyType({"model": cube()})],
        lights=[MappingProxyType({"type": "spot"})],
        camera=MappingProxyType({"fov_y": 30}),
    )
    scene.update(camera=MappingProxyType({"near": 2}))
    assert (box.material.roughness, scene.lights[0].type) == (0.5, "spot")
    assert (scene.camera.fov_y, scene.camera.near) == (30, 2)


def test_none_gives_a_key_its_default(fixtures: Path) -> None:
    camera = tessera.Camera(fov_y=None, ortho_height=3, intrinsics=None, opencv_world_to_camera=None, far=9)
    assert repr(camera) == "Camera(ortho_height=3, far=9)"
    camera.ortho_height = None
    assert (camera.fov_y, camera.far) == (40, 9)
    light = tessera.Light("point", intensity=None, inverse_square={})
    light.inverse_square = None
    assert repr(light) == repr(tessera.Light("point"))

    flag = tessera.Object(fixtures / "flag.gltf", matrix=None, translate=(1, 2, 3), rotate=(9, 9, 9), clip=1)
    flag.instance_matrices = [np.eye(4)]
    flag.rotate = flag.clip = flag.instance_matrices = None
    np.testing.assert_array_equal(flag.matrix, moved(1, 2, 3))
    assert (flag.clip, flag.instances) == (None, None)


def test_a_map_that_is_taken_away_reads_back_as_false() -> None:
    material = tessera.Material(albedo_map=False, toon_ramp=False)
    assert material.albedo_map is False
    assert material.normal_map is None
    assert repr(material) == "Material(albedo_map=False, toon_ramp=False)"


def test_a_camera_may_pass_through_its_old_target() -> None:
    camera = tessera.Camera(position=(0, 0, 0), target=(0, 0, 1), near=1, far=2)
    camera.position = np.array([[0], [0], [1]])
    camera.target = (0, 0, 2)
    camera.near = 3
    camera.far = 4
    assert (camera.position, camera.near) == ((0, 0, 1), 3)


def test_turning_a_mirrored_object_keeps_its_mirror() -> None:
    mirrored = tessera.Object(cube(), matrix=np.diag([1, -2, 1, 1]))
    mirrored.rotate = (0, 30, 0)
    expected = tessera.Object(cube(), scale=(1, -2, 1), rotate=(0, 30, 0))
    np.testing.assert_array_equal(mirrored.matrix, expected.matrix)


def test_a_map_may_be_any_kind_of_image() -> None:
    png = io.BytesIO()
    Image.new("L", (4, 4), 188).save(png, "png")
    deep = np.full((3, 3), 188 * 257, np.uint16)
    arrays = np.full((4, 4), 0.503), np.full((1, 8), 0.503), deep, Image.fromarray(deep)
    for image in (*arrays, png.getvalue(), bytearray(png.getvalue()), io.BytesIO(png.getvalue())):
        assert tuple(tessera.render(head_on(square(material={"albedo_map": image}))).rgb[8, 8]) == (188,) * 3
    sky = tessera.Scene(
        [cube()], environment=np.full((6, 4, 4, 3), (0, 255, 0), np.uint8), size=16, **PLAIN_PBR
    )
    assert tuple(tessera.render(sky).rgb[0, 0]) == (0, 255, 0)


def test_the_alpha_of_vertex_colours_blends_unless_it_is_all_zero() -> None:
    for color, red in (((255, 0, 0, 128), 188), ((1, 0, 0, 0.503), 188), ((255, 0, 0, 0), 255)):
        assert tuple(tessera.render(head_on(square(colors=[color] * 4))).rgb[8, 8]) == (red, 0, 0)


def test_assignment_replaces_and_update_merges() -> None:
    light = tessera.Light("spot", shadow={"size": 512})
    light.update(shadow={"pcf": 5})
    assert (light.shadow["size"], light.shadow["pcf"]) == (512, 5)
    light.shadow = {"pcf": 1}
    assert (light.shadow["size"], light.shadow["pcf"]) == (2048, 1)
    light.shadow = None
    assert light.shadow is None


def test_a_refused_update_changes_nothing() -> None:
    scene = tessera.Scene(exposure=1)
    with pytest.raises(ValueError, match="samples"):
        scene.update(exposure=2, lights=[], samples=3)
    assert (scene.exposure, scene.lights, scene.samples) == (1, None, 4)


def test_values_that_are_read_back_cannot_be_changed_in_vain() -> None:
    with pytest.raises(ValueError, match="read-only"):
        tessera.Object(cube()).matrix[0, 3] = 1
    with pytest.raises(TypeError):
        tessera.Light("spot", shadow=True).shadow["size"] = 64


def test_reprs_are_readable(demo: tessera.Scene) -> None:
    assert (
        repr(tessera.Light("hemisphere", sky=(0, 1.5, 0))) == "Light(type='hemisphere', sky=(0.0, 1.5, 0.0))"
    )
    assert repr(tessera.Material(roughness=0.3)) == "Material(roughness=0.3)"
    assert repr(tessera.Scene([cube()])) == (
        "<tessera.Scene 1280x720: 1 object, 12 triangles, automatic lights, automatic camera>"
    )
    assert '"columns", 5 instances' in repr(demo.objects[1])
    assert "column.ply" in repr(demo.objects[1])
    assert repr(tessera.render(demo, outputs=("color", "ids"))) == "<tessera.Frame 96x64: color, ids>"


def endless_list() -> list[Any]:
    values: list[Any] = []
    values.append(values)
    return values


@pytest.mark.parametrize(
    ("make", "error", "words"),
    [
        (
            lambda: tessera.Model(SQUARE[:, :2], SQUARE_FACES),
            ValueError,
            r"vertices .* \(N, 3\), not \(4, 2\)",
        ),
        (lambda: tessera.Model("cube.obj"), TypeError, "vertices"),
        (lambda: tessera.Model([[0, 0, 0], [1]]), ValueError, "vertices"),
        (lambda: tessera.Model(SQUARE, SQUARE_FACES * 1.0), TypeError, "faces .* integers"),
        (lambda: tessera.Model(SQUARE, SQUARE_FACES + 1), ValueError, "index 4"),
        (lambda: tessera.Model(SQUARE, SQUARE_FACES - 1), ValueError, "index -1"),
        (lambda: tessera.Model(SQUARE, SQUARE_FACES + 2**32), ValueError, "index"),
        (lambda: square(colors=[[1.0, 0, 0]]), ValueError, "colors has 1 rows"),
        (lambda: square(normals="round"), ValueError, "normals"),
        (lambda: square().with_vertices(CUBE), ValueError, "4 vertices"),
        (lambda: tessera.Model.from_nodes([("a", 0, np.eye(4), None)]), ValueError, "parent"),
        (lambda: tessera.Texture(np.zeros((0, 4, 3))), ValueError, "0"),
        (lambda: tessera.Texture(np.zeros((4, 4, 5))), ValueError, "shape"),
        (lambda: tessera.Texture(np.full((4, 4), np.nan)), ValueError, "finite"),
        (lambda: tessera.Material(roughnes=1), ValueError, 'did you mean "roughness"'),
        (lambda: tessera.Material(roughness=2), ValueError, "roughness: .* from 0 to 1"),
        (lambda: tessera.Material(roughness=float("nan")), ValueError, "roughness: .* NaN"),
        (lambda: tessera.Material(albedo=object()), TypeError, "albedo"),
        (lambda: tessera.Material(albedo=endless_list()), ValueError, "nested"),
        (lambda: tessera.Material(albedo_map="none.png"), OSError, "none.png"),
        (lambda: tessera.Light("sun"), ValueError, "directional"),
        (lambda: tessera.Light("directional", inner=5), ValueError, "only for spot"),
        (lambda: tessera.Camera(position=(1, 2)), ValueError, "position"),
        (lambda: tessera.Camera(position=(1, 2, 3), target=(1, 2, 3)), ValueError, "differ"),
        (lambda: tessera.Camera(intrinsics=np.ones((3, 3))), ValueError, "camera matrix"),
        (lambda: tessera.Camera(far=np.inf), ValueError, "far: .* infinity"),
        (lambda: tessera.Camera(fov=None), ValueError, 'did you mean "fov_y"'),
        (lambda: setattr(tessera.Camera(), "near", -1), ValueError, "above 0"),
        (lambda: setattr(tessera.Camera(), "far", -1), ValueError, "above 0"),
        (lambda: setattr(tessera.Camera(), "fov_y", 200), ValueError, "179"),
        (lambda: tessera.Scene(camera={1: 2}), TypeError, "strings"),
        (lambda: tessera.Object(cube(), up="z"), ValueError, "rotate"),
        (lambda: tessera.Object(cube()).pose_node("", matrix=np.eye(4), scale=2), ValueError, "not both"),
        (lambda: tessera.Object(42), TypeError, "Model"),
        (lambda: tessera.Object(cube(), matrix=moved(x=1).T), ValueError, "transposed"),
        (lambda: tessera.Object(cube(), instances=np.full((2, 4, 4), np.inf)), ValueError, "finite"),
        (lambda: tessera.Object(cube()).pose_node("arm", scale=2), ValueError, "no node"),
        (lambda: tessera.Scene("model.glb"), TypeError, "list"),
        (lambda: tessera.Scene(lights=[tessera.Camera()]), TypeError, "Light"),
        (lambda: tessera.Scene(size=(10**30, 1)), ValueError, "size"),
        (lambda: setattr(tessera.Scene(), "sample", 1), AttributeError, "sample"),
    ],
)
def test_bad_values_raise_and_name_the_cause(
    make: Callable[[], Any], error: type[Exception], words: str
) -> None:
    with pytest.raises(error, match=words):
        make()


def test_a_stranger_in_a_list_is_found_at_the_render() -> None:
    scene = tessera.Scene()
    scene.objects.append(cube())
    with pytest.raises(TypeError, match=r"scene\.objects: expected a tessera\.Object"):
        tessera.render(scene)
