using System;
using System.Globalization;
using System.Linq;

namespace Surefoot.Tests
{
    /// <summary>The scenario of the crate's tests/abi/scenario.rs, step for step.</summary>
    internal sealed class Scenario
    {
        private readonly SendBuffer bytes = new SendBuffer();
        private readonly EventBuffer events = new EventBuffer();
        private readonly PositionBuffer positions = new PositionBuffer();
        private readonly PoseBuffer poses = new PoseBuffer();
        private ulong hash = 1;
        private UnitId wolf;
        private UnitId sheep;
        private UnitId guard;
        private UnitId hero;

        internal string Play()
        {
            byte[] cells = Enumerable.Range(0, 24 * 24).Select(at => (byte)(at % 24 == 12 && at / 24 < 18 ? 0 : 1)).ToArray();
            using TerrainMap map = TerrainMap.FromCells(24, cells);
            using var scene = new Scene(map, Rules.Preset("mobile"));
            using var hub = new Hub();
            using Stage stage = hub.AddScene(scene);
            using Connection connection = hub.Connect(0);
            using var session = new Session(map);
            Populate(scene);
            session.Join(new Join());
            for (int tick = 1; tick <= 240; tick++)
            {
                long now = 50_000L * tick;
                session.AdvanceTo(now);
                Input(session, tick);
                connection.HandleBytes(now, bytes.Bytes);
                foreach (PlayerEvent happened in stage.AdvanceTo(now))
                {
                    Attributes speed = Attributes.FromSpeed(600);
                    hero = scene.Spawn(new Unit(At(250, 250)) { Attributes = speed, Grants = Grants.Athlete(), Groups = 1 });
                    scene.GiveControl(happened.AsJoined().Client, Role.Hero, hero);
                }
                Order(scene, tick);
                Watch(scene);
                stage.Publish();
                connection.TakeBytes(bytes);
                Draw(session);
            }

            using Scene restored = Scene.Restore(scene.Save());
            restored.Advance(Millis(1000));
            Add(restored.Digest());
            using var replay = new Replay(scene.StopRecording());
            while (replay.Next() is { } step)
            {
                Add(step.Events.Count);
            }
            return hash.ToString("x16", CultureInfo.InvariantCulture);
        }

        private static Point At(int x, int z) => new Point(x, 0, z);

        private static TimeSpan Millis(int count) => TimeSpan.FromMilliseconds(count);

        private void Populate(Scene scene)
        {
            var horse = new Modifier { Terms = new Terms { A = 300 }, When = new GaitParts { Attitude = Attitude.Ride } };
            using SpeedTable table = SpeedTable.FromRows(new[] { new SpeedRow(20, Modifier.Percent(-50)), new SpeedRow(10, horse) });
            scene.SetSpeedTable(table);
            scene.StartRecording(Keep.All());
            wolf = scene.Spawn(new Unit(At(2000, 1300)) { Attributes = Attributes.FromSpeed(450), Radius = 30, Tag = 7 });
            sheep = scene.Spawn(Unit.At(At(600, 1800), 200));
            guard = scene.Spawn(Unit.At(At(300, 900), 300));
            scene.Command(sheep, Command.Wander(new Wander(At(600, 1800), 400, 5)));
            scene.Command(guard, Command.Patrol(new Patrol(new[] { At(300, 900), At(1000, 1100) }) { BackAndForth = true }));
            ZoneShape mud = ZoneShape.Polygon(new[] { At(500, 700), At(1100, 700), At(800, 1400) });
            scene.AddZone(new Zone(mud) { Modifier = Modifier.Percent(-20), Key = 3 });
            scene.AddWatch(wolf, new Watch(WatchTarget.Groups(1), 900) { Key = 9 });
        }

        private void Input(Session session, int tick)
        {
            switch (tick)
            {
                case 10: session.Travel(Role.Hero, At(1800, 500)); break;
                case 170: session.Steer(Role.Hero, 2000); break;
                case 200: session.Jump(Role.Hero); break;
                case 225: session.StopSteering(Role.Hero); break;
            }
            session.PollBytes(bytes);
            foreach (byte sent in bytes.Bytes.ToArray())
            {
                Add(sent);
            }
        }

        private void Order(Scene scene, int tick)
        {
            switch (tick)
            {
                case 40: scene.Command(hero, Command.AddEffect(1, 20, Millis(1000))); break;
                case 60: scene.Command(sheep, Command.Special(Special.Knockback(At(500, 1700), 300, Millis(400)))); break;
                case 70: scene.Command(guard, Command.Hold(Hold.Custom(4), Millis(500))); break;
                case 80: scene.Command(hero, Command.Mount(new Mount(10) { Speeds = 10 })); break;
                case 180: scene.Command(wolf, Command.Panic(new Panic(PanicKind.Fear(At(1800, 500)), Millis(1500)) { Seed = 2 })); break;
                case 190: scene.Command(hero, Command.Dismount()); break;
            }
        }

        private void Watch(Scene scene)
        {
            scene.DrainEvents(events);
            foreach (EventBuffer.Entry entry in events)
            {
                Add(entry.At, entry.Unit.Slot);
                switch (entry.Which)
                {
                    case EventKind.Case.Arrived:
                        AddExact(entry.Kind().AsArrived().Point.X);
                        break;
                    case EventKind.Case.EnteredZone:
                        Add(entry.Kind().AsEnteredZone().Key);
                        break;
                    case EventKind.Case.EnteredRange:
                        RangeEvent range = entry.Kind().AsEnteredRange();
                        Add(range.Key);
                        scene.Command(entry.Unit, Command.Follow(Follow.Attack(range.Other, 50)));
                        break;
                }
            }
            foreach (UnitId unit in scene.Hits(new Hit(HitShape.Cone(At(250, 250), 8192, 2000, 90)) { Except = guard }))
            {
                Add(unit.Slot);
            }
            scene.Positions(positions);
            foreach (Point point in positions)
            {
                AddExact(point.X, point.Y, point.Z);
            }
        }

        private void Draw(Session session)
        {
            Add(bytes.Bytes.Length);
            session.HandleBytes(bytes.Bytes);
            while (session.PollEvent() is { } happened)
            {
                Add(happened.Which == SessionEvent.Case.Client ? 1 : 0);
            }
            session.Poses(poses);
            foreach (UnitPose pose in poses)
            {
                AddExact(pose.Position.X, pose.Position.Y, pose.Position.Z, pose.Speed);
                Add(pose.Unit.Slot, pose.Tag, pose.Facing, pose.Mount ?? -1, (int?)pose.Flight ?? -1, pose.Role == Role.Hero ? 1 : 0);
            }
        }

        private void Add(params long[] numbers)
        {
            foreach (long number in numbers)
            {
                hash = (hash ^ (ulong)number) * 0x100_0000_01b3;
                hash ^= hash >> 32;
            }
        }

        private void AddExact(params double[] values) => Add(values.Select(value => (long)(value * 65_536)).ToArray());
    }
}
