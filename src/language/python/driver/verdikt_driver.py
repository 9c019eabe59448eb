"""The Python *driver*: receives inputs from verdikt, calls a solution, and sends back the answers.

verdikt_start.py calls `serve`. The driver then reads *requests* from one pipe, and writes *frames*
(messages) to another. A request holds the arguments of one or more calls, and says how often to repeat
each call. src/worker/protocol/ specifies both formats.

A problem asks either for one function (`FunctionCaller`) or for a class (`ClassCaller`). In both cases
the arguments are built before the clock starts, and the time for encoding the answer is not counted.
"""

from __future__ import annotations

import gc
import os
import struct
from time import perf_counter_ns
from types import CodeType
from typing import Any, NamedTuple, NoReturn

from verdikt_nodes import WATCHED_NODES, ArgumentBuilder, register_node_types
from verdikt_prelude import supplied_names
from verdikt_protocol import (
    ANSWER,
    CALLING,
    LENGTH_BYTES,
    MARKER,
    MARKER_FD,
    OUT_OF_MEMORY,
    RAISED,
    READY,
    REJECTED,
    REQUEST_FD,
    SLOW,
    TOO_LARGE,
    send,
)
from verdikt_source import Source, flush_output, run_on_large_stack
from verdikt_wire import MAX_ANSWER_BYTES, AnswerTooLarge, WireReader, encode, list_header, tuple_parts

# A request is its length, a header, and the arguments. The header has the number of calls, the number
# of repeats, and flags.
REQUEST_HEADER = struct.Struct("<IIB")
# This flag asks for the frame CALLING just before the call starts.
ANNOUNCE_FLAG = 1
# This flag asks the driver to load the solution again, which resets its global state.
RELOAD_FLAG = 2

# After a call that takes this long, the driver drops the rest of the request.
SLOW_CALL_NS = 1_000_000
UNKNOWN_MEMORY = -1
# A later call cannot change a result that has one of these type codes. See verdikt_wire.py for the codes.
IMMUTABLE_TYPE_CODES = frozenset("idbscv")
WORDS_PER_FUNCTION = 4


class Function(NamedTuple):
    """A function that the problem asks for. Its types are type codes."""

    name_in_problem: str
    name_in_source: str
    param_types: list[str]
    return_type: str


def parse_functions(words: list[str]) -> list[Function]:
    """Parses the end of the driver's command line, which has four words for each function."""
    functions = []
    for start in range(0, len(words), WORDS_PER_FUNCTION):
        name_in_problem, name_in_source, params, returns = words[start : start + WORDS_PER_FUNCTION]
        functions.append(Function(name_in_problem, name_in_source, tuple_parts(params), returns))
    return functions


def send_and_exit(kind: int, reason: str = "") -> NoReturn:
    """Sends a last frame, which says why the call has no answer, and exits."""
    flush_output()
    send(kind, reason.encode(errors="replace"))
    os._exit(1)


def reject(reason: str) -> NoReturn:
    """Ends the call with the verdict "wrong answer". A problem's adapter may call this."""
    send_and_exit(REJECTED, reason)


class FunctionCaller:
    """Calls a function, or a method of a new object. verdikt has checked that the function exists."""

    def __init__(self, names: dict[str, Any], class_name: str, function: Function, in_place: int) -> None:
        self.names = names
        self.solution_class: Any = names[class_name] if class_name else None
        self.function = function
        # This is the index of the argument that the function changes to give its answer, or -1.
        self.in_place_index = in_place
        self.builder = ArgumentBuilder(names)

    def prepare(self, values: list[Any]) -> Any:
        """Returns one copy of the arguments."""
        return self.builder.build_all(self.function.param_types, values)

    def run(self, copies: list[Any]) -> tuple[int, list[Any]]:
        """Calls the function with each copy. Returns the total time in nanoseconds, and the results."""
        solution_class = self.solution_class
        name = self.function.name_in_source
        results = []
        if solution_class is None:
            function = self.names[name]
            start = perf_counter_ns()
            for arguments in copies:
                results.append(function(*arguments))
        else:
            start = perf_counter_ns()
            for arguments in copies:
                results.append(getattr(solution_class(), name)(*arguments))
        return perf_counter_ns() - start, results

    def encode_answer(self, arguments: Any, result: Any) -> bytes:
        returned = encode(result, self.function.return_type)
        index = self.in_place_index
        if index < 0:
            return bytes(returned)
        return list_header(2) + returned + encode(arguments[index], self.function.param_types[index])


