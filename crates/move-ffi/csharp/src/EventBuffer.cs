#nullable enable
namespace Surefoot
{
    /// <summary>A scene's events, for foreach. Those whose details are not asked for allocate nothing.</summary>
    public sealed class EventBuffer : AnswerBuffer
    {
        private const int HeadBytes = 24;
        private const int LengthOffset = 20;

        private readonly Reader reader = new Reader();

        /// <summary>For foreach.</summary>
        public Enumerator GetEnumerator() => new Enumerator(this);

        /// <summary>One event. It holds until its buffer is next filled.</summary>
        public readonly ref struct Entry
        {
            private readonly EventBuffer buffer;
            private readonly int start;

            internal Entry(EventBuffer buffer, int start)
            {
                this.buffer = buffer;
                this.start = start;
            }

            /// <summary>When it happened, in microseconds.</summary>
            public long At => buffer.ReadAt<long>(start);

            /// <summary>To whom.</summary>
            public UnitId Unit => buffer.ReadAt<UnitId>(start + 8);

            /// <summary>What happened.</summary>
            public EventKind.Case Which => (EventKind.Case)buffer.ReadAt<int>(start + 16);

            /// <summary>What happened, with the details.</summary>
            public EventKind Kind()
            {
                int body = start + HeadBytes;
                return EventKind.Read(buffer.reader.Open(buffer, body, body + buffer.ReadAt<int>(start + LengthOffset)));
            }
        }

        /// <summary>Goes through the events in order of time.</summary>
        public ref struct Enumerator
        {
            private readonly EventBuffer buffer;
            private int start;
            private int next;

            internal Enumerator(EventBuffer buffer)
            {
                this.buffer = buffer;
                start = 0;
                next = 0;
            }

            /// <summary>The present event.</summary>
            public Entry Current => new Entry(buffer, start);

            /// <summary>Moves to the next, if there is one.</summary>
            public bool MoveNext()
            {
                start = next;
                if (start >= buffer.Length)
                {
                    return false;
                }
                next += HeadBytes + Padded(buffer.ReadAt<int>(start + LengthOffset));
                return true;
            }
        }
    }
}
