"""Runs a kernel with launch.c, bare and as its twin."""
import re

from support import BUILD, Case

LAUNCH = BUILD / "tests/frontend/rewrite/rewrite_launch"
UNSUPPORTED = 77
HEADING = """kernel void test(global int *out, global int *few, global int *many, constant int *fixed, local int *given,
                 global int *none, int bug)"""


class TwinCase(Case):
    def checked(self, path, options="", bug=0, disable=None):
        """The run, and the lines and rules of its findings in the kernel."""
        log = f"log{bug}"
        (self.folder / log).unlink(missing_ok=True)
        settings = f"json_path={log}" + (f":disable={disable}" if disable else "")
        result = self.focal("run", "--level=kernel", "--", LAUNCH, path, options, str(bug), options=settings,
                            status=None)
        self.assertIn(result.returncode, (0, 1), result.stderr)
        found = [(finding["location"]["line"], finding["rule"].removeprefix("kernel/"))
                 for finding in self.findings(log) if finding["rule"].startswith("kernel/")]
        return result, sorted(found)

    def assert_marked_lines_are_found(self, path, options="", disable=None, may_be_unsupported=False):
        """With `bug` 0 the twin is silent and computes the same. With 1 it reports the lines that end with a rule."""
        bare = self.call(LAUNCH, path, options, "0", status=None if may_be_unsupported else 0)
        if bare.returncode == UNSUPPORTED:
            self.skipTest(f"the driver cannot build {path.name} with {options}")
        result, found = self.checked(path, options, 0, disable)
        self.assertEqual((found, result.stdout), ([], bare.stdout), result.stderr)

        lines = enumerate(path.read_text().splitlines(), 1)
        marked = [(number, mark[1]) for number, line in lines if (mark := re.search(r"// ([a-z-]+)$", line))]
        wanted = [mark for mark in marked if f"kernel/{mark[1]}" not in (disable or "").split(",")]
        result, found = self.checked(path, options, 1, disable)
        self.assertTrue(wanted)
        self.assertEqual(found, wanted, result.stderr)
