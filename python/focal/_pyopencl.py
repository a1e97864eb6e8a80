"""Wraps the places where PyOpenCL hands NumPy's data to OpenCL, to tell the layer its types. The layer does the checks.

Each wrapper passes its arguments on as they are, and keeps none of them alive."""
from __future__ import annotations

import ctypes
import functools
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from . import _dtypes, _layer
from ._layer import handle_of

FIRST_KNOWN_YEAR, LAST_KNOWN_YEAR = 2022, 2026
TPFLAGS_HAVE_VECTORCALL = 1 << 11
HOOKED = "_focal_has_hooked"  # an attribute of PyOpenCL's modules, since `focal run` and pytest each bring this package

# For each function that copies, the position of the host's array.
TRANSFERS = {
    "_enqueue_read_buffer_rect": 2,
    "_enqueue_write_buffer_rect": 2,
    "_enqueue_read_image": 4,
    "_enqueue_write_image": 4,
}

Function = Callable[..., Any]


def wrap(owner: Any, name: str, wrapper: Function, *settings: Any) -> None:
    """`wrapper` gets the settings, the original function, and then the arguments."""
    original = getattr(owner, name)
    prepared = functools.partial(wrapper, *settings, original)

    @functools.wraps(original)
    def replacement(*arguments: Any, **keywords: Any) -> Any:
        return prepared(*arguments, **keywords)

    setattr(owner, name, replacement)


def make_constructor_replaceable(cls: Any) -> None:
    """nanobind gives a class a shortcut to its first __init__. Without it, Python looks __init__ up as usual."""
    if sys.implementation.name == "cpython" and type(cls).__flags__ & TPFLAGS_HAVE_VECTORCALL:
        tp_vectorcall_offset = id(type(cls)) + object.__basicsize__ + 5 * ctypes.sizeof(ctypes.c_void_p)
        ctypes.c_void_p.from_address(id(cls) + ctypes.c_ssize_t.from_address(tp_vectorcall_offset).value).value = None


