import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Copies a class file, with probes in its methods (JVM specification, chapter 4). The JDK has no
 * library for this that both Java 11 and the latest release offer.
 */
final class QuickfuzzRewriter {
    /** The bytes after the tag of each kind of constant but a string. */
    private static final int[] CONSTANT_BYTES = {0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final int UTF8 = 1, LONG = 5, DOUBLE = 6, CLASS = 7, METHOD = 10, NAME_AND_TYPE = 12;
    private static final int ADDED_CONSTANTS = 6;

    private final ByteBuffer in;
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final DataOutputStream out = new DataOutputStream(bytes);
    private String[] strings;
    private int nextEdge;

    private QuickfuzzRewriter(byte[] file, int firstEdge) {
        in = ByteBuffer.wrap(file);
        nextEdge = firstEdge;
    }

    /** Gives the file as it is if it has no room, or cannot be read: that error is for the JVM to give. */
    static byte[] addProbes(byte[] file, int firstEdge) {
        try {
            return new QuickfuzzRewriter(file, firstEdge).rewrite();
        } catch (IOException | RuntimeException unreadable) {
            return file;
        }
    }

    private byte[] rewrite() throws IOException {
        copy(8);
        int hit = rewriteConstants();
        copy(6);
        copy(2 * copyCount());
        // The fields, which have no code, and then the methods.
        for (int kind = 0; kind < 2; kind++) {
            for (int members = copyCount(); members > 0; members--) {
                copy(6);
                for (int attributes = copyCount(); attributes > 0; attributes--) {
                    rewriteAttribute(hit);
                }
            }
        }
        copy(in.remaining());
        return bytes.toByteArray();
    }

    /** Gives the index of the method that probes call. */
    private int rewriteConstants() throws IOException {
        int count = in.getChar();
        if (count + ADDED_CONSTANTS > Character.MAX_VALUE) {
            throw new IOException("the constant pool is full");
        }
        out.writeShort(count + ADDED_CONSTANTS);
        strings = new String[count];
        for (int index = 1; index < count; index++) {
            int tag = copy(1)[0];
            if (tag == UTF8) {
                strings[index] = new String(copy(copyCount()), StandardCharsets.ISO_8859_1);
            } else {
                copy(CONSTANT_BYTES[tag]);
                index += tag == LONG || tag == DOUBLE ? 1 : 0;
            }
        }
        for (String string : new String[] {QuickfuzzProbes.class.getName(), "hit", "(II)V"}) {
            out.write(UTF8);
            out.writeUTF(string);
        }
        writeConstant(CLASS, count);
        writeConstant(NAME_AND_TYPE, count + 1, count + 2);
        writeConstant(METHOD, count + 3, count + 4);
        return count + 5;
    }

    private void writeConstant(int tag, int... indices) throws IOException {
        out.write(tag);
        for (int index : indices) {
            out.writeShort(index);
        }
    }

    private void rewriteAttribute(int hit) throws IOException {
        boolean isCode = "Code".equals(strings[copyCount()]);
        byte[] content = take(in.getInt());
        if (isCode) {
            QuickfuzzMethod method = new QuickfuzzMethod(content, strings);
            content = method.withProbes(hit, nextEdge).orElse(content);
            nextEdge += method.blocks();
        }
        out.writeInt(content.length);
        out.write(content);
    }

    private int copyCount() throws IOException {
        return ByteBuffer.wrap(copy(2)).getChar();
    }

    private byte[] copy(int length) throws IOException {
        byte[] taken = take(length);
        out.write(taken);
        return taken;
    }

    private byte[] take(int length) {
        int start = in.position();
        return Arrays.copyOfRange(in.array(), start, in.position(start + length).position());
    }
}
