#nullable enable
using System;
using System.IO;
using UnityEditor;
using UnityEngine.AI;

namespace Surefoot
{
    /// <summary>Exports the open scene's navigation mesh, for the server and for SurefootPlayer.Map.</summary>
    internal static class NavMeshExport
    {
        [MenuItem("Tools/Surefoot/Export Navigation Mesh")]
        internal static void Export()
        {
            NavMeshTriangulation mesh = NavMesh.CalculateTriangulation();
            if (mesh.indices.Length == 0)
            {
                EditorUtility.DisplayDialog("Surefoot", "The open scene has no navigation mesh. Bake one first.", "OK");
                return;
            }
            // Unity takes a file as a TextAsset only if its name ends in .bytes. As .obj it would be a model.
            string path = EditorUtility.SaveFilePanelInProject("Export Navigation Mesh", "level", "bytes", "");
            if (path.Length > 0)
            {
                Point[] vertices = Array.ConvertAll(mesh.vertices, vertex => new Point(vertex.x, vertex.y, vertex.z));
                File.WriteAllText(path, NavMeshObj.Format(vertices, mesh.indices, mesh.areas));
                AssetDatabase.ImportAsset(path);
            }
        }
    }
}
