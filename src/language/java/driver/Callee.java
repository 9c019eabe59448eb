package verdikt;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * A method or a constructor of the solution, which {@link Driver} calls by reflection.
 *
 * <p>{@code problem.json} gives the function's name and types. If the solution has several overloads,
 * the one whose parameters match those types best is used. {@link Wire} explains type codes.
 */
final class Callee {
    private static final int NOT_CALLABLE = 0;
    private static final String IMMUTABLE_TYPE_CODES = "idbscv";

    final List<String> paramTypeCodes;
    final String returnTypeCode;
    /** These are the parameter types as the solution declares them. */
    final Type[] paramTypes;
    final boolean isStatic;
    /** This is true if a later call could change the object that this function returns. */
    final boolean returnsMutable;
    private final Executable target;

    /** Finds a constructor. {@code params} is the type code of the tuple of its parameters. */
    static Callee findConstructor(Class<?> owner, String params) throws ReflectiveOperationException {
        return new Callee(owner, null, List.of(owner.getDeclaredConstructors()), params, "v");
    }

    /** Finds a method, which may be private or inherited. The last two arguments are type codes. */
    static Callee findMethod(Class<?> owner, String name, String params, String returns)
            throws ReflectiveOperationException {
        return new Callee(owner, name, methodsNamed(owner, name), params, returns);
    }

    /** Chooses among the overloads. {@code name} is null for a constructor. */
    private Callee(Class<?> owner, String name, List<? extends Executable> overloads, String params, String returns)
            throws ReflectiveOperationException {
        paramTypeCodes = Wire.tupleParts(params);
        returnTypeCode = returns;
        target = bestOverload(overloads);
        if (target == null) {
            String description = name == null ? "constructor" : "method `" + name + "`";
            throw new Wire.CallAborted(
                    Wire.RAISED,
                    "`" + owner.getSimpleName() + "` has no " + description
                            + " that takes the parameters in problem.json; correct the solution or problem.json");
        }
        paramTypes = target.getGenericParameterTypes();
        isStatic = Modifier.isStatic(target.getModifiers());
        returnsMutable = !IMMUTABLE_TYPE_CODES.contains(returns);
        target.setAccessible(true);
        warmUp();
    }

    /** Calls the method on {@code receiver}, or calls the constructor, which ignores the receiver. */
    Object call(Object receiver, Object[] arguments) throws ReflectiveOperationException {
        if (target instanceof Method method) {
            return method.invoke(receiver, arguments);
        }
        return ((Constructor<?>) target).newInstance(arguments);
    }

    /**
     * Makes reflection do the slow work of a first call now, before anything is timed. The call has one
     * argument too many, so the solution does not run.
     */
    private void warmUp() throws ReflectiveOperationException {
        try {
            call(null, new Object[paramTypes.length + 1]);
        } catch (IllegalArgumentException | NullPointerException expected) {
            // The call is meant to fail.
        }
    }

    private static List<Method> methodsNamed(Class<?> owner, String name) {
        List<Method> all = new ArrayList<>(List.of(owner.getMethods()));
        for (Class<?> type = owner; type != null; type = type.getSuperclass()) {
            all.addAll(List.of(type.getDeclaredMethods()));
        }
        List<Method> named = new ArrayList<>();
        for (Method method : all) {
            if (method.getName().equals(name)) {
                named.add(method);
            }
        }
        return named;
    }

    /** Returns the first overload that has the highest score, or null if none can be called. */
    private Executable bestOverload(List<? extends Executable> overloads) {
        Executable best = null;
        int bestScore = NOT_CALLABLE;
        for (Executable overload : overloads) {
            int score = score(overload);
            if (score > bestScore) {
                best = overload;
                bestScore = score;
            }
        }
        return best;
    }

    /** Rates an overload. The parameter types count most, and a public overload wins a tie. */
    private int score(Executable overload) {
        Type[] declaredTypes = overload.getGenericParameterTypes();
        if (declaredTypes.length != paramTypeCodes.size()) {
            return NOT_CALLABLE;
        }
        int score = Modifier.isPublic(overload.getModifiers()) ? 2 : 1;
        for (int index = 0; index < declaredTypes.length; index++) {
            int match = Arguments.rateMatch(declaredTypes[index], paramTypeCodes.get(index));
            if (match == Arguments.NO_MATCH) {
                return NOT_CALLABLE;
            }
            score += 2 * match;
        }
        // A method that the compiler has generated is the last choice.
        return overload.isSynthetic() ? 1 : score;
    }
}
