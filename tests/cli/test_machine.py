"""focal devices and focal doctor"""
import json
import shutil

from support import BUILD, FOCAL, Case

HERE = BUILD / "tests/cli"


class MachineCase(Case):
    def vendors(self, **libraries):
        """The fake driver, and these."""
        shutil.copy(BUILD / "tests/fake_driver/vendors/fake.icd", self.folder)
        for name, library in libraries.items():
            self.write(f"{name}.icd", f"{library}\n")
        return {"OCL_ICD_VENDORS": self.folder}


class Devices(MachineCase):
    def test_text_and_json_agree(self):
        platform = json.loads(self.focal("devices", "--json").stdout)["platforms"][0]
        device = platform["devices"][0]
        self.assertLessEqual({"profile", "version", "name", "vendor", "extensions"}, set(platform))
        self.assertIn("cl_khr_icd", platform["extensions"])
        self.assertGreaterEqual(device["global_memory"], device["max_allocation"])
        self.assertEqual(len(device["max_work_item_sizes"]), 3)
        text = self.focal("devices").stdout
        self.assertIn(f"Device 0: {device['name']}\n", text)
        self.assertRegex(text, rf"compute units +{device['compute_units']}\n")

    def test_a_broken_driver_hides_no_other(self):
        variables = self.vendors(crashing=HERE / "libcli_crashing_driver.so", gone="libgone.so", empty="")
        result = self.focal("devices", "--json", env=variables)
        self.assertEqual(len(json.loads(result.stdout)["platforms"]), 1)
        self.assertRegex(result.stderr, r"crashing\.icd is broken: it crashed")
        self.assertRegex(result.stderr, r"gone\.icd is broken: it cannot be loaded")

    def test_a_platform_that_cannot_list_its_devices(self):
        text = self.focal("devices", env=self.vendors() | {"FAKE_DRIVER": "error=clGetDeviceIDs:-6"}).stdout
        self.assertIn("No devices: clGetDeviceIDs returned -6", text)

    def test_none(self):
        result = self.focal("devices", env={"OCL_ICD_VENDORS": self.folder}, status=1)
        self.assertIn("no OpenCL platform", result.stderr)


class Doctor(MachineCase):
    def test_healthy(self):
        text = self.focal("doctor", options="disable=range:json_path=log").stdout
        self.assertRegex(text, r"(?s)loader: \S+ supports layers.*driver: .*caught a planted fault")
        self.assertNotIn("cure:", text)
        self.assertFalse((self.folder / "log").exists())

    def test_warns_of_what_it_can_live_with(self):
        text = self.focal("doctor", env=self.vendors(gone="libgone.so") | self.old_loader(),
                          options="colour=1:suppressions=none").stdout
        for warning in ["has no layer support", "libgone.so", "unknown option 'colour'", "suppression file 'none'"]:
            self.assertRegex(text, rf"warning .*{warning}.*\n +cure: ")
        self.assertIn("caught a planted fault", text)

    def test_problems_have_cures(self):
        text = self.focal("doctor", env={"OCL_ICD_VENDORS": self.folder}, status=1).stdout
        self.assertRegex(text, r"problem +there is no OpenCL device\n +cure: install")
        text = self.focal("doctor", env=self.vendors() | {"FAKE_DRIVER": "error=clCreateBuffer:-5"}, status=1).stdout
        self.assertRegex(text, r"problem +live check: .*\n +cure: ")
        text = self.focal("doctor", env=self.vendors(bad=HERE / "libcli_crashing_driver.so"), status=1).stdout
        self.assertRegex(text, r"problem +OpenCL does not start: it crashed.*\n +cure: ")
        text = self.call(shutil.copy(FOCAL, self.folder), "doctor", status=1).stdout
        self.assertRegex(text, r"problem +layer: .* is missing\n +cure: ")
