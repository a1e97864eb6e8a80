"""The help, the rule reference, and that the manuals keep up with the tables."""
import re

from support import SOURCE, Case


def manual(name):
    return (SOURCE / name).read_text().replace("\\-", "-")


class Manual(Case):
    def commands(self):
        return re.findall(r"(?m)^  (\w+)  ", self.focal("--help").stdout)

    def test_version_and_misuse(self):
        self.assertRegex(self.focal("--version").stdout, r"\Afocal \d+\.\d+\.\d+\n\Z")
        self.assertIn("Usage", self.focal(status=2).stderr)
        self.assertIn("focal run -- ./app", self.focal("./app", status=2).stderr)
        for words in [["run"], ["report"], ["explain"], ["kernels"], ["doctor", "x"], ["devices", "-x"], ["nonsense"]]:
            self.assertRegex(self.focal(*words, status=2).stderr, r"\Afocal: .*\n\Z")

    def test_every_flag_is_in_the_manuals(self):
        self.assertEqual(self.commands(), ["run", "report", "doctor", "devices", "kernels", "rules", "explain"])
        for command in self.commands():
            text = self.focal(command, "--help").stdout
            self.assertEqual(self.focal("help", command).stdout, text)
            for word in [f"focal {command}", *re.findall(r"(?m)^  (--\S+)", text)]:
                for name in ["man/focal.1", "docs/usage.md"]:
                    self.assertTrue(word in manual(name), f"{name} lacks {word}")

    def test_the_options_in_the_manuals_are_current(self):
        keys = re.findall(r"(?m)^  (\w+)=", self.focal("help", "options").stdout)
        for name, flag, key in [("docs/options.md", "--markdown", r"\| `"), ("man/focal-layer.7", "--man", r"\.BI ")]:
            table = self.focal("help", "options", flag).stdout
            self.assertEqual(re.findall(rf"(?m)^{key}(\w+)", table), keys)
            between_markers = re.search(r"(?s)options: generated[^\n]*\n(.*\n)[^\n]*options: end",
                                        (SOURCE / name).read_text())[1]
            self.assertTrue(between_markers == table, f"{name} is stale: cmake --build build --target update_options")

    def test_every_rule_is_explained(self):
        ids = [line.split()[0] for line in self.focal("rules").stdout.splitlines()]
        self.assertEqual(len(ids), len(set(ids)))
        for rule in ids:
            self.assertRegex(rule, r"\A[a-z]+/[a-z0-9-]+\Z")
            self.assertRegex(self.focal("explain", rule).stdout, rf"(?s)\A{rule}\n.*Fix: .*Faulty:.*Fixed:")

    def test_finding_a_rule(self):
        self.assertRegex(self.focal("rules", "range").stdout, r"\A(range/.*\n)+\Z")
        self.assertIn("memmove", self.focal("explain", "[Range/Overlap]").stdout)
        self.assertIn("did you mean", self.focal("explain", "overlap", status=2).stderr)


class Reference(Case):
    def test_is_current(self):
        self.assertTrue(self.focal("rules", "--markdown").stdout == (SOURCE / "docs/rules.md").read_text(),
                        "docs/rules.md is stale: cmake --build build --target update_rules")
