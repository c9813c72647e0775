#nullable enable
using System;
using System.Buffers.Binary;
using System.Text;

namespace Surefoot
{
    /// <summary>Encodes one call's arguments as protobuf, and makes the call. Each thread has one.</summary>
    internal sealed class Writer
    {
        private const int Varint = 0;
        private const int Fixed64 = 1;
        private const int Delimited = 2;
        private const int Fixed32 = 5;
        /// <summary>A nested message's length always takes this many bytes, so it can be filled in afterwards.</summary>
        private const int LengthBytes = 5;
        private const int FirstCapacity = 4096;
        /// <summary>What a save or a map made a buffer grow by is given back.</summary>
        private const int CapacityKept = 1 << 20;
        private const int ArgumentBytesMax = 1 << 30;

        [ThreadStatic]
        private static Writer? ofThread;

        private readonly Reader reader = new Reader();
        private readonly byte[] method = new byte[128];
        private byte[] arguments = new byte[FirstCapacity];
        private SendBuffer answer = new SendBuffer();
        private int position;

        internal static Writer Start(string name)
        {
            Writer writer = ofThread ??= new Writer();
            if (writer.arguments.Length > CapacityKept)
            {
                writer.arguments = new byte[FirstCapacity];
            }
            if (writer.answer.Capacity > CapacityKept)
            {
                writer.answer = new SendBuffer();
            }
            for (int at = 0; at < name.Length; at++)
            {
                writer.method[at] = (byte)name[at];
            }
            writer.method[name.Length] = 0;
            writer.position = 0;
            return writer;
        }

        internal Reader Call(long handle)
        {
            Call(handle, answer);
            return reader.Open(answer, 0, answer.Length);
        }

        internal void Call(long handle, AnswerBuffer into)
        {
            into.Length = 0;
            ErrorCode status = Native.Call(
                handle,
                ref method[0],
                ref arguments[0],
                (UIntPtr)position,
                ref into.Start,
                (UIntPtr)into.Capacity,
                out UIntPtr length);
            if (status == ErrorCode.ShortBuffer)
            {
                try
                {
                    into.Grow(checked((int)length));
                    status = Native.TakeAnswer(ref into.Start, (UIntPtr)into.Capacity, out length);
                }
                finally
                {
                    Native.DropAnswer();
                }
            }
            into.Length = status == ErrorCode.Ok ? (int)length : throw SurefootException.Last(status);
        }

        /// <summary>Starts a nested message. Pass the result to End.</summary>
        internal int Begin(int field)
        {
            WriteKey(field, Delimited);
            position += LengthBytes;
            return position;
        }

        internal void End(int start)
        {
            int length = position - start;
            for (int index = 0; index < LengthBytes; index++)
            {
                int more = index < LengthBytes - 1 ? 0x80 : 0;
                arguments[start - LengthBytes + index] = (byte)(((length >> (7 * index)) & 0x7f) | more);
            }
        }

        internal void WriteBool(int field, bool value) => WriteNumber(field, value ? 1UL : 0UL);

        internal void WriteCount(int field, int value, string name) =>
            WriteNumber(field, value >= 0 ? (ulong)value : throw Negative(name, value));

        internal void WriteSigned(int field, int value) => WriteInstant(field, value);

        internal void WriteInstant(int field, long value) => WriteNumber(field, (ulong)((value << 1) ^ (value >> 63)));

        internal void WriteSpan(int field, TimeSpan value, string name) =>
            WriteNumber(field, value.Ticks >= 0 ? (ulong)value.Ticks / Values.TicksPerMicrosecond : throw Negative(name, value));

        internal void WriteBits32(int field, int value)
        {
            WriteKey(field, Fixed32);
            BinaryPrimitives.WriteInt32LittleEndian(arguments.AsSpan(position), value);
            position += sizeof(int);
        }

        internal void WriteBits64(int field, long value)
        {
            WriteKey(field, Fixed64);
            BinaryPrimitives.WriteInt64LittleEndian(arguments.AsSpan(position), value);
            position += sizeof(long);
        }

        internal void WriteDouble(int field, double value) => WriteBits64(field, BitConverter.DoubleToInt64Bits(value));

        internal void WriteText(int field, string value, string name) =>
            WriteBytes(field, Encoding.UTF8.GetBytes(Values.Given(value, name)));

        internal void WriteBytes(int field, ReadOnlySpan<byte> value)
        {
            int start = Begin(field);
            Reserve(value.Length);
            value.CopyTo(arguments.AsSpan(position));
            position += value.Length;
            End(start);
        }

        private static ArgumentOutOfRangeException Negative(string name, object value) =>
            new ArgumentOutOfRangeException(name, value, "It must not be negative.");

        private void WriteNumber(int field, ulong value)
        {
            WriteKey(field, Varint);
            WriteVarint(value);
        }

        /// <summary>It also makes room for any number after the key.</summary>
        private void WriteKey(int field, int wireType)
        {
            Reserve(32);
            WriteVarint((ulong)((field << 3) | wireType));
        }

        private void WriteVarint(ulong value)
        {
            for (; value >= 0x80; value >>= 7)
            {
                arguments[position++] = (byte)((value & 0x7f) | 0x80);
            }
            arguments[position++] = (byte)value;
        }

        private void Reserve(int count)
        {
            long needed = (long)position + count;
            if (needed > ArgumentBytesMax)
            {
                throw new ArgumentException($"The arguments are over {ArgumentBytesMax} bytes.");
            }
            if (needed > arguments.Length)
            {
                Array.Resize(ref arguments, (int)(needed + (needed / 2)));
            }
        }
    }
}
