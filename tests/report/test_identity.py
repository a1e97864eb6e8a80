"""Different mistakes are different findings, in the layer, in `focal report` and in generated suppressions."""
import json
import os

from support import REPORTER, Case


def stacks(*frames):
    return [word for stack in frames for word in ("stack", stack)]


def recursion(depths, through="walk:7"):
    return stacks(*(",".join(["walk:5", *[through] * depth, "main:9"]) for depth in depths))


DIFFERENT = [
    (["kernel", "a"], ["kernel", "b"]),
    (["argument", "0"], ["argument", "1"]),
    (stacks("set:1,old:5,main:9"), stacks("set:1,new:7,main:9")),
    (stacks("set:1,a:2,b:3,c:4,old:5,main:9"), stacks("set:1,a:2,b:3,c:4,new:7,main:9")),
    (stacks("set:1,wrap:2,old:5,wrap:2,main:9"), stacks("set:1,wrap:2,new:7,wrap:2,main:9")),
    (stacks("walk:7," * 12 + "old:5,main:9"), stacks("walk:7," * 12 + "new:6,main:9")),
    (stacks("main:1"), stacks("main:2")),
    (["code", "<a> + b"], ["code", "c = <a>"]),
]


class IdentityCase(Case):
    def setUp(self):
        super().setUp()
        self.write("app.c", "".join(f"call({line} * p[{line}]);\n" for line in range(1, 10)))


class Repeats(IdentityCase):
    def summaries(self, *steps):
        """That of the layer, and that of `focal report`."""
        self.write("log", "")
        layer = self.reporter(*steps, options="json_path=log").stderr
        return [text.splitlines()[-1] for text in (layer, self.focal("report", "log").stdout)]

    def test_another_kernel_argument_or_caller_is_another_finding(self):
        for first, second in [*DIFFERENT, (stacks("set:1,main:8"), stacks("set:1,main:9"))]:
            summaries = self.summaries(*first, *second, *first)
            self.assertEqual(summaries, ["focal: 2 errors; 1 repeat not shown"] * 2, first)

    def test_nor_are_they_merged_across_processes(self):
        for first, second in DIFFERENT:
            self.write("log", "")
            for steps in (first, second, first):
                self.reporter(*steps, options="json_path=log")
            self.assertTrue(self.focal("report", "log").stdout.endswith("focal: 2 errors\n"), first)

    def test_a_recursion_is_one_finding_at_any_depth(self):
        for depths in (range(50), range(49, -1, -1)):
            self.assertEqual(self.summaries(*recursion(depths)), ["focal: 1 error; 49 repeats not shown"] * 2)

    def test_so_is_one_that_branches(self):
        steps = stacks("walk:5,walk:6,walk:7,main:9", "walk:5,walk:7,walk:6,main:9", "walk:5,main:9")
        self.assertEqual(self.summaries(*steps), ["focal: 1 error; 2 repeats not shown"] * 2)


class GeneratedSuppressions(IdentityCase):
    def generate(self, *steps):
        self.write("supp", "")
        self.focal("run", "--gen-suppressions=supp", REPORTER, *steps, status=1)

    def run_with_them(self, *steps, status):
        self.focal("run", "--suppressions=supp", REPORTER, *steps, status=status)

    def test_cover_only_what_was_seen(self):
        for first, second in DIFFERENT:
            self.generate(*first)
            self.run_with_them(*first, status=0)
            self.run_with_them(*second, status=1)

    def test_cover_every_depth_of_a_recursion(self):
        for depths in (range(50), range(49, -1, -1)):
            self.generate(*recursion(depths))
            self.run_with_them(*recursion(depths), status=0)

    def test_outlast_edits_and_the_source_itself(self):
        self.generate(*stacks("set:1,main:9"))
        self.write("app.c", "\n\n\t call(1*p[1]);\r\n")
        self.run_with_them(*stacks("set:3,main:20"), status=0)
        os.unlink(self.folder / "app.c")
        self.run_with_them(*stacks("set:3,main:20"), status=0)

    def test_open_however_many_there_are(self):
        def finding(number):
            place = {"file": "/src/helper.c", "line": 1, "function": "helper(int*)"}
            caller = {"file": "/src/solver.c", "line": number + 1, "function": f"apply_boundary_condition_{number}"}
            return json.dumps({"schema": 1, "rule": "leak/object", "severity": "warning", "message": "m",
                               "location": place, "stack": [place, caller]}) + "\n"

        self.write("log", "".join(map(finding, range(12_000))))
        self.focal("report", "--gen-suppressions=supp", "log")
        self.assertGreater((self.folder / "supp").stat().st_size, 1 << 20)
        text = self.focal("report", "--suppressions=supp", "log", "-", input=finding(12_000)).stdout
        self.assertTrue(text.endswith("focal: 1 warning; 12000 suppressed\n"))
