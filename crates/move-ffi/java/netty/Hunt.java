import dev.surefoot.Attributes;
import dev.surefoot.Bounds;
import dev.surefoot.ClientId;
import dev.surefoot.Command;
import dev.surefoot.EventBuffer;
import dev.surefoot.Follow;
import dev.surefoot.Grants;
import dev.surefoot.Hub;
import dev.surefoot.Leash;
import dev.surefoot.Modifier;
import dev.surefoot.PlayerEvent;
import dev.surefoot.Point;
import dev.surefoot.RangeEvent;
import dev.surefoot.RefusedException;
import dev.surefoot.Role;
import dev.surefoot.Scene;
import dev.surefoot.Special;
import dev.surefoot.Stage;
import dev.surefoot.TerrainMap;
import dev.surefoot.Unit;
import dev.surefoot.UnitId;
import dev.surefoot.Wander;
import dev.surefoot.Watch;
import dev.surefoot.WatchTarget;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;

/** The game: wolves wander, chase the players who come near, and bite. A player can ask for a haste. */
final class Hunt implements AutoCloseable {
    private static final int WOLF_COUNT = 40;
    private static final int HERO_TAG = 0;
    private static final int WOLF_TAG = 2;
    private static final int PLAYER_GROUP = 1;
    private static final long AGGRO_KEY = 1;
    private static final long BITE_KEY = 2;
    private static final long SLOW_KEY = 1;
    private static final long HASTE_KEY = 2;
    private static final int SPOT_TRIES_MAX = 10_000;

    private final TerrainMap map;
    private final Scene scene;
    private final Stage stage;
    private final EventBuffer events = new EventBuffer();
    private final Map<UnitId, Point> dens = new HashMap<>();
    private final Random random = new Random(1);

    Hunt(Hub hub, TerrainMap map) {
        this.map = map;
        scene = new Scene(map);
        stage = hub.addScene(scene);
        for (int count = 0; count < WOLF_COUNT; count++) {
            Point den = spot();
            UnitId wolf = scene.spawn(Unit.at(den, 450).withTag(WOLF_TAG).withRadius(30));
            scene.addWatch(wolf, new Watch(WatchTarget.groups(PLAYER_GROUP), 800).withKey(AGGRO_KEY));
            scene.addWatch(wolf, new Watch(WatchTarget.groups(PLAYER_GROUP), 120).withKey(BITE_KEY));
            dens.put(wolf, den);
            wander(wolf);
        }
    }

    long nextTick() {
        return stage.nextTick();
    }

    void tick(long now) {
        for (PlayerEvent event : stage.advanceTo(now)) {
            handle(event);
        }
        scene.drainEvents(events);
        while (events.next()) {
            switch (events.which()) {
                case ENTERED_RANGE:
                    notice(events.unit(), events.kind().asEnteredRange());
                    break;
                case LEASH_BROKEN:
                case LEADER_LOST:
                    wander(events.unit());
                    break;
                case PULLED_BACK:
                    System.err.println("pulled back: " + events.kind().asPulledBack().cause().text());
                    break;
                default:
            }
        }
        stage.publish();
    }

    @Override
    public void close() {
        stage.close();
        scene.close();
    }

    private void handle(PlayerEvent event) {
        switch (event.which()) {
            case JOINED:
                giveHero(event.asJoined().client());
                break;
            case LEFT:
                event.asLeft().units().forEach(scene::despawn);
                break;
            case GAME:
                Command haste = Command.addModifier(HASTE_KEY, Modifier.percent(40), Duration.ofSeconds(2));
                scene.controlled(event.asGame().client(), Role.HERO).ifPresent(hero -> scene.command(hero, haste));
                break;
            default:
        }
    }

    private void giveHero(ClientId client) {
        // A player who joins and leaves within one tick has no client any more.
        if (scene.clients().contains(client)) {
            Attributes speed = Attributes.fromSpeed(600).withAcc(3000).withDec(3000);
            Unit hero = new Unit(spot()).withAttributes(speed).withGrants(Grants.athlete());
            scene.giveControl(client, Role.HERO, scene.spawn(hero.withTag(HERO_TAG).withGroups(PLAYER_GROUP)));
        }
    }

    private void notice(UnitId wolf, RangeEvent range) {
        UnitId player = range.other();
        if (!scene.unit(player).isPresent()) {
            return;
        }
        if (range.key() == AGGRO_KEY) {
            order(wolf, Command.follow(Follow.attack(player, 40).withLeash(new Leash(dens.get(wolf), 2000))));
        } else {
            order(player, Command.addModifier(SLOW_KEY, Modifier.percent(-30), Duration.ofSeconds(1)));
            order(player, Command.special(Special.knockback(scene.position(wolf), 250, Duration.ofMillis(300))));
        }
    }

    private void wander(UnitId wolf) {
        order(wolf, Command.wander(new Wander(dens.get(wolf), 600, random.nextLong())));
    }

    private void order(UnitId unit, Command command) {
        try {
            scene.command(unit, command);
        } catch (RefusedException refusal) {
            System.err.println(command.which() + " was refused: " + refusal.getMessage());
        }
    }

    /** Somewhere on dry ground. */
    private Point spot() {
        Bounds bounds = map.bounds();
        for (int tries = 0; tries < SPOT_TRIES_MAX; tries++) {
            double x = between(bounds.least().x(), bounds.most().x());
            double z = between(bounds.least().z(), bounds.most().z());
            Point point = new Point(x, Math.rint(map.groundHeight(new Point(x, 0, z)).orElse(0.0)), z);
            if (!map.obstacle(point, point).isPresent()) {
                return point;
            }
        }
        throw new IllegalStateException("the map has next to no dry ground");
    }

    private double between(double low, double high) {
        return Math.rint(low + random.nextDouble() * (high - low));
    }
}
