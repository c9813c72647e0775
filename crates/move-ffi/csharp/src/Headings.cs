#nullable enable
using System;

namespace Surefoot
{
    /// <summary>A heading is in 65,536ths of a turn from +z towards +x, the way that Unity's yaw goes.</summary>
    public static class Headings
    {
        private const int Turn = 65536;

        /// <summary>The heading of a direction over the ground.</summary>
        public static int Of(double x, double z) => FromDegrees(Math.Atan2(x, z) * 180 / Math.PI);

        /// <summary>The heading of any yaw.</summary>
        public static int FromDegrees(double degrees) => (int)Math.Round(degrees % 360 / 360 * Turn) & (Turn - 1);

        /// <summary>The yaw, from 0 up to 360.</summary>
        public static float ToDegrees(int heading) => heading * 360f / Turn;
    }
}
