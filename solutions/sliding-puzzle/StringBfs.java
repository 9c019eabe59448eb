// Breadth-first search from the given board. A state is the board's two rows joined into a string,
// such as "123405", where 0 is the gap. A move slides a neighbouring tile into the gap. The search
// visits all the boards that are one move away, then two moves away, and so on.
//
// Cost: up to 360 boards can be reached. For each, the search allocates and hashes 2 or 3 strings.

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Queue;
import java.util.Set;

class Solution {
    private static final String SOLVED = "123450";

    public int slidingPuzzle(int[][] board) {
        List<List<Integer>> neighbours = neighbours(board.length, board[0].length);
        String start = flatten(board);
        Set<String> seen = new HashSet<>();
        seen.add(start);

        Queue<String> queue = new LinkedList<>();
        queue.add(start);
        for (int moves = 0; !queue.isEmpty(); moves++) {
            for (int left = queue.size(); left > 0; left--) {
                String state = queue.remove();
                if (state.equals(SOLVED)) {
                    return moves;
                }
                int gap = state.indexOf('0');
                for (int cell : neighbours.get(gap)) {
                    String next = slide(state, cell, gap);
                    if (seen.add(next)) {
                        queue.add(next);
                    }
                }
            }
        }
        return -1;
    }

    private static String flatten(int[][] board) {
        StringBuilder tiles = new StringBuilder();
        for (int[] row : board) {
            for (int tile : row) {
                tiles.append(tile);
            }
        }
        return tiles.toString();
    }

    private static String slide(String state, int cell, int gap) {
        char[] tiles = state.toCharArray();
        tiles[gap] = tiles[cell];
        tiles[cell] = '0';
        return new String(tiles);
    }

    /** Lists, for each cell, the cells that are beside, above and below it. */
    private static List<List<Integer>> neighbours(int rows, int columns) {
        List<List<Integer>> table = new ArrayList<>();
        for (int cell = 0; cell < rows * columns; cell++) {
            int row = cell / columns;
            int column = cell % columns;
            List<Integer> around = new ArrayList<>();
            if (row > 0) {
                around.add(cell - columns);
            }
            if (row + 1 < rows) {
                around.add(cell + columns);
            }
            if (column > 0) {
                around.add(cell - 1);
            }
            if (column + 1 < columns) {
                around.add(cell + 1);
            }
            table.add(around);
        }
        return table;
    }
}
