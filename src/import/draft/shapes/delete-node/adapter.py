"""Gives the solution only the node with the value `node`. The answer is the whole list after the call."""


class Adapter:
    def deleteNode(self, head: list[int], node: int) -> ListNode:
        nodes = [ListNode(value) for value in head]
        for earlier, later in zip(nodes, nodes[1:]):
            earlier.next = later
        Solution().deleteNode(nodes[head.index(node)])
        return nodes[0]
