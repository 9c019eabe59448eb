"""Values on the wire, and the shapes that stand for the types of `problem.json`."""

from __future__ import annotations

import struct
from collections import deque
from typing import Any

from verdikt_nodes import NODE_TYPES, Foreign, Graph, flatten, row_of

NULL, FALSE, TRUE, INT, FLOAT, TEXT, LIST, FOREIGN, GRAPH = range(9)
MAX_ANSWER_BYTES = 128 << 20
MAX_DEPTH = 250
# A shorter list is quicker to take one number at a time.
MIN_BULK = 16
HEAD = struct.Struct("<BI")
NUMBERS = {INT: struct.Struct("<Bq"), FLOAT: struct.Struct("<Bd")}
NUMBER_BYTES = 9


class TooLarge(Exception):
    pass


class TooDeep(Exception):
    pass


def parts_of(shape: str) -> list[str]:
    """The shapes in a tuple's."""
    parts, start = [], 1
    for end, letter in enumerate(shape[1:-1], 2):
        if letter != "[":
            parts.append(shape[start:end])
            start = end
    return parts


class Reader:
    """The harness has checked the types, so this does not."""

    def __init__(self, data: bytes, position: int) -> None:
        self.data = data
        self.position = position

    def value(self) -> Any:
        data, start = self.data, self.position
        tag = data[start]
        if tag in NUMBERS:
            self.position += NUMBER_BYTES
            return NUMBERS[tag].unpack_from(data, start)[1]
        if tag <= TRUE:
            self.position += 1
            return (None, False, True)[tag]
        if tag == GRAPH:
            row, marks = data[start + 1 : start + 3]
            self.position += 3
            return Graph(row, [self.value() for _ in NODE_TYPES[row].fields], marks)
        length = HEAD.unpack_from(data, start)[1]
        self.position = start = start + HEAD.size
        if tag == TEXT:
            self.position += length
            return data[start : self.position].decode()
        if length >= MIN_BULK and data[start] in NUMBERS:
            end = start + NUMBER_BYTES * length
            if data[start:end:NUMBER_BYTES].count(data[start]) == length:
                self.position = end
                words = bytearray(memoryview(data)[start:end])
                del words[::NUMBER_BYTES]
                view = memoryview(words)
                return (view.cast("q") if data[start] == INT else view.cast("d")).tolist()
        return [self.value() for _ in range(length)]


def encode(value: Any, shape: str) -> bytearray:
    """An answer as it is, whatever the shape asks for. Nothing is judged where nothing is asked for."""
    out = bytearray()
    try:
        put(out, None if shape == "v" else value, shape, 0)
    except TooDeep:
        return encode(Foreign("a list that holds itself, or nests too deep"), shape)
    return out


def put(out: bytearray, value: Any, shape: str, depth: int) -> None:
    if value is None:
        out += bytes([NULL]) if row_of(shape) is None else HEAD.pack(LIST, 0)
    elif isinstance(value, bool):
        out.append(TRUE if value else FALSE)
    elif isinstance(value, float) or (isinstance(value, int) and shape == "d" and value.bit_length() < 1024):
        out += NUMBERS[FLOAT].pack(FLOAT, value)
    elif isinstance(value, int):
        if -(1 << 63) <= value < 1 << 63:
            out += NUMBERS[INT].pack(INT, value)
        else:
            bits = value.bit_length()
            put_text(out, FOREIGN, str(value) if bits < 600 else f"an integer of {bits} bits")
    elif isinstance(value, str):
        put_text(out, TEXT, value)
    elif isinstance(value, (list, tuple, deque)):
        put_list(out, value, shape, depth)
    elif isinstance(value, Foreign):
        put_text(out, FOREIGN, value.description)
    elif isinstance(value, Graph):
        out += bytes([GRAPH, value.row, value.marks])
        for column in value.columns:
            put_list(out, column, "[i", depth + 1)
    else:
        put(out, flatten(value, shape), shape, depth)


def put_text(out: bytearray, tag: int, text: str) -> None:
    data = text.encode(errors="surrogatepass")
    if len(out) + len(data) > MAX_ANSWER_BYTES:
        raise TooLarge
    out += HEAD.pack(tag, len(data))
    out += data


def put_list(out: bytearray, items: Any, shape: str, depth: int) -> None:
    if depth >= MAX_DEPTH:
        raise TooDeep
    if len(out) + len(items) > MAX_ANSWER_BYTES:
        raise TooLarge
    out += HEAD.pack(LIST, len(items))
    parts = parts_of(shape) if shape[0] == "(" else []
    if len(parts) == len(items):
        for item, part in zip(items, parts):
            put(out, item, part, depth + 1)
        return
    element = shape[1:] if shape[0] == "[" else "N" if shape == "N" else "i"
    if len(items) < MIN_BULK or not put_numbers(out, items, element):
        for item in items:
            put(out, item, element, depth + 1)


def put_numbers(out: bytearray, items: Any, element: str) -> bool:
    """Writes a list of plain numbers without a step of Python for each, if it is one."""
    tag, code, kinds = (FLOAT, "d", {int, float}) if element == "d" else (INT, "q", {int})
    if not kinds.issuperset(map(type, items)):
        return False
    if len(out) + NUMBER_BYTES * len(items) > MAX_ANSWER_BYTES:
        raise TooLarge
    try:
        words = struct.pack(f"<{len(items)}{code}", *items)
    except (struct.error, OverflowError):
        return False
    tagged = bytearray([tag]) * (NUMBER_BYTES * len(items))
    for byte in range(8):
        tagged[byte + 1 :: NUMBER_BYTES] = words[byte::8]
    out += tagged
    return True
