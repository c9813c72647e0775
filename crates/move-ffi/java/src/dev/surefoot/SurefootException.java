package dev.surefoot;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** A call failed. Unless its code is {@link ErrorCode#PANICKED}, the object can still be used. */
public class SurefootException extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Why. */
    private final ErrorCode code;

    SurefootException(ErrorCode code, String message) {
        super(message);
        this.code = code;
    }

    /** Why, for programs. */
    public ErrorCode code() {
        return code;
    }

    /** The exception for this thread's last call. */
    static SurefootException last(ErrorCode code, ByteBuffer room) {
        byte[] text = new byte[Math.min(Native.lastError(room), room.capacity() - 1)];
        for (int at = 0; at < text.length; at++) {
            text[at] = room.get(at);
        }
        String message = new String(text, StandardCharsets.UTF_8);
        if (code == ErrorCode.REFUSED) {
            return new RefusedException(RefusalCode.of(Native.lastRefusal()), message);
        }
        return new SurefootException(code, message);
    }
}
