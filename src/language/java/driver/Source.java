package verdikt;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.InvocationTargetException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** The user's files, which are compiled under names of ours, and must be reported under their own. */
final class Source {
    /** The JVM keeps no more of a stack. */
    private static final int MAX_FRAMES = 1024;
    private static final int MAX_CAUSES = 10;
    private static final int MAX_DESCRIBED = 1000;

    private Source() {}

    /** Null for a frame that is not the user's. */
    private static String shownPath(StackTraceElement frame) {
        return System.getProperty("verdikt.shown." + frame.getFileName());
    }

    /** What the user's code threw, without what reflection has wrapped it in. */
    static Throwable unwrap(Throwable thrown) {
        while ((thrown instanceof InvocationTargetException || thrown instanceof ExceptionInInitializerError)
                && thrown.getCause() != null) {
            thrown = thrown.getCause();
        }
        return thrown;
    }

    /** The frames up to the outermost of the user's, innermost first. */
    static List<String> frames(Throwable thrown) {
        List<String> frames = new ArrayList<>();
        int kept = 0;
        for (StackTraceElement frame : thrown.getStackTrace()) {
            String path = shownPath(frame);
            frames.add(path == null ? frame.toString() : frame.toString().replace(frame.getFileName(), path));
            kept = path == null ? kept : frames.size();
        }
        return frames.subList(0, kept);
    }

    /** Says what was thrown, and from which of the user's lines. */
    static String describe(Throwable thrown) {
        if (thrown instanceof StackOverflowError) {
            return "stack overflow: it recursed too deep" + place(thrown);
        }
        String message = thrown.getMessage();
        String detail = message == null ? "" : ": " + message.substring(0, Math.min(message.length(), MAX_DESCRIBED));
        return "it threw " + thrown.getClass().getName() + place(thrown) + detail;
    }

    /** Tells the harness why it dies, and the user's lines: those of the first cause that has any. */
    static void writeTrace(Throwable thrown) throws IOException {
        String path = System.getenv("VERDIKT_TRACE");
        if (path == null) {
            return;
        }
        Throwable origin = thrown;
        Throwable cause = thrown.getCause();
        for (int depth = 0; cause != null && depth < MAX_CAUSES; cause = cause.getCause(), depth++) {
            origin = place(cause).isEmpty() ? origin : cause;
        }
        StringBuilder trace = new StringBuilder(describe(thrown).replace('\0', ' ')).append('\0');
        for (StackTraceElement frame : origin.getStackTrace()) {
            if (shownPath(frame) != null) {
                trace.append("File \"" + shownPath(frame) + "\", line " + frame.getLineNumber() + "\n");
            }
        }
        trace.append(origin.getStackTrace().length >= MAX_FRAMES ? "...\n" : "");
        try (OutputStream file = new FileOutputStream(path)) {
            file.write(trace.toString().getBytes(StandardCharsets.UTF_8));
        }
    }

    /** The innermost of the user's lines, as words to add to a sentence. */
    static String place(Throwable thrown) {
        for (StackTraceElement frame : thrown.getStackTrace()) {
            if (shownPath(frame) != null) {
                return " at " + shownPath(frame) + ":" + frame.getLineNumber();
            }
        }
        return "";
    }
}
