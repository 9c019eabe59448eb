package verdikt;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedList;
import java.util.List;

/**
 * Decodes a call's arguments from a request, as the Java types that the solution's method declares.
 *
 * <p>For example, a list of integers becomes an {@code int[]} or a {@code List<Long>}, whichever the
 * parameter is. verdikt has checked the values against {@code problem.json}, so most tags are simply
 * skipped. {@link Wire} explains tags and type codes.
 */
final class Arguments {
    // These say how well a parameter's type matches a type of problem.json.
    static final int NO_MATCH = 0;
    private static final int CONVERTIBLE = 1;
    private static final int EXACT_MATCH = 2;

    private final ByteBuffer in;
    /** These are the nodes of the last graph that had the flag {@link Wire#KEEP_NODES}. */
    private Object[] keptNodes;

    Arguments(ByteBuffer in) {
        this.in = in;
    }

    /** Returns a type without its type arguments, such as {@code List} for {@code List<Integer>}. */
    private static Class<?> rawClass(Type type) {
        if (type instanceof Class<?> plain) {
            return plain;
        }
        if (type instanceof ParameterizedType generic) {
            return rawClass(generic.getRawType());
        }
        if (type instanceof GenericArrayType array) {
            return rawClass(array.getGenericComponentType()).arrayType();
        }
        if (type instanceof WildcardType wildcard) {
            return rawClass(wildcard.getUpperBounds()[0]);
        }
        return Object.class;
    }

    /** Returns the type of the items in an array or a list, or {@code Object} if it is not declared. */
    private static Type itemType(Type type) {
        if (type instanceof ParameterizedType generic) {
            return generic.getActualTypeArguments()[0];
        }
        if (type instanceof GenericArrayType array) {
            return array.getGenericComponentType();
        }
        Class<?> raw = rawClass(type);
        return raw.isArray() ? raw.getComponentType() : Object.class;
    }

    /** Returns how well a parameter of this type matches the type code. A higher number is better. */
    static int rateMatch(Type type, String typeCode) {
        Class<?> raw = rawClass(type);
        if (typeCode.charAt(0) == '[') {
            boolean isList = raw.isAssignableFrom(ArrayList.class) || raw.isAssignableFrom(LinkedList.class);
            return raw.isArray() || isList ? rateMatch(itemType(type), typeCode.substring(1)) : NO_MATCH;
        }
        int typeIndex = NodeClass.typeIndex(typeCode);
        if (typeIndex != NodeClass.NO_TYPE) {
            return NodeClass.of(raw).fields(typeIndex) == null ? NO_MATCH : EXACT_MATCH;
        }
        String accepted = acceptedTypeCodes(raw);
        if (accepted.startsWith(typeCode)) {
            return EXACT_MATCH;
        }
        return accepted.contains(typeCode) ? CONVERTIBLE : NO_MATCH;
    }

    /** Returns the type codes that a class can hold. The first is its exact match, or "?" if it has none. */
    private static String acceptedTypeCodes(Class<?> type) {
        return switch (type.getName().replace("java.lang.", "")) {
            case "int", "Integer", "long", "Long", "short", "Short" -> "i";
            case "double", "Double", "float", "Float" -> "di";
            case "boolean", "Boolean" -> "b";
            case "String", "CharSequence" -> "sc";
            case "char", "Character" -> "cs";
            case "Object" -> "?idbsc";
            default -> NodeClass.of(type).isNestedInteger() ? "N" : "?";
        };
    }

    /** Reads the tag and the length that start a list or a text, and returns the length. */
    int readLength() {
        in.get();
        return in.getInt();
    }

    String readText() {
        byte[] bytes = new byte[readLength()];
        in.get(bytes);
        return new String(bytes, StandardCharsets.UTF_8);
    }

    /** Reads the list of arguments for one call of a method or a constructor. */
    Object[] readAll(Callee callee) throws ReflectiveOperationException {
        Object[] arguments = new Object[readLength()];
        for (int index = 0; index < arguments.length; index++) {
            arguments[index] = readValue(callee.paramTypes[index], callee.paramTypeCodes.get(index));
        }
        return arguments;
    }

    private Object readValue(Type type, String typeCode) throws ReflectiveOperationException {
        Class<?> raw = rawClass(type);
        return switch (typeCode.charAt(0)) {
            case '[' -> readSequence(raw, itemType(type), typeCode.substring(1));
            case 'N' -> readNestedInteger(NodeClass.of(raw));
            case 'b' -> readBoolean();
            case 's', 'c' -> raw == char.class || raw == Character.class ? readChar() : readText();
            case 'i', 'd' -> readNumber(raw);
            // A node is either the root of a new graph, or one node of an earlier argument.
            default -> peekTag() == Wire.GRAPH ? readGraph(NodeClass.of(raw)) : readLink(keptNodes);
        };
    }

