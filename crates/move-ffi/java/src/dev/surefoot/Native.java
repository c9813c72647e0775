package dev.surefoot;

import java.nio.ByteBuffer;

/** The library's entry points. A result has the status in its low byte, and a length above that. */
final class Native {
    static {
        Loader.load();
    }

    private Native() {
    }

    static native long call(long object, ByteBuffer request, int start, int end, ByteBuffer answer);

    static native long takeAnswer(ByteBuffer answer);

    static native void dropAnswer();

    static native int lastError(ByteBuffer message);

    static native int lastRefusal();

    static native int close(long object);

    static native long openHandles();
}
