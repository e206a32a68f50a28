import type { Character } from '../core/character.ts';
import { checksumOf, editableFile, SEAL } from './editable.ts';
import type { ExtraFile } from './side-files.ts';

/** A C# string. C# ends lines at more characters than JSON escapes. */
const literal = (text: string): string =>
  JSON.stringify(text).replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** In a menu's text, a word that starts with one of these would be a shortcut. */
const menuText = (text: string): string => text.replace(/(?<=\s)[%#&^_]+/g, '');

const scriptFor = (fileName: string, path: string, className: string): string => `\
// Builds an Animator Controller from the clips that gaitbake baked: Tools > gaitbake > the model's name.
// A bake keeps this file once you have edited it. ${SEAL}
#if UNITY_EDITOR
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.Animations;
using UnityEngine;

static class ${className}
{
    const string Model = ${literal(fileName)};

#pragma warning disable 649 // JsonUtility fills these in.
    [Serializable] class Clip { public string name; public bool loop; public float[] x, z, yaw; }
    [Serializable] class Sample { public string clip; public float right, forward, rate; }
    [Serializable] class State { public string name; public Sample[] samples; }
    [Serializable] class Transition { public string from, to; public bool isTriggered; public float seconds, exitTime, offset; }
    [Serializable] class Plan { public Clip[] clips; public State[] states; public Transition[] transitions; }
    [Serializable] class ClipData { public Plan animator; }
#pragma warning restore 649

    [MenuItem(${literal(`Tools/gaitbake/${menuText(path)}`)})]
    static void Build()
    {
        var script = AssetDatabase.GetAllAssetPaths().First(asset =>
            asset.EndsWith("/" + Model + ".cs", StringComparison.Ordinal) && File.ReadAllText(asset).Contains(nameof(${className})));
        var path = script.Substring(0, script.Length - ".cs".Length);
        var plan = JsonUtility.FromJson<ClipData>(File.ReadAllText(path + ".clips.json")).animator;
        if (plan == null || plan.states == null || plan.states.Length == 0)
            throw new InvalidOperationException(path + ".clips.json has no states. Bake idles and gaits with --engine unity --controller.");
        ImportTakes(AssetImporter.GetAtPath(path) as ModelImporter, plan.clips);
        var imported = AssetDatabase.LoadAllAssetRepresentationsAtPath(path).OfType<AnimationClip>().Where(clip => !clip.legacy).ToLookup(clip => clip.name);
        var missing = plan.clips.FirstOrDefault(clip => !imported.Contains(clip.name));
        if (missing != null)
            throw new InvalidOperationException(path + " has no clip " + missing.name + ". Import its animation for Mecanim, not as Legacy.");

        var controller = AnimatorController.CreateAnimatorControllerAtPath(AssetDatabase.GenerateUniqueAssetPath(path + ".controller"));
        controller.AddParameter("Right", AnimatorControllerParameterType.Float);
        controller.AddParameter("Forward", AnimatorControllerParameterType.Float);
        var clips = plan.clips.ToDictionary(clip => clip.name, clip => Copy(imported[clip.name].First(), clip));
        foreach (var clip in clips.Values) AssetDatabase.AddObjectToAsset(clip, controller);
        var states = plan.states.ToDictionary(state => state.name, state => AddState(controller, state, clips));
        controller.layers[0].stateMachine.defaultState = states[plan.states[0].name];
        foreach (var join in plan.transitions)
        {
            var transition = states[join.from].AddTransition(states[join.to]);
            transition.hasFixedDuration = true;
            transition.duration = join.seconds;
            transition.hasExitTime = join.exitTime > 0;
            transition.exitTime = join.exitTime;
            transition.offset = join.offset;
            if (join.isTriggered) transition.AddCondition(AnimatorConditionMode.If, 0, join.to);
        }
        AssetDatabase.SaveAssets();
        Selection.activeObject = controller;
    }

    static AnimatorState AddState(AnimatorController controller, State state, Dictionary<string, AnimationClip> clips)
    {
        controller.AddParameter(state.name, AnimatorControllerParameterType.Trigger);
        if (state.samples.Length == 1)
        {
            var single = controller.layers[0].stateMachine.AddState(state.name);
            single.motion = clips[state.samples[0].clip];
            return single;
        }
        BlendTree tree;
        var blended = controller.CreateBlendTreeInController(state.name, out tree);
        tree.blendType = BlendTreeType.FreeformDirectional2D;
        tree.blendParameter = "Right";
        tree.blendParameterY = "Forward";
        tree.children = state.samples.Select(sample => new ChildMotion
        {
            motion = clips[sample.clip], position = new Vector2(sample.right, sample.forward), timeScale = sample.rate,
        }).ToArray();
        return blended;
    }

    // Imported clips are read-only. The glTF importers loop them all, and none reads the travel, which becomes root motion here.
    static AnimationClip Copy(AnimationClip imported, Clip clip)
    {
        var copy = UnityEngine.Object.Instantiate(imported);
        copy.name = clip.name;
        copy.hideFlags = HideFlags.None;
        var settings = AnimationUtility.GetAnimationClipSettings(copy);
        settings.loopTime = clip.loop;
        AnimationUtility.SetAnimationClipSettings(copy, settings);
        if (clip.x.Length == 0) return copy;
        var turns = clip.yaw.Select(yaw => yaw * Math.PI / 360).ToArray();
        var curves = new Dictionary<string, float[]>
        {
            { "MotionT.x", clip.x }, { "MotionT.y", new float[2] }, { "MotionT.z", clip.z },
            { "MotionQ.x", new float[2] }, { "MotionQ.y", turns.Select(half => (float)Math.Sin(half)).ToArray() },
            { "MotionQ.z", new float[2] }, { "MotionQ.w", turns.Select(half => (float)Math.Cos(half)).ToArray() },
        };
        foreach (var curve in curves)
            AnimationUtility.SetEditorCurve(copy, EditorCurveBinding.FloatCurve("", typeof(Animator), curve.Key), Polyline(curve.Value, imported.length));
        return copy;
    }

    static AnimationCurve Polyline(float[] values, float seconds)
    {
        var last = values.Length - 1;
        var step = seconds / last;
        Func<int, float> slope = span => (values[span + 1] - values[span]) / step;
        return new AnimationCurve(values.Select((value, at) => new Keyframe(at * step, value, slope(Math.Max(at - 1, 0)), slope(Math.Min(at, last - 1)))).ToArray());
    }

    // Only an FBX has this importer. Its key reduction is lossy, and clips that were set up for an earlier bake keep their old frames.
    static void ImportTakes(ModelImporter importer, Clip[] clips)
    {
        if (importer == null) return;
        var takes = importer.clipAnimations.ToList();
        foreach (var fresh in importer.defaultClipAnimations)
        {
            var own = takes.Find(take => take.name == fresh.name);
            if (own == null) takes.Add(fresh);
            else if (clips.Any(clip => clip.name == fresh.name))
            {
                own.firstFrame = fresh.firstFrame;
                own.lastFrame = fresh.lastFrame;
            }
        }
        importer.clipAnimations = takes.ToArray();
        importer.animationCompression = ModelImporterAnimationCompression.Off;
        importer.SaveAndReimport();
    }
}
#endif
`;

/** An editor script that builds an Animator Controller from the clip data. `path` ends in `fileName`. */
export function unityController({ skeleton, parts }: Character, fileName: string, path: string): ExtraFile {
  // A project's scripts are compiled together, and files in two folders may have one name.
  const identity = [path, skeleton.joints.map(({ name }) => name), parts.map(({ positions }) => positions.length)];
  return editableFile('.cs', scriptFor(fileName, path, `Gaitbake_${checksumOf(JSON.stringify(identity))}`));
}
