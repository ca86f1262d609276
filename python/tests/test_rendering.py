import io
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from PIL import Image
from shapes import ALL_OUTPUTS, assert_same, cube, head_on, moved

import tessera

CAMERAS = [tessera.Camera(azimuth=degrees) for degrees in (0, 100, 200)]


def test_a_frame_is_drawn_into_again(demo: tessera.Scene) -> None:
    frame = tessera.render(demo, (40, 30), ALL_OUTPUTS)
    arrays = {output: frame[output] for output in ALL_OUTPUTS}
    again = tessera.render(demo, out=frame, camera=CAMERAS[1])
    assert_same(again, tessera.render(demo, (40, 30), ALL_OUTPUTS, camera=CAMERAS[1]))
    assert all(np.shares_memory(again[output], arrays[output]) for output in ALL_OUTPUTS)


def test_frames_do_not_share_memory_and_keys_do_not_stick(demo: tessera.Scene) -> None:
    first = tessera.render(demo)
    kept = first.color.copy()
    assert (tessera.render(demo, exposure=2, camera={"fov_y": 60}).color != kept).any()
    np.testing.assert_array_equal(first.color, kept)
    np.testing.assert_array_equal(tessera.render(demo).color, kept)


def test_any_layout_of_the_callers_arrays_is_filled(demo: tessera.Scene) -> None:
    expected = tessera.render(demo, (40, 30), ALL_OUTPUTS)
    sheet = np.zeros((30, 80), np.float32)
    out = {
        "color": np.zeros((3, 30, 40), np.uint8).transpose(1, 2, 0),
        "depth": sheet[::-1, 40:],
        "normals": np.zeros((30, 40, 3), np.float32),
        "ids": np.zeros((30, 40), np.uint32),
    }
    tessera.render(demo, out=out)
    np.testing.assert_array_equal(out["color"], expected.rgb)
    for output in ("depth", "normals", "ids"):
        np.testing.assert_array_equal(out[output], expected[output])
    assert not sheet[:, :40].any()


@pytest.mark.parametrize(
    ("options", "error", "words"),
    [
        ({"size": (0, 4)}, ValueError, "size"),
        ({"size": (10**6, 10**6)}, ValueError, "size"),
        ({"size": (4.5, 4)}, TypeError, "size"),
        ({"size": (4, 4, 4)}, ValueError, "size"),
        ({"outputs": "colour"}, ValueError, "choose from color"),
        ({"outputs": ()}, ValueError, "at least one"),
        ({"out": np.zeros((4, 4, 4), np.uint8)}, TypeError, "mapping"),
        ({"out": {"depth": np.zeros((4, 4))}}, TypeError, "float32"),
        ({"out": {"depth": [[0.0]]}}, TypeError, "NumPy"),
        ({"out": {"depth": np.zeros((4, 4), np.float32)}, "size": (8, 2)}, ValueError, r"\(2, 8\)"),
        ({"out": {"depth": np.zeros((4, 4), np.float32)}, "outputs": "ids"}, ValueError, "not among"),
        ({"out": {"ids": np.broadcast_to(np.uint32(0), (4, 4))}}, ValueError, "read-only"),
        ({"camera": 3}, TypeError, "Camera"),
        ({"camera": {"near": 2, "far": 1}}, ValueError, "far"),
        ({"sample": 1}, ValueError, 'did you mean "samples"'),
    ],
)
def test_bad_arguments_raise(options: dict[str, Any], error: type[Exception], words: str) -> None:
    with pytest.raises(error, match=words):
        tessera.render(head_on(cube()), **options)


def test_an_output_that_was_not_asked_for_says_so() -> None:
    frame = tessera.render(head_on(cube()), 8)
    assert (frame.shape, "color" in frame, "depth" in frame) == ((8, 8), True, False)
    with pytest.raises(AttributeError, match=r"outputs=\('color', 'depth'\)"):
        _ = frame.depth


def assert_view(
    batch: tessera.Frame, index: int | tuple[int, int], scene: tessera.Scene, **keys: Any
) -> None:
    single = tessera.render(scene, outputs=batch.outputs, **keys)
    for output in batch.outputs:
        np.testing.assert_array_equal(batch[output][index], single[output], strict=True)


