"""What `focal run` says about processes that crash, are killed, or end in other ways than exit()."""
import json
import os
import re
import shutil
import subprocess
import unittest
from signal import SIGABRT, SIGALRM, SIGINT, SIGKILL, SIGPIPE, SIGSEGV, SIGTERM

from support import BUILD, FOCAL, SOURCE, Case, environment
from test_mpi import OPEN_MPI

DYING = BUILD / "tests/cli/cli_dying_program"
LINES = (SOURCE / "tests/cli/dying_program.c").read_text().splitlines()
KERNEL_TELLS = tuple(map(int, re.findall(r"\d+", os.uname().release)[:2])) >= (6, 15)
AS_ON_AN_OLD_KERNEL = 'rm "${FOCAL_RUN_LOGS%/*}/exits"; '
CLEAN = "focal: no findings\n"


def place(mark):
    """That of the line which ends in this comment."""
    return f"dying_program.c:{next(i for i, line in enumerate(LINES, 1) if line.endswith(f'/* {mark} */'))}"


class DeathCase(Case):
    def run_focal(self, *words, flags=(), **keywords):
        """A sanitizer would catch the signals."""
        env = {f"{name}SAN_OPTIONS": os.environ.get(f"{name}SAN_OPTIONS", "") + ":handle_segv=0:detect_leaks=0"
               for name in ("A", "T")}
        return self.focal("run", "--disable", "leak,sync", *flags, "--", *words, env=env | OPEN_MPI, **keywords).stderr

    def steps(self, steps, **keywords):
        return self.run_focal(DYING, *steps.split(), **keywords)

    def shell(self, script, **keywords):
        """In the script, $0 is the program."""
        return self.run_focal("sh", "-c", script, DYING, **keywords)


class OfTheProgram(DeathCase):
    def test_crash_in_a_kernel_in_every_format(self):
        text = self.steps("open launch brief finish launch stray finish", status=-SIGSEGV,
                          flags=["--json-path", "%p.jsonl"])
        self.assertRegex(text, place("launched") + r": error: 'cli_dying_program' crashed with SIGSEGV .*"
                                                   r"with kernel 'stray' in flight \[process/crashed\]")
        self.assertNotIn("'brief'", text)
        self.assertTrue(text.endswith("focal: 1 error\n"))
        log, = self.folder.glob("*.jsonl")
        finding, = self.findings(log)
        self.assertEqual((finding["kernel"], f"{finding['pid']}.jsonl"), ("stray", log.name))
        self.assertEqual([frame["function"] for frame in finding["stack"]], ["launch", "take_rest", "main"])
        self.assertIn("<failure", self.focal("report", "--fail-on=error", "--format=junit", log, status=1).stdout)
        result, = json.loads(self.focal("report", "--format=sarif", log).stdout)["runs"][0]["results"]
        self.assertEqual(result["ruleId"], "process/crashed")

    def test_timeout_names_the_oldest_launch_among_thousands(self):
        text = self.steps("open launch endless many alarm finish", status=-SIGALRM)
        self.assertIn("was killed by SIGALRM during clFinish, with kernel 'endless' and later launches in flight", text)
        self.assertIn(place("finishing") + ": note: the main thread was in clFinish", text)
        self.assertEqual(text.count("in flight: kernel 'brief'"), 1)

    def test_each_thread_and_the_call_around_a_callback(self):
        text = self.steps(f"open in-call thread in-call raise {SIGKILL:d}", status=-SIGKILL)
        self.assertIn("was killed by SIGKILL during clReleaseMemObject [process/killed]", text)
        self.assertIn(place("releasing") + ": note: the main thread was in clReleaseMemObject", text)
        self.assertRegex(text, place("releasing") + r": note: thread \d+ was in clReleaseMemObject")

    def test_abort_between_calls(self):
        text = self.steps("open abort", status=-SIGABRT)
        self.assertIn(place("opened") + ": error: 'cli_dying_program' crashed with SIGABRT outside any OpenCL", text)

    def test_refused_command_is_not_in_flight(self):
        text = self.steps("open block refused abort", status=-SIGABRT)
        self.assertEqual(re.findall(r"(dying_program\S+): note: in flight: (\w+)", text),
                         [(place("blocked"), "clEnqueueMarkerWithWaitList")])

    def test_halt_on_error_is_no_second_finding(self):
        self.assertNotIn("[process/", self.steps("open refused", flags=["--halt-on-error"], status=-SIGABRT))

    def test_script_that_is_killed(self):
        self.assertIn("'sh' was killed by SIGKILL [process/killed]", self.shell('"$0"; kill -9 $$', status=-SIGKILL))

    def test_only_the_last_program_of_a_process_is_blamed(self):
        text = self.steps(f"open block exec {DYING} abort", status=-SIGABRT)
        self.assertEqual((text.count("[process/"), text.count("in flight")), (1, 0))

    def test_options_apply(self):
        self.steps("abort", flags=["--gen-suppressions=made", "--log-path=text"], status=-SIGABRT)
        self.assertIn("[process/crashed]", (self.folder / "text").read_text())
        self.assertIn("1 suppressed", self.steps("abort", flags=["--suppressions=made"], status=-SIGABRT))
        self.assertNotIn("[process/", self.steps("abort", flags=["--disable=process"], status=-SIGABRT))

    def test_outer_run_fails_too(self):
        self.assertTrue(self.shell(f'{FOCAL} run "$0" abort; true', status=1).endswith("focal: 1 error\n"))

    def test_python_script(self):
        python = next((each for each in ("python3", "/usr/bin/python3")
                       if self.call(each, "-c", "import pyopencl", status=None).returncode == 0), None)
        if not python:
            self.skipTest("there is no PyOpenCL")
        self.write("script.py", "import os, pyopencl as cl\n"
                                "context = cl.Context(cl.get_platforms()[0].get_devices())\n"
                                "queue, gate = cl.CommandQueue(context), cl.UserEvent(context)\n"
                                "marker = cl.enqueue_marker(queue, [gate])\n"
                                "os.kill(os.getpid(), 9)\n")
        self.assertIn("script.py:4: note: in flight: clEnqueueMarker",
                      self.run_focal(python, "script.py", status=-SIGKILL))


