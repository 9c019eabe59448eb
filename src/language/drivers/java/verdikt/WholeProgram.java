package verdikt;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;

/** Runs a stdin/stdout program, and says when the JVM's own start-up is over. */
public final class WholeProgram implements Thread.UncaughtExceptionHandler {
    private static final int SHOWN_FRAMES = 20;

    private final Source source;
    /** Released to report a full heap. */
    private byte[] reserve = new byte[1 << 20];

    private WholeProgram(Source source) {
        this.source = source;
    }

    /** Takes the source's path, the main class, and then the program's own arguments. */
    public static void main(String[] words) throws IOException, ReflectiveOperationException {
        // Programs move to a thread for its stack, and a crash there would exit with 0.
        Thread.setDefaultUncaughtExceptionHandler(new WholeProgram(new Source(words[0])));
        Class<?> owner = Class.forName(words[1], false, WholeProgram.class.getClassLoader());
        Method main;
        Object[] arguments = {Arrays.copyOfRange(words, 2, words.length)};
        try {
            main = owner.getDeclaredMethod("main", String[].class);
        } catch (NoSuchMethodException takesNothing) {
            main = owner.getDeclaredMethod("main");
            arguments = new Object[0];
        }
        main.setAccessible(true);
        try (OutputStream started = new FileOutputStream("/dev/fd/3")) {
            started.write(1);
        }
        Object target = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = owner.getDeclaredConstructor();
            constructor.setAccessible(true);
            target = constructor.newInstance();
        }
        main.invoke(target, arguments);
    }

    @Override
    public void uncaughtException(Thread thread, Throwable wrapped) {
        reserve = null;
        try {
            Throwable thrown = Source.unwrap(wrapped);
            System.err.println("Exception in thread \"" + thread.getName() + "\" " + thrown);
            List<String> frames = source.frames(thrown);
            for (String frame : frames.subList(0, Math.min(frames.size(), SHOWN_FRAMES))) {
                System.err.println("\tat " + frame);
            }
            if (thrown.getCause() != null) {
                System.err.println("Caused by: " + thrown.getCause() + source.place(thrown.getCause()));
            }
            System.out.flush();
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
