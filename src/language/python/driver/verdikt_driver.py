"""The worker's side of the protocol, for Python solutions."""

from __future__ import annotations

import gc
import os
import struct
from time import perf_counter_ns
from types import CodeType
from typing import Any, NamedTuple, NoReturn

from verdikt_nodes import WATCH, Maker, describe_node_types
from verdikt_prelude import supplied_names
from verdikt_source import Source, flush_prints, on_deep_stack
from verdikt_wire import HEAD, LIST, MAX_ANSWER_BYTES, Reader, TooLarge, encode, parts_of

REQUEST_FD, REPLY_FD, MARKER_FD = 3, 4, 5
READY, CALLING, SLOW, ANSWER, RAISED, OUT_OF_MEMORY, TOO_LARGE = range(7)
REJECTED = 8
MARKER = b"\xff\xc0verdikt\x00\xc1\xfe"
SLOW_CALL_NS = 1_000_000
# Calls, repeats, and flags.
REQUEST_HEADER = struct.Struct("<IIB")
ANNOUNCE, RELOAD = 1, 2
UNMEASURED = -1
# The shapes of results that nothing can change later.
IMMUTABLE = frozenset("idbscv")


class Function(NamedTuple):
    name: str
    params: list[str]
    returns: str


def send(kind: int, body: bytes = b"") -> None:
    unsent = memoryview(struct.pack("<IB", len(body) + 1, kind) + body)
    while unsent:
        unsent = unsent[os.write(REPLY_FD, unsent) :]


def give_up(kind: int, reason: str = "") -> NoReturn:
    flush_prints()
    send(kind, reason.encode(errors="replace"))
    os._exit(1)


def reject(reason: str) -> NoReturn:
    """For an adapter: ends the call with a wrong answer."""
    give_up(REJECTED, reason)


class Caller:
    """Calls a function, or a method of a new object. The harness has checked that it exists."""

    def __init__(self, names: dict[str, Any], owner: str, manner: str, words: list[str]) -> None:
        rows = [words[start : start + 4] for start in range(0, len(words), 4)]
        functions = [(known_as, Function(name, parts_of(params), ty)) for known_as, name, params, ty in rows]
        self.first = functions[0][1]
        self.methods = dict(functions[1:])
        self.owner: Any = names[owner] if owner else None
        self.names = names
        self.manner = manner
        self.maker = Maker(names)

    def build(self, function: Function, values: list[Any]) -> list[Any]:
        return list(map(self.maker.make, function.params, values))

    def prepare(self, values: list[Any]) -> Any:
        return self.build(self.first, values)

    def run(self, copies: list[Any]) -> tuple[int, list[Any]]:
        """Makes the call on each copy, and returns the time that they took and their results."""
        owner, name = self.owner, self.first.name
        function = None if owner else self.names[name]
        results = []
        start = perf_counter_ns()
        for arguments in copies:
            results.append((function or getattr(owner(), name))(*arguments))
        return perf_counter_ns() - start, results

    def answer(self, arguments: Any, result: Any) -> bytes:
        returned, in_place = encode(result, self.first.returns), int(self.manner)
        if in_place < 0:
            return bytes(returned)
        return HEAD.pack(LIST, 2) + returned + encode(arguments[in_place], self.first.params[in_place])


class ClassCaller(Caller):
    """Makes an object, and calls a list of its methods."""

    def prepare(self, values: list[Any]) -> Any:
        operations, arguments = values
        methods = map(self.methods.__getitem__, operations[1:])
        steps = [(m.name, self.build(m, given), m.returns) for m, given in zip(methods, arguments[1:])]
        return self.build(self.first, arguments[0]), steps

    def run(self, copies: list[Any]) -> tuple[int, list[Any]]:
        runs = []
        start = perf_counter_ns()
        for first_arguments, steps in copies:
            target, results = self.owner(*first_arguments), []
            for name, arguments, returns in steps:
                result = getattr(target, name)(*arguments)
                if returns not in IMMUTABLE:
                    # A later operation may change it, so it is written now, off the clock.
                    paused = perf_counter_ns()
                    result = encode(result, returns)
                    start += perf_counter_ns() - paused
                results.append(result)
            runs.append((target, results))
        return perf_counter_ns() - start, runs

    def answer(self, arguments: Any, result: Any) -> bytes:
        steps, results = arguments[1], result[1]
        parts: list[bytes | bytearray] = [HEAD.pack(LIST, len(steps) + 1), encode(None, "v")]
        for (_, _, returns), value in zip(steps, results):
            parts.append(encode(value, returns) if returns in IMMUTABLE else value)
        return b"".join(parts)


