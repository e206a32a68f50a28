/**
 * Run by Blender, with the paths of the input, the output and a file for notes as its arguments. It converts nodes,
 * meshes and materials, and no animation: Blender's versions differ most there, and `../fbx` does that part.
 */
export const CONVERTER = `
import datetime
import functools
import hashlib
import json
import math
import os
import shutil
import sys
import threading

import bpy
import numpy
from mathutils import Euler

source, target, notes_file = sys.argv[sys.argv.index("--") + 1 :]
warnings = []


def end_with_gaitbake():
    """Our input closes when gaitbake ends, even if it was killed and could not tidy up."""
    os.read(0, 1)
    shutil.rmtree(os.path.dirname(notes_file), ignore_errors=True)
    os._exit(1)


def supported(operator, **settings):
    """Blender's versions differ in the settings that they have."""
    known = operator.get_rna_type().properties.keys()
    return operator(**{key: value for key, value in settings.items() if key in known})


def disconnect_bones():
    """The importer connects a bone that starts at its parent's tip, which throws away its translation."""
    for armature in [item for item in bpy.data.objects if item.pose]:
        armature.hide_viewport = False
        bpy.context.view_layer.objects.active = armature
        bpy.ops.object.mode_set(mode="EDIT")
        for bone in armature.data.edit_bones:
            bone.use_connect = False
        bpy.ops.object.mode_set(mode="OBJECT")


def with_one_rotation(data):
    """Older importers apply pre- and post-rotations in the wrong order and sense."""
    turn = lambda degrees, order: Euler([math.radians(angle) for angle in degrees], order).to_quaternion()
    whole = turn(data.pre_rot, "XYZ") @ turn(data.rot, data.rot_ord) @ turn(data.pst_rot, "XYZ").inverted()
    return data._replace(rot=[math.degrees(angle) for angle in whole.to_euler(data.rot_ord)], pre_rot=(0, 0, 0), pst_rot=(0, 0, 0))


def fbx_to_glb():
    from io_scene_fbx import import_fbx

    place = import_fbx.blen_read_object_transform_do
    import_fbx.blen_read_object_transform_do = lambda data: place(with_one_rotation(data))
    bpy.ops.import_scene.fbx(filepath=source, use_anim=False)
    disconnect_bones()
    for image in bpy.data.images:
        if image.source == "FILE" and not image.packed_file and not os.path.exists(bpy.path.abspath(image.filepath)):
            warnings.append('its texture "%s" was not found.' % bpy.path.basename(image.filepath))
    # The nodes must rest as the FBX's do, and not in the bind pose.
    supported(bpy.ops.export_scene.gltf, filepath=target, export_format="GLB", export_animations=False, export_extras=True,
              export_current_frame=True, export_rest_position_armature=False)


def texture_name(image):
    return bpy.path.clean_name(image.name) + (".jpg" if image.file_format == "JPEG" else ".png")


def gltf_to_fbx():
    from io_scene_fbx import export_fbx_bin as exporter, fbx_utils

    bpy.context.scene.render.fps = 120  # That of the takes to come.
    # Any other heuristic turns the bones' axes.
    supported(bpy.ops.import_scene.gltf, filepath=source, bone_heuristic="BLENDER", disable_bone_shape=True)
    # The exporter would write a nested custom property as its address in memory.
    bones = [bone for armature in bpy.data.armatures for bone in armature.bones]
    bones += [bone for item in bpy.data.objects if item.pose for bone in item.pose.bones]
    for owner in [*bpy.data.objects, *bpy.data.meshes, *bpy.data.materials, *bpy.data.cameras, *bpy.data.lights, *bones]:
        for key, value in list(owner.items()):
            if key not in owner.bl_rna.properties and (hasattr(value, "to_dict") or isinstance(value, list)):
                owner[key] = json.dumps(value, default=lambda part: part.to_dict() if hasattr(part, "to_dict") else list(part))
    # The time of day and Python's salted hashes would give other bytes on each run.
    exporter.fbx_header_elements = functools.partial(exporter.fbx_header_elements, time=datetime.datetime(2000, 1, 1))
    fbx_utils.hash = lambda key: int(hashlib.sha256(str(key).encode()).hexdigest()[:15], 16)
    # So would the temporary folder, in the names of embedded textures.
    exporter._gen_vid_path = lambda image, _: (texture_name(image),) * 2
    bpy.ops.export_scene.fbx(filepath=target, add_leaf_bones=False, bake_anim=False, path_mode="COPY", embed_textures=True,
                             use_custom_props=True, apply_scale_options="FBX_SCALE_ALL")


threading.Thread(target=end_with_gaitbake, daemon=True).start()
try:
    if "bool" not in vars(numpy):
        numpy.bool = bool  # Blender 3.4's glTF add-on uses this alias, which NumPy 1.24 dropped.
    bpy.ops.wm.read_factory_settings(use_empty=True)
    fbx_to_glb() if target.endswith(".glb") else gltf_to_fbx()
    notes = {"warnings": warnings}
except Exception as error:
    lines = [line for line in str(error).splitlines() if line.strip() and not line.startswith("Location:")]
    notes = {"error": (lines or [repr(error)])[-1].removeprefix("Error: ").rstrip(".")}
with open(notes_file, "w") as file:
    json.dump(notes, file)
`;
