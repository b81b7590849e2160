"""Loads what `nivis flakes` wrote into Blender, and renders one frame with Cycles.

    blender -b --factory-startup --python-exit-code 1 -P scripts/blender_flakes.py -- \\
        results/NAME/flakes --output frame.png
"""
import argparse
import json
import math
import sys
from pathlib import Path
from typing import Any

import bpy
import mathutils
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

# Each surface's colour and roughness.
SURFACES = {
    "scene": ((0.3, 0.17, 0.1), 0.9),
    "snow": ((0.86, 0.88, 0.92), 0.8),
    "ice": ((0.35, 0.45, 0.52), 0.15),
    "water": ((0.01, 0.02, 0.03), 0.05),
}
PLY_TYPES = {"float": "<f4", "int": "<i4"}


def read_ply(file: Path) -> tuple[Array, Array]:
    """Vertices with all their properties, which Blender's importer drops before 4.0; triangles."""
    header, body = file.read_bytes().split(b"end_header\n", 1)
    lines = [line.split() for line in header.decode().splitlines()]
    counts = {words[1]: int(words[2]) for words in lines if words[0] == "element"}
    properties = [(words[2], PLY_TYPES[words[1]]) for words in lines
                  if words[0] == "property" and words[1] != "list"]
    vertices = np.frombuffer(body, np.dtype(properties), counts["vertex"])
    faces = np.frombuffer(body, np.dtype([("count", "u1"), ("corners", "<u4", 3)]),
                          counts.get("face", 0), vertices.nbytes)
    return vertices, faces["corners"]


def columns(vertices: Array, *names: str) -> Array:
    return np.stack([vertices[name] for name in names], axis=1)


def add_object(name: str, data: Any) -> Any:
    added = bpy.data.objects.new(name, data)
    bpy.context.collection.objects.link(added)
    return added


def add_mesh(name: str, points: Array, triangles: Array) -> Any:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points.tolist(), [], triangles.tolist())
    return add_object(name, mesh)


def load_mesh(file: Path, material: Any) -> Any:
    vertices, triangles = read_ply(file)
    added = add_mesh(file.stem, columns(vertices, "x", "y", "z"), triangles)
    added.data.materials.append(material)
    return added


def matt(name: str, colour: tuple[float, float, float], roughness: float) -> Any:
    material = bpy.data.materials.new(name)
    material.use_nodes = True
    inputs = material.node_tree.nodes["Principled BSDF"].inputs
    inputs["Base Color"].default_value = (*colour, 1)
    inputs["Roughness"].default_value = roughness
    return material


def flake_material() -> Any:
    """Passes half of the light, and glows a little for the scattering that one sheet lacks."""
    material = bpy.data.materials.new("flake")
    material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    front, back, glow = (nodes.new("ShaderNode" + kind)
                         for kind in ("BsdfDiffuse", "BsdfTranslucent", "Emission"))
    for node in (front, back):
        node.inputs["Color"].default_value = (0.95, 0.95, 0.95, 1)
    glow.inputs["Strength"].default_value = 0.45
    both, lit = nodes.new("ShaderNodeMixShader"), nodes.new("ShaderNodeAddShader")
    links.new(front.outputs[0], both.inputs[1])
    links.new(back.outputs[0], both.inputs[2])
    links.new(both.outputs[0], lit.inputs[0])
    links.new(glow.outputs[0], lit.inputs[1])
    links.new(lit.outputs[0], nodes["Material Output"].inputs["Surface"])
    # Or each flake would be sampled as a lamp. The setting was renamed in Blender 3.5.
    if hasattr(material.cycles, "emission_sampling"):
        material.cycles.emission_sampling = "NONE"
    else:
        material.cycles.sample_as_light = False
    return material


def carriers(points: Array, enlargement: float, origin: Array) -> Array:
    """For each flake, a triangle with its place and turn, whose area is its size squared."""
    unit = np.array([[-1, -1, 0], [2, -1, 0], [-1, 2, 0]]) * math.sqrt(2) / 3
    imaginary = columns(points, "orient_x", "orient_y", "orient_z")[:, None]
    real = points["orient_w"][:, None, None]
    turned = unit + 2 * np.cross(imaginary, np.cross(imaginary, unit) + real * unit)
    centres = columns(points, "x", "y", "z")[:, None] - origin
    corners: Array = centres + enlargement * points["size_m"][:, None, None] * turned
    return corners.reshape(-1, 3)