class NoFault(DeathCase):
    def test_other_ways_to_end(self):
        for ending in ("_exit 0", "exec true", "fork _exit 0", "fork abort"):
            with self.subTest(ending):
                self.assertEqual(self.steps("open block " + ending), CLEAN)
        self.assertEqual(self.steps("open in-call thread _exit 0"), CLEAN)
        self.assertEqual(self.steps("open block _exit 3", status=3), CLEAN)
        self.assertEqual(self.shell(AS_ON_AN_OLD_KERNEL + '"$0" _exit 0; "$0" exec true; true'),
                         "focal: no findings in 2 processes\n")

    def test_process_that_outlives_the_run(self):
        reader, writer = os.pipe()
        script = 'exec 3<&0; ("$0" open in-call await <&3 2>&- &) | read -r _'
        self.assertEqual(self.shell(script, stdin=reader), CLEAN)
        os.close(writer)
        os.close(reader)

    def test_closed_pipe(self):
        text = self.steps(f"raise {SIGPIPE:d}", status=-SIGPIPE)
        self.assertRegex(text, r"(?s)was stopped by SIGPIPE.*\[process/interrupted\].*focal: 1 note\n\Z")

    def test_ctrl_c_says_where_the_program_was(self):
        words = [FOCAL, "run", "sh", "-c", AS_ON_AN_OLD_KERNEL + '"$0" open in-call await; true', DYING]
        with subprocess.Popen(["env", "--default-signal=INT", *words], env=environment(), text=True,
                              start_new_session=True, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              stderr=subprocess.PIPE) as process:
            process.stdout.readline()
            os.killpg(process.pid, SIGINT)
            text = process.stderr.read()
        self.assertIn("was stopped during clReleaseMemObject [process/interrupted]", text)
        self.assertNotIn("error", text)


@unittest.skipUnless(KERNEL_TELLS, "only a parent learns how a process ended")
class OfADescendant(DeathCase):
    def test_crash_that_a_script_ignores(self):
        self.assertIn("crashed with SIGABRT", self.shell('"$0" abort; true', status=1))

    def test_child_of_a_fork(self):
        text = self.steps("fork abort") + self.steps("fork open abort", status=1)
        self.assertEqual(text.count("[process/crashed]"), 1)

    def test_no_fault(self):
        self.assertIn(CLEAN, self.shell(f'"$0" raise {SIGTERM:d}; true'))
        self.assertEqual(self.shell('"$0" open block _exit 0; "$0" open block _exit 1; exit 3', status=3),
                         "focal: no findings in 2 processes\n")

    def test_timeout_in_a_call(self):
        self.assertIn("[process/killed]", self.shell(f'"$0" open in-call raise {SIGTERM:d}; true', status=1))

    def test_under_ctest(self):
        self.write("CTestTestfile.cmake", f"add_test(dies {DYING} abort)")
        self.assertIn("crashed with SIGABRT", self.run_focal("ctest", status=8))

    @unittest.skipUnless(shutil.which("mpirun.openmpi"), "there is no Open MPI")
    def test_only_the_rank_that_crashed_is_at_fault(self):
        os.mkfifo(self.folder / "pipe")
        script = ('[ "$OMPI_COMM_WORLD_RANK" = 0 ] && exec "$0" open in-call await <>pipe >started; '
                  'until [ -s started ]; do sleep 0.1; done; exec "$0" abort')
        text = self.run_focal("mpirun.openmpi", "--oversubscribe", "-n", "2", "sh", "-c", script, DYING,
                              status=128 + SIGABRT)
        self.assertRegex(text, r"(?s)\[process/crashed\]((?!\[process).)*in rank 1 ")
        self.assertIn("focal: 1 error, 1 note in ", text)


class WithUnknownSignal(DeathCase):
    def verdict(self, script, status):
        text = self.shell(AS_ON_AN_OLD_KERNEL + script, status=status)
        return re.findall(r"(\w+): 'cli_dying_program' ended without exit\(\).*\[process/vanished\]", text)

    def test_severity_follows_the_evidence(self):
        self.assertEqual(self.verdict('"$0" open in-call abort; true', 1), ["error"])
        self.assertEqual(self.verdict('"$0" abort; exit $?', 128 + SIGABRT), ["error"])
        self.assertEqual(self.verdict('"$0" abort; exit 8', 8), ["warning"])
        self.assertEqual(self.verdict('"$0" open block _exit 0; true', 0), ["note"])
