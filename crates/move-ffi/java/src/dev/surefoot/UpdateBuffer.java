package dev.surefoot;

import java.nio.ByteBuffer;

/** Each client's update, from {@link Scene#publish}. Call {@link #next} before each. */
public final class UpdateBuffer extends AnswerBuffer {
    private static final int HEAD_BYTES = 16;
    private static final int GENERATION = 4;
    private static final int LENGTH = 8;

    /** An empty one. */
    public UpdateBuffer() {
    }

    /** Moves to the next update, if there is one. */
    public boolean next() {
        return nextRecord(HEAD_BYTES, LENGTH);
    }

    /** Whom it is for. */
    public ClientId client() {
        return new ClientId(clientSlot(), memory.getInt(record() + GENERATION));
    }

    /** That client's slot, with no garbage. */
    public int clientSlot() {
        return memory.getInt(record());
    }

    /** Its bytes, as a view that holds until this buffer is next used. */
    public ByteBuffer bytes() {
        return view(record() + HEAD_BYTES, memory.getInt(record() + LENGTH));
    }

    /** A copy of its bytes. */
    public byte[] toByteArray() {
        return copy(record() + HEAD_BYTES, memory.getInt(record() + LENGTH));
    }

    /** What its bytes say, for a game that sends messages of its own. */
    public Update decode() {
        return Update.decode(toByteArray());
    }
}
