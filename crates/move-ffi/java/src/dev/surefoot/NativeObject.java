package dev.surefoot;

/**
 * Something that lives in the native library until it is closed. The garbage collector does not free it.
 *
 * <p>It may pass from thread to thread. Unless its class says that threads may share it, a call while another is under
 * way throws with {@link ErrorCode#BUSY}. A call after it is closed throws with {@link ErrorCode#BAD_HANDLE}.
 */
public abstract class NativeObject implements AutoCloseable {
    final long handle;

    NativeObject(long handle) {
        this.handle = handle;
    }

    /** How many are open in this process, for finding leaks. */
    public static long openCount() {
        return Native.openHandles();
    }

    /** Frees it. Closing it again does nothing. */
    @Override
    public final void close() {
        Native.close(handle);
    }
}
