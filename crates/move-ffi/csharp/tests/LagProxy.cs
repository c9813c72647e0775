using System;
using System.Collections.Generic;
using System.Net;
using System.Net.Sockets;

namespace Surefoot.Tests
{
    /// <summary>A bad link on loopback: 75 ± 25 ms each way, and a stall of a second in every ten.</summary>
    internal sealed class LagProxy : IDisposable
    {
        private readonly TcpListener listener = new TcpListener(IPAddress.Loopback, 0);
        private readonly Random random = new Random(1);
        private readonly byte[] room = new byte[64 * 1024];
        private readonly int serverPort;
        private Direction[] directions = Array.Empty<Direction>();

        internal LagProxy(int serverPort)
        {
            this.serverPort = serverPort;
            listener.Start();
        }

        internal int Port => ((IPEndPoint)listener.LocalEndpoint).Port;

        public void Dispose()
        {
            Cut();
            listener.Stop();
        }

        internal void Cut()
        {
            Array.ForEach(directions, direction => direction.From.Dispose());
            directions = Array.Empty<Direction>();
        }

        internal void Pump(long now)
        {
            if (listener.Pending())
            {
                Socket client = listener.AcceptSocket();
                client.NoDelay = true;
                var server = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
                server.Connect(IPAddress.Loopback, serverPort);
                directions = new[] { new Direction(client, server), new Direction(server, client) };
            }
            bool isStalled = now / 1_000_000 % 10 == 7;
            foreach (Direction direction in directions)
            {
                while (direction.From.Available > 0)
                {
                    byte[] bytes = room.AsSpan(0, direction.From.Receive(room)).ToArray();
                    direction.Waiting.Enqueue((now + random.Next(50_000, 100_000), bytes));
                }
                while (!isStalled && direction.Waiting.Count > 0 && direction.Waiting.Peek().Due <= now)
                {
                    direction.To.Send(direction.Waiting.Dequeue().Bytes);
                }
            }
        }

        private sealed class Direction
        {
            internal Direction(Socket from, Socket to)
            {
                From = from;
                To = to;
            }

            internal Socket From { get; }

            internal Socket To { get; }

            internal Queue<(long Due, byte[] Bytes)> Waiting { get; } = new Queue<(long, byte[])>();
        }
    }
}
