"""tessera.mujoco against truth: MuJoCo's ray caster, OpenGL's lighting formula and plane geometry."""

import ctypes.util
import multiprocessing
import os
import subprocess
import sys
import threading
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray
from PIL import Image

import tessera

# MuJoCo chooses its OpenGL when it is first imported, and test_mujoco_likeness.py needs one with no display.
os.environ.setdefault("MUJOCO_GL", "egl" if ctypes.util.find_library("EGL") else "disable")
mujoco = pytest.importorskip("mujoco")

from tessera import _mujoco_structs  # noqa: E402
from tessera.mujoco import Renderer  # noqa: E402

MODELS = Path(__file__).parent / "mujoco_models"
FLAG = mujoco.mjtRndFlag
GEOM = int(mujoco.mjtObj.mjOBJ_GEOM)


def load(name: str) -> tuple[Any, Any]:
    model = mujoco.MjModel.from_xml_path(str(MODELS / f"{name}.xml"))
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    return model, data


def from_above(body: str, assets: str = "", camera: str = 'projection="orthographic" fovy="4"') -> Any:
    """64 x 64 pixels of the square from -2 to 2, with no headlight."""
    model = mujoco.MjModel.from_xml_string(f"""
        <mujoco>
          <statistic extent="4"/>
          <visual><headlight active="0"/></visual>
          <asset>{assets}</asset>
          <worldbody><camera pos="0 0 10" {camera}/>{body}</worldbody>
        </mujoco>""")
    return Renderer(model, 64, 64, max_geom=50)


def draw(renderer: Renderer, camera: Any = 0) -> NDArray[Any]:
    data = mujoco.MjData(renderer.model)
    mujoco.mj_forward(renderer.model, data)
    renderer.update_scene(data, camera)
    return renderer.render()


def at(picture: NDArray[Any], x: float, y: float) -> Any:
    return picture[int((2 - y) * 16), int((x + 2) * 16)].tolist()


FLOOR = '<geom type="plane" size="3 3 0.05" rgba="1 1 1 1"/>'
SUN = '<light directional="true" pos="-3 0 3" dir="1 0 -1" diffuse="1 1 1" specular="0 0 0"/>'
SLAB = '<geom type="box" pos="-1 0 1" size="0.25 0.25 0.01" rgba="1 0 0 1"/>'


@pytest.mark.parametrize(("name", "camera"), [("shapes", "close"), ("shapes", -1), ("terrain", -1)])
def test_depth_and_segments_are_those_of_rays(name: str, camera: Any) -> None:
    model, data = load(name)
    height, width = 36, 48
    with Renderer(model, height, width) as renderer:
        renderer.update_scene(data, camera)
        renderer.enable_depth_rendering()
        depth = renderer.render()
        renderer.enable_segmentation_rendering()
        segments = renderer.render()
        eye = mujoco.mjv_averageCamera(*renderer.scene.camera)

    pixel = 2 * eye.frustum_top / eye.frustum_near / height
    right = np.cross(eye.forward, eye.up)
    hit = np.zeros(1, np.int32)
    agreeing = 0
    for y, x in np.ndindex(height, width):
        ray = eye.forward + pixel * ((x + 0.5 - width / 2) * right + (height / 2 - y - 0.5) * eye.up)
        length = np.linalg.norm(ray)
        distance = mujoco.mj_ray(model, data, eye.pos, ray / length, None, 1, -1, hit) / length
        is_hit = 0 <= distance < eye.frustum_far
        expected = ([hit[0], GEOM], distance) if is_hit else ([-1, -1], eye.frustum_far)
        agreeing += segments[y, x].tolist() == expected[0] and abs(depth[y, x] / expected[1] - 1) < 0.01
    assert len(np.unique(segments[..., 0])) > 4
    assert agreeing > 0.985 * height * width


def test_orthographic_depth_is_a_distance() -> None:
    renderer = from_above(FLOOR + SLAB)
    renderer.enable_depth_rendering()
    depth = draw(renderer)
    assert (at(depth, 1, 1), at(depth, -1, 0)) == pytest.approx((10, 8.99), abs=1e-3)


