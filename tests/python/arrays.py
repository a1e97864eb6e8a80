"""Uses NumPy wrongly if its argument is "faulty", and rightly otherwise. A comment names the rule of a faulty line."""
import sys

import focal
import numpy as np
import pyopencl as cl
import pyopencl.array
import pyopencl.tools
from pyopencl import cltypes

FAULTY = sys.argv[1] == "faulty"
N = 250
SOURCE = """
typedef struct { int count; float weight; } item;
kernel void scale(global float *data, float factor) { data[get_global_id(0)] *= factor; }
kernel void green(global uchar3 *data) { data[get_global_id(0)].y = data[get_global_id(0)].x; }
kernel void add(global float4 *data, float4 step) { data[get_global_id(0)] += step; }
kernel void weigh(global item *data) { data[get_global_id(0)].weight *= 2; }
"""
context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
program = cl.Program(context, SOURCE).build()
scale, green, add, weigh = (cl.Kernel(program, name) for name in ("scale", "green", "add", "weigh"))
two, step = np.float32(2), cltypes.make_float4(1, 2, 3, 4)


def pick(wrong, right):
    return wrong if FAULTY else right


def upload(array):
    return cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=array)


def floats(shape=N, order="C"):
    return np.ones(shape, np.float32, order)


def scalars():
    data = upload(floats())
    for factor in two, pick(np.int32(2), two), two.tobytes():
        scale(queue, (N,), None, data, factor)  # arg/type-mismatch
    scale.set_arg(1, pick(np.int32(2), two))  # arg/type-mismatch
    rows = upload(floats((N, 4)))
    add(queue, (N,), None, rows, pick(cltypes.make_int4(1, 2, 3, 4), step))  # arg/type-mismatch
    add(queue, (N,), None, rows, floats(4))
    typed = cl.Kernel(program, "scale")
    typed.set_scalar_arg_dtypes([None, pick(np.int32, np.float32)])
    typed(queue, (N,), None, data, 2)  # arg/type-mismatch


def buffers():
    dtype = pick(np.float64, np.float32)
    scale(queue, (N,), None, upload(np.ones(N, dtype)), two)  # arg/buffer-type
    data = cl.Buffer(context, 0, N * np.dtype(dtype).itemsize)
    cl.enqueue_copy(queue, data, np.ones(N, dtype))
    scale(queue, (N,), None, data, two)  # arg/buffer-type
    scale(queue, (N,), None, cl.array.zeros(queue, N, dtype).data, two)  # arg/buffer-type
    for array in np.zeros(4 * N, np.uint8), np.ones(N // 2, np.complex64), np.zeros(N, cltypes.float2), bytes(4 * N):
        scale(queue, (N,), None, upload(array), two)


def records():
    fields = [("count", np.int32), ("weight", np.float32)]
    weigh(queue, (N,), None, upload(np.ones(N, pick(fields[::-1], fields))))  # arg/struct-layout
    data = upload(floats())
    scale(queue, (N,), None, data, two)
    cl.enqueue_copy(queue, pick(np.empty(N // 2), floats()), data)  # arg/result-type


def views():
    bits = cl.array.to_device(queue, floats().view(np.int32))
    scale(queue, (N,), None, bits.view(np.float32).data, two)
    assert bits.get().view(np.float32)[0] == 2
    assert (bits.view(np.float32).copy() + 1).get()[0] == 3
    whole = cl.array.to_device(queue, floats(2 * N))
    scale(queue, (N,), None, pick(whole[::2], whole[:N]).data, two)  # arg/array-layout


def layouts():
    green(queue, (N // 2,), None, upload(np.ones((N, pick(3, 4)), np.uint8)))  # arg/array-layout
    add(queue, (N,), None, upload(floats((N, 4), pick("F", "C"))), step)  # arg/array-layout
    matrix = upload(floats((N, 3), "F"))
    scale(queue, (3 * N,), None, matrix, two)
    cl.enqueue_copy(queue, floats((3, N)), matrix)
    cl.enqueue_copy(queue, floats((N, 3), pick("C", "F")), matrix)  # arg/array-layout
    cl.array.to_device(queue, floats((N, 3))).reshape(3, N).T.get()


def pools():
    pool = cl.tools.MemoryPool(cl.tools.ImmediateAllocator(queue))
    cl.array.to_device(queue, np.ones(N, np.int32), allocator=pool)
    array = cl.array.zeros(queue, N - 1, np.float32, allocator=pool)
    assert array.data.size > 4 * N and pool.held_blocks == 0
    focal.name_object(array, "pooled")
    scale(queue, (pick(N, N - 1),), None, array.data, two)  # memory/overflow
    cl.enqueue_copy(queue, pool(array.nbytes), array.data)


for part in scalars, buffers, records, views, layouts, pools:
    part()
    queue.finish()
print(focal.count_findings().errors)
