"""The layer's use of the front end, with nothing set but OPENCL_LAYERS. Only the front end knows what `real` is."""
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

from support import BUILD, FOCAL, Case, environment

PROGRAM = BUILD / "tests/source/source_program"
FRONTEND = BUILD / "focal-frontend"
FAKE = {"OCL_ICD_VENDORS": BUILD / "tests/fake_driver/vendors"}
KERNEL = "\nkernel void k(real x) {}\n"
SHORT = "typedef short real;" + KERNEL


def choice(condition):
    return f"#if {condition}\ntypedef long real;\n#else\ntypedef char real;\n#endif" + KERNEL


class SourceCase(Case):
    """Has a copy of the layer, beside a front end that counts its runs, and a cache of its own."""

    def setUp(self):
        super().setUp()
        self.layer = Path(shutil.copy(BUILD / "libfocal_layer.so", self.folder))
        self.helper(f'exec {FRONTEND} "$@"')
        self.write("k.cl", SHORT)
        self.cache = self.folder / "cache/focal/source"
        self.variables = {"OPENCL_LAYERS": self.layer, "XDG_CACHE_HOME": self.folder / "cache",
                          "POCL_CACHE_DIR": BUILD / "tests/source/pocl"}

    def helper(self, script):
        self.write("focal-frontend", f"#!/bin/sh\necho >>{self.folder}/runs\n{script}\n").chmod(0o755)

    def runs(self):
        """Since the last call."""
        path = self.folder / "runs"
        count = len(path.read_text()) if path.exists() else 0
        path.unlink(missing_ok=True)
        return count

    def steps(self, *steps, env=None, **keywords):
        result = self.call(PROGRAM, *steps, env=self.variables | (env or {}), **keywords)
        self.assertEqual(result.stdout, "")
        return result.stderr

    def assert_sees(self, resolved, *steps, **keywords):
        text = self.steps(*(steps or ["build", "k.cl", ""]), "set", **keywords)
        self.assertIn(f"is real ({resolved})", text)
        self.assertNotIn("not checked", text)

    def assert_unchecked(self, reason, *steps, **keywords):
        text = self.steps(*(steps or ["build", "k.cl", ""]), "set", **keywords)
        self.assertRegex(text, f"not checked: .*source, because .*{reason}")
        self.assertNotIn("is real (", text)


class Sources(SourceCase):
    def test_the_drivers_macros_decide(self):
        for condition in ["defined POCL_DEVICE_ADDRESS_BITS && __OPENCL_VERSION__ >= 120 && !defined cl_amd_printf",
                          "INT_MIN < -2147483647 && ULONG_MAX > 0 && UINT_MAX == 4294967295 && !UNHEARD_OF"]:
            self.write("k.cl", choice(condition))
            self.assert_sees("long")

    def test_a_macro_behind_another(self):
        self.write("k.cl", "#define JOIN(a, b) a##b\n" + choice("JOIN(CHAR_, BIT) == 8"))
        self.assert_sees("long")

    def test_options_change_the_drivers_macros(self):
        self.write("k.cl", choice("__OPENCL_C_VERSION__ == 110 && defined __FAST_RELAXED_MATH__"))
        self.assert_sees("long", "build", "k.cl", "-cl-std=CL1.1 -cl-fast-relaxed-math -cl-mad-enable")
        self.assert_sees("char", "build", "k.cl", "-cl-std=CL1.1")

    def test_options_that_the_driver_adds(self):
        self.write("k.cl", choice("defined WIDE"))
        self.assert_sees("char")
        self.assert_sees("long", env={"POCL_EXTRA_BUILD_FLAGS": "-DWIDE"})

    def test_includes_are_read_at_the_build(self):
        self.write("k.cl", '#include "real.h"' + KERNEL)
        self.write("headers/real.h", "\ufefftypedef int real;\r\n")
        self.write("other.h", "typedef long real;")
        self.assert_sees("int", "build", "k.cl", "-I headers", "rename", "other.h", "headers/real.h")

    def test_an_embedded_header_comes_before_a_file(self):
        self.write("k.cl", '#include "real.h"' + KERNEL)
        self.write("real.h", "typedef long real;")
        self.write("embedded", "typedef int real;")
        self.assert_sees("int", "compile", "k.cl", "real.h", "embedded", "link")

    def test_a_build_with_a_callback(self):
        self.write("k.cl", choice("defined cl_khr_byte_addressable_store"))
        self.assert_sees("long", "build-with-callback", "k.cl")

    def test_warnings_come_before_a_compiler_that_may_crash(self):
        self.write("k.cl", 'kernel void k(int x) { printf("%s", x); }')
        for driver, is_warned in [("plain", False), ("pocl7", True)]:
            text = self.steps("build", "k.cl", "", env=FAKE | {"FAKE_DRIVER": f"{driver},build_fails"}, status=None)
            self.assertEqual("[build/printf-format]" in text, is_warned, text)

    def test_a_source_that_only_the_driver_understands(self):
        self.write("k.cl", "constant int bits = POCL_DEVICE_ADDRESS_BITS;\n" + SHORT)
        self.assert_unchecked(r"could not read the source.*k \[line 1: use of undeclared identifier")

    def test_a_driver_without_argument_information(self):
        self.assert_sees("short", env=FAKE | {"FAKE_DRIVER": "no_arg_info"})