def test_a_camera_with_intrinsics_projects_as_its_matrix_says() -> None:
    lens = 'resolution="64 64" sensorsize="1 1" focalpixel="200 100"'
    renderer = from_above('<geom size="0.4" pos="1 -2 0"/>', camera=lens)
    renderer.enable_segmentation_rendering()
    rows, columns = np.nonzero(draw(renderer)[..., 0] == 0)
    assert (columns.mean() + 0.5, rows.mean() + 0.5) == pytest.approx((32 + 20, 32 + 20), abs=0.2)


def test_a_spot_light_follows_the_formula() -> None:
    spot = """<light pos="0 0 2" dir="0 0 -1" cutoff="40" exponent="3" attenuation="0.5 0.1 0.1"
               diffuse="0.8 0.4 0" ambient="0 0 0.3" specular="0 0 0" castshadow="false"/>"""
    picture = draw(from_above(FLOOR + spot))
    for x in (1 / 32, 21 / 32, 37 / 32):
        distance = np.linalg.norm((x, 1 / 32, 2))
        cosine = 2 / distance
        strength = cosine**3 / (0.5 + 0.1 * distance + 0.1 * distance**2)
        assert at(picture, x, 1 / 32) == pytest.approx(
            255 * strength * np.array([0.8 * cosine, 0.4 * cosine, 0.3]), abs=4
        )
    assert at(picture, 1.8, 1.8) == [0, 0, 0]


def test_a_shadow_falls_where_the_light_is_blocked() -> None:
    renderer = from_above(FLOOR + SUN + SLAB)
    lit = [round(255 * 0.5**0.5)] * 3
    picture = draw(renderer)
    assert [at(picture, x, 0) for x in (-0.4, -0.15, 0.15, 0.4)] == [lit, [0, 0, 0], [0, 0, 0], lit]
    renderer.scene.flags[FLAG.mjRND_SHADOW] = False
    assert at(renderer.render(), 0, 0) == lit


def test_a_close_up_has_sharp_shadows_from_a_wide_scene() -> None:
    # So fine a map of so large a roof is drawn only where the picture reads it.
    roof = """<geom type="box" pos="-12 0 11" size="1 3 0.0001"/>
              <geom type="box" pos="-9.9716 0 11" size="1 3 0.0001"/>"""
    renderer = from_above(FLOOR + SUN.replace('"-3 0 3"', '"-12 0 12"') + roof, camera='fovy="40"')
    renderer.model.cam_pos[0, 2] = 0.5
    # The gap of 0.0284 between the shadows is 5 pixels wide.
    assert (draw(renderer)[40, 28:41, 0] > 90).tolist() == [False] * 4 + [True] * 5 + [False] * 4


def test_a_shadow_that_fills_its_map_ends_with_it() -> None:
    roof = '<geom type="box" pos="0 0 11" size="9 9 0.01"/>'
    sun = '<light directional="true" pos="0 0 12" diffuse="1 1 1" specular="0 0 0"/>'
    renderer = from_above(FLOOR + sun + roof)
    # The map reaches 1 to each side of the light.
    renderer.model.vis.map.shadowclip = 0.25
    expected = np.full((64, 64), True)
    expected[16:48, 16:48] = False
    assert np.array_equal(draw(renderer)[..., 0] > 127, expected)


def test_a_light_with_shadows_misses_see_through_texels(tmp_path: Path) -> None:
    texels = np.full((16, 16, 4), 255, np.uint8)
    texels[:8, :, 3] = 128
    Image.fromarray(texels).save(tmp_path / "half.png")
    assets = f"""<texture name="t" type="2d" file="{tmp_path / "half.png"}" nchannel="4"/>
                 <material name="m" texture="t" emission="0.2"/>"""
    renderer = from_above('<geom type="box" size="1 1 0.1" material="m"/>' + SUN, assets)
    picture = draw(renderer)
    assert (at(picture, 0, 0.5), at(picture, 0, -0.5)) == ([51] * 3, [231] * 3)
    renderer.scene.flags[FLAG.mjRND_SHADOW] = False
    assert at(renderer.render(), 0, 0.5) == [231] * 3


