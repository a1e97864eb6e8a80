"""What gets no twin, and what a twin leaves out, as the front end prints it when run by hand."""
from support import BUILD, Case

BOUNDS, DIVISION, RACE, UNWRITTEN = 1 << 0, 1 << 5, 1 << 6, 1 << 9


class Refusals(Case):
    def twin(self, source, *options, checks=BOUNDS, stable=0, status=0):
        path = self.write("k.cl", source)
        return self.call(BUILD / "focal-frontend", "--twin", "k", "--checks", str(checks), "--stable", str(stable),
                         path, *options, status=status).stdout

    def body(self, source, **keywords):
        return self.twin(source, **keywords).partition("void focal_twin_k(")[2]

    def test_reasons(self):
        for source, reason in [
            ("int f(int); kernel void k(global int *p) { *p = f(1); }", "'f', which another program defines"),
            ("extern constant int t[]; kernel void k(global int *p) { *p = t[1]; }", "'t', which another program"),
            ("int f(int n) { return n ? f(n - 1) : 0; } kernel void k(global int *p) { *p = f(1); }", "recursive"),
            ("global int n; kernel void set() { n = 1; } kernel void k(global int *p) { *p = n; }", "keeps its value"),
            ("kernel void k(global int *p) { static global int n; *p = n++; }", "keeps its value"),
            ("kernel void k(global int *p) { int (^one)(void) = ^{ return 1; }; *p = one(); }", "blocks"),
            ("kernel void f() { local int n; n = 1; } kernel void k() { f(); }", "has local variables"),
            ("kernel void other() {}", "not defined in this source"),
        ]:
            with self.subTest(reason):
                self.assertIn(reason, self.twin(source, "-cl-std=CL2.0", status=1))

    def test_what_the_kernel_does_not_reach_is_left_out(self):
        twin = self.twin("int f(int n) { return n ? f(n - 1) : 12345; }\nkernel void k(global int *p) { *p = 1; }")
        self.assertNotIn("12345", twin)

    def test_disabled_checks_are_absent(self):
        source = "kernel void k(global int *p, int n) { p[n] = 7 / n; }"
        bounds, division = self.body(source, checks=BOUNDS), self.body(source, checks=DIVISION)
        self.assertEqual(("focal_may_write_0_in_1(" in bounds, "focal_divides" in bounds), (True, False))
        self.assertEqual(("focal_may_" in division, "focal_divides" in division), (False, True))

    def test_stable_inputs_have_no_shadow_and_no_race(self):
        for code, is_checked in [("p = in + n;", False), ("p = n ? in : &in[2];", False), ("p++;", False),
                                 ("p = n ? in : other;", True), ("p = q; q = other;", True), ("set(&p, other);", True),
                                 ("n = at(other);", True), ("p = (global int *)(size_t)n;", True)]:
            twin = self.twin("int at(global int *p) { return p[1]; }\n"
                             "void set(global int **p, global int *q) { *p = q; }\n"
                             "kernel void k(global int *in, global int *other, global int *out, int n)\n"
                             f"{{ global int *p = in, *q = in; {code} out[n] = at(p) + 1; }}",
                             checks=RACE | UNWRITTEN, stable=1)
            with self.subTest(code):
                self.assertEqual("focal_note_read(focal, focal_path" in twin, is_checked)
                self.assertEqual("focal_load_shadow(focal, focal_path" in twin, is_checked)

    def test_only_doubtful_indices_are_checked(self):
        for index, is_checked in [("15", False), ("16", True), ("n & 15", False), ("n & 16", True), ("n % 16u", False),
                                  ("n % 16", True), ("(uint)n >> 28", False), ("n >> 28", True), ("2 * i + 1", False),
                                  ("2 * i + 2", True), ("i - 1", True), ("once", False), ("twice", True)]:
            body = self.body("kernel void k(int n) { int a[16], once = n & 7, twice = 0; twice += n;\n"
                             f"for (int i = 0; i < 8; i++) a[{index}] = 0; }}")
            with self.subTest(index):
                self.assertEqual("focal_may_index" in body, is_checked)

    def test_pointer_is_checked_unless_every_call_passes_enough(self):
        for calls, is_checked in [("f(four);", False), ("f(four); f(s.four);", False), ("f(four); f(three);", True),
                                  ("f(&n);", True), ("f(four + n);", True), ("f(grid[1]);", False),
                                  ("f(grid[n]);", True)]:
            twin = self.twin("void set(int *p) { p[3] = 0; } void f(int *p) { set(p); }\n"
                             "kernel void k(int n) { int four[4], three[3], grid[2][4]; struct { int four[4]; } s;\n"
                             + calls + "}")
            with self.subTest(calls):
                self.assertEqual("focal_may_access(focal, focal_path" in twin, is_checked)
