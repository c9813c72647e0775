using System;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using Surefoot.Samples;
using UnityEngine;
using UnityEngine.AI;

namespace Surefoot.Tests
{
    /// <summary>Runs the Unity package's scripts on the stand-ins.</summary>
    internal static class UnityTests
    {
        internal static void ExportsAMeshThatOpens()
        {
            CultureInfo commas = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            commas.NumberFormat.NumberDecimalSeparator = ",";
            CultureInfo.CurrentCulture = commas;
            // Unity shares no vertices between polygons.
            Vector3[] corners = { new(1, 0.5f, 0), new(5, 0.5f, 0), new(5, 2.5f, 4), new(1, 2.5f, 4) };
            int[] order = { 0, 2, 1, 0, 3, 2 };
            int[] areas = { 0, 3 };
            Vector3[] vertices = order.Select(index => corners[index]).ToArray();
            NavMesh.Baked = new NavMeshTriangulation { vertices = vertices, indices = Enumerable.Range(0, 6).ToArray(), areas = areas };
            NavMeshExport.Export();

            byte[] file = File.ReadAllBytes(UnityEditor.AssetDatabase.Imported);
            using TerrainMap mesh = TerrainMap.FromBytes(file);
            Check.Equal(150.0, mesh.GroundHeight(new Point(200, 0, 200)));
            Check.Equal(null, mesh.Obstacle(new Point(450, 100, 100), new Point(150, 200, 300)));
            using TerrainMap flooded = TerrainMap.FromMeshFile(file, new MeshSettings { Areas = new[] { new Area(3) { IsWater = true } } });
            Check.Equal((true, false), (flooded.IsWater(new Point(150, 200, 300)), flooded.IsWater(new Point(450, 100, 100))));
        }

        internal static void Plays(string mapFile, int port, int seconds)
        {
            GameObject[] prefabs = { new GameObject { name = "hero" }, new GameObject(), new GameObject { name = "wolf" } };
            var player = new SurefootPlayer { Port = port, Map = new TextAsset { bytes = File.ReadAllBytes(mapFile) }, Prefabs = prefabs };
            var sample = new ClickAndJoystick { Sibling = player };
            var clock = Stopwatch.StartNew();
            void RunUntil(Func<bool> isDone, string what)
            {
                while (!isDone())
                {
                    Check.That(clock.Elapsed.TotalSeconds < seconds, what);
                    Thread.Sleep(10);
                    Time.realtimeSinceStartupAsDouble = clock.Elapsed.TotalSeconds;
                    Call(player, "Update");
                    Call(sample, "Update");
                    Call(player, "LateUpdate");
                    Input.IsClicking = false;
                }
            }
            Call(sample, "Awake");
            Call(player, "OnEnable");
            RunUntil(() => player.Hero != null && UnityEngine.Object.Alive.Any(it => it.name == "wolf"), "no hero or no wolf came");

            Vector3 start = player.Hero!.position;
            Input.mousePosition = new Vector3(start.x + 20, 0, start.z);
            Input.IsClicking = true;
            RunUntil(() => Math.Abs(player.Hero.position.x - start.x) + Math.Abs(player.Hero.position.z - start.z) > 1, "a click moved nothing");
            Input.Horizontal = -1;
            RunUntil(() => Math.Abs(player.Hero.eulerAngles.y - 270) < 1, "the stick did not turn it west");
            Call(player, "OnDisable");
            Check.Equal(0, UnityEngine.Object.Alive.Count);
            Check.Equal("", UnityEngine.Debug.Warnings);

            player.Map = new TextAsset { bytes = System.Text.Encoding.ASCII.GetBytes("type octile\nheight 1\nwidth 1\nmap\n.\n") };
            Input.Horizontal = 0;
            Call(player, "OnEnable");
            RunUntil(() => UnityEngine.Debug.Warnings.Contains("another map"), "a wrong map was not logged");
            Call(player, "OnDisable");
        }

        private static void Call(MonoBehaviour script, string method) =>
            script.GetType().GetMethod(method, BindingFlags.Instance | BindingFlags.NonPublic)!.Invoke(script, null);
    }
}
