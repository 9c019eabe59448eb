// Gives the solution only the node with the value `node`. The answer is the whole list after the call.

class Adapter {
    ListNode deleteNode(List<Integer> head, int node) {
        List<ListNode> nodes = head.stream().map(ListNode::new).toList();
        for (int at = 1; at < nodes.size(); at++) nodes.get(at - 1).next = nodes.get(at);
        new Solution().deleteNode(nodes.get(head.indexOf(node)));
        return nodes.get(0);
    }
}
