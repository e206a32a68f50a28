# Imports a file, and prints where each clip puts a bone and the skinned mesh at every frame, in glTF's axes.
import json
import sys

import bpy
import numpy

if "bool" not in vars(numpy):
    numpy.bool = bool  # Blender 3.4's importer still uses this alias, which NumPy 1.24 dropped.

path, bone = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
bpy.ops.import_scene.gltf(filepath=path)
scene = bpy.context.scene
armature = next(item for item in scene.objects if item.type == "ARMATURE")
skinned = [item for item in scene.objects if item.type == "MESH" and item.find_armature()]


def frame_at(frame):
    scene.frame_set(frame)
    x, y, z = armature.matrix_world @ armature.pose.bones[bone].head
    posed = [item.evaluated_get(bpy.context.evaluated_depsgraph_get()) for item in skinned]
    points = [item.matrix_world @ vertex.co for item in posed for vertex in item.data.vertices]
    return {"bone": [x, z, -y], "lowest": min(point.z for point in points), "front": max(-point.y for point in points)}


clips = {}
for track in armature.animation_data.nla_tracks:
    action = track.strips[0].action
    armature.animation_data.action = action
    if hasattr(track.strips[0], "action_slot"):
        armature.animation_data.action_slot = track.strips[0].action_slot
    first, last = action.frame_range
    clips[track.name] = {"range": [first, last], "frames": [frame_at(frame) for frame in range(round(last) + 1)]}
print("RESULT", json.dumps({"version": bpy.app.version_string, "fps": scene.render.fps, "clips": clips}))
