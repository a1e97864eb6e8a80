"""Which code draws a warning from the front end. A line that must have one ends in a comment."""
import re
import shlex

from support import BUILD, Case


class Warnings(Case):
    def check(self, flag, source, *options):
        reply = self.call(BUILD / "focal-frontend", self.write("k.cl", source), *options).stdout
        found = re.findall(r'(?m)^ +diagnostic 0 "(-W[^"]*)".*\n +at ("[^"]*" \d+)', reply)
        marked = [number for number, line in enumerate(source.splitlines(), 1) if line.endswith("// warns")]
        self.assertEqual(sorted((kind, int(shlex.split(at)[1])) for kind, at in found),
                         [(flag, number) for number in marked], reply)

    def test_uninitialized(self):
        self.check("-Wuninitialized", """
            int unreached(void) { int a; return a; }
            int turned_off(void) { int a; return a; }
            int reached(void) { int a; return a; } // warns
            float2 set(float2 result, float to) { result.x = to; result.y = to; return result; }
            float2 add(float2 sum, float more) { sum += more; return sum; }
            kernel void k(global float2 *out, int mode) {
                float2 a, b, c, d;
                out[0] = set(a, 1);
                out[1] = add(b, 1); // warns
                c.x = c.y = reached();
                if (mode) d = c;
                out[2] = d + (0 && turned_off());
                if (sizeof(int) == 2) out[3] = turned_off();
            }""")

    def test_formats(self):
        self.check("-Wformat", """
            void unreached(void) { printf("%s", 1); }
            kernel void k(int i, ulong l, float f, float4 v, global int *p) {
                printf("%d", l); // warns
                printf("%ld", i); // warns
                printf("%d", f); // warns
                printf("%hd", f); // warns
                printf("%f", i); // warns
                printf("%f", v); // warns
                printf("%d %d", i); // warns
                printf("%d", i, i); // warns
                printf("%u %x %c %hhd %hu %lu %llu %f %lf %v4hlf %v4f %p %s", i, i, i, i, i, l, l, f, f, v, v, p, "s");
            }""")

    def test_returns(self):
        self.check("-Wreturn-type", """
            int never(int x) { x++; } // warns
            int one_side(int x) { if (x) return 1; } // warns
            int no_zero(int x) { if (x > 0) return 1; else if (x < 0) return -1; } // warns
            int both_sides(int x) { if (x > 0) return 1; if (x <= 0) return -1; }
            int listed(int x) { if (x == 0) return 4; else if (x == 1) return 5; }
            int switched(int x) { switch (x & 1) { case 0: return 4; case 1: return 5; } }
            int searched(int x) { for (int i = 0; i < 32; i++) if (x >> i) return i; }
            int result_unused(global int *p) { *p = 1; }
            int unreached(void) {}
            kernel void k(global int *p, int x) {
                if (x) result_unused(p);
                *p = never(x) + one_side(x) + no_zero(x) + both_sides(x) + listed(x) + switched(x) + searched(x);
            }""")

    def test_redefinitions(self):
        source = """
            #define BY_OPTION 2 // warns
            #define AGREES (3)
            #define SWITCH
            #define TWICE 1
            #define TWICE 2 // warns
            #define SPACED(a) a+1
            #define SPACED(a) a + 1
            #define UNUSED 1
            #define UNUSED 2
            #define MEANT 1
            #undef MEANT
            #define MEANT 2
            kernel void k(global int *p) { SWITCH *p = BY_OPTION + AGREES + TWICE + SPACED(1) + MEANT; }"""
        for ending in ["\n", "\r\n"]:
            self.check("-Wmacro-redefined", source.replace("\n", ending), "-DBY_OPTION=1", "-DAGREES=3", "-DSWITCH")

    def test_nan_tests(self):
        source = """
            #define IS_NUMBER(x) ((x) == (x))
            bool unreached(float x) { return isnan(x); }
            float next(global float *p) { return ++*p; }
            kernel void k(global int *out, global float *p, float f, float4 v, int i) {
                out[0] = isnan(f); // warns
                out[1] = any(v != v); // warns
                out[2] = IS_NUMBER(p[get_global_id(0)]); // warns
                out[3] = isunordered(f, *p); // warns
                out[4] = isnotequal(f, f); // warns
                out[5] = !isfinite(f); // warns
                out[6] = isinf(f); // warns
                out[7] = f == NAN; // warns
                out[8] = (i != i) + (f != *p) + isequal(f, *p) + (next(p) != next(p)) + (p[i++] == p[0]);
                out[9] = (as_uint(f) & 0x7fffffff) > 0x7f800000;
            }"""
        self.check("-Wnan-infinity-disabled", source, "-cl-fast-relaxed-math")
        self.check(None, source.replace("// warns", ""), "-cl-mad-enable")