class Binaries(SourceCase):
    LOAD = ("load", "k.bin", "finish-binary")

    def test_a_binary_keeps_its_facts(self):
        self.steps("build", "k.cl", "", "save", "k.bin")
        self.runs()
        self.assert_sees("short", *self.LOAD)
        self.assertEqual(self.runs(), 0)

    def test_also_for_a_later_front_end(self):
        self.steps("build", "k.cl", "", "save", "k.bin")
        (self.folder / "k.cl").unlink()
        os.utime(self.folder / "focal-frontend", (1, 1))
        self.runs()
        self.assert_sees("short", *self.LOAD)
        self.assertEqual(self.runs(), 1)

    def test_a_compiled_object_is_linked_later(self):
        self.write("empty.h", "\n")
        self.steps("compile", "k.cl", "empty.h", "empty.h", "save", "k.bin")
        self.assert_sees("short", "load", "k.bin", "link")

    def test_a_foreign_binary(self):
        self.steps("build", "k.cl", "", "save", "k.bin", env={"OPENCL_LAYERS": ""})
        self.assert_unchecked("a binary that Focal has not seen being built", *self.LOAD)


class Cache(SourceCase):
    def test_a_second_run_needs_no_front_end(self):
        self.write("k.cl", choice("defined cl_khr_byte_addressable_store"))
        for runs in [2, 0]:
            self.assert_sees("long")
            self.assertEqual(self.runs(), runs)
        self.write("k.cl", choice("!defined cl_khr_byte_addressable_store"))
        self.assert_sees("char")
        self.assertEqual(self.runs(), 1, "the driver's answer is cached too")

    def test_a_header_changes_or_is_hidden_by_a_new_one(self):
        self.write("k.cl", "#include <real.h>" + KERNEL)
        for path, name in [("b", "int"), ("b", "long"), ("a", "char")]:
            self.write(f"{path}/real.h", f"typedef {name} real;")
            self.assert_sees(name, "build", "k.cl", "-I a -I b")

    def test_it_can_be_turned_off(self):
        self.assert_sees("short", options="cache=0", env=FAKE)
        self.assertFalse(self.cache.exists())

    def test_a_folder_that_cannot_be_written(self):
        self.assert_sees("short", env=FAKE | {"XDG_CACHE_HOME": "/dev/null"})
        self.cache.mkdir(parents=True)
        self.cache.chmod(0o500)
        self.assert_sees("short", env=FAKE)

    def test_a_limit_on_the_size_of_files_raises_no_signal(self):
        self.assert_unchecked("could not be started", "limit-files", "10", "build", "k.cl", "", env=FAKE)

    def test_many_processes_share_it(self):
        variables = environment(**self.variables, **FAKE)
        crowd = [subprocess.Popen([PROGRAM, "build", "k.cl", f"-DN={i % 2}", "set"], env=variables, cwd=self.folder,
                                  stderr=subprocess.PIPE, text=True) for i in range(64)]
        for process in crowd:
            self.assertIn("is real (short)", process.communicate()[1])
        self.assertEqual(len(list(self.cache.iterdir())), 2)


