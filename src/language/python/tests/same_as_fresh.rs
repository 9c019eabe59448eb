//! A warm run (in a fork) gives the same result as a fresh run (in a new process).

use super::{CPYTHON, PYPY, RUN_ARGUMENT, Workspace, output, snippet, was_warm};
use crate::model::Value;
use crate::worker::{Reply, Runner};

/// Pieces of code for [`RUN_ARGUMENT`], each with the output that it must give.
const SNIPPETS: &[(&str, &str)] = &[
    // These read the input in the usual ways.
    ("print(input(), sys.stdin.readline(), end='')", "1 2 é\n"),
    (
        "print(sys.stdin.buffer.readline(), sys.stdin.buffer.tell())",
        "b'1 2\\n' 4\n",
    ),
    (
        "file = open(0); print(file.read().split())",
        "['1', '2', 'é']\n",
    ),
    ("print(len(os.read(0, os.fstat(0).st_size)))", "7\n"),
    // These look at the process.
    (
        "print(__name__, vars(sys.modules['__main__']) is globals(), sys.argv[0], len(sys.argv))",
        "__main__ True s.py 2\n",
    ),
    (
        "print([os.path.exists(f'/dev/fd/{n}') for n in (3, 5)])",
        "[True, False]\n",
    ),
    (
        "print(hasattr(os, 'seen'), gc.isenabled()); os.seen = gc.disable()",
        "False True\n",
    ),
    // These end the program.
    ("print(1); exit()", "1\n"),
    ("print(1); sys.exit(3)", "1\n"),
    ("print(1); sys.exit(256)", "1\n"),
    ("print(1); sys.exit('why')", "1\n"),
    ("print(1, flush=True); print(2); os._exit(0)", "1\n"),
    ("print(1); sys.stdout.close()", "1\n"),
    ("print(1); [][0]", "1\n"),
    ("print(1); raise MemoryError", "1\n"),
    (
        "sys.excepthook = lambda *_: print('caught'); 1 / 0",
        "caught\n",
    ),
    // These leave work for the end of the program.
    (
        "atexit.register(print, 1); atexit.register(print, 2); print(3)",
        "3\n2\n1\n",
    ),
    ("sys.stdout.buffer.write(b'1')", "1"),
    ("sys.stdout = open(1, 'w'); print(1)", "1\n"),
    (
        "out = open(1, 'w', closefd=False); out.write('1'); print(2)",
        "2\n1",
    ),
    (
        "out = io.BufferedWriter(io.FileIO(1, 'w')); out.write(b'1')",
        "1",
    ),
    (
        "out = io.BytesIO(b'1'); atexit.register(lambda: os.write(1, out.getvalue()))",
        "1",
    ),
    (
        "threading.Timer(0.02, print, [2]).start(); print(1)",
        "1\n2\n",
    ),
    (
        "threading.Thread(target=time.sleep, args=[60], daemon=True).start()",
        "",
    ),
    ("threading.Thread(target=lambda: 1 / 0).start()", ""),
    (
        "
def depth(n): return n and depth(n - 1) + 1
sys.setrecursionlimit(10 ** 6)
threading.stack_size(128 << 20)
threading.Thread(target=lambda: print(depth(20000))).start()",
        "20000\n",
    ),
];

/// These pieces are only for CPython. PyPy runs no finalizers when it exits, and the stack that it
/// reports for an abort differs from run to run.
const CPYTHON_SNIPPETS: &[(&str, &str)] = &[
    ("print(1, flush=True); os.abort()", "1\n"),
    (
        "class Last:\n def __del__(self): print(1)\nlast = Last()",
        "1\n",
    ),
    (
        "def f():\n try: yield\n finally: print(1)\ng = f(); next(g)",
        "1\n",
    ),
];

/// The output of these pieces depends on the interpreter.
const UNPREDICTABLE_SNIPPETS: &[&str] = &[
    "print(hash('a'), list({'a', 'b', 'c'}), sys.flags, sys.path)",
    "
def depth():
    try: return depth() + 1
    except RecursionError: return 0
sys.setrecursionlimit(500)
print(depth() if sys.implementation.name == 'cpython' else sys.getrecursionlimit())",
];

/// Returns everything that a report could show about a run, apart from its time and memory.
fn describe(reply: &Reply) -> String {
    let failure = reply.run_failure();
    format!(
        "output: {}\nprinted: {}\nstatus: {:?}\nfailure: {:?}",
        output(reply),
        reply.printed.text(),
        reply.exit_code,
        failure.map(|failure| (
            failure.verdict,
            &failure.reason,
            failure.trace.steps.first()
        )),
    )
}

