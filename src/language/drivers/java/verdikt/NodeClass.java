package verdikt;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A `TreeNode`, `ListNode` or `NestedInteger`, whether it is ours or the solution's own. */
final class NodeClass {
    /** Sharing a subtree is fine, so a cycle in a tree is known only by its size. */
    private static final int MOST_NODES = 2_000_000;
    private static final Map<Class<?>, NodeClass> KNOWN = new HashMap<>();

    /** `T`, `L` or `N`; or `?` if it is no node. */
    final char shape;
    private final Class<?> type;
    private final Field value;
    private final Field left;
    private final Field right;
    private final Field next;
    private final Map<String, Method> methods = new HashMap<>();
    private Constructor<?> constructor;
    private Object[] blanks;

    private NodeClass(Class<?> type) {
        this.type = type;
        value = field("val");
        left = field("left");
        right = field("right");
        next = field("next");
        if (value != null) {
            shape = left != null && right != null ? 'T' : next != null ? 'L' : '?';
        } else {
            shape = type.getSimpleName().equals("NestedInteger") ? 'N' : '?';
        }
        for (Method method : shape == 'N' ? type.getDeclaredMethods() : new Method[0]) {
            method.setAccessible(true);
            methods.put(method.getName(), method);
        }
    }

    static NodeClass of(Class<?> type) {
        NodeClass known = KNOWN.get(type);
        if (known == null) {
            KNOWN.put(type, known = new NodeClass(type));
        }
        return known;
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

    Object holding(int number) throws ReflectiveOperationException {
        Object node = blank();
        if (shape == 'N') {
            call(node, "setInteger", number);
        } else {
            value.set(node, number);
        }
        return node;
    }

    /** Calls a method of a `NestedInteger`. */
    Object call(Object nested, String name, Object... arguments) throws ReflectiveOperationException {
        if (!methods.containsKey(name)) {
            throw new Wire.Refusal(Wire.RAISED, "its own `NestedInteger` has no `" + name + "`; add it");
        }
        return methods.get(name).invoke(nested, arguments);
    }

    Object valueOf(Object node) throws IllegalAccessException {
        return node == null ? null : value.get(node);
    }

    /** A tree has the slots 0 and 1, and a linked list only one. */
    void link(Object node, int slot, Object child) throws IllegalAccessException {
        (shape == 'L' ? next : slot == 0 ? left : right).set(node, child);
    }

    /** A tree's links in level order, up to the last that is not empty; null if there are too many. */
    List<Object> levelOrder(Object root) throws IllegalAccessException {
        List<Object> links = new ArrayList<>();
        links.add(root);
        int length = 0;
        for (int index = 0; index < links.size(); index++) {
            Object node = links.get(index);
            if (node != null) {
                links.add(left.get(node));
                links.add(right.get(node));
                length = index + 1;
            }
            if (links.size() > 2 * MOST_NODES) {
                return null;
            }
        }
        return links.subList(0, length);
    }

    /** A linked list's nodes; null if it has a cycle. */
    List<Object> chain(Object head) throws IllegalAccessException {
        List<Object> nodes = new ArrayList<>();
        for (Object node = head; node != null; node = next.get(node)) {
            // Floyd's method: in a cycle, some node is also the one half as far along.
            if (!nodes.isEmpty() && nodes.get(nodes.size() / 2) == node) {
                return null;
            }
            nodes.add(node);
        }
        return nodes;
    }
}
