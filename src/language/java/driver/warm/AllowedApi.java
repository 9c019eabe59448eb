package verdikt;

import java.util.Map;
import java.util.Set;

/**
 * Lists the parts of the JDK that a program may use in a {@link WarmRun}.
 *
 * <p>A part is allowed if it behaves as in a new JVM, and leaves nothing behind for the next run. A program
 * that uses any other part still works, but gets a new JVM for each input. So when in doubt, leave a part
 * out. These are left out on purpose: shutdown hooks, {@code Runtime.exit} and {@code Runtime.halt}, changes
 * to system properties, thread pools, channels, child processes, and most of reflection.
 */
final class AllowedApi {
    /** All classes in these packages are allowed, apart from {@link #EXCLUDED}. Subpackages are not. */
    private static final Set<String> PACKAGES = Set.of(
            "java.awt.geom", "java.io", "java.lang.runtime", "java.math", "java.nio", "java.nio.charset",
            "java.text", "java.time", "java.time.format", "java.time.temporal", "java.util",
            "java.util.concurrent.atomic", "java.util.concurrent.locks", "java.util.function",
            "java.util.random", "java.util.regex", "java.util.stream");

    /** All members of these classes are allowed, apart from {@link #EXCLUDED}. */
    private static final Set<String> CLASSES = Set.of(
            "java.awt.Point",
            "java.lang.Appendable", "java.lang.AutoCloseable", "java.lang.Boolean", "java.lang.Byte",
            "java.lang.CharSequence", "java.lang.Character", "java.lang.Comparable", "java.lang.Double",
            "java.lang.Enum", "java.lang.Float", "java.lang.Integer", "java.lang.Iterable", "java.lang.Long",
            "java.lang.Math", "java.lang.Number", "java.lang.Object", "java.lang.Record", "java.lang.Runnable",
            "java.lang.Short", "java.lang.StackTraceElement", "java.lang.StrictMath", "java.lang.String",
            "java.lang.StringBuffer", "java.lang.StringBuilder", "java.lang.ThreadLocal", "java.lang.Throwable",
            // The compiler uses these two classes for lambdas and for joining strings.
            "java.lang.invoke.LambdaMetafactory", "java.lang.invoke.StringConcatFactory",
            "java.lang.reflect.Array",
            "java.nio.file.Files", "java.nio.file.Path", "java.nio.file.Paths",
            "java.util.concurrent.ConcurrentHashMap", "java.util.concurrent.ConcurrentLinkedDeque",
            "java.util.concurrent.ConcurrentLinkedQueue", "java.util.concurrent.ConcurrentSkipListMap",
            "java.util.concurrent.ConcurrentSkipListSet", "java.util.concurrent.ThreadLocalRandom",
            "java.util.concurrent.TimeUnit");

    /** Of these classes, only the listed members are allowed. {@code <init>} stands for the constructors. */
    private static final Map<String, Set<String>> MEMBERS = Map.of(
            "java.lang.Class", Set.of(
                    "cast", "desiredAssertionStatus", "getComponentType", "getEnumConstants", "getName",
                    "getSimpleName", "isArray", "isAssignableFrom", "isInstance", "isPrimitive"),
            "java.lang.IO", Set.of("print", "println"),
            "java.lang.Runtime", Set.of(
                    "availableProcessors", "freeMemory", "gc", "getRuntime", "maxMemory", "totalMemory"),
            "java.lang.System", Set.of(
                    "arraycopy", "currentTimeMillis", "err", "gc", "getProperty", "getenv", "identityHashCode",
                    "in", "lineSeparator", "nanoTime", "out", "setErr", "setIn", "setOut"),
            "java.lang.Thread", Set.of(
                    "<init>", "currentThread", "interrupt", "interrupted", "isAlive", "isInterrupted", "join",
                    "run", "setDaemon", "setDefaultUncaughtExceptionHandler", "setName", "setPriority",
                    "setUncaughtExceptionHandler", "sleep", "start", "yield"));

    /** These classes and members use state that belongs to the whole JVM, or threads that outlive a run. */
    private static final Set<String> EXCLUDED = Set.of(
            "java.io.Console", "java.io.File.deleteOnExit", "java.io.IO", "java.io.ObjectInputFilter$Config",
            "java.lang.String.intern", "java.util.ResourceBundle", "java.util.ServiceLoader",
            "java.util.TimeZone.setDefault", "java.util.Timer", "java.util.stream.StreamSupport");

    private AllowedApi() {}

    /** Returns whether a program may use a field or a method of a class that is not its own. */
    static boolean allows(String className, String member) {
        // Methods such as `parallelStream` use a pool of threads that the whole JVM shares.
        boolean usesSharedThreads = member.startsWith("parallel");
        if (usesSharedThreads || EXCLUDED.contains(className) || EXCLUDED.contains(className + "." + member)) {
            return false;
        }
        if (MEMBERS.containsKey(className)) {
            return MEMBERS.get(className).contains(member);
        }
        String packageName = className.substring(0, Math.max(0, className.lastIndexOf('.')));
        boolean isArray = className.startsWith("[");
        boolean isException = className.endsWith("Exception") || className.endsWith("Error");
        return isArray || isException || CLASSES.contains(className) || PACKAGES.contains(packageName);
    }
}
