"""NumPy's types and layouts, under `focal run`."""
import re
from pathlib import Path

from pythons import PYTHON
from support import BUILD, Case

SCRIPT = Path(__file__).resolve().with_name("arrays.py")
IMPORTABLE = {"PYTHONPATH": BUILD / "python"}


class Arrays(Case):
    def run_script(self, variant, status):
        flags = "--json-path=log", "--disable=memory/result-unread"
        result = self.focal("run", *flags, PYTHON, SCRIPT, variant, status=status, env=IMPORTABLE)
        return result, self.findings()

    def test_each_mistake_is_found_at_its_line(self):
        result, findings = self.run_script("faulty", 1)
        marks = (re.search(r"  # (\w+/[\w-]+)$", line) for line in SCRIPT.read_text().splitlines())
        wanted = [(number, mark[1]) for number, mark in enumerate(marks, 1) if mark]
        self.assertEqual([(f["location"]["line"], f["rule"]) for f in findings], wanted, result.stderr)
        self.assertEqual({frame["file"] for f in findings for frame in f["stack"]}, {str(SCRIPT)})
        self.assertIn("is float, but the value given is int32", result.stderr)
        self.assertIn("'pooled' was created here", result.stderr)
        self.assertEqual(int(result.stdout), sum(f["severity"] == "error" for f in findings))

    def test_correct_script_has_no_findings(self):
        result, findings = self.run_script("correct", 0)
        self.assertEqual(findings, [], result.stderr)

    def test_earlier_run_without_focal_hides_no_source(self):
        env = IMPORTABLE | {"XDG_CACHE_HOME": self.folder}
        self.call(PYTHON, SCRIPT, "correct", env=env)
        result = self.focal("run", PYTHON, SCRIPT, "faulty", status=1, env=env)
        self.assertIn("[arg/struct-layout]", result.stderr)
        self.assertNotIn("not checked", result.stderr)
