"""Each way of getting Focal catches a fault in a separate project, and fails its CTest run."""
import os
import re
import shutil
import unittest
from pathlib import Path

from support import BUILD, PROGRAM, SOURCE, Case

HAS_FRONTEND = (BUILD / "focal-frontend").exists()


class InstallCase(Case):
    def check_consumer(self, definition):
        project = shutil.copytree(SOURCE / "tests/install/consumer", self.folder / "a project")
        for name in ["tests/cli/program.c", "examples/blur.c", "examples/blur.cl"]:
            shutil.copy(SOURCE / name, project)
        self.call("cmake", "-S", project, "-B", "build", "-DCMAKE_BUILD_TYPE=Debug", definition)
        self.call("cmake", "--build", "build", "--target", "program", "blur", "--parallel", str(os.cpu_count()))
        text = self.call("ctest", "--output-on-failure", cwd=self.folder / "build", status=8).stdout
        verdicts = dict(re.findall(r"Test +#\d+: (\w+) [. *]+(\w+)", text))
        if HAS_FRONTEND:
            self.assertEqual(verdicts["kernel"], "Failed", text)
            self.assertRegex(text, r"blur\.cl:\d+: error: .*\[kernel/out-of-bounds\]")
        del verdicts["kernel"]
        self.assertEqual(verdicts, {"correct": "Passed", "faulty": "Failed", "leaky": "Failed", "suppressed": "Passed",
                                    "disabled": "Passed"}, text)
        self.assertRegex(text, r"program\.c:\d+: error: .*\[range/overlap\]")

    def check_python(self, prefix):
        """pytest finds the plugin, which finds the layer; and `focal run` finds the module."""
        self.write("test_it.py", "def test_it(): pass")
        variables = {"PYTHONPATH": prefix / "lib/python3/dist-packages"}
        text = self.call("/usr/bin/python3", "-m", "pytest", "--focal", "test_it.py", env=variables, status=125).stdout
        self.assertIn(f"focal: {next(prefix.rglob('libfocal_layer.so'))}", text)
        code = "import pyopencl; pyopencl.get_platforms(); import _focal"
        self.call(prefix / "bin/focal", "run", "/usr/bin/python3", "-c", code)


class Tree(InstallCase):
    def setUp(self):
        super().setUp()
        self.call("cmake", "--install", BUILD, "--prefix", self.folder / "first")
        self.prefix = (self.folder / "first").rename(self.folder / "moved here")
        self.libraries = next(self.prefix.rglob("libfocal_layer.so")).parent

    def test_find_package(self):
        self.check_consumer(f"-DCMAKE_PREFIX_PATH={self.prefix}")

    def test_python_and_header(self):
        self.check_python(self.prefix)
        source = self.write("use.cpp", "#include <focal.h>\nint main() { return focal_is_active(); }\n")
        self.call("c++", "-Wall", "-Wextra", "-pedantic", "-Werror", f"-I{self.prefix}/include", source, "-lOpenCL")
        self.call("./a.out")
        self.call(self.prefix / "bin/focal", "run", "./a.out", status=1)

    def test_bare_name(self):
        variables = {"LD_LIBRARY_PATH": self.libraries, "OPENCL_LAYERS": "libfocal_layer.so"}
        self.assertIn("[range/overlap]", self.call(PROGRAM, "error", env=variables).stderr)

    def test_command_through_a_link(self):
        (self.folder / "focal").symlink_to(self.prefix / "bin/focal")
        text = self.call("./focal", "doctor").stdout
        self.assertIn(f"layer: {self.libraries}/libfocal_layer.so", text)
        self.assertEqual(f"front end: {self.libraries}/focal-frontend" in text, HAS_FRONTEND)

    def test_has_manuals_and_switches_nothing_on(self):
        self.assertTrue((self.prefix / "share/man/man1/focal.1").is_file())
        self.assertEqual(list(self.prefix.rglob("*.lay")), [self.prefix / "share/focal/layers/focal.lay"])

    def test_lay_file(self):
        """LAY_LOADER may name a libOpenCL.so.1 to use instead of the system's."""
        loader = os.environ.get("LAY_LOADER", self.system_loader())
        if b"OPENCL_LAYER_PATH" not in Path(loader).read_bytes():
            self.skipTest("the loader reads no .lay files; set LAY_LOADER to ocl-icd 2.3.2 or later")
        variables = {"LD_PRELOAD": loader, "LD_LIBRARY_PATH": self.libraries}
        self.assertNotIn("range/overlap", self.call(PROGRAM, "error", env=variables).stderr)
        variables["OPENCL_LAYER_PATH"] = self.prefix / "share/focal/layers"
        self.assertIn("[range/overlap]", self.call(PROGRAM, "error", env=variables).stderr)
        text = self.call(self.prefix / "bin/focal", "run", PROGRAM, "error", env=variables, status=1).stderr
        self.assertTrue(text.endswith("focal: 1 error\n"), text)


class Packages(InstallCase):
    def pack(self, generator, pattern):
        self.call("cpack", "-G", generator, "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        return next(self.folder.glob(pattern))

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "there are no Debian tools")
    def test_deb(self):
        package = self.pack("DEB", "focal_*.deb")
        self.assertRegex(self.call("dpkg-deb", "--field", package, "Depends").stdout, "libdw1.*libjansson")
        self.call("dpkg-deb", "--extract", package, "root")
        if HAS_FRONTEND:
            self.assertRegex(self.call("dpkg-deb", "--field", package, "Depends").stdout, r"\bclang-\d+.*libclang1")
            self.assertRegex(self.call("root/usr/bin/focal", "doctor").stdout, "ok +front end")
        self.check_python(self.folder / "root/usr")
        self.check_consumer(f"-DCMAKE_PREFIX_PATH={self.folder}/root/usr")

    def test_tarball(self):
        self.call("tar", "xf", self.pack("TGZ", "focal-*.tar.gz"))
        self.call(next(self.folder.glob("focal-*/bin/focal")), "run", PROGRAM, "error", status=1)


class FetchContent(InstallCase):
    def test_from_a_git_url(self):
        repository = self.folder / "focal"
        for name in ["cmake", "layer", "frontend", "preload", "cli", "include", "python"]:
            shutil.copytree(SOURCE / name, repository / name)
        shutil.copy(SOURCE / "CMakeLists.txt", repository)
        identity = {f"GIT_{role}_{part}": "test" for role in ["AUTHOR", "COMMITTER"] for part in ["NAME", "EMAIL"]}
        for words in ["init", "checkout -b main", "add .", "commit --no-gpg-sign -m Focal"]:
            self.call("git", *words.split(), cwd=repository, env=identity)
        self.check_consumer(f"-DFOCAL_URL={repository.as_uri()}")
        layer = next((self.folder / "build").rglob("libfocal_layer.so"))
        self.assertTrue(not HAS_FRONTEND or layer.with_name("focal-frontend").exists())
