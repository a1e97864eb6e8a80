"""What the front end makes of a source, as it prints it when run by hand."""
import re
import shlex

from support import BUILD, Case


class Parse(Case):
    def reply(self, source, *options, status=0):
        return self.call(BUILD / "focal-frontend", self.write("k.cl", source), *options, status=status).stdout

    def rows(self, reply, name):
        return [shlex.split(line) for line in re.findall(rf"(?m)^ +{name} (.*)$", reply)]

    def places(self, reply):
        """File, line, column and text of each diagnostic."""
        rows = [shlex.split(line) for line in re.findall(r"(?m)^ +diagnostic .*\n +at (.*)$", reply)]
        return [(row[0], int(row[1]), int(row[2]), row[5]) for row in rows]

    def test_parameters(self):
        reply = self.reply("typedef float real; typedef global int *ints; typedef write_only image2d_t output;\n"
                           "void helper(int a) {}\n"
                           "__kernel void k(global const real *restrict a, local unsigned int b[4],\n"
                           "    constant uchar4 *c, output d, image3d_t e, sampler_t f, ints g,\n"
                           "    global volatile void *h, long i) {}")
        self.assertEqual([row[0] for row in self.rows(reply, "kernel")], ["k"])
        types = [row[1] for row in self.rows(reply, "type")]
        read_only, write_only, none = "4512", "4513", "4515"
        self.assertEqual([[*row[:5], types[int(row[5])]] for row in self.rows(reply, "parameter")], [
            ["a", "real", "2", none, "3", "float"],
            ["b", "uint", "4", none, "0", "uint"],
            ["c", "uchar4", "3", none, "1", "uchar4"],
            ["d", "output", "5", write_only, "0", "image2d_t"],
            ["e", "image3d_t", "5", read_only, "0", "image3d_t"],
            ["f", "sampler_t", "6", none, "0", "sampler_t"],
            ["g", "int", "2", none, "0", "int"],
            ["h", "void", "2", none, "4", "void"],
            ["i", "long", "1", none, "0", "long"],
        ])

    def test_layouts(self):
        reply = self.reply("#pragma pack(push, 1)\nstruct tight { char a; int b; };\n#pragma pack(pop)\n"
                           "struct item { char tag; float3 at; short grid[2][3]; struct tight last; };\n"
                           "kernel void k(struct item one) {}")
        sizes = {row[1]: int(row[2]) for row in self.rows(reply, "type")}
        self.assertEqual((sizes["struct item"], sizes["short[2][3]"], sizes["struct tight"]), (64, 12, 5))
        self.assertEqual({row[0]: int(row[1]) for row in self.rows(reply, "member") if row[0]},
                         {"a": 0, "b": 1, "tag": 0, "at": 16, "grid": 32, "last": 44})

    def test_places_are_those_of_the_original(self):
        self.write("helper.h", "\n/* two\n lines */ int f(void) { int h;   return h; }\n")
        source = ('\ufeff#include "helper.h"\n#define TWICE(x) ((x) + (x))\n#define HIDDEN (c + 1)\n'
                  "kernel void k(global int *out) {\n"
                  "    int a, b, c, d;\n"
                  "    out[0] =  /* note */  TWICE(1) +   a;\n"
                  "    out[1] = TWICE(2 +\n"
                  "        3) +  b;\n"
                  "    out[2] =   HIDDEN;\n"
                  '#line 70 "made.cl"\n'
                  "    out[3] =     d + f();\n}")
        for ending in ["\n", "\r\n"]:
            self.assertEqual(self.places(self.reply(source.replace("\n", ending))), [
                ("./helper.h", 3, 41, "h"), ("", 6, 40, "a"), ("", 8, 15, "b"), ("", 9, 16, "HIDDEN"),
                ("made.cl", 70, 18, "d")])

    def test_only_options_that_change_the_meaning_are_passed_on(self):
        self.write("my headers/real.h", "typedef WIDTH(REAL) real;")
        reply = self.reply("#include <real.h>\nkernel void k(real x) { int *generic_pointer = &GLOBAL; }",
                           "-cl-nv-verbose", "-Werror", "-D", "REAL=float", "-DWIDTH(t)=PASTE(t,4)", "-cl-std=CL2.0",
                           "-DPASTE(a,b)=a##b", '-I "my headers"', '-D"GLOBAL=((global int *)0)[1]"')
        self.assertEqual(self.rows(reply, "type")[0][1], "float4")

    def test_questions(self):
        reply = self.reply("#ifdef A\n#if B > 1 && !defined(C) && GIVEN\n#endif\n#endif\n// #if NOT_THIS\n"
                           "#define HIDES defined D\n", "-DGIVEN")
        self.assertEqual(self.rows(reply, "question"), [["A", "0"], ["B", "1"], ["C", "0"], ["D", "0"]])

    def test_built_ins_of_vendors_and_of_half(self):
        reply = self.reply("kernel void k(global uint *a, global half *h)\n"
                           "{ a[0] = amd_bfe(a[1], 1u, 2u) + intel_sub_group_shuffle(a[2], 1u) + vload_half(0, h); }")
        self.assertEqual(len(self.rows(reply, "kernel")), 1)

    def test_one_error_leaves_no_kernels(self):
        reply = self.reply("kernel void good(int a) {}\nkernel void bad(int a) {   a = nothing; }", status=1)
        self.assertEqual(self.rows(reply, "kernel"), [])
        self.assertEqual(self.places(reply), [("", 2, 32, "nothing")])
        self.assertIn("line 2: use of undeclared identifier", self.rows(reply, "failure")[0][0])

    def test_bad_input(self):
        self.assertRegex(self.reply('#include "none.h"', status=1), "(?s)none.h' file not found.*unrepeatable")
        self.assertIn("not OpenCL C", self.reply("", "-cl-std=CLC++", status=1))
        self.assertIn("usage", self.call(BUILD / "focal-frontend", status=2).stderr)
        self.assertIn("malformed", self.call(BUILD / "focal-frontend", "--serve", input="garbage", status=2).stderr)
