package dev.surefoot;

/** The units that a client draws, by index, from {@link Client#poses}. {@link Client#pose} has the rest of a look. */
public final class PoseBuffer extends AnswerBuffer {
    private static final int ITEM_BYTES = 56;
    private static final int SPEED = 24;
    private static final int SLOT = 32;
    private static final int GENERATION = 36;
    private static final int TAG = 40;
    private static final int MOUNT = 44;
    private static final int FACING = 48;
    private static final int ATTITUDE = 50;
    private static final int STATE = 51;
    private static final int FLIGHT = 53;
    private static final int ROLE = 54;
    private static final int FLAGS = 55;
    private static final int NONE = 255;
    private static final int IS_MOUNTED = 2;

    /** An empty one. */
    public PoseBuffer() {
    }

    /** How many units there are. */
    public int size() {
        return length / ITEM_BYTES;
    }

    /** Which unit it is. */
    public UnitId unit(int index) {
        return new UnitId(unitSlot(index), memory.getInt(start(index) + GENERATION));
    }

    /** That unit's slot, with no garbage. */
    public int unitSlot(int index) {
        return memory.getInt(start(index) + SLOT);
    }

    /** The host's number for it. */
    public int tag(int index) {
        return memory.getInt(start(index) + TAG);
    }

    /** Its x. */
    public double x(int index) {
        return memory.getDouble(start(index));
    }

    /** Its y. */
    public double y(int index) {
        return memory.getDouble(start(index) + Double.BYTES);
    }

    /** Its z. */
    public double z(int index) {
        return memory.getDouble(start(index) + 2 * Double.BYTES);
    }

    /** Its speed over the ground, in units per second. */
    public double speed(int index) {
        return memory.getDouble(start(index) + SPEED);
    }

    /** The way that it faces, in 65,536ths of a turn from +z towards +x. */
    public int facing(int index) {
        return memory.getChar(start(index) + FACING);
    }

    /** What carries it. */
    public Attitude attitude(int index) {
        return Attitude.of(small(index, ATTITUDE));
    }

    /** The state of its gait, which it keeps at rest. */
    public State state(int index) {
        return State.of(small(index, STATE));
    }

    /** The jump or special move that it is in, or null. */
    public FlightKind flight(int index) {
        return small(index, FLIGHT) == NONE ? null : FlightKind.of(small(index, FLIGHT));
    }

    /** As what the client controls it, or null. */
    public Role role(int index) {
        return small(index, ROLE) == NONE ? null : Role.of(small(index, ROLE));
    }

    /** Whether it has a mount or a vehicle. */
    public boolean isMounted(int index) {
        return (small(index, FLAGS) & IS_MOUNTED) != 0;
    }

    /** The model of that. */
    public int mount(int index) {
        return memory.getInt(start(index) + MOUNT);
    }

    private int small(int index, int offset) {
        return memory.get(start(index) + offset) & 0xff;
    }

    private int start(int index) {
        return item(index, ITEM_BYTES);
    }
}
