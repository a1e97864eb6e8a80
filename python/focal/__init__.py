"""What a script can tell Focal, and ask of it: the functions of focal.h. Without the layer they do nothing."""
from __future__ import annotations

from ctypes import c_uint64
from typing import NamedTuple

from . import _layer

__all__ = ["Counts", "count_findings", "label_test", "name_object", "set_size_in_use"]


class Counts(NamedTuple):
    """Of this process. Suppressed findings do not count."""

    errors: int
    warnings: int
    notes: int
    repeats: int


def name_object(target: object, name: str) -> None:
    """Findings call the PyOpenCL object, or the buffer of a pyopencl.array.Array, by this name."""
    if layer := _layer.find():
        layer.name_object(_layer.handle_of(target), _layer.encode(name))


def set_size_in_use(memory: object, size: int) -> None:
    """Only the first `size` bytes of a pool's buffer belong to its present user."""
    if size < 0:
        raise ValueError(f"the size in use is {size}, which is negative")
    if layer := _layer.find():
        layer.set_size_in_use(_layer.handle_of(memory), size)


def label_test(label: str | None) -> None:
    """Starts a test, or ends one. Findings name the test, and one that an earlier test has had is shown again."""
    if layer := _layer.find():
        layer.label_test(None if label is None else _layer.encode(label))


def count_findings() -> Counts:
    """The findings so far. Those inside a kernel come once the script has waited for it."""
    counts = (c_uint64 * len(Counts._fields))()
    if layer := _layer.find():
        layer.count_findings(counts)
    return Counts(*counts)
