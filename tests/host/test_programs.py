"""Builds programs in the ways that users do, and reads what `focal run` finds in them.

Usage: test_programs.py FOCAL [TEST...]. What needs a missing compiler or library is skipped.
"""

import ctypes.util
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

FOCAL = Path(sys.argv.pop(1)).resolve()
PROGRAMS = Path(__file__).resolve().parent / "programs"
EXAMPLES = PROGRAMS.parents[2] / "examples"
MISTAKES = PROGRAMS / "mistakes.c"
COMPILERS = [name for name in ("gcc", "clang") if shutil.which(name)]


def lines_marked(source, mark):
    pattern = re.compile(rf"(/\*|!|#) {mark}\b")
    return [number for number, line in enumerate(source.read_text().splitlines(), 1) if pattern.search(line)]


def place(mark, source=MISTAKES):
    return source.name, lines_marked(source, mark)[0]


def places(findings, *rules):
    found = [finding["location"] for finding in findings if finding["rule"].startswith(rules)]
    return sorted((Path(at.get("file") or "").name, at.get("line")) for at in found)


class Programs(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def tool(self, *command):
        subprocess.run(command, cwd=self.folder, check=True)

    def build(self, *flags, compiler=COMPILERS[0], source=MISTAKES, name="program"):
        self.tool(compiler, "-w", "-DCL_TARGET_OPENCL_VERSION=300", source, *flags, "-o", name, "-lOpenCL")
        return self.folder / name

    def findings(self, *command, level="default", **environment):
        log = self.folder / "log.jsonl"
        log.write_text("")
        self.result = subprocess.run(
            [FOCAL, "run", "--level", level, "--", *command],
            env=os.environ | {"FOCAL_OPTIONS": f"json_path={log}"} | environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=300,
            check=False,
        )
        self.assertIn(self.result.returncode, (0, 1), self.result.stderr)
        return [record for record in map(json.loads, log.read_text().splitlines()) if "severity" in record]

    def expect_variables(self, program):
        self.assertEqual(places(self.findings(program), "arg/type-mismatch"), [place("local"), place("static")])

    def expect_no_variables(self, program):
        findings = self.findings(program)
        self.assertEqual(places(findings, "arg/type-mismatch", "host/"), [])
        (other,) = (finding for finding in findings if finding["rule"].startswith("arg/"))
        self.assertEqual(other["location"]["module"], "program")
        self.assertEqual(self.result.stderr.count("debug information"), 1, self.result.stderr)
        return other["location"]


class DebugInformation(Programs):
    def test_formats(self):
        for compiler in COMPILERS:
            for flags in (
                "-O0 -gdwarf-4 -no-pie -fno-pie",
                "-O2 -gdwarf-4",
                "-O2 -gdwarf-5 -no-pie -fno-pie",
                "-Os -g -gz",
                "-O0 -g -gsplit-dwarf",
                "-O2 -g -fno-asynchronous-unwind-tables",
                "-O2 -g -ffunction-sections -fdata-sections -Wl,--gc-sections -fno-omit-frame-pointer",
            ):
                with self.subTest(compiler=compiler, flags=flags):
                    self.expect_variables(self.build(*flags.split(), compiler=compiler))

    def test_tail_call(self):
        for compiler in COMPILERS:
            for version in ("-gdwarf-4", "-gdwarf-5"):
                with self.subTest(compiler=compiler, version=version):
                    program = self.build("-O2", version, compiler=compiler)
                    self.assertIn(place("index"), places(self.findings(program), "arg/"))

    def test_source_named_from_the_build_folder(self):
        program = self.build("-g", source=os.path.relpath(MISTAKES, self.folder.resolve()))
        self.assertEqual({finding["location"]["file"] for finding in self.findings(program)}, {str(MISTAKES)})

    def test_link_time_optimisation(self):
        self.expect_variables(self.build("-g", "-O2", "-flto"))

    def test_separate_file(self):
        for build_id in ("sha1", "none"):
            with self.subTest(build_id=build_id):
                program = self.build("-g", f"-Wl,--build-id={build_id}")
                self.tool("objcopy", "--only-keep-debug", program, "program.debug")
                self.tool("objcopy", "--strip-all", "--add-gnu-debuglink=program.debug", program)
                self.expect_variables(program)

                other = self.build("-g", "-O1", f"-Wl,--build-id={build_id}", name="other")
                self.tool("objcopy", "--only-keep-debug", other, "program.debug")
                self.expect_no_variables(program)

    def test_missing(self):
        self.assertEqual(self.expect_no_variables(self.build())["function"], "set_nothing")
        self.assertFalse(self.expect_no_variables(self.build("-s")).get("function"))

    def test_damaged(self):
        program = self.build("-g", "-O2")
        generator = random.Random(1)
        for section in (".debug_info", ".debug_abbrev", ".debug_line", ".debug_str"):
            self.tool("objcopy", f"--dump-section={section}=contents", program, "damaged")
            contents = (self.folder / "contents").read_bytes()
            noisy = bytes(generator.randrange(256) if generator.random() < 0.02 else byte for byte in contents)
            unknown_kind = contents[:6] + b"\x7f" + contents[7:]
            for damaged in (noisy, unknown_kind, contents[: len(contents) // 2]):
                with self.subTest(section=section, size=len(damaged)):
                    (self.folder / "contents").write_bytes(damaged)
                    self.tool("objcopy", f"--update-section={section}=contents", program, "damaged")
                    self.assertTrue(places(self.findings(self.folder / "damaged"), "arg/index"))


class Linking(Programs):
    def test_folded_functions_and_gathered_variables(self):
        source = PROGRAMS / "linked.c"
        expected = [place(mark, source) for mark in ("local", "section", "static")]
        folding = [f"-fuse-ld={name} -Wl,--icf=all" for name in ("gold", "lld") if shutil.which(f"ld.{name}")]
        for linker in ["", *folding]:
            for flags in ("-O0", "-O2", "-O2 -DLINKAGE=static"):
                with self.subTest(linker=linker, flags=flags):
                    program = self.build("-g", "-ffunction-sections", *f"{linker} {flags}".split(), source=source)
                    self.assertEqual(places(self.findings(program), "arg/", "host/"), expected)

    @unittest.skipUnless(shutil.which("rustc"), "rustc is not installed")
    def test_generic_function_in_rust(self):
        self.tool("rustc", "-g", "-O", PROGRAMS / "generic.rs", "-o", "program")
        self.assertEqual(places(self.findings(self.folder / "program"), "arg/", "host/"), [])


class Plugins(Programs):
    def plugin(self, name, *flags):
        return self.build("-g", "-shared", "-fPIC", *flags, name=name)

    def test_replaced_at_the_same_address(self):
        host = self.build("-ldl", source=PROGRAMS / "plugin_host.c")
        for build_id in ("sha1", "none"):
            with self.subTest(build_id=build_id):
                right = self.plugin("right.so", "-DFACTOR=float", f"-Wl,--build-id={build_id}")
                wrong = self.plugin("wrong.so", f"-Wl,--build-id={build_id}")
                findings = self.findings(host, right, right, wrong, right)
                local = [finding for finding in findings if "'factor' is" in finding["message"]]
                self.assertEqual({finding["location"]["module"] for finding in local}, {"wrong.so"})

    def test_leak_is_placed_after_dlclose(self):
        host = self.build("-ldl", source=PROGRAMS / "plugin_host.c")
        self.assertIn(
            place("leak"), places(self.findings(host, self.plugin("leaky.so", "-DLEAK"), level="full"), "leak/")
        )


class Allocators(Programs):
    def expect_blocks(self, program, **environment):
        findings = self.findings(program, level="full", **environment)
        self.assertEqual(places(findings, "host/overflow"), [place("heap")], self.result.stderr)
        self.assertEqual(places(findings, "host/freed"), [place("freed")])
        (freed,) = (finding for finding in findings if finding["rule"] == "host/freed")
        self.assertEqual([note["location"]["function"] for note in freed["related"]], ["run", "run"])

    def test_through_a_shell(self):
        self.build("-g", "-DHEAP")
        script = self.folder / "script"
        script.write_text("#!/bin/sh\nls | sort >/dev/null && ./program\n")
        script.chmod(0o755)
        self.expect_blocks(script)

    def test_other_allocators(self):
        libraries = [found for name in ("jemalloc", "tcmalloc_minimal") if (found := ctypes.util.find_library(name))]
        if not libraries:
            self.skipTest("no other allocator is installed")
        for library in libraries:
            with self.subTest(library=library):
                self.expect_blocks(self.build("-g", "-DHEAP", "-Wl,--no-as-needed", f"-l:{library}"))

    def test_library_that_frees_past_the_tracker(self):
        source = PROGRAMS / "deep_binding.c"
        self.build("-DLIBRARY", "-shared", "-fPIC", source=source, name="library.so")
        program = self.build("-g", "-D_GNU_SOURCE", "-Wl,-rpath,$ORIGIN,--enable-new-dtags", "-ldl", source=source)
        self.assertEqual(self.findings(program, level="full"), [])
        self.assertEqual(self.result.returncode, 0)
        self.assertIn("not checked: the sizes of heap blocks", self.result.stderr)

    def test_address_sanitizer(self):
        for compiler in COMPILERS:
            with self.subTest(compiler=compiler):
                program = self.build("-g", "-DHEAP", "-fsanitize=address", compiler=compiler)
                self.expect_blocks(program, ASAN_OPTIONS="detect_leaks=0")


@unittest.skipUnless(shutil.which("gfortran"), "gfortran is not installed")
class Fortran(Programs):
    def test_example(self):
        source = EXAMPLES / "scale.f90"
        for level in ("-O0", "-O2"):
            with self.subTest(level=level):
                program = self.build(
                    "-g", level, "-ffpe-trap=invalid,zero,overflow", compiler="gfortran", source=source
                )
                findings = self.findings(program)
                self.assertEqual(places(findings, ""), [place("The fault", source)])
                self.assertIn("'factor' is real(kind=8)", findings[0]["message"])

    def test_kinds_of_storage(self):
        source = PROGRAMS / "arrays.f90"
        for level in ("-O0", "-O2"):
            with self.subTest(level=level):
                program = self.build("-g", level, compiler="gfortran", source=source)
                findings = [each for each in self.findings(program, level="full") if each["rule"].startswith("host/")]
                self.assertEqual(len(findings), 3, self.result.stderr)
                for finding, mark in zip(findings, ("module", "allocatable", "local")):
                    self.assertEqual(finding["location"]["function"], "wrap")
                    self.assertIn(finding["stack"][1]["line"], lines_marked(source, mark))


class Python(Programs):
    def setUp(self):
        super().setUp()
        for self.python in filter(os.path.exists, (sys.executable, "/usr/bin/python3")):
            if subprocess.run([self.python, "-c", "import pyopencl"], capture_output=True, check=False).returncode == 0:
                return
        self.skipTest("PyOpenCL is not installed")

    def test_example(self):
        source = EXAMPLES / "scale.py"
        self.assertEqual(places(self.findings(self.python, source), ""), [place("The fault", source)])

    def test_each_line_is_a_site(self):
        source = PROGRAMS / "lines.py"
        findings = self.findings(self.python, source, level="full")
        expected = [place(mark, source) for mark in ("thread", "first", "second", "invoker")]
        self.assertEqual(places(findings, "range/", "arg/"), expected)
        self.assertIn("größer", [finding["location"]["function"] for finding in findings])
        self.assertNotIn("debug information", self.result.stderr)


class Interpreters(Programs):
    """Tries this Python, and those that FOCAL_TEST_PYTHONS lists as PATH does."""

    def test_line_is_found_or_python_is_named(self):
        source = PROGRAMS / "with_ctypes.py"
        for python in filter(None, [sys.executable, *os.environ.get("FOCAL_TEST_PYTHONS", "").split(os.pathsep)]):
            with self.subTest(python=python):
                (finding,) = self.findings(python, source)
                if "free-threading" in subprocess.check_output([python, "-VV"], text=True):
                    self.assertRegex(self.result.stderr, r"not checked: .*free-threaded Python 3\.")
                    continue
                lines = [frame["line"] for frame in finding["stack"]]
                self.assertEqual(lines, lines_marked(source, "fault") + lines_marked(source, "caller"))
                self.assertNotIn("not checked", self.result.stderr)


if __name__ == "__main__":
    unittest.main()
