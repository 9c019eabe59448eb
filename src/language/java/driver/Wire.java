package verdikt;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * The pipes between verdikt and a {@link Driver} or a {@link WarmWorker}, and the constants of their
 * binary protocol.
 *
 * <p>verdikt sends <i>requests</i>, which hold arguments. The driver replies with <i>frames</i>. A
 * value in either is a tag byte followed by a body. {@code src/worker/protocol/} specifies the formats.
 *
 * <p>A <i>type code</i> is a short text that stands for a type of {@code problem.json}:
 *
 * <pre>
 * i, d, b   integer, double, boolean     [i        a list of integers
 * s, c      string, character            (i[s)     a tuple of an integer and a list of strings
 * v         no value                     a digit   a node type, such as TreeNode
 * N         NestedInteger
 * </pre>
 */
final class Wire {
    // These are the tags of values.
    static final byte NULL = 0;
    static final byte FALSE = 1;
    static final byte TRUE = 2;
    static final byte INT = 3;
    static final byte FLOAT = 4;
    static final byte TEXT = 5;
    static final byte LIST = 6;
    /** This tag marks the description of an answer that has no JSON form. */
    static final byte FOREIGN = 7;
    /** This tag marks a tree, a linked list or other nodes. See {@link NodeClass}. */
    static final byte GRAPH = 8;

    /** This number stands for a null link in a graph. */
    static final int NO_NODE = -1;

    // These are the flags of a graph.
    /** A later argument is one of this graph's nodes, and is sent as that node's number. */
    static final int KEEP_NODES = 1;
    /** The answer must not contain any node of this argument. */
    static final int EXPECT_COPY = 2;
    /** The answer must be a node of this argument. */
    static final int EXPECT_ORIGINAL = 4;
    /** The root of this answer is a node of the input. */
    static final int HAS_INPUT_ROOT = 8;
    /** At least one node of this answer is a node of the input. */
    static final int HAS_INPUT_NODE = 16;

    // These are the flags of a request.
    /** The driver must send {@link #CALLING} just before the call starts. */
    static final int ANNOUNCE = 1;
    /** The driver must load the solution again, which resets its static fields. */
    static final int RELOAD = 2;

    // These are the kinds of frame.
    static final byte READY = 0;
    static final byte CALLING = 1;
    static final byte SLOW = 2;
    static final byte ANSWER = 3;
    static final byte RAISED = 4;
    static final byte OUT_OF_MEMORY = 5;
    static final byte TOO_LARGE = 6;
    static final byte EXITED = 7;
    static final byte REJECTED = 8;
    static final byte RETIRING = 9;
    static final byte UNSUPPORTED = 10;

    /** These bytes follow each call's printed output, so that verdikt knows which call printed what. */
    private static final byte[] MARKER =
            "\u00ff\u00c0verdikt\0\u00c1\u00fe".getBytes(StandardCharsets.ISO_8859_1);
    private static final int CHUNK_BYTES = 1 << 16;

    // These are streams, because a channel would close if the solution interrupted its own thread.
    private final InputStream requests;
    private final OutputStream replies;
    private final OutputStream markers;
    /** A stream needs an array, so all data passes through this one. */
    private final byte[] chunk = new byte[CHUNK_BYTES];
    /** This view of {@link #chunk} reads and writes the length that starts each message. */
    private final ByteBuffer header = ByteBuffer.wrap(chunk).order(ByteOrder.LITTLE_ENDIAN);
    private ByteBuffer request = newBuffer(CHUNK_BYTES);

    /** The driver throws this to end a call. It then sends the given kind of frame, and exits. */
    static final class CallAborted extends RuntimeException {
        private static final long serialVersionUID = 1;
        final byte frameKind;

        CallAborted(byte frameKind, String reason) {
            super(reason);
            this.frameKind = frameKind;
        }
    }

    Wire() throws IOException {
        requests = new FileInputStream("/dev/fd/3");
        replies = new FileOutputStream("/dev/fd/4");
        markers = new FileOutputStream("/dev/fd/5");
    }

    /** Allocates a buffer outside the Java heap, so that it does not use up the solution's memory. */
    static ByteBuffer newBuffer(int bytes) {
        return ByteBuffer.allocateDirect(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** Splits the type code of a tuple. For example, {@code (i[s)} gives {@code i} and {@code [s}. */
    static List<String> tupleParts(String typeCode) {
        List<String> parts = new ArrayList<>();
        int partStart = 1;
        for (int index = 1; index < typeCode.length() - 1; index++) {
            if (typeCode.charAt(index) != '[') {
                parts.add(typeCode.substring(partStart, index + 1));
                partStart = index + 1;
            }
        }
        return parts;
    }

    /** Waits for the next request. Returns null once verdikt has closed the pipe. */
    ByteBuffer receive() throws IOException {
        if (requests.readNBytes(chunk, 0, Integer.BYTES) < Integer.BYTES) {
            return null;
        }
        int length = header.getInt(0);
        if (length > request.capacity()) {
            request = newBuffer(length);
        }
        request.clear().limit(length);
        while (request.hasRemaining()) {
            int count = requests.read(chunk, 0, Math.min(CHUNK_BYTES, request.remaining()));
            if (count < 0) {
                return null;
            }
            request.put(chunk, 0, count);
        }
        return request.flip();
    }

    /** Sends a frame that has no body. This allocates nothing, so it works when the heap is full. */
    void send(byte kind) throws IOException {
        int headerBytes = putHeader(kind, 0);
        replies.write(chunk, 0, headerBytes);
    }

    /** Sends a frame. The header and the start of the body share one write. */
    void send(byte kind, ByteBuffer body) throws IOException {
        int filled = putHeader(kind, body.remaining());
        do {
            int count = Math.min(CHUNK_BYTES - filled, body.remaining());
            body.get(chunk, filled, count);
            replies.write(chunk, 0, filled + count);
            filled = 0;
        } while (body.hasRemaining());
    }

    /** Puts a frame's length and kind at the start of {@link #chunk}, and returns their size. */
    private int putHeader(byte kind, int bodyBytes) {
        header.clear().putInt(1 + bodyBytes).put(kind);
        return header.position();
    }

    /** Flushes what the solution has printed, and marks the end of this call's output. */
    void endPrintedOutput() throws IOException {
        System.out.flush();
        System.err.flush();
        writeMarker();
    }

    /** Marks the end of this call's output, and flushes nothing. */
    void writeMarker() throws IOException {
        markers.write(MARKER);
    }
}
