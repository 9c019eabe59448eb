"""The script that the interpreter starts. It is compiled at every start, so the work is elsewhere."""

import sys

from verdikt_source import Source

action, *rest = sys.argv[1:]
source = Source(*rest[:3])
if action == "check":
    source.check()
elif action == "run":
    source.run_as_program(rest[3:])
else:
    from verdikt_driver import serve

    serve(source, rest[3:])
