package verdikt;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Encodes a solution's results as the body of an answer frame, which {@link Driver} sends to verdikt.
 *
 * <p>The body has the call's time, its memory, and one or more values. A value is encoded as the type
 * that it really has, so that verdikt can show a wrong answer as it is. The expected type code (see
 * {@link Wire}) only settles what the value leaves open, such as whether null is an empty tree.
 */
final class Answer {
    private static final int MAX_BYTES = 128 << 20;
    private static final int MAX_DEPTH = 250;
    private static final int MAX_DESCRIPTION_LENGTH = 200;
    /** The header has the time and the memory. */
    private static final int HEADER_BYTES = 2 * Long.BYTES;
    private static final long UNKNOWN_MEMORY = -1;
    /** This type code leaves every value as it is, so it is used where no particular type is expected. */
    private static final String ANY_TYPE = "i";

    private ByteBuffer out = Wire.newBuffer(1 << 16);
    // These say where the last answer that `dropIfRepeated` kept starts and ends.
    private int keptStart;
    private int keptEnd;

    /** Empties the buffer, and leaves room for the header that {@link #finish} fills in. */
    void begin() {
        out.clear().position(HEADER_BYTES);
        keptStart = HEADER_BYTES;
        keptEnd = HEADER_BYTES;
    }

    /** Removes the answer that was just added, if it equals the answer of the previous repeat. */
    void dropIfRepeated() {
        int end = out.position();
        ByteBuffer previous = out.slice(keptStart, keptEnd - keptStart);
        ByteBuffer latest = out.slice(keptEnd, end - keptEnd);
        if (previous.equals(latest)) {
            out.position(keptEnd);
        } else {
            keptStart = keptEnd;
            keptEnd = end;
        }
    }

    /** Fills in the header, and returns the complete body. */
    ByteBuffer finish(long nanoseconds) {
        return out.putLong(0, nanoseconds).putLong(Long.BYTES, UNKNOWN_MEMORY).flip();
    }

    /** Starts a list. The caller then adds {@code length} values. */
    void startList(int length) {
        putTag(Wire.LIST, Integer.BYTES).putInt(length);
    }

    /** Adds a value. If the problem expects no value, this adds null, whatever was returned. */
    void add(Object value, String typeCode) throws ReflectiveOperationException {
        int start = out.position();
        boolean isComplete = putValue(typeCode.equals("v") ? null : value, typeCode, 0);
        if (!isComplete) {
            out.position(start);
            putText(Wire.FOREIGN, "a list that holds itself, or is nested too deeply");
        }
    }

    /** Writes a tag, and returns the buffer, which then has room for a body of this size. */
    private ByteBuffer putTag(byte tag, int bodyBytes) {
        long needed = 1L + out.position() + bodyBytes;
        if (needed > MAX_BYTES) {
            throw new Wire.CallAborted(Wire.TOO_LARGE, "");
        }
        if (needed > out.capacity()) {
            ByteBuffer larger = Wire.newBuffer((int) Math.min(2 * needed, MAX_BYTES));
            out = larger.put(out.flip());
        }
        return out.put(tag);
    }

