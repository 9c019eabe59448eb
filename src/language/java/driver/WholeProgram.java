package verdikt;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import java.util.jar.JarFile;

/**
 * Runs a Java or Kotlin program that has its own {@code main}, once. {@link WarmWorker} runs such a
 * program many times in one JVM.
 *
 * <p>This class sends verdikt <i>notices</i>, which are single bytes on descriptor 3. One notice says
 * that the JVM has started, so that its start-up is not timed. The others say why the program crashed.
 */
public final class WholeProgram implements Thread.UncaughtExceptionHandler {
    private static final int STARTED_NOTICE = '!';
    private static final int OUT_OF_MEMORY_NOTICE = 'M';
    private static final int STACK_OVERFLOW_NOTICE = 'S';
    private static final int EXCEPTION_NOTICE = 'X';
    private static final int MAX_PRINTED_FRAMES = 20;

    private final OutputStream notices = new FileOutputStream("/dev/fd/3");
    /** This memory is released after a crash, so that a full heap still has room for the report. */
    private byte[] reserve = new byte[1 << 20];

    private WholeProgram() throws IOException {}

    /** Takes the name of the main class or the path of a jar, and then the program's own arguments. */
    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        WholeProgram program = new WholeProgram();
        // Programs often start a thread to get a larger stack. Without a handler for all threads, a crash
        // in that thread would leave the exit status 0.
        Thread.setDefaultUncaughtExceptionHandler(program);
        String className = mainClassName(args[0]);
        if (className == null) {
            program.notices.write(STARTED_NOTICE);
            throw new NoSuchMethodException("the program has no `main`, or has several");
        }
        // The class is not initialised yet, because its static initialisers must be timed.
        Class<?> mainClass = Class.forName(className, false, WholeProgram.class.getClassLoader());
        Method main = findMain(mainClass);
        program.notices.write(STARTED_NOTICE);
        if (main == null) {
            throw new NoSuchMethodException(args[0] + ".main(String[])");
        }
        callMain(main, Arrays.copyOfRange(args, 1, args.length));
    }

    static void callMain(Method main, String[] programArgs) throws ReflectiveOperationException {
        main.setAccessible(true);
        Object receiver = null;
        if (!Modifier.isStatic(main.getModifiers())) {
            Constructor<?> constructor = main.getDeclaringClass().getDeclaredConstructor();
            constructor.setAccessible(true);
            receiver = constructor.newInstance();
        }
        if (main.getParameterCount() == 0) {
            main.invoke(receiver);
        } else {
            main.invoke(receiver, new Object[] {programArgs});
        }
    }

    /** Returns the name of the main class, or null if the jar's manifest names none. */
    static String mainClassName(String nameOrJarPath) throws IOException {
        if (!nameOrJarPath.startsWith("/")) {
            return nameOrJarPath;
        }
        try (JarFile jar = new JarFile(nameOrJarPath)) {
            return jar.getManifest().getMainAttributes().getValue("Main-Class");
        }
    }

    /** Returns {@code main(String[])}, or else {@code main()}, or else null. */
    static Method findMain(Class<?> mainClass) {
        Method withoutParameters = null;
        for (Method method : mainClass.getDeclaredMethods()) {
            if (!method.getName().equals("main")) {
                continue;
            }
            Class<?>[] parameters = method.getParameterTypes();
            if (parameters.length == 1 && parameters[0] == String[].class) {
                return method;
            }
            if (parameters.length == 0 && withoutParameters == null) {
                withoutParameters = method;
            }
        }
        return withoutParameters;
    }

    @Override
    public void uncaughtException(Thread thread, Throwable wrapped) {
        reserve = null;
        try {
            Throwable thrown = Source.unwrap(wrapped);
            notices.write(crashNotice(thrown));
            reportCrash(thread, thrown);
        } catch (IOException ignored) {
            // The exit status still tells verdikt that the program failed.
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    static int crashNotice(Throwable thrown) {
        if (thrown instanceof OutOfMemoryError) {
            return OUT_OF_MEMORY_NOTICE;
        }
        if (thrown instanceof StackOverflowError) {
            return STACK_OVERFLOW_NOTICE;
        }
        return EXCEPTION_NOTICE;
    }

    /** Describes a crash on standard error and in the trace file. */
    static void reportCrash(Thread thread, Throwable thrown) throws IOException {
        printStackTrace(thread, thrown);
        System.out.flush();
        Source.writeTrace(thrown);
    }

    /** Prints a short stack trace in the JVM's format, with the user's own file names. */
    private static void printStackTrace(Thread thread, Throwable thrown) {
        System.err.println("Exception in thread \"" + thread.getName() + "\" " + thrown);
        List<String> frames = Source.formatFrames(thrown);
        for (String frame : frames.subList(0, Math.min(frames.size(), MAX_PRINTED_FRAMES))) {
            System.err.println("\tat " + frame);
        }
        Throwable cause = thrown.getCause();
        if (cause != null) {
            System.err.println("Caused by: " + cause + Source.location(cause));
        }
    }
}
