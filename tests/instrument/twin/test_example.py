"""A fault in a kernel's own file, through the command and each of its formats."""
import json

from support import BUILD, SOURCE, Case

BLUR = BUILD / "examples/blur"
KERNEL = (SOURCE / "examples/blur.cl").read_text()
LINE = KERNEL.splitlines().index("    sum += in[i + 1];") + 1


class Example(Case):
    def blur(self, *flags, text=KERNEL, **keywords):
        self.write("edge.cl", text)
        return self.focal("run", "--level=kernel", *flags, "--", BLUR, "edge.cl", **keywords)

    def test_every_format_points_into_the_kernel(self):
        result = self.blur(options="json_path=log", status=1)
        self.assertIn(f"edge.cl:{LINE}: error: kernel 'blur' reads in[1000], but 'in' has 1000 floats", result.stderr)
        self.assertRegex(result.stderr, r"\|     sum \+= in\[i \+ 1\];\n +\|            \^~{8}\n")
        self.assertIn("first 3, last ", result.stdout)

        (finding,) = self.findings()
        self.assertEqual((finding["kernel"], finding["work_item"]), ("blur", [999, 0, 0]))
        self.assertTrue(finding["stack"][0]["file"].endswith("blur.c"))
        (found,) = json.loads(self.focal("report", "--format=sarif", "log").stdout)["runs"][0]["results"]
        region = found["locations"][0]["physicalLocation"]["region"]
        self.assertEqual((region["startLine"], region["startColumn"]), (LINE, 12))
        self.assertIn("kernel/out-of-bounds", self.focal("report", "--format=junit", "log").stdout)

    def test_file_as_windows_saves_it(self):
        result = self.blur(text=b"\xef\xbb\xbf" + KERNEL.replace("\n", "\r\n").encode(), status=1)
        self.assertIn(f"edge.cl:{LINE}: error:", result.stderr)

    def test_generated_suppression_hides_it(self):
        self.blur("--gen-suppressions=known", status=None)
        self.assertIn("1 suppressed", self.blur("--suppressions=known").stderr)

    def test_twin_is_written_to_a_folder(self):
        self.blur(options="twin_folder=twins", status=1)
        (twin,) = (self.folder / "twins").glob("blur-*.cl")
        self.assertIn("kernel", twin.read_text())

    def test_kernel_without_a_twin_is_in_the_summary(self):
        result = self.blur(options="skip_kernels=blur:disable=memory")
        self.assertRegex(result.stderr, r"not checked: the inside of kernels, because .*skip_kernels.*blur")
