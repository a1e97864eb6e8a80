"""The measure of how many failed calls get a specific rule."""
from support import BUILD, SOURCE, Case


class Measure(Case):
    def measure(self, program, scenario, variant, driver):
        selection = {"OCL_ICD_VENDORS": BUILD / "tests/fake_driver/vendors", "FAKE_DRIVER": driver}
        command = (BUILD / "tests/validate" / program, scenario, variant)
        return self.call(SOURCE / "tests/coverage/measure", BUILD, *command, env=selection).stdout

    def test_counts_every_repeat_of_a_rule(self):
        output = self.measure("validate_handles", "garbage_of_every_kind", "faulty", "plain")
        self.assertIn("50 failed calls\n50 specific rule (100.0%)", output)

    def test_names_what_is_left_to_the_driver(self):
        output = self.measure("validate_driver_errors", "vendor_code", "faulty", "error=clCreateImage:-1121")
        self.assertIn("1 driver finding (100.0%)\n    1 clCreateImage -1121", output)

    def test_counts_probes_apart(self):
        output = self.measure("validate_setup_parameters", "probing_is_no_finding", "correct", "plain")
        self.assertIn("4 no finding (100.0%)", output)
