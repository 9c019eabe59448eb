"""Checks that the solution leaves the original list unchanged."""

from __future__ import annotations


class Adapter:
    def copyRandomList(self, head: Node | None) -> Node | None:
        before, node = [], head
        while node:
            before.append((node, node.val, node.next, node.random))
            node = node.next
        copy = Solution().copyRandomList(head)
        for node, val, following, random in before:
            if node.val != val or node.next is not following or node.random is not random:
                reject("it left the original list changed")
        return copy
