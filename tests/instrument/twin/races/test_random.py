"""Random kernels, each with one fault that `bug` switches on. TWIN_SEEDS sets how many."""
import os
import random

from groups import GroupCase

FAULTS = ["no_barrier", "wrong_fence", "collision", "other_group", "divergence", "outside"]


def exchange(choose, number, fault):
    """Lines in which each work-item stores its value, and then takes another's. They are safe unless `bug` is set."""
    is_local = fault != "other_group" and choose.random() < 0.6
    memory = f"tile{number}" if is_local else f"(out + {64 * (number + 1)} + 16 * group)"
    fence, other_fence = ("CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE")[::1 if is_local else -1]
    own = choose.choice(["l", "15 - l", "l * 5 % 16"])
    partner = f"({own}) ^ {choose.randrange(1, 16)}"
    rule = {"divergence": "barrier-divergence", "outside": "out-of-bounds"}.get(fault, "race")
    mark = f" // {rule}"

    store, wait, load = f"{memory}[{own}] = value;", f"barrier({fence});", f"value += {memory}[{partner}];"
    if fault == "no_barrier":
        store, wait, load = store + mark, f"barrier(bug ? 0 : {fence});", load + mark
    elif fault == "wrong_fence":
        store, wait, load = store + mark, f"barrier(bug ? {other_fence} : {fence});", load + mark
    elif fault == "collision":
        store = f"{memory}[{own}] = value; barrier({fence});\n{memory}[bug ? l / 2 : l] = l + 1;{mark}"
    elif fault == "other_group":
        store += mark
        load = f"value += {memory}[({partner}) + (bug && group ? -16 : 0)];{mark}"
    elif fault == "divergence":
        wait = f"if (!bug || l != {choose.randrange(16)})\n{wait}{mark}"
    elif fault == "outside":
        load = f"value += {memory}[({partner}) + 2000 * bug];{mark}"

    lines = [store, wait, load, f"barrier({fence});"]
    if choose.random() < 0.5:
        lines.insert(1, f"if (l % {choose.randrange(2, 5)}) value ^= {choose.randrange(99)};")
    if fault is None and choose.random() < 0.4:
        lines = [f"for (int round = 0; round <= group % {choose.randrange(1, 4)}; round++) {{", *lines, "}"]
    return [f"local int tile{number}[16];", *lines]


def kernel(seed):
    choose = random.Random(seed)
    count = choose.randrange(2, 5)
    faulty = choose.randrange(count)
    lines = [f"kernel void random{seed}(global int *out, local int *given, int bug)", "{",
             "int l = get_local_id(0), group = get_group_id(0), value = get_global_id(0) + 1;"]
    for number in range(count):
        lines += exchange(choose, number, FAULTS[seed % len(FAULTS)] if number == faulty else None)
    return "\n".join([*lines, "out[get_global_id(0)] = value;", "}", ""])


class Random(GroupCase):
    def test_planted_faults_and_nothing_else(self):
        for seed in range(int(os.environ.get("TWIN_SEEDS", len(FAULTS)))):
            with self.subTest(seed=seed):
                self.assert_marked_lines_are_found(self.write("random.cl", kernel(seed)))
