import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Loads the classes of the class path with probes in them, and keeps the probes' counts. It is itself on
 * the boot class path, where every class can see it.
 */
public final class QuickfuzzProbes extends URLClassLoader {
    static final int EDGES = 1 << 18;
    private static final int COUNT_BITS = 8;
    private static final byte MOST_COUNT = (byte) 255;

    private static final byte[] COUNTS = new byte[EDGES];
    /** The blocks that have a count. */
    private static final int[] COUNTED = new int[EDGES];
    private static final ByteBuffer HITS = ByteBuffer.allocate(EDGES * Integer.BYTES).order(ByteOrder.nativeOrder());
    private static int counted;

    QuickfuzzProbes() throws IOException {
        super(new URL[0], ClassLoader.getPlatformClassLoader());
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
            addURL(new File(entry).toURI().toURL());
        }
    }

    /** What each probe calls, with the two halves of its number. Threads that race only lose a count. */
    public static void hit(int high, int low) {
        int edge = high << Short.SIZE | low & 0xffff;
        byte count = COUNTS[edge];
        if (count == 0) {
            COUNTED[counted++ & EDGES - 1] = edge;
        }
        if (count != MOST_COUNT) {
            COUNTS[edge] = (byte) (count + 1);
        }
    }

    /** A word for each block that has run since the last call: its number, and then its count. */
    static ByteBuffer takeHits() {
        HITS.clear();
        for (int index = 0; index < Math.min(counted, EDGES); index++) {
            int edge = COUNTED[index];
            HITS.putInt(edge << COUNT_BITS | COUNTS[edge] & 0xff);
            COUNTS[edge] = 0;
        }
        counted = 0;
        return HITS;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        URL resource = findResource(name.replace('.', '/') + ".class");
        if (resource == null) {
            // It may be in a module that the platform's loader does not see.
            return getSystemClassLoader().loadClass(name);
        }
        try (InputStream in = resource.openStream()) {
            // The numbers must not depend on the order of loading, which differs between workers.
            byte[] code = QuickfuzzRewriter.addProbes(in.readAllBytes(), name.hashCode() * 0x9e3779b1 >>> 8);
            return defineClass(name, code, 0, code.length);
        } catch (IOException error) {
            throw new ClassNotFoundException(name, error);
        }
    }
}
