"""Turns NumPy's dtypes and strides into the layer's host types and layouts."""
from __future__ import annotations

import functools
from typing import Any

import numpy as np

from . import _layer
from ._layer import ArrayLayout, Member, TypeDescription

NUMBER_INTEGER, NUMBER_FLOAT = 1, 2
NUMBER_CLASSES = {"i": NUMBER_INTEGER, "u": NUMBER_INTEGER, "b": NUMBER_INTEGER, "f": NUMBER_FLOAT}


def define(name: str, size: int, **details: Any) -> int | None:
    layer = _layer.find()
    return layer.define_type(TypeDescription(_layer.encode(name), size, **details)) if layer else None


def name_of(dtype: Any) -> str:
    if dtype.subdtype:
        return name_of(dtype.base) + "".join(f"[{length}]" for length in dtype.shape)
    if is_vector(dtype):
        return f"{name_of(dtype[0])}[{len(dtype.names)}]"
    return f"record ({', '.join(dtype.names)})" if dtype.names else str(dtype.name)


def is_vector(dtype: Any) -> bool:
    """As those of pyopencl.cltypes are."""
    if not dtype.names or dtype.names[0] != "s0":
        return False
    lane, count = dtype[0], len(dtype.names)
    return dtype.itemsize == count * lane.itemsize and all(dtype[i] == lane for i in range(count))


def details_of_record(dtype: Any) -> dict[str, Any]:
    """Fields that overlap are a union, which may hold anything."""
    members, end = [], 0
    for name in sorted(dtype.names, key=lambda name: int(dtype.fields[name][1])):
        field, offset = dtype.fields[name][:2]
        if offset < end or not type_of(field):
            return {}
        members.append(Member(_layer.encode(name), offset, type_of(field)))
        end = offset + field.itemsize
    return {"members": (Member * len(members))(*members), "member_count": len(members)}


def details_of(dtype: Any) -> dict[str, Any]:
    if dtype.subdtype:
        return {"element": type_of(dtype.base)}
    if is_vector(dtype):
        return {"element": type_of(dtype[0])}
    if dtype.names:
        return details_of_record(dtype)
    if not dtype.isnative:
        return {}
    if dtype.kind == "c":
        return {"element": type_of(np.finfo(dtype).dtype)}
    return {"number_class": NUMBER_CLASSES.get(dtype.kind, 0), "is_unsigned": dtype.kind == "u"}


@functools.cache
def type_of(dtype: Any) -> int | None:
    return define(name_of(dtype), dtype.itemsize, **details_of(dtype)) if dtype.itemsize else None


@functools.cache
def type_of_array(dtype: Any) -> int | None:
    return define(f"{name_of(dtype)}[]", 0, element=type_of(dtype))


def describe_value(value: object) -> tuple[int | None, int] | None:
    """The type and the size of a kernel's argument, if it is NumPy's."""
    if isinstance(value, np.generic):
        return type_of(value.dtype), value.dtype.itemsize
    if isinstance(value, np.ndarray) and value.size:
        return type_of(value.dtype if value.size == 1 else np.dtype((value.dtype, value.size))), value.nbytes
    return None


@functools.cache
def describe_code(code: bytes) -> tuple[int | None, int] | None:
    """The same for a value that PyOpenCL converts as set_scalar_arg_dtypes() has told it to."""
    dtype = np.dtype(code.decode())
    return type_of(dtype), dtype.itemsize


def layout_of(array: Any) -> ArrayLayout:
    """Of an array of NumPy's or of PyOpenCL's."""
    flags, shape = array.flags, array.shape
    rows, columns = (shape[0], shape[-1]) if len(shape) > 1 else (0, 0)
    is_column_major = flags.f_contiguous and not flags.c_contiguous
    # Axes that are merely in another order, or repeated, leave nothing out.
    span = array.dtype.itemsize + sum((length - 1) * stride for length, stride in zip(shape, array.strides))
    if not flags.forc and span <= array.nbytes:
        return ArrayLayout()
    return ArrayLayout(array.nbytes, array.dtype.itemsize, rows, columns, is_column_major, not flags.forc)
