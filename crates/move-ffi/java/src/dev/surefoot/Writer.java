package dev.surefoot;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;

/** Encodes one call's arguments as protobuf, and makes the call. Each thread has one. */
final class Writer {
    private static final int VARINT = 0;
    private static final int FIXED64 = 1;
    private static final int DELIMITED = 2;
    private static final int FIXED32 = 5;
    /** A nested message's length always takes this many bytes, so that it can be filled in afterwards. */
    private static final int LENGTH_BYTES = 5;
    private static final int FIRST_CAPACITY = 4096;
    /** What a save or a map made a buffer grow by is given back. */
    private static final int CAPACITY_KEPT = 1 << 20;
    private static final int ARGUMENT_BYTES_MAX = 1 << 30;
    private static final ThreadLocal<Writer> WRITERS = ThreadLocal.withInitial(Writer::new);

    private final Reader reader = new Reader();
    private ByteBuffer request = allocate(FIRST_CAPACITY);
    private AnswerBuffer answer = new SendBuffer();
    private int argumentsStart;

    static Writer start(String method) {
        Writer writer = WRITERS.get();
        if (writer.request.capacity() > CAPACITY_KEPT) {
            writer.request = allocate(FIRST_CAPACITY);
        }
        if (writer.answer.memory.capacity() > CAPACITY_KEPT) {
            writer.answer = new SendBuffer();
        }
        writer.request.clear();
        for (int at = 0; at < method.length(); at++) {
            writer.request.put((byte) method.charAt(at));
        }
        writer.argumentsStart = writer.request.put((byte) 0).position();
        return writer;
    }

    Reader call(long object) {
        call(object, answer);
        return reader.open(answer.memory, 0, answer.length);
    }

    void call(long object, AnswerBuffer into) {
        into.filled(0);
        long result = Native.call(object, request, argumentsStart, request.position(), into.memory);
        if (status(result) == ErrorCode.SHORT_BUFFER) {
            try {
                into.grow(result >>> Byte.SIZE);
                result = Native.takeAnswer(into.memory);
            } finally {
                Native.dropAnswer();
            }
        }
        if (status(result) != ErrorCode.OK) {
            throw SurefootException.last(status(result), answer.memory);
        }
        into.filled((int) (result >>> Byte.SIZE));
    }

    /** Starts a nested message. Pass the result to {@link #end}. */
    int begin(int field) {
        writeKey(field, DELIMITED);
        request.position(request.position() + LENGTH_BYTES);
        return request.position();
    }

    void end(int start) {
        int length = request.position() - start;
        for (int index = 0; index < LENGTH_BYTES; index++) {
            int more = index < LENGTH_BYTES - 1 ? 0x80 : 0;
            request.put(start - LENGTH_BYTES + index, (byte) (length >>> (7 * index) & 0x7f | more));
        }
    }

    void writeBool(int field, boolean value) {
        writeKey(field, VARINT);
        writeVarint(value ? 1 : 0);
    }

    void writeCount(int field, int value, String name) {
        if (value < 0) {
            throw new IllegalArgumentException(name + " is " + value + ", and must not be negative");
        }
        writeKey(field, VARINT);
        writeVarint(value);
    }

    void writeSigned(int field, int value) {
        writeInstant(field, value);
    }

    void writeInstant(int field, long value) {
        writeKey(field, VARINT);
        writeVarint(value << 1 ^ value >> (Long.SIZE - 1));
    }

    void writeSpan(int field, Duration value, String name) {
        if (value.isNegative()) {
            throw new IllegalArgumentException(name + " is " + value + ", and must not be negative");
        }
        writeKey(field, VARINT);
        long seconds = Math.min(value.getSeconds(), Long.MAX_VALUE / 1_000_000 - 1);
        writeVarint(seconds * 1_000_000 + value.getNano() / 1000);
    }

    void writeBits32(int field, int value) {
        writeKey(field, FIXED32);
        request.putInt(value);
    }

    void writeBits64(int field, long value) {
        writeKey(field, FIXED64);
        request.putLong(value);
    }

    void writeDouble(int field, double value) {
        writeBits64(field, Double.doubleToRawLongBits(value));
    }

    void writeText(int field, String value) {
        writeBytes(field, value.getBytes(StandardCharsets.UTF_8));
    }

    void writeBytes(int field, byte[] value) {
        int start = begin(field);
        reserve(value.length);
        request.put(value);
        end(start);
    }

    void writeBytes(int field, ByteBuffer value) {
        int start = begin(field);
        reserve(value.remaining());
        int position = value.position();
        request.put(value);
        value.position(position);
        end(start);
    }

    /** It also makes room for any number after the key. */
    private void writeKey(int field, int wireType) {
        reserve(32);
        writeVarint(field << 3 | wireType);
    }

    private void writeVarint(long value) {
        long rest = value;
        while ((rest & ~0x7fL) != 0) {
            request.put((byte) (rest | 0x80));
            rest >>>= 7;
        }
        request.put((byte) rest);
    }

    private void reserve(int count) {
        if (request.remaining() >= count) {
            return;
        }
        long needed = (long) request.position() + count;
        if (needed > ARGUMENT_BYTES_MAX) {
            throw new IllegalArgumentException("the arguments are over " + ARGUMENT_BYTES_MAX + " bytes");
        }
        request.flip();
        request = allocate((int) (needed + needed / 2)).put(request);
    }

    private static ByteBuffer allocate(int capacity) {
        return ByteBuffer.allocateDirect(capacity).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static ErrorCode status(long result) {
        return ErrorCode.of((int) result & 0xff);
    }
}
