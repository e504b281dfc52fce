import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Calls one Java method on one file, and tells by the exit status what came of it.
 *
 * <p>Arguments: FOLDER CLASS METHOD bytes|text|path|stream EXPECTED FILE
 */
public final class QuickfuzzCall {
    private static final int ACCEPTED = 0;
    private static final int REJECTED = 65;
    private static final int UNCAUGHT = 70;
    private static final int UNLOADABLE = 127;

    /** The types of parameter that each way of passing can fill, the best first. */
    private static final Map<String, List<Class<?>>> PARAMETERS = Map.of(
            "bytes", List.of(byte[].class, ByteBuffer.class),
            "text", List.of(String.class, CharSequence.class, Reader.class),
            "path", List.of(Path.class, File.class, String.class, String[].class),
            "stream", List.of(InputStream.class, Reader.class));

    private final Executable target;
    /** Makes the object for each call of a method that is not static. */
    private final Constructor<?> receiver;
    private final boolean passesPath;
    private final List<String> expected;
    private final Path file;

    private QuickfuzzCall(String[] arguments, ClassLoader loader) throws ReflectiveOperationException {
        Class<?> owner = Class.forName(arguments[1], true, loader);
        target = find(owner, arguments[2], arguments[3]);
        target.trySetAccessible();
        boolean needsReceiver = target instanceof Method && !Modifier.isStatic(target.getModifiers());
        receiver = needsReceiver ? owner.getDeclaredConstructor() : null;
        if (needsReceiver) {
            receiver.trySetAccessible();
        }
        passesPath = arguments[3].equals("path");
        expected = List.of(arguments[4].split(","));
        for (String name : expected) {
            if (name.contains(".")) {
                Class.forName(name, false, loader).asSubclass(Throwable.class);
            }
        }
        file = Path.of(arguments[5]);
    }

    public static void main(String[] arguments) throws IOException {
        System.exit(prepare(arguments, ClassLoader.getSystemClassLoader()).make());
    }

    /** Loads what the arguments name, or exits. */
    static QuickfuzzCall prepare(String[] arguments, ClassLoader loader) {
        Thread.currentThread().setContextClassLoader(loader);
        try {
            return new QuickfuzzCall(arguments, loader);
        } catch (ReflectiveOperationException | LinkageError | RuntimeException error) {
            System.err.println(error.getCause() == null ? error : error + ": " + error.getCause());
            System.exit(UNLOADABLE);
            throw new AssertionError(error);
        }
    }

    /** Calls the method on the file as it is now, and gives the status. */
    int make() throws IOException {
        try {
            show(target instanceof Method
                    ? ((Method) target).invoke(receiver == null ? null : receiver.newInstance(), argument())
                    : ((Constructor<?>) target).newInstance(argument()));
            return ACCEPTED;
        } catch (InvocationTargetException wrapper) {
            return judge(wrapper.getCause());
        } catch (ReflectiveOperationException error) {
            System.err.println(error);
            return UNLOADABLE;
        } finally {
            System.out.flush();
            System.err.flush();
        }
    }

    /** The name "new" stands for the constructors. */
    private static Executable find(Class<?> owner, String name, String passing) throws NoSuchMethodException {
        List<Executable> named = new ArrayList<>();
        if (name.equals("new")) {
            Collections.addAll(named, owner.getDeclaredConstructors());
        } else {
            Collections.addAll(named, owner.getMethods());
            Collections.addAll(named, owner.getDeclaredMethods());
            named.removeIf(method -> !method.getName().equals(name));
        }
        for (Class<?> type : PARAMETERS.get(passing)) {
            for (Executable candidate : named) {
                if (Arrays.equals(candidate.getParameterTypes(), new Class<?>[] {type})) {
                    return candidate;
                }
            }
        }
        StringBuilder message = new StringBuilder(owner.getName() + "." + name);
        if (!named.isEmpty()) {
            message.append(" has no form whose one parameter suits --pass ").append(passing).append(':');
            named.stream().distinct().forEach(it -> message.append("\n    ").append(it));
        }
        throw new NoSuchMethodException(message.toString());
    }

    private Object argument() throws IOException {
        Class<?> type = target.getParameterTypes()[0];
        if (passesPath) {
            String name = file.toString();
            return Map.<Class<?>, Object>of(Path.class, file, File.class, file.toFile(), String.class, name)
                    .getOrDefault(type, new String[] {name});
        }
        byte[] bytes = Files.readAllBytes(file);
        if (type == byte[].class) {
            return bytes;
        } else if (type == ByteBuffer.class) {
            return ByteBuffer.wrap(bytes);
        } else if (type == InputStream.class) {
            return new ByteArrayInputStream(bytes);
        }
        String text = new String(bytes, StandardCharsets.UTF_8);
        return type == Reader.class ? new StringReader(text) : text;
    }

    private static void show(Object result) throws IOException {
        if (result instanceof CharSequence) {
            System.out.write(result.toString().getBytes(StandardCharsets.UTF_8));
        } else if (result instanceof byte[]) {
            System.out.write((byte[]) result);
        }
    }

    private int judge(Throwable error) {
        if (error instanceof OutOfMemoryError) {
            report("out of memory", error);
            return UNCAUGHT;
        }
        for (Class<?> kind = error.getClass(); kind != null; kind = kind.getSuperclass()) {
            if (expected.contains(kind.getName()) || expected.contains(kind.getSimpleName())) {
                System.err.println(error);
                return REJECTED;
            }
        }
        report("uncaught exception", error);
        return UNCAUGHT;
    }

    /** Prints the error as the JVM would have, without the calls that quickfuzz adds. */
    private static void report(String heading, Throwable error) {
        Set<Throwable> chain = Collections.newSetFromMap(new IdentityHashMap<>());
        for (Throwable cause = error; cause != null && chain.add(cause); cause = cause.getCause()) {
            cause.setStackTrace(Arrays.stream(cause.getStackTrace())
                    .takeWhile(frame -> !frame.getClassName().equals(QuickfuzzCall.class.getName()))
                    .filter(frame -> !frame.getClassName().startsWith("Quickfuzz"))
                    .toArray(StackTraceElement[]::new));
        }
        System.err.println("==quickfuzz== " + heading + ": " + error.getClass().getName());
        System.err.print("Exception in thread \"main\" ");
        error.printStackTrace();
    }
}
