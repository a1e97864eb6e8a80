"""What the layer writes, and where, in friendly and hostile processes."""
import json
import os
import pty
import re
import shutil
import signal
import socket

from support import BUILD, REPORTER, Case

HOSTILE = b"a\x1b[2J\x07\"\\\xff\xc0\xaf\xed\xa0\x80\xc2\x9b\xe2\x80\xae\r\n::error::<&]]> \xc3\xa9"


class Text(Case):
    def test_has_the_form_that_editors_parse(self):
        result = self.reporter("site", "0", "site", "0", cwd=os.path.dirname(__file__))
        self.assertEqual(result.stdout, "")
        self.assertRegex(result.stderr, r"""\Areporter\.c:(\d+): error: it overlaps \[range/overlap\]
 +\1 \| .*the shown line \*/
libold\.so\+0x1267: note: made here
  note: log:
      \| it overlaps
  help: mend it
    #0 first reporter\.c:\1
    #1 main reporter\.c:1
focal: 1 error; 1 repeat not shown
\Z""")

    def test_names_the_call_without_debug_information(self):
        text = self.reporter("site", "2").stderr
        self.assertIn("libold.so+0x1267: error: it overlaps [range/overlap]\n  note: the call is clTest\n", text)
        self.assertIn("#0 stripped libold.so+0x1267\n", text)

    def test_is_silent_without_findings(self):
        self.assertEqual(self.reporter("stripped", "app", options="json_path=log").stderr, "")
        self.assertEqual(self.records(), [])

    def test_counts_unguarded_allocations(self):
        self.assertEqual(self.reporter("unguarded", "2").stderr, "focal: no findings; 2 allocations went unguarded\n")

    def test_passes_no_control_character(self):
        text = self.reporter("kernel", HOSTILE, options="json_path=log").stderr
        self.assertNotRegex(text, "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]")
        self.assertNotRegex(text, r"(?m)^\s*::error")
        self.assertIn("a\\x1b[2J", text)
        self.assertIn("é", text)
        self.assertEqual(self.findings()[0]["kernel"], HOSTILE.decode(errors="replace"))

    def on_terminal(self, **variables):
        reader, writer = pty.openpty()
        self.reporter("site", "0", stderr=writer, env={"TERM": "xterm"} | variables)
        text = os.read(reader, 65536)
        os.close(reader)
        os.close(writer)
        return text

    def test_colour(self):
        self.assertIn(b"\x1b[1;31merror:", self.on_terminal())
        self.assertNotIn(b"\x1b", self.on_terminal(NO_COLOR="1"))
        self.assertNotIn(b"\x1b", self.on_terminal(FOCAL_OPTIONS="color=never"))
        self.assertIn("\x1b", self.reporter("site", "0", options="color=always").stderr)

    def test_each_finding_is_one_write(self):
        reader, writer = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with reader, writer:
            self.reporter("site", "0", stderr=writer)
            self.assertRegex(reader.recv(65536).decode(), r"(?s)error: it overlaps.*#1 main.*\n\Z")


class Json(Case):
    def test_has_the_fields_of_the_contract(self):
        self.reporter("site", "0", "site", "0", "site", "0", options="json_path=log", env={"PMI_RANK": 3})
        finding, summary = self.records()
        expected = {"schema": 1, "rule": "range/overlap", "severity": "error", "api": "clTest", "rank": 3,
                    "message": "it overlaps", "host": socket.gethostname(), "help": "mend it"}
        self.assertEqual({key: finding[key] for key in expected}, expected)
        self.assertEqual(set(finding["location"]), {"file", "line", "function", "module", "offset"})
        stripped = {"function": "stripped", "module": "libold.so", "offset": 4711}
        self.assertEqual(finding["related"], [{"message": "made here", "location": stripped}])
        self.assertEqual([frame["function"] for frame in finding["stack"]], ["first", "main"])
        self.assertEqual(summary["repeats"], [{"id": finding["id"], "count": 2}])
        self.assertNotRegex(json.dumps(summary), '"rule"|"severity"')

    def test_paths_expand_and_survive_chdir(self):
        self.reporter("chdir", "/", "close", "3", "site", "0", options="json_path=%q{JOB}-%r-%%-%p:log_path=%h.txt",
                      env={"JOB": "job", "OMPI_COMM_WORLD_RANK": 2})
        (log,) = self.folder.glob("job-2-%-*")
        self.assertEqual(log.name, f"job-2-%-{self.findings(log.name)[0]['pid']}")
        self.assertIn("in rank 2 on ", (self.folder / f"{socket.gethostname()}.txt").read_text())

    def test_can_go_to_stderr(self):
        text = self.reporter("site", "0", options="json_path=stderr:log_path=/dev/null").stderr
        self.assertEqual(json.loads(text.splitlines()[0])["rule"], "range/overlap")


class Repeats(Case):
    def messages(self, *steps, options=""):
        self.reporter(*steps, options="json_path=log:" + options)
        return [finding["message"] for finding in self.findings()]

    def test_are_by_site_whatever_the_words(self):
        self.assertEqual(self.messages("message", "a", "message", "b"), ["a"])

    def test_variants_are_no_repeats(self):
        self.assertEqual(self.messages("variants", "2", "variants", "2"), ["variant 0", "variant 1"])

    def test_can_all_be_printed(self):
        self.assertEqual(self.messages("message", "a", "message", "a", options="print_repeats=1"), ["a", "a"])

    def test_a_suppressed_kernel_hides_no_other(self):
        self.write("supp", "kernel=old_*")
        steps = ["kernel", "old_a", "kernel", "new", "kernel", "old_b"]
        self.assertEqual(self.messages(*steps, options="suppressions=supp"), ["new"])
        self.assertEqual(self.records()[-1]["suppressed"], 2)

    def test_a_forked_child_starts_afresh(self):
        text = self.reporter("site", "0", "site", "0", "fork", "1", "site", "0", options="json_path=%p").stderr
        self.assertEqual([line for line in text.splitlines() if line.startswith("focal:")],
                         ["focal: 1 error", "focal: 1 error; 1 repeat not shown"])
        self.assertEqual([len(self.findings(log.name)) for log in self.folder.iterdir()], [1, 1])


