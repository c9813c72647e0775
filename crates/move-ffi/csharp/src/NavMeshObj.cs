#nullable enable
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Surefoot
{
    /// <summary>Writes an engine's navigation mesh as the OBJ that TerrainMap and the server read.</summary>
    public static class NavMeshObj
    {
        /// <summary>The file's text. Coordinates stay as they are, so it needs no mirroring.</summary>
        /// <param name="vertices">In the engine's units, with y up.</param>
        /// <param name="indices">Three vertices for each triangle.</param>
        /// <param name="areas">Each triangle's area number.</param>
        public static string Format(IReadOnlyList<Point> vertices, IReadOnlyList<int> indices, IReadOnlyList<int> areas)
        {
            if (indices.Count != 3 * areas.Count || indices.Any(index => index < 0 || index >= vertices.Count))
            {
                throw new ArgumentException("Each triangle needs an area, and three of the vertices.", nameof(indices));
            }
            var text = new StringBuilder();
            CultureInfo culture = CultureInfo.InvariantCulture;
            foreach (Point vertex in vertices)
            {
                text.AppendFormat(culture, "v {0:0.#####} {1:0.#####} {2:0.#####}\n", vertex.X, vertex.Y, vertex.Z);
            }
            foreach (IGrouping<int, int> area in Enumerable.Range(0, areas.Count).GroupBy(triangle => areas[triangle]))
            {
                text.AppendFormat(culture, "g area_{0}\n", area.Key);
                foreach (int first in area.Select(triangle => 3 * triangle))
                {
                    text.AppendFormat(
                        culture, "f {0} {1} {2}\n", indices[first] + 1, indices[first + 1] + 1, indices[first + 2] + 1);
                }
            }
            return text.ToString();
        }
    }
}
