using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text;

namespace Surefoot.Tests
{
    internal static class ApiTests
    {
        private static readonly Point Start = new Point(2050, 0, 2050);

        internal static void Run(string schema)
        {
            using TerrainMap map = TerrainMap.OpenGrid(100, 100);
            FailuresAreExceptionsThatNameTheCause(map);
            ASteadyFrameAllocatesNothing(map);
            UnderTheAdaptiveRuleAStallOfTenSecondsIsForgiven(map);
            AHiddenUnitIsSeenOnlyByThoseWithATie(map);
            LargeArgumentsAndAnswersArriveWhole();
            EveryMethodAndCaseOfTheSchemaIsThere(schema);
            Check.Equal("Join(Token=(hidden), Scene=0)", new Join { Token = "sesame" }.ToString());
            Check.Equal(Rules.Preset("default").ToString(), new Rules().ToString());
            Check.Equal((16384, 49152, 0), (Headings.Of(1, 0), Headings.FromDegrees(-90), Headings.FromDegrees(359.999)));
        }

        private static void FailuresAreExceptionsThatNameTheCause(TerrainMap map)
        {
            var scene = new Scene(map);
            UnitId unit = scene.Spawn(Unit.At(Start, 600));
            scene.Command(unit, Command.Hold(Hold.Stun()));
            Check.Equal(Hold.Stun(), scene.Unit(unit)!.HeldBy);
            Check.Equal(RefusalCode.CannotMove, Check.Throws<RefusedException>(() => scene.Travel(unit, Start)).Refusal);
            Check.Equal("Radius", Check.Throws<ArgumentOutOfRangeException>(() => scene.Spawn(new Unit(Start) { Radius = -1 })).ParamName);
            Check.Equal("Command", Check.Throws<ArgumentNullException>(() => scene.Command(unit, null!)).ParamName);
            var bad = Check.Throws<SurefootException>(() => SpeedTable.FromBytes(Encoding.UTF8.GetBytes("id,D\n20,一半\n")));
            Check.That(bad.Code == ErrorCode.BadData && bad.Message.Contains("一半", StringComparison.Ordinal), bad.Message);
            Check.Equal("this is Root, and not Custom", Check.Throws<InvalidOperationException>(() => Hold.Root().AsCustom()).Message);
            scene.Dispose();
            scene.Dispose();
            Check.Equal(ErrorCode.BadHandle, Check.Throws<SurefootException>(() => scene.Now()).Code);
        }

        private static void ASteadyFrameAllocatesNothing(TerrainMap map)
        {
            using var scene = new Scene(map);
            using var client = new BareClient(map);
            scene.GiveControl(scene.Connect(), Role.Hero, scene.Spawn(Unit.At(Start, 600)));
            for (int seed = 0; seed < 200; seed++)
            {
                scene.Command(scene.Spawn(Unit.At(Start, 300)), Command.Wander(new Wander(Start, 1500, seed)));
            }
            var updates = new UpdateBuffer();
            var poses = new PoseBuffer();
            long before = 0;
            int movingCount = 0;
            for (int frame = 1; frame <= 600; frame++)
            {
                before = frame == 200 ? GC.GetAllocatedBytesForCurrentThread() : before;
                scene.AdvanceTo(frame * 16_000);
                scene.Publish(updates);
                client.AdvanceTo(frame * 16_000);
                foreach (UpdateBuffer.Entry update in updates)
                {
                    client.HandleUpdate(update.Bytes);
                }
                while (client.PollEvent() != null)
                {
                }
                client.StopSteering(Role.Hero);
                client.Poses(poses);
                foreach (ref readonly UnitPose pose in poses)
                {
                    movingCount += pose.Speed > 0 && pose.Position != Start && pose.Gait.State == State.Run ? 1 : 0;
                }
            }
            Check.Equal(0L, GC.GetAllocatedBytesForCurrentThread() - before);
            Check.That(poses.Count == 201 && movingCount > 20_000, $"{movingCount} poses moved");
            before = GC.GetAllocatedBytesForCurrentThread();
            Check.That(scene.Save().Length <= GC.GetAllocatedBytesForCurrentThread() - before, "allocations are not counted");
        }

