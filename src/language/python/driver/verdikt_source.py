"""The user's file: compiles it under its own name, and runs it as a whole program.

A program waits for this module at every start, so it imports next to nothing.
"""

from __future__ import annotations

import faulthandler
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, ModuleType, TracebackType

NOTICE_FD = 3
STARTED, RAISED = b"!", b"X"
NOTICES: dict[type, bytes] = {MemoryError: b"M", RecursionError: b"S"}
# LeetCode has this package, and gives its classes without an import.
SORTED_CONTAINERS = ("sortedcontainers", "SortedList", "SortedKeyList", "SortedSet", "SortedDict")
SHOWN_FRAMES = 20
# One more than the harness reads, so that it can tell a stack that goes on.
MAX_FRAMES = 1001
# Python's own limit, and room for the driver's frames.
USUAL_RECURSION_LIMIT = 1005
# A level of recursion through `functools.cache` counts twice, and 200,000 of those must fit.
MIN_RECURSION_LIMIT = 500_000
STACK_BYTES_PER_LEVEL = 512


def allow_deep_recursion() -> int:
    """Raises the recursion limit, where the judge would. Returns the depth to leave stack for."""
    limit = max(MIN_RECURSION_LIMIT, int(os.environ["VERDIKT_STACK_BYTES"]) // STACK_BYTES_PER_LEVEL)
    sys.setrecursionlimit(USUAL_RECURSION_LIMIT if "VERDIKT_USUAL_RECURSION" in os.environ else limit)
    return limit


def on_deep_stack(task: Callable[[], None]) -> None:
    """Runs it on a stack that outlasts the recursion limit. Only what is touched takes memory."""
    import threading

    megabytes = (2 * STACK_BYTES_PER_LEVEL * allow_deep_recursion()) >> 20
    threading.stack_size(megabytes << 20)
    thread = threading.Thread(target=task)
    thread.start()
    thread.join()


def flush_prints() -> None:
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except (AttributeError, OSError, ValueError):
            continue  # The solution has closed or replaced it.


class Source:
    def __init__(self, kept_path: str, shown_path: str, home_folder: str) -> None:
        self.shown_path = shown_path
        self.users_paths = [shown_path]
        self.home_folder = home_folder
        with open(kept_path, encoding="utf-8-sig") as file:
            self.text = file.read()
        for stream in (sys.stdin, sys.stdout, sys.stderr):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)  # type: ignore[union-attr]
        if hasattr(sys, "set_int_max_str_digits"):
            sys.set_int_max_str_digits(0)
        trace_path = os.environ.get("VERDIKT_TRACE")
        self.trace_fd = os.open(trace_path, os.O_WRONLY | os.O_APPEND) if trace_path else None
        if self.trace_fd is not None:
            # For what raises nothing, such as an abort or a segmentation fault.
            faulthandler.enable(self.trace_fd, all_threads=False)

    def with_adapter(self, kept_path: str, shown_path: str) -> Source:
        self.users_paths.append(shown_path)
        return Source(kept_path, shown_path, self.home_folder)

    def compile(self) -> CodeType:
        return compile(self.text, self.shown_path, "exec", dont_inherit=True)

    def new_module(self, name: str) -> ModuleType:
        module = sys.modules[name] = type(sys)(name)
        module.__file__ = os.path.join(self.home_folder, os.path.basename(self.shown_path))
        # Last, so that a neighbour called `heapq.py` hides nothing.
        sys.path.append(self.home_folder)
        return module

    def forget_own_modules(self) -> None:
        """So that those beside the source are loaded anew when it is."""
        if self.home_folder not in sys.path:
            return
        sys.path.remove(self.home_folder)
        for name, module in list(sys.modules.items()):
            if (getattr(module, "__file__", None) or "").startswith(os.path.join(self.home_folder, "")):
                del sys.modules[name]

    def check(self) -> None:
        try:
            self.compile()
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            import traceback

            line = getattr(error, "lineno", None) or 1
            *excerpt, complaint = traceback.format_exception_only(type(error), error)
            sys.exit(f"{self.shown_path}:{line}: {complaint}{''.join(excerpt[1:])}".rstrip())

    def run_as_program(self, arguments: list[str]) -> None:
        sys.argv = [self.shown_path, *arguments]
        sys.excepthook = lambda _kind, error, _trace: self.die_of(error)
        # Before 3.11 every call takes C stack too, more than a small memory limit leaves the main thread.
        needs_thread = "VERDIKT_SMALL_MAIN_STACK" in os.environ or sys.version_info < (3, 11)
        if needs_thread or "threading" in self.text:
            import threading

            # Programs move to a thread for its stack, and a crash there would exit with 0.
            threading.excepthook = lambda crash: self.die_of(crash.exc_value)
        code = self.compile()
        self.starter = sys.modules["__main__"]  # Kept alive, for it is still running.
        names = vars(self.new_module("__main__"))
        allow_deep_recursion()
        os.write(NOTICE_FD, STARTED)
        if needs_thread:
            on_deep_stack(lambda: exec(code, names))
        else:
            exec(code, names)

    def die_of(self, error: BaseException | None) -> None:
        flush_prints()
        if isinstance(error, SystemExit):
            if not error.code:
                return
            os._exit(error.code if isinstance(error.code, int) else 1)
        try:
            notices = (notice for kind, notice in NOTICES.items() if isinstance(error, kind))
            os.write(NOTICE_FD, next(notices, RAISED))
            if error is not None:
                self.print_traceback(error)
                self.tell(error)
        finally:
            os._exit(1)

    def print_traceback(self, error: BaseException) -> None:
        import linecache
        import traceback

        linecache.cache[self.shown_path] = (len(self.text), None, self.text.splitlines(True), self.shown_path)
        trace = error.__traceback__
        while trace and trace.tb_frame.f_code.co_filename != self.shown_path:
            trace = trace.tb_next
        # Finding the last frames of a runaway recursion would outlast the time limit.
        limit = SHOWN_FRAMES if isinstance(error, RecursionError) else -SHOWN_FRAMES
        traceback.print_exception(type(error), error, trace, limit, sys.__stderr__, chain=False)
        flush_prints()

    def tell(self, error: BaseException) -> str:
        """Writes the trace of what was raised. Returns what it was, with the last of the solution's lines."""
        is_runaway = isinstance(error, RecursionError)
        steps: list[TracebackType] = []
        trace = error.__traceback__
        # Reaching the last frames of a runaway recursion would outlast the time limit.
        while trace and not (is_runaway and len(steps) == MAX_FRAMES):
            steps.append(trace)
            trace = trace.tb_next
        lines = [(step.tb_frame.f_code.co_filename, step.tb_lineno) for step in steps[-MAX_FRAMES:]][::-1]
        place = next((f" at {path}:{line}" for path, line in lines if path in self.users_paths), "")
        if is_runaway:
            reason = f"stack overflow: it recursed too deep{place}"
            if sys.getrecursionlimit() == USUAL_RECURSION_LIMIT:
                reason += "; as on a contest's judge, Python allows 1000 levels"
                reason += " unless the program calls sys.setrecursionlimit"
        elif isinstance(error, SystemExit):
            reason = f"it exited with status {error.code or 0} instead of returning{place}"
        else:
            reason = f"it raised {type(error).__name__}{place}: {str(error)[:1000]}".removesuffix(": ")
        is_unknown = isinstance(error, (NameError, ImportError)) and "sortedcontainers" not in sys.modules
        if is_unknown and any(f"'{name}'" in reason for name in SORTED_CONTAINERS):
            reason += f"; install it with `{sys.executable} -m pip install sortedcontainers`"
        if self.trace_fd is not None:
            stack = "".join(f'File "{path}", line {line}\n' for path, line in lines)
            os.write(self.trace_fd, (reason.replace("\0", " ") + "\0" + stack).encode(errors="replace"))
        return reason
