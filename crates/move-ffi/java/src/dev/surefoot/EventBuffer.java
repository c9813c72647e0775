package dev.surefoot;

/**
 * A scene's events, from {@link Scene#drainEvents}. Call {@link #next} before each.
 *
 * <p>Only {@link #unit} and {@link #kind} make objects, so the events that a game passes over make no garbage.
 */
public final class EventBuffer extends AnswerBuffer {
    private static final int HEAD_BYTES = 24;
    private static final int SLOT = 8;
    private static final int GENERATION = 12;
    private static final int KIND = 16;
    private static final int LENGTH = 20;

    private final Reader reader = new Reader();

    /** An empty one. */
    public EventBuffer() {
    }

    /** Moves to the next event, if there is one. */
    public boolean next() {
        return nextRecord(HEAD_BYTES, LENGTH);
    }

    /** When it happened, in microseconds. */
    public long at() {
        return memory.getLong(record());
    }

    /** To whom. */
    public UnitId unit() {
        return new UnitId(unitSlot(), memory.getInt(record() + GENERATION));
    }

    /** That unit's slot. */
    public int unitSlot() {
        return memory.getInt(record() + SLOT);
    }

    /** What happened. */
    public EventKind.Case which() {
        return EventKind.Case.of(memory.getInt(record() + KIND));
    }

    /** What happened, with the details. */
    public EventKind kind() {
        int start = record() + HEAD_BYTES;
        return EventKind.read(reader.open(memory, start, start + memory.getInt(record() + LENGTH)));
    }
}