class Invisible(SourceCase):
    def test_no_signal_child_descriptor_or_output(self):
        self.helper(f'echo noise >&2; env >{self.folder}/env; ls -l /proc/$$/fd/ /proc/$PPID/fd/ >{self.folder}/open\n'
                    f'exec {FRONTEND} "$@"')
        text = self.steps("watch", "build", "k.cl", "", "saw-nothing", "set", env=FAKE)
        self.assertIn("is real (short)", text)
        self.assertNotIn("noise", text)
        self.assertNotIn("pipe:", (self.folder / "open").read_text())
        self.assertNotIn("OPENCL_LAYERS", (self.folder / "env").read_text())

    def test_a_program_that_ignores_its_children(self):
        self.assert_sees("short", "ignore-children", "build", "k.cl", "", env=FAKE)

    def test_threads_and_fork(self):
        text = self.steps("threads", "k.cl", "in-child", "k.cl", options="cache=0:print_repeats=1", env=FAKE)
        self.assertEqual(len(re.findall(r"error: .* is real \(short\)", text)), 5, text)
        self.assertEqual(self.runs(), 5)

    def test_a_layer_named_by_a_relative_link(self):
        self.write("elsewhere/k.cl", SHORT)
        (self.folder / "elsewhere/link.so").symlink_to(self.layer)
        self.assert_sees("short", "enter", "elsewhere", "build", "k.cl", "",
                         env=FAKE | {"OPENCL_LAYERS": "./elsewhere/link.so"})


class BrokenHelper(SourceCase):
    def setUp(self):
        super().setUp()
        self.variables |= FAKE

    def assert_doctor_says(self, problem):
        for name in [FOCAL, BUILD / "libfocal_heap.so"]:
            shutil.copy(name, self.folder)
        text = self.call("./focal", "doctor", env=FAKE).stdout
        self.assertRegex(text, f"warning +front end: .*{problem}.*\n +cure: ")

    def test_missing(self):
        (self.folder / "focal-frontend").unlink()
        self.assert_unchecked("is not installed beside the layer")
        self.assert_doctor_says("is missing")
        self.assertRegex(self.call("./focal", "kernels", "k.cl", env=FAKE).stdout, "not read.*is not installed")
        self.write("k.cl", "kernel void k(short x) {}")
        self.assertIn("is short and has 2 bytes", self.steps("build", "k.cl", "", "set"))

    def test_not_executable(self):
        (self.folder / "focal-frontend").chmod(0o644)
        self.assert_unchecked("could not be started")

    def test_killed(self):
        self.helper("kill -KILL $$")
        self.assert_unchecked("crashed", "watch", "build", "k.cl", "", "saw-nothing")
        self.assert_doctor_says("crashed")

    def test_out_of_memory(self):
        self.helper(f'ulimit -d 4000; exec {FRONTEND} "$@"')
        self.assert_unchecked("(limit of memory|could not)")

    def test_garbage(self):
        for script in ["", "echo garbage", f"head -c 99999 {self.layer}", f'{FRONTEND} "$@" | head -c 200']:
            self.helper(script)
            self.assert_unchecked("reply was malformed")
        self.assertFalse(self.cache.exists())

    def test_only_when_asked_for_a_twin(self):
        """The original runs instead."""
        del self.variables["OCL_ICD_VENDORS"]
        self.write("k.cl", "kernel void blur(global const float *in, global float *out) "
                           "{ out[get_global_id(0)] = in[0]; }")
        for script, reason in [("kill -KILL $$", "crashed"), ("exec sleep 600", "ran out of time")]:
            self.helper(f'cat >{self.folder}/request; grep -q twin {self.folder}/request && {script}\n'
                        f'exec {FRONTEND} "$@" <{self.folder}/request')
            result = self.call(BUILD / "examples/blur", "k.cl", env=self.variables,
                               options=f"level=kernel:frontend_timeout={5 if 'time' in reason else 60}")
            self.assertEqual(result.stdout, "first 3, last 3\n")
            self.assertRegex(result.stderr, f"not checked: the inside of kernels, because .*{reason}")

    def test_hangs(self):
        self.helper(f"sleep 600 & echo $! >{self.folder}/sleeper; wait")
        self.assert_unchecked("out of time too often", *["build", "k.cl", ""] * 5, options="frontend_timeout=1")
        self.assertLessEqual(self.runs(), 3)
        self.assert_unchecked("ran out of time", options="frontend_timeout=2")
        status = Path(f"/proc/{int((self.folder / 'sleeper').read_text())}/cmdline")
        for _ in range(100):
            if not status.exists() or not status.read_bytes():
                return
            time.sleep(0.1)
        self.fail("the front end's own child lives on")
