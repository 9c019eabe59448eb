package verdikt;

import java.io.IOException;
import java.lang.invoke.CallSite;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.StringConcatFactory;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The worker's side of the protocol, for Java solutions. */
public final class Driver {
    private static final long SLOW_CALL_NS = 1_000_000;
    private static final int MAX_YOUNG_BYTES = 64 << 20;
    private static final Object[] NOTHING = {};
    /** Released to report a full heap. */
    private static byte[] reserve = new byte[1 << 20];
    /** A field, so that no compiler leaves its allocation out. */
    private static byte[] garbage;
    private static Wire wire;

    private final Answer answer;
    /** Null for a static method. */
    private final Callee constructor;
    /** Null in a class problem. */
    private final Callee function;
    private final Map<String, Callee> methods = new HashMap<>();
    private final int inPlace;
    private int repeats;
    private boolean announces;

    /** One copy of a class problem's input. The first operation is the constructor. */
    private record Script(Callee[] operations, Object[][] arguments, Object[] results) {}

    private Driver(Answer answer, ClassLoader loader, String[] words) throws ReflectiveOperationException {
        this.answer = answer;
        NodeClass.describe(words[1]);
        Class<?> owner = Class.forName(words[0], true, loader);
        if (words[2].equals("class")) {
            constructor = new Callee(owner, null, words[5], "v");
            for (int start = 7; start < words.length; start += 4) {
                Callee method = new Callee(owner, words[start + 1], words[start + 2], words[start + 3]);
                methods.put(words[start], method);
            }
            function = null;
            inPlace = -1;
        } else {
            function = new Callee(owner, words[4], words[5], words[6]);
            constructor = function.isStatic ? null : new Callee(owner, null, "()", "v");
            inPlace = Integer.parseInt(words[2]);
        }
    }

    /** Takes the class, and then the words of the plan. */
    public static void main(String[] words) throws IOException {
        wire = new Wire();
        try {
            warmUp();
            if (Boolean.getBoolean("verdikt.timing")) {
                touchYoungHeap();
            }
            serve(words);
        } catch (Throwable wrapped) {
            reserve = null;
            report(Source.unwrap(wrapped));
        } finally {
            // The solution's own threads must not keep the worker alive.
            Runtime.getRuntime().halt(1);
        }
    }

