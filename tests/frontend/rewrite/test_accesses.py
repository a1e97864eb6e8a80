"""Each kind of access, and each way for a pointer to get there."""
from pathlib import Path

from twins import HEADING, LAUNCH, TwinCase

HERE = Path(__file__).parent


class Accesses(TwinCase):
    def test_accesses(self):
        self.assert_marked_lines_are_found(HERE / "accesses.cl")

    def test_pointers(self):
        self.assert_marked_lines_are_found(HERE / "pointers.cl")

    def test_loops_in_the_oldest_language(self):
        self.assert_marked_lines_are_found(HERE / "loops.cl", "-cl-std=CL1.1")

    def test_images(self):
        self.assert_marked_lines_are_found(HERE / "images.cl", "-cl-kernel-arg-info")

    def test_generic_address_space(self):
        self.assert_marked_lines_are_found(HERE / "generic.cl", "-cl-std=CL2.0", may_be_unsupported=True)

    def test_bad_write_changes_nothing_and_bad_read_gives_zero(self):
        path = self.write("k.cl", HEADING + """{
            global int (*rows)[4] = (global int (*)[4])few;
            out[5] = bug ? rows[0][4 * bug] : 0;
            if (bug)
                rows[1][4 * bug] = -1, rows[2][4 * bug]++, few[bug * (many - few)] = -1;
        }""")
        result, found = self.checked(path, bug=1)
        self.assertEqual(len(found), 4)
        self.assertEqual(result.stdout, self.call(LAUNCH, path, "", "0").stdout)

    def test_null_is_found_without_bounds(self):
        path = self.write("k.cl", HEADING + """{
            out[0] = bug ? none[3] : 0; // null
            out[1] = 1 / (1 - bug); // division-by-zero
        }""")
        self.assert_marked_lines_are_found(path, disable="kernel/out-of-bounds,kernel/division-by-zero")

    def test_local_variable_in_a_function_that_is_not_inlined(self):
        path = self.write("k.cl", """
            __attribute__((noinline)) int swap(local int *tile, int i, int value)
            {
                int old = tile[1] + tile[i]; // out-of-bounds
                tile[2] = value;
                return old;
            }
            """ + HEADING + """{
            local int tile[4];
            for (int i = 0; i < 4; i++)
                tile[i] = 10 + i;
            out[0] = swap(tile, 3 + bug, 7);
            out[1] = tile[2];
        }""")
        self.assert_marked_lines_are_found(path)
