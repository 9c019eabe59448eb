"""Finds the modules that a program imports, and loads them before the program runs.

verdikt_fork.py runs each input in a fork of one process. A module that this process has loaded is
ready in every fork. But a module is loaded early only if the program cannot notice the difference:

- The module must be *known*, which means that it is in `KNOWN_MODULES`.
- The module must not be the user's own. The user's folder is not searched until the program runs, and
  then it is searched last. So a name means the same module early as it would later.
- The program must leave the import system alone. After `sys.path.insert(0, folder)`, for example,
  `import heapq` may mean another file. For such a program, nothing is loaded early.
"""

from __future__ import annotations

# The module `ast` would load several other modules, which the program would then find in `sys.modules`.
import _ast
import os

# Importing one of these modules prints nothing, reads no input, and keeps no value that differs between
# processes. There are two exceptions, and both are handled:
#
# - `random` and NumPy keep a seed. Each fork gets a new one.
# - NumPy and SciPy load a library for linear algebra, which may start threads. That library stops its
#   threads before a fork, and starts them again when it needs them.
#
# These modules also have no work left to do when Python exits. verdikt_exit.py relies on that.
KNOWN_MODULES = frozenset(
    """
    __future__ __pypy__ abc argparse array atexit base64 binascii bisect builtins calendar cmath codecs
    collections contextlib copy dataclasses datetime decimal enum fileinput fractions functools gc graphlib
    hashlib heapq io itertools json math numbers operator os pathlib pprint pypyjit queue random re resource
    statistics string struct sys textwrap threading time traceback types typing unicodedata warnings

    atcoder bitarray more_itertools networkx numpy scipy sortedcontainers
    """.split()
)

# These attributes of `sys` decide which module an import gives, or show what has been imported.
IMPORT_SYSTEM_ATTRIBUTES = frozenset(["meta_path", "modules", "path", "path_hooks"])
# These modules can change the import system too.
IMPORT_SYSTEM_MODULES = frozenset(["importlib", "site"])


class Imports:
    """The imports of a program and of the user's modules that it imports, wherever they are in a file."""

    def __init__(self, text: str, home_folder: str) -> None:
        self.home_folder = home_folder
        # `from a.b import c` gives the key `a.b`, and adds `c` to its list.
        self.names_by_module: dict[str, list[str]] = {}
        self.uses_import_system = False
        self.scan(text)

    def are_all_known(self) -> bool:
        return not self.uses_import_system and all(map(is_known, self.names_by_module))

    def load_known_modules(self) -> None:
        if self.uses_import_system:
            return
        for module, names in self.names_by_module.items():
            if not is_known(module):
                continue
            try:
                # A name may be a module too, as in `from scipy import sparse`.
                __import__(module, fromlist=names)
            except ImportError:
                continue  # The program will get the same error, or will find the user's own module.

    def scan(self, text: str | bytes) -> None:
        nodes = all_nodes(compile(text, "", "exec", _ast.PyCF_ONLY_AST, dont_inherit=True))
        if uses_import_system(nodes):
            self.uses_import_system = True
        for node in nodes:
            if isinstance(node, _ast.Import):
                for alias in node.names:
                    self.add(alias.name, [])
            elif isinstance(node, _ast.ImportFrom) and node.module and not node.level:
                self.add(node.module, [alias.name for alias in node.names])

    def add(self, module: str, names: list[str]) -> None:
        is_new = module not in self.names_by_module
        self.names_by_module.setdefault(module, []).extend(names)
        if module.partition(".")[0] in IMPORT_SYSTEM_MODULES:
            self.uses_import_system = True
        if is_new:
            self.scan_if_users_own(module)

    def scan_if_users_own(self, module: str) -> None:
        stem = os.path.join(self.home_folder, *module.split("."))
        for path in (f"{stem}.py", f"{stem}/__init__.py"):
            try:
                with open(path, "rb") as file:
                    self.scan(file.read())
            except (OSError, SyntaxError, ValueError):
                continue  # There is no such file, or the program will fail when it imports the file.


def is_known(module: str) -> bool:
    package = module.partition(".")[0]
    return package in KNOWN_MODULES


def all_nodes(tree: _ast.AST) -> list[_ast.AST]:
    nodes = [tree]
    # The list grows while the loop reads it.
    for node in nodes:
        for field in node._fields:
            value = getattr(node, field, None)
            children = value if isinstance(value, list) else [value]
            nodes.extend(child for child in children if isinstance(child, _ast.AST))
    return nodes


def uses_import_system(nodes: list[_ast.AST]) -> bool:
    """Returns whether a file uses `__import__`, or an attribute such as `sys.path` under any name."""
    names_for_sys = {"sys"}
    imported_from_sys: set[str] = set()
    for node in nodes:
        if isinstance(node, _ast.alias) and node.name == "sys" and node.asname:
            names_for_sys.add(node.asname)
        elif isinstance(node, _ast.ImportFrom) and node.module == "sys":
            imported_from_sys.update(alias.name for alias in node.names)

    used_from_sys = set(imported_from_sys)
    for node in nodes:
        if isinstance(node, _ast.Name) and node.id == "__import__":
            return True
        if isinstance(node, _ast.Name) and "*" in imported_from_sys:
            used_from_sys.add(node.id)
        elif isinstance(node, _ast.Attribute) and isinstance(node.value, _ast.Name):
            if node.value.id in names_for_sys:
                used_from_sys.add(node.attr)
    return not used_from_sys.isdisjoint(IMPORT_SYSTEM_ATTRIBUTES)
