"""The names that a solution may use without importing them, as it may on LeetCode.

verdikt_driver.py puts these names in the solution's module before it runs the solution's code.
"""

from __future__ import annotations

import builtins
import importlib
from types import ModuleType
from typing import Any

from verdikt_nodes import NODE_TYPES, NestedInteger

# If two modules define the same name, the later one wins. So `Counter` is the one in `collections`.
MODULE_NAMES = (
    "typing string re datetime collections heapq bisect copy math random statistics "
    "itertools functools operator io sys json array"
).split()


def public_names(module: ModuleType) -> list[str]:
    """Returns the names that `from module import *` would import."""
    declared: list[str] | None = getattr(module, "__all__", None)
    if declared:
        return declared
    return [name for name in vars(module) if not name.startswith("_")]


def supplied_names(source_text: str) -> dict[str, Any]:
    """Returns the modules, their contents and the node classes, each under its name."""
    modules = {name: importlib.import_module(name) for name in MODULE_NAMES}
    if "Sorted" in source_text or "sortedcontainers" in source_text:
        try:
            modules["sortedcontainers"] = importlib.import_module("sortedcontainers")
        except ImportError:
            pass  # If the solution really uses the package, it fails on the line that does so.

    names: dict[str, Any] = {}
    for module in modules.values():
        for name in public_names(module):
            # Built-in names win, so `pow` takes a modulus, and `compile` is not `re.compile`.
            if not hasattr(builtins, name):
                names[name] = getattr(module, name)
    names.update(modules)
    for node_type in NODE_TYPES:
        node_class = node_type.define_class()
        names[node_type.name] = node_class
        names[node_type.class_name] = node_class
    names["NestedInteger"] = NestedInteger
    return names
