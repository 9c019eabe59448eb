package verdikt;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives access by reflection to a class of nodes, such as {@code TreeNode}, or to a {@code NestedInteger}.
 * The solution may define these classes itself, so the driver cannot name them.
 *
 * <p>verdikt describes each <i>node type</i> that it knows by its fields. A class can stand for every
 * node type whose fields it has.
 *
 * <p>A structure of nodes is sent as a <i>graph</i>. Its nodes are numbered from 0, and node 0 is the
 * root. For each field, the graph has one list, or <i>column</i>, with an item for each node. A link is
 * the number of its target, or -1 for null. For example, a linked list of 5 and 8 has the columns
 * {@code [5, 8]} and {@code [1, -1]}.
 */
final class NodeClass {
    // In a description, one of these prefixes marks a field that holds a link or a list of links.
    static final char LINK = '*';
    static final char LINK_LIST = '+';
    /** This stands for a missing index of a node type. */
    static final int NO_TYPE = -1;

    private static final Map<Class<?>, NodeClass> CACHE = new HashMap<>();
    /** Each node type is its name followed by its fields. Its type code is its index here, as a digit. */
    private static final List<String[]> NODE_TYPES = new ArrayList<>();

    private final Class<?> type;
    /** This has the class's fields for each node type, or null if the class lacks one of those fields. */
    private final Field[][] fieldsByType = new Field[NODE_TYPES.size()][];
    /** This is empty unless the class is a {@code NestedInteger}. */
    private final Map<String, Method> methods = new HashMap<>();
    // These two are set by the first call of `newInstance`.
    private Constructor<?> constructor;
    private Object[] constructorArguments;

    private NodeClass(Class<?> type) {
        this.type = type;
        for (int typeIndex = 0; typeIndex < fieldsByType.length; typeIndex++) {
            fieldsByType[typeIndex] = findFields(NODE_TYPES.get(typeIndex));
        }
        if (isNestedInteger()) {
            for (Method method : type.getDeclaredMethods()) {
                method.setAccessible(true);
                methods.put(method.getName(), method);
            }
        }
    }

    /**
     * Sets the node types from a text such as {@code ListNode val *next;TreeNode val *left *right;}.
     * This also forgets the classes of any solution that was loaded earlier.
     */
    static void registerNodeTypes(String descriptions) {
        CACHE.clear();
        NODE_TYPES.clear();
        for (String description : descriptions.split(";")) {
            NODE_TYPES.add(description.split(" "));
        }
    }

    static NodeClass of(Class<?> type) {
        NodeClass nodeClass = CACHE.get(type);
        if (nodeClass == null) {
            nodeClass = new NodeClass(type);
            CACHE.put(type, nodeClass);
        }
        return nodeClass;
    }

    /** Returns the index of the node type that has this type code, or {@link #NO_TYPE}. */
    static int typeIndex(String typeCode) {
        int index = typeCode.charAt(0) - '0';
        return index >= 0 && index < NODE_TYPES.size() ? index : NO_TYPE;
    }

    /** Returns {@link #LINK} or {@link #LINK_LIST}, or another character if the field holds a value. */
    static char fieldKind(int typeIndex, int fieldIndex) {
        return NODE_TYPES.get(typeIndex)[1 + fieldIndex].charAt(0);
    }

    boolean isNestedInteger() {
        return type.getSimpleName().equals("NestedInteger");
    }

    /** Returns the fields in the order of the node type's columns, or null if the class lacks one. */
    Field[] fields(int typeIndex) {
        return fieldsByType[typeIndex];
    }

    /** Returns a node type that this class can stand for, or {@link #NO_TYPE}. It prefers the expected one. */
    int chooseTypeIndex(String expectedTypeCode) {
        int expected = typeIndex(expectedTypeCode);
        if (expected != NO_TYPE && fieldsByType[expected] != null) {
            return expected;
        }
        for (int index = 0; index < fieldsByType.length; index++) {
            if (fieldsByType[index] != null) {
                return index;
            }
        }
        return NO_TYPE;
    }

    /** Returns the fields that a node type's description names, or null if the class lacks one. */
    private Field[] findFields(String[] description) {
        Field[] fields = new Field[description.length - 1];
        for (int index = 0; index < fields.length; index++) {
            String word = description[1 + index];
            boolean hasPrefix = word.charAt(0) == LINK || word.charAt(0) == LINK_LIST;
            fields[index] = findField(hasPrefix ? word.substring(1) : word);
            if (fields[index] == null) {
                return null;
            }
        }
        return fields;
    }

    private Field findField(String name) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().equals(name) && field.trySetAccessible()) {
                    return field;
                }
            }
        }
        return null;
    }

    /** Creates an object by passing zeros and nulls to the constructor that has the fewest parameters. */
    Object newInstance() throws ReflectiveOperationException {
        if (constructor == null) {
            chooseConstructor();
        }
        return constructor.newInstance(constructorArguments);
    }

    private void chooseConstructor() {
        for (Constructor<?> candidate : type.getDeclaredConstructors()) {
            if (constructor == null || candidate.getParameterCount() < constructor.getParameterCount()) {
                constructor = candidate;
            }
        }
        constructor.setAccessible(true);
        Class<?>[] parameterTypes = constructor.getParameterTypes();
        constructorArguments = new Object[parameterTypes.length];
        for (int index = 0; index < parameterTypes.length; index++) {
            // The element of a new array has its type's default value: zero, false or null.
            constructorArguments[index] = Array.get(Array.newInstance(parameterTypes[index], 1), 0);
        }
    }

    /** Calls a method of a {@code NestedInteger}. */
    Object call(Object nestedInteger, String name, Object... arguments) throws ReflectiveOperationException {
        Method method = methods.get(name);
        if (method == null) {
            throw new Wire.CallAborted(
                    Wire.RAISED, "the solution's class `NestedInteger` has no method `" + name + "`; add the method");
        }
        return method.invoke(nestedInteger, arguments);
    }
}
