"""Run in Blender: prints, as JSON, what it shows of a baked file at some frames, in Kerf's axes."""

import json
import sys

import bmesh
import bpy
import numpy

# Blender 3.4's importer uses a name that NumPy has dropped.
numpy.bool = bool

path, rate, *frames = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.context.scene.render.fps = int(rate)
bpy.ops.import_scene.gltf(filepath=path)


def with_y_up(point):
    return [point[0], point[2], -point[1]]


def describe(shown):
    mesh = bmesh.new()
    mesh.from_mesh(shown.data)
    mesh.transform(shown.matrix_world)
    corners = numpy.array([[vertex.co for vertex in face.verts] for face in mesh.faces], dtype=float)
    apex = corners.mean(axis=(0, 1))
    volumes = numpy.linalg.det(corners - apex) / 6
    center = apex + ((corners - apex).sum(axis=1) / 4 * volumes[:, None]).sum(axis=0) / volumes.sum()
    return {
        "name": (shown.parent or shown).name,
        "position": with_y_up(shown.matrix_world.translation),
        "center_of_mass": with_y_up(center),
        "volume": volumes.sum(),
    }


found = []
for frame in frames:
    bpy.context.scene.frame_set(int(frame))
    meshes = [each for each in bpy.context.scene.objects if each.type == "MESH"]
    found.append([describe(each) for each in meshes if each.matrix_world.determinant() != 0])
print("found", json.dumps(found))
