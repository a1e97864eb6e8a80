"""The Python that the tests run. TEST_PYTHON selects another than Debian's, such as one from conda-forge."""
import os

PYTHON = os.environ.get("TEST_PYTHON", "/usr/bin/python3")
