package dev.surefoot;

import java.nio.ByteBuffer;

/** Bytes to send, from {@link Connection#takeBytes} or {@link Session#pollBytes}. They are whole frames. */
public final class SendBuffer extends AnswerBuffer {
    /** An empty one. */
    public SendBuffer() {
    }

    /** How many bytes there are, which may be none. */
    public int size() {
        return length;
    }

    /** The bytes, as a view that holds until this buffer is next used. */
    public ByteBuffer bytes() {
        return view(0, length);
    }

    /** A copy of the bytes. */
    public byte[] toByteArray() {
        return copy(0, length);
    }
}
