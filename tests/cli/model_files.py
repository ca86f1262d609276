"""Writes small models in the formats that are not OBJ or glTF."""

import base64
import io
import struct
import zipfile
import zlib

from PIL import Image

SQUARE = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
SQUARE_OBJ = (
    "mtllib square.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
    "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nusemtl m\nf 1/1 2/2 3/3 4/4\n"
)
FBX_SECOND = 46186158000


def quarters_png() -> bytes:
    """Red and green above, blue and yellow below."""
    image = Image.new("RGB", (2, 2))
    image.putdata([(255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)])
    file = io.BytesIO()
    image.resize((16, 16), Image.NEAREST).save(file, "PNG")
    return file.getvalue()


def zipped(members: dict[str, str | bytes], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content, method)
    return file.getvalue()


def zipped_64(members: dict[str, str | bytes]) -> bytes:
    """With every size, offset and count in ZIP64's fields, however small."""
    file = directory = b""
    for text, given in members.items():
        name, content = text.encode(), given.encode() if isinstance(given, str) else given
        packed = zlib.compress(content)[2:-4]
        common = struct.pack("<HHHIIIIH", 45, 0, 8, 0, zlib.crc32(content), 0xFFFFFFFF, 0xFFFFFFFF, len(name))
        extra = struct.pack("<HHB", 0x5455, 1, 0) + struct.pack(
            "<HHQQQ", 1, 24, len(content), len(packed), len(file)
        )
        directory += b"PK\1\2-\0" + common + struct.pack("<H10xI", len(extra), 0xFFFFFFFF) + name + extra
        file += (
            b"PK\3\4"
            + common
            + struct.pack("<H", 20)
            + name
            + struct.pack("<HHQQ", 1, 16, len(content), len(packed))
            + packed
        )
    end = b"PK\6\6" + struct.pack(
        "<QHH8xQQQQ", 44, 45, 45, len(members), len(members), len(directory), len(file)
    )
    locator = b"PK\6\7" + struct.pack("<IQI", 0, len(file) + len(directory), 1)
    return file + directory + end + locator + b"PK\5\6" + bytes(4) + b"\xff" * 12 + b"\4\0note"


def three_mf_model(resources: str, build: str, unit: str = "millimeter") -> str:
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<model unit="{unit}" xmlns:m="m" xmlns:p="p">\n'
        f"<resources>{resources}</resources>\n<build>{build}</build></model>"
    )


def three_mf_square(attributes: str = "", first: str = "", second: str = "") -> str:
    """Object 1, which stands upright and faces the front."""
    vertices = "".join(f'<vertex x="{x}" y="0" z="{y}"/>' for x, y, _ in SQUARE)
    return (
        f'<object id="1" name="square" {attributes}><mesh><vertices>{vertices}</vertices><triangles>'
        f'<triangle v1="0" v2="1" v3="2" {first}/><triangle v1="0" v2="2" v3="3" {second}/>'
        "</triangles></mesh></object>"
    )


def three_mf(model: str, others: dict[str, str | bytes] | None = None) -> bytes:
    relationships = (
        '<Relationships><Relationship Target="/3D/the%20root.model" Id="r" '
        'Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/></Relationships>'
    )
    return zipped({"_rels/.rels": relationships, "3D/the root.model": model, **(others or {})})


def collada(image: str = "quarters.png", asset: str = "", libraries: str = "") -> str:
    """The textured square, in the node `square` below the node `holder`."""
    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><asset>{asset}</asset>
