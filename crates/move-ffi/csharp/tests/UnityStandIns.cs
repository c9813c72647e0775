// As much of Unity's API as the package uses, written from its reference, so that the scripts compile and run here.
using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x;
        public float y;
        public float z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 operator /(Vector3 vector, float by) => new Vector3(vector.x / by, vector.y / by, vector.z / by);
    }

    public struct Quaternion
    {
        public Vector3 eulerAngles;

        public static Quaternion Euler(float x, float y, float z) => new Quaternion { eulerAngles = new Vector3(x, y, z) };
    }

    public struct Ray
    {
        public Vector3 origin;
    }

    public struct RaycastHit
    {
        public Vector3 point;
    }

    public class Object
    {
        internal static List<GameObject> Alive { get; } = new List<GameObject>();

        public static GameObject Instantiate(GameObject original)
        {
            Alive.Add(new GameObject { name = original.name });
            return Alive[^1];
        }

        public static void Destroy(GameObject victim) => Alive.Remove(victim);
    }

    public sealed class Transform
    {
        public Vector3 position;
        public Vector3 eulerAngles;

        public void SetPositionAndRotation(Vector3 to, Quaternion facing) => (position, eulerAngles) = (to, facing.eulerAngles);
    }

    public sealed class GameObject : Object
    {
        public string name = "";
        public Transform transform = new Transform();
    }

    public class MonoBehaviour : Object
    {
        public bool enabled = true;

        internal MonoBehaviour? Sibling { get; set; }

        public T GetComponent<T>()
            where T : MonoBehaviour => (T)Sibling!;
    }

    public sealed class TextAsset
    {
        public byte[] bytes = Array.Empty<byte>();
    }

    public sealed class Camera
    {
        public Transform transform = new Transform();

        public static Camera main { get; } = new Camera();

        public Ray ScreenPointToRay(Vector3 point) => new Ray { origin = point };
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class RequireComponentAttribute : Attribute
    {
        public RequireComponentAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    public static class Time
    {
        public static double realtimeSinceStartupAsDouble { get; set; }
    }

    public static class Debug
    {
        public static string Warnings { get; private set; } = "";

        public static void LogWarning(object message, Object context) => Warnings += $"{context}: {message}\n";

        public static void Log(object message) => Console.WriteLine(message);

        public static void LogError(object message, Object context) => Console.WriteLine($"{context}: {message}");
    }

    public static class Input
    {
        public static Vector3 mousePosition { get; set; }

        internal static bool IsClicking { get; set; }

        internal static float Horizontal { get; set; }

        public static float GetAxisRaw(string axis) => axis == "Horizontal" ? Horizontal : 0;

        public static bool GetMouseButtonDown(int button) => IsClicking && button == 0;

        public static bool GetButtonDown(string button) => button.Length == 0;
    }

    public static class Physics
    {
        public static bool Raycast(Ray ray, out RaycastHit hit)
        {
            hit = new RaycastHit { point = ray.origin };
            return true;
        }
    }
}

namespace UnityEngine.AI
{
    public struct NavMeshTriangulation
    {
        public Vector3[] vertices;
        public int[] indices;
        public int[] areas;
    }

    public static class NavMesh
    {
        internal static NavMeshTriangulation Baked { get; set; }

        public static NavMeshTriangulation CalculateTriangulation() => Baked;
    }
}

namespace UnityEditor
{
    [AttributeUsage(AttributeTargets.Method)]
    public sealed class MenuItemAttribute : Attribute
    {
        public MenuItemAttribute(string path) => Path = path;

        public string Path { get; }
    }

    public static class EditorUtility
    {
        public static bool DisplayDialog(string title, string message, string ok) => throw new InvalidOperationException(title + message + ok);

        public static string SaveFilePanelInProject(string title, string name, string extension, string message) => $"{name}.{extension}";
    }

    public static class AssetDatabase
    {
        internal static string Imported { get; private set; } = "";

        public static void ImportAsset(string path) => Imported = path;
    }
}
