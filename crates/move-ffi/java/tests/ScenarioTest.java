import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.surefoot.Attitude;
import dev.surefoot.Command;
import dev.surefoot.Connection;
import dev.surefoot.EventBuffer;
import dev.surefoot.Follow;
import dev.surefoot.GaitParts;
import dev.surefoot.Grants;
import dev.surefoot.Hit;
import dev.surefoot.HitShape;
import dev.surefoot.Hold;
import dev.surefoot.Hub;
import dev.surefoot.Join;
import dev.surefoot.Keep;
import dev.surefoot.Modifier;
import dev.surefoot.Mount;
import dev.surefoot.Panic;
import dev.surefoot.PanicKind;
import dev.surefoot.Patrol;
import dev.surefoot.PlayerEvent;
import dev.surefoot.Point;
import dev.surefoot.PoseBuffer;
import dev.surefoot.PositionBuffer;
import dev.surefoot.RangeEvent;
import dev.surefoot.Replay;
import dev.surefoot.ReplayStep;
import dev.surefoot.Role;
import dev.surefoot.Rules;
import dev.surefoot.Scene;
import dev.surefoot.SendBuffer;
import dev.surefoot.Session;
import dev.surefoot.SessionEvent;
import dev.surefoot.Special;
import dev.surefoot.SpeedRow;
import dev.surefoot.SpeedTable;
import dev.surefoot.Stage;
import dev.surefoot.Terms;
import dev.surefoot.TerrainMap;
import dev.surefoot.Unit;
import dev.surefoot.UnitId;
import dev.surefoot.Wander;
import dev.surefoot.Watch;
import dev.surefoot.WatchTarget;
import dev.surefoot.Zone;
import dev.surefoot.ZoneShape;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The scenario of the crate's {@code tests/abi/scenario.rs}, step for step. */
class ScenarioTest {
    private final SendBuffer bytes = new SendBuffer();
    private final EventBuffer events = new EventBuffer();
    private final PositionBuffer positions = new PositionBuffer();
    private final PoseBuffer poses = new PoseBuffer();
    private long hash = 1;
    private UnitId wolf;
    private UnitId sheep;
    private UnitId guard;
    private UnitId hero;

    @Test
    void givesTheHashThatRustGives() {
        byte[] cells = new byte[24 * 24];
        for (int at = 0; at < cells.length; at++) {
            cells[at] = (byte) (at % 24 == 12 && at / 24 < 18 ? 0 : 1);
        }
        try (TerrainMap map = TerrainMap.fromCells(24, cells);
                Scene scene = new Scene(map, Rules.preset("mobile"));
                Hub hub = new Hub();
                Stage stage = hub.addScene(scene);
                Connection connection = hub.connect(0);
                Session session = new Session(map)) {
            populate(scene);
            session.join(new Join());
            for (int tick = 1; tick <= 240; tick++) {
                long now = 50_000L * tick;
                session.advanceTo(now);
                input(session, tick);
                connection.handleBytes(now, bytes.bytes());
                for (PlayerEvent event : stage.advanceTo(now)) {
                    hero = scene.spawn(Unit.at(at(250, 250), 600).withGrants(Grants.athlete()).withGroups(1));
                    scene.giveControl(event.asJoined().client(), Role.HERO, hero);
                }
                command(scene, tick);
                watch(scene);
                stage.publish();
                connection.takeBytes(bytes);
                draw(session);
            }
            finish(scene);
        }
        assertEquals(System.getProperty("scenario.hash"), String.format("%016x", hash));
    }

    private void populate(Scene scene) {
        Modifier horse = new Modifier().withTerms(new Terms().withA(300));
        SpeedRow riding = new SpeedRow(10, horse.withWhen(new GaitParts().withAttitude(Attitude.RIDE)));
        try (SpeedTable table = SpeedTable.fromRows(Arrays.asList(new SpeedRow(20, Modifier.percent(-50)), riding))) {
            scene.setSpeedTable(table);
        }
        scene.startRecording(Keep.all());
        wolf = scene.spawn(Unit.at(at(2000, 1300), 450).withRadius(30).withTag(7));
        sheep = scene.spawn(Unit.at(at(600, 1800), 200));
        guard = scene.spawn(Unit.at(at(300, 900), 300));
        scene.command(sheep, Command.wander(new Wander(at(600, 1800), 400, 5)));
        Patrol round = new Patrol(Arrays.asList(at(300, 900), at(1000, 1100)));
        scene.command(guard, Command.patrol(round.withBackAndForth(true)));
        Zone mud = new Zone(ZoneShape.polygon(Arrays.asList(at(500, 700), at(1100, 700), at(800, 1400))));
        scene.addZone(mud.withModifier(Modifier.percent(-20)).withKey(3));
        scene.addWatch(wolf, new Watch(WatchTarget.groups(1), 900).withKey(9));
    }

