import copy
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest
from shapes import ALL_OUTPUTS, CUBE, assert_same, cube, head_on, moved, square

import tessera


def test_loaded_scenes_need_their_files_no_more(assets_copy: Path, fixtures: Path) -> None:
    files = [*sorted(assets_copy.glob("gallery/*.json")), assets_copy / "demo.json", fixtures / "flag.gltf"]
    scenes = [tessera.load(file) for file in files]
    scenes[-1].time = 0.4
    shutil.rmtree(assets_copy)
    for scene in scenes:
        restored = pickle.loads(pickle.dumps(scene))
        assert_same(
            tessera.render(restored, (48, 32), ALL_OUTPUTS), tessera.render(scene, (48, 32), ALL_OUTPUTS)
        )


def test_a_scene_from_arrays_is_whole() -> None:
    random = np.random.default_rng(3)
    image = random.integers(0, 256, (37, 21, 4), np.uint8)
    scene = tessera.Scene(environment=random.random((16, 32, 3)) * 4, size=(64, 64), bloom=True, ground=True)
    scene.add(
        square(material={"shading": "pbr", "clearcoat": 1, "albedo_map": image, "alpha": "mask"}), scale=3
    )
    scene.add(cube(colors=random.random((8, 3)), normals="flat"), instances=[moved(-2), moved(2)])
    scene.add(
        square(), translate=(0, 2, 1), material={"shading": "toon", "toon_bands": 2, "normal_map": image}
    )
    scene.add(tessera.Model(CUBE * 2, [[0, 7]]))
    scene.add(
        tessera.Light("spot", position=(0, 0, 9), direction=(0, 0, -1), projector=image, shadow={"size": 64})
    )
    scene.probes = [{"position": (0, 0, 2), "size": 8}]
    scene.bake()
    expected = tessera.render(scene, outputs=ALL_OUTPUTS)
    for protocol in (2, pickle.HIGHEST_PROTOCOL):
        assert_same(
            tessera.render(pickle.loads(pickle.dumps(scene, protocol)), outputs=ALL_OUTPUTS), expected
        )
    assert_same(pickle.loads(pickle.dumps(expected)), expected)


def test_references_into_a_scene_survive() -> None:
    scene = head_on(height=4)
    tile = scene.add(square(), scale=0.5)
    scene, tile = pickle.loads(pickle.dumps((scene, tile)))
    tile.update(translate=(1, 1, 0), rotate=(0, 0, 90))
    assert (
        tessera.render(scene, outputs="ids").ids.nonzero()[0].tolist()
        == [2] * 4 + [3] * 4 + [4] * 4 + [5] * 4
    )


def test_what_is_shared_is_pickled_once() -> None:
    texture = tessera.Texture(np.zeros((256, 256, 3), np.uint8))
    model = tessera.Model(np.zeros((20_000, 3)))
    scenes = [tessera.Scene([tessera.Object(model, material={"albedo_map": texture})]) for _ in range(10)]
    pickled = pickle.dumps(scenes)
    assert len(pickled) < 1.1 * (256 * 256 * 4 + 20_000 * 16)
    first, second, *_ = pickle.loads(pickled)
    assert first.objects[0].model is second.objects[0].model
    assert pickle.loads(pickle.dumps(texture)).size == (256, 256)


def test_a_deep_copy_is_independent_and_shares_its_models(demo: tessera.Scene) -> None:
    before = tessera.render(demo)
    other = copy.deepcopy(demo)
    assert other.objects[0].model is demo.objects[0].model
    assert_same(tessera.render(other), before)
    other.objects[0].material.albedo = "red"
    other.lights[0].intensity = 0
    other.camera.fov_y = 80
    assert_same(tessera.render(demo), before)


def test_a_state_that_is_cut_short_is_refused() -> None:
    content, assets = cube().__getstate__()
    for length in range(0, len(content), 7):
        with pytest.raises(ValueError, match="pickle is damaged"):
            tessera.Model.__new__(tessera.Model).__setstate__((content[:length], assets))
