"""What `focal run` leaves alone in a Python process."""
from pythons import PYTHON
from support import BUILD, Case

START_OPENCL = """
import ctypes
ctypes.CDLL("libOpenCL.so.1").clGetPlatformIDs(0, None, ctypes.byref(ctypes.c_uint()))
"""
SHOW = START_OPENCL + """
import sys
print(sys.path, getattr(sys.modules.get("sitecustomize"), "__file__", None), "numpy" in sys.modules, dir())
"""


class Startup(Case):
    def checked(self, *words, **keywords):
        return self.focal("run", "--quiet", *words, **keywords)

    def assert_unchanged(self, python, code=SHOW, **keywords):
        bare, checked = self.call(python, "-c", code, **keywords), self.checked(python, "-c", code, **keywords)
        self.assertEqual((checked.stdout, checked.stderr), (bare.stdout, bare.stderr))
        return bare.stdout

    def test_script_without_pyopencl(self):
        self.assert_unchanged(PYTHON)

    def test_users_own_modules(self):
        self.write("own/sitecustomize.py", "print('customised')")
        self.write("own/focal.py", "print('own focal')")
        output = self.assert_unchanged(PYTHON, "import focal" + SHOW, env={"PYTHONPATH": self.folder / "own"})
        self.assertIn("customised\nown focal\n", output)

    def test_virtual_environment(self):
        self.call(PYTHON, "-m", "venv", "--without-pip", "venv")
        code = SHOW + "import importlib.util; print(importlib.util.find_spec('pyopencl'))"
        self.assertIn("None\n", self.assert_unchanged(self.folder / "venv/bin/python", code))

    def test_unknown_version_gets_one_notice(self):
        self.write("pyopencl/__init__.py", "VERSION, VERSION_TEXT = (2099, 1), '2099.1'")
        self.write("pyopencl/array.py", "")
        result = self.checked(PYTHON, "-c", "import pyopencl" + START_OPENCL + "import pyopencl.array")
        self.assertEqual(result.stderr, "focal: not checked: NumPy's types, because PyOpenCL 2099.1 is not known\n")

    def test_functions_do_nothing_without_the_layer(self):
        code = "import focal; focal.name_object(None, 'x'); focal.label_test('y'); print(*focal.count_findings())"
        self.assertEqual(self.call(PYTHON, "-c", code, env={"PYTHONPATH": BUILD / "python"}).stdout, "0 0 0 0\n")