def test_point_lights_shine_as_in_the_installed_version() -> None:
    renderer = from_above(FLOOR + '<light type="point" pos="1 0 1" diffuse="0.8 0 0" specular="0 0 0"/>')
    with pytest.warns(tessera.SceneWarning, match="point and image lights"):
        picture = draw(renderer)
    # With no light left, MuJoCo adds an ambient light of 0.3.
    is_skipped = tuple(map(int, mujoco.mj_versionString().split(".")[:2])) >= (3, 12)
    assert at(picture, 0, 0) == pytest.approx([76.5] * 3 if is_skipped else [204, 0, 0], abs=0.5)


def test_an_infinite_plane_follows_the_camera() -> None:
    renderer = from_above('<geom type="plane" size="0 0 1"/>')
    renderer.model.cam_pos[0, :2] = (5000, -700)
    renderer.enable_depth_rendering()
    assert draw(renderer) == pytest.approx(10, abs=1e-3)


def test_a_mirror_adds_its_share_of_what_it_faces() -> None:
    assets = '<material name="mirror" reflectance="0.5" rgba="0 0 0 1"/>'
    floor = '<geom type="plane" size="3 3 0.1" material="mirror"/>'
    ball = '<geom pos="0 0 1" size="0.3" rgba="1 0.4 0 1"/><geom pos="1 0 -1" size="0.3"/>'
    ball += '<geom type="plane" pos="-1 0 1" size="0.3 0.3 1"/>'
    light = '<light directional="true" ambient="1 1 1" diffuse="0 0 0" specular="0 0 0" castshadow="false"/>'
    renderer = from_above(floor + ball + light, assets)
    renderer.model.cam_pos[0] = (0, -7, 7)
    renderer.model.cam_quat[0] = (np.cos(np.pi / 8), np.sin(np.pi / 8), 0, 0)
    picture = draw(renderer)
    assert at(picture, 0, 0.707) == [255, 102, 0]
    assert at(picture, 0, -0.707) == pytest.approx([128, 51, 0], abs=1)
    # A plane has no underside, and what lies below the mirror has no image.
    assert at(picture, -1, -0.707) == [0, 0, 0] != at(picture, -1, 0.707)
    assert at(picture, 1, 0.707) == at(picture, 1, -0.707) == [0, 0, 0]


def test_changes_to_the_model_show() -> None:
    renderer = from_above(FLOOR + SUN + SLAB)
    model = renderer.model
    assert at(draw(renderer), -1, 0.6) == [180, 180, 180]
    model.geom_size[1, 1] = 1
    model.geom_rgba[1] = (0, 1, 0, 1)
    model.light_diffuse[0] = 0.5
    assert at(draw(renderer), -1, 0.6) == [0, 90, 0]
    model.geom_size[0, :2] = 1
    assert at(draw(renderer), 1.5, 1.5) == [0, 0, 0]


def test_changed_assets_show_after_a_reload() -> None:
    assets = """<texture name="t" type="2d" builtin="flat" rgb1="1 0 0" rgb2="1 0 0" width="4" height="4"/>
                <material name="m" texture="t" emission="1"/>"""
    renderer = from_above('<geom type="box" size="1 1 1" material="m"/>', assets)
    assert at(draw(renderer), 0, 0) == [255, 0, 0]
    renderer.model.tex_data.reshape(-1, 3)[:] = (0, 0, 255)
    renderer.reload_assets()
    assert at(draw(renderer), 0, 0) == [0, 0, 255]


