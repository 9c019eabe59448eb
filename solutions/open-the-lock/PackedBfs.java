// The same breadth-first search as in StringBfs.java. The only change is that a state is an
// integer, with 4 bits for each wheel: "0219" is 0x0219.
//
// Cost: there are up to 10,000 states. For each, the search hashes 8 integers. Java's collections
// hold only objects, so the integers are boxed, and making a new state still allocates memory.

import java.util.HashSet;
import java.util.LinkedList;
import java.util.Queue;
import java.util.Set;

class Solution {
    // Turning a wheel up nine times is the same as turning it down once.
    private static final int[] STEPS = {1, 9};

    public int openLock(String[] deadends, String target) {
        int start = 0;
        int goal = pack(target);
        Set<Integer> seen = new HashSet<>();
        for (String code : deadends) {
            seen.add(pack(code));
        }
        if (seen.contains(start) || seen.contains(goal)) {
            return -1;
        }
        seen.add(start);

        Queue<Integer> queue = new LinkedList<>();
        queue.add(start);
        for (int moves = 0; !queue.isEmpty(); moves++) {
            for (int left = queue.size(); left > 0; left--) {
                int state = queue.remove();
                if (state == goal) {
                    return moves;
                }
                for (int wheel = 0; wheel < 4; wheel++) {
                    for (int steps : STEPS) {
                        Integer next = turn(state, wheel, steps);
                        if (seen.add(next)) {
                            queue.add(next);
                        }
                    }
                }
            }
        }
        return -1;
    }

    private static int pack(String code) {
        int state = 0;
        for (int wheel = 0; wheel < 4; wheel++) {
            state = (state << 4) | (code.charAt(wheel) - '0');
        }
        return state;
    }

    private static int turn(int state, int wheel, int steps) {
        int shift = 4 * (3 - wheel);
        int digit = (state >> shift) & 0xF;
        return (state & ~(0xF << shift)) | (((digit + steps) % 10) << shift);
    }
}
