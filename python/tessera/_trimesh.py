"""Models from trimesh's objects. trimesh itself is never imported."""

from typing import Any

import numpy as np

from tessera._core import Material, Model, Texture

WHITE = (255, 255, 255, 255)
# What trimesh makes up where a file gives no colour, and where it gives UVs but no image.
DEFAULT_DIFFUSE = (102, 102, 102, 255)
PLACEHOLDER_TEXEL = (100, 100, 100, 255)


def is_trimesh(value: object) -> bool:
    return any(base.__module__.startswith("trimesh.") for base in type(value).__mro__)


def from_trimesh(geometry: Any, *, normals: str | None = None) -> Model:
    """Copies a trimesh.Trimesh, PointCloud, Path3D or Scene, with its colours, textures and materials.

    A scene's nodes keep their names, for Object.pose_node.

    Args:
        geometry: What to copy.
        normals: "creased", "smooth" or "flat" as for Model, or "own" for the mesh's vertex_normals. By
            default "own" for a mesh that came with a material and normals, and "creased" for any other.
    """
    if not is_trimesh(geometry) or not (hasattr(geometry, "graph") or hasattr(geometry, "vertices")):
        raise TypeError(
            f"expected a trimesh mesh, point cloud, path or scene, found {type(geometry).__name__}"
        )
    converter = _Converter(normals)
    return converter.scene(geometry) if hasattr(geometry, "graph") else converter.model(geometry)


class _Converter:
    def __init__(self, normals: str | None) -> None:
        self.normals = normals
        self.textures: dict[int, Texture] = {}

    def scene(self, scene: Any) -> Model:
        models = {name: self.model(geometry) for name, geometry in scene.geometry.items()}
        graph = scene.graph
        nodes: list[tuple[str, int | None, Any, Model | None]] = []
        pending: list[tuple[Any, int | None, Any]] = [(graph.base_frame, None, graph.base_frame)]
        while pending:
            name, parent, parent_name = pending.pop()
            matrix = np.eye(4) if parent is None else graph.get(name, parent_name)[0]
            shown = graph.transforms.node_data.get(name, {}).get("geometry")
            pending += [
                (child, len(nodes), name) for child in reversed(graph.transforms.children.get(name, []))
            ]
            nodes.append((str(name), parent, matrix, models.get(shown)))
        return Model.from_nodes(nodes)

    def model(self, geometry: Any) -> Model:
        if hasattr(geometry, "entities"):
            return _lines(geometry)
        if not hasattr(geometry, "faces"):
            has_colors = len(geometry.colors) == len(geometry.vertices) > 0
            return Model(geometry.vertices, colors=geometry.colors if has_colors else None)
        return self.mesh(geometry)

    def mesh(self, mesh: Any) -> Model:
        vertices, faces, visual = mesh.vertices, np.reshape(mesh.faces, (-1, 3)), mesh.visual
        smoothing = self.normals or ("own" if _came_with_normals(mesh) else "creased")
        normals = mesh.vertex_normals if smoothing == "own" else smoothing
        if visual.kind == "face":
            # Each face needs vertices of its own, which leaves nothing to smooth over.
            corners = faces.ravel()
            normals = "flat" if smoothing in ("creased", "flat") else mesh.vertex_normals[corners]
            colors = np.repeat(visual.face_colors, 3, axis=0)
            own_faces = np.arange(len(corners)).reshape(-1, 3)
            return Model(vertices[corners], own_faces, normals=normals, colors=colors)
        if visual.kind == "vertex":
            return Model(vertices, faces, normals=normals, colors=visual.vertex_colors)
        if visual.kind != "texture":
            return Model(vertices, faces, normals=normals)
        # trimesh has v pointing up.
        uvs = None if visual.uv is None else np.asarray(visual.uv)[:, :2] * (1, -1) + (0, 1)
        material = self.material(visual.material)
        return Model(vertices, faces, normals=normals, uvs=uvs, colors=_gltf_colors(mesh), material=material)

    def texture(self, image: Any) -> Texture | None:
        if image is None:
            return None
        if id(image) not in self.textures:
            self.textures[id(image)] = Texture(image)
        return self.textures[id(image)]

    def material(self, source: Any) -> Material:
        """trimesh keeps a file's linear factors as bytes, without encoding them."""
        if hasattr(source, "baseColorFactor"):
            return self.pbr_material(source)
        image = getattr(source, "image", None)
        if _is_placeholder(image):
            return Material()
        diffuse = tuple(getattr(source, "diffuse", WHITE))
        # As in an MTL file, a black that would hide the image was never filled in.
        if image is not None and (diffuse == DEFAULT_DIFFUSE or not any(diffuse[:3])):
            diffuse = WHITE
        factors = np.asarray(diffuse) / 255
        return Material(albedo=factors[:3], albedo_map=self.texture(image), opacity=factors[3])

    def pbr_material(self, source: Any) -> Material:
        base = np.asarray(WHITE if source.baseColorFactor is None else source.baseColorFactor) / 255
        return Material(
            shading="pbr",
            albedo=base[:3],
            opacity=base[3],
            metallic=1.0 if source.metallicFactor is None else source.metallicFactor,
            roughness=1.0 if source.roughnessFactor is None else source.roughnessFactor,
            emission=None if source.emissiveFactor is None else np.asarray(source.emissiveFactor, float),
            alpha=(source.alphaMode or "opaque").lower(),
            alpha_cutoff=source.alphaCutoff,
            double_sided=bool(source.doubleSided),
            albedo_map=self.texture(source.baseColorTexture),
            metallic_roughness_map=self.texture(source.metallicRoughnessTexture),
            normal_map=self.texture(source.normalTexture),
            occlusion_map=self.texture(source.occlusionTexture),
            emission_map=self.texture(source.emissiveTexture),
        )


def _came_with_normals(mesh: Any) -> bool:
    """A mesh with a material is split along its UV seams, and only its file's normals are smooth across them.

    trimesh keeps those in its cache, which is also where its own exporters look.
    """
    return mesh.visual.kind == "texture" and "vertex_normals" in getattr(mesh, "_cache", ())


def _is_placeholder(image: Any) -> bool:
    return getattr(image, "size", None) == (2, 2) and np.array_equal(image, [[PLACEHOLDER_TEXEL] * 2] * 2)


def _gltf_colors(mesh: Any) -> Any:
    """Beside a material, trimesh keeps vertex colours as glTF stores them: linear, even as integers."""
    colors = np.asarray(mesh.visual.vertex_attributes.get("color", ()))
    if colors.ndim != 2 or len(colors) != len(mesh.vertices):
        return None
    return colors if colors.dtype.kind == "f" else colors / (65535 if colors.dtype == np.uint16 else 255)


def _lines(path: Any) -> Model:
    ends = np.zeros((0, 2, path.vertices.shape[1]))
    runs = [entity.discrete(path.vertices) for entity in path.entities]
    ends = np.concatenate([ends, *(np.stack([run[:-1], run[1:]], axis=1) for run in runs)])
    vertices = np.pad(ends.reshape(-1, ends.shape[2]), ((0, 0), (0, 3 - ends.shape[2])))
    return Model(vertices, np.arange(len(vertices)).reshape(-1, 2))
