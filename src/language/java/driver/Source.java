package verdikt;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Describes an exception in terms of the user's source files.
 *
 * <p>verdikt compiles a copy of each file under another name, and stack traces show that name. For each
 * copy, the system property {@code verdikt.shown.NAME} holds the path that the user knows.
 */
final class Source {
    /** The JVM records no more than this many frames of a stack. */
    private static final int MAX_FRAMES = 1024;
    private static final int MAX_CAUSES = 10;
    private static final int MAX_MESSAGE_LENGTH = 1000;

    private Source() {}

    /** Returns the path of the user's file that a frame is in, or null if it is in other code. */
    private static String userPath(StackTraceElement frame) {
        return System.getProperty("verdikt.shown." + frame.getFileName());
    }

    /** Returns what the user's code threw, without the exceptions that reflection has put around it. */
    static Throwable unwrap(Throwable thrown) {
        while (isWrapper(thrown) && thrown.getCause() != null) {
            thrown = thrown.getCause();
        }
        return thrown;
    }

    private static boolean isWrapper(Throwable thrown) {
        return thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError;
    }

    /** Returns the stack as text, innermost frame first. It ends at the user's outermost frame. */
    static List<String> formatFrames(Throwable thrown) {
        List<String> frames = new ArrayList<>();
        int shownCount = 0;
        for (StackTraceElement frame : thrown.getStackTrace()) {
            String path = userPath(frame);
            if (path == null) {
                frames.add(frame.toString());
            } else {
                frames.add(frame.toString().replace(frame.getFileName(), path));
                shownCount = frames.size();
            }
        }
        return frames.subList(0, shownCount);
    }

    /** Returns the user's innermost line, as in {@code " at A.java:7"}, or "" if the stack has none. */
    static String location(Throwable thrown) {
        for (StackTraceElement frame : thrown.getStackTrace()) {
            String path = userPath(frame);
            if (path != null) {
                return " at " + path + ":" + frame.getLineNumber();
            }
        }
        return "";
    }

    /** Returns the reason that verdikt shows for a crash: what was thrown, and where. */
    static String describe(Throwable thrown) {
        if (thrown instanceof StackOverflowError) {
            return "stack overflow: it recursed too deep" + location(thrown);
        }
        String reason = "it threw " + thrown.getClass().getName() + location(thrown);
        String message = thrown.getMessage();
        if (message == null) {
            return reason;
        }
        return reason + ": " + message.substring(0, Math.min(message.length(), MAX_MESSAGE_LENGTH));
    }

    /** Writes the trace file, which tells verdikt about a crash: the reason, a NUL, and the user's lines. */
    static void writeTrace(Throwable thrown) throws IOException {
        String tracePath = System.getenv("VERDIKT_TRACE");
        if (tracePath == null) {
            return;
        }
        StackTraceElement[] stack = deepestUserCause(thrown).getStackTrace();
        StringBuilder trace = new StringBuilder(describe(thrown).replace('\0', ' ')).append('\0');
        for (StackTraceElement frame : stack) {
            String path = userPath(frame);
            if (path != null) {
                trace.append("File \"" + path + "\", line " + frame.getLineNumber() + "\n");
            }
        }
        if (stack.length >= MAX_FRAMES) {
            trace.append("...\n");
        }
        try (OutputStream file = new FileOutputStream(tracePath)) {
            file.write(trace.toString().getBytes(StandardCharsets.UTF_8));
        }
    }

    /** Returns the deepest cause whose stack has a line of the user's, or else the exception itself. */
    private static Throwable deepestUserCause(Throwable thrown) {
        Throwable deepest = thrown;
        Throwable cause = thrown.getCause();
        for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
            if (!location(cause).isEmpty()) {
                deepest = cause;
            }
            cause = cause.getCause();
        }
        return deepest;
    }
}
