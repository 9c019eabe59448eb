"""Checks that the solution leaves the original graph unchanged."""

from __future__ import annotations


class Adapter:
    def cloneGraph(self, node: Node | None) -> Node | None:
        before, waiting = {}, [node] if node else []
        while waiting:
            current = waiting.pop()
            if id(current) not in before:
                before[id(current)] = (current, current.val, list(current.neighbors))
                waiting.extend(current.neighbors)
        copy = Solution().cloneGraph(node)
        for current, val, neighbors in before.values():
            if current.val != val or current.neighbors != neighbors:
                reject("it left the original graph changed")
        return copy
