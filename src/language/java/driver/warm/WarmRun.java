package verdikt;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * One run of a program in a JVM that is used for many runs. See {@link WarmWorker}.
 *
 * <p>A run <i>ends</i> at the moment when the program's own process would end: at {@code System.exit}, at
 * an uncaught exception, or when only daemon threads are left. But Java cannot stop a thread, so some of
 * the program's code may run after the end:
 *
 * <pre>
 * try {
 *     System.exit(0);             // This ends the run, and throws RunEnded.
 * } finally {
 *     System.out.println("bye");  // In a process of its own, the program would never get here.
 * }
 * </pre>
 *
 * <p>These rules make sure that such code has no effect:
 *
 * <ul>
 *   <li>Only the first end counts. A later exit or exception is ignored.
 *   <li>The end closes the run's standard streams, without flushing them.
 *   <li>If an output file changes after the end, the run has no result, and verdikt repeats it in a new JVM.
 *   <li>The JVM is used again only if all of the program's threads have finished.
 * </ul>
 */
final class WarmRun {
    private static final int NO_NOTICE = 0;
    private static final int CRASH_STATUS = 1;
    /** While the worker waits for a thread, it looks this often whether another thread has ended the run. */
    private static final long POLL_MS = 5;
    /** After the end, the program's threads get this long to finish. A new JVM would cost about as much. */
    private static final long FINISH_TIME_NS = 200_000_000;

    // The program may change these, so each run starts by setting them again.
    private static final Locale LOCALE = Locale.getDefault();
    private static final Locale DISPLAY_LOCALE = Locale.getDefault(Locale.Category.DISPLAY);
    private static final Locale FORMAT_LOCALE = Locale.getDefault(Locale.Category.FORMAT);

    /** A new thread joins the group of the thread that creates it, so this has all the program's threads. */
    private static final ThreadGroup THREADS = new ProgramThreads();
    /** This memory is released after an error, so that a full heap still has room for the report. */
    private static byte[] reserve = new byte[1 << 20];
    private static volatile WarmRun current;

    private final StandardStreams streams = new StandardStreams();
    private volatile boolean hasEnded;
    private volatile boolean hasMainThrown;
    // The fields below are set when the run ends, while this object is locked.
    private int exitStatus;
    private int notice = NO_NOTICE;
    private boolean isUnsupported;
    private boolean mayHaveDamagedJvm;
    private Map<File, FileState> filesAtEnd;

    /** The {@code notice} says why the program crashed. See {@link WholeProgram}. */
    record Result(int exitStatus, int notice, boolean canReuseJvm) {}

    private record FileState(long length, long modificationTime) {}

    /** This is thrown in a thread that has called {@code System.exit}, to make the thread finish. */
    private static final class RunEnded extends Error {
        private static final long serialVersionUID = 1;
    }

    private static final class ProgramThreads extends ThreadGroup {
        ProgramThreads() {
            super("main");
        }

        /** Calls the default handler, which is {@link WarmRun#crash} unless the program has set its own. */
        @Override
        public void uncaughtException(Thread thread, Throwable thrown) {
            try {
                super.uncaughtException(thread, thrown);
            } catch (RunEnded ignored) {
                // The program's handler has called `System.exit`. The JVM would print a complaint about this.
            }
        }
    }

    private WarmRun() throws IOException {}

    /** Runs the program once. Throws an exception if the program must run in a process of its own. */
    static Result execute(String mainClassName) throws IOException, ClassNotFoundException, InterruptedException {
        WarmRun run = new WarmRun();
        current = run;
        run.start(mainClassName);
        run.waitForEnd();
        return run.result();
    }

    /** Ends the current run, as {@code System.exit} would end a process. */
    static void exit(int status) {
        current.end(status);
        throw new RunEnded();
    }

    /** Ends the current run without a result, because the program needs something that is unsupported. */
    static void giveUp() {
        WarmRun run = current;
        synchronized (run) {
            if (!run.hasEnded) {
                run.isUnsupported = true;
                run.end(CRASH_STATUS);
            }
        }
    }

