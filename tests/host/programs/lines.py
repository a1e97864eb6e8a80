"""Faults on several lines, some while PyOpenCL has given up the interpreter's lock and another thread wants it."""

import contextlib
import threading

import numpy as np
import pyopencl as cl

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, 64)
kernel = cl.Program(context, "kernel void take(long value) {}").build().take


def größer():
    with contextlib.suppress(cl.Error):
        cl.enqueue_copy(queue, np.empty(200, np.uint8), buffer)  # thread


thread = threading.Thread(target=größer)
thread.start()
for _ in range(3):
    with contextlib.suppress(cl.Error):
        cl.enqueue_copy(queue, np.empty(100, np.uint8), buffer)  # first
    with contextlib.suppress(cl.Error):
        cl.enqueue_copy(queue, np.empty(100, np.uint8), buffer)  # second
    with contextlib.suppress(cl.Error):
        kernel(queue, (1,), None, np.int32(1))  # invoker
thread.join()