    /** For an adapter: ends the call with a wrong answer. It throws nothing, which the solution could catch. */
    public static void reject(String reason) {
        try {
            report(new Wire.Refusal(Wire.REJECTED, reason));
        } catch (IOException unsaid) {
            // The exit status still says that it failed.
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    /** The JVM's first lambda and first `+` of strings load much of it, which is start-up. */
    private static void warmUp() throws Throwable {
        MethodType type = MethodType.methodType(String.class, String.class, int.class);
        Supplier<String> text = () -> "";
        CallSite join = StringConcatFactory.makeConcat(MethodHandles.lookup(), "join", type);
        join.getTarget().invoke(text.get(), 0);
    }

    /** Until the first collection every new page is a fault, which would look like the solution's steady speed. */
    private static void touchYoungHeap() {
        WeakReference<Object> untilCollected = new WeakReference<>(new Object());
        for (long left = MAX_YOUNG_BYTES; left > 0 && untilCollected.get() != null; left -= garbage.length) {
            garbage = new byte[1 << 16];
        }
    }

    private static void report(Throwable thrown) throws IOException {
        System.out.flush();
        if (thrown instanceof OutOfMemoryError) {
            wire.send(Wire.OUT_OF_MEMORY, null);
            return;
        }
        byte kind = Wire.RAISED;
        String reason = thrown.getMessage();
        if (thrown instanceof Wire.Refusal refusal) {
            kind = refusal.kind;
        } else {
            reason = Source.describe(thrown);
            Source.writeTrace(thrown);
        }
        wire.send(kind, ByteBuffer.wrap(reason.getBytes(StandardCharsets.UTF_8)));
    }

    private static void serve(String[] words) throws IOException, ReflectiveOperationException {
        Answer answer = new Answer();
        Driver driver = null;
        wire.send(Wire.READY, null);
        for (ByteBuffer request; (request = wire.receive()) != null; ) {
            int calls = request.getInt();
            int repeats = request.getInt();
            int flags = request.get();
            if ((flags & Wire.RELOAD) != 0) {
                // Let go of first, so that two copies of the statics need never fit the heap.
                driver = null;
                driver = new Driver(answer, new FreshLoader(), words);
            } else if (driver == null) {
                driver = new Driver(answer, Driver.class.getClassLoader(), words);
            }
            driver.repeats = repeats;
            driver.announces = (flags & Wire.ANNOUNCE) != 0;
            driver.answerCalls(request, calls);
        }
    }

    private void answerCalls(ByteBuffer request, int calls) throws IOException, ReflectiveOperationException {
        for (long time = 0; calls > 0 && time < SLOW_CALL_NS; calls--) {
            answer.begin();
            time = function == null ? runScripts(request) : runFunction(request);
            Watch.clear();
            wire.endPrints();
            wire.send(Wire.ANSWER, answer.finish(time));
        }
    }

    private long startClock() throws IOException {
        if (announces) {
            wire.send(Wire.CALLING, null);
        }
        return System.nanoTime();
    }

    private long stopClock(long start) throws IOException {
        long time = System.nanoTime() - start;
        if (announces || time >= SLOW_CALL_NS) {
            wire.send(Wire.SLOW, null);
        }
        return time;
    }

    private long runFunction(ByteBuffer request) throws IOException, ReflectiveOperationException {
        Object[][] copies = new Object[repeats][];
        for (int copy = 0, position = request.position(); copy < repeats; copy++) {
            copies[copy] = new Arguments(request.position(position)).all(function);
        }
        Object[] results = new Object[repeats];
        long start = startClock();
        for (int copy = 0; copy < results.length; copy++) {
            Object receiver = constructor == null ? null : constructor.call(null, NOTHING);
            results[copy] = function.call(receiver, copies[copy]);
        }
        long time = stopClock(start);
        for (int copy = 0; copy < repeats; copy++) {
            if (inPlace >= 0) {
                answer.list(2);
            }
            answer.add(results[copy], function.returns);
            if (inPlace >= 0) {
                answer.add(copies[copy][inPlace], function.params.get(inPlace));
            }
            answer.dropIfRepeated();
        }
        return time;
    }

    private Script readScript(Arguments reader) throws ReflectiveOperationException {
        reader.list();
        Callee[] operations = new Callee[reader.list()];
        for (int index = 0; index < operations.length; index++) {
            String name = reader.text();
            operations[index] = index == 0 ? constructor : methods.get(name);
        }
        Object[][] arguments = new Object[reader.list()][];
        for (int index = 0; index < arguments.length; index++) {
            arguments[index] = reader.all(operations[index]);
        }
        return new Script(operations, arguments, new Object[operations.length]);
    }

    private long runScripts(ByteBuffer request) throws IOException, ReflectiveOperationException {
        Script[] copies = new Script[repeats];
        for (int copy = 0, position = request.position(); copy < repeats; copy++) {
            copies[copy] = readScript(new Arguments(request.position(position)));
        }
        long start = startClock();
        for (Script script : copies) {
            start += run(script);
        }
        return stopClock(start);
    }

    /** Returns how long was spent on writing results, which is done before they can be changed. */
    private long run(Script script) throws ReflectiveOperationException {
        Callee[] operations = script.operations;
        long excused = 0;
        for (int index = 0, written = 0; index < operations.length; index++) {
            script.results[index] = operations[index].call(script.results[0], script.arguments[index]);
            boolean isLast = index + 1 == operations.length;
            if (isLast || operations[index].returnsMutable) {
                long paused = System.nanoTime();
                if (written == 0) {
                    answer.list(operations.length);
                }
                for (; written <= index; written++) {
                    answer.add(script.results[written], operations[written].returns);
                }
                if (isLast) {
                    answer.dropIfRepeated();
                    script.results[0] = null;
                }
                excused += System.nanoTime() - paused;
            }
        }
        return excused;
    }
}
