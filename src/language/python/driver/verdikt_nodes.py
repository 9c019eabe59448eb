"""Converts between a solution's nodes, such as trees and linked lists, and the form in which they are sent.

Every structure of nodes is sent as a `Graph`. Its nodes are numbered from 0, and node 0 is the root.
For each field, the graph has one list, or *column*, with an item for each node. A link is the number of
its target, or -1 for None. For example, the linked list 5 -> 8 has the columns [5, 8] and [1, -1].

A solution may define `TreeNode` and the other classes itself, so a node is recognised by its fields.
This module also handles LeetCode's `NestedInteger`. verdikt_wire.py explains *type codes*.
"""

from __future__ import annotations

from typing import Any, NamedTuple

NO_NODE = -1

# These are the kinds of field. In the description of a node type, each is a prefix of the field's name.
VALUE = ""
LINK = "*"
LINK_LIST = "+"

# These are the flags of a graph.
# A later argument is one of this graph's nodes, and is sent as that node's number.
KEEP_NODES = 1
# The answer must not contain any node of this argument.
EXPECT_COPY = 2
# The answer must be a node of this argument.
EXPECT_ORIGINAL = 4
# The root of this answer is a node of the input.
HAS_INPUT_ROOT = 8
# At least one node of this answer is a node of the input.
HAS_INPUT_NODE = 16


class NodeType(NamedTuple):
    name: str
    # This is the name that the solution uses: either `name`, or "Node".
    class_name: str
    # Each field is a kind and a name. The first field is `val`.
    fields: list[tuple[str, str]]

    def define_class(self) -> type:
        """Returns a class for solutions that do not define their own.

        The class is generated from source text, as a dataclass is. That makes its constructor fast,
        which matters because solutions create nodes while they are timed.
        """
        params = []
        assignments = []
        for kind, name in self.fields:
            params.append(f"{name}=0" if kind == VALUE else f"{name}=None")
            if kind == LINK_LIST:
                assignments.append(f"  self.{name} = {name} if {name} is not None else []")
            else:
                assignments.append(f"  self.{name} = {name}")
        lines = [
            f"class {self.name}:",
            f" def __init__(self, {', '.join(params)}):",
            *assignments,
            f" def __repr__(self): return f'{self.name}({{self.val!r}})'",
        ]
        names: dict[str, type] = {}
        exec("\n".join(lines), names)
        return names[self.name]

    def create_nodes(self, node_class: Any, values: list[Any]) -> list[Any]:
        """Returns a node without links for each value."""
        try:
            return list(map(node_class, values))
        except TypeError:
            # The solution's own class has a constructor that requires the other fields too.
            other_fields = [None] * (len(self.fields) - 1)
            return [node_class(value, *other_fields) for value in values]

    def matches(self, value: Any) -> bool:
        """Returns whether `value` has every link field of this type."""
        return all(hasattr(value, name) for kind, name in self.fields if kind != VALUE)


# A node type's code is one digit, which is its index in this list.
NODE_TYPES: list[NodeType] = []


def register_node_types(descriptions: str, type_called_node: str) -> None:
    """Fills `NODE_TYPES` from a text such as `ListNode val *next;TreeNode val *left *right;`."""
    for description in descriptions.split(";"):
        if not description:
            continue
        name, *words = description.split()
        fields = []
        for word in words:
            if word[0] in (LINK, LINK_LIST):
                fields.append((word[0], word[1:]))
            else:
                fields.append((VALUE, word))
        class_name = "Node" if name == type_called_node else name
        NODE_TYPES.append(NodeType(name, class_name, fields))


def node_type_index(type_code: str) -> int | None:
    """Returns an index in `NODE_TYPES`, or None if this is not the code of a node type."""
    index = ord(type_code[0]) - ord("0")
    return index if 0 <= index < len(NODE_TYPES) else None


class Graph:
    """A structure of nodes, in the form in which it is sent."""

    def __init__(self, type_index: int, columns: list[list[Any]], flags: int) -> None:
        self.type_index = type_index
        self.columns = columns
        self.flags = flags


class WatchedNodes:
    """The nodes of the current call's arguments that the driver must look for in the answer."""

    def __init__(self) -> None:
        self.flags = 0
        # Holding each node keeps it alive, so that no new node can get its id.
        self.by_id: dict[int, Any] = {}

    def watch(self, nodes: list[Any], graph_flags: int) -> None:
        """Stores an argument's nodes, if the flags of its graph ask for that."""
        self.flags = graph_flags & (EXPECT_COPY | EXPECT_ORIGINAL)
        if self.flags:
            self.by_id.update((id(node), node) for node in nodes)

    def answer_flags(self, answer_nodes: list[Any]) -> int:
        """Returns the flags for a graph in an answer. The first of `answer_nodes` is the root."""
        flags = self.flags
        if id(answer_nodes[0]) in self.by_id:
            flags |= HAS_INPUT_ROOT
        if self.by_id and any(id(node) in self.by_id for node in answer_nodes):
            flags |= HAS_INPUT_NODE
        return flags