def test_one_asset_can_be_reloaded_alone() -> None:
    assets = """<texture name="a" type="2d" builtin="flat" rgb1="1 0 0" rgb2="1 0 0" width="4" height="4"/>
                <texture name="b" type="2d" builtin="flat" rgb1="1 0 0" rgb2="1 0 0" width="4" height="4"/>
                <material name="a" texture="a" emission="1"/><material name="b" texture="b" emission="1"/>
                <mesh name="cube" scale="0.5 0.5 0.5"
                      vertex="1 1 1  1 1 -1  1 -1 1  1 -1 -1  -1 1 1  -1 1 -1  -1 -1 1  -1 -1 -1"/>
                <hfield name="flat" nrow="2" ncol="2" size="0.5 0.5 1 0.1"/>"""
    geoms = """<geom type="mesh" mesh="cube" pos="-1 0 0" material="a"/>
               <geom type="hfield" hfield="flat" pos="1 0 0" material="b"/>"""
    renderer = from_above(geoms, assets)
    model = renderer.model

    def both() -> list[Any]:
        return [at(draw(renderer), x, 0) for x in (-1, 1)]

    assert both() == [[255, 0, 0], [255, 0, 0]]
    model.tex_data.reshape(-1, 3)[:] = (0, 0, 255)
    model.mesh_vert[:] *= 0.5
    model.hfield_data[:] = 1
    renderer.reload_assets(texture=1)
    assert both() == [[255, 0, 0], [0, 0, 255]]
    renderer.enable_depth_rendering()
    assert both() == pytest.approx([9.5, 10], abs=1e-3)
    renderer.reload_assets(mesh=0)
    assert both() == pytest.approx([9.75, 10], abs=1e-3)
    renderer.reload_assets(hfield=0)
    assert both() == pytest.approx([9.75, 9], abs=1e-3)
    for kind in ("texture", "mesh", "hfield"):
        for index in (-1, 2):
            with pytest.raises(ValueError, match=f"the model has no .* {index}"):
                renderer.reload_assets(**{kind: index})


def add_geom(scene: Any, kind: Any) -> Any:
    geom = scene.geoms[scene.ngeom]
    mujoco.mjv_initGeom(geom, kind, np.full(3, 0.3), np.ones(3), np.eye(3).ravel(), np.float32([0, 0, 1, 1]))
    scene.ngeom += 1
    return geom


def test_added_geoms_are_drawn() -> None:
    renderer = from_above(FLOOR + SUN)
    draw(renderer)
    add_geom(renderer.scene, mujoco.mjtGeom.mjGEOM_BOX)
    assert at(renderer.render(), 1, 1) == [0, 0, 180]
    renderer.enable_segmentation_rendering()
    assert at(renderer.render(), 1, 1) == [-1, 0]


def test_an_added_line_casts_no_shadow() -> None:
    renderer = from_above(FLOOR + SUN)
    bare = draw(renderer)
    line = add_geom(renderer.scene, mujoco.mjtGeom.mjGEOM_LINE)
    mujoco.mjv_connector(line, mujoco.mjtGeom.mjGEOM_LINE, 3, np.array([-1, -1, 1.0]), np.array([-1, 1, 1.0]))
    # The line is in column 16, and its shadow would be in column 32.
    changed_columns = np.nonzero(renderer.render() != bare)[1]
    assert set(changed_columns) == {14, 15, 16, 17}


def test_wireframe_leaves_faces_open() -> None:
    renderer = from_above('<geom type="box" size="1.5 1.5 1"/>')
    filled = np.count_nonzero(draw(renderer))
    renderer.scene.flags[FLAG.mjRND_WIREFRAME] = True
    assert 0.05 * filled < np.count_nonzero(renderer.render()) < 0.5 * filled


def test_what_is_not_drawn_is_named_once() -> None:
    renderer = from_above(FLOOR)
    draw(renderer)
    add_geom(renderer.scene, mujoco.mjtGeom.mjGEOM_LABEL).label = "hello"
    add_geom(renderer.scene, mujoco.mjtGeom.mjGEOM_BOX).type = 77
    with pytest.warns(tessera.SceneWarning) as caught:
        renderer.render()
    assert sorted(str(each.message).split("draw ")[1] for each in caught) == [
        "geoms of type 77",
        "text labels",
    ]
    assert {each.filename for each in caught} == {__file__}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        renderer.reload_assets()
        renderer.render()


