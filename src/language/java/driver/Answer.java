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

/** The body of an answer frame. Values are written as they are, whatever their shape asks for. */
final class Answer {
    private static final int MAX_BYTES = 128 << 20;
    private static final int MAX_DEPTH = 250;
    private static final int MAX_DESCRIBED = 200;
    /** Time and memory. */
    private static final int HEADER_BYTES = 16;
    private static final long UNMEASURED = -1;

    private ByteBuffer out = Wire.buffer(1 << 16);
    /** Where the last answer that was kept starts and ends. */
    private int keptStart;
    private int keptEnd;

    void begin() {
        out.clear().position(keptStart = keptEnd = HEADER_BYTES);
    }

    void dropIfRepeated() {
        int end = out.position();
        if (out.slice(keptStart, keptEnd - keptStart).equals(out.slice(keptEnd, end - keptEnd))) {
            out.position(keptEnd);
        } else {
            keptStart = keptEnd;
            keptEnd = end;
        }
    }

    ByteBuffer finish(long nanoseconds) {
        return out.putLong(0, nanoseconds).putLong(Long.BYTES, UNMEASURED).flip();
    }

    void list(int length) {
        tagged(Wire.LIST, Integer.BYTES).putInt(length);
    }

    /** What is returned where nothing is asked for is not judged. */
    void add(Object value, String shape) throws ReflectiveOperationException {
        int start = out.position();
        if (!put(shape.equals("v") ? null : value, shape, 0)) {
            out.position(start);
            text(Wire.FOREIGN, "a list that holds itself, or nests too deep");
        }
    }

    private ByteBuffer tagged(byte tag, int bytes) {
        long needed = 1L + out.position() + bytes;
        if (needed > MAX_BYTES) {
            throw new Wire.Refusal(Wire.TOO_LARGE, "");
        } else if (needed > out.capacity()) {
            out = Wire.buffer((int) Math.min(2 * needed, MAX_BYTES)).put(out.flip());
        }
        return out.put(tag);
    }

    private void text(byte tag, String text) {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        tagged(tag, Integer.BYTES + bytes.length).putInt(bytes.length).put(bytes);
    }

    private void integer(long number, String shape) {
        if (shape.equals("d")) {
            tagged(Wire.FLOAT, Double.BYTES).putDouble(number);
        } else {
            tagged(Wire.INT, Long.BYTES).putLong(number);
        }
    }

    /** Says whether it was shallow enough. */
    private boolean put(Object value, String shape, int depth) throws ReflectiveOperationException {
        if (value == null && NodeClass.rowOf(shape) >= 0) {
            list(0);
        } else if (value == null) {
            tagged(Wire.NULL, 0);
        } else if (value instanceof Integer || value instanceof Long || value instanceof Short) {
            integer(((Number) value).longValue(), shape);
        } else if (value instanceof Double || value instanceof Float) {
            tagged(Wire.FLOAT, Double.BYTES).putDouble(((Number) value).doubleValue());
        } else if (value instanceof Boolean flag) {
            tagged(flag ? Wire.TRUE : Wire.FALSE, 0);
        } else if (value instanceof String || value instanceof Character) {
            text(Wire.TEXT, value.toString());
        } else if (value instanceof Collection<?> items && !(value instanceof Set)) {
            return putArray(items.toArray(), shape, depth);
        } else {
            boolean isArray = value.getClass().isArray();
            return isArray ? putArray(value, shape, depth) : putObject(value, shape, depth);
        }
        return true;
    }

    private boolean putArray(Object array, String shape, int depth) throws ReflectiveOperationException {
        int length = Array.getLength(array);
        List<String> parts = shape.charAt(0) == '(' ? Wire.partsOf(shape) : List.of();
        String element = shape.charAt(0) == '[' ? shape.substring(1) : "i";
        list(length);
        for (int index = 0; index < length; index++) {
            String part = parts.size() == length ? parts.get(index) : element;
            if (array instanceof int[] numbers) {
                integer(numbers[index], part);
            } else if (depth >= MAX_DEPTH || !put(Array.get(array, index), part, depth + 1)) {
                return false;
            }
        }
        return true;
    }

    private boolean putObject(Object value, String shape, int depth) throws ReflectiveOperationException {
        NodeClass type = NodeClass.of(value.getClass());
        if (type.rowFor(shape) >= 0) {
            putGraph(value, type.rowFor(shape), type.fields(type.rowFor(shape)));
        } else if (type.isNested()) {
            boolean isInteger = (Boolean) type.call(value, "isInteger");
            return put(type.call(value, isInteger ? "getInteger" : "getList"), "i", depth);
        } else {
            String shown = value.getClass().getSimpleName() + " " + value;
            text(Wire.FOREIGN, shown.substring(0, Math.min(shown.length(), MAX_DESCRIBED)));
        }
        return true;
    }

    /** What a field leads to. A single link has one target, which may be null. */
    private static Object[] targets(Object content, char mark) {
        if (mark == NodeClass.LINK) {
            return new Object[] {content};
        }
        return mark == NodeClass.LINKS && content instanceof Collection<?> all ? all.toArray() : new Object[0];
    }

    private void putGraph(Object root, int row, Field[] fields) throws ReflectiveOperationException {
        List<Object> nodes = new ArrayList<>(List.of(root));
        Map<Object, Integer> positions = new IdentityHashMap<>();
        positions.put(null, Wire.NO_NODE);
        positions.put(root, 0);
        for (int index = 0; index < nodes.size(); index++) {
            for (int field = 0; field < fields.length; field++) {
                for (Object target : targets(fields[field].get(nodes.get(index)), NodeClass.mark(row, field))) {
                    if (positions.putIfAbsent(target, nodes.size()) == null) {
                        nodes.add(target);
                    }
                }
            }
        }
        tagged(Wire.GRAPH, 2).put((byte) row).put(Watch.marksOf(nodes));
        for (int field = 0; field < fields.length; field++) {
            char mark = NodeClass.mark(row, field);
            list(nodes.size());
            for (Object node : nodes) {
                Object content = fields[field].get(node);
                Object[] targets = targets(content, mark);
                if (mark == NodeClass.LINKS) {
                    list(targets.length);
                } else if (mark != NodeClass.LINK) {
                    put(content, "i", MAX_DEPTH);
                }
                for (Object target : targets) {
                    integer(positions.get(target), "i");
                }
            }
        }
    }
}