/// Checks that a warm run and a fresh run agree, and returns their output.
#[track_caller]
fn compare(runner: &mut Runner, input: &[Value]) -> String {
    // The first failure of each kind is run again fresh, so only the second call is sure to be warm.
    runner.call(input).unwrap();
    let warm = runner.call(input).unwrap();
    let fresh = runner.call_alone(input).unwrap();
    assert!(was_warm(&warm) && !was_warm(&fresh), "{input:?}: {warm:?}");
    assert_eq!(describe(&warm), describe(&fresh), "{input:?}");
    output(&warm)
}

fn check_snippets(command: &[&str], snippets: &[(&str, &str)]) {
    let Some(workspace) = Workspace::new(command) else {
        return;
    };
    let mut runner = workspace.search_runner(RUN_ARGUMENT);
    for (code, expected) in snippets {
        assert_eq!(compare(&mut runner, &snippet(code)), *expected, "{code}");
    }
    for code in UNPREDICTABLE_SNIPPETS {
        assert_ne!(compare(&mut runner, &snippet(code)), "", "{code}");
    }
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn cpython_reads_runs_and_exits_as_in_a_new_process() {
    check_snippets(CPYTHON, &[SNIPPETS, CPYTHON_SNIPPETS].concat());
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn pypy_reads_runs_and_exits_as_in_a_new_process() {
    check_snippets(PYPY, SNIPPETS);
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn imports_give_the_same_modules_as_in_a_new_process() {
    let Some(workspace) = Workspace::new(CPYTHON) else {
        return;
    };
    workspace.write("heapq.py", "");
    workspace.write("_reader.py", "import bisect\nline = input()");
    workspace.write("_first.py", "import sys\nsys.path.insert(0, sys.path[-1])");
    let programs = [
        // A standard module wins over the user's, unless the program changes the search path.
        ("import heapq", "True"),
        ("import sys; sys.path.reverse(); import heapq", "False"),
        ("import sys as s; s.path.reverse(); import heapq", "False"),
        ("from sys import *; path.reverse(); import heapq", "False"),
        ("import _first, heapq", "False"),
        // The user's modules run with the program, and a missing module fails only there.
        (
            "import _reader, heapq; assert _reader.line == '1 2'",
            "True",
        ),
        (
            "try: import numpy.missing\nexcept ImportError: import heapq",
            "True",
        ),
        // The compiler warns about this line in every run.
        ("import heapq; heapq is 1", "True"),
        // The C library's buffer is flushed at the exit.
        (
            "import ctypes, heapq; ctypes.CDLL(None).printf(b'!')",
            "True!",
        ),
    ];
    for (imports, expected) in programs {
        let text = format!("{imports}\nprint(hasattr(heapq, 'heappush'), end='')");
        let mut runner = workspace.search_runner(&text);
        assert_eq!(compare(&mut runner, &snippet("")), expected, "{imports}");
    }
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn known_modules_are_loaded_before_the_program_starts() {
    let Some(workspace) = Workspace::new(CPYTHON) else {
        return;
    };
    workspace.write("_library.py", "def f():\n from fractions import Fraction");
    // `eval` hides the use of `sys.modules`, which would turn the early imports off.
    let text = "
import sys
print([name in eval('sys.modules') for name in ('graphlib', 'fractions', '_library', 'colorsys')])
import graphlib, _library, colorsys";
    let reply = workspace.search_runner(text).call(&snippet("")).unwrap();
    assert_eq!(output(&reply), "[True, True, False, False]\n");
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn each_run_gets_new_random_numbers() {
    // If NumPy is missing, the second line comes from `random` too.
    let text = "
import random
print(random.random())
try: from numpy import random
except ImportError: pass
print(random.random())";
    for workspace in [CPYTHON, PYPY].into_iter().filter_map(Workspace::new) {
        let mut runner = workspace.search_runner(text);
        let replies = [(); 2].map(|()| runner.call(&snippet("")).unwrap());
        assert!(replies.iter().all(was_warm));
        let [first, second] = replies.each_ref().map(output);
        assert_eq!(first.lines().count(), 2);
        for (first_number, second_number) in first.lines().zip(second.lines()) {
            assert_ne!(first_number, second_number);
        }
    }
}
