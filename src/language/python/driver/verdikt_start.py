"""The script that verdikt starts for every Python solution.

    verdikt_start.py ACTION COPY_PATH SHOWN_PATH HOME_FOLDER [ARGUMENT...]

`Source` explains the three paths. The action `check` checks the syntax. `run` runs a program that reads
its input as text, and `fork` runs such a program once for each request from verdikt. Any other action
starts the driver, which calls a function or a class.

Python caches the bytecode of modules, but compiles a script at every start. So this file is short.
"""

import os
import sys

# With PYTHONSAFEPATH or the flag -I, Python does not search the script's own folder.
sys.path.insert(0, __file__.rpartition("/")[0])

from verdikt_source import Source  # noqa: E402

action, copy_path, shown_path, home_folder, *arguments = sys.argv[1:]
source = Source(copy_path, shown_path, home_folder)

function_to_debug = os.environ.get("VERDIKT_STOP_AT")
if function_to_debug:
    from verdikt_debugger import stop_at

    stop_at(source.shown_path, function_to_debug)

if action == "check":
    source.check_syntax()
elif action == "run":
    source.run_as_program(source.compile(), arguments)
elif action == "fork":
    from verdikt_fork import ForkServer

    server = ForkServer(source)
    arguments = server.fork_for_each_request()
    with server.quick_exit:
        source.run_as_program(server.code, arguments)
else:
    from verdikt_driver import serve

    serve(source, arguments)
