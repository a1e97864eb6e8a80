"""Launches random small kernels with random sizes, and prints for each launch whether it drew a finding.

    random_launches.py FIRST_SEED LAST_SEED
"""
import random
import sys

import focal
import numpy as np
import pyopencl as cl

INDICES = ["x", "x", "y * n + x", "y * n + x", "x * n + y", "x + m", "n * x", "2 * x + 1", "n - x", "x / 2", "k", "m"]
GUARDS = ["1", "1", "x < n", "x < n && y < m", "x == m", "x >= m", "y == 0"]
LOOPS = ["int k = x;", "int k = x;", "for (int k = x; k < 32; k += n)", "for (int k = 0; k < m; k++)"]


def write_kernel():
    own = random.choice(INDICES)

    def element(name):
        return f"{name}[{own if random.random() < 0.8 else random.choice(INDICES)}]"

    def statement():
        value = random.choice(["x + 9 * y", element("a"), element("b") + " + 1", element("b") + " / m"])
        return f"if ({random.choice(GUARDS)}) {element('a')} {random.choice(['=', '=', '+='])} {value};"

    body = " ".join(statement() for _ in range(random.randint(1, 2)))
    return ("kernel void k(global int *a, global int *b, int n, int m)\n"
            f"{{ int x = get_global_id(0), y = get_global_id(1); {random.choice(LOOPS)} {{ {body} }} }}")


def make_buffer(count):
    flags = random.choice([cl.mem_flags.READ_WRITE] * 9 + [cl.mem_flags.READ_ONLY])
    if random.random() < 0.2:
        return cl.Buffer(context, flags, 4 * count)
    return cl.Buffer(context, flags | cl.mem_flags.COPY_HOST_PTR, hostbuf=np.arange(count, dtype=np.int32))


def findings():
    counts = focal.count_findings()
    return counts.errors + counts.warnings + counts.repeats


context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
for seed in range(int(sys.argv[1]), int(sys.argv[2]) + 1):
    random.seed(seed)
    source = write_kernel()
    kernel = cl.Kernel(cl.Program(context, source).build(), "k")
    for _ in range(40):
        size = random.choice([4, 8]), random.choice([1, 1, 2])
        count = random.choice([size[0] * size[1], 32, 128])
        a = make_buffer(count)
        b = a if random.random() < 0.1 else make_buffer(random.choice([count, 128]))
        n, m = random.choice([1, 3, 4, 7, 8, 8]), random.randrange(4)
        before = findings()
        kernel(queue, size, (4, 1), a, b, np.int32(n), np.int32(m))
        cl.enqueue_copy(queue, np.empty(count, np.int32), a)
        print(findings() > before, repr(source), size, count, n, m)