@pytest.mark.parametrize(
    "mode", ["disable_depth_rendering", "enable_depth_rendering", "enable_segmentation_rendering"]
)
@pytest.mark.parametrize("name", ["shapes", "soft", "arm"])
def test_a_batch_is_its_single_pictures(name: str, mode: str) -> None:
    model, _ = load(name)
    states = [mujoco.MjData(model) for _ in range(5)]
    cameras = [mujoco.MjvCamera() for _ in states]
    singles = []
    for index, (data, camera) in enumerate(zip(states, cameras, strict=True)):
        mujoco.mj_step(model, data, 1 + 20 * index)
        camera.azimuth = 50 * index
        # A new renderer on one thread, so that nothing kept from other frames can matter.
        fresh = Renderer(model, 30, 41, max_geom=100)
        getattr(fresh, mode)()
        fresh.update_scene(data, camera)
        tessera.set_num_threads(1)
        singles.append(fresh.render())
        tessera.set_num_threads(0)
    assert not np.array_equal(singles[0], singles[1])

    renderer = Renderer(model, 30, 41, max_geom=100)
    getattr(renderer, mode)()
    assert np.array_equal(renderer.render_batch(states * 15, cameras * 15), singles * 15)
    assert np.array_equal(renderer.render_batch(states[:1], cameras[0]), singles[:1])
    assert renderer.render_batch([]).shape == (0, *singles[0].shape)


def test_a_large_picture_is_upright() -> None:
    renderer = Renderer(from_above(FLOOR + '<geom type="box" pos="0 1 0" size="3 1 1"/>').model, 700, 300)
    renderer.enable_segmentation_rendering()
    assert np.array_equal(draw(renderer)[..., 0], np.repeat([[1] * 300, [0] * 300], 350, axis=0))


def test_out_is_filled_whatever_its_type_and_strides() -> None:
    renderer = from_above(FLOOR + SUN + SLAB)
    expected = draw(renderer)
    for out in (
        np.ones_like(expected),
        np.ones(expected.shape, float),
        np.ones((64, 64, 4), np.uint8)[..., :3],
    ):
        assert renderer.render(out=out) is out
        assert np.array_equal(out, expected)
    renderer.enable_segmentation_rendering()
    assert renderer.render(out=np.ones_like(expected)).shape == (64, 64, 2)


def test_modes_switch_as_in_mujoco() -> None:
    renderer = from_above(FLOOR)
    renderer.enable_depth_rendering()
    renderer.disable_segmentation_rendering()
    assert renderer.render().dtype == np.float32
    renderer.enable_segmentation_rendering()
    renderer.disable_depth_rendering()
    assert (renderer.render() == -1).all()
    renderer.disable_segmentation_rendering()
    assert not renderer.render().any()


def test_misuse_raises() -> None:
    model, data = load("shapes")
    for size in ((0, 10), (10, 100_000), (-1, 10)):
        with pytest.raises(ValueError, match=r"size|wide|pixels"):
            Renderer(model, *size)
    with Renderer(model, 8, 8) as renderer:
        with pytest.raises(ValueError, match='"nowhere" does not exist'):
            renderer.update_scene(data, "nowhere")
        with pytest.raises(ValueError, match="out of range"):
            renderer.update_scene(data, model.ncam)
        with pytest.raises(ValueError, match="shape"):
            renderer.render(out=np.empty((8, 9, 3), np.uint8))
        with pytest.raises(ValueError, match="2 cameras for 1 states"):
            renderer.render_batch([data], [0, 1])
        renderer.update_scene(data)
        add_geom(renderer.scene, mujoco.mjtGeom.mjGEOM_MESH).dataid = 40
        with pytest.raises(ValueError, match="no mesh 20"):
            renderer.render()
    with pytest.raises(RuntimeError, match="after close"):
        renderer.render()


