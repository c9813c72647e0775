import com.google.protobuf.ByteString;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.function.Predicate;
import surefoot.ClientMessage;
import surefoot.GaitPace;
import surefoot.Join;
import surefoot.MoveRequest;
import surefoot.Notice;
import surefoot.Position;
import surefoot.ServerMessage;
import surefoot.Update;
import surefoot.Welcome;

/**
 * A client made from the .proto files and Google's protobuf library alone. It sends only fields 1 to 13 of the request.
 *
 * <p>Usage: {@code java Walker PORT}, against a server on loopback whose map is open and 20 cells square.
 */
public final class Walker {
    private static final int RUN = 2;
    private static final List<Position> PATH = List.of(at(1000, 1000), at(1400, 700));

    private Walker() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        int port = Integer.parseInt(args[0]);
        try (Connection watcher = new Connection(port, ByteString.EMPTY);
                Connection walker = new Connection(port, ByteString.EMPTY)) {
            Update first = walker.firstUpdate();
            int slot = notice(first, Notice::hasSpawned).getSpawned().getSlot();
            Position start = notice(first, Notice::hasCorrection).getCorrection().getMovement().getFrom();
            int speed = notice(first, Notice::hasStatus).getStatus().getGaitsList().stream()
                    .filter(Walker::isPlainRun).findFirst().orElseThrow().getSpeed();

            walker.send(run(start, PATH));
            Position goal = PATH.get(PATH.size() - 1);
            watcher.waitFor(message -> Sighting.readAll(message.getUpdate()).stream()
                    .anyMatch(sighting -> sighting.slot() == slot && sighting.path().contains(goal)));
            System.out.printf("another client sees it run from %s to %s%n", text(start), text(goal));
            Thread.sleep((long) (1000 * length(start, PATH) / speed) + 2000);

            // A resumed session starts with the place where the server has the unit.
            try (Connection again = new Connection(port, walker.welcome.getSession())) {
                Position end = notice(again.firstUpdate(), Notice::hasCorrection).getCorrection().getMovement().getFrom();
                check(again.welcome.getResumed() && end.equals(goal), "the server has the unit at " + text(end));
                System.out.printf("the server has it at %s%n", text(end));

                again.send(run(goal, List.of(at(-500, 700))));
                again.waitFor(message -> message.getUpdate().getNoticesList().stream().anyMatch(Notice::hasRefused));
                System.out.println("a path off the map is refused");
            }
        }
    }

    private static ClientMessage run(Position from, List<Position> path) {
        MoveRequest.Builder request = MoveRequest.newBuilder()
                .setIndex(0).setNowX(from.getX()).setNowY(from.getY()).setNowZ(from.getZ()).setMoveState(RUN);
        for (Position point : path) {
            request.addValues(point.getX()).addValues(point.getY()).addValues(point.getZ());
        }
        return ClientMessage.newBuilder().setRequest(request).build();
    }

    private static boolean isPlainRun(GaitPace pace) {
        return pace.getGait().equals(surefoot.Gait.newBuilder().setState(RUN).build());
    }

    private static Notice notice(Update update, Predicate<Notice> isWanted) {
        return update.getNoticesList().stream().filter(isWanted).findFirst().orElseThrow();
    }

    private static double length(Position from, List<Position> path) {
        double length = 0;
        for (Position to : path) {
            length += Math.hypot(to.getX() - from.getX(), to.getZ() - from.getZ());
            from = to;
        }
        return length;
    }

    private static Position at(int x, int z) {
        return Position.newBuilder().setX(x).setZ(z).build();
    }

    private static String text(Position point) {
        return "(" + point.getX() + ", " + point.getY() + ", " + point.getZ() + ")";
    }

    private static void check(boolean isTrue, String otherwise) throws IOException {
        if (!isTrue) {
            throw new IOException(otherwise);
        }
    }

    /** A joined connection. A client that stays longer also sends a Ping every few seconds. */
    private static final class Connection implements AutoCloseable {
        private static final int PATIENCE_MS = 10_000;

        private final Socket socket;
        private final InputStream input;
        private final Welcome welcome;

        Connection(int port, ByteString session) throws IOException {
            socket = new Socket(InetAddress.getByName("127.0.0.1"), port);
            socket.setTcpNoDelay(true);
            socket.setSoTimeout(PATIENCE_MS);
            input = new BufferedInputStream(socket.getInputStream());
            send(ClientMessage.newBuilder().setJoin(Join.newBuilder().setVersion(1).setSession(session)).build());
            welcome = waitFor(ServerMessage::hasWelcome).getWelcome();
        }

        void send(ClientMessage message) throws IOException {
            message.writeDelimitedTo(socket.getOutputStream());
        }

        Update firstUpdate() throws IOException {
            return waitFor(message -> message.getUpdate().getNoticesCount() > 0).getUpdate();
        }

        ServerMessage waitFor(Predicate<ServerMessage> isWanted) throws IOException {
            long deadline = System.currentTimeMillis() + PATIENCE_MS;
            while (System.currentTimeMillis() < deadline) {
                ServerMessage message = ServerMessage.parseDelimitedFrom(input);
                check(message != null, "the server closed the connection");
                check(!message.hasGoodbye() && !message.hasComplaint(), message.toString());
                if (isWanted.test(message)) {
                    return message;
                }
            }
            throw new IOException("the message did not come");
        }

        @Override
        public void close() throws IOException {
            socket.close();
        }
    }
}
