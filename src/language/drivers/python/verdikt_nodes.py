"""LeetCode's node types, and the way between them and plain lists."""

from __future__ import annotations

from typing import Any

# Sharing a subtree is fine, so a cycle in a tree is known only by its size.
MOST_NODES = 2_000_000


class TreeNode:
    def __init__(self, val: int = 0, left: TreeNode | None = None, right: TreeNode | None = None) -> None:
        self.val = val
        self.left = left
        self.right = right

    def __repr__(self) -> str:
        return f"TreeNode({self.val!r})"


class ListNode:
    def __init__(self, val: int = 0, next: ListNode | None = None) -> None:
        self.val = val
        self.next = next

    def __repr__(self) -> str:
        return f"ListNode({self.val!r})"


class NestedInteger:
    def __init__(self, value: int | None = None) -> None:
        self._integer = value
        self._list: list[NestedInteger] = []

    def isInteger(self) -> bool:
        return self._integer is not None

    def getInteger(self) -> int | None:
        return self._integer

    def setInteger(self, value: int) -> None:
        self._integer, self._list = value, []

    def add(self, elem: NestedInteger) -> None:
        self._integer = None
        self._list.append(elem)

    def getList(self) -> list[NestedInteger]:
        return self._list

    def __repr__(self) -> str:
        return repr(self._integer if self.isInteger() else self._list)


class Foreign:
    """Describes an answer that has no JSON form."""

    def __init__(self, description: str) -> None:
        self.description = description


class Maker:
    """Builds arguments from whichever node types the solution sees."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.names = names
        self.last_tree: list[Any] = []

    def make(self, shape: str, value: Any) -> Any:
        if shape[-1] not in "TLN":
            return value
        if shape[0] == "[":
            return [self.make(shape[1:], item) for item in value]
        if shape == "T":
            return self.tree(value)
        return self.linked_list(value) if shape == "L" else self.nested(value)

    def tree(self, values: int | list[int | None]) -> Any:
        if isinstance(values, int):
            return next((node for node in self.last_tree if node.val == values), None)
        new = self.names["TreeNode"]
        nodes: list[Any] = []
        for slot, value in enumerate(values):
            if value is not None:
                nodes.append(new(value))
                if slot:
                    setattr(nodes[(slot - 1) // 2], "left" if slot % 2 else "right", nodes[-1])
        self.last_tree = nodes or self.last_tree
        return nodes[0] if nodes else None

    def linked_list(self, values: list[int]) -> Any:
        nodes = list(map(self.names["ListNode"], values))
        for node, following in zip(nodes, nodes[1:]):
            node.next = following
        return nodes[0] if nodes else None

    def nested(self, value: Any) -> Any:
        if isinstance(value, int):
            return self.names["NestedInteger"](value)
        nested = self.names["NestedInteger"]()
        for item in value:
            nested.add(self.nested(item))
        return nested


def level_order(root: Any) -> list[Any] | Foreign:
    links = [root]
    for node in links:
        if node is not None:
            links += (node.left, node.right)
            if len(links) > 2 * MOST_NODES:
                return Foreign("a tree with a cycle, or over 2 million nodes")
    while links and links[-1] is None:
        links.pop()
    return [None if node is None else node.val for node in links]


def list_values(node: Any) -> list[Any] | Foreign:
    values: list[Any] = []
    landmark = None
    while node is not None:
        if node is landmark:
            return Foreign("a linked list with a cycle")
        # Brent's method: the landmark moves up at each power of two.
        if len(values) & (len(values) - 1) == 0:
            landmark = node
        values.append(node.val)
        node = node.next
    return values


def flatten(value: Any) -> Any:
    """The plain form of a node of anyone's making; a description of anything else."""
    try:
        if hasattr(value, "left"):
            return level_order(value)
        if hasattr(value, "next"):
            return list_values(value)
        if hasattr(value, "isInteger"):
            return value.getInteger() if value.isInteger() else value.getList()
    except AttributeError as error:
        return Foreign(f"a node that links to something else: {error}")
    return Foreign(f"{type(value).__name__} {value!r:.200}")