WATCHED_NODES = WatchedNodes()


class NestedInteger:
    """LeetCode's class for an integer, or a list whose items are again integers or lists."""

    def __init__(self, value: int | None = None) -> None:
        self._integer = value
        self._list: list[NestedInteger] = []

    def isInteger(self) -> bool:
        return self._integer is not None

    def getInteger(self) -> int | None:
        return self._integer

    def setInteger(self, value: int) -> None:
        self._integer = value
        self._list = []

    def add(self, elem: NestedInteger) -> None:
        self._integer = None
        self._list.append(elem)

    def getList(self) -> list[NestedInteger]:
        return self._list

    def __repr__(self) -> str:
        return repr(self._integer if self.isInteger() else self._list)


class Foreign:
    """The description of an answer that has no JSON form, such as a set."""

    def __init__(self, description: str) -> None:
        self.description = description


class ArgumentBuilder:
    """Turns decoded values into arguments, with the node classes among the solution's global `names`."""

    def __init__(self, names: dict[str, Any]) -> None:
        self.names = names
        # These are the nodes of the last graph that had the flag KEEP_NODES.
        self.kept_nodes: list[Any] = []

    def build_all(self, type_codes: list[str], values: list[Any]) -> list[Any]:
        return list(map(self.build, type_codes, values))

    def build(self, type_code: str, value: Any) -> Any:
        innermost_type = type_code[-1]
        if innermost_type != "N" and node_type_index(innermost_type) is None:
            return value  # Numbers, strings and lists of them need no conversion.
        if type_code[0] == "[":
            return [self.build(type_code[1:], item) for item in value]
        if type_code == "N":
            return self.build_nested_integer(value)
        if isinstance(value, Graph):
            return self.build_nodes(value)
        # This argument is one node of an earlier argument, and `value` is its number.
        return self.kept_nodes[value]

    def build_nodes(self, graph: Graph) -> Any:
        """Creates and links the nodes of a graph. Returns the root, or None if the graph is empty."""
        node_type = NODE_TYPES[graph.type_index]
        nodes = node_type.create_nodes(self.names[node_type.class_name], graph.columns[0])
        WATCHED_NODES.watch(nodes, graph.flags)
        # With this last item, `nodes[NO_NODE]` is None, and so is the root of an empty graph.
        nodes.append(None)
        for (kind, name), column in zip(node_type.fields[1:], graph.columns[1:]):
            for node, item in zip(nodes, column):
                if kind == LINK:
                    if item != NO_NODE:
                        setattr(node, name, nodes[item])
                elif kind == LINK_LIST:
                    setattr(node, name, [nodes[number] for number in item])
                else:
                    setattr(node, name, item)
        if graph.flags & KEEP_NODES:
            self.kept_nodes = nodes
        return nodes[0]

    def build_nested_integer(self, value: Any) -> Any:
        if isinstance(value, int):
            return self.names["NestedInteger"](value)
        nested = self.names["NestedInteger"]()
        for item in value:
            nested.add(self.build_nested_integer(item))
        return nested


def to_graph(root: Any, type_index: int) -> Graph:
    """Numbers the nodes that can be reached from `root`, breadth first, and collects their columns."""
    nodes = [root]
    numbers_by_id = {id(None): NO_NODE, id(root): 0}

    def number_of(target: Any) -> int:
        number = numbers_by_id.setdefault(id(target), len(nodes))
        if number == len(nodes):
            nodes.append(target)
        return number

    fields = NODE_TYPES[type_index].fields
    columns: list[list[Any]] = [[] for _ in fields]
    fields_with_columns = list(zip(fields, columns))
    # `number_of` appends to `nodes` during this loop, so the loop also visits each new target.
    for node in nodes:
        for (kind, name), column in fields_with_columns:
            item = getattr(node, name)
            if kind == LINK:
                item = NO_NODE if item is None else number_of(item)
            elif kind == LINK_LIST:
                item = list(map(number_of, item or ()))
            column.append(item)
    return Graph(type_index, columns, WATCHED_NODES.answer_flags(nodes))


def to_encodable(value: Any, type_code: str) -> Any:
    """Converts a node to a `Graph`, a `NestedInteger` to its content, and any other object to a `Foreign`."""
    try:
        # One class can match several node types, so the expected type is tried first.
        expected_index = node_type_index(type_code)
        if expected_index is not None and NODE_TYPES[expected_index].matches(value):
            return to_graph(value, expected_index)
        for index, node_type in enumerate(NODE_TYPES):
            if node_type.matches(value):
                return to_graph(value, index)
        if hasattr(value, "isInteger"):
            return value.getInteger() if value.isInteger() else value.getList()
    except AttributeError as error:
        return Foreign(f"a node that links to something that is not a node: {error}")
    return Foreign(f"{type(value).__name__} {value!r:.200}")
