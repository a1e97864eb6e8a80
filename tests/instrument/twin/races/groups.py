"""Runs kernels with run_groups.c, bare and as twins."""
import re

from support import BUILD, Case

RUN_GROUPS = BUILD / "tests/instrument/twin/races/twin_run_groups"


class GroupCase(Case):
    def checked(self, path, bug, kernels, disable=None):
        """The run, and its findings in kernels."""
        (self.folder / "log").unlink(missing_ok=True)
        options = "json_path=log" + (f":disable={disable}" if disable else "")
        result = self.focal("run", "--level=kernel", "--", RUN_GROUPS, path, str(bug), *kernels, options=options,
                            status=None)
        self.assertIn(result.returncode, (0, 1), result.stderr)
        self.assertNotRegex(result.stderr, "not checked: (?!unwritten)")
        return result, [finding for finding in self.findings("log") if finding["rule"].startswith("kernel/")]

    def assert_marked_lines_are_found(self, path):
        """With `bug` 0 the twins are silent and compute the same. With 1, the findings name just the lines that end
        with their rule."""
        kernels = re.findall(r"^kernel void (\w+)", path.read_text(), re.MULTILINE)
        result, findings = self.checked(path, 0, kernels)
        self.assertEqual(findings, [], result.stderr)
        self.assertEqual(result.stdout, self.call(RUN_GROUPS, path, "0", *kernels).stdout)

        lines = enumerate(path.read_text().splitlines(), 1)
        marked = {(number, f"kernel/{mark[1]}") for number, line in lines
                  if (mark := re.search(r"// ([a-z-]+)$", line))}
        result, findings = self.checked(path, 1, kernels)
        located = {(finding["location"]["line"], finding["rule"]) for finding in findings}
        related = {(note["line"], finding["rule"]) for finding in findings for note in places(finding, path)}
        self.assertLessEqual(located, marked, result.stderr)
        self.assertLessEqual(marked, located | related, result.stderr)
        return result


def places(finding, path):
    notes = (note.get("location", note) for note in finding.get("related", []))
    return [note for note in notes if note.get("file", "").endswith(path.name)]