class Options(Case):
    def test_a_bad_one_gets_one_message_and_the_run_goes_on(self):
        for bad, says in [("colour=1", "unknown option 'colour'"), ("level=max", "expected default, full or kernel"),
                          ("suppressions=none", "cannot read suppression file 'none'"),
                          ("json_path=no/such", "cannot write to 'no/such'"), ("log_path=no/such", "cannot write")]:
            lines = self.reporter("site", "0", "site", "2", options=bad).stderr.splitlines()
            self.assertIn(says, lines[0])
            self.assertEqual((sum(says in line for line in lines), lines[-1]), (1, "focal: 2 errors"))

    def test_halt_on_error(self):
        text = self.reporter("site", "0", "site", "2", options="halt_on_error=1", status=-signal.SIGABRT).stderr
        self.assertTrue(text.endswith("focal: 1 error\n"))

    def test_disable(self):
        self.assertEqual(self.reporter("site", "0", options="disable=range:halt_on_error=1").stderr, "")

    def test_nothing_in_the_layer_changes_case_by_the_locale(self):
        imports = self.call("nm", "--dynamic", "--undefined-only", BUILD / "libfocal_layer.so").stdout
        self.assertIn("fnmatch", imports)
        self.assertEqual(re.findall(r"\w*(?:case(?:cmp|str)|tow?lower|tow?upper)\w*", imports), [])

    def test_help(self):
        self.assertIn("halt_on_error=0|1", self.reporter(options="help=1").stderr)

    def test_debug_break_without_a_debugger(self):
        self.assertIn("no debugger is attached", self.reporter("site", "0", options="debug_break=1").stderr)

    def test_debug_break_stops_gdb(self):
        if not shutil.which("gdb"):
            self.skipTest("there is no gdb")
        result = self.call("gdb", "-nx", "-batch", "-ex", "run", "-ex", "bt", "--args", REPORTER, "site", "0",
                           options="debug_break=1", status=None, env={"DEBUGINFOD_URLS": ""})
        if "ptrace" in result.stderr:
            self.skipTest("gdb may not trace here")
        self.assertRegex(result.stdout, r"(?s)SIGTRAP.* in main ")

    def test_setuid_ignores_files(self):
        if os.geteuid() != 0:
            self.skipTest("only root can start a process with another effective group")
        self.write("supp", "rule=*")
        result = self.reporter("secure", "yes", "site", "0", options="json_path=a:log_path=b:suppressions=supp",
                               env={"FOCAL_RUN_LOGS": self.write("run", "")}, status=None,
                               preexec_fn=lambda: os.setegid(os.getgid() + 1))
        if not result.stdout:
            self.skipTest("this system does not mark such a process")
        self.assertEqual(result.stderr.count("ignored in a setuid process"), 3)
        self.assertIn("error: it overlaps", result.stderr)
        self.assertNotIn("the shown line", result.stderr)
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"supp", "run"})
        self.assertEqual(self.records("run"), [])


class Hostile(Case):
    def test_closed_descriptors(self):
        self.reporter("close", "0", "site", "0", options="json_path=log")
        self.assertEqual(len(self.findings()), 1)

    def test_reused_descriptors(self):
        self.reporter("reuse", "results", "site", "0", options="json_path=log")
        self.assertEqual((self.folder / "results").read_text(), "")
        self.assertEqual(len(self.findings()), 1)

    def test_full_disk(self):
        text = self.reporter("site", "0", "site", "2", options="json_path=/dev/full:log_path=/dev/full").stderr
        self.assertEqual(text.count("No space left on device"), 2)
        self.assertEqual(text.count("error: it overlaps"), 2)

    def test_file_size_limit(self):
        self.write("log", "\n" * (1 << 20))
        text = self.reporter("limit", str(1 << 20), "site", "0", options="json_path=log").stderr
        self.assertIn("File too large", text)

    def test_broken_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.reporter("site", "0", stderr=writer, options="json_path=log")
        os.close(writer)
        self.assertEqual(len(self.findings()), 1)

    def test_each_allocation_fails_in_turn(self):
        self.write("supp", "kernel=old")
        for number in range(1000):
            self.write("log", "")
            result = self.reporter("kernel", "new", "kernel", "new", "kernel", "old",
                                   options="json_path=log:suppressions=supp", env={"FAILING_ALLOCATION": number})
            self.assertLessEqual(len(self.findings()), 2)
            if result.stdout:
                self.assertGreater(number, 10)
                return
            self.assertEqual(result.stderr.count("findings may be missing: the layer ran out of memory"), 1)
        self.fail("the allocations never end")


class Threads(Case):
    def test_one_prints_and_all_count(self):
        text = self.reporter("threads", "20000").stderr
        self.assertEqual(text.count("error: it overlaps"), 1)
        self.assertIn("focal: 1 error; 479999 repeats not shown", text)


class Flood(Case):
    def test_a_million_findings_from_64_processes_tear_no_line(self):
        self.reporter("fork", "64", "variants", "15625", options="json_path=log:log_path=/dev/null")
        with open(self.folder / "log", "rb") as log:
            self.assertEqual(sum("severity" in json.loads(line) for line in log), 1_000_000)
