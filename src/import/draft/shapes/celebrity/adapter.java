// Supplies `knows`, which looks up its answer in `graph`.

class Relation {
    boolean knows(int a, int b) {
        if (Math.min(a, b) < 0 || Math.max(a, b) >= Adapter.graph.length) {
            reject("it asked `knows` about nobody of the party");
        }
        return Adapter.graph[a][b] == 1;
    }
}

class Adapter {
    static int[][] graph;

    int findCelebrity(int[][] graph) {
        Adapter.graph = graph;
        return new Solution().findCelebrity(graph.length);
    }
}
