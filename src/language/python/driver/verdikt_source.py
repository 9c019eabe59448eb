"""Compiles a user's Python file, runs it as a whole program, and describes the exceptions that it raises.

A *whole program* reads its input as text. For a function or a class, verdikt_driver.py uses this module
to load the file. Every run of a whole program waits for this module to load, so most imports here
are inside the functions that need them.
"""

from __future__ import annotations

import faulthandler
import os
import sys

# This stands for `typing.TYPE_CHECKING`, without the cost of importing `typing`.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType, ModuleType, TracebackType

# A notice is one byte with which a whole program tells verdikt that it has started, or why it crashed.
NOTICE_FD = 3
STARTED_NOTICE = b"!"
OUT_OF_MEMORY_NOTICE = b"M"
STACK_OVERFLOW_NOTICE = b"S"
EXCEPTION_NOTICE = b"X"

# LeetCode has this package, and supplies its classes without an import.
SORTED_CONTAINERS = ("sortedcontainers", "SortedList", "SortedKeyList", "SortedSet", "SortedDict")

MAX_MESSAGE_LENGTH = 1000
MAX_PRINTED_FRAMES = 20
# This is one more than verdikt reads, so that verdikt can tell when a stack has more frames.
MAX_TRACE_FRAMES = 1001

# This is Python's default limit of 1000, plus room for the frames of verdikt's own code.
USUAL_RECURSION_LIMIT = 1005
# A level of recursion through `functools.cache` counts twice, and 200,000 such levels must fit.
MIN_RAISED_RECURSION_LIMIT = 500_000
STACK_BYTES_PER_LEVEL = 512


