import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.surefoot.BareClient;
import dev.surefoot.ClientId;
import dev.surefoot.Command;
import dev.surefoot.ErrorCode;
import dev.surefoot.EventBuffer;
import dev.surefoot.Eye;
import dev.surefoot.GridSettings;
import dev.surefoot.Heights;
import dev.surefoot.Hold;
import dev.surefoot.Join;
import dev.surefoot.NativeObject;
import dev.surefoot.Point;
import dev.surefoot.PositionBuffer;
import dev.surefoot.RefusalCode;
import dev.surefoot.RefusedException;
import dev.surefoot.Role;
import dev.surefoot.Rules;
import dev.surefoot.Scene;
import dev.surefoot.SpeedTable;
import dev.surefoot.SurefootException;
import dev.surefoot.TerrainMap;
import dev.surefoot.Tie;
import dev.surefoot.Unit;
import dev.surefoot.UnitId;
import dev.surefoot.UpdateBuffer;
import dev.surefoot.Verdict;
import dev.surefoot.Viewer;
import dev.surefoot.Visibility;
import dev.surefoot.Wander;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ApiTest {
    private static final Duration TICK = Duration.ofMillis(50);
    private static final Point START = new Point(50, 0, 50);

    private final long openBefore = NativeObject.openCount();
    private final TerrainMap map = TerrainMap.openGrid(100, 100);
    private final Scene scene = new Scene(map);

    @AfterEach
    void nothingStaysOpen() {
        scene.close();
        map.close();
        assertEquals(openBefore, NativeObject.openCount());
    }

    @Test
    void failuresAreExceptionsThatNameTheCause() {
        UnitId unit = scene.spawn(Unit.at(START, 600));
        scene.command(unit, Command.hold(Hold.stun()));
        assertEquals(Optional.of(Hold.stun()), scene.unit(unit).get().heldBy());
        assertEquals(RefusalCode.CANNOT_MOVE,
                assertThrows(RefusedException.class, () -> scene.travel(unit, START)).refusal());
        assertEquals("radius is -1, and must not be negative",
                assertThrows(IllegalArgumentException.class, () -> scene.spawn(new Unit(START).withRadius(-1)))
                        .getMessage());
        assertEquals("goal", assertThrows(NullPointerException.class, () -> scene.travel(unit, null)).getMessage());
        byte[] table = "id,D\n20,一半\n".getBytes(StandardCharsets.UTF_8);
        SurefootException bad = assertThrows(SurefootException.class, () -> SpeedTable.fromBytes(table));
        assertTrue(bad.code() == ErrorCode.BAD_DATA && bad.getMessage().contains("一半"), bad.getMessage());
        assertThrows(IllegalStateException.class, () -> Hold.root().asCustom());
        assertThrows(IllegalStateException.class, () -> new EventBuffer().at());
        assertThrows(IndexOutOfBoundsException.class, () -> new PositionBuffer().x(0));
        scene.close();
        assertEquals(ErrorCode.BAD_HANDLE, assertThrows(SurefootException.class, scene::now).code());
    }

    @Test
    void valuesCompareByContentAndKeepSecrets() {
        assertEquals(Rules.preset("default"), new Rules());
        assertEquals(Rules.preset("default").hashCode(), new Rules().hashCode());
        assertEquals(Duration.ofSeconds(6), Rules.preset("mobile").credit());
        assertFalse(new Rules().equals(new Rules().withSlack(11)));
        assertEquals("Join(token=(hidden), scene=0)", new Join().withToken("sesame").toString());
    }

    @Test
    void largeArgumentsAndAnswersArriveWhole() {
        int[] samples = new int[1025 * 1025];
        Arrays.setAll(samples, at -> -at / 1025);
        GridSettings hilly = new GridSettings().withHeights(Heights.map(1025, 1025, samples));
        try (TerrainMap hills = TerrainMap.openGrid(1024, 1024, hilly);
                Scene first = new Scene(hills);
                Scene second = Scene.restore(first.save());
                TerrainMap restored = second.terrain()) {
            assertEquals(Optional.of(-1000.0), restored.groundHeight(new Point(50, 0, 100_000)));
        }
    }

    @Test
    void bareUpdatesAndRequestsCrossAGamesOwnTransport() {
        ClientId player = scene.connect();
        UnitId hero = scene.spawn(Unit.at(START, 600));
        scene.giveControl(player, Role.HERO, hero);
        UpdateBuffer updates = new UpdateBuffer();
        scene.publish(updates);
        assertTrue(updates.next());
        assertEquals(player, updates.client());
        assertEquals(hero, updates.decode().notices().get(0).notice().asSpawned());
        try (BareClient client = new BareClient(map)) {
            client.handleUpdate(updates.bytes());
            client.travel(Role.HERO, new Point(650, 0, 50));
            Verdict last = null;
            for (Optional<byte[]> sent = client.pollRequest(); sent.isPresent(); sent = client.pollRequest()) {
                last = scene.handleRequest(player, sent.get());
            }
            assertEquals(Verdict.APPLIED, last);
        }
        scene.advance(Duration.ofSeconds(2));
        assertEquals(new Point(650, 0, 50), scene.position(hero));
    }

    @Test
    void underTheAdaptiveRuleAStallOfTenSecondsIsForgiven() {
        try (Scene town = new Scene(map, Rules.preset("adaptive")); BareClient client = new BareClient(map)) {
            ClientId player = town.connect();
            UnitId hero = town.spawn(Unit.at(START, 600));
            town.giveControl(player, Role.HERO, hero);
            UpdateBuffer updates = new UpdateBuffer();
            List<byte[]> up = new ArrayList<>();
            List<byte[]> down = new ArrayList<>();
            for (int tick = 1; tick <= 1400; tick++) {
                boolean isCutOff = tick > 400 && tick <= 600;
                town.advance(TICK);
                town.publish(updates);
                while (updates.next()) {
                    byte[] update = new byte[updates.bytes().remaining()];
                    updates.bytes().get(update);
                    down.add(update);
                }
                client.advanceTo(town.now());
                if (!isCutOff) {
                    up.forEach(request -> assertNotEquals(Verdict.REFUSED, town.handleRequest(player, request)));
                    down.forEach(client::handleUpdate);
                    up.clear();
                    down.clear();
                }
                if (tick == 401) {
                    client.travel(Role.HERO, new Point(5450, 0, 50));
                }
                for (Optional<byte[]> sent = client.pollRequest(); sent.isPresent(); sent = client.pollRequest()) {
                    up.add(sent.get());
                }
                if (tick == 600) {
                    assertTrue(client.isStalled() && town.unit(hero).get().lateness().get().getSeconds() >= 10);
                }
            }
            assertEquals(new Point(5450, 0, 50), town.position(hero));
            assertFalse(client.isStalled());
        }
    }

    @Test
    void aHiddenUnitIsSeenOnlyByThoseWithATie() {
        ClientId friend = scene.connect();
        ClientId foe = scene.connect();
        UnitId rogue = scene.spawn(Unit.at(START, 600).withVisibility(new Visibility().withIsHidden(true)));
        scene.setViewer(friend, new Viewer().withEye(Eye.on(rogue)));
        scene.setViewer(foe, new Viewer().withEye(Eye.at(START)));
        scene.setTie(friend, rogue, Tie.REVEALED);
        scene.publish(new UpdateBuffer());
        assertEquals(Arrays.asList(friend), scene.observers(rogue));
        scene.setVisibility(rogue, new Visibility());
        scene.publish(new UpdateBuffer());
        assertEquals(foe, scene.viewChanges().get(0).client());
    }

    @Test
    void aTickMakesNoGarbageForItsUnits() {
        for (int seed = 0; seed < 2000; seed++) {
            Point home = new Point(500 + seed % 40 * 200, 0, 500 + seed / 40 * 150);
            scene.command(scene.spawn(Unit.at(home, 600)), Command.wander(new Wander(home, 400, seed)));
        }
        EventBuffer events = new EventBuffer();
        PositionBuffer positions = new PositionBuffer();
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = 0;
        int eventCount = 0;
        for (int tick = -100; tick < 200; tick++) {
            before = tick == 0 ? threads.getThreadAllocatedBytes(Thread.currentThread().getId()) : before;
            scene.advance(TICK);
            scene.positions(positions);
            scene.drainEvents(events);
            while (events.next()) {
                eventCount += events.which() != null && positions.x(events.unitSlot()) > 0 ? 1 : 0;
            }
        }
        long garbage = threads.getThreadAllocatedBytes(Thread.currentThread().getId()) - before;
        assertTrue(eventCount > 20_000 && garbage < 2000, garbage + " bytes for " + eventCount + " events");
    }

    @Test
    void everyMethodAndCaseOfTheSchemaIsThere() throws IOException, ClassNotFoundException {
        int count = 0;
        for (String line : Files.readAllLines(Paths.get(System.getProperty("schema")))) {
            String[] words = line.split(" ");
            String name = words[2].replace("_", "");
            if ("method".equals(words[0]) && !"New".equals(name)) {
                Class<?> owner = Class.forName("dev.surefoot." + words[1].replace("Factory", ""));
                assertTrue(Arrays.stream(owner.getMethods()).anyMatch(it -> it.getName().equalsIgnoreCase(name)), line);
                count++;
            } else if (line.contains(" case ")) {
                Object[] cases = Class.forName("dev.surefoot." + words[1] + "$Case").getEnumConstants();
                assertTrue(Arrays.stream(cases).anyMatch(it -> it.toString().equalsIgnoreCase(words[2])), line);
                count++;
            }
        }
        assertTrue(count > 200);
    }
}
