"""The layer under a loader that has several drivers, or is closed and opened again."""
import os
import shutil
from pathlib import Path

from support import BUILD, Case

PROGRAMS = BUILD / "tests/stress"
TEST_DRIVER = BUILD / "tests/fake_driver"


class Platforms(Case):
    def test_two_test_drivers_and_the_real_ones(self):
        for number in range(2):
            copy = shutil.copy(TEST_DRIVER / "libfake_driver.so", self.folder / f"driver{number}.so")
            self.write(f"vendors/fake{number}.icd", f"{copy}\n")
        for icd in Path(os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors")).glob("*.icd"):
            shutil.copy(icd, self.folder / "vendors")
        self.call(PROGRAMS / "stress_platforms",
                  env={"OCL_ICD_VENDORS": self.folder / "vendors", "POCL_DEVICES": "pthread pthread"})


class Reopening(Case):
    def rules(self, level, **variables):
        self.write("log", "")
        # ocl-icd frees nothing when it is closed.
        variables |= {"OPENCL_LAYERS": BUILD / "libfocal_layer.so", "LSAN_OPTIONS": "detect_leaks=0"}
        result = self.call(PROGRAMS / "stress_reopen", options=f"json_path=log:print_repeats=1:level={level}",
                           env=variables)
        self.assertEqual(result.stdout, "4\n" * 3)
        self.assertEqual(result.stderr.count("focal:"), 1)
        return [finding["rule"] for finding in self.findings() if finding["severity"] != "note"]

    def test_checks_each_time(self):
        for level in "default", "full":
            self.assertEqual(self.rules(level, RELEASE_ALL=1), ["range/overlap"] * 3)

    def test_with_objects_and_commands_left_behind(self):
        for level in "default", "full":
            rules = self.rules(level, OCL_ICD_VENDORS=TEST_DRIVER / "vendors")
            self.assertEqual(rules[:3], ["range/overlap"] * 3)
            self.assertEqual(set(rules[3:]), {"leak/object"})
