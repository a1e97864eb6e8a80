"""The plugin behind `pytest --focal`."""
from xml.etree import ElementTree

from pythons import PYTHON
from support import BUILD, Case

CONFTEST = """
import pyopencl as cl
cl.get_platforms()
"""

HELPERS = """
import numpy as np
import pyopencl as cl
import pytest

context = cl.Context(cl.get_platforms()[0].get_devices()[:1])
queue = cl.CommandQueue(context)
source = "kernel void put(global float *out, float value) { out[(int)value] = value; }"
put = cl.Program(context, source).build().put
out = cl.Buffer(context, 0, 16)

def run(value):
    put(queue, (1,), None, out, value).wait()
"""

TESTS = """
@pytest.fixture
def faulty_fixture():
    run(np.int32(1))

@pytest.mark.parametrize("turn", range(2))
def test_faulty(turn):
    run(np.int32(1))

def test_correct():
    run(np.float32(1))

@pytest.mark.focal_expect("arg/type-mismatch")
def test_on_purpose():
    run(np.int32(1))

@pytest.mark.focal_expect("range")
def test_other_rule():
    run(np.int32(1))

def test_fixture(faulty_fixture):
    pass

def test_fails_anyway():
    run(np.int32(1))
    assert "own reason" == ""
"""
FAILING = {"test_faulty[0]", "test_faulty[1]", "test_other_rule", "test_fixture", "test_fails_anyway"}


class Plugin(Case):
    def pytest(self, source, *flags, status):
        self.write("test_it.py", source)
        words = PYTHON, "-m", "pytest", "--strict-markers", "--junitxml=junit.xml", *flags
        return self.call(*words, status=status, env={"PYTHONPATH": BUILD / "python"}).stdout

    def failures(self):
        cases = ElementTree.parse(self.folder / "junit.xml").iter("testcase")
        return {case.get("name"): case[0].text for case in cases if len(case)}

    def assert_verdicts(self, output):
        failures = self.failures()
        self.assertEqual(set(failures), FAILING, output)
        for name, text in failures.items():
            self.assertIn("[arg/type-mismatch]", text)
            self.assertIn(f"the test is test_it.py::{name}", text)
            self.assertNotRegex(text, "_pytest|pluggy|execnet|importlib")
        self.assertIn("own reason", failures["test_fails_anyway"])

    def test_fails_the_tests_with_findings_and_no_other(self):
        self.write("conftest.py", CONFTEST)
        self.assert_verdicts(self.pytest(HELPERS + TESTS, "--focal", status=1))

    def test_xdist_and_a_finding_outside_the_tests(self):
        if self.call(PYTHON, "-c", "import xdist", status=None).returncode:
            self.skipTest("this Python has no xdist")
        output = self.pytest(HELPERS + "run(np.int32(1))" + TESTS, "--focal", "-n2", status=1)
        self.assert_verdicts(output)
        self.assertRegex(output, r"findings outside the tests =*\n.*arg/type-mismatch")

    def test_level(self):
        self.pytest(HELPERS + "def test_it(): run(np.float32(4))", "--focal-level=kernel", status=1)
        self.assertIn("[kernel/out-of-bounds]", self.failures()["test_it"])

    def test_fails_if_the_layer_did_not_load(self):
        self.assertIn("the layer was never loaded", self.pytest("def test_it(): pass", "--focal", status=125))

    def test_does_nothing_unless_asked(self):
        self.pytest("import os\ndef test_it(): assert 'OPENCL_LAYERS' not in os.environ", status=0)
