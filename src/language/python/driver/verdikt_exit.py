"""Ends a forked run without Python's teardown, if the teardown would change nothing.

When a program ends, Python does three things:

1. It waits for the program's threads.
2. It calls the handlers from `atexit.register`, starting with the newest.
3. It flushes `sys.stdout` and `sys.stderr`, and destroys every module and object. This is the *teardown*.

In a fork, the teardown takes longer than a small run. It matters only if an object has a *finalizer*,
which is code that runs when the object is destroyed. For example, the finalizer of `out = open(1, "w")`
writes the text that the program did not flush.

`QuickExit` registers a handler before the program starts, so Python calls that handler at the end of
step 2. The handler looks at the objects that the program has made. If none has a finalizer that matters,
the handler flushes the two streams and ends the process. In any doubt it returns, and step 3 follows.
"""

from __future__ import annotations

import atexit
import gc
import io
import os
import sys

GENERATOR_TYPE = type(item for item in "")
# The finalizers of these streams have nothing to write. Their subclasses might have.
HARMLESS_STREAM_TYPES = frozenset([io.BufferedReader, io.BytesIO, io.FileIO, io.StringIO])
MAX_EXIT_STATUS = 255


class QuickExit:
    """The program must run inside a `with` block of this object, which records the exit status."""

    def __init__(self, is_allowed: bool) -> None:
        # This stays None while the program runs, and also if the status is left for Python to work out.
        self.status: int | None = None
        # PyPy cannot list only the program's objects, and its teardown is quick. In development mode,
        # the teardown warns about files that were left open.
        if is_allowed and hasattr(gc, "freeze") and not sys.flags.dev_mode:
            atexit.register(self.exit_if_safe)

    def __enter__(self) -> None:
        pass

    def __exit__(self, _type: object, error: BaseException | None, _traceback: object) -> None:
        if error is None:
            self.status = 0
        elif isinstance(error, SystemExit):
            self.status = exit_status(error.code)

    def exit_if_safe(self) -> None:
        has_usual_streams = sys.stdout is sys.__stdout__ and sys.stderr is sys.__stderr__
        if self.status is None or not has_usual_streams:
            return
        try:
            if has_finalizers():
                return
            sys.stdout.flush()
            sys.stderr.flush()
        except Exception:
            return  # A stream is closed or full, for example. Python deals with that in its usual way.
        os._exit(self.status)


def exit_status(code: object) -> int | None:
    """Returns the status for `sys.exit(code)`, or None if the code is an unusual one."""
    if code is None:
        return 0
    if isinstance(code, str):
        return 1
    if isinstance(code, int) and 0 <= code <= MAX_EXIT_STATUS:
        return code
    return None


def has_finalizers() -> bool:
    """Returns whether an object of the program's has a finalizer that could have a visible effect."""
    # `gc.freeze` was called before the fork, so this lists only the objects that were made after it.
    objects = gc.get_objects()
    types = set(map(type, objects)) - HARMLESS_STREAM_TYPES
    doubtful_types = {kind for kind in types if hasattr(kind, "__del__")}
    if not doubtful_types:
        return False
    return not all(is_harmless(item) for item in objects if type(item) in doubtful_types)


def is_harmless(item: object) -> bool:
    """Returns whether the finalizer of `item` certainly has no visible effect."""
    if type(item) is io.TextIOWrapper or type(item) is io.BufferedWriter:
        return item.closed or not item.writable()
    if isinstance(item, GENERATOR_TYPE):
        # An unfinished generator runs its `finally` blocks. A generator expression cannot have any.
        return item.gi_frame is None or item.gi_code.co_name == "<genexpr>"  # type: ignore[attr-defined]
    return False