class ClassCaller:
    """Creates an object of the solution's class, and calls a sequence of its methods."""

    def __init__(self, names: dict[str, Any], class_name: str, functions: list[Function]) -> None:
        self.solution_class: Any = names[class_name]
        self.constructor = functions[0]
        self.methods = {method.name_in_problem: method for method in functions[1:]}
        self.builder = ArgumentBuilder(names)

    def prepare(self, values: list[Any]) -> Any:
        """Returns one copy of the input: the constructor's arguments, and the list of method calls."""
        operation_names, operation_values = values
        method_calls = []
        for name, method_values in zip(operation_names[1:], operation_values[1:]):
            method = self.methods[name]
            arguments = self.builder.build_all(method.param_types, method_values)
            method_calls.append((method.name_in_source, arguments, method.return_type))
        constructor_arguments = self.builder.build_all(self.constructor.param_types, operation_values[0])
        return constructor_arguments, method_calls

    def run(self, copies: list[Any]) -> tuple[int, list[Any]]:
        """Runs each copy. Returns the total time in nanoseconds, and each copy's object and results."""
        runs = []
        start = perf_counter_ns()
        for constructor_arguments, method_calls in copies:
            instance = self.solution_class(*constructor_arguments)
            results = []
            for name, arguments, return_type in method_calls:
                result = getattr(instance, name)(*arguments)
                if return_type not in IMMUTABLE_TYPE_CODES:
                    # A later call may change this result, so it is encoded now, with the clock paused.
                    pause_start = perf_counter_ns()
                    result = encode(result, return_type)
                    start += perf_counter_ns() - pause_start
                results.append(result)
            # The object is kept, so that the time to free it is not counted.
            runs.append((instance, results))
        return perf_counter_ns() - start, runs

    def encode_answer(self, copy: Any, run: Any) -> bytes:
        """Encodes the list of results. The first result is the constructor's, which is null."""
        _, method_calls = copy
        _, results = run
        parts: list[bytes | bytearray] = [list_header(len(method_calls) + 1), encode(None, "v")]
        for (_, _, return_type), result in zip(method_calls, results):
            if return_type in IMMUTABLE_TYPE_CODES:
                parts.append(encode(result, return_type))
            else:
                parts.append(result)  # `run` has encoded this result already.
        return b"".join(parts)


def read_copies(caller: FunctionCaller | ClassCaller, reader: WireReader, count: int) -> list[Any]:
    """Reads the next call's arguments `count` times, because the solution may change them."""
    start = reader.offset
    copies = []
    # The garbage collector would scan a large argument again and again while it grows.
    was_collecting = gc.isenabled()
    gc.disable()
    for _ in range(count):
        reader.offset = start
        copies.append(caller.prepare(reader.read_value()))
    if was_collecting:
        gc.enable()
    return copies


def answer_call(caller: FunctionCaller | ClassCaller, reader: WireReader, repeats: int, flags: int) -> int:
    """Makes the next call of a request and sends its answer. Returns the call's time in nanoseconds."""
    announce_start = flags & ANNOUNCE_FLAG != 0
    copies = read_copies(caller, reader, repeats)
    if announce_start:
        send(CALLING)
    time, results = caller.run(copies)
    if announce_start or time >= SLOW_CALL_NS:
        send(SLOW)

    # A repeat's answer is sent only if it differs from the previous answer.
    answers: list[bytes] = []
    for answer in map(caller.encode_answer, copies, results):
        if not answers or answer != answers[-1]:
            answers.append(answer)
    parts = [struct.pack("<Qq", time, UNKNOWN_MEMORY), *answers]
    if sum(map(len, parts)) > MAX_ANSWER_BYTES:
        raise AnswerTooLarge

    # These are freed before the answer is sent, so that the process is idle once it has answered.
    del copies, results
    WATCHED_NODES.by_id.clear()
    flush_output()
    os.write(MARKER_FD, MARKER)
    send(ANSWER, b"".join(parts))
    return time


