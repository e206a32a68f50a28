// Stands in for the parts of Unity that our script uses, with the signatures of its scripting reference. Runs the script
// on an FBX that was set up for an earlier bake, and prints what it built.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Web.Script.Serialization;
using UnityEditor;
using UnityEditor.Animations;
using UnityEngine;

namespace UnityEngine
{
    public enum HideFlags { None, NotEditable }
    public class Object
    {
        public string name;
        public HideFlags hideFlags;
        public static T Instantiate<T>(T original) where T : Object => (T)original.MemberwiseClone();
    }
    public class Animator { }
    public class Motion : Object { }
    public class AnimationClip : Motion { public bool legacy, loopTime = true; public float length; public Dictionary<string, Keyframe[]> curves = new Dictionary<string, Keyframe[]>(); }
    public struct Vector2 { public float x, y; public Vector2(float x, float y) { this.x = x; this.y = y; } }
    public struct Keyframe { public float time, value; public Keyframe(float time, float value, float inTangent, float outTangent) { this.time = time; this.value = value; } }
    public class AnimationCurve { public Keyframe[] keys; public AnimationCurve(params Keyframe[] keys) { this.keys = keys; } }
    public enum AnimatorControllerParameterType { Float, Trigger }
    public static class JsonUtility { public static T FromJson<T>(string json) => Host.Json.Deserialize<T>(json); }
}

namespace UnityEditor
{
    public class MenuItem : Attribute { public MenuItem(string itemName) { } }
    public static class Selection { public static UnityEngine.Object activeObject; }
    public class AssetImporter { public static AssetImporter GetAtPath(string path) => Host.Importer; public void SaveAndReimport() { } }
    public enum ModelImporterAnimationCompression { KeyframeReduction, Off }
    public class ModelImporterClipAnimation { public string name; public float firstFrame, lastFrame; }
    public class ModelImporter : AssetImporter { public ModelImporterClipAnimation[] clipAnimations, defaultClipAnimations; public ModelImporterAnimationCompression animationCompression; }
    public class AnimationClipSettings { public bool loopTime; }
    public struct EditorCurveBinding { public string propertyName; public static EditorCurveBinding FloatCurve(string path, Type type, string name) => new EditorCurveBinding { propertyName = name }; }
    public static class AnimationUtility
    {
        public static AnimationClipSettings GetAnimationClipSettings(AnimationClip clip) => new AnimationClipSettings { loopTime = clip.loopTime };
        public static void SetAnimationClipSettings(AnimationClip clip, AnimationClipSettings settings) => clip.loopTime = settings.loopTime;
        public static void SetEditorCurve(AnimationClip clip, EditorCurveBinding binding, AnimationCurve curve) => clip.curves[binding.propertyName] = curve.keys;
    }
    public static class AssetDatabase
    {
        public static string[] GetAllAssetPaths() => Directory.GetFiles("Assets");
        public static UnityEngine.Object[] LoadAllAssetRepresentationsAtPath(string path) =>
            Host.Importer.clipAnimations.Select(take => new AnimationClip { name = take.name, length = (take.lastFrame - take.firstFrame) / 120 }).ToArray();
        public static string GenerateUniqueAssetPath(string path) => path;
        public static void AddObjectToAsset(UnityEngine.Object added, UnityEngine.Object asset) => Host.Clips.Add(added);
        public static void SaveAssets() { }
    }
}

namespace UnityEditor.Animations
{
    public enum BlendTreeType { SimpleDirectional2D = 1, FreeformDirectional2D }
    public enum AnimatorConditionMode { If }
    public struct ChildMotion { public Motion motion; public Vector2 position; public float timeScale; }
    public class BlendTree : Motion { public BlendTreeType blendType; public string blendParameter, blendParameterY; public ChildMotion[] children; }
    public class AnimatorStateTransition
    {
        public string to, trigger;
        public bool hasFixedDuration, hasExitTime;
        public float duration, exitTime, offset;
        public void AddCondition(AnimatorConditionMode mode, float threshold, string parameter) => trigger = parameter;
    }
    public class AnimatorState : UnityEngine.Object
    {
        public Motion motion;
        public List<AnimatorStateTransition> transitions = new List<AnimatorStateTransition>();
        public AnimatorStateTransition AddTransition(AnimatorState target) { transitions.Add(new AnimatorStateTransition { to = target.name }); return transitions.Last(); }
    }
    public class AnimatorStateMachine
    {
        public AnimatorState defaultState;
        public List<AnimatorState> states = new List<AnimatorState>();
        public AnimatorState AddState(string name) { states.Add(new AnimatorState { name = name }); return states.Last(); }
    }
    public class AnimatorControllerLayer { public AnimatorStateMachine stateMachine = new AnimatorStateMachine(); }
    public class AnimatorController : UnityEngine.Object
    {
        public AnimatorControllerLayer[] layers = { new AnimatorControllerLayer() };
        public static AnimatorController CreateAnimatorControllerAtPath(string path) => new AnimatorController();
        public void AddParameter(string name, AnimatorControllerParameterType type) { }
        public AnimatorState CreateBlendTreeInController(string name, out BlendTree tree)
        {
            var state = layers[0].stateMachine.AddState(name);
            state.motion = tree = new BlendTree();
            return state;
        }
    }
}

static class Host
{
    public static JavaScriptSerializer Json = new JavaScriptSerializer { MaxJsonLength = int.MaxValue };
    public static ModelImporter Importer = new ModelImporter();
    public static List<object> Clips = new List<object>();
    class Entry { public string name = ""; public float duration = 0; }
    class Data { public Entry[] clips = null; }

    static void Main()
    {
        var clips = Json.Deserialize<Data>(File.ReadAllText("Assets/hero.glb.clips.json")).clips;
        Importer.defaultClipAnimations = clips.Select(clip => new ModelImporterClipAnimation { name = clip.name, lastFrame = 120 * clip.duration }).ToArray();
        Importer.clipAnimations = new[] { new ModelImporterClipAnimation { name = "walk_forward", lastFrame = 7 } };
        var script = Assembly.GetExecutingAssembly().GetTypes().First(type => type.Name.StartsWith("Gaitbake_"));
        script.GetMethod("Build", BindingFlags.NonPublic | BindingFlags.Static).Invoke(null, null);
        Console.Write(Json.Serialize(new { clips = Clips, machine = ((AnimatorController)Selection.activeObject).layers[0].stateMachine }));
    }
}
