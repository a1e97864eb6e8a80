"""Hooks PyOpenCL now, or else if and when the script imports it."""
from __future__ import annotations

import importlib
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

WATCHED = ("pyopencl", "pyopencl.array")


def hook(module: ModuleType) -> None:
    importlib.import_module("._pyopencl", __package__).hook(module)


class Watcher:
    """Leaves the finding and the loading to the others on sys.meta_path."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in WATCHED:
            return None
        later: list[Any] = sys.meta_path[sys.meta_path.index(self) + 1 :]
        specs = (finder.find_spec(name, path, target) for finder in later if hasattr(finder, "find_spec"))
        spec: ModuleSpec | None = next(filter(None, specs), None)
        loader: Any = spec and spec.loader
        if hasattr(loader, "exec_module") and hasattr(loader, "__dict__"):
            execute = loader.exec_module

            def execute_and_hook(module: ModuleType) -> None:
                execute(module)
                if module.__name__ == name:  # a loader may serve many modules
                    hook(module)

            loader.exec_module = execute_and_hook
        return spec


def watch() -> None:
    sys.meta_path.insert(0, Watcher())
    for name in WATCHED:
        if name in sys.modules:
            hook(sys.modules[name])