def answer_call(caller: Caller, reader: Reader, repeats: int, announce: bool) -> bool:
    """Says whether the call was slow."""
    start, copies = reader.position, []
    # The collector would walk a large argument again and again as it grows.
    was_collecting = gc.isenabled()
    gc.disable()
    for _ in range(repeats):
        reader.position = start
        copies.append(caller.prepare(reader.value()))
    if was_collecting:
        gc.enable()
    if announce:
        send(CALLING)
    time, results = caller.run(copies)
    if announce or time >= SLOW_CALL_NS:
        send(SLOW)
    parts = [struct.pack("<Qq", time, UNMEASURED)]
    for answer in map(caller.answer, copies, results):
        if len(parts) == 1 or answer != parts[-1]:
            parts.append(answer)
    if sum(map(len, parts)) > MAX_ANSWER_BYTES:
        raise TooLarge
    # Freed first, so that the worker is idle once it has answered.
    del copies, results
    WATCH.nodes.clear()
    flush_prints()
    os.write(MARKER_FD, MARKER)
    send(ANSWER, b"".join(parts))
    return time >= SLOW_CALL_NS


def run_with_adapter(code: CodeType, names: dict[str, Any], adapter: Source) -> dict[str, Any]:
    """Runs the adapter and then the solution, and gives each the other's names. Returns the adapter's."""
    given = {**names, "__name__": "adapter", "reject": reject}
    both = given.copy()
    exec(adapter.compile(), both)
    own = {name: value for name, value in both.items() if given.get(name, given) is not value}
    names.update((name, value) for name, value in own.items() if name[0] != "_")
    exec(code, names)
    both.update({**names, **own, "reject": reject})
    return both


def answer_requests(source: Source, plan: list[str]) -> None:
    adapter_kept, adapter_shown, owner, any_node, node_types, manner, *words = plan
    describe_node_types(node_types, any_node)
    adapter = source.with_adapter(adapter_kept, adapter_shown) if adapter_kept else None
    supplied, code = supplied_names(source.text + (adapter.text if adapter else "")), source.compile()

    def load() -> Caller:
        source.forget_own_modules()
        names = vars(source.new_module("solution"))
        names.update(supplied)
        if adapter:
            names = run_with_adapter(code, names, adapter)
        else:
            exec(code, names)
        # What is loaded by now is never walked on a call's time. PyPy has no way to say so.
        if hasattr(gc, "freeze"):
            gc.freeze()
        return (ClassCaller if manner == "class" else Caller)(names, owner, manner, words)

    caller = None
    with open(REQUEST_FD, "rb") as requests:
        send(READY)
        while len(length := requests.read(4)) == 4:
            request = requests.read(int.from_bytes(length, "little"))
            calls, repeats, flags = REQUEST_HEADER.unpack_from(request)
            if caller is None or flags & RELOAD:
                caller = load()
            reader = Reader(request, REQUEST_HEADER.size)
            for _ in range(calls):
                if answer_call(caller, reader, repeats, bool(flags & ANNOUNCE)):
                    break


def serve(source: Source, plan: list[str]) -> None:
    """Serves calls until the harness closes the pipe."""

    def guarded() -> None:
        try:
            answer_requests(source, plan)
        except TooLarge:
            give_up(TOO_LARGE)
        except MemoryError:
            give_up(OUT_OF_MEMORY)
        except BaseException as error:
            give_up(RAISED, source.tell(error))
        os._exit(0)

    on_deep_stack(guarded)