    private byte peekTag() {
        return in.get(in.position());
    }

    private static Wire.CallAborted doesNotFit(Object argument, String typeName) {
        return new Wire.CallAborted(
                Wire.RAISED, "the argument " + argument + " does not fit its parameter's type, " + typeName);
    }

    private boolean readBoolean() {
        return in.get() == Wire.TRUE;
    }

    private char readChar() {
        String text = readText();
        if (text.length() != 1) {
            throw doesNotFit('"' + text + '"', "char");
        }
        return text.charAt(0);
    }

    private int readInt() {
        in.get();
        long number = in.getLong();
        if (number != (int) number) {
            throw doesNotFit(number, "int");
        }
        return (int) number;
    }

    private Object readNumber(Class<?> type) {
        if (type == int.class || type == Integer.class) {
            return readInt();
        }
        Number number;
        if (in.get() == Wire.INT) {
            number = in.getLong();
        } else {
            number = in.getDouble();
        }
        if (type == double.class || type == Double.class) {
            return number.doubleValue();
        }
        if (type == float.class || type == Float.class) {
            return number.floatValue();
        }
        if (type == short.class || type == Short.class) {
            if (number.longValue() != number.shortValue()) {
                throw doesNotFit(number, "short");
            }
            return number.shortValue();
        }
        return number;
    }

    /** Reads a list as an array, an {@code ArrayList} or a {@code LinkedList}, whichever the type allows. */
    private Object readSequence(Class<?> type, Type itemType, String itemTypeCode)
            throws ReflectiveOperationException {
        int length = readLength();
        if (type == int[].class) {
            int[] numbers = new int[length];
            for (int index = 0; index < length; index++) {
                numbers[index] = readInt();
            }
            return numbers;
        }
        if (type.isArray()) {
            Object array = Array.newInstance(type.getComponentType(), length);
            for (int index = 0; index < length; index++) {
                Array.set(array, index, readValue(itemType, itemTypeCode));
            }
            return array;
        }
        List<Object> items = type.isAssignableFrom(ArrayList.class) ? new ArrayList<>(length) : new LinkedList<>();
        for (int index = 0; index < length; index++) {
            items.add(readValue(itemType, itemTypeCode));
        }
        return items;
    }

    /** Reads a graph, which {@link NodeClass} explains. Returns its root, or null if it is empty. */
    private Object readGraph(NodeClass nodeClass) throws ReflectiveOperationException {
        in.get();
        int typeIndex = in.get();
        int flags = in.get();
        // A link can point to any node, so all nodes are created first. Their number is the length of the
        // first column, which comes after that column's tag.
        Object[] nodes = new Object[in.getInt(in.position() + 1)];
        for (int index = 0; index < nodes.length; index++) {
            nodes[index] = nodeClass.newInstance();
        }
        Field[] fields = nodeClass.fields(typeIndex);
        for (int fieldIndex = 0; fieldIndex < fields.length; fieldIndex++) {
            char fieldKind = NodeClass.fieldKind(typeIndex, fieldIndex);
            readLength();
            for (Object node : nodes) {
                fields[fieldIndex].set(node, readField(fieldKind, nodes));
            }
        }
        if ((flags & Wire.KEEP_NODES) != 0) {
            keptNodes = nodes;
        }
        Watch.add(nodes, flags);
        return nodes.length == 0 ? null : nodes[0];
    }

    private Object readField(char fieldKind, Object[] nodes) {
        if (fieldKind == NodeClass.LINK) {
            return readLink(nodes);
        }
        if (fieldKind == NodeClass.LINK_LIST) {
            return readLinkList(nodes);
        }
        if (peekTag() == Wire.INT) {
            return readInt();
        }
        return readBoolean();
    }

    private Object readLink(Object[] nodes) {
        int number = readInt();
        return number == Wire.NO_NODE ? null : nodes[number];
    }

    private List<Object> readLinkList(Object[] nodes) {
        List<Object> targets = new ArrayList<>();
        int length = readLength();
        for (int index = 0; index < length; index++) {
            targets.add(readLink(nodes));
        }
        return targets;
    }

    private Object readNestedInteger(NodeClass nestedClass) throws ReflectiveOperationException {
        Object nested = nestedClass.newInstance();
        if (peekTag() == Wire.INT) {
            nestedClass.call(nested, "setInteger", readInt());
            return nested;
        }
        int length = readLength();
        for (int index = 0; index < length; index++) {
            nestedClass.call(nested, "add", readNestedInteger(nestedClass));
        }
        return nested;
    }
}