def set_recursion_limit() -> int:
    """Raises the recursion limit as LeetCode does, unless verdikt asks for the usual limit.

    Returns the raised limit in either case, because the program may raise the limit itself.
    """
    stack_bytes = int(os.environ["VERDIKT_STACK_BYTES"])
    raised_limit = max(MIN_RAISED_RECURSION_LIMIT, stack_bytes // STACK_BYTES_PER_LEVEL)
    if "VERDIKT_USUAL_RECURSION" in os.environ:
        sys.setrecursionlimit(USUAL_RECURSION_LIMIT)
    else:
        sys.setrecursionlimit(raised_limit)
    return raised_limit


def needs_large_stack() -> bool:
    """Returns whether the main thread's stack is too small for a whole program."""
    # Before Python 3.11, every call also uses the C stack. Under a small memory limit, the main thread
    # does not have enough of it.
    return "VERDIKT_SMALL_MAIN_STACK" in os.environ or sys.version_info < (3, 11)


def run_on_large_stack(task: Callable[[], None]) -> None:
    """Runs `task` on a thread whose stack is so large that the recursion limit is reached first.

    Only the part of the stack that is used takes memory.
    """
    import threading

    megabytes = (2 * STACK_BYTES_PER_LEVEL * set_recursion_limit()) >> 20
    threading.stack_size(megabytes << 20)
    thread = threading.Thread(target=task)
    thread.start()
    thread.join()


def flush_output() -> None:
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except (AttributeError, OSError, ValueError):
            continue  # The solution has closed or replaced this stream.


def crash_notice(error: BaseException | None) -> bytes:
    if isinstance(error, MemoryError):
        return OUT_OF_MEMORY_NOTICE
    if isinstance(error, RecursionError):
        return STACK_OVERFLOW_NOTICE
    return EXCEPTION_NOTICE


def stack_frames(error: BaseException) -> list[tuple[str, int]]:
    """Returns the file and the line of each frame in an exception's traceback, innermost first."""
    is_overflow = isinstance(error, RecursionError)
    entries: list[TracebackType] = []
    entry = error.__traceback__
    while entry:
        # Walking to the innermost frames of an endless recursion would exceed the time limit.
        if is_overflow and len(entries) == MAX_TRACE_FRAMES:
            break
        entries.append(entry)
        entry = entry.tb_next
    innermost_first = reversed(entries[-MAX_TRACE_FRAMES:])
    return [(entry.tb_frame.f_code.co_filename, entry.tb_lineno) for entry in innermost_first]


def describe_exception(error: BaseException, location: str) -> str:
    """Returns the reason that verdikt shows for a crash. `location` is empty, or like ` at a.py:7`."""
    if isinstance(error, RecursionError):
        reason = f"stack overflow: it recursed too deep{location}"
        if sys.getrecursionlimit() == USUAL_RECURSION_LIMIT:
            reason += "; as on a contest's judge, Python allows 1000 levels"
            reason += " unless the program calls sys.setrecursionlimit"
        return reason
    if isinstance(error, SystemExit):
        return f"it exited with status {error.code or 0} instead of returning{location}"

    message = str(error)[:MAX_MESSAGE_LENGTH]
    reason = f"it raised {type(error).__name__}{location}: {message}".removesuffix(": ")
    if isinstance(error, (NameError, ImportError)) and "sortedcontainers" not in sys.modules:
        if any(f"'{name}'" in reason for name in SORTED_CONTAINERS):
            reason += f"; install the package with `{sys.executable} -m pip install sortedcontainers`"
    return reason


class Source:
    """A Python file that the user wrote.

    Its text is read from `copy_path`, which is in verdikt's cache. Tracebacks and messages give
    `shown_path` instead, which is the path that the user knows. `home_folder` is the folder of the
    original file, which may have modules that the file imports.
    """

    def __init__(self, copy_path: str, shown_path: str, home_folder: str) -> None:
        self.shown_path = shown_path
        # A crash is reported at the innermost line that is in one of these files.
        self.user_paths = [shown_path]
        self.home_folder = home_folder
        with open(copy_path, encoding="utf-8-sig") as file:
            self.text = file.read()

        for stream in (sys.stdin, sys.stdout, sys.stderr):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)  # type: ignore[union-attr]
        if hasattr(sys, "set_int_max_str_digits"):
            sys.set_int_max_str_digits(0)

        # verdikt reads the reason and the stack of a crash from the trace file.
        self.trace_fd: int | None = None
        trace_path = os.environ.get("VERDIKT_TRACE")
        if trace_path:
            self.trace_fd = os.open(trace_path, os.O_WRONLY | os.O_APPEND)
            # This covers crashes that raise no exception, such as an abort or a segmentation fault.
            faulthandler.enable(self.trace_fd, all_threads=False)

    def open_adapter(self, copy_path: str, shown_path: str) -> Source:
        """Returns the problem's adapter, which is a second file of the user's that wraps the solution."""
        self.user_paths.append(shown_path)
        return Source(copy_path, shown_path, self.home_folder)

    def compile(self) -> CodeType:
        return compile(self.text, self.shown_path, "exec", dont_inherit=True)

    def new_module(self, name: str) -> ModuleType:
        """Registers an empty module in which this file can run, and lets it import from its folder."""
        module_type = type(sys)
        module = module_type(name)
        module.__file__ = os.path.join(self.home_folder, os.path.basename(self.shown_path))
        sys.modules[name] = module
        # The folder is searched last, so that a solution called `heapq.py` hides no standard module.
        sys.path.append(self.home_folder)
        return module

    def unload_user_modules(self) -> None:
        """Unloads the modules from the home folder, so that reloading the solution resets them too."""
        if self.home_folder not in sys.path:
            return
        sys.path.remove(self.home_folder)
        folder_with_slash = os.path.join(self.home_folder, "")
        for name, module in list(sys.modules.items()):
            path = getattr(module, "__file__", None)
            if path and path.startswith(folder_with_slash):
                del sys.modules[name]

    def check_syntax(self) -> None:
        """Prints the error and exits with status 1 if the file does not compile."""
        try:
            self.compile()
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            import traceback

            line = getattr(error, "lineno", None) or 1
            *context, message = traceback.format_exception_only(type(error), error)
            # The first line of the context only repeats the file and the line.
            excerpt = "".join(context[1:])
            sys.exit(f"{self.shown_path}:{line}: {message}{excerpt}".rstrip())

    def run_as_program(self, code: CodeType, arguments: list[str]) -> None:
        """Runs the file's compiled code as `__main__`, with these command-line arguments."""
        sys.argv = [self.shown_path, *arguments]
        sys.excepthook = lambda _type, error, _traceback: self.on_uncaught_exception(error)
        needs_thread = needs_large_stack()
        if needs_thread or "threading" in self.text:
            import threading

            # Programs often start a thread to get a larger stack. Without this hook, a crash in that
            # thread would leave the exit status 0.
            threading.excepthook = lambda crash: self.on_uncaught_exception(crash.exc_value)
        # verdikt_start.py is still running, so its module must stay alive after it is replaced.
        self.start_module = sys.modules["__main__"]
        names = vars(self.new_module("__main__"))
        set_recursion_limit()
        os.write(NOTICE_FD, STARTED_NOTICE)
        if needs_thread:
            run_on_large_stack(lambda: exec(code, names))
        else:
            exec(code, names)

    def on_uncaught_exception(self, error: BaseException | None) -> None:
        """Reports the exception and ends the program. A successful `sys.exit` ends only its thread."""
        flush_output()
        if isinstance(error, SystemExit):
            if not error.code:
                return
            os._exit(error.code if isinstance(error.code, int) else 1)
        try:
            os.write(NOTICE_FD, crash_notice(error))
            if error is not None:
                self.print_traceback(error)
                self.record_crash(error)
        finally:
            os._exit(1)

    def print_traceback(self, error: BaseException) -> None:
        """Prints a traceback as Python would, but starts it at the user's file."""
        import linecache
        import traceback

        # This makes the traceback quote the text that ran, and not whatever is now at `shown_path`.
        lines = self.text.splitlines(keepends=True)
        linecache.cache[self.shown_path] = (len(self.text), None, lines, self.shown_path)
        entry = error.__traceback__
        while entry and entry.tb_frame.f_code.co_filename != self.shown_path:
            entry = entry.tb_next
        # A negative limit selects the innermost frames. After an endless recursion, finding those
        # would exceed the time limit.
        limit = MAX_PRINTED_FRAMES if isinstance(error, RecursionError) else -MAX_PRINTED_FRAMES
        traceback.print_exception(type(error), error, entry, limit, sys.__stderr__, chain=False)
        flush_output()

    def record_crash(self, error: BaseException) -> str:
        """Writes an exception's description and stack to the trace file, and returns the description."""
        frames = stack_frames(error)
        location = ""
        for path, line in frames:
            if path in self.user_paths:
                location = f" at {path}:{line}"
                break
        reason = describe_exception(error, location)
        if self.trace_fd is not None:
            stack = "".join(f'File "{path}", line {line}\n' for path, line in frames)
            # A NUL separates the reason from the stack.
            trace = reason.replace("\0", " ") + "\0" + stack
            os.write(self.trace_fd, trace.encode(errors="replace"))
        return reason
