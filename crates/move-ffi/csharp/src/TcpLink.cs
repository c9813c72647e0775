#nullable enable
using System;
using System.Net.Sockets;
using System.Threading.Tasks;

namespace Surefoot
{
    /// <summary>
    /// Carries a session over TCP. It never blocks and starts no thread. When the connection is lost it connects again,
    /// and the player resumes.
    /// </summary>
    public sealed class TcpLink : IDisposable
    {
        private const long FirstRetryMicros = 250_000;
        private const long RetryMicrosMax = 8_000_000;
        /// <summary>The session pings every 2 s, so a link that is silent for this long is dead.</summary>
        private const long SilenceMicrosMax = 15_000_000;
        /// <summary>A megabyte. A longer backlog is read over several frames.</summary>
        private const int ReadsPerFrameMax = 64;

        private readonly Session session;
        private readonly string host;
        private readonly int port;
        private readonly Join join;
        private readonly byte[] incoming = new byte[16 * 1024];
        private readonly SendBuffer outgoing = new SendBuffer();
        private int sentCount;
        private Socket? socket;
        private Task? connecting;
        private long lastHeard;
        private long nextTry = long.MinValue;
        private long retryMicros = FirstRetryMicros;
        private bool hasEnded;

        /// <summary>It connects in its first Receive. The session stays the caller's to dispose.</summary>
        public TcpLink(Session session, string host, int port, Join? join = null)
        {
            this.session = Values.Given(session, nameof(session));
            this.host = Values.Given(host, nameof(host));
            this.port = port;
            this.join = join ?? new Join();
        }

        /// <summary>Whether the player is in the game on a live connection.</summary>
        public bool IsJoined => socket != null && connecting == null && session.IsJoined();

        /// <summary>Why the last connection ended, if one has.</summary>
        public string? LastFailure { get; private set; }

        /// <summary>Starts a frame: advances the session, and hands it what has arrived.</summary>
        /// <param name="now">A clock that also runs in the background, in microseconds.</param>
        public void Receive(long now)
        {
            session.AdvanceTo(now);
            if (socket == null && !hasEnded && now >= nextTry)
            {
                socket = new Socket(SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
                connecting = socket.ConnectAsync(host, port);
                lastHeard = now;
            }
            if (socket != null && connecting is { IsCompleted: true })
            {
                FinishConnecting(socket, connecting, now);
            }
            for (int reads = 0; reads < ReadsPerFrameMax && socket != null && connecting == null; reads++)
            {
                if (!socket.Poll(0, SelectMode.SelectRead))
                {
                    break;
                }
                Read(socket, now);
            }
            if (socket != null && now - lastHeard > SilenceMicrosMax)
            {
                Drop("the server is silent", now);
            }
        }

        /// <summary>The session's next event. After a goodbye that trying again would not mend, the link stays down.</summary>
        public SessionEvent? PollEvent()
        {
            SessionEvent? next = session.PollEvent();
            if (next?.Which == SessionEvent.Case.Welcome)
            {
                retryMicros = FirstRetryMicros;
            }
            else if (next?.Which == SessionEvent.Case.Goodbye)
            {
                hasEnded = next.AsGoodbye().Reason is not
                    (Reason.Silence or Reason.NotReading or Reason.Shutdown or Reason.Full or Reason.JoinTimeout);
            }
            return next;
        }

        /// <summary>Ends a frame: sends what the player's input has come to.</summary>
        public void Send()
        {
            while (socket != null && connecting == null)
            {
                if (sentCount == outgoing.Bytes.Length)
                {
                    session.PollBytes(outgoing);
                    sentCount = 0;
                }
                if (outgoing.Bytes.IsEmpty)
                {
                    return;
                }
                int count = socket.Send(outgoing.Bytes.Slice(sentCount), SocketFlags.None, out SocketError error);
                if (error != SocketError.Success || count == 0)
                {
                    // The next Receive notices a socket that has failed.
                    return;
                }
                sentCount += count;
            }
        }

        /// <summary>Says goodbye, so that the server removes the player at once, and closes the socket.</summary>
        public void Dispose()
        {
            if (IsJoined)
            {
                session.Leave();
                Send();
            }
            hasEnded = true;
            socket?.Dispose();
            socket = null;
        }

        private void FinishConnecting(Socket opened, Task attempt, long now)
        {
            connecting = null;
            if (!attempt.IsCompletedSuccessfully)
            {
                Drop(attempt.Exception?.InnerException?.Message ?? "it could not connect", now);
                return;
            }
            opened.Blocking = false;
            sentCount = outgoing.Bytes.Length;
            lastHeard = now;
            session.Join(join);
        }

        private void Read(Socket open, long now)
        {
            int count = open.Receive(incoming, 0, incoming.Length, SocketFlags.None, out SocketError error);
            if (error == SocketError.WouldBlock)
            {
                return;
            }
            if (error != SocketError.Success || count == 0)
            {
                Drop(error == SocketError.Success ? "the server closed the connection" : error.ToString(), now);
                return;
            }
            lastHeard = now;
            try
            {
                session.HandleBytes(incoming.AsSpan(0, count));
            }
            catch (SurefootException failure) when (failure.Code == ErrorCode.BadData)
            {
                Drop(failure.Message, now);
            }
        }

        private void Drop(string why, long now)
        {
            LastFailure = why;
            socket?.Dispose();
            socket = null;
            connecting = null;
            nextTry = now + retryMicros;
            retryMicros = Math.Min(2 * retryMicros, RetryMicrosMax);
        }
    }
}
