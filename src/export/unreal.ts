import { editableFile, SEAL } from './editable.ts';
import type { ExtraFile } from './side-files.ts';

const SCRIPT = String.raw`# Builds a blend space for each gait that gaitbake baked. Import the model, select its skeletal mesh in the Content
# Browser, and run this file with Tools > Execute Python Script.
# A bake keeps this file once you have edited it. ${SEAL}
import json
import os
import re

import unreal

CENTIMETRES = 100  # In a glTF unit.


def plain(name):
    """Importers replace the marks that an asset's name cannot have."""
    return re.sub(r"\W", "_", name)


def sequences_of(clips, folder, skeleton):
    """By clip name. Importers put the file's name first, so an asset is the longest clip name that it ends with."""
    assets = [unreal.load_asset(path) for path in unreal.EditorAssetLibrary.list_assets(folder)]
    found = {}
    for asset in sorted(assets, key=lambda asset: len(asset.get_name())):
        if isinstance(asset, unreal.AnimSequence) and asset.get_editor_property("skeleton") == skeleton:
            names = [clip["name"] for clip in clips if plain(asset.get_name()).endswith(plain(clip["name"]))]
            if names:
                found.setdefault(max(names, key=len), asset)
    missing = [clip["name"] for clip in clips if clip.get("states") and clip["name"] not in found]
    if missing:
        raise RuntimeError("%s has no animation for %s. Import the model with its animations." % (folder, ", ".join(missing)))
    return found


def build_space(path, skeleton, samples, sequences):
    tools = unreal.AssetToolsHelpers.get_asset_tools()
    factory = unreal.BlendSpaceFactoryNew()
    factory.set_editor_property("target_skeleton", skeleton)
    package, name = tools.create_unique_asset_name(path, "")
    space = tools.create_asset(name, package.rsplit("/", 1)[0], unreal.BlendSpace, factory)

    reach = CENTIMETRES * max(abs(sample[axis]) for sample in samples for axis in ["right", "forward"])
    axes = list(space.get_editor_property("blend_parameters"))
    for axis, label in zip(axes, ["Right", "Forward"]):
        axis.set_editor_properties({"display_name": label, "min": -reach, "max": reach, "snap_to_grid": False})
    space.set_editor_property("blend_parameters", axes)

    placed = [unreal.BlendSample() for _ in samples]
    for entry, sample in zip(placed, samples):
        place = unreal.Vector(CENTIMETRES * sample["right"], CENTIMETRES * sample["forward"], 0)
        entry.set_editor_properties({"animation": sequences[sample["clip"]], "sample_value": place, "rate_scale": sample["rate"]})
    space.set_editor_property("sample_data", placed)
    # Python cannot triangulate a blend space, but its editor does on opening.
    unreal.get_editor_subsystem(unreal.AssetEditorSubsystem).open_editor_for_assets([space])
    unreal.EditorAssetLibrary.save_loaded_asset(space, only_if_is_dirty=False)


def build():
    meshes = [asset for asset in unreal.EditorUtilityLibrary.get_selected_assets() if isinstance(asset, unreal.SkeletalMesh)]
    if len(meshes) != 1:
        raise RuntimeError("Select the character's skeletal mesh in the Content Browser, and run this again.")
    skeleton = meshes[0].get_editor_property("skeleton")
    folder = meshes[0].get_path_name().rsplit("/", 1)[0]
    with open(os.path.splitext(__file__)[0] + ".clips.json", encoding="utf-8") as file:
        data = json.load(file)
    if "blendSpaces" not in data:
        raise RuntimeError("The clip data has no blend spaces. Bake with --engine unreal --controller.")
    sequences = sequences_of(data["clips"], folder, skeleton)

    for clip in data["clips"]:
        if clip.get("states"):
            sequences[clip["name"]].set_editor_property("enable_root_motion", clip["rootMotion"])
            unreal.EditorAssetLibrary.save_loaded_asset(sequences[clip["name"]])
    for space in data["blendSpaces"]:
        build_space("%s/BS_%s_%s" % (folder, meshes[0].get_name(), space["name"]), skeleton, space["samples"], sequences)


build()
`;

/** An editor script that builds blend spaces from the clip data, which it finds by its own name. */
export const unrealController = (): ExtraFile => editableFile('.py', SCRIPT);
