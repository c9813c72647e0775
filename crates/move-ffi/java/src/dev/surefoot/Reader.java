package dev.surefoot;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;

/** Decodes the protobuf that the library writes. It is never given a peer's bytes. */
final class Reader {
    /** No message of the schema holds itself, and none nests half as deep. */
    private static final int DEPTH_MAX = 32;

    private final int[] ends = new int[DEPTH_MAX];
    private ByteBuffer bytes;
    private int position;
    private int depth;
    private int wireType;

    Reader open(ByteBuffer memory, int start, int end) {
        bytes = memory;
        position = start;
        depth = 0;
        ends[0] = end;
        return this;
    }

    /** The next field's number. At the end of a message it leaves that, and gives 0. */
    int next() {
        if (position >= ends[depth]) {
            leave();
            return 0;
        }
        int key = (int) readVarint();
        wireType = key & 7;
        return key >>> 3;
    }

    Reader enter() {
        int length = (int) readVarint();
        ends[++depth] = position + length;
        return this;
    }

    void leave() {
        position = ends[depth--];
    }

    /** Passes over a field of any kind. */
    Void readNothing() {
        switch (wireType) {
            case 0:
                readVarint();
                break;
            case 1:
                position += Long.BYTES;
                break;
            case 2:
                enter().leave();
                break;
            default:
                position += Integer.BYTES;
        }
        return null;
    }

    long readHandle() {
        next();
        return readBits64();
    }

    boolean readBool() {
        return readVarint() != 0;
    }

    int readCount() {
        return (int) Math.min(readVarint(), Integer.MAX_VALUE);
    }

    int readSigned() {
        return (int) readInstant();
    }

    long readInstant() {
        long value = readVarint();
        return value >>> 1 ^ -(value & 1);
    }

    Duration readSpan() {
        return Values.span(readVarint());
    }

    int readBits32() {
        return (int) readFixed(Integer.BYTES);
    }

    long readBits64() {
        return readFixed(Long.BYTES);
    }

    double readDouble() {
        return Double.longBitsToDouble(readBits64());
    }

    String readText() {
        return new String(readBytes(), StandardCharsets.UTF_8);
    }

    byte[] readBytes() {
        byte[] value = new byte[(int) readVarint()];
        bytes.position(position);
        bytes.get(value);
        position += value.length;
        return value;
    }

    private long readFixed(int count) {
        long value = 0;
        for (int index = 0; index < count; index++) {
            value |= (bytes.get(position++) & 0xffL) << (Byte.SIZE * index);
        }
        return value;
    }

    private long readVarint() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = bytes.get(position++);
            value |= (next & 0x7fL) << shift;
            if (next >= 0) {
                break;
            }
        }
        return value;
    }
}
