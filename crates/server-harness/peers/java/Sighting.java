import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import surefoot.Position;
import surefoot.Update;

/** Another unit's motion, read as update.proto lays it out. A renderer would also keep what this passes over. */
record Sighting(int slot, Position from, long startMs, List<Position> path) {
    private static final int WALK = 1;
    private static final int FLIGHT = 2;

    static List<Sighting> readAll(Update update) {
        List<Sighting> sightings = new ArrayList<>();
        for (Reader reader = new Reader(update.getEnteredList()); reader.numbers.hasNext(); ) {
            sightings.add(reader.sighting(update.getNowMs()));
            reader.skip(2); // generation, tag
        }
        for (Reader reader = new Reader(update.getChangedList()); reader.numbers.hasNext(); ) {
            sightings.add(reader.sighting(update.getNowMs()));
        }
        return sightings;
    }

    private static final class Reader {
        private final Iterator<Long> numbers;
        private long flags;
        private Position last = Position.getDefaultInstance();

        Reader(List<Long> numbers) {
            this.numbers = numbers.iterator();
        }

        Sighting sighting(long nowMs) {
            int slot = numbers.next().intValue();
            flags = numbers.next();
            last = Position.getDefaultInstance();
            Position from = step();
            skipFlagged(2, 4, 15, 16, 17, 18); // facing, gait, mount, hold, carrier, pass_through_param
            long startMs = nowMs - signed(flagged(5, 0));
            List<Position> path = new ArrayList<>();
            if ((flags & 3) == WALK) {
                skipFlagged(6, 7, 8, 9, 11, 11); // speed, target, rate, brake, lead_distance, lead_ms
                for (long count = flagged(12, 1); count > 0; count--) {
                    path.add(step());
                }
            } else if ((flags & 3) == FLIGHT) {
                skip(5); // kind, easing, duration_ms, cut_ms, height
                path.add(step());
            }
            skip(flagged(19, 0));
            return new Sighting(slot, from, startMs, path);
        }

        private Position step() {
            long x = last.getX() + signed(numbers.next());
            long z = last.getZ() + signed(numbers.next());
            long y = last.getY() + signed(flagged(13, 0));
            last = Position.newBuilder().setX((int) x).setY((int) y).setZ((int) z).build();
            return last;
        }

        private long flagged(int bit, long otherwise) {
            return (flags >> bit & 1) != 0 ? numbers.next() : otherwise;
        }

        private void skipFlagged(int... bits) {
            for (int bit : bits) {
                flagged(bit, 0);
            }
        }

        private void skip(long count) {
            for (long index = 0; index < count; index++) {
                numbers.next();
            }
        }

        private static long signed(long zigzag) {
            return (zigzag >>> 1) ^ -(zigzag & 1);
        }
    }
}
