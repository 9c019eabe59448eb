// Checks that the solution leaves the original graph unchanged.

class Adapter {
    Node cloneGraph(Node node) {
        Map<Node, List<Object>> before = new IdentityHashMap<>();
        Deque<Node> waiting = new ArrayDeque<>();
        if (node != null) waiting.add(node);
        while (!waiting.isEmpty()) {
            Node current = waiting.remove();
            if (before.putIfAbsent(current, fields(current)) == null) waiting.addAll(current.neighbors);
        }
        Node copy = new Solution().cloneGraph(node);
        for (Node current : before.keySet()) {
            if (!fields(current).equals(before.get(current))) reject("it left the original graph changed");
        }
        return copy;
    }

    private static List<Object> fields(Node node) {
        return Arrays.<Object>asList(node.val, node.neighbors == null ? null : new ArrayList<>(node.neighbors));
    }
}
