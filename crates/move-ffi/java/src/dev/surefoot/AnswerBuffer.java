package dev.surefoot;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Memory that the library fills in one call. It grows to the largest answer. One thread may use it at a time. */
abstract class AnswerBuffer {
    private static final int FIRST_CAPACITY = 4096;

    ByteBuffer memory = allocate(FIRST_CAPACITY);
    int length;
    /** Where the present record starts, or -1 before the first and after the last. */
    private int record = -1;
    private int nextRecord;
    private ByteBuffer view = memory.asReadOnlyBuffer();

    final void filled(int count) {
        length = count;
        record = -1;
        nextRecord = 0;
    }

    final void grow(long needed) {
        memory = allocate(Math.toIntExact(Math.max(needed, Math.min(needed + needed / 2, Integer.MAX_VALUE))));
        view = memory.asReadOnlyBuffer();
    }

    /** Moves to the next record, whose head has this size and holds the length of its body. */
    final boolean nextRecord(int headBytes, int lengthOffset) {
        record = nextRecord < length ? nextRecord : -1;
        if (record >= 0) {
            nextRecord += headBytes + (memory.getInt(record + lengthOffset) + 7 & ~7);
        }
        return record >= 0;
    }

    final int record() {
        if (record < 0) {
            throw new IllegalStateException("next() has not returned true");
        }
        return record;
    }

    /** Where an item of an array starts. */
    final int item(int index, int itemBytes) {
        if (index < 0 || index >= length / itemBytes) {
            throw new IndexOutOfBoundsException(index + " is not below " + length / itemBytes);
        }
        return index * itemBytes;
    }

    final ByteBuffer view(int start, int count) {
        view.clear();
        view.limit(start + count);
        view.position(start);
        return view;
    }

    final byte[] copy(int start, int count) {
        byte[] copy = new byte[count];
        view(start, count).get(copy);
        return copy;
    }

    private static ByteBuffer allocate(int capacity) {
        return ByteBuffer.allocateDirect(capacity).order(ByteOrder.nativeOrder());
    }
}
