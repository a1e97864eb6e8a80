"""The layer's table of functions, as layer/dispatch/interface.h declares it."""
from __future__ import annotations

import ctypes
import functools
import os
import sys
from ctypes import POINTER, PYFUNCTYPE, Structure, c_bool, c_char_p, c_size_t, c_uint8, c_uint64, c_void_p

LIBRARY = "libfocal_layer.so"
LAYER_INTERFACE_FOCAL = 0x466F636C


class Member(Structure):
    _fields_ = [("name", c_char_p), ("offset", c_size_t), ("type", c_void_p)]


class TypeDescription(Structure):
    _fields_ = [
        ("name", c_char_p),
        ("size", c_size_t),
        ("element", c_void_p),
        ("members", POINTER(Member)),
        ("member_count", c_size_t),
        ("number_class", c_uint8),
        ("is_unsigned", c_bool),
    ]


class ArrayLayout(Structure):
    _fields_ = [
        ("size", c_size_t),
        ("item_size", c_size_t),
        ("rows", c_size_t),
        ("columns", c_size_t),
        ("is_column_major", c_bool),
        ("has_gaps", c_bool),
    ]


class Interface(Structure):
    _fields_ = [
        ("size", c_size_t),
        ("name_object", PYFUNCTYPE(None, c_void_p, c_char_p)),
        ("set_size_in_use", PYFUNCTYPE(None, c_void_p, c_size_t)),
        ("label_test", PYFUNCTYPE(None, c_char_p)),
        ("count_findings", PYFUNCTYPE(None, POINTER(c_uint64))),
        ("define_type", PYFUNCTYPE(c_void_p, POINTER(TypeDescription))),
        ("describe_host_data", PYFUNCTYPE(None, c_void_p, c_size_t)),
        ("reuse_memory", PYFUNCTYPE(None, c_void_p)),
        ("suggest_contents", PYFUNCTYPE(None, c_void_p, c_void_p)),
        ("allow_any_contents", PYFUNCTYPE(None, c_void_p)),
        ("set_layout", PYFUNCTYPE(None, c_void_p, POINTER(ArrayLayout))),
        ("check_read_layout", PYFUNCTYPE(None, c_void_p, POINTER(ArrayLayout))),
    ]


def notice(message: str) -> None:
    if sys.stderr:
        print(f"focal: {message}", file=sys.stderr)


def encode(text: str) -> bytes:
    return text.encode(errors="backslashreplace")


def listed_path() -> str | None:
    paths = os.environ.get("OPENCL_LAYERS", "").split(":")
    return next((path for path in paths if os.path.basename(path) == LIBRARY), None)


@functools.cache
def load(path: str) -> Interface | None:
    """Opens the library that the loader will open, and so starts no driver before the script does."""
    layer = Interface()
    try:
        ask = ctypes.CDLL(path).clGetLayerInfo
    except OSError as error:
        notice(f"cannot load the layer: {error}")
        return None
    size = ctypes.sizeof(layer)
    if ask(LAYER_INTERFACE_FOCAL, c_size_t(size), ctypes.byref(layer), None) == 0 and layer.size == size:
        return layer
    notice(f"{os.path.dirname(__file__)} and {path} are of different versions, so NumPy's types are not checked")
    return None


def find() -> Interface | None:
    path = listed_path()
    return load(path) if path else None


def handle_of(target: object) -> int | None:
    """Of a PyOpenCL object, an SVM allocation or an array."""
    target = getattr(target, "base_data", target)
    return getattr(target, "int_ptr", None) or getattr(target, "svm_ptr", None)