def run_with_adapter(code: CodeType, solution_names: dict[str, Any], adapter: Source) -> dict[str, Any]:
    """Runs the adapter and then the solution's `code`, and returns the adapter's global names.

    An *adapter* is the problem's own code around the solution. The solution can use the adapter's public
    names, and the adapter's functions can use all of the solution's names.
    """
    initial_names = {**solution_names, "__name__": "adapter", "reject": reject}
    adapter_names = initial_names.copy()
    exec(adapter.compile(), adapter_names)

    defined_by_adapter = {}
    for name, value in adapter_names.items():
        if name not in initial_names or initial_names[name] is not value:
            defined_by_adapter[name] = value
            if not name.startswith("_"):
                solution_names[name] = value
    exec(code, solution_names)

    # If both files define a name, the adapter keeps its own definition.
    adapter_names.update({**solution_names, **defined_by_adapter, "reject": reject})
    return adapter_names


def answer_requests(source: Source, arguments: list[str]) -> None:
    """Runs the driver's main loop. `arguments` are the rest of the command line:

    1. the two paths of the adapter (see `Source`), which are empty if the problem has no adapter;
    2. the name of the solution's class, which is empty for a plain function;
    3. the node type that the solution calls `Node`, and the descriptions of all node types;
    4. the word `class` for a class, and otherwise the index of the in-place argument or -1;
    5. the functions, as `parse_functions` reads them.
    """
    adapter_copy, adapter_shown, class_name, type_called_node, node_types, mode, *function_words = arguments
    register_node_types(node_types, type_called_node)
    functions = parse_functions(function_words)
    adapter = None
    all_text = source.text
    if adapter_copy:
        adapter = source.open_adapter(adapter_copy, adapter_shown)
        all_text += adapter.text
    supplied = supplied_names(all_text)
    code = source.compile()

    def load_solution() -> FunctionCaller | ClassCaller:
        source.unload_user_modules()
        names = vars(source.new_module("solution"))
        names.update(supplied)
        if adapter:
            names = run_with_adapter(code, names, adapter)
        else:
            exec(code, names)
        # This stops the garbage collector from scanning the loaded objects during a call. PyPy lacks it.
        if hasattr(gc, "freeze"):
            gc.freeze()
        if mode == "class":
            return ClassCaller(names, class_name, functions)
        return FunctionCaller(names, class_name, functions[0], in_place=int(mode))

    caller = None
    with open(REQUEST_FD, "rb") as requests:
        send(READY)
        while True:
            length = requests.read(LENGTH_BYTES)
            if len(length) < LENGTH_BYTES:
                return
            request = requests.read(int.from_bytes(length, "little"))
            call_count, repeats, flags = REQUEST_HEADER.unpack_from(request)
            if caller is None or flags & RELOAD_FLAG:
                caller = load_solution()
            reader = WireReader(request, REQUEST_HEADER.size)
            for _ in range(call_count):
                time = answer_call(caller, reader, repeats, flags)
                if time >= SLOW_CALL_NS:
                    break


def serve(source: Source, arguments: list[str]) -> None:
    """Answers requests until verdikt closes the pipe, or until the solution raises an exception."""

    def answer_and_report_errors() -> None:
        try:
            answer_requests(source, arguments)
        except AnswerTooLarge:
            send_and_exit(TOO_LARGE)
        except MemoryError:
            send_and_exit(OUT_OF_MEMORY)
        except BaseException as error:
            send_and_exit(RAISED, source.record_crash(error))
        os._exit(0)

    run_on_large_stack(answer_and_report_errors)
