#nullable enable
using System;
using System.Buffers.Binary;
using System.Text;

namespace Surefoot
{
    /// <summary>Decodes the protobuf that the library writes. It is never given a peer's bytes.</summary>
    internal sealed class Reader
    {
        /// <summary>No message of the schema holds itself, and none nests half as deep.</summary>
        private const int DepthMax = 32;

        private readonly int[] ends = new int[DepthMax];
        private AnswerBuffer buffer = null!;
        private int position;
        private int depth;
        private int wireType;

        internal Reader Open(AnswerBuffer source, int start, int end)
        {
            buffer = source;
            position = start;
            depth = 0;
            ends[0] = end;
            return this;
        }

        /// <summary>The next field's number. At the end of a message it leaves that, and gives 0.</summary>
        internal int Next()
        {
            if (position >= ends[depth])
            {
                Leave();
                return 0;
            }
            int key = (int)ReadVarint();
            wireType = key & 7;
            return key >> 3;
        }

        internal Reader Enter()
        {
            int length = (int)ReadVarint();
            ends[++depth] = position + length;
            return this;
        }

        internal void Leave() => position = ends[depth--];

        /// <summary>Passes over a field of any kind.</summary>
        internal object? ReadNothing()
        {
            if (wireType == 0)
            {
                ReadVarint();
            }
            else
            {
                Take(wireType switch { 1 => sizeof(long), 2 => (int)ReadVarint(), _ => sizeof(int) });
            }
            return null;
        }

        internal long ReadHandle()
        {
            Next();
            return ReadBits64();
        }

        internal bool ReadBool() => ReadVarint() != 0;

        internal int ReadCount() => (int)Math.Min(ReadVarint(), int.MaxValue);

        internal int ReadSigned() => (int)ReadInstant();

        internal long ReadInstant()
        {
            ulong value = ReadVarint();
            return (long)(value >> 1) ^ -(long)(value & 1);
        }

        internal TimeSpan ReadSpan() => Values.Span(ReadVarint());

        internal int ReadBits32() => BinaryPrimitives.ReadInt32LittleEndian(Take(sizeof(int)));

        internal long ReadBits64() => BinaryPrimitives.ReadInt64LittleEndian(Take(sizeof(long)));

        internal double ReadDouble() => BitConverter.Int64BitsToDouble(ReadBits64());

        internal string ReadText() => Encoding.UTF8.GetString(Take((int)ReadVarint()));

        internal byte[] ReadBytes() => Take((int)ReadVarint()).ToArray();

        private ReadOnlySpan<byte> Take(int count)
        {
            position += count;
            return buffer.Memory.Slice(position - count, count);
        }

        private ulong ReadVarint()
        {
            Span<byte> bytes = buffer.Memory;
            ulong value = 0;
            for (int shift = 0; shift < 64; shift += 7)
            {
                byte next = bytes[position++];
                value |= (next & 0x7fUL) << shift;
                if (next < 0x80)
                {
                    break;
                }
            }
            return value;
        }
    }
}
