"""Runs inside Blender for benchmarks/against-cycles: renders a glTF model twice at each sample count.

Its arguments, after `--`, are the model, the panorama, the size, the output folder and the sample counts.
"""

import json
import math
import sys
import time
from pathlib import Path

import bpy
import numpy as np
from mathutils import Vector

FOV_DEGREES = 35
# Blender 3.4's importer uses a name that NumPy has since dropped.
np.bool = bool


def place_camera(scene: bpy.types.Scene) -> dict:
    """Returns the same camera as a Tessera scene file gives it, with +Y up."""
    meshes = [thing for thing in scene.objects if thing.type == "MESH"]
    corners = np.array([mesh.matrix_world @ Vector(corner) for mesh in meshes for corner in mesh.bound_box])
    target = Vector((corners.min(0) + corners.max(0)) / 2)
    away = Vector((0.5, -1, 0.35)).normalized() * float(1.3 * np.linalg.norm(np.ptp(corners, axis=0)))
    scene.camera = bpy.data.objects.new("camera", bpy.data.cameras.new("camera"))
    scene.collection.objects.link(scene.camera)
    scene.camera.data.angle = math.radians(FOV_DEGREES)
    scene.camera.data.clip_start = away.length / 100
    scene.camera.location = target + away
    scene.camera.rotation_euler = away.to_track_quat("Z", "Y").to_euler()
    position, target = [[point.x, point.z, -point.y] for point in (target + away, target)]
    return {"position": position, "target": target, "fov_y": FOV_DEGREES}


def light_with(scene: bpy.types.Scene, panorama: str) -> None:
    scene.world = bpy.data.worlds.new("world")
    scene.world.use_nodes = True
    tree = scene.world.node_tree
    image = tree.nodes.new("ShaderNodeTexEnvironment")
    image.image = bpy.data.images.load(panorama)
    tree.links.new(image.outputs["Color"], tree.nodes["Background"].inputs["Color"])


def main() -> None:
    model, panorama, size, folder, *counts = sys.argv[sys.argv.index("--") + 1 :]
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.ops.import_scene.gltf(filepath=model)
    scene = bpy.context.scene
    report = {"camera": place_camera(scene), "seconds": {}}
    light_with(scene, panorama)
    scene.render.engine = "CYCLES"
    scene.render.resolution_x = scene.render.resolution_y = int(size)
    scene.render.film_transparent = True
    scene.render.dither_intensity = 0
    # So that only the first render pays for textures and for the BVH.
    scene.render.use_persistent_data = True
    scene.view_settings.view_transform = "Standard"
    scene.cycles.use_denoising = scene.cycles.use_adaptive_sampling = False
    for count in counts:
        for seed in (0, 1):
            scene.cycles.samples, scene.cycles.seed = int(count), seed
            scene.render.filepath = f"{folder}/cycles-{count}-{seed}.png"
            start = time.monotonic()
            bpy.ops.render.render(write_still=True)
            report["seconds"][count] = time.monotonic() - start
    Path(folder, "cycles.json").write_text(json.dumps(report))


main()
