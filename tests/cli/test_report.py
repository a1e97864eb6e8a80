"""focal report"""
import json
from xml.etree import ElementTree

from support import SOURCE, Case
from test_output import HOSTILE


def line(message="it is wrong", **fields):
    return json.dumps({"schema": 1, "rule": "range/overlap", "severity": "error", "message": message, "pid": 1,
                       "location": {"file": "/src/a.c", "line": 4}} | fields) + "\n"


class Merging(Case):
    def report(self, *lines, flags=(), **keywords):
        return self.focal("report", *flags, self.write("log", "".join(lines)), **keywords)

    def test_prints_what_the_layer_did(self):
        text = self.reporter("site", "0", "site", "2", options="json_path=log").stderr
        self.assertEqual(self.focal("report", "log").stdout, text)

    def test_counts_repeats_over_logs(self):
        for name in "ab":
            self.reporter("site", "0", "site", "0", "site", "0", options=f"json_path={name}")
        text = self.focal("report", "a", "-", input=(self.folder / "b").read_text()).stdout
        self.assertEqual(text.count("error:"), 1)
        self.assertIn("note: in 2 processes; repeated 4 times", text)

    def test_lists_ranks(self):
        text = self.report(*(line(rank=rank, host=f"n{rank // 4}") for rank in [5, 0, 2, 1, 10, 6])).stdout
        self.assertIn("note: in ranks 0-2, 5, 6, 10 on n0, n1, n2\n", text)
        self.assertEqual(text.count("error:"), 1)

    def test_ranks_may_differ_in_numbers(self):
        text = self.report(line("reads 8 bytes", rank=0), line("reads 9 bytes", rank=0), line("reads 12 bytes", rank=1),
                           line("reads 8 bytes of 'a2'", rank=0), line("reads 8 bytes of 'a3'", rank=1)).stdout
        self.assertEqual(text.count("error:"), 4)
        self.assertIn("reads 8 bytes [range/overlap]\n  note: in ranks 0, 1; the numbers are those of rank 0", text)

    def test_other_processes_only_in_addresses(self):
        text = self.report(line("8 at 0x10"), line("8 at 0x2f", pid=2), line("9 at 0x10", pid=3)).stdout
        self.assertEqual(text.count("error:"), 2)

    def test_torn_lines(self):
        result = self.report(line(), line("lost")[:50])
        self.assertRegex(result.stderr, r"log:2: warning: .*torn")
        self.assertIn("focal: 1 error", result.stdout)
        self.assertIn("error: kept", self.report(line()[:50], line("kept").replace(" ", "")).stdout)

    def test_any_line_end(self):
        result = self.report(line("a").replace("\n", "\r"), line("b").replace("\n", "\r\n"), line("c"))
        self.assertEqual((result.stdout.count("error:"), result.stderr), (3, ""))

    def test_numbers_that_another_tool_has_rewritten(self):
        for spell in (float, str):
            text = self.report(line(location={"file": "b.c", "line": spell(33)}, rank=spell(0))).stdout
            self.assertRegex(text, r"(?s)b\.c:33: error:.*in rank 0")

    def test_bad_lines_are_named(self):
        result = self.report("\ufeff" + line().replace("\n", "\r\n"), "\n", "[]\n", line(severity="fatal"),
                             line(schema=2), '{"own": 1}\n', line("last", location=None, stack=[1]).strip())
        self.assertEqual([text.split(":")[2] for text in result.stderr.splitlines()], ["3", "4", "5"])
        self.assertIn("focal: 2 errors", result.stdout)

    def test_what_is_no_log_is_not_clean(self):
        self.write("text", "a.c:4: error: it is wrong\n")
        for name in ["text", "missing", ".", "/dev/zero"]:
            result = self.focal("report", name, status=2)
            self.assertIn(f"cannot read '{name}'", result.stderr)
            self.assertEqual(result.stdout, "")
        self.assertEqual(self.report().stdout, "focal: no findings\n")

    def test_status(self):
        self.report(line(severity="warning"), flags=["--fail-on", "error"])
        self.report(line(severity="warning"), flags=["--fail-on", "warning"], status=1)
        self.report(line(), flags=["--error-exitcode", "5"], status=5)
        self.report(line(), flags=["--format", "html"], status=2)
        self.report(line(), flags=["--output", "/dev/full"], status=2)

    def test_suppressions(self):
        self.report(line(), flags=["--gen-suppressions", "supp"])
        self.assertEqual(self.report(line(), flags=["--suppressions", "supp"]).stdout,
                         "focal: no findings; 1 suppressed\n")


