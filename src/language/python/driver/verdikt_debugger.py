"""Starts pdb, Python's debugger, when a given function of the solution is entered.

verdikt_start.py imports this module only if the user has asked for a debugger.
"""

from __future__ import annotations

import os
import pdb
import sys
import threading
from types import FrameType
from typing import Any, NoReturn

STDIN_FD = 0
# Standard input belongs to the solution, so verdikt passes the user's terminal as this descriptor.
TERMINAL_FD = 6
# pdb reads its commands through this object. The solution's `sys.stdin` may have buffered input.
DEBUGGER_STDIN = open(STDIN_FD, closefd=False)  # noqa: SIM115


class Debugger(pdb.Pdb):
    def cmdloop(self, intro: Any = None) -> None:
        """Makes the terminal standard input while pdb prompts, because line editing works only there."""
        solution_fd = os.dup(STDIN_FD)
        solution_stdin = sys.stdin
        os.dup2(TERMINAL_FD, STDIN_FD)
        sys.stdin = DEBUGGER_STDIN
        try:
            super().cmdloop(intro)
        finally:
            os.dup2(solution_fd, STDIN_FD)
            os.close(solution_fd)
            sys.stdin = solution_stdin

    def set_quit(self) -> NoReturn:
        """Exits at once. pdb would raise an exception, which the solution could catch or be blamed for."""
        self.stdout.flush()
        os._exit(0)


def stop_at(path: str, function_name: str) -> None:
    """Makes the debugger start when any thread calls this function of the file `path`."""
    debugger = Debugger(skip=["verdikt_*", "threading"], nosigint=True)

    def on_call(frame: FrameType, _event: str, _argument: Any) -> Any:
        if frame.f_code.co_filename != path or frame.f_code.co_name != function_name:
            return None
        threading.settrace(None)
        debugger.set_trace(frame)
        return debugger.trace_dispatch

    threading.settrace(on_call)
    sys.settrace(on_call)
