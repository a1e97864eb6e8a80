"""What the tests of the output, the command and the installation share."""
import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["FOCAL_BUILD"])
FOCAL = BUILD / "focal"
PROGRAM = BUILD / "tests/cli/cli_program"
REPORTER = BUILD / "tests/report/reporter"


def environment(**variables):
    """That of the test run, without what would change Focal's behaviour."""
    unwanted = ("FOCAL_", "GIT_", "OPENCL_LAYER", "NO_COLOR", "OMPI_", "PMI", "SLURM_")
    kept = {name: value for name, value in os.environ.items() if not name.startswith(unwanted)}
    return kept | {name: str(value) for name, value in variables.items()}


class Case(unittest.TestCase):
    """Each test has an empty folder, in which its commands run."""

    maxDiff = None

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name).resolve()

    def call(self, *words, status=0, options=None, env=None, **keywords):
        variables = (env or {}) | ({"FOCAL_OPTIONS": options} if options else {})
        settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "cwd": self.folder} | keywords
        result = subprocess.run(words, env=environment(**variables), encoding="utf-8", check=False, **settings)
        if status is not None:
            self.assertEqual(result.returncode, status, f"{words}\n{result.stdout}\n{result.stderr}")
        return result

    def focal(self, *words, **keywords):
        return self.call(FOCAL, *words, **keywords)

    def reporter(self, *steps, **keywords):
        return self.call(REPORTER, *steps, **keywords)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def system_loader(self):
        return Path(re.search(r"libOpenCL\S* => (\S+)", self.call("ldd", PROGRAM).stdout)[1])

    def old_loader(self):
        """Puts a loader that knows nothing of layers, like the CUDA toolkit's, in old/. Returns what selects it."""
        content = self.system_loader().read_bytes().replace(b"OPENCL_LAYERS", b"OPENCL_UNUSED")
        return {"LD_LIBRARY_PATH": self.write("old/libOpenCL.so.1", content).parent}

    def records(self, name="log"):
        return [json.loads(line) for line in (self.folder / name).read_bytes().splitlines()]

    def findings(self, name="log"):
        return [record for record in self.records(name) if "severity" in record]
