"""Findings whose place is in a kernel's source."""
import json

from support import Case

LINE = "\t/* \u00e9 */ sum += <in[i + 1]>;\nthe next line"


class KernelCode(Case):
    def find(self, *steps, file="blur.cl", options=""):
        variables = {"KERNEL_FILE": file} if file else {}
        return self.reporter(*(steps or ("code", LINE)), options="json_path=log:" + options, env=variables).stderr

    def sarif_result(self):
        return json.loads(self.focal("report", "--format=sarif", "log").stdout)["runs"][0]["results"][0]

    def test_the_range_is_underlined(self):
        text = self.find()
        self.assertEqual(text.splitlines()[:6], ["blur.cl:14: error: it strays [memory/overflow]",
                                                 "   14 | \t/* \u00e9 */ sum += <in[i + 1]>;",
                                                 "      | \t               ^~~~~~~~~~~",
                                                 "<kernel source>:3: note: declared",
                                                 "    3 | int in;",
                                                 "      |     ^~"])
        self.assertEqual(self.focal("report", "log").stdout, text)

    def test_a_long_line_is_shown_around_the_range(self):
        _, line, marks, *_ = self.find("code", "a" * 5000 + "<here>" + "b" * 5000).splitlines()
        self.assertRegex(line, r"\| \.\.\.a{1,99}<here>b{1,240}\.\.\.\Z")
        self.assertEqual(marks.index("^~~~~~"), line.index("<here>"))

    def test_json(self):
        self.find()
        (finding,) = self.findings()
        self.assertEqual(finding["location"],
                         {"file": "blur.cl", "line": 14, "column": 18, "length": 11, "function": "blur"})
        self.assertEqual((finding["kernel"], finding["work_item"]), ("blur", [999, 1, 0]))
        self.assertEqual(finding["stack"][0]["function"], "first")

    def test_sarif_counts_characters(self):
        self.find()
        result = self.sarif_result()
        self.assertEqual(result["locations"][0]["physicalLocation"]["region"],
                         {"startLine": 14, "startColumn": 17, "endColumn": 28})
        self.assertEqual(result["properties"]["work_item"], [999, 1, 0])

    def test_without_a_file_sarif_points_at_the_launch(self):
        self.assertIn("<kernel source>:14: error: it strays", self.find(file=None))
        result = self.sarif_result()
        self.assertRegex(result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"], r"reporter\.c\Z")
        self.assertIn("note: at <kernel source>:14: ", result["message"]["text"])

    def test_one_place_is_one_finding_from_any_launch(self):
        self.assertTrue(self.find(*["code", LINE] * 3).endswith("focal: 1 error; 2 repeats not shown\n"))

    def test_suppressions(self):
        for line, count in [("file=blur.cl function=blur kernel=blur", 0), ("stack=main", 1), ("function=first", 1)]:
            self.write("supp", line)
            text = self.find("code", LINE, "code", LINE, options="suppressions=supp")
            self.assertEqual(text.count("it strays"), count, line)