    private void input(Session session, int tick) {
        if (tick == 10) {
            session.travel(Role.HERO, at(1800, 500));
        } else if (tick == 170) {
            session.steer(Role.HERO, 2000);
        } else if (tick == 200) {
            session.jump(Role.HERO);
        } else if (tick == 225) {
            session.stopSteering(Role.HERO);
        }
        session.pollBytes(bytes);
        for (byte sent : bytes.toByteArray()) {
            add(sent & 0xff);
        }
    }

    private void command(Scene scene, int tick) {
        if (tick == 40) {
            scene.command(hero, Command.addEffect(1, 20, Duration.ofSeconds(1)));
        } else if (tick == 60) {
            scene.command(sheep, Command.special(Special.knockback(at(500, 1700), 300, Duration.ofMillis(400))));
        } else if (tick == 70) {
            scene.command(guard, Command.hold(Hold.custom(4), Duration.ofMillis(500)));
        } else if (tick == 80) {
            scene.command(hero, Command.mount(new Mount(10).withSpeeds(10)));
        } else if (tick == 180) {
            Panic fear = new Panic(PanicKind.fear(at(1800, 500)), Duration.ofMillis(1500));
            scene.command(wolf, Command.panic(fear.withSeed(2)));
        } else if (tick == 190) {
            scene.command(hero, Command.dismount());
        }
    }

    private void watch(Scene scene) {
        scene.drainEvents(events);
        while (events.next()) {
            add(events.at());
            add(events.unitSlot());
            switch (events.which()) {
                case ARRIVED:
                    addExact(events.kind().asArrived().point().x());
                    break;
                case ENTERED_ZONE:
                    add(events.kind().asEnteredZone().key());
                    break;
                case ENTERED_RANGE:
                    RangeEvent range = events.kind().asEnteredRange();
                    add(range.key());
                    scene.command(events.unit(), Command.follow(Follow.attack(range.other(), 50)));
                    break;
                default:
            }
        }
        scene.hits(new Hit(HitShape.cone(at(250, 250), 8192, 2000, 90)).withExcept(guard))
                .forEach(unit -> add(unit.slot()));
        scene.positions(positions);
        for (int slot = 0; slot < positions.size(); slot++) {
            addExact(positions.x(slot), positions.y(slot), positions.z(slot));
        }
    }

    private void draw(Session session) {
        add(bytes.size());
        session.handleBytes(bytes.bytes());
        for (Optional<SessionEvent> event = session.pollEvent(); event.isPresent(); event = session.pollEvent()) {
            add(event.get().which() == SessionEvent.Case.CLIENT ? 1 : 0);
        }
        session.poses(poses);
        for (int index = 0; index < poses.size(); index++) {
            addExact(poses.x(index), poses.y(index), poses.z(index), poses.speed(index));
            add(poses.unit(index).slot());
            add(poses.tag(index));
            add(poses.facing(index));
            add(poses.isMounted(index) ? poses.mount(index) : -1);
            add(poses.flight(index) == null ? -1 : poses.flight(index).number());
            add(poses.role(index) == Role.HERO ? 1 : 0);
        }
    }

    private void finish(Scene scene) {
        try (Scene restored = Scene.restore(scene.save()); Replay replay = new Replay(scene.stopRecording())) {
            restored.advance(Duration.ofSeconds(1));
            add(restored.digest());
            for (Optional<ReplayStep> step = replay.next(); step.isPresent(); step = replay.next()) {
                add(step.get().events().size());
            }
        }
    }

    private void add(long number) {
        hash = (hash ^ number) * 0x100_0000_01b3L;
        hash ^= hash >>> 32;
    }

    private void addExact(double... values) {
        for (double value : values) {
            add((long) (value * 65_536));
        }
    }

    private static Point at(int x, int z) {
        return new Point(x, 0, z);
    }
}
