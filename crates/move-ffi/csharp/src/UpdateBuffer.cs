#nullable enable
using System;

namespace Surefoot
{
    /// <summary>Each client's update, for foreach.</summary>
    public sealed class UpdateBuffer : AnswerBuffer
    {
        private const int HeadBytes = 16;
        private const int LengthOffset = 8;

        /// <summary>For foreach.</summary>
        public Enumerator GetEnumerator() => new Enumerator(Memory);

        /// <summary>One update. It holds until its buffer is next filled.</summary>
        public readonly ref struct Entry
        {
            internal Entry(ClientId client, ReadOnlySpan<byte> bytes)
            {
                Client = client;
                Bytes = bytes;
            }

            /// <summary>Whom it is for.</summary>
            public ClientId Client { get; }

            /// <summary>A bare Update.</summary>
            public ReadOnlySpan<byte> Bytes { get; }
        }

        /// <summary>Goes through the updates.</summary>
        public ref struct Enumerator
        {
            private ReadOnlySpan<byte> rest;

            internal Enumerator(ReadOnlySpan<byte> all)
            {
                rest = all;
                Current = default;
            }

            /// <summary>The present update.</summary>
            public Entry Current { get; private set; }

            /// <summary>Moves to the next, if there is one.</summary>
            public bool MoveNext()
            {
                if (rest.IsEmpty)
                {
                    return false;
                }
                var client = new ClientId(BitConverter.ToInt32(rest), BitConverter.ToInt32(rest.Slice(sizeof(int))));
                int length = (int)BitConverter.ToInt64(rest.Slice(LengthOffset));
                Current = new Entry(client, rest.Slice(HeadBytes, length));
                rest = rest.Slice(HeadBytes + Padded(length));
                return true;
            }
        }
    }
}