<library_images><image id="image"><init_from>{image}</init_from></image></library_images>
<library_effects><effect id="effect"><profile_COMMON>
<newparam sid="surface"><surface type="2D"><init_from>image</init_from></surface></newparam>
<newparam sid="sampler"><sampler2D><source>surface</source></sampler2D></newparam>
<technique sid="common">
<lambert><diffuse><texture texture="sampler" texcoord="uv"/></diffuse></lambert></technique>
</profile_COMMON></effect></library_effects>
<library_materials><material id="paint"><instance_effect url="#effect"/></material></library_materials>
<library_geometries><geometry id="mesh"><mesh>
<source id="xyz"><float_array id="xyz-array" count="12">0 0 0 1 0 0 1 1 0 0 1 0</float_array>
<technique_common>
<accessor source="#xyz-array" count="4" stride="3">
<param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/></accessor>
</technique_common></source>
<source id="st"><float_array id="st-array" count="8">0 0 1 0 1 1 0 1</float_array><technique_common>
<accessor source="#st-array" count="4" stride="2">
<param name="S" type="float"/><param name="T" type="float"/></accessor>
</technique_common></source>
<vertices id="points"><input semantic="POSITION" source="#xyz"/></vertices>
<polylist material="slot" count="1"><input semantic="VERTEX" source="#points" offset="0"/>
<input semantic="TEXCOORD" source="#st" offset="0" set="0"/><vcount>4</vcount><p>0 1 2 3</p></polylist>
</mesh></geometry></library_geometries>{libraries}
<library_visual_scenes><visual_scene id="scene">
<node id="holder"><node id="square"><translate sid="place">0 0 0</translate>
<instance_geometry url="#mesh"><bind_material><technique_common>
<instance_material symbol="slot" target="#paint"/>
</technique_common></bind_material></instance_geometry></node></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>
"""


def three_ds(image: str = "QUARTERS.PNG") -> bytes:
    """The textured square, upright in a world with Z up."""

    def chunk(kind: int, *content: bytes) -> bytes:
        return struct.pack("<HI", kind, 6 + sum(map(len, content))) + b"".join(content)

    paint = chunk(0xAFFF, chunk(0xA000, b"paint\0"), chunk(0xA200, chunk(0xA300, image.encode() + b"\0")))
    points = chunk(0x4110, struct.pack("<H", 4), *(struct.pack("<3f", x, 0, y) for x, y, _ in SQUARE))
    uvs = chunk(0x4140, struct.pack("<H", 4), *(struct.pack("<2f", x, y) for x, y, _ in SQUARE))
    faces = chunk(
        0x4120,
        struct.pack("<9H", 2, 0, 1, 2, 0, 0, 2, 3, 0),
        chunk(0x4130, b"paint\0", struct.pack("<3H", 2, 0, 1)),
    )
    editor = chunk(0x3D3D, paint, chunk(0x4000, b"square\0", chunk(0x4100, points, uvs, faces)))
    return chunk(0x4D4D, chunk(0x0002, struct.pack("<I", 3)), editor)


def fbx_array(name: str, values: list) -> str:
    return f"{name}: *{len(values)} {{\na: {','.join(map(str, values))}\n}}\n"


class Fbx:
    """An ASCII FBX file. It starts as the square, in metres, in the model `square`."""

    MODEL, GEOMETRY, MATERIAL, LAYER = 1, 2, 3, 4

    def __init__(
        self, model: str = "", settings: str = 'P: "UnitScaleFactor", "double", "Number", "",100'
    ) -> None:
        self.settings = settings
        self.objects: list[str] = []
        self.links: list[str] = []
        self.add("Model", "Model::square", "Mesh", f"Properties70: {{\n{model}\n}}\n", 0)
        layers = "".join(
            f'LayerElement: {{\nType: "LayerElement{kind}"\nTypedIndex: 0\n}}\n'
            for kind in ("UV", "Material")
        )
        self.add(
            "Geometry",
            "Geometry::",
            "Mesh",
            fbx_array("Vertices", [x for point in SQUARE for x in point])
            + fbx_array("PolygonVertexIndex", [0, 1, 2, -4])
            + 'LayerElementUV: 0 {\nMappingInformationType: "ByPolygonVertex"\n'
            + 'ReferenceInformationType: "Direct"\n'
            + fbx_array("UV", [0, 0, 1, 0, 1, 1, 0, 1])
            + '}\nLayerElementMaterial: 0 {\nMappingInformationType: "AllSame"\n'
            + 'ReferenceInformationType: "IndexToDirect"\n'
            + fbx_array("Materials", [0])
            + f"}}\nLayer: 0 {{\n{layers}}}\n",
            self.MODEL,
        )
        self.add(
            "Material",
            "Material::paint",
            "",
            'ShadingModel: "lambert"\n'
            'Properties70: {\nP: "DiffuseColor", "Color", "", "A",0.25,0.5,0.75\n}\n',
            self.MODEL,
        )

    def add(self, kind: str, name: str, subclass: str, body: str, owner: int | None, slot: str = "") -> int:
        number = len(self.objects) + 1
        self.objects.append(f'{kind}: {number}, "{name}", "{subclass}" {{\n{body}}}\n')
        if owner is not None:
            self.link(number, owner, slot)
        return number

    def link(self, source: int, owner: int, slot: str = "") -> None:
        self.links.append(f'C: "OP",{source},{owner}, "{slot}"\n' if slot else f'C: "OO",{source},{owner}\n')

    def texture(self, name: str, embedded: bytes = b"") -> "Fbx":
        names = f'FileName: "{name}"\nRelativeFilename: "{name}"\n'
        texture = self.add("Texture", "Texture::t", "", names, self.MATERIAL, "DiffuseColor")
        if embedded:
            self.add(
                "Video",
                "Video::v",
                "Clip",
                f'{names}Content: , "{base64.b64encode(embedded).decode()}"\n',
                texture,
            )
        return self

    def animate(self, target: int, slot: str, ends: dict[str, tuple[float, float]]) -> "Fbx":
        """Takes each component from its first value to its second in one second."""
        stack = self.add(
            "AnimationStack",
            "AnimStack::move",
            "",
            f'Properties70: {{\nP: "LocalStop", "KTime", "Time", "",{FBX_SECOND}\n}}\n',
            None,
        )
        layer = self.add("AnimationLayer", "AnimLayer::", "", "", stack)
        node = self.add("AnimationCurveNode", "AnimCurveNode::", "", "Properties70: {\n}\n", layer)
        self.link(node, target, slot)
        for component, values in ends.items():
            keys = fbx_array("KeyTime", [0, FBX_SECOND]) + fbx_array("KeyValueFloat", list(values))
            self.add("AnimationCurve", "AnimCurve::", "", keys, node, f"d|{component}")
        return self

    def bone(
        self, vertices: list[int], height: float, mesh_at: tuple[float, float, float] = (0, 0, 0)
    ) -> int:
        """A bone at that height, which carries those vertices. It was bound with the mesh at `mesh_at`."""
        x, y, z = mesh_at
        bone = self.add(
            "Model",
            "Model::bone",
            "LimbNode",
            f'Properties70: {{\nP: "Lcl Translation", "Lcl Translation", "", "A",0,{height},0\n}}\n',
            0,
        )
        skin = self.add("Deformer", "Deformer::", "Skin", "", self.GEOMETRY)
        axes = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0]
        cluster = self.add(
            "Deformer",
            "SubDeformer::",
            "Cluster",
            fbx_array("Indexes", vertices)
            + fbx_array("Weights", [1] * len(vertices))
            + fbx_array("Transform", [*axes, x, y - height, z, 1])
            + fbx_array("TransformLink", [*axes, 0, height, 0, 1]),
            skin,
        )
        self.link(bone, cluster)
        return bone

    def shape(self, vertex: int, step: list[float]) -> int:
        shapes = self.add("Deformer", "Deformer::", "BlendShape", "", self.GEOMETRY)
        channel = self.add(
            "Deformer",
            "SubDeformer::pull",
            "BlendShapeChannel",
            "DeformPercent: 0\n" + fbx_array("FullWeights", [100]),
            shapes,
        )
        self.add(
            "Geometry",
            "Geometry::pull",
            "Shape",
            fbx_array("Indexes", [vertex]) + fbx_array("Vertices", step) + fbx_array("Normals", [0, 0, 0]),
            channel,
        )
        return channel

    def __str__(self) -> str:
        return (
            "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
            f"GlobalSettings: {{\nProperties70: {{\n{self.settings}\n}}\n}}\n"
            f"Objects: {{\n{''.join(self.objects)}}}\nConnections: {{\n{''.join(self.links)}}}\n"
        )
