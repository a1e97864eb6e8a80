"""focal run"""
import json
import os
import shutil
import signal
import subprocess

from support import BUILD, FOCAL, PROGRAM, REPORTER, Case, environment

HERE = BUILD / "tests/cli"


class RunCase(Case):
    def run_focal(self, *words, **keywords):
        return self.focal("run", *words, **keywords)

    def shell(self, script, *flags, **keywords):
        """In the script, $0 is the OpenCL program and $1 the reporter."""
        return self.run_focal(*flags, "--", "sh", "-c", script, PROGRAM, REPORTER, **keywords)


class Status(RunCase):
    def test_clean(self):
        result = self.run_focal("--", PROGRAM)
        self.assertEqual((result.stdout, result.stderr), ("", "focal: no findings\n"))
        self.assertEqual(self.run_focal("--quiet", PROGRAM).stderr, "")

    def test_error(self):
        text = self.run_focal(PROGRAM, "error", status=1).stderr
        self.assertRegex(text, r"(?s)program\.c:\d+: error: .*\[range/overlap\].*\nfocal: 1 error\n\Z")
        self.run_focal("--error-exitcode", "42", PROGRAM, "error", status=42)
        self.run_focal("--error-exitcode=0", PROGRAM, "error")
        self.run_focal("--fail-on", "never", PROGRAM, "error")
        self.run_focal("--disable", "range", PROGRAM, "error")

    def test_warning(self):
        self.assertIn("focal: 1 warning", self.run_focal(PROGRAM, "warning").stderr)
        self.run_focal("--fail-on", "warning", PROGRAM, "warning", status=1)

    def test_the_program_s_own_failure_wins(self):
        self.shell('"$0" error; exit 7', status=7)
        text = self.run_focal("--halt-on-error", PROGRAM, "error", status=-signal.SIGABRT).stderr
        self.assertTrue(text.endswith("focal: 1 error\n"))

    def test_no_such_program(self):
        self.assertIn("cannot run './none'", self.run_focal("./none", status=127).stderr)
        self.assertIn("Permission denied", self.run_focal(self.write("plain", ""), status=126).stderr)

    def test_bad_flags_start_nothing(self):
        self.write("bad", "\nfunktion=f\n")
        for flags, says in [("--level=max", "default, full or kernel"), ("--fail-on=x", "--fail-on"),
                            ("--no", "'--no'"), ("--error-exitcode=256", "0 to 255"),
                            ("--option=colour=1", "unknown option"),
                            ("--suppressions=none", "No such file"), ("--suppressions=bad", "bad:2:"),
                            ("--gen-suppressions", "a value must follow"), ("--loader=bad", "no layer support")]:
            result = self.run_focal(flags, "--", "echo", "started", status=2)
            self.assertIn(says, result.stderr)
            self.assertEqual(result.stdout, "")


