package verdikt;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.Charset;

/**
 * The standard input, output and error of one {@link WarmRun}.
 *
 * <p>Each run opens the JVM's descriptors 0, 1 and 2 again, and uses only these copies. So a program may
 * close its streams, or leave bytes in their buffers, and the next run does not notice.
 */
final class StandardStreams {
    static final File OUTPUT = new File("/dev/fd/1");

    /** {@code System.out} has a buffer of this size. What is still in it at the exit is never printed. */
    private static final int PRINT_BUFFER_BYTES = 128;
    private static final Charset OUTPUT_CHARSET = charsetOf(System.out);
    private static final Charset ERROR_CHARSET = charsetOf(System.err);

    private final FileInputStream input = new FileInputStream("/dev/fd/0");
    private final FileOutputStream output = new FileOutputStream(OUTPUT);
    private final FileOutputStream error = new FileOutputStream("/dev/fd/2");

    StandardStreams() throws IOException {}

    /** Makes these streams the ones that the program finds in {@code System} and {@code FileDescriptor}. */
    void install() throws IOException {
        System.setIn(new BufferedInputStream(input));
        System.setOut(newPrintStream(output, OUTPUT_CHARSET));
        System.setErr(newPrintStream(error, ERROR_CHARSET));
        Substitutes.in = input.getFD();
        Substitutes.out = output.getFD();
        Substitutes.err = error.getFD();
    }

    /** Closes the descriptors, and so every stream that the program has built on them. Nothing is flushed. */
    void close() throws IOException {
        output.close();
        error.close();
        input.close();
    }

    /** Builds a stream in the way that the JVM builds {@code System.out}. */
    private static PrintStream newPrintStream(FileOutputStream file, Charset charset) {
        boolean autoFlush = true;
        return new PrintStream(new BufferedOutputStream(file, PRINT_BUFFER_BYTES), autoFlush, charset);
    }

    private static Charset charsetOf(PrintStream stream) {
        try {
            return (Charset) PrintStream.class.getMethod("charset").invoke(stream);
        } catch (ReflectiveOperationException java17) {
            // Java 17 does not have that method, and prints in the default charset.
            return Charset.defaultCharset();
        }
    }
}
