using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading;

namespace Surefoot.Tests
{
    /// <summary>Plays on the Netty server over a bad link: it runs at wolves, steers, jumps and asks for hastes.</summary>
    internal sealed class LaggingPlayer
    {
        private const int WolfTag = 2;

        private readonly Stopwatch clock = Stopwatch.StartNew();
        private readonly Random random = new Random(1);
        private readonly PoseBuffer poses = new PoseBuffer();
        private readonly List<SessionEvent> events = new List<SessionEvent>();
        private readonly HashSet<int?> runningSpeeds = new HashSet<int?>();
        private readonly Session session;
        private readonly TcpLink link;
        private readonly LagProxy proxy;
        private long nextChoice;
        private double distance;

        private LaggingPlayer(Session session, TcpLink link, LagProxy proxy)
        {
            this.session = session;
            this.link = link;
            this.proxy = proxy;
        }

        private long Now => clock.Elapsed.Ticks / 10;

        internal static void Run(string mapFile, int port, int seconds)
        {
            using TerrainMap map = TerrainMap.FromBytes(File.ReadAllBytes(mapFile));
            using var session = new Session(map, new ClientSettings { TravelNear = true });
            using var proxy = new LagProxy(port);
            using var link = new TcpLink(session, "127.0.0.1", proxy.Port);
            var player = new LaggingPlayer(session, link, proxy);
            player.Play(seconds);
            player.Resume();
        }

        private void Play(int seconds)
        {
            while (Now < seconds * 1_000_000L)
            {
                Frame();
            }
            ClientEvent[] all = events.Where(it => it.Which == SessionEvent.Case.Client).Select(it => it.AsClient()).ToArray();
            int Count(Cause cause) => all.Count(it => it.Which == ClientEvent.Case.Corrected && it.AsCorrected().Cause == cause);
            int refusals = all.Count(it => it.Which == ClientEvent.Case.Refused);
            Console.WriteLine(
                $"{seconds} s: {distance:0} units run, round trip {session.RoundTrip()?.TotalMilliseconds:0} ms, "
                + $"{Count(Cause.Forced)} knockbacks, {runningSpeeds.Count} speeds, {refusals} refusals, "
                + $"{Count(Cause.PullBack)} pull-backs");
            Check.Equal(0, Count(Cause.PullBack));
            Check.That(link.LastFailure == null, $"the link failed: {link.LastFailure}");
            Check.That(distance > 150 * seconds && Count(Cause.Forced) > 0 && runningSpeeds.Count >= 3, "too little happened");
        }

        private void Resume()
        {
            UnitId hero = session.OwnPose(Role.Hero)!.Unit;
            events.Clear();
            proxy.Cut();
            long deadline = Now + 10_000_000;
            while (Now < deadline && !events.Any(it => it.Which == SessionEvent.Case.Welcome))
            {
                Frame();
            }
            Check.That(events.Any(it => it.Which == SessionEvent.Case.Welcome && it.AsWelcome().Resumed), "it did not resume");
            Check.Equal(hero, session.OwnPose(Role.Hero)!.Unit);
        }

        private void Frame()
        {
            Point? before = session.OwnPose(Role.Hero)?.Position;
            Thread.Sleep(random.Next(5, 25));
            proxy.Pump(Now);
            link.Receive(Now);
            while (link.PollEvent() is { } happened)
            {
                events.Add(happened);
            }
            if (before is { } from && session.OwnPose(Role.Hero)?.Position is { } here && link.IsJoined)
            {
                distance += Distance(from, here);
                runningSpeeds.Add(session.Status(Role.Hero)?.Gaits.First(pace => pace.Gait.State == State.Run).Speed);
                Choose(here);
            }
            link.Send();
            proxy.Pump(Now);
        }

        private static double Distance(Point from, Point to) => Math.Sqrt(Math.Pow(to.X - from.X, 2) + Math.Pow(to.Z - from.Z, 2));

        private void Choose(Point here)
        {
            if (Now < nextChoice)
            {
                return;
            }
            nextChoice = Now + random.Next(300_000, 1_200_000);
            session.Poses(poses);
            Point[] wolves = Enumerable.Range(0, poses.Count).Select(index => poses[index])
                .Where(pose => pose.Tag == WolfTag).Select(pose => pose.Position).ToArray();
            try
            {
                switch (random.Next(8))
                {
                    case 0: session.SendGame(new byte[] { 1 }); break;
                    case 1: session.Jump(Role.Hero); break;
                    case < 5 when wolves.Length > 0: session.Travel(Role.Hero, wolves.OrderBy(wolf => Distance(wolf, here)).First()); break;
                    default: session.Steer(Role.Hero, random.Next(65_536)); break;
                }
            }
            catch (RefusedException)
            {
                // It is in the air.
            }
        }
    }
}