class Formats(Case):
    def setUp(self):
        super().setUp()
        self.reporter("kernel", HOSTILE, "kernel", HOSTILE, options="json_path=log", env={"PMI_RANK": 1})
        with open(self.folder / "log", "a") as log:
            log.write(line("[a](b) {0}", severity="warning", rule="new/rule", location={"file": "/a b/#\x1b.c"}))

    def printed(self, form, *flags, log="log"):
        self.focal("report", "--format", form, "--output", self.folder / "out", self.folder / log, *flags, cwd=SOURCE)
        return (self.folder / "out").read_text(encoding="utf-8")

    def test_text_is_plain(self):
        self.assertNotRegex(self.printed("text"), "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")

    def test_sarif(self):
        log = json.loads(self.printed("sarif"))
        (run,) = log["runs"]
        first, second = run["results"]
        self.assertEqual(log["version"], "2.1.0")
        self.assertEqual(run["tool"]["driver"]["rules"][first["ruleIndex"]]["id"], first["ruleId"])
        self.assertEqual((first["level"], first["occurrenceCount"], first["properties"]["ranks"]), ("error", 2, [1]))
        place = first["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"], {"uri": "tests/report/reporter.c", "uriBaseId": "SRCROOT"})
        self.assertEqual(run["originalUriBaseIds"]["SRCROOT"]["uri"], SOURCE.as_uri() + "/")
        self.assertGreater(place["region"]["startLine"], 0)
        self.assertEqual(first["relatedLocations"][0]["message"], {"text": "made here"})
        self.assertEqual(len(first["stacks"][0]["frames"]), 2)
        self.assertNotIn("\x1b", first["message"]["text"])
        self.assertEqual(second["message"]["text"], r"\[a\](b) {{0}}")
        self.assertNotIn("ruleIndex", second)
        self.assertEqual(second["locations"][0]["physicalLocation"],
                         {"artifactLocation": {"uri": "file:///a%20b/%23%1B.c"}, "region": {"startLine": 1}})

    def results(self, *lines):
        self.write("few", "".join(lines))
        return json.loads(self.printed("sarif", log="few"))["runs"][0]["results"]

    def test_every_sarif_result_has_what_github_needs(self):
        nowhere = [{"message": "m", "location": {}}]
        results = self.results(line(location={}, related=nowhere), line(location={"module": "app", "offset": 7}),
                               line(location={"line": 3}), line("a"), line("b"))
        for place in [result["locations"][0] for result in results] + results[0]["relatedLocations"]:
            self.assertTrue(place["physicalLocation"]["artifactLocation"]["uri"])
            self.assertGreater(place["physicalLocation"]["region"]["startLine"], 0)
        self.assertEqual(len({result["partialFingerprints"]["primaryLocationLineHash"] for result in results}), 5)

    def test_fingerprints_outlast_edits(self):
        (before,), (after,) = (self.results(line(f"{number} bytes", location={"file": "a.c", "line": number}))
                               for number in (4, 9))
        self.assertEqual(before["partialFingerprints"], after["partialFingerprints"])

    def test_junit(self):
        suite = ElementTree.fromstring(self.printed("junit"))[0]
        self.assertEqual((suite.get("tests"), suite.get("failures")), ("2", "1"))
        self.assertEqual([case[0].tag for case in suite], ["failure", "system-out"])
        self.assertIn("::error::<&]]> é", suite[0][0].text)
        self.assertEqual(suite[0].get("classname"), "range/overlap")

    def test_empty(self):
        self.write("empty", "")
        self.assertEqual(json.loads(self.printed("sarif", log="empty"))["runs"][0]["results"], [])
        self.assertEqual(len(ElementTree.fromstring(self.printed("junit", log="empty"))[0]), 1)
