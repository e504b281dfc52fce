import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;

/** Puts a probe at the start of each block of a Code attribute (JVM specification, 4.7.3 and chapter 6). */
final class QuickfuzzMethod {
    /** The length of each instruction, by its opcode. That of a switch and of "wide" varies. */
    private static final String LENGTHS = "1".repeat(16) + "23233" + "22222" + "1".repeat(28) + "22222"
            + "1".repeat(73) + "3" + "1".repeat(20) + "3".repeat(16) + "200" + "111111" + "3333333" + "55"
            + "3231133110433" + "55";
    private static final int BIPUSH = 16, SIPUSH = 17, IINC = 132, IFEQ = 153, GOTO = 167, JSR = 168;
    private static final int TABLESWITCH = 170, LOOKUPSWITCH = 171, INVOKESTATIC = 184, WIDE = 196;
    private static final int IFNULL = 198, IFNONNULL = 199, GOTO_W = 200, JSR_W = 201;

    /** The kinds of frame and of type in a StackMapTable (4.7.4). */
    private static final int ONE_ITEM = 64, ONE_ITEM_EXTENDED = 247, SAME_EXTENDED = 251, FULL = 255;
    private static final int OBJECT = 7, UNINITIALIZED = 8;

    /** A multiple of four, so that each switch keeps its padding. */
    private static final int PROBE_BYTES = 8;
    private static final int PROBE_STACK = 2;
    private static final int HEADER_BYTES = 8;

    /** The distance of a jump, which is stored at "field" and counts from "instruction". */
    private static final class Jump {
        final int instruction, field, target;
        final boolean isWide;

        Jump(ByteBuffer code, int instruction, int field, boolean isWide) {
            this.instruction = instruction;
            this.field = field;
            this.isWide = isWide;
            target = instruction + (isWide ? code.getInt(field) : code.getShort(field));
        }
    }

    private final ByteBuffer in;
    private final ByteBuffer code;
    private final String[] strings;
    private final List<Jump> jumps = new ArrayList<>();
    /**
     * Where blocks start. A handler gets no probe: one that covers itself would never end if the
     * probe overflowed the stack.
     */
    private final BitSet starts = new BitSet();
    /** For each old offset the new one, which is that of the probe if one stands there. */
    private final int[] moved;

    QuickfuzzMethod(byte[] attribute, String[] strings) {
        this.strings = strings;
        in = ByteBuffer.wrap(attribute);
        int length = in.getInt(4);
        code = ByteBuffer.wrap(Arrays.copyOfRange(attribute, HEADER_BYTES, HEADER_BYTES + length));
        starts.set(0);
        for (int at = 0; at < length; ) {
            at = readInstruction(at);
        }
        jumps.forEach(jump -> starts.set(jump.target));
        moved = new int[length + 1];
        for (int at = 0; at < length; at++) {
            moved[at + 1] = behindProbe(at) + 1;
        }
    }

    int blocks() {
        return starts.cardinality();
    }

    /** Empty if the code or one of its jumps would become too long. */
    Optional<byte[]> withProbes(int hit, int firstEdge) {
        int length = code.capacity();
        if (moved[length] > Character.MAX_VALUE || !jumps.stream().allMatch(this::aim)) {
            return Optional.empty();
        }
        // No frame grows to more than three times its length.
        ByteBuffer out = ByteBuffer.allocate(3 * in.capacity() + moved[length]);
        out.putChar((char) (in.getChar() + PROBE_STACK)).putChar(in.getChar()).putInt(moved[length]);
        for (int at = 0, next = firstEdge; at < length; at++) {
            if (starts.get(at)) {
                int edge = next++ & QuickfuzzProbes.EDGES - 1;
                out.put((byte) BIPUSH).put((byte) (edge >> Short.SIZE)).put((byte) SIPUSH).putShort((short) edge);
                out.put((byte) INVOKESTATIC).putChar((char) hit);
            }
            out.put(code.get(at));
        }
        in.position(HEADER_BYTES + length);
        for (int handlers = copy(out); handlers > 0; handlers--) {
            out.putChar(move()).putChar(move()).putChar(move()).putChar(in.getChar());
        }
        copyAttributes(out);
        return Optional.of(Arrays.copyOf(out.array(), out.position()));
    }

