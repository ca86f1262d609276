import io
from typing import Any

import numpy as np
import trimesh
from PIL import Image
from shapes import SQUARE, SQUARE_FACES, head_on, moved

import tessera

CHECKER = np.kron(
    np.array([[[255, 0, 0], [0, 255, 0]], [[0, 0, 255], [9, 9, 9]]], np.uint8), np.ones((8, 8, 1), np.uint8)
)


def textured_square(material: object) -> trimesh.Trimesh:
    visual = trimesh.visual.TextureVisuals(uv=(SQUARE[:, :2] + 1) / 2, material=material)
    return trimesh.Trimesh(SQUARE, SQUARE_FACES, visual=visual)


def test_a_mesh_looks_as_its_file_does() -> None:
    box = trimesh.creation.box((1, 2, 3))
    for mesh in (box, trimesh.creation.cylinder(1, 2)):
        from_file = tessera.load(mesh.export(file_type="ply", vertex_normal=False))
        expected = tessera.render(from_file, (48, 48), "normals").normals
        np.testing.assert_allclose(
            tessera.render(tessera.Scene([mesh]), (48, 48), "normals").normals, expected, atol=1e-4
        )


def test_textures_are_upright() -> None:
    image = Image.fromarray(CHECKER)
    materials = trimesh.visual.material
    for material in (materials.SimpleMaterial(image), materials.PBRMaterial(baseColorTexture=image)):
        np.testing.assert_array_equal(tessera.render(head_on(textured_square(material))).rgb, CHECKER)


def through_a_file(mesh: trimesh.Trimesh) -> tuple[tessera.Model, Any]:
    """What Tessera and trimesh each read from the mesh's GLB file."""
    glb = mesh.export(file_type="glb", include_normals=True)
    return tessera.load_model(glb), trimesh.load(io.BytesIO(glb), "glb")


def test_a_file_keeps_its_normals_and_vertex_colours() -> None:
    mesh = textured_square(trimesh.visual.material.PBRMaterial())
    mesh.vertex_normals = [[0.6, 0, 0.8]] * 4
    mesh.visual.vertex_attributes["color"] = np.full((4, 4), (51, 102, 0, 255), np.uint8)
    for model in through_a_file(mesh):
        frame = tessera.render(head_on(model), outputs=("normals", "albedo"))
        np.testing.assert_allclose(frame.normals[8, 8], (0.6, 0, 0.8), atol=1e-3)
        np.testing.assert_allclose(frame.albedo[8, 8], (0.2, 0.4, 0), atol=1e-3)


def test_a_colour_tints_its_image_and_what_trimesh_makes_up_is_ignored() -> None:
    def albedo(model: object) -> Any:
        return tessera.render(head_on(model), outputs="albedo").albedo[8, 8]

    white = Image.new("RGB", (4, 4), "white")
    for diffuse, expected in (((255, 51, 0, 255), (1, 0.2, 0)), ((0, 0, 0, 255), 1), (None, 1)):
        material = trimesh.visual.material.SimpleMaterial(white, diffuse)
        np.testing.assert_allclose(albedo(textured_square(material)), expected, atol=1e-3)
    np.testing.assert_array_equal(albedo(textured_square(None)), albedo(tessera.Model(SQUARE, SQUARE_FACES)))


def test_face_and_vertex_colours() -> None:
    by_face = trimesh.Trimesh(SQUARE, SQUARE_FACES, face_colors=[[200, 0, 0], [0, 100, 0]])
    picture = tessera.render(head_on(by_face)).rgb
    assert (tuple(picture[12, 12]), tuple(picture[3, 3])) == ((200, 0, 0), (0, 100, 0))
    by_vertex = trimesh.Trimesh(SQUARE, SQUARE_FACES, vertex_colors=[[10, 20, 30]] * 4)
    assert tuple(tessera.render(head_on(by_vertex)).rgb[8, 8]) == (10, 20, 30)


def test_a_scene_keeps_its_hierarchy() -> None:
    source = trimesh.Scene()
    source.add_geometry(trimesh.creation.box(), node_name="base", transform=moved(x=2))
    source.add_geometry(
        trimesh.creation.box(), node_name="tip", parent_node_name="base", transform=moved(y=3)
    )
    source.add_geometry(trimesh.PointCloud([[-4, 0, 0], [0, 0, 5]]))
    source.add_geometry(trimesh.load_path([[0, 0, 0], [0, -6, 0], [1, -6, 0]]))
    scene = tessera.Scene([source])
    np.testing.assert_allclose(scene.bounds(), source.bounds, atol=1e-6)
    assert [scene.counts()[kind] for kind in ("triangles", "points", "lines")] == [24, 2, 2]
    scene.objects[0].pose_node("base", translate=(2, 10, 0))
    assert scene.bounds()[1, 1] == 13.5