@pytest.mark.parametrize("bad", [np.nan, np.inf, 1e30, 0, -1])
def test_a_state_that_blew_up_still_draws(bad: float) -> None:
    for name in ("shapes", "soft"):
        model, data = load(name)
        renderer = Renderer(model, 24, 32, max_geom=100)
        renderer.update_scene(data)
        expected = renderer.render()
        arrays = [data.geom_xpos, data.geom_xmat, data.flexvert_xpos, data.light_xpos, data.light_xdir]
        for array in [*arrays, model.geom_size, model.geom_rgba, model.light_cutoff, model.mat_texrepeat]:
            good = array.copy()
            array[::2] = bad
            renderer.update_scene(data)
            renderer.render()
            array[:] = good
        renderer.update_scene(data)
        assert np.array_equal(renderer.render(), expected)


def test_a_camera_with_no_pose_gives_an_empty_picture() -> None:
    model, good = load("shapes")
    unposed = mujoco.MjData(model)
    renderer = Renderer(model, 24, 32, max_geom=100)
    with pytest.warns(tessera.SceneWarning, match="mj_forward"):
        pictures = renderer.render_batch([unposed, good], "close")
    assert not pictures[0].any()
    assert np.array_equal(pictures[1], draw(renderer, "close"))
    renderer.enable_depth_rendering()
    model.stat.extent, model.vis.map.zfar = 1, 1
    assert renderer.render_batch([unposed], "close") == pytest.approx(1)


def test_data_may_be_of_a_copy_of_the_model_but_not_of_a_smaller_one() -> None:
    renderer = Renderer(load("shapes")[0], 24, 32, max_geom=100)
    assert np.array_equal(renderer.render_batch([load("shapes")[1]])[0], draw(renderer, -1))
    with pytest.raises(ValueError, match="another model: its ngeom is 0, not 9"):
        renderer.update_scene(mujoco.MjData(mujoco.MjModel.from_xml_string("<mujoco/>")))


def test_it_draws_after_a_fork() -> None:
    model, data = load("terrain")
    renderer = Renderer(model, 24, 32, max_geom=100)
    expected = renderer.render_batch([data] * 4)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: np.testing.assert_array_equal(renderer.render_batch([data] * 4), expected)
    )
    with warnings.catch_warnings():
        # Python warns of a fork in any process that has threads.
        warnings.simplefilter("ignore", DeprecationWarning)
        child.start()
    child.join()
    assert child.exitcode == 0


def test_threads_may_each_have_a_renderer() -> None:
    model, _ = load("terrain")
    expected = draw(Renderer(model, 24, 32), -1)
    results: list[NDArray[Any]] = []

    def work() -> None:
        renderer = Renderer(model, 24, 32, max_geom=50)
        results.extend(draw(renderer, -1) for _ in range(10))

    threads = [threading.Thread(target=work) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert np.array_equal(results, [expected] * 30)


def test_a_field_of_another_type_is_refused() -> None:
    scene = mujoco.MjvScene(load("shapes")[0], 2)
    with pytest.raises(RuntimeError, match=r"not supported.*`emission`"):
        _mujoco_structs._find_field(scene.geoms, "emission", np.float64(1.1))
    with pytest.raises(RuntimeError, match=r"not supported.*`absent`"):
        _mujoco_structs._find_field(scene.geoms, "absent", np.int32(1))


@pytest.mark.parametrize("limit", [{}, {"TESSERA_MAX_ISA": "AVX2"}], ids=["best", "AVX2"])
def test_it_needs_no_opengl_and_instruction_sets_agree(limit: dict[str, str]) -> None:
    script = f"""
import sys, tessera
assert "mujoco" not in sys.modules
import mujoco
model = mujoco.MjModel.from_xml_path({str(MODELS / "shapes.xml")!r})
data = mujoco.MjData(model)
mujoco.mj_forward(model, data)
sys.stdout.buffer.write(tessera.mujoco.Renderer(model, 48, 64).render_batch([data]).tobytes())
"""
    environment = {**os.environ, "MUJOCO_GL": "disable", **limit}
    ran = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, check=False)
    if limit and b"TESSERA_MAX_ISA" in ran.stderr:
        pytest.skip("this build has no AVX2")
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout == draw(Renderer(load("shapes")[0], 48, 64), -1).tobytes()
