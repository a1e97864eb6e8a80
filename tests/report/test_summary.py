"""What a summary says about checks that were left out, findings that may be lost, and objects left at exit."""
import json
import os
from xml.etree import ElementTree

from support import BUILD, PROGRAM, REPORTER, Case

UNCHECKED = "not checked: kernels, because they come from IL"


class SummaryCase(Case):
    def invocation(self):
        return json.loads(self.focal("report", "--format=sarif", "log").stdout)["runs"][0]["invocations"][0]

    def junit_elements(self):
        return [case[0] for case in ElementTree.fromstring(self.focal("report", "--format=junit", "log").stdout)[0]]


class Unchecked(SummaryCase):
    def test_in_every_form(self):
        steps = [word for name in "aabcdef" for word in ("unchecked", name)]
        line = f"{UNCHECKED} (7 times: a, b, c, d, ...)"
        text = f"focal: {line}\nfocal: no findings; some checks were left out\n"
        self.assertEqual(self.reporter(*steps, options="json_path=log").stderr, text)
        self.assertEqual(self.focal("run", REPORTER, *steps).stderr, text)
        self.assertEqual(self.focal("report", "--fail-on=note", "log").stdout, text)
        self.assertEqual(self.invocation(), {"executionSuccessful": True, "toolExecutionNotifications": [
            {"level": "warning", "message": {"text": line}}]})
        self.assertEqual([(element.tag, element.get("message")) for element in self.junit_elements()],
                         [("skipped", line)])

    def test_an_unknown_extension_function(self):
        driver = {"OCL_ICD_VENDORS": BUILD / "tests/fake_driver/vendors", "FAKE_DRIVER": "plain"}
        self.assertRegex(self.focal("run", PROGRAM, "extension", env=driver).stderr,
                         r"not checked: invalid handles, because .* \(clCreateBufferFAKE\)\n")

    def test_of_a_process_that_never_gets_to_its_summary(self):
        self.assertIn(f"{UNCHECKED}\n", self.focal("run", REPORTER, "unchecked", "", "_exit", "0").stderr)

    def test_a_forked_child_counts_its_own(self):
        text = self.focal("run", REPORTER, "unchecked", "", "fork", "2", "unchecked", "").stderr
        self.assertIn(f"{UNCHECKED} (3 times)\n", text)


class Loss(SummaryCase):
    def expect_loss(self, *steps, **keywords):
        text = self.focal("run", "--fail-on=never", "--json-path=log", REPORTER, *steps, status=125, **keywords).stderr
        self.assertIn("focal: error: findings may be missing: ", text)
        self.expect_incomplete_log()

    def expect_incomplete_log(self):
        self.assertNotIn("no findings", self.focal("report", "--fail-on=error", "log", status=125).stdout)
        self.assertFalse(self.invocation()["executionSuccessful"])
        self.assertEqual(self.junit_elements()[-1].tag, "error")

    def test_dropped_privileges(self):
        if os.geteuid() != 0:
            self.skipTest("only root has privileges to drop")
        self.focal("run", REPORTER, "nobody", "", "site", "0", status=1)
        self.focal("run", REPORTER, "close", "3", "nobody", "")
        self.focal("run", "sh", "-c", '"$0"; START_AS_NOBODY=1 "$0" site 0', REPORTER, status=1, env={"TMPDIR": "/tmp"})
        self.expect_loss("close", "3", "nobody", "", "site", "0", env={"TMPDIR": self.folder})

    def test_no_descriptor_is_left(self):
        # The leak checker cannot work without descriptors.
        env = {"ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":detect_leaks=0"}
        self.expect_loss("close", "3", "descriptors", "3", "site", "0", env=env)

    def test_no_room_for_the_logs(self):
        self.expect_loss("limit", "0", "site", "0")

    def test_json_path_alone_is_full(self):
        self.focal("run", "--fail-on=never", "--json-path=/dev/full", REPORTER, "site", "0", status=125)

    def test_no_memory(self):
        for number in range(1000):
            self.write("log", "")
            result = self.focal("run", "--json-path=log", REPORTER, "site", "0", env={"FAILING_ALLOCATION": number},
                                status=None)
            if result.stdout:
                return
            self.assertNotEqual(result.returncode, 0, number)
        self.fail("the allocations never end")

    def test_lines_that_are_torn_or_gone(self):
        self.reporter("site", "0", options="json_path=log")
        finding, summary = (self.folder / "log").read_text().splitlines(keepends=True)
        for damaged in (finding[:150], finding[:150] + summary, summary, "\0"):
            self.write("log", damaged)
            self.expect_incomplete_log()

    def test_a_bad_option(self):
        for options in ("level=ful", "suppressions=none"):
            result = self.focal("run", "echo", "started", options=options, status=2)
            self.assertEqual(result.stdout, "")
            self.assertIn("FOCAL_OPTIONS has a mistake", result.stderr)
        self.assertIn("FOCAL_OPTIONS", self.focal("run", "env", "FOCAL_OPTIONS=level=ful", REPORTER, status=125).stderr)


class Leftovers(Case):
    def lines(self, *steps, options="", status=0):
        text = self.reporter(*steps, options="json_path=log:" + options, status=status).stderr
        self.assertEqual(self.focal("report", "log").stdout, text)
        return text.splitlines()

    def test_are_one_short_list(self):
        first, *listed, rest, summary = self.lines("leftovers", "20")
        self.assertEqual(first, "focal: warning: 20 objects were created once and never released [leak/object]")
        self.assertEqual(len(listed), 6)
        self.assertRegex(listed[0], r"reporter\.c:\d+: note: object 0, from .*reporter\.c:1\Z")
        self.assertEqual((rest, summary), ("  note: and 14 more, which the JSON log lists", "focal: 20 warnings"))
        self.assertEqual(len(self.findings()), 20)

    def test_are_one_line_after_a_failing_exit(self):
        self.assertEqual(len(self.lines("leftovers", "20", "exit", "3", status=3)), 2)

    def test_are_shown_from_behind_a_redirection(self):
        text = self.focal("run", "sh", "-c", '"$0" leftovers 3 2>/dev/null', REPORTER).stderr
        self.assertEqual(text.count("3 objects were created once"), 1)

    def test_are_whole_findings_once_they_are_errors(self):
        self.assertEqual(self.lines("leftovers", "2", options="errors=leak")[-1], "focal: 2 errors")
        text = self.focal("run", REPORTER, "leftovers", "2", options="errors=leak", status=1).stderr
        self.assertEqual(text.count("error: object"), 2)


class Commands(Case):
    def test_are_named_under_a_test_runner(self):
        script = '"$0" site 0 2>/dev/null; "$0" site 0 site 0 2>/dev/null; "$0" site 2; true'
        text = self.focal("run", "--json-path=log", "sh", "-c", script, REPORTER, status=1).stderr
        for words in (f"the command is {REPORTER} site 0\n", f"also in the command {REPORTER} site 0 site 0\n",
                      f"the command is {REPORTER} site 2\n"):
            self.assertIn(words, text)
        self.assertEqual(self.findings()[0]["command"], f"{REPORTER} site 0")

    def test_but_not_the_one_that_the_user_typed(self):
        self.assertNotIn("the command is", self.focal("run", REPORTER, "site", "0", status=1).stderr)
