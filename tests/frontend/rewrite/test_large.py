"""Twins with so many checks that they are built in parts."""
import re

from support import BUILD
from twins import HEADING, TwinCase


def summing(name, count, parameters="", statement=""):
    """A function with that many checked reads. With `bug` set, only the last leaves `from`."""
    reads = "".join(f"    sum += from[(at + {i}) % 4];\n" for i in range(count - 1))
    return (f"int {name}(global int *from, int at, int bug{parameters})\n{{\n    int sum = 0;\n{reads}    {statement}\n"
            "    return sum + from[bug << 20]; // out-of-bounds\n}\n")


class Large(TwinCase):
    def out_of_line(self, source, *flags):
        twin = self.call(BUILD / "focal-frontend", "--twin", "test", *flags, self.write("k.cl", source)).stdout
        return re.findall(r"^FOCAL_OUT_OF_LINE int focal_\d+_(\w+)\(", twin, re.MULTILINE)

    def test_faults_are_found_in_each_function(self):
        source = summing("first", 130) + summing("second", 130) + HEADING + """{
            out[0] = first(few, fixed[0] & 3, bug) + second(many, 1, bug);
            few[-bug] = 2; // out-of-bounds
            out[1] = bug ? none[0] : 0; // null
        }"""
        self.assert_marked_lines_are_found(self.write("k.cl", source))

    def test_large_functions_stay_out_of_line_in_a_large_twin_for_a_gpu(self):
        functions = (summing("large", 60) + summing("small", 2) + summing("waiting", 20, "", "barrier(0);") +
                     summing("sampling", 20, ", sampler_t sampler"))
        kernel = """kernel void test(global int *out, sampler_t sampler, int at)
            { *out = large(out, at, 0) + small(out, at, 0) + waiting(out, at, 0) + sampling(out, at, 0, sampler); }"""
        self.assertEqual(self.out_of_line(functions + kernel), ["large"])
        self.assertEqual(self.out_of_line(functions + kernel, "--pocl"), [])
        self.assertEqual(self.out_of_line(functions + "kernel void test(global int *a) { *a = large(a, 1, 0); }"), [])