class Transparency(RunCase):
    def test_stdin_and_arguments(self):
        self.assertEqual(self.shell('"$0"; cat', input="text").stdout, "text")
        self.assertEqual(self.run_focal("--allow-no-opencl", "printf", "%s|", "--help", "").stdout, "--help||")

    def test_signals_are_forwarded(self):
        script = '"$0" site 0; trap "exit 9" TERM; echo ready; while :; do sleep 0.05; done'
        with subprocess.Popen([FOCAL, "run", "sh", "-c", script, REPORTER], env=environment(), text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
            process.stdout.readline()
            process.terminate()
            self.assertIn("focal: 1 error", process.communicate()[1])
        self.assertEqual(process.returncode, 9)

    def test_leaves_no_files(self):
        self.run_focal(PROGRAM, env={"TMPDIR": self.folder})
        self.assertEqual(list(self.folder.glob("focal-*")), [])

    def test_inherited_options_stay(self):
        self.run_focal("--level", "full", PROGRAM, "error", options="json_path=log", status=1)
        self.assertEqual([record.get("event") for record in self.records()], [None, "summary"])

    def test_level_full_preloads_the_heap_tracker(self):
        script = '"$1"; echo "$LD_PRELOAD"'
        self.assertIn("libfocal_heap.so", self.shell(script, "--level", "full").stdout)
        self.assertIn("libfocal_heap.so", self.shell(script, options="level=full").stdout)
        self.assertNotIn("libfocal_heap.so", self.shell(script).stdout)

    def test_other_layers_stay_also_in_children(self):
        layers = f"{HERE}/libcli_other_layer.so:libfocal_layer.so"
        text = self.run_focal(PROGRAM, "", f"'{PROGRAM}' error", env={"OPENCL_LAYERS": layers}, status=1).stderr
        self.assertEqual(text.count("the other layer is here"), 2)
        self.assertIn("focal: 1 error in 2 processes", text)

    def test_from_a_folder_with_an_awkward_name(self):
        folder = self.folder / "a b:c%"
        folder.mkdir()
        for name in ["focal", "libfocal_layer.so", "libfocal_heap.so"]:
            shutil.copy(BUILD / name, folder)
        result = self.call(folder / "focal", "run", "--level=full", "--json-path=log", PROGRAM, "error", cwd=folder,
                           status=1)
        self.assertNotIn("LD_PRELOAD", result.stderr)
        self.assertEqual(len(self.findings(folder / "log")), 1)


class Children(RunCase):
    def test_one_summary(self):
        text = self.shell('"$1" site 0 site 0; FOCAL_OPTIONS= "$1" site 0 site 2; "$1"', status=1).stderr
        self.assertEqual([line for line in text.splitlines() if line.startswith("focal:")],
                         ["focal: 2 errors in 3 processes; 1 repeat not shown"])

    def test_findings_behind_a_redirection_are_shown(self):
        text = self.shell('"$1" site 0 2>/dev/null; "$1" site 2', status=1).stderr
        self.assertEqual(text.count("error: it overlaps"), 2)
        self.assertIn("stderr went elsewhere", text)

    def test_paths_hold_in_other_folders(self):
        self.write("supp", "function=first")
        self.shell('cd /; "$1" site 0 site 2', "--suppressions", "supp", "--json-path", "log", status=1)
        self.assertEqual([finding["location"]["module"] for finding in self.findings()], ["libold.so"])

    def test_nested_runs_both_see_it(self):
        text = self.run_focal(FOCAL, "run", "--error-exitcode=0", PROGRAM, "error", status=1).stderr
        self.assertEqual((text.count("[range/overlap]"), text.count("focal: 1 error")), (1, 2))

    def test_debug_information_is_asked_for_once(self):
        text = self.shell('"$1" stripped app; "$1" stripped app').stderr
        self.assertEqual(text.count("app has no debug information; build it with -g"), 1)

    def test_a_damaged_log_fails_the_run(self):
        self.assertIn("findings may be missing", self.shell('"$1"; printf { >>"$FOCAL_RUN_LOGS"', status=125).stderr)


class Silence(RunCase):
    def test_no_opencl_call(self):
        self.assertRegex(self.run_focal("true", status=125).stderr, r"(?s)layer was not loaded.*no OpenCL call")
        self.assertIn("layer was not loaded", self.shell('env -u OPENCL_LAYERS "$0"', status=125).stderr)
        self.assertIn("layer was not loaded", self.shell("exit 4", "--error-exitcode=0", status=4).stderr)
        self.assertIn("nothing was checked", self.run_focal("--allow-no-opencl", "true").stderr)

    def test_no_driver(self):
        self.assertIn("there is no driver", self.run_focal("true", env={"OCL_ICD_VENDORS": self.folder},
                                                           status=125).stderr)

    def test_missing_or_broken_layer(self):
        focal = shutil.copy(FOCAL, self.folder)
        self.assertIn("cannot find libfocal_layer.so", self.call(focal, "run", PROGRAM, status=125).stderr)
        self.write("libfocal_layer.so", "no library")
        self.assertIn("the layer cannot be opened", self.call(focal, "run", PROGRAM, status=125).stderr)


class Loader(RunCase):
    def expect_switch(self, result):
        self.assertRegex(result.stderr, r"(?s)old/libOpenCL\.so\.1 has no layer support.*\[range/overlap\]")

    def test_on_the_library_path(self):
        old = self.old_loader()
        layer = {"OPENCL_LAYERS": BUILD / "libfocal_layer.so"}
        self.assertEqual(self.call(PROGRAM, "error", env=old | layer).stderr, "")
        self.expect_switch(self.run_focal(PROGRAM, "error", env=old, status=1))
        self.expect_switch(self.shell('"$0" error', env=old, status=1))

    def test_on_the_program_s_own_path(self):
        program = HERE / "cli_program_with_rpath"
        self.old_loader()
        self.expect_switch(self.run_focal(program, "error", status=1))
        self.assertIn("--loader system", self.run_focal("env", program, "error", status=125).stderr)
        self.run_focal("--loader", "system", "env", program, "error", status=1)

    def test_the_platforms_stay_the_same(self):
        fake = (BUILD / "tests/fake_driver/vendors/fake.icd").read_text().strip()
        real = json.loads(self.focal("devices", "--json").stdout)["drivers"][0]

        def platforms(*libraries):
            variables = self.old_loader() | {"OCL_ICD_FILENAMES": ":".join(libraries), "FAKE_DRIVER": "nvidia"}
            result = self.run_focal("--allow-no-opencl", FOCAL, "devices", "--json", env=variables)
            return [platform["name"] for platform in json.loads(result.stdout)["platforms"]]

        self.assertEqual(platforms(fake)[:2], ["NVIDIA CUDA", *real["platforms"]])
        self.assertEqual(platforms(real["library"], fake)[:2], [*real["platforms"], "NVIDIA CUDA"])
        self.assertEqual(len(platforms(real["library"], fake)), len(platforms(fake)))


class Baseline(RunCase):
    def test_lets_old_code_start_clean(self):
        for program in [PROGRAM, HERE / "cli_program_stripped"]:
            self.run_focal("--gen-suppressions", "supp", program, "error", status=1)
            self.assertIn("no findings; 1 suppressed", self.run_focal("--suppressions=supp", program, "error").stderr)
            self.run_focal("--suppressions=supp", "--fail-on=warning", program, "warning", status=1)
            os.unlink(self.folder / "supp")

    def test_keeps_what_the_file_has(self):
        path = self.write("supp", "function=first # mine")
        for _ in range(2):
            self.run_focal("--gen-suppressions=supp", REPORTER, "site", "0", "site", "2", status=1)
        self.assertEqual(path.read_text(), "function=first # mine\n# it overlaps\n"
                                           "rule=range/overlap function=stripped module=libold.so caller=reporter "
                                           "api=clTest\n")

    def test_spares_other_files(self):
        path = self.write("main.c", "int main(void);\n")
        self.run_focal("--gen-suppressions=main.c", REPORTER, "site", "0", status=125)
        self.assertEqual(path.read_text(), "int main(void);\n")