        private static void UnderTheAdaptiveRuleAStallOfTenSecondsIsForgiven(TerrainMap map)
        {
            using var scene = new Scene(map, Rules.Preset("adaptive"));
            using var client = new BareClient(map);
            ClientId player = scene.Connect();
            UnitId hero = scene.Spawn(Unit.At(Start, 600));
            scene.GiveControl(player, Role.Hero, hero);
            var goal = new Point(7450, 0, 2050);
            var (updates, up, down) = (new UpdateBuffer(), new List<byte[]>(), new List<byte[]>());
            for (int tick = 1; tick <= 1400; tick++)
            {
                scene.AdvanceTo(tick * 50_000L);
                scene.Publish(updates);
                foreach (UpdateBuffer.Entry update in updates)
                {
                    down.Add(update.Bytes.ToArray());
                }
                client.AdvanceTo(scene.Now());
                if (tick <= 400 || tick > 600)
                {
                    up.ForEach(request => Check.That(scene.HandleRequest(player, request) != Verdict.Refused, "it was refused"));
                    down.ForEach(update => client.HandleUpdate(update));
                    up.Clear();
                    down.Clear();
                }
                if (tick == 401)
                {
                    client.Travel(Role.Hero, goal);
                }
                while (client.PollRequest() is byte[] request)
                {
                    up.Add(request);
                }
                Check.That(tick != 600 || (client.IsStalled() && scene.Unit(hero)!.Lateness?.TotalSeconds >= 10), "the stall went unnoticed");
            }
            Check.Equal((goal, false), (scene.Position(hero), client.IsStalled()));
        }

        private static void AHiddenUnitIsSeenOnlyByThoseWithATie(TerrainMap map)
        {
            using var scene = new Scene(map);
            var (friend, foe) = (scene.Connect(), scene.Connect());
            UnitId rogue = scene.Spawn(new Unit(Start) { Visibility = new Visibility { IsHidden = true } });
            scene.SetViewer(friend, new Viewer { Eye = Eye.On(rogue) });
            scene.SetViewer(foe, new Viewer { Eye = Eye.At(Start) });
            scene.SetTie(friend, rogue, Tie.Revealed);
            scene.Publish(new UpdateBuffer());
            Check.Equal(friend, scene.Observers(rogue).Single());
            scene.SetVisibility(rogue, new Visibility());
            scene.Publish(new UpdateBuffer());
            Check.Equal(foe, scene.ViewChanges().Single().Client);
        }

        private static void LargeArgumentsAndAnswersArriveWhole()
        {
            int[] samples = Enumerable.Range(0, 1025 * 1025).Select(at => -at / 1025).ToArray();
            using TerrainMap hills = TerrainMap.OpenGrid(1024, 1024, new GridSettings { Heights = Heights.Map(1025, 1025, samples) });
            using var first = new Scene(hills);
            using Scene second = Scene.Restore(first.Save());
            using TerrainMap restored = second.Terrain();
            Check.Equal(-1000.0, restored.GroundHeight(new Point(50, 0, 100_000)));
        }

        private static void EveryMethodAndCaseOfTheSchemaIsThere(string schema)
        {
            static Type Find(string name) => typeof(Scene).Assembly.GetType($"Surefoot.{name}", throwOnError: true)!;
            string[][] lines = File.ReadAllLines(schema).Select(line => line.Split(' ')).ToArray();
            string[][] methods = lines.Where(words => words[0] == "method" && words[2] != "New").ToArray();
            string[][] cases = lines.Where(words => words[0] == "field" && words[4] == "case").ToArray();
            foreach (string[] words in methods)
            {
                Type owner = Find(words[1].Replace("Factory", "", StringComparison.Ordinal));
                Check.That(owner.GetMethods().Any(method => method.Name == words[2]), string.Join(" ", words));
            }
            foreach (string[] words in cases)
            {
                _ = Enum.Parse(Find($"{words[1]}+Case"), words[2].Replace("_", "", StringComparison.Ordinal), ignoreCase: true);
            }
            Check.That(methods.Length > 100 && cases.Length > 100, "the schema was not read");
        }
    }
}
