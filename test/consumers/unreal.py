# Stands in for Unreal's Python module, with only the properties that its reference lists. Runs the script that is
# given, on a sequence for each clip, and prints what it built.
import json
import runpy
import sys
from types import SimpleNamespace as Space


def kind(*known):
    class Thing:
        def __init__(self, name="", **given):
            self.name, self.values = name, given

        def set_editor_property(self, key, value):
            assert key in known, key
            self.values[key] = value

        def set_editor_properties(self, values):
            for key, value in values.items():
                self.set_editor_property(key, value)

        get_editor_property = lambda self, key: self.values[key]
        get_name = lambda self: self.name
        get_path_name = lambda self: "/Game/Hero/" + self.name

    return Thing


script = sys.argv[1]
Sequence, Mesh, BlendSpace = kind("enable_root_motion"), kind(), kind("blend_parameters", "sample_data")
Axis = kind("display_name", "min", "max", "snap_to_grid")
with open(script[: -len(".py")] + ".clips.json") as file:
    sequences = [Sequence("hero_Anim_" + clip["name"], skeleton="bones") for clip in json.load(file)["clips"]]
spaces = []


def create_asset(name, folder, made, factory):
    spaces.append(made(name, blend_parameters=[Axis(), Axis(), Axis()]))
    return spaces[-1]


tools = Space(create_unique_asset_name=lambda path, _: (path, path.rsplit("/", 1)[1]), create_asset=create_asset)
sys.modules["unreal"] = Space(
    AnimSequence=Sequence,
    SkeletalMesh=Mesh,
    BlendSpace=BlendSpace,
    BlendSpaceFactoryNew=kind("target_skeleton"),
    BlendSample=kind("animation", "sample_value", "rate_scale"),
    Vector=lambda *parts: parts,
    AssetToolsHelpers=Space(get_asset_tools=lambda: tools),
    AssetEditorSubsystem=None,
    get_editor_subsystem=lambda _: Space(open_editor_for_assets=lambda assets: True),
    EditorAssetLibrary=Space(list_assets=lambda _: range(len(sequences)), save_loaded_asset=lambda asset, only_if_is_dirty=True: True),
    EditorUtilityLibrary=Space(get_selected_assets=lambda: [Mesh("hero", skeleton="bones")]),
    load_asset=lambda at: sequences[at],
)
runpy.run_path(script)
print(json.dumps({"spaces": spaces, "sequences": sequences}, default=lambda thing: {"name": thing.name, **thing.values}))
