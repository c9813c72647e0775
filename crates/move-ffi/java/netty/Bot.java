import dev.surefoot.ClientEvent;
import dev.surefoot.Join;
import dev.surefoot.Point;
import dev.surefoot.Role;
import dev.surefoot.SendBuffer;
import dev.surefoot.Session;
import dev.surefoot.SessionEvent;
import dev.surefoot.TerrainMap;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/**
 * A client that joins a server on loopback, walks to the town's square, and leaves.
 *
 * <p>Usage: {@code java Bot MAP PORT}.
 */
public final class Bot {
    private static final Point SQUARE = new Point(6650, 0, 3650);
    private static final long PATIENCE_MICROS = TimeUnit.SECONDS.toMicros(90);
    private static final int FRAME_MILLIS = 20;

    private Bot() {
    }

    /** Plays until the hero has arrived. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        if (arguments.length != 2) {
            throw new IllegalArgumentException("usage: java Bot MAP PORT");
        }
        InetSocketAddress server = new InetSocketAddress("127.0.0.1", Integer.parseInt(arguments[1]));
        try (TerrainMap map = TerrainMap.fromBytes(Files.readAllBytes(Paths.get(arguments[0])));
                Session session = new Session(map);
                SocketChannel socket = SocketChannel.open(server)) {
            socket.socket().setTcpNoDelay(true);
            socket.configureBlocking(false);
            session.join(new Join());
            play(session, socket);
        }
    }

    private static void play(Session session, SocketChannel socket) throws IOException, InterruptedException {
        ByteBuffer received = ByteBuffer.allocate(65536);
        SendBuffer toSend = new SendBuffer();
        long origin = System.nanoTime();
        for (long now = 0; now < PATIENCE_MICROS; now = TimeUnit.NANOSECONDS.toMicros(System.nanoTime() - origin)) {
            session.advanceTo(now);
            received.clear();
            if (socket.read(received) < 0) {
                throw new IOException("the server closed the connection");
            }
            received.flip();
            session.handleBytes(received);
            boolean hasArrived = hearEvents(session);
            if (hasArrived) {
                session.leave();
            }
            session.pollBytes(toSend);
            ByteBuffer bytes = toSend.bytes();
            socket.write(bytes);
            if (bytes.hasRemaining()) {
                throw new IOException("the server does not read");
            }
            if (hasArrived) {
                return;
            }
            Thread.sleep(FRAME_MILLIS);
        }
        throw new IOException("the hero never arrived");
    }

    /** Returns whether the hero has arrived. */
    private static boolean hearEvents(Session session) throws IOException {
        for (Optional<SessionEvent> next = session.pollEvent(); next.isPresent(); next = session.pollEvent()) {
            if (next.get().which() != SessionEvent.Case.CLIENT) {
                continue;
            }
            ClientEvent event = next.get().asClient();
            switch (event.which()) {
                case WRONG_MAP:
                    throw new IOException("the server has another map");
                case SPAWNED:
                    // Before this there is no hero to move.
                    session.travel(Role.HERO, SQUARE);
                    break;
                case ARRIVED:
                    System.out.println("arrived at " + event.asArrived().point());
                    return true;
                default:
            }
        }
        return false;
    }
}
