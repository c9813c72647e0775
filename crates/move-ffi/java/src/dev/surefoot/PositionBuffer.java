package dev.surefoot;

/** Every unit's position by its {@link UnitId#slot}, from {@link Scene#positions}. An empty slot has the origin. */
public final class PositionBuffer extends AnswerBuffer {
    private static final int ITEM_BYTES = 3 * Double.BYTES;

    /** An empty one. */
    public PositionBuffer() {
    }

    /** How many slots there are. */
    public int size() {
        return length / ITEM_BYTES;
    }

    /** The x of the unit in a slot. */
    public double x(int slot) {
        return memory.getDouble(item(slot, ITEM_BYTES));
    }

    /** Its y. */
    public double y(int slot) {
        return memory.getDouble(item(slot, ITEM_BYTES) + Double.BYTES);
    }

    /** Its z. */
    public double z(int slot) {
        return memory.getDouble(item(slot, ITEM_BYTES) + 2 * Double.BYTES);
    }
}
