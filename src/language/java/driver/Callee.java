package verdikt;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;

/** The method or constructor that answers to a function of `problem.json`. */
final class Callee {
    final List<String> params;
    final String returns;
    final Type[] types;
    final boolean isStatic;
    /** A later call could change what it returns. */
    final boolean returnsMutable;
    private final Executable target;

    /** A null name asks for a constructor. Of overloads, the one that suits the shapes best is taken. */
    Callee(Class<?> owner, String name, String paramShapes, String returns)
            throws ReflectiveOperationException {
        this.params = Wire.partsOf(paramShapes);
        this.returns = returns;
        Executable best = null;
        List<? extends Executable> candidates =
                name == null ? List.of(owner.getDeclaredConstructors()) : methods(owner, name);
        for (Executable candidate : candidates) {
            best = score(candidate) > (best == null ? 0 : score(best)) ? candidate : best;
        }
        if (best == null) {
            String wanted = name == null ? "constructor" : "method `" + name + "`";
            String reason = "`" + owner.getSimpleName() + "` has no " + wanted + " for the parameters";
            throw new Wire.Refusal(Wire.RAISED, reason + " in problem.json; correct one of them");
        }
        target = best;
        types = target.getGenericParameterTypes();
        isStatic = Modifier.isStatic(target.getModifiers());
        returnsMutable = !"idbscv".contains(returns);
        target.setAccessible(true);
        warmUp();
    }

    /** With one argument too many, reflection sets itself up off the clock, and calls nothing. */
    private void warmUp() throws ReflectiveOperationException {
        try {
            call(null, new Object[types.length + 1]);
        } catch (IllegalArgumentException | NullPointerException refusal) {
            // That is the aim.
        }
    }

    private static List<Method> methods(Class<?> owner, String name) {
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

    /** Zero if it cannot be called. */
    private int score(Executable candidate) {
        Type[] declared = candidate.getGenericParameterTypes();
        if (declared.length != params.size()) {
            return 0;
        }
        int score = Modifier.isPublic(candidate.getModifiers()) ? 2 : 1;
        for (int index = 0; index < declared.length; index++) {
            int fit = Arguments.fit(declared[index], params.get(index));
            if (fit == 0) {
                return 0;
            }
            score += 2 * fit;
        }
        return candidate.isSynthetic() ? 1 : score;
    }

    Object call(Object receiver, Object[] arguments) throws ReflectiveOperationException {
        return target instanceof Method method
                ? method.invoke(receiver, arguments)
                : ((Constructor<?>) target).newInstance(arguments);
    }
}
