#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Surefoot
{
    /// <summary>Memory that the library fills in one call. It grows to the largest answer so far.</summary>
    public abstract class AnswerBuffer
    {
        // Longs, so that the doubles in it are aligned, as 32-bit phones need.
        private long[] words = new long[512];

        internal AnswerBuffer()
        {
        }

        internal int Length { get; set; }

        internal int Capacity => words.Length * sizeof(long);

        internal ref long Start => ref words[0];

        // Not a ReadOnlySpan, because Mono 6.8 cannot index one.
        internal Span<byte> Memory => MemoryMarshal.AsBytes(new Span<long>(words)).Slice(0, Length);

        internal static int Padded(int length) => (length + 7) & ~7;

        internal void Grow(int needed) => words = new long[(needed / sizeof(long) * 3 / 2) + 1];

        internal T ReadAt<T>(int offset)
            where T : struct => MemoryMarshal.Cast<byte, T>(Memory.Slice(offset))[0];
    }

    /// <summary>Bytes to send. They are whole frames.</summary>
    public sealed class SendBuffer : AnswerBuffer
    {
        /// <summary>The bytes, which may be none. They hold until this buffer is next filled.</summary>
        public ReadOnlySpan<byte> Bytes => Memory;
    }

    /// <summary>Every unit's position, at the index of its slot. An empty slot has the origin.</summary>
    public sealed class PositionBuffer : AnswerBuffer
    {
        /// <summary>How many slots there are.</summary>
        public int Count => Points.Length;

        private Span<Point> Points => MemoryMarshal.Cast<byte, Point>(Memory);

        /// <summary>The position of the unit in a slot.</summary>
        public Point this[int slot] => Points[slot];

        /// <summary>For foreach.</summary>
        public Span<Point>.Enumerator GetEnumerator() => Points.GetEnumerator();
    }
}
