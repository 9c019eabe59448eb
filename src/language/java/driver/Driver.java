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

/**
 * The Java <i>driver</i>: receives inputs from verdikt, calls a solution, and sends back the answers.
 *
 * <p>Each request from verdikt holds the arguments of one or more calls, and says how often to repeat
 * each call. For each call, the driver builds one copy of the arguments per repeat ({@link Arguments}),
 * times the repeats together, and encodes the results ({@link Answer}). {@link Wire} has the protocol.
 *
 * <p>A problem asks either for one function or for a class. The input of a class problem is a sequence
 * of <i>operations</i>: a call of the constructor, and then calls of the new object's methods.
 */
public final class Driver {
    // These are positions on the command line, which `CallPlan::driver_arguments` in verdikt describes.
    private static final int CLASS_NAME_ARG = 0;
    private static final int NODE_TYPES_ARG = 1;
    /** This is the word "class" for a class problem, and otherwise the value of {@link #inPlaceIndex}. */
    private static final int MODE_ARG = 2;
    private static final int FIRST_FUNCTION_ARG = 3;

    // Each function takes four arguments. These are their offsets.
    private static final int NAME_IN_PROBLEM = 0;
    private static final int NAME_IN_SOURCE = 1;
    private static final int PARAM_TYPES = 2;
    private static final int RETURN_TYPE = 3;
    private static final int ARGS_PER_FUNCTION = 4;

    /** After a call that takes this long, the driver drops the rest of the request. */
    private static final long SLOW_CALL_NS = 1_000_000;
    private static final int MAX_YOUNG_HEAP_BYTES = 64 << 20;
    private static final int GARBAGE_BYTES = 1 << 16;
    private static final Object[] NO_ARGUMENTS = {};

    /** This memory is released after a crash, so that a full heap still has room for the report. */
    private static byte[] reserve = new byte[1 << 20];
    /** This is a field, so that the compiler cannot remove the allocations in {@link #touchYoungHeap}. */
    private static byte[] garbage;
    private static Wire wire;

    private final Answer answer;
    /** This is null if the function is static. */
    private final Callee constructor;
    /** This is null in a class problem. */
    private final Callee function;
    /** These are the methods of a class problem, by their names in {@code problem.json}. */
    private final Map<String, Callee> methods = new HashMap<>();
    /** This is the index of the argument that the function changes to give its answer, or -1. */
    private final int inPlaceIndex;
    // These two come from the current request.
    private int repeats;
    private boolean announceStart;

    /** One copy of a class problem's input. The first result is the object that the constructor returns. */
    private record ClassInput(Callee[] operations, Object[][] arguments, Object[] results) {}

    /** Loads the solution's class with the given loader, and finds the functions to call. */
    private Driver(Answer answer, ClassLoader loader, String[] args) throws ReflectiveOperationException {
        this.answer = answer;
        NodeClass.registerNodeTypes(args[NODE_TYPES_ARG]);
        Class<?> owner = Class.forName(args[CLASS_NAME_ARG], true, loader);
        if (args[MODE_ARG].equals("class")) {
            constructor = Callee.findConstructor(owner, args[FIRST_FUNCTION_ARG + PARAM_TYPES]);
            int firstMethod = FIRST_FUNCTION_ARG + ARGS_PER_FUNCTION;
            for (int start = firstMethod; start < args.length; start += ARGS_PER_FUNCTION) {
                methods.put(args[start + NAME_IN_PROBLEM], findMethod(owner, args, start));
            }
            function = null;
            inPlaceIndex = -1;
        } else {
            function = findMethod(owner, args, FIRST_FUNCTION_ARG);
            constructor = function.isStatic ? null : Callee.findConstructor(owner, "()");
            inPlaceIndex = Integer.parseInt(args[MODE_ARG]);
        }
    }

    /** Finds the method whose four command-line arguments begin at {@code start}. */
    private static Callee findMethod(Class<?> owner, String[] args, int start) throws ReflectiveOperationException {
        return Callee.findMethod(
                owner, args[start + NAME_IN_SOURCE], args[start + PARAM_TYPES], args[start + RETURN_TYPE]);
    }

