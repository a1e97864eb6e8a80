#!/usr/bin/env python3
"""Faulty on purpose. Run it as `focal run -- python3 scale.py`."""

import numpy as np
import pyopencl as cl

SOURCE = "kernel void scale(global float *data, float factor) { data[get_global_id(0)] *= factor; }"

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
kernel = cl.Program(context, SOURCE).build().scale

data = np.ones(256, dtype=np.float32)
buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=data)
kernel(queue, data.shape, None, buffer, np.float32(2))

result = np.empty(data.shape)
try:
    cl.enqueue_copy(queue, result, buffer)  # The fault: NumPy's arrays hold doubles unless told otherwise.
    print(result[0])
except cl.Error as error:
    print(error)