    /** Notes its jumps, and gives the offset of the next one. */
    private int readInstruction(int at) {
        int opcode = code.get(at) & 0xff;
        if (opcode == WIDE) {
            return at + ((code.get(at + 1) & 0xff) == IINC ? 6 : 4);
        }
        if (opcode == TABLESWITCH || opcode == LOOKUPSWITCH) {
            int table = at + 4 & ~3;
            int step = opcode == TABLESWITCH ? 4 : 8;
            int cases = step == 4 ? code.getInt(table + 8) - code.getInt(table + 4) + 1 : code.getInt(table + 4);
            jumps.add(new Jump(code, at, table, true));
            for (int index = 0; index < cases; index++) {
                jumps.add(new Jump(code, at, table + 12 + index * step, true));
            }
            return table + 16 + (cases - 1) * step;
        }
        int next = at + LENGTHS.charAt(opcode) - '0';
        boolean isConditional = opcode >= IFEQ && opcode < GOTO || opcode == IFNULL || opcode == IFNONNULL;
        if (isConditional || opcode == GOTO || opcode == JSR || opcode == GOTO_W || opcode == JSR_W) {
            jumps.add(new Jump(code, at, at + 1, opcode >= GOTO_W));
        }
        starts.set(next, isConditional);
        return next;
    }

    /** Says whether the new distance fits. */
    private boolean aim(Jump jump) {
        int distance = moved[jump.target] - behindProbe(jump.instruction);
        if (jump.isWide) {
            code.putInt(jump.field, distance);
        } else {
            code.putShort(jump.field, (short) distance);
        }
        return jump.isWide || distance == (short) distance;
    }

    /** Leaves out all but the lines and the frames. The others serve debuggers, and have offsets too. */
    private void copyAttributes(ByteBuffer out) {
        int countAt = out.position();
        out.putChar((char) 0);
        for (int attributes = in.getChar(); attributes > 0; attributes--) {
            char name = in.getChar();
            int end = in.getInt() + in.position();
            boolean isLines = strings[name].equals("LineNumberTable");
            if (isLines || strings[name].equals("StackMapTable")) {
                int start = out.putChar(name).putInt(0).position();
                for (int entries = copy(out), offset = -1; entries > 0; entries--) {
                    if (isLines) {
                        out.putChar(move()).putChar(in.getChar());
                    } else {
                        offset = copyFrame(out, offset);
                    }
                }
                out.putInt(start - 4, out.position() - start).putChar(countAt, (char) (out.getChar(countAt) + 1));
            }
            in.position(end);
        }
    }

    /** Writes it in a form with room for any distance from the frame before. Gives its old offset. */
    private int copyFrame(ByteBuffer out, int previous) {
        int kind = in.get() & 0xff;
        boolean isShort = kind < 2 * ONE_ITEM;
        int offset = previous + 1 + (isShort ? kind % ONE_ITEM : in.getChar());
        if (isShort) {
            kind = kind < ONE_ITEM ? SAME_EXTENDED : ONE_ITEM_EXTENDED;
        }
        out.put((byte) kind).putChar((char) (moved[offset] - (previous < 0 ? 0 : moved[previous] + 1)));
        if (kind == FULL) {
            copyTypes(out, copy(out));
            copyTypes(out, copy(out));
        } else {
            copyTypes(out, kind == ONE_ITEM_EXTENDED ? 1 : kind - SAME_EXTENDED);
        }
        return offset;
    }

    private void copyTypes(ByteBuffer out, int count) {
        for (; count > 0; count--) {
            byte tag = in.get();
            out.put(tag);
            if (tag == OBJECT) {
                copy(out);
            } else if (tag == UNINITIALIZED) {
                out.putChar((char) behindProbe(in.getChar()));
            }
        }
    }

    private int behindProbe(int offset) {
        return moved[offset] + (starts.get(offset) ? PROBE_BYTES : 0);
    }

    private char move() {
        return (char) moved[in.getChar()];
    }

    private int copy(ByteBuffer out) {
        char value = in.getChar();
        out.putChar(value);
        return value;
    }
}