    public static void main(String[] args) throws IOException {
        wire = new Wire();
        try {
            warmUp();
            if (Boolean.getBoolean("verdikt.timing")) {
                touchYoungHeap();
            }
            serve(args);
        } catch (Throwable wrapped) {
            reserve = null;
            report(Source.unwrap(wrapped));
        } finally {
            // Threads that the solution has started must not keep the process alive.
            Runtime.getRuntime().halt(1);
        }
    }

    /**
     * Ends the call with the verdict "wrong answer". This is for a problem's <i>adapter</i>, which is the
     * user's code around the solution. It exits without throwing, because the solution could catch that.
     */
    public static void reject(String reason) {
        try {
            report(new Wire.CallAborted(Wire.REJECTED, reason));
        } catch (IOException ignored) {
            // The exit status still tells verdikt that the call failed.
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }

    /**
     * Uses a lambda and joins strings once. The first use of each loads many classes of the JVM, and that
     * time should not count as the solution's.
     */
    private static void warmUp() throws Throwable {
        MethodType type = MethodType.methodType(String.class, String.class, int.class);
        Supplier<String> text = () -> "";
        CallSite join = StringConcatFactory.makeConcat(MethodHandles.lookup(), "join", type);
        join.getTarget().invoke(text.get(), 0);
    }

    /**
     * Allocates until the first garbage collection. Before that, each new page of the heap causes a page
     * fault, and a benchmark would mistake that slower speed for the solution's steady speed.
     */
    private static void touchYoungHeap() {
        WeakReference<Object> clearedByCollection = new WeakReference<>(new Object());
        int allocatedBytes = 0;
        while (allocatedBytes < MAX_YOUNG_HEAP_BYTES && clearedByCollection.get() != null) {
            garbage = new byte[GARBAGE_BYTES];
            allocatedBytes += garbage.length;
        }
    }

    /** Sends the frame that says why the call has no answer. */
    private static void report(Throwable thrown) throws IOException {
        System.out.flush();
        if (thrown instanceof OutOfMemoryError) {
            wire.send(Wire.OUT_OF_MEMORY);
        } else if (thrown instanceof Wire.CallAborted aborted) {
            sendText(aborted.frameKind, aborted.getMessage());
        } else {
            String reason = Source.describe(thrown);
            Source.writeTrace(thrown);
            sendText(Wire.RAISED, reason);
        }
    }

    private static void sendText(byte frameKind, String text) throws IOException {
        wire.send(frameKind, ByteBuffer.wrap(text.getBytes(StandardCharsets.UTF_8)));
    }

    /** Answers requests until verdikt closes the pipe. */
    private static void serve(String[] args) throws IOException, ReflectiveOperationException {
        Answer answer = new Answer();
        Driver driver = null;
        wire.send(Wire.READY);
        while (true) {
            ByteBuffer request = wire.receive();
            if (request == null) {
                return;
            }
            int callCount = request.getInt();
            int repeats = request.getInt();
            int flags = request.get();
            if ((flags & Wire.RELOAD) != 0) {
                // The old classes are released first, so that the heap never holds their static data twice.
                driver = null;
                driver = new Driver(answer, new FreshLoader(), args);
            } else if (driver == null) {
                driver = new Driver(answer, Driver.class.getClassLoader(), args);
            }
            driver.repeats = repeats;
            driver.announceStart = (flags & Wire.ANNOUNCE) != 0;
            driver.answerCalls(request, callCount);
        }
    }

    private void answerCalls(ByteBuffer request, int callCount) throws IOException, ReflectiveOperationException {
        for (int call = 0; call < callCount; call++) {
            answer.begin();
            long time = function == null ? runClass(request) : runFunction(request);
            Watch.clear();
            wire.endPrintedOutput();
            wire.send(Wire.ANSWER, answer.finish(time));
            if (time >= SLOW_CALL_NS) {
                return;
            }
        }
    }

    private long startClock() throws IOException {
        if (announceStart) {
            wire.send(Wire.CALLING);
        }
        return System.nanoTime();
    }

    private long stopClock(long start) throws IOException {
        long time = System.nanoTime() - start;
        if (announceStart || time >= SLOW_CALL_NS) {
            wire.send(Wire.SLOW);
        }
        return time;
    }

    /** Makes the request's next call, and adds the results to the answer. Returns the time in nanoseconds. */
    private long runFunction(ByteBuffer request) throws IOException, ReflectiveOperationException {
        Object[][] copies = new Object[repeats][];
        int argumentsStart = request.position();
        for (int copy = 0; copy < repeats; copy++) {
            request.position(argumentsStart);
            copies[copy] = new Arguments(request).readAll(function);
        }

        Object[] results = new Object[repeats];
        long start = startClock();
        for (int copy = 0; copy < results.length; copy++) {
            Object receiver = constructor == null ? null : constructor.call(null, NO_ARGUMENTS);
            results[copy] = function.call(receiver, copies[copy]);
        }
        long time = stopClock(start);

        for (int copy = 0; copy < repeats; copy++) {
            if (inPlaceIndex >= 0) {
                answer.startList(2);
                answer.add(results[copy], function.returnTypeCode);
                answer.add(copies[copy][inPlaceIndex], function.paramTypeCodes.get(inPlaceIndex));
            } else {
                answer.add(results[copy], function.returnTypeCode);
            }
            answer.dropIfRepeated();
        }
        return time;
    }

    /** Does for a class problem what {@link #runFunction} does for a function. */
    private long runClass(ByteBuffer request) throws IOException, ReflectiveOperationException {
        ClassInput[] copies = new ClassInput[repeats];
        int inputStart = request.position();
        for (int copy = 0; copy < repeats; copy++) {
            request.position(inputStart);
            copies[copy] = readClassInput(new Arguments(request));
        }
        long start = startClock();
        for (ClassInput input : copies) {
            // Moving the start forward leaves the time for encoding out of the measurement.
            start += runOperations(input);
        }
        return stopClock(start);
    }

    /** Reads a list of two lists: the names of the operations, and the arguments of each operation. */
    private ClassInput readClassInput(Arguments reader) throws ReflectiveOperationException {
        reader.readLength();
        Callee[] operations = new Callee[reader.readLength()];
        for (int index = 0; index < operations.length; index++) {
            String name = reader.readText();
            operations[index] = index == 0 ? constructor : methods.get(name);
        }
        Object[][] arguments = new Object[reader.readLength()][];
        for (int index = 0; index < arguments.length; index++) {
            arguments[index] = reader.readAll(operations[index]);
        }
        return new ClassInput(operations, arguments, new Object[operations.length]);
    }

    /**
     * Runs the operations, and adds the list of their results to the answer. Returns the nanoseconds that
     * were spent on encoding.
     *
     * <p>A later operation could change a mutable result. So such a result is encoded at once, together
     * with all earlier results that are still waiting.
     */
    private long runOperations(ClassInput input) throws ReflectiveOperationException {
        Callee[] operations = input.operations;
        long encodingTime = 0;
        int encodedCount = 0;
        for (int index = 0; index < operations.length; index++) {
            input.results[index] = operations[index].call(input.results[0], input.arguments[index]);
            boolean isLast = index + 1 == operations.length;
            if (isLast || operations[index].returnsMutable) {
                long pauseStart = System.nanoTime();
                if (encodedCount == 0) {
                    answer.startList(operations.length);
                }
                while (encodedCount <= index) {
                    answer.add(input.results[encodedCount], operations[encodedCount].returnTypeCode);
                    encodedCount++;
                }
                if (isLast) {
                    answer.dropIfRepeated();
                    // This lets the garbage collector free the object during the next repeat.
                    input.results[0] = null;
                }
                encodingTime += System.nanoTime() - pauseStart;
            }
        }
        return encodingTime;
    }
}
