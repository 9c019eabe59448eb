// Checks that the solution leaves the original list unchanged.

class Adapter {
    Node copyRandomList(Node head) {
        List<Node> nodes = new ArrayList<>();
        for (Node node = head; node != null; node = node.next) nodes.add(node);
        List<List<Object>> before = fields(nodes);
        Node copy = new Solution().copyRandomList(head);
        if (!fields(nodes).equals(before)) reject("it left the original list changed");
        return copy;
    }

    private static List<List<Object>> fields(List<Node> nodes) {
        return nodes.stream().map(node -> Arrays.<Object>asList(node.val, node.next, node.random)).toList();
    }
}
