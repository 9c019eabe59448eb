"""Decodes a solution's arguments from verdikt's binary format, and encodes its answers.

A value is a tag byte followed by a body. src/worker/protocol/wire/ specifies the format.

A *type code* is a short text that stands for a type of problem.json:

    i, d, b    integer, double, boolean        [i       a list of integers
    s, c       string, character               (i[s)    a tuple of an integer and a list of strings
    v          no value                        a digit  a node type, such as `TreeNode`
    N          `NestedInteger`

An answer is encoded as the type that it really has, so that verdikt can show a wrong answer as it is.
The type code only settles what the value leaves open, such as whether None is an empty tree.
"""

from __future__ import annotations

import struct
from collections import deque
from typing import Any

from verdikt_nodes import NODE_TYPES, Foreign, Graph, node_type_index, to_encodable

# These are the tags.
NULL = 0
FALSE = 1
TRUE = 2
INT = 3
FLOAT = 4
TEXT = 5
LIST = 6
FOREIGN = 7
GRAPH = 8

# A text or a list starts with its tag and its length.
TAG_AND_LENGTH = struct.Struct("<BI")
# A graph starts with its tag, the index of its node type, and its flags.
GRAPH_HEADER_BYTES = 3
NUMBER_FORMATS = {INT: struct.Struct("<Bq"), FLOAT: struct.Struct("<Bd")}
# A number is a tag and eight bytes.
NUMBER_BYTES = 9

MAX_ANSWER_BYTES = 128 << 20
MAX_DEPTH = 250
# Long lists of numbers are converted in bulk. A shorter list is quicker one number at a time.
MIN_BULK_LENGTH = 16
# An integer with this many bits may be too large for a float.
FLOAT_OVERFLOW_BITS = 1024
# An integer with this many bits is described by its size, and not by its digits.
LONG_INTEGER_BITS = 600


class AnswerTooLarge(Exception):
    pass


class AnswerTooDeep(Exception):
    pass


def tuple_parts(type_code: str) -> list[str]:
    """Splits the type code of a tuple. For example, `(i[s)` gives `i` and `[s`."""
    parts = []
    part = ""
    for character in type_code[1:-1]:
        part += character
        if character != "[":
            parts.append(part)
            part = ""
    return parts


class WireReader:
    """Reads the values in a request. verdikt has already checked their types."""

    def __init__(self, data: bytes, offset: int) -> None:
        self.data = data
        self.offset = offset

    def read_value(self) -> Any:
        data = self.data
        start = self.offset
        tag = data[start]
        if tag in NUMBER_FORMATS:
            self.offset += NUMBER_BYTES
            return NUMBER_FORMATS[tag].unpack_from(data, start)[1]
        if tag <= TRUE:
            self.offset += 1
            return None if tag == NULL else tag == TRUE
        if tag == GRAPH:
            _, type_index, flags = data[start : start + GRAPH_HEADER_BYTES]
            self.offset += GRAPH_HEADER_BYTES
            columns = [self.read_value() for _ in NODE_TYPES[type_index].fields]
            return Graph(type_index, columns, flags)

        _, length = TAG_AND_LENGTH.unpack_from(data, start)
        start += TAG_AND_LENGTH.size
        if tag == TEXT:
            self.offset = start + length
            return data[start : self.offset].decode()
        self.offset = start
        if length >= MIN_BULK_LENGTH and data[start] in NUMBER_FORMATS:
            numbers = self.read_numbers_in_bulk(length)
            if numbers is not None:
                return numbers
        return [self.read_value() for _ in range(length)]

    def read_numbers_in_bulk(self, count: int) -> list[Any] | None:
        """Reads `count` numbers without a Python loop. Returns None if their tags are not all the same."""
        start = self.offset
        end = start + NUMBER_BYTES * count
        tag = self.data[start]
        if self.data[start:end:NUMBER_BYTES].count(tag) != count:
            return None
        self.offset = end
        # Deleting the tags leaves a plain array of 64-bit numbers.
        untagged = bytearray(memoryview(self.data)[start:end])
        del untagged[::NUMBER_BYTES]
        if tag == INT:
            return memoryview(untagged).cast("q").tolist()
        return memoryview(untagged).cast("d").tolist()


def list_header(length: int) -> bytes:
    """Returns the bytes that come before the items of a list."""
    return TAG_AND_LENGTH.pack(LIST, length)


