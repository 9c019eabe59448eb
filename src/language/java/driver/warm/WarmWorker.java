package verdikt;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Runs a Java or Kotlin program that has its own {@code main} many times in one JVM, which is called
 * <i>warm</i>. That is much quicker than a <i>fresh</i> run, in which {@link WholeProgram} gets a new JVM.
 *
 * <p>A warm run must give the result that a fresh run would give. This is the method:
 *
 * <ul>
 *   <li>{@link WarmLoader} loads the program's classes again for each run, so static fields start anew.
 *   <li>{@link WarmRun} gives each run its own main thread and its own standard streams.
 *   <li>{@link ClassPatcher} edits the classes, so that {@code System.exit} ends only the run.
 *   <li>{@link AllowedApi} lists the parts of the JDK that leave nothing behind for the next run. When the
 *       program is about to use any other part, this worker sends the frame <i>unsupported</i>. verdikt
 *       then runs that input, and all later ones, in fresh JVMs.
 *   <li>If a run leaves a thread behind, this worker sends the frame <i>retiring</i>, and verdikt replaces it.
 * </ul>
 *
 * <p>Numbers that the JVM chooses itself do differ between runs, such as those of {@code Object.hashCode} and
 * the 0 in the name {@code Thread-0}. So a {@code HashSet} of objects that do not override {@code hashCode}
 * may have another order, as it may on another machine.
 *
 * <p>{@code src/worker/protocol/} specifies the requests and the frames.
 */
public final class WarmWorker {
    /** The JVM collects old garbage only when the heap is full, and a full heap may take gigabytes. */
    private static final long MAX_GARBAGE_BYTES = 128 << 20;
    private static final int EXITED_FRAME_BYTES = 3 * Long.BYTES + Integer.BYTES + 1;
    private static final long UNKNOWN_MEMORY = -1;
    private static final long UNKNOWN_CPU_TIME = 0;

    private WarmWorker() {}

    /** Takes the name of the main class, or the path of a jar. */
    public static void main(String[] args) throws IOException {
        Wire wire = new Wire();
        try {
            serve(wire, WholeProgram.mainClassName(args[0]));
        } catch (Throwable cannotRunWarm) {
            // The reason is not reported, because a fresh run will show any problem that the program has.
            wire.send(Wire.UNSUPPORTED);
        } finally {
            // Threads that the program has started must not keep the process alive.
            Runtime.getRuntime().halt(1);
        }
    }

    /** Runs the program once for each request, until verdikt closes the pipe. */
    private static void serve(Wire wire, String mainClassName) throws Exception {
        wire.send(Wire.READY);
        // The request itself is not read. It is always the same, because a solution gets no arguments.
        while (wire.receive() != null) {
            collectGarbageIfLarge();
            wire.send(Wire.CALLING);
            long start = System.nanoTime();
            WarmRun.Result result = WarmRun.execute(mainClassName);
            long time = System.nanoTime() - start;
            wire.writeMarker();
            if (!result.canReuseJvm()) {
                wire.send(Wire.RETIRING);
            }
            wire.send(Wire.EXITED, exitedFrame(result, time));
        }
    }

    private static void collectGarbageIfLarge() {
        Runtime runtime = Runtime.getRuntime();
        if (runtime.totalMemory() - runtime.freeMemory() > MAX_GARBAGE_BYTES) {
            System.gc();
        }
    }

    private static ByteBuffer exitedFrame(WarmRun.Result result, long timeNs) {
        // The system keeps only the lowest byte of an exit status, and reports it as the second byte.
        int waitStatus = (result.exitStatus() & 0xFF) << 8;
        return ByteBuffer.allocate(EXITED_FRAME_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putLong(timeNs)
                .putLong(UNKNOWN_MEMORY)
                .putLong(UNKNOWN_CPU_TIME)
                .putInt(waitStatus)
                .put((byte) result.notice())
                .flip();
    }
}
