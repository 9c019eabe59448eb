"""The constants of the protocol between verdikt and a process that runs a solution.

verdikt writes *requests* to one pipe, and the process writes *frames* (messages) to another.
src/worker/protocol/ specifies both formats.
"""

import os

REQUEST_FD = 3
REPLY_FD = 4
# This is the same pipe as stderr.
MARKER_FD = 5
# These bytes follow each call's printed output, so that verdikt knows which call printed what.
MARKER = b"\xff\xc0verdikt\x00\xc1\xfe"

# These are the kinds of frame.
READY = 0
CALLING = 1
SLOW = 2
ANSWER = 3
RAISED = 4
OUT_OF_MEMORY = 5
TOO_LARGE = 6
EXITED = 7
REJECTED = 8
RETIRING = 9
UNSUPPORTED = 10

# A request and a frame both start with their length, which has this size.
LENGTH_BYTES = 4


def send(kind: int, body: bytes = b"") -> None:
    """Sends one frame."""
    length = (len(body) + 1).to_bytes(LENGTH_BYTES, "little")
    unsent = memoryview(length + bytes([kind]) + body)
    while unsent:
        unsent = unsent[os.write(REPLY_FD, unsent) :]
