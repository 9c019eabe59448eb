"""Runs a whole program many times, each time in a fork of one interpreter that has already started.

A *whole program* reads its input as text. Starting Python and importing modules can take twenty times
as long as such a program needs for a small input. So one process, the *parent*, does that work once:

    parent:  start, compile, import ── fork ── wait ── report ── fork ── wait ── report ...
    child:                              └─ run, exit              └─ run, exit

The parent is a *warm worker*. src/worker/protocol/mod.rs says what it receives and sends.

A child must behave like a new process. These invariants make sure of that:

- The parent never runs the user's code, so nothing passes from one run to the next.
- The parent never reads `sys.stdin` or writes `sys.stdout`, so a child finds their buffers empty.
- The parent imports only modules for which an early import changes nothing. See verdikt_imports.py.
- A child starts the program with the same function as a new process does, and at the same depth of
  the stack. It ends in the same way too. See verdikt_exit.py.
"""

from __future__ import annotations

import _thread
import gc
import io
import os
import sys
from time import perf_counter_ns

from verdikt_exit import QuickExit
from verdikt_imports import Imports
from verdikt_protocol import (
    CALLING,
    EXITED,
    LENGTH_BYTES,
    MARKER,
    MARKER_FD,
    READY,
    REPLY_FD,
    REQUEST_FD,
    RETIRING,
    UNSUPPORTED,
    send,
)
from verdikt_source import NOTICE_FD, STARTED_NOTICE, Source, needs_large_stack

# After its length, a request has the number of calls, the number of repeats and the flags. The parent
# needs none of them, because verdikt always asks for one run, and for the frame CALLING.
REQUEST_HEADER_BYTES = 9
# A list or a text starts with a tag of one byte, and then its length.
TAG_BYTES = 1
# One read of this size empties a pipe.
PIPE_BYTES = 1 << 16
NO_NOTICE = b"\0"
# This is the unit in which the system gives a process's peak memory.
PEAK_MEMORY_UNIT_BYTES = 1 if sys.platform == "darwin" else 1024


class ForkServer:
    """The parent. Creating it does all the work that the runs share."""

    def __init__(self, source: Source) -> None:
        if not can_fork_faithfully():
            send(UNSUPPORTED)
            os._exit(0)

        # Python warns about code such as `x is 1` when it compiles the code. A new process would print
        # those warnings in every run, so they are kept for the children to print.
        sys.stderr = compiler_warnings = io.StringIO()
        self.code = source.compile()
        self.compiler_warnings = compiler_warnings.getvalue()
        imports = Imports(source.text, source.home_folder)
        sys.stderr = sys.__stderr__

        # This must come before the modules are imported, because they may register exit handlers too.
        self.quick_exit = QuickExit(is_allowed=imports.are_all_known())
        imports.load_known_modules()
        if needs_large_stack():
            __import__("threading")

        # A child sends *notices* on this pipe. They are single bytes that say why it crashed.
        self.notice_reader, self.notice_writer = os.pipe()
        os.set_blocking(self.notice_reader, False)

    def fork_for_each_request(self) -> list[str]:
        """Answers requests. This returns only in a child, with the program's command-line arguments."""
        # A child shares the parent's memory until it writes to that memory. The garbage collector writes
        # to every object that it visits, so it is told to leave the parent's objects alone.
        if hasattr(gc, "freeze"):
            gc.freeze()
        send(READY)
        while True:
            arguments = read_request()
            send(CALLING)
            start_ns = perf_counter_ns()
            child_id = os.fork()
            if child_id == 0:
                self.set_up_child()
                return arguments
            self.wait_and_report(child_id, start_ns)

    def set_up_child(self) -> None:
        # The notice pipe takes the number of the request pipe, and so closes that pipe.
        os.dup2(self.notice_writer, NOTICE_FD)
        for descriptor in (REPLY_FD, MARKER_FD, self.notice_reader, self.notice_writer):
            os.close(descriptor)
        # The module `random` takes a new seed after a fork by itself, but NumPy does not.
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed()
        if self.compiler_warnings:
            sys.stderr.write(self.compiler_warnings)

    def wait_and_report(self, child_id: int, start_ns: int) -> None:
        _, status, usage = os.wait4(child_id, 0)
        wall_ns = perf_counter_ns() - start_ns
        cpu_ns = int((usage.ru_utime + usage.ru_stime) * 1e9)
        peak_bytes = usage.ru_maxrss * PEAK_MEMORY_UNIT_BYTES
        measurements = b"".join([number.to_bytes(8, "little") for number in (wall_ns, peak_bytes, cpu_ns)])

        os.write(MARKER_FD, MARKER)
        # verdikt kills a retiring worker with all its descendants.
        if has_children():
            send(RETIRING)
        send(EXITED, measurements + status.to_bytes(4, "little") + self.read_crash_notice(status))

    def read_crash_notice(self, status: int) -> bytes:
        """Empties the notice pipe, and returns the notice that says why the child failed."""
        try:
            notices = os.read(self.notice_reader, PIPE_BYTES).removeprefix(STARTED_NOTICE)
        except BlockingIOError:
            return NO_NOTICE
        if status == 0 or not notices:
            return NO_NOTICE
        return notices[:1]


def can_fork_faithfully() -> bool:
    """Returns whether a fork of this interpreter can stand for a new process."""
    # The process that verdikt starts leads its process group, and adopts the processes that a run leaves
    # behind. If that process is a wrapper around Python, we would not notice those processes.
    is_behind_wrapper = os.getpgrp() != os.getpid()
    # An installed package may start a thread when Python starts. A fork copies only the calling thread.
    has_other_threads = _thread._count() > 0
    # With the flag -E or -I, Python ignores PYTHONHASHSEED, and each new process has its own hash seed.
    needs_new_hash_seeds = bool(sys.flags.ignore_environment)
    return not (is_behind_wrapper or has_other_threads or needs_new_hash_seeds)


def has_children() -> bool:
    """Returns whether the run that has just ended left a process behind. We adopt such processes."""
    try:
        os.waitpid(-1, os.WNOHANG)
    except ChildProcessError:
        return False
    return True


def read_request() -> list[str]:
    """Waits for a request, and returns the program's command-line arguments."""
    request = io.BytesIO(read_exactly(to_length(read_exactly(LENGTH_BYTES))))
    request.read(REQUEST_HEADER_BYTES + TAG_BYTES)
    arguments = []
    for _ in range(to_length(request.read(LENGTH_BYTES))):
        request.read(TAG_BYTES)
        length = to_length(request.read(LENGTH_BYTES))
        arguments.append(os.fsdecode(request.read(length)))
    return arguments


def to_length(field: bytes) -> int:
    return int.from_bytes(field, "little")


def read_exactly(length: int) -> bytes:
    """Reads from the request pipe. Ends the process if verdikt has closed the pipe."""
    received = b""
    while len(received) < length:
        part = os.read(REQUEST_FD, length - len(received))
        if not part:
            os._exit(0)
        received += part
    return received
