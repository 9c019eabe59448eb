// Joins the lists, unless `intersectVal` is 0: after `skipB` nodes, list B continues at index `skipA` of list A.

class Adapter {
    int getIntersectionNode(int intersectVal, ListNode listA, ListNode listB, int skipA, int skipB) {
        ListNode shared = intersectVal == 0 ? null : nodes(listA).get(skipA);
        if (shared != null && skipB > 0) nodes(listB).get(skipB - 1).next = shared;
        else if (shared != null) listB = shared;
        List<ListNode> nodes = nodes(listA);
        nodes.addAll(nodes(listB));
        List<List<Object>> before = fields(nodes);
        ListNode found = new Solution().getIntersectionNode(listA, listB);
        if (!fields(nodes).equals(before)) reject("it changed the lists");
        if (found != null && found != shared) reject("it returned a node that is not the first that the lists share");
        return found == null ? 0 : intersectVal;
    }

    private static List<ListNode> nodes(ListNode head) {
        return Stream.iterate(head, Objects::nonNull, node -> node.next).collect(Collectors.toList());
    }

    private static List<List<Object>> fields(List<ListNode> nodes) {
        return nodes.stream().map(node -> Arrays.<Object>asList(node.val, node.next)).toList();
    }
}
