"""focal kernels"""
import json

from support import Case

SOURCE = """
#include "types.h"
struct opaque;
kernel __attribute__((reqd_work_group_size(4, 2, 1)))
void advance(global const real *restrict in, local real *tile, constant pair *pairs, global struct opaque *raw,
          real factor, pair offset, float3 direction, write_only image2d_t image, lookup sampler) {}
kernel void nothing(void) {}
"""
TYPES = "typedef REAL real;\ntypedef struct { int a; char b; } pair;\ntypedef sampler_t lookup;\n"


class Kernels(Case):
    def setUp(self):
        super().setUp()
        self.file = self.write("my kernels/k.cl", SOURCE)
        self.write("my kernels/types.h", TYPES)

    def test_json(self):
        kernels = json.loads(self.focal("kernels", self.file, "-D", "REAL=float2", "--json").stdout)["kernels"]
        kernels = {kernel["name"]: kernel for kernel in kernels}
        self.assertEqual(kernels["nothing"]["parameters"], [])
        advance = kernels["advance"]
        self.assertEqual(advance["required_work_group_size"], [4, 2, 1])
        self.assertGreaterEqual(advance["max_work_group_size"], 8)
        keys = ["name", "kind", "address_space", "resolved_type", "size", "element_size"]
        self.assertEqual([[parameter.get(key) for key in keys] for parameter in advance["parameters"]], [
            ["in", "pointer", "global", "float2", 8, 8],
            ["tile", "pointer", "local", "float2", None, 8],
            ["pairs", "pointer", "constant", None, 8, 8],
            ["raw", "pointer", "global", None, 8, None],
            ["factor", "value", "private", "float2", 8, None],
            ["offset", "value", "private", None, 8, None],
            ["direction", "value", "private", "float3", 16, None],
            ["image", "image", "global", "image2d_t", 8, None],
            ["sampler", "sampler", "private", "sampler_t", 8, None],
        ])
        self.assertEqual(advance["parameters"][0]["qualifiers"], ["const", "restrict"])
        self.assertEqual(advance["parameters"][7]["access"], "write_only")

    def test_text(self):
        text = self.focal("kernels", "-DREAL=short", self.file).stdout
        self.assertIn("kernel void advance(global const real *restrict in, local real *tile,", text)
        self.assertRegex(text, r"4  factor +real = short, 2 bytes; unused\n")
        self.assertIn("must be 4 x 2 x 1", text)

    def test_use_of_parameters(self):
        source = self.write("use.cl", """kernel void k(global int *in, global int *out, global int *both,
            global int *spare, global int *lost, int n) { *out = in[n]; *both += (int)(ulong)lost; }""")
        kernel, = json.loads(self.focal("kernels", source, "--json").stdout)["kernels"]
        self.assertEqual([parameter["use"] for parameter in kernel["parameters"]],
                         ["read", "written", "read and written", "unused", "escapes", "read"])

    def test_a_failed_build_prints_its_log(self):
        result = self.focal("kernels", self.write("bad.cl", "\n#error planted \x1b[2J\n"), status=1)
        self.assertRegex(result.stderr, r"(?s)bad\.cl.*:2:\d+:.*planted")
        self.assertNotIn("\x1b", result.stderr)
        self.assertEqual(result.stdout, "")

    def test_bad_input(self):
        self.assertIn("No such file", self.focal("kernels", "none.cl", status=2).stderr)
        self.assertIn("not text", self.focal("kernels", self.write("k.spv", b"\3\2\0\0"), status=2).stderr)
        self.assertIn("no device 99", self.focal("kernels", self.file, "--device", "99", status=1).stderr)
        self.assertIn("build options", self.focal("kernels", self.file, "-no-such", status=1).stderr)
        self.assertIn("0 kernels", self.focal("kernels", self.write("empty.cl", "")).stdout)
