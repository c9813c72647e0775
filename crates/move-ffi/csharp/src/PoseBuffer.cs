#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Surefoot
{
    /// <summary>The units that a client draws. Going through them allocates nothing.</summary>
    public sealed class PoseBuffer : AnswerBuffer
    {
        /// <summary>How many units there are.</summary>
        public int Count => Poses.Length;

        private Span<UnitPose> Poses => MemoryMarshal.Cast<byte, UnitPose>(Memory);

        /// <summary>One of them.</summary>
        public UnitPose this[int index] => Poses[index];

        /// <summary>For foreach.</summary>
        public Span<UnitPose>.Enumerator GetEnumerator() => Poses.GetEnumerator();
    }

    /// <summary>A unit as it is to be drawn. Client.Pose has the rest of its look.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct UnitPose
    {
        private const byte None = 255;

        private readonly Point position;
        private readonly double speed;
        private readonly UnitId unit;
        private readonly int tag;
        private readonly int mount;
        private readonly ushort facing;
        private readonly byte attitude;
        private readonly byte state;
        private readonly byte speedType;
        private readonly byte flight;
        private readonly byte role;
        private readonly byte flags;

        /// <summary>Which unit it is.</summary>
        public UnitId Unit => unit;

        /// <summary>The host's number for it, such as which model to draw.</summary>
        public int Tag => tag;

        /// <summary>Where to draw it, in world units.</summary>
        public Point Position => position;

        /// <summary>Its speed over the ground, in units per second.</summary>
        public double Speed => speed;

        /// <summary>The way that it faces, in 65,536ths of a turn from +z towards +x.</summary>
        public int Facing => facing;

        /// <summary>Its gait, which it keeps at rest.</summary>
        public Gait Gait => new Gait((Attitude)attitude, (State)state, (SpeedType)speedType);

        /// <summary>The jump or special move that it is in, if any.</summary>
        public FlightKind? Flight => flight == None ? null : (FlightKind?)flight;

        /// <summary>As what the client controls it, if it does.</summary>
        public Role? Role => role == None ? null : (Role?)role;

        /// <summary>It runs on the spot against a wall.</summary>
        public bool IsNearBlock => (flags & 1) != 0;

        /// <summary>The model of its mount or vehicle, if it has one.</summary>
        public int? Mount => (flags & 2) != 0 ? (int?)mount : null;

        /// <summary>Something keeps it from moving.</summary>
        public bool IsHeld => (flags & 4) != 0;

        /// <summary>It is a passenger.</summary>
        public bool IsCarried => (flags & 8) != 0;
    }
}
