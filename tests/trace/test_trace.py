"""focal run --trace"""
import re
import signal

from support import BUILD, SOURCE, Case

PROGRAM = BUILD / "tests/trace/trace_program"
LAYER = {"OPENCL_LAYERS": BUILD / "libfocal_layer.so"}
LINES = (SOURCE / "tests/trace/program.c").read_text().splitlines()
WHOLE_LINE = r"(\[thread \d\] )?\S+:\d+: (cl\w+\(.*\)( = .*| \.\.\.)|\.\.\. cl\w+ = .*)"


def place(mark):
    """That of the line which ends in this comment."""
    return f"program.c:{next(i for i, line in enumerate(LINES, 1) if line.endswith(f'/* {mark} */'))}"


class Trace(Case):
    def trace(self, steps, *flags, **keywords):
        self.focal("run", "--trace=trace", *flags, "--", PROGRAM, *steps.split(), **keywords)
        return (self.folder / "trace").read_text()

    def assert_has(self, text, *pieces):
        for piece in pieces:
            self.assertIn(piece, text)

    def test_arguments_and_results_by_name(self):
        self.assert_has(
            self.trace("queues"),
            "clGetDeviceIDs(platform=platform#1, device_type=CL_DEVICE_TYPE_ALL, num_entries=1) = CL_SUCCESS, "
            "devices={device#1}\n",
            "properties={CL_CONTEXT_PLATFORM: platform#1}",
            place("created") + ": clCreateBuffer(context=context#1, flags=CL_MEM_READ_WRITE | "
            "CL_MEM_COPY_HOST_PTR, size=256, host_ptr=host) = buffer#1 'input'\n",
            r'options="-DTEXT=\"a\"\n-w"',
            "arg_index=1, arg_size=4, arg_value=(factor=0.1)) = CL_SUCCESS\n",
            "(command_queue=queue#2 'second', kernel=kernel#1 'scale'(data=buffer#1 'input', factor=0.1), work_dim=1, "
            "global_work_offset=NULL, global_work_size={64}, local_work_size=NULL, num_events_in_wait_list=1, "
            "event_wait_list={event#2 'events[1]'}) = CL_SUCCESS, event=event#3\n",
            "execution_status=CL_COMPLETE")

    def test_a_launch_shows_every_type_of_argument(self):
        self.assertIn("'mixed'(out=svm#1 'shared'+8, scratch=local[128 bytes], "
                      "b={tag=-1, mass=0.001, cell={4, -7}, path={200, 0}}, v={1.0, -0.0, 16777216.0, inf}, "
                      "n=-1099511627776, none=NULL)", self.trace("types"))

    def test_answers(self):
        self.assert_has(self.trace("profiling binary", "--fail-on=never"), "param_value={size}\n",
                        "param_value=CL_QUEUE_PROFILING_ENABLE\n", "param_value=context#1\n",
                        "param_value={CL_QUEUE_PROPERTIES: 0}, param_value_size_ret=24\n", "param_value=time\n",
                        "CL_CONTEXT_NUM_DEVICES, param_value_size=4) = CL_SUCCESS, param_value=1\n")

    def test_errors_and_garbage(self):
        self.assert_has(self.trace("mistakes", status=1), "= CL_MEM_COPY_OVERLAP (-8)\n",
                        "= NULL, CL_INVALID_BUFFER_SIZE (-61)\n", "event_list=unreadable host)", "(memobj=unknown)")

    def test_two_runs_give_the_same_text(self):
        steps = "queues types profiling mistakes nest"
        text = self.trace(steps, status=1)
        self.assertEqual(text, self.trace(steps, "--level=full", status=1))
        self.assertNotIn("0x7f", text)

    def test_what_differs_between_runs_is_shown_on_request(self):
        self.assertRegex(self.trace("", "--trace-show=addresses,pids", "--trace-show", "TIMES"),
                         r"(?m)^\d+\.\d{6} \[pid \d+\] \S+ clCreateBuffer.*host@0x\w+\) = buffer#1 'input'@0x\w+$")

    def test_filters_keep_the_names(self):
        whole = self.trace("queues types").splitlines()
        for flags, functions in [(["--trace-functions=clEnqueue*,-*Buffer"],
                                  {"clEnqueueNDRangeKernel", "clEnqueueTask"}),
                                 (["--trace-kernels=sc*", "--trace-functions=-clSet*,-clRelease*"],
                                  {"clCreateKernel", "clEnqueueNDRangeKernel"})]:
            lines = self.trace("queues types", *flags).splitlines()
            self.assertEqual({re.search(r"cl\w+(?=\()", line)[0] for line in lines}, functions)
            self.assertLessEqual(set(lines), set(whole))
        self.assertEqual(len(lines), 2)

    def test_a_call_within_a_call(self):
        self.assertRegex(self.trace("nest"), r"clReleaseMemObject\(memobj=buffer#2 'doomed'\) \.\.\.\n"
                                             r".*clFlush.* = CL_SUCCESS\n.*: \.\.\. clReleaseMemObject = CL_SUCCESS\n")

    def test_the_last_line_survives_a_crash(self):
        self.call(PROGRAM, "crash", options="trace=trace:trace_functions=-clFlush", env=LAYER, status=-signal.SIGABRT)
        self.assertRegex((self.folder / "trace").read_text(), r"clReleaseMemObject\(memobj=buffer#2 'doomed'\)\Z")
        self.assertRegex(self.trace("crash", "--trace-functions=-clFlush", status=-signal.SIGABRT), r"'\) \.\.\.\n\Z")

    def test_with_the_findings(self):
        text = self.focal("run", "--trace", PROGRAM, "mistakes", status=1).stderr
        self.assertRegex(text, r"(?s)clEnqueueCopyBuffer\([^\n]* \.\.\.\n\S+ error: .*?\n"
                               r"\S+ \.\.\. clEnqueueCopyBuffer = ")
        self.assertEqual(self.call(PROGRAM, options="trace", env=LAYER).stderr, self.trace(""))

    def test_processes_and_threads_keep_their_lines_whole(self):
        script = '"$0" thread & "$0" close fork thread; wait'
        self.focal("run", "--trace=trace", "sh", "-c", script, PROGRAM)
        lines = (self.folder / "trace").read_text().splitlines()
        self.assertEqual([line for line in lines if not re.fullmatch(WHOLE_LINE, line)], [])
        launches = [line for line in lines if line.startswith("[thread 2] ") and "clEnqueueNDRangeKernel(" in line]
        self.assertEqual(len(launches), 2000)

    def test_bad_flags_start_nothing(self):
        for flag, says in [("--trace=none/trace", "cannot write to"), ("--trace-functions=clFinnish", "'clFinnish'"),
                           ("--trace-show=colour", "addresses, pids or times"), ("--trace=stdout", "belongs to"),
                           ("--timeline=/dev/null", "not a regular file"), ("--timeline=1", "the name of a file")]:
            result = self.focal("run", flag, "echo", "started", status=2)
            self.assertIn(says, result.stderr)
            self.assertEqual(result.stdout, "")