    private void start(String mainClassName) throws IOException, ClassNotFoundException {
        streams.install();
        Locale.setDefault(LOCALE);
        Locale.setDefault(Locale.Category.DISPLAY, DISPLAY_LOCALE);
        Locale.setDefault(Locale.Category.FORMAT, FORMAT_LOCALE);
        Thread.setDefaultUncaughtExceptionHandler(this::crash);

        Method main = WholeProgram.findMain(Class.forName(mainClassName, false, new WarmLoader()));
        if (main == null) {
            throw new UnsupportedOperationException("the program has no `main`");
        }
        // A new thread gets the stack size of `-Xss`, as the main thread of a process does.
        new Thread(THREADS, () -> callMain(main), "main").start();
    }

    private void callMain(Method main) {
        try {
            WholeProgram.callMain(main, new String[0]);
        } catch (Throwable thrown) {
            hasMainThrown = true;
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
        }
    }

    private void waitForEnd() throws InterruptedException {
        while (!hasEnded) {
            Thread thread = findNonDaemonThread();
            if (thread == null) {
                // If `main` has thrown, the status is 1 even if the program's own handler took the exception.
                end(hasMainThrown ? CRASH_STATUS : 0);
            } else {
                thread.join(POLL_MS);
            }
        }
    }

    private synchronized void crash(Thread thread, Throwable wrapped) {
        if (hasEnded) {
            return;
        }
        Throwable thrown = Source.unwrap(wrapped);
        if (thrown instanceof VirtualMachineError) {
            // The stack or the heap may have run out while a class of the JDK was being initialised.
            // Such a class can never be used again.
            mayHaveDamagedJvm = true;
            reserve = null;
        }
        try {
            notice = WholeProgram.crashNotice(thrown);
            WholeProgram.reportCrash(thread, thrown);
        } catch (IOException ignored) {
            // The exit status still tells verdikt that the program failed.
        } finally {
            end(CRASH_STATUS);
        }
    }

    private synchronized void end(int status) {
        if (hasEnded) {
            return;
        }
        hasEnded = true;
        exitStatus = status;
        try {
            streams.close();
        } catch (IOException cannotClose) {
            isUnsupported = true;
        }
        filesAtEnd = outputFiles();
    }

    private Result result() throws InterruptedException {
        boolean haveThreadsFinished = waitForThreadsToFinish();
        synchronized (this) {
            if (isUnsupported || !outputFiles().equals(filesAtEnd)) {
                throw new UnsupportedOperationException("the program needs a process of its own");
            }
            return new Result(exitStatus, notice, haveThreadsFinished && !mayHaveDamagedJvm);
        }
    }

    /** Returns whether all of the program's threads have finished, daemons included, after a short wait. */
    private static boolean waitForThreadsToFinish() throws InterruptedException {
        long start = System.nanoTime();
        while (System.nanoTime() - start < FINISH_TIME_NS) {
            Thread[] threads = runningThreads();
            if (threads.length == 0) {
                return true;
            }
            threads[0].join(POLL_MS);
        }
        return false;
    }

    private static Thread findNonDaemonThread() {
        for (Thread thread : runningThreads()) {
            if (!thread.isDaemon()) {
                return thread;
            }
        }
        return null;
    }

    private static Thread[] runningThreads() {
        // If one thread starts another and finishes while the list is being made, both may be missing from
        // the list. A second list then has the new thread.
        Thread[] threads = listThreads();
        return threads.length > 0 ? threads : listThreads();
    }

    private static Thread[] listThreads() {
        // `enumerate` leaves out the threads that do not fit, so the array must have room to spare.
        for (int size = 4; ; size *= 2) {
            Thread[] threads = new Thread[size];
            int count = THREADS.enumerate(threads);
            if (count < size) {
                return Arrays.copyOf(threads, count);
            }
        }
    }

    /** Describes the files that may hold the program's answer: standard output, and those in its folder. */
    private static Map<File, FileState> outputFiles() {
        Map<File, FileState> states = new HashMap<>();
        // Standard output may be a pipe. A pipe's time has no meaning here, so only the length is recorded.
        states.put(StandardStreams.OUTPUT, new FileState(StandardStreams.OUTPUT.length(), 0));
        for (File file : new File(".").listFiles()) {
            states.put(file, new FileState(file.length(), file.lastModified()));
        }
        return states;
    }
}