def load_flakes(folder: Path, frame: int, enlargement: float, origin: Array) -> None:
    """Each shape is stored once, and instanced on the faces of its carriers."""
    points, _ = read_ply(folder / f"points_{frame:04d}.ply")
    material = flake_material()
    for shape in np.unique(points["shape"]):
        corners = carriers(points[points["shape"] == shape], enlargement, origin)
        parent = add_mesh(f"flakes_{shape}", corners, np.arange(len(corners)).reshape(-1, 3))
        parent.location = origin  # near the flakes, or float could not hold their corners apart
        parent.instance_type = "FACES"
        parent.use_instance_faces_scale = True
        parent.show_instancer_for_render = False
        load_mesh(folder / f"shape_{shape:04d}.ply", material).parent = parent


def load_surfaces(folder: Path) -> None:
    for name, (colour, roughness) in SURFACES.items():
        if (folder / f"{name}.ply").exists():
            mesh = load_mesh(folder / f"{name}.ply", matt(name, colour, roughness)).data
            mesh.polygons.foreach_set("use_smooth", [name == "snow"] * len(mesh.polygons))


def add_camera(view: dict[str, Any]) -> Any:
    camera = add_object("camera", bpy.data.cameras.new("camera"))
    camera.location = view["eye_m"]
    ahead = mathutils.Vector(view["target_m"]) - camera.location
    camera.rotation_euler = ahead.to_track_quat("-Z", "Y").to_euler()
    camera.data.angle = math.radians(view["width_deg"])
    camera.data.clip_start, camera.data.clip_end = 0.2, 1e5
    camera.data.dof.use_dof = True
    camera.data.dof.focus_distance = ahead.length
    camera.data.dof.aperture_fstop = 4
    bpy.context.scene.camera = camera
    return camera


def add_light(camera: Any) -> None:
    """A grey sky, and a low, veiled sun to one side, which shows the drifts."""
    world = bpy.context.scene.world = bpy.data.worlds.new("sky")
    world.use_nodes = True
    world.cycles.sampling_method = "NONE"  # an even sky needs none, and the sun gets every ray
    world.node_tree.nodes["Background"].inputs["Color"].default_value = (0.2, 0.25, 0.34, 1)
    sun = add_object("sun", bpy.data.lights.new("sun", "SUN"))
    sun.data.energy, sun.data.angle, sun.data.color = 2.3, math.radians(20), (1, 0.94, 0.86)
    sun.rotation_euler = (math.radians(66), 0, camera.rotation_euler.z + math.radians(65))


def render(options: argparse.Namespace) -> None:
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples = options.samples
    scene.cycles.use_denoising = False  # not in every build, and it smears small flakes
    scene.cycles.max_bounces = 4
    scene.view_settings.view_transform = "Standard"
    scene.render.resolution_x, scene.render.resolution_y = options.width, options.width * 9 // 16
    scene.render.filepath = str(options.output.resolve())
    if options.save:
        bpy.ops.wm.save_as_mainfile(filepath=str(options.save.resolve()))
    bpy.ops.render.render(write_still=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="blender_flakes.py", description=__doc__)
    parser.add_argument("folder", type=Path, help="the flakes folder of a run")
    parser.add_argument("--frame", type=int, default=1)
    parser.add_argument("--output", type=Path, default=Path("flakes.png"))
    parser.add_argument("--width", type=int, default=1280, help="in pixels")
    parser.add_argument("--samples", type=int, default=48)
    parser.add_argument("--enlargement", type=float, help="of the flakes; 1 is their true size")
    parser.add_argument("--save", type=Path, help="also keep the scene, as a .blend file")
    options = parser.parse_args(sys.argv[sys.argv.index("--") + 1:] if "--" in sys.argv else [])
    for name in ("flakes.json", f"points_{options.frame:04d}.ply"):
        if not (options.folder / name).exists():
            parser.error(f"there is no {options.folder / name}; `nivis flakes` writes it")

    view = json.loads((options.folder / "flakes.json").read_text())["view"]
    bpy.ops.wm.read_factory_settings(use_empty=True)
    load_surfaces(options.folder)
    load_flakes(options.folder, options.frame, options.enlargement or view["enlargement"],
                np.array(view["eye_m"]))
    add_light(add_camera(view))
    render(options)


if __name__ == "__main__":
    main()
