package verdikt;

import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * Finds out whether an answer contains nodes of the call's arguments.
 *
 * <p>Some problems ask for a copy of a graph, and others for one of the original nodes. verdikt cannot
 * see which objects are the same. So the driver remembers the nodes of such an argument, and reports
 * in the answer's flags whether they appear again.
 */
final class Watch {
    /** This is null if the current call has no watched argument. */
    private static Set<Object> inputNodes;
    /** These flags of the argument are copied to the answer. */
    private static int watchFlags;

    private Watch() {}

    static void clear() {
        inputNodes = null;
        watchFlags = 0;
    }

    /** Remembers an argument's nodes, if the flags of its graph ask for that. */
    static void add(Object[] nodes, int graphFlags) {
        watchFlags = graphFlags & (Wire.EXPECT_COPY | Wire.EXPECT_ORIGINAL);
        if (watchFlags == 0) {
            return;
        }
        if (inputNodes == null) {
            inputNodes = Collections.newSetFromMap(new IdentityHashMap<>());
        }
        inputNodes.addAll(Arrays.asList(nodes));
    }

    /** Returns the flags for a graph in an answer. The first of the nodes is the root. */
    static byte answerFlags(List<Object> answerNodes) {
        int flags = watchFlags;
        if (inputNodes != null && !Collections.disjoint(inputNodes, answerNodes)) {
            flags |= Wire.HAS_INPUT_NODE;
            if (inputNodes.contains(answerNodes.get(0))) {
                flags |= Wire.HAS_INPUT_ROOT;
            }
        }
        return (byte) flags;
    }
}
