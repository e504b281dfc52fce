/** Dies of an uncaught exception. */
public class Throws {
    public static void main(String[] arguments) {
        throw new IllegalStateException("bad input");
    }
}