def test_many_cameras(demo: tessera.Scene) -> None:
    batch = tessera.render_batch(demo, outputs=ALL_OUTPUTS, cameras=CAMERAS)
    assert batch.color.shape == (3, 64, 96, 4)
    for index, camera in enumerate(CAMERAS):
        assert_view(batch, index, demo, camera=camera)
    color, *_ = tessera.render_batch(demo, outputs=("color", "ids"), cameras=[{"azimuth": 100}])
    np.testing.assert_array_equal(color[0], batch.color[1])
    assert tessera.render_batch(demo, cameras=[]).color.shape == (0, 64, 96, 4)


def test_many_scenes_with_all_cameras_or_one_each(demo: tessera.Scene) -> None:
    scenes = [demo, tessera.Scene([cube()], size=demo.size), head_on(cube())]
    with pytest.raises(ValueError, match="different sizes"):
        tessera.render_batch(scenes)
    own = tessera.render_batch(scenes, (32, 24))
    crossed = tessera.render_batch(scenes, (32, 24), cameras=CAMERAS[:2])
    paired = tessera.render_batch(scenes, (32, 24), cameras=CAMERAS, paired=True)
    assert crossed.color.shape == (3, 2, 24, 32, 4)
    for index, scene in enumerate(scenes):
        assert_view(own, index, scene, size=(32, 24))
        assert_view(crossed, (index, 1), scene, size=(32, 24), camera=CAMERAS[1])
        assert_view(paired, index, scene, size=(32, 24), camera=CAMERAS[index])


def test_poses_move_objects_instances_and_nodes() -> None:
    scene = head_on(height=12, size=32)
    box, boxes = scene.add(cube()), scene.add(cube())
    arm = scene.add(tessera.Model.from_nodes([("hand", None, np.eye(4), cube())]))
    places = np.array(
        [[moved(*place) for place in world] for world in np.random.default_rng(2).uniform(-4, 4, (5, 4, 3))]
    )
    poses = {box: places[:, 0], boxes: places[:, 1:3], (arm, "hand"): places[:, 3]}
    batch = tessera.render_batch(scene, outputs=("ids", "depth"), poses=poses)
    for index, world in enumerate(places):
        box.matrix, boxes.instances = world[0], world[1:3]
        arm.pose_node("hand", matrix=world[3])
        assert_view(batch, index, scene)

    for bad, words in [
        ({box: places[:2, 0], arm: places[:, 0]}, "same length"),
        ({tessera.Object(cube()): places[:, 0]}, "not in the scene"),
        ({box: np.eye(4)}, "shape"),
        ({(arm, "foot"): places[:, 0]}, "foot"),
    ]:
        with pytest.raises(ValueError, match=words):
            tessera.render_batch(scene, poses=bad)


@pytest.mark.filterwarnings("ignore:nothing was drawn")
def test_a_notebook_shows_frames_batches_and_scenes(demo: tessera.Scene) -> None:
    def shown(value: Any) -> Any:
        return np.asarray(Image.open(io.BytesIO(value._repr_png_())).convert("RGBA"))

    np.testing.assert_array_equal(shown(demo), tessera.render(demo))
    assert tessera.Scene()._repr_png_() is None
    batch = tessera.render_batch(demo, cameras=CAMERAS)
    np.testing.assert_array_equal(shown(batch)[64:, :96], batch.color[2])
    for output in ALL_OUTPUTS:
        assert shown(tessera.render(demo, outputs=output))[..., :3].std() > 5
        assert not shown(tessera.render(head_on(), outputs=output))[..., :3].any()


def test_stored_images_catch_a_change(
    demo: tessera.Scene, tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    stored = tmp_path / "golden" / "demo.png"
    frame = tessera.render(demo)
    monkeypatch.delenv("TESSERA_UPDATE", raising=False)
    with pytest.raises(AssertionError, match="TESSERA_UPDATE"):
        tessera.testing.assert_matches(frame, stored)
    with monkeypatch.context() as updating:
        updating.setenv("TESSERA_UPDATE", "1")
        tessera.testing.assert_matches(frame, stored)

    changed = frame.rgb.copy()
    changed[5, 5, 0] ^= 2
    with pytest.raises(AssertionError, match="demo"):
        tessera.testing.assert_matches(changed, stored)
    assert sorted(file.name for file in stored.parent.iterdir()) == [
        "demo.actual.png",
        "demo.diff.png",
        "demo.png",
    ]
    tessera.testing.assert_matches(changed, stored, max_difference=2)
    assert [file.name for file in stored.parent.iterdir()] == ["demo.png"]
