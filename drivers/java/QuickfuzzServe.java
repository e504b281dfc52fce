import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Makes the call of {@link QuickfuzzCall} for each order. preload/protocol.rs has the protocol. */
public final class QuickfuzzServe {
    private static final String EXCHANGE = "/proc/self/fd/194";
    private static final String CONTROL = "/proc/self/fd/196";
    private static final String STATUS = "/proc/self/fd/197";
    private static final int GREETING = 0x51465a31;
    private static final int FLAG_BITS = 8;

    private QuickfuzzServe() {}

    public static void main(String[] arguments) throws IOException {
        QuickfuzzCall call = QuickfuzzCall.prepare(arguments, new QuickfuzzProbes());
        QuickfuzzProbes.takeHits();
        // Unlike channels, these stay open if the method interrupts its thread.
        try (RandomAccessFile exchange = new RandomAccessFile(EXCHANGE, "rw");
                InputStream control = new FileInputStream(CONTROL);
                OutputStream status = new FileOutputStream(STATUS)) {
            ByteBuffer word = ByteBuffer.allocate(Integer.BYTES).order(ByteOrder.nativeOrder());
            status.write(word.putInt(0, GREETING).array());
            while (control.read(word.array()) > 0) {
                int result = call.make();
                ByteBuffer hits = QuickfuzzProbes.takeHits();
                exchange.seek(0);
                exchange.write(hits.array(), 0, hits.position());
                status.write(word.putInt(0, hits.position() << FLAG_BITS | result).array());
            }
        }
        System.exit(0);
    }
}
