"""Random correct kernels compute the same as their twins, and faults planted in them are all found.

SEEDS=100-200 in the environment tries more."""
import os
import random

from twins import HEADING, TwinCase

PREAMBLE = """
typedef struct { uint head; uint items[4]; uint4 lanes; float real; } Record;
typedef struct { global uint *data; } Holder;
uint fetch(const global uint *from, uint index) { return from[index % 8]; }
uint bump(uint *counter) { return ++*counter; }
global uint *pick(global uint *a, global uint *b, uint which) { return which & 1 ? a : b + which % 8; }
"""

VARIABLES = """
    global uint *small = (global uint *)few, *large = (global uint *)many, *p = small, *q = large;
    global Record *records = (global Record *)many;
    global float *reals = (global float *)out + 64;
    local uint tile[2][4];
    uint x = 1, y = 2, count = 0, own[8] = {3, 1, 4, 1, 5, 9, 2, 6};
    Record record = {1, {2, 3, 4, 5}, (uint4)(6), 7};
    Holder holders[2] = {{small}, {large}};
    for (int i = 0; i < 8; i++)
        tile[i / 4][i % 4] = given[i] = i, reals[i] = 1.0f / (i + 3);
"""

# Each is the last element of its object, with `bug` 0.
EDGES = ["small[15 + bug]", "(large + 60)[3 + bug]", "own[7 + bug]", "tile[0][3 + bug]", "record.items[3 + bug]",
         "records[1].items[3 + bug]", "(*(given + 7 + bug))", "pick(small, large, 1)[15 + bug]"]


class Generator:
    """Every pointer has at least 8 elements after it, and no expression has two side effects that could meet."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def fill(self, forms, depth):
        form = self.random.choice(forms if depth > 0 else forms[:2])
        parts = {"V": self.value, "P": self.pointer, "L": self.lvalue}
        return "".join(parts[letter](depth - 1) if letter in parts else letter for letter in form)

    def pointer(self, depth):
        return self.fill(["p", "q", "(large + (V) % 56)", "&small[(V) & 7]", "((V) & 1 ? P : P)", "pick(P, large, V)",
                          "holders[(V) & 1].data", "(global uint *)(global char *)(P)", "(global uint *)(size_t)(P)",
                          "(x, P)"], depth)

    def lvalue(self, depth):
        return self.fill(["x", "y", "(P)[(V) % 8]", "(*(P))", "own[(V) % 8]", "tile[(V) & 1][(V) % 4]",
                          "record.items[(V) % 4]", "records[(V) % 4].items[(V) & 3]", "records[(V) & 3].lanes.hi.x",
                          "(records + (V) % 4)->head", "((local uint *)given)[(V) % 8]", "((V) % 8)[P]"], depth)

    def value(self, depth):
        return self.fill(["7u", "L", "L", "L", "V + V", "(V) * (V)", "((V) ^ (V) >> 3)", "(V) / ((V) | 1)",
                          "((V) % 3 ? V : V)", "(uint)((V) && (V))", "fetch(P, V)", "vload2((V) % 4, P).y",
                          "(uint)fixed[(V) % 16]", "((uint4)(V)).z", "((uint2)own[(V) % 8]).y",
                          "as_uint(as_int((uint)(V)))", "(uint)sizeof(L)", "min((uint)(V), (uint)(V))"], depth)

    def statement(self):
        return self.fill(["L = V;", "L += V;", "L++;", "L ^= bump(&count);", "L %= (V) | 1;", "p = P;", "q = P;",
                          "holders[(V) & 1].data = P;", "record = records[(V) % 4];", "records[(V) % 4].lanes.wx += V;",
                          "vstore4((uint4)(V), (V) & 1, P);", "atomic_xor(P, V);", "if ((V) & 2) L = V; else L -= V;",
                          "for (int i = 0; i < 4; i++) p[2 * i + 1] += own[7 - i] + (V);",
                          "reals[(V) % 8] += reals[(V) % 8] * 0.3f;", "reals[(V) % 8] -= 0.01f * bump(&count);"], 3)

    def kernel(self):
        lines = []
        for i in range(40):
            lines.append(f"{self.statement()} out[{i}] = x + y;")
            if self.random.random() < 0.1 or i == 0:
                form = self.random.choice(["x += {};", "{} = y;", "{}++;"])
                lines.append(form.format(self.random.choice(EDGES)) + " // out-of-bounds")
        return PREAMBLE + HEADING + "\n{" + VARIABLES + "\n".join(lines) + "\n}\n"


class Random(TwinCase):
    def test_twins_agree(self):
        first, last = map(int, os.environ.get("SEEDS", "1-2").split("-"))
        for seed in range(first, last + 1):
            with self.subTest(seed=seed):
                self.assert_marked_lines_are_found(self.write("random.cl", Generator(seed).kernel()), "-w")
