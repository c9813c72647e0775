import com.sun.management.ThreadMXBean;
import dev.surefoot.ClientId;
import dev.surefoot.EventBuffer;
import dev.surefoot.EventKind;
import dev.surefoot.Scene;
import dev.surefoot.UpdateBuffer;
import dev.surefoot.Verdict;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;

/** Reads a saved city and its requests. Then, for each further byte of input, plays them and prints the cost. */
public final class City {
    private static final Duration TICK = Duration.ofMillis(50);
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();

    private final EventBuffer events = new EventBuffer();
    private final UpdateBuffer updates = new UpdateBuffer();
    private final int warmUpTicks;
    private final byte[] save;
    private final int[][] senders;
    private final byte[][][] requests;

    private City(DataInputStream input) throws IOException {
        warmUpTicks = input.readInt();
        senders = new int[input.readInt()][];
        requests = new byte[senders.length][][];
        save = readBytes(input);
        for (int tick = 0; tick < senders.length; tick++) {
            senders[tick] = new int[input.readInt()];
            requests[tick] = new byte[senders[tick].length][];
            for (int index = 0; index < senders[tick].length; index++) {
                senders[tick][index] = input.readInt();
                requests[tick][index] = readBytes(input);
            }
        }
    }

    /** Plays until its input ends. */
    public static void main(String[] arguments) throws IOException {
        DataInputStream input = new DataInputStream(new BufferedInputStream(System.in));
        City city = new City(input);
        while (input.read() >= 0) {
            city.run();
        }
    }

    private void run() {
        try (Scene scene = Scene.restore(save)) {
            List<ClientId> clients = scene.clients();
            for (int tick = 0; tick < warmUpTicks; tick++) {
                play(scene, clients, tick);
            }
            long thread = Thread.currentThread().getId();
            long allocated = THREADS.getThreadAllocatedBytes(thread);
            long start = System.nanoTime();
            for (int tick = warmUpTicks; tick < senders.length; tick++) {
                play(scene, clients, tick);
            }
            long nanos = System.nanoTime() - start;
            long garbage = THREADS.getThreadAllocatedBytes(thread) - allocated;
            System.out.println(nanos + " " + garbage + " " + scene.digest());
        }
    }

    private void play(Scene scene, List<ClientId> clients, int tick) {
        for (int index = 0; index < senders[tick].length; index++) {
            check(scene.handleRequest(clients.get(senders[tick][index]), requests[tick][index]) != Verdict.REFUSED);
        }
        scene.advance(TICK);
        scene.drainEvents(events);
        while (events.next()) {
            check(events.which() != EventKind.Case.PULLED_BACK);
        }
        scene.publish(updates);
        while (updates.next()) {
            check(updates.clientSlot() < clients.size() && updates.bytes().hasRemaining());
        }
    }

    private static void check(boolean isTrue) {
        if (!isTrue) {
            throw new IllegalStateException("the city did not play as it was recorded");
        }
    }

    private static byte[] readBytes(DataInputStream input) throws IOException {
        byte[] bytes = new byte[input.readInt()];
        input.readFully(bytes);
        return bytes;
    }
}