def encode(value: Any, type_code: str) -> bytearray:
    """Encodes an answer. If the problem expects no value, this encodes null, whatever was returned."""
    if type_code == "v":
        value = None
    out = bytearray()
    try:
        write_value(out, value, type_code, 0)
    except AnswerTooDeep:
        return encode(Foreign("a list that holds itself, or is nested too deeply"), type_code)
    return out


def write_value(out: bytearray, value: Any, type_code: str, depth: int) -> None:
    """Appends a value to `out`. `depth` is the number of lists around the value."""
    if value is None:
        if node_type_index(type_code) is None:
            out.append(NULL)
        else:
            out += list_header(0)  # An empty tree or linked list is sent as an empty list.
    elif isinstance(value, bool):
        out.append(TRUE if value else FALSE)
    elif isinstance(value, float):
        out += NUMBER_FORMATS[FLOAT].pack(FLOAT, value)
    elif isinstance(value, int):
        if type_code == "d" and value.bit_length() < FLOAT_OVERFLOW_BITS:
            out += NUMBER_FORMATS[FLOAT].pack(FLOAT, value)
        elif -(1 << 63) <= value < 1 << 63:
            out += NUMBER_FORMATS[INT].pack(INT, value)
        elif value.bit_length() < LONG_INTEGER_BITS:
            write_text(out, FOREIGN, str(value))
        else:
            write_text(out, FOREIGN, f"an integer of {value.bit_length()} bits")
    elif isinstance(value, str):
        write_text(out, TEXT, value)
    elif isinstance(value, (list, tuple, deque)):
        write_list(out, value, type_code, depth)
    elif isinstance(value, Foreign):
        write_text(out, FOREIGN, value.description)
    elif isinstance(value, Graph):
        out += bytes([GRAPH, value.type_index, value.flags])
        for column in value.columns:
            write_list(out, column, "[i", depth + 1)
    else:
        write_value(out, to_encodable(value, type_code), type_code, depth)


def write_text(out: bytearray, tag: int, text: str) -> None:
    data = text.encode(errors="surrogatepass")
    if len(out) + len(data) > MAX_ANSWER_BYTES:
        raise AnswerTooLarge
    out += TAG_AND_LENGTH.pack(tag, len(data))
    out += data


def write_list(out: bytearray, items: Any, type_code: str, depth: int) -> None:
    if depth >= MAX_DEPTH:
        raise AnswerTooDeep
    if len(out) + len(items) > MAX_ANSWER_BYTES:
        raise AnswerTooLarge
    out += TAG_AND_LENGTH.pack(LIST, len(items))

    if type_code[0] == "(":
        part_types = tuple_parts(type_code)
        if len(part_types) == len(items):
            for item, part_type in zip(items, part_types):
                write_value(out, item, part_type, depth + 1)
            return

    if type_code[0] == "[":
        item_type = type_code[1:]
    elif type_code == "N":
        item_type = "N"
    else:
        item_type = "i"  # The problem does not expect this list, and "i" leaves each item as it is.
    if len(items) >= MIN_BULK_LENGTH and try_write_numbers_in_bulk(out, items, item_type):
        return
    for item in items:
        write_value(out, item, item_type, depth + 1)


def try_write_numbers_in_bulk(out: bytearray, items: Any, item_type: str) -> bool:
    """Writes the items without a Python loop over them. Returns False unless they are all plain numbers."""
    if item_type == "d":
        tag = FLOAT
        struct_code = "d"
        allowed_types: set[type] = {int, float}
    else:
        tag = INT
        struct_code = "q"
        allowed_types = {int}
    if not allowed_types.issuperset(map(type, items)):
        return False
    if len(out) + NUMBER_BYTES * len(items) > MAX_ANSWER_BYTES:
        raise AnswerTooLarge
    try:
        untagged = struct.pack(f"<{len(items)}{struct_code}", *items)
    except (struct.error, OverflowError):
        return False
    # The buffer starts full of tags. Each step copies one of the eight bytes of every number into it.
    tagged = bytearray([tag]) * (NUMBER_BYTES * len(items))
    for byte_index in range(8):
        tagged[byte_index + 1 :: NUMBER_BYTES] = untagged[byte_index::8]
    out += tagged
    return True
