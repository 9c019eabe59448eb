"""Joins the lists, unless `intersectVal` is 0.

After `skipB` nodes, list B continues at index `skipA` of list A.
"""

from __future__ import annotations


def _nodes(head: ListNode | None) -> list[ListNode]:
    nodes = []
    while head:
        nodes.append(head)
        head = head.next
    return nodes


class Adapter:
    def getIntersectionNode(
        self, intersectVal: int, listA: ListNode, listB: ListNode, skipA: int, skipB: int
    ) -> int:
        shared = _nodes(listA)[skipA] if intersectVal else None
        if shared and skipB:
            _nodes(listB)[skipB - 1].next = shared
        elif shared:
            listB = shared
        nodes = _nodes(listA) + _nodes(listB)
        before = [(node, node.val, node.next) for node in nodes]
        found = Solution().getIntersectionNode(listA, listB)
        if any(node.val != val or node.next is not link for node, val, link in before):
            reject("it changed the lists")
        if found is not None and found is not shared:
            reject("it returned a node that is not the first that the lists share")
        return 0 if found is None else intersectVal
