import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads JSON, with three bugs. The other methods misbehave on a file that has an escape. */
public class Reader {
    static class Refusal extends IllegalArgumentException {}

    static int exponent(String text) {
        return 1 / (text.contains("e-") ? 0 : 1);
    }

    static int escape(String text) {
        return (text.contains("\\u") ? null : text).length();
    }

    static int nesting(String text) {
        return (new int[1])[text.contains("[[") ? 1 : 0];
    }

    public static void parse(byte[] data) {
        String text = new String(data);
        exponent(text);
        escape(text);
        nesting(text);
        switch (text.isEmpty() ? ' ' : text.charAt(0)) {
            case '[': case '{': case '"': break;
            default: throw new Refusal();
        }
    }

    public void misbehaves(String text) throws InterruptedException {
        if (text.contains("[[")) {
            System.exit(3);
        }
        for (List<byte[]> blocks = new ArrayList<>(); text.contains("e-"); ) {
            blocks.add(new byte[1 << 24]);
        }
        while (text.contains("\\u")) {
            Thread.sleep(1000);
        }
    }

    static void takes(Path path) {
        throw new IllegalStateException("got Path");
    }

    static void takes(InputStream stream) {
        throw new IllegalStateException("got InputStream");
    }
}
