package verdikt;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A class of nodes or a `NestedInteger`, whether it is ours or the solution's own. */
final class NodeClass {
    /** The marks before a field's name in a description. A value has none. */
    static final char LINK = '*', LINKS = '+';
    private static final Map<Class<?>, NodeClass> KNOWN = new HashMap<>();
    /** For each node type, its name and then its fields. A row's shape is its digit. */
    private static final List<String[]> ROWS = new ArrayList<>();

    private final Class<?> type;
    /** By row; null where the class lacks one. */
    private final Field[][] fields = new Field[ROWS.size()][];
    private final Map<String, Method> methods = new HashMap<>();
    private Constructor<?> constructor;
    private Object[] blanks;

    private NodeClass(Class<?> type) {
        this.type = type;
        for (int row = 0; row < fields.length; row++) {
            fields[row] = find(ROWS.get(row));
        }
        for (Method method : isNested() ? type.getDeclaredMethods() : new Method[0]) {
            method.setAccessible(true);
            methods.put(method.getName(), method);
        }
    }

    /** It also forgets the classes of a solution that was loaded earlier. */
    static void describe(String descriptions) {
        KNOWN.clear();
        ROWS.clear();
        for (String description : descriptions.split(";")) {
            ROWS.add(description.split(" "));
        }
    }

    static NodeClass of(Class<?> type) {
        NodeClass known = KNOWN.get(type);
        if (known == null) {
            KNOWN.put(type, known = new NodeClass(type));
        }
        return known;
    }

    /** -1 if the shape is no node type's. */
    static int rowOf(String shape) {
        int row = shape.charAt(0) - '0';
        return row >= 0 && row < ROWS.size() ? row : -1;
    }

    static char mark(int row, int field) {
        return ROWS.get(row)[1 + field].charAt(0);
    }

    boolean isNested() {
        return type.getSimpleName().equals("NestedInteger");
    }

    Field[] fields(int row) {
        return fields[row];
    }

    /** The shape's row if the class has its fields, or else the first such; -1 if there is none. */
    int rowFor(String shape) {
        int chosen = -1;
        for (int row = 0; row < fields.length; row++) {
            if (fields[row] != null && (chosen < 0 || row == rowOf(shape))) {
                chosen = row;
            }
        }
        return chosen;
    }

    private Field[] find(String[] description) {
        Field[] found = new Field[description.length - 1];
        for (int index = 0; index < found.length; index++) {
            String word = description[1 + index];
            found[index] = field(word.charAt(0) == LINK || word.charAt(0) == LINKS ? word.substring(1) : word);
            if (found[index] == null) {
                return null;
            }
        }
        return found;
    }

    private Field field(String name) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Field field : owner.getDeclaredFields()) {
                if (field.getName().equals(name) && field.trySetAccessible()) {
                    return field;
                }
            }
        }
        return null;
    }

    /** By the simplest constructor that it has, given zeros and nulls. */
    Object blank() throws ReflectiveOperationException {
        if (constructor == null) {
            for (Constructor<?> candidate : type.getDeclaredConstructors()) {
                if (constructor == null || candidate.getParameterCount() < constructor.getParameterCount()) {
                    constructor = candidate;
                }
            }
            constructor.setAccessible(true);
            blanks = new Object[constructor.getParameterCount()];
            for (int index = 0; index < blanks.length; index++) {
                blanks[index] = Array.get(Array.newInstance(constructor.getParameterTypes()[index], 1), 0);
            }
        }
        return constructor.newInstance(blanks);
    }

    /** Calls a method of a `NestedInteger`. */
    Object call(Object nested, String name, Object... arguments) throws ReflectiveOperationException {
        if (!methods.containsKey(name)) {
            throw new Wire.Refusal(Wire.RAISED, "its own `NestedInteger` has no `" + name + "`; add it");
        }
        return methods.get(name).invoke(nested, arguments);
    }
}