class Hooks:
    def __init__(self, layer: _layer.Interface) -> None:
        self.layer = layer
        self.describe = layer.describe_host_data
        self.dtypes: dict[int | None, Any] = {}  # of the array for which each buffer was allocated

    def hook_core(self, cl: Any) -> None:
        make_constructor_replaceable(cl.Buffer)
        wrap(cl.Buffer, "__init__", self.create_buffer)
        wrap(cl.Kernel, "set_arg", self.set_argument)
        wrap(cl.Kernel, "_set_arg_multi", self.set_arguments, 2, _dtypes.describe_value)
        wrap(cl.Kernel, "_set_arg_buf_multi", self.set_arguments, 2, _dtypes.describe_value)
        wrap(cl.Kernel, "_set_arg_buf_pack_multi", self.set_arguments, 3, _dtypes.describe_code)
        wrap(cl, "_enqueue_read_buffer", self.read_buffer)
        wrap(cl, "_enqueue_write_buffer", self.write_buffer)
        for name, position in TRANSFERS.items():
            wrap(cl, name, self.transfer, position)
        wrap(cl.MemoryPool, "allocate", self.allocate)
        wrap(cl.MemoryPool, "__call__", self.allocate)
        if hasattr(cl, "SVMPool"):
            wrap(cl.SVMPool, "__call__", self.allocate)

    def hook_array(self, array_class: Any) -> None:
        wrap(array_class, "__init__", self.create_array)
        wrap(array_class, "_get", self.get_array)
        data = array_class.data
        array_class.data = property(functools.partial(self.get_data, data.fget), doc=data.__doc__)

    def call_with_array(self, array: object, function: Function, arguments: Any, keywords: Any) -> Any:
        if not isinstance(array, np.ndarray):
            return function(*arguments, **keywords)
        try:
            self.describe(_dtypes.type_of_array(array.dtype), array.nbytes)
            return function(*arguments, **keywords)
        finally:
            self.describe(None, 0)

    def transfer(self, position: int, original: Function, /, *arguments: Any, **keywords: Any) -> Any:
        array = arguments[position] if position < len(arguments) else None
        return self.call_with_array(array, original, arguments, keywords)

    def create_buffer(self, original: Function, /, *arguments: Any, **keywords: Any) -> None:
        array = arguments[4] if len(arguments) > 4 else keywords.get("hostbuf")
        self.call_with_array(array, original, arguments, keywords)
        if isinstance(array, np.ndarray):
            self.layer.set_layout(handle_of(arguments[0]), _dtypes.layout_of(array))

    def write_buffer(self, original: Function, /, *arguments: Any, **keywords: Any) -> Any:
        event = self.transfer(2, original, *arguments, **keywords)
        if layout := layout_from_start(arguments, keywords, "dst_offset"):
            self.layer.set_layout(handle_of(arguments[1]), layout)
        return event

    def read_buffer(self, original: Function, /, *arguments: Any, **keywords: Any) -> Any:
        event = self.transfer(2, original, *arguments, **keywords)
        if layout := layout_from_start(arguments, keywords, "src_offset"):
            self.layer.check_read_layout(handle_of(arguments[1]), layout)
        return event

    def set_argument(self, original: Function, /, *arguments: Any, **keywords: Any) -> Any:
        description = _dtypes.describe_value(arguments[2]) if len(arguments) > 2 else None
        try:
            self.describe(*description or (None, 0))
            return original(*arguments, **keywords)
        finally:
            self.describe(None, 0)

    def set_arguments(self, width: int, describe: Function, original: Function, kernel: Any, items: Any) -> None:
        """Each argument takes `width` items, of which the second shows its type. Those with one are set singly."""
        start = 0
        for at in range(0, len(items), width):
            description = describe(items[at + 1])
            if not description:
                continue
            if start < at:
                original(kernel, items[start:at])
            start = at + width
            try:
                self.describe(*description)
                original(kernel, items[at:start])
            finally:
                self.describe(None, 0)
        if start < len(items):
            original(kernel, items[start:])

    def allocate(self, original: Function, /, *arguments: Any, **keywords: Any) -> Any:
        block = original(*arguments, **keywords)
        size = arguments[1] if len(arguments) > 1 else keywords["size"]
        if size:
            self.layer.reuse_memory(handle_of(block))
            self.layer.set_size_in_use(handle_of(block), int(size))
        return block

    def create_array(self, original: Function, array: Any, /, *arguments: Any, **keywords: Any) -> None:
        original(array, *arguments, **keywords)
        handle = handle_of(array)
        is_view = (arguments[5] if len(arguments) > 5 else keywords.get("data")) is not None
        if not is_view:
            self.dtypes[handle] = array.dtype
            if array.allocator is not None:
                self.layer.reuse_memory(handle)
        elif handle not in self.dtypes or self.dtypes[handle] != array.dtype:
            self.layer.allow_any_contents(handle)

    def get_array(self, original: Function, array: Any, /, *arguments: Any, **keywords: Any) -> Any:
        self.layer.set_layout(handle_of(array), _dtypes.layout_of(array))
        return original(array, *arguments, **keywords)

    def get_data(self, original: Function, array: Any) -> Any:
        """A script asks for an array's data to give it to a kernel of its own."""
        data = original(array)
        self.layer.suggest_contents(handle_of(data), _dtypes.type_of_array(array.dtype))
        self.layer.set_layout(handle_of(data), _dtypes.layout_of(array))
        return data


def build_from_source(original: Function, /, *arguments: Any, **keywords: Any) -> Any:
    """PyOpenCL's cache may have a binary from a run without Focal, which would hide the source."""
    return original(*arguments[:3], **{**keywords, "cache_dir": False})


def layout_from_start(arguments: Any, keywords: Any, offset: str) -> _layer.ArrayLayout | None:
    """Of the array in a call with (queue, buffer, array), unless it goes to or comes from further into the buffer."""
    if len(arguments) == 3 and isinstance(arguments[2], np.ndarray) and not keywords.get(offset):
        return _dtypes.layout_of(arguments[2])
    return None


@functools.cache
def hooks_for(layer_path: str) -> Hooks | None:
    layer = _layer.load(layer_path)
    return Hooks(layer) if layer else None


def is_known(pyopencl: ModuleType) -> bool:
    year = getattr(pyopencl, "VERSION", (0,))[0]
    has_setters = hasattr(getattr(pyopencl, "Kernel", None), "_set_arg_buf_pack_multi")
    return has_setters and bool(FIRST_KNOWN_YEAR <= year <= LAST_KNOWN_YEAR)


def hook(module: ModuleType) -> None:
    """`module` is pyopencl or pyopencl.array, and has been executed."""
    pyopencl, path = sys.modules["pyopencl"], _layer.listed_path()
    hooks = hooks_for(path) if path else None
    if not hooks or hasattr(module, HOOKED):
        return
    setattr(module, HOOKED, True)
    if not is_known(pyopencl):
        if module is pyopencl:
            version = getattr(pyopencl, "VERSION_TEXT", "without a version")
            _layer.notice(f"not checked: NumPy's types, because PyOpenCL {version} is not known")
    elif module is pyopencl:
        hooks.hook_core(pyopencl._cl)
        wrap(pyopencl.Program, "build", build_from_source)
    else:
        hooks.hook_array(module.Array)
