// Breadth-first search from "0000". A state is the lock's four digits, stored as a string. The
// search visits all the states that are one move away, then two moves away, and so on. One hash set
// holds both the dead ends and the visited states, because the search must not enter either.
//
// Cost: there are up to 10,000 states. For each, the search allocates and hashes 8 new strings.

import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.Queue;
import java.util.Set;

class Solution {
    // Turning a wheel up nine times is the same as turning it down once.
    private static final int[] STEPS = {1, 9};

    public int openLock(String[] deadends, String target) {
        String start = "0000";
        Set<String> seen = new HashSet<>(Arrays.asList(deadends));
        if (seen.contains(start) || seen.contains(target)) {
            return -1;
        }
        seen.add(start);

        Queue<String> queue = new LinkedList<>();
        queue.add(start);
        for (int moves = 0; !queue.isEmpty(); moves++) {
            for (int left = queue.size(); left > 0; left--) {
                String state = queue.remove();
                if (state.equals(target)) {
                    return moves;
                }
                for (int wheel = 0; wheel < 4; wheel++) {
                    for (int steps : STEPS) {
                        String next = turn(state, wheel, steps);
                        if (seen.add(next)) {
                            queue.add(next);
                        }
                    }
                }
            }
        }
        return -1;
    }

    private static String turn(String state, int wheel, int steps) {
        char[] digits = state.toCharArray();
        digits[wheel] = (char) ('0' + (digits[wheel] - '0' + steps) % 10);
        return new String(digits);
    }
}