    private void putText(byte tag, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        putTag(tag, Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
    }

    private void putInteger(long number, String typeCode) {
        if (typeCode.equals("d")) {
            putTag(Wire.FLOAT, Double.BYTES).putDouble(number);
        } else {
            putTag(Wire.INT, Long.BYTES).putLong(number);
        }
    }

    /**
     * Writes a value that is inside {@code depth} lists. Returns false, and leaves the value unfinished, if
     * it is nested too deeply. {@link #putArray} and {@link #putObject} do the same.
     */
    private boolean putValue(Object value, String typeCode, int depth) throws ReflectiveOperationException {
        if (value == null && NodeClass.typeIndex(typeCode) != NodeClass.NO_TYPE) {
            // An empty tree or linked list is sent as an empty list.
            startList(0);
        } else if (value == null) {
            putTag(Wire.NULL, 0);
        } else if (value instanceof Integer || value instanceof Long || value instanceof Short) {
            putInteger(((Number) value).longValue(), typeCode);
        } else if (value instanceof Double || value instanceof Float) {
            putTag(Wire.FLOAT, Double.BYTES).putDouble(((Number) value).doubleValue());
        } else if (value instanceof Boolean flag) {
            putTag(flag ? Wire.TRUE : Wire.FALSE, 0);
        } else if (value instanceof String || value instanceof Character) {
            putText(Wire.TEXT, value.toString());
        } else if (value instanceof Collection<?> items && !(value instanceof Set)) {
            return putArray(items.toArray(), typeCode, depth);
        } else if (value.getClass().isArray()) {
            return putArray(value, typeCode, depth);
        } else {
            return putObject(value, typeCode, depth);
        }
        return true;
    }

    private boolean putArray(Object array, String typeCode, int depth) throws ReflectiveOperationException {
        int length = Array.getLength(array);
        List<String> tupleParts = typeCode.charAt(0) == '(' ? Wire.tupleParts(typeCode) : List.of();
        boolean isTuple = tupleParts.size() == length;
        String listItemType = typeCode.charAt(0) == '[' ? typeCode.substring(1) : ANY_TYPE;
        startList(length);
        for (int index = 0; index < length; index++) {
            String itemType = isTuple ? tupleParts.get(index) : listItemType;
            if (array instanceof int[] numbers) {
                putInteger(numbers[index], itemType);
                continue;
            }
            if (depth >= MAX_DEPTH) {
                return false;
            }
            boolean isComplete = putValue(Array.get(array, index), itemType, depth + 1);
            if (!isComplete) {
                return false;
            }
        }
        return true;
    }

    /** Writes a node or a {@code NestedInteger}. For any other object, this writes a description. */
    private boolean putObject(Object value, String typeCode, int depth) throws ReflectiveOperationException {
        NodeClass nodeClass = NodeClass.of(value.getClass());
        int typeIndex = nodeClass.chooseTypeIndex(typeCode);
        if (typeIndex != NodeClass.NO_TYPE) {
            putGraph(value, typeIndex, nodeClass.fields(typeIndex));
            return true;
        }
        if (nodeClass.isNestedInteger()) {
            boolean isInteger = (Boolean) nodeClass.call(value, "isInteger");
            Object content = nodeClass.call(value, isInteger ? "getInteger" : "getList");
            return putValue(content, ANY_TYPE, depth);
        }
        String description = value.getClass().getSimpleName() + " " + value;
        putText(Wire.FOREIGN, description.substring(0, Math.min(description.length(), MAX_DESCRIPTION_LENGTH)));
        return true;
    }

    /** Returns the nodes that a field links to. A single link has one target, which may be null. */
    private static Object[] linkTargets(Object content, char fieldKind) {
        if (fieldKind == NodeClass.LINK) {
            return new Object[] {content};
        }
        if (fieldKind == NodeClass.LINK_LIST && content instanceof Collection<?> targets) {
            return targets.toArray();
        }
        return new Object[0];
    }

    /** Writes all nodes that can be reached from {@code root}. {@link NodeClass} explains the format. */
    private void putGraph(Object root, int typeIndex, Field[] fields) throws ReflectiveOperationException {
        // The nodes are numbered breadth first, so `nodes` grows during this loop.
        List<Object> nodes = new ArrayList<>(List.of(root));
        Map<Object, Integer> numbers = new IdentityHashMap<>();
        numbers.put(null, Wire.NO_NODE);
        numbers.put(root, 0);
        for (int number = 0; number < nodes.size(); number++) {
            for (int fieldIndex = 0; fieldIndex < fields.length; fieldIndex++) {
                Object content = fields[fieldIndex].get(nodes.get(number));
                for (Object target : linkTargets(content, NodeClass.fieldKind(typeIndex, fieldIndex))) {
                    boolean isNew = numbers.putIfAbsent(target, nodes.size()) == null;
                    if (isNew) {
                        nodes.add(target);
                    }
                }
            }
        }

        putTag(Wire.GRAPH, 2).put((byte) typeIndex).put(Watch.answerFlags(nodes));
        for (int fieldIndex = 0; fieldIndex < fields.length; fieldIndex++) {
            char fieldKind = NodeClass.fieldKind(typeIndex, fieldIndex);
            startList(nodes.size());
            for (Object node : nodes) {
                putField(fields[fieldIndex].get(node), fieldKind, numbers);
            }
        }
    }

    private void putField(Object content, char fieldKind, Map<Object, Integer> nodeNumbers)
            throws ReflectiveOperationException {
        if (fieldKind == NodeClass.LINK) {
            putInteger(nodeNumbers.get(content), ANY_TYPE);
        } else if (fieldKind == NodeClass.LINK_LIST) {
            Object[] targets = linkTargets(content, fieldKind);
            startList(targets.length);
            for (Object target : targets) {
                putInteger(nodeNumbers.get(target), ANY_TYPE);
            }
        } else {
            putValue(content, ANY_TYPE, MAX_DEPTH);
        }
    }
}
