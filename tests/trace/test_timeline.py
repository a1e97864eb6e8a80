"""focal run --timeline"""
import json
import signal
from collections import defaultdict
from decimal import Decimal

from support import BUILD, FOCAL, Case
from test_trace import LAYER, PROGRAM, place


class Events:
    def __init__(self, text):
        self.all = json.loads(text, parse_float=Decimal)
        self.track_names = {(e["pid"], e["tid"]): e["args"]["name"] for e in self.all if e["name"] == "thread_name"}

    def of(self, **members):
        return [event for event in self.all if members.items() <= event.items()]

    def track(self, event):
        return self.track_names[event["pid"], event["tid"]].split(" on ")[0]

    def slice_around(self, event):
        """Its name, and that of its track."""
        around = [each for each in self.of(ph="X", pid=event["pid"], tid=event["tid"])
                  if each["ts"] < event["ts"] < each["ts"] + each["dur"]]
        return around[0]["name"], self.track(event)


class Timeline(Case):
    def timeline(self, *words, **keywords):
        self.result = self.focal("run", "--timeline", "timeline.json", *words, **keywords)
        return Events((self.folder / "timeline.json").read_text())

    def assert_two_queues(self, events):
        write, kernel, read = sorted(events.of(cat="transfer") + events.of(cat="kernel"), key=lambda e: e["ts"])
        self.assertEqual([(each["name"], events.track(each)) for each in (write, kernel, read)],
                         [("clEnqueueWriteBuffer", "queue#1 'first'"), ("scale", "queue#2 'second'"),
                          ("clEnqueueReadBuffer", "queue#1 'first'")])
        self.assertEqual((write["args"]["bytes"], kernel["args"]["work_items"], read["args"]["bytes"]), (256, 64, 128))
        self.assertTrue(kernel["args"]["line"].endswith(place("launched")))
        call, = events.of(cat="call", name="clEnqueueReadBuffer")
        self.assertTrue(call["ts"] <= read["ts"] and read["ts"] + read["dur"] <= call["ts"] + call["dur"])
        arrows = {(events.slice_around(tail)[0], events.slice_around(*events.of(ph="f", id=tail["id"]))[0])
                  for tail in events.of(ph="s")}
        self.assertEqual(arrows, {("clSetUserEventStatus", "clEnqueueWriteBuffer"), ("clEnqueueWriteBuffer", "scale"),
                                  ("scale", "clEnqueueReadBuffer")})

    def test_two_queues_at_every_level(self):
        for level in ("default", "full", "kernel"):
            with self.subTest(level):
                self.assert_two_queues(self.timeline("--level", level, PROGRAM, "queues"))
        self.assertRegex(self.result.stderr, r"(?m)^ +1 .*s +kernel scale$")
        self.assertRegex(self.result.stderr, r"(?m)^ +1 .*s +128 B +clEnqueueReadBuffer$")

    def test_without_the_command(self):
        for _ in range(2):
            text = self.call(PROGRAM, "queues", options="timeline=timeline.json", env=LAYER).stderr
        self.assert_two_queues(Events((self.folder / "timeline.json").read_text()))
        self.assertIn("kernel scale", text)

    def test_on_a_driver_whose_events_the_layer_avoids(self):
        driver = {"OCL_ICD_VENDORS": BUILD / "tests/fake_driver/vendors", "FAKE_DRIVER": "nvidia"}
        self.assertEqual(len(self.timeline(PROGRAM, "thread", env=driver).of(cat="kernel")), 1000)

    def test_profiling_does_not_show(self):
        self.timeline("--fail-on=never", PROGRAM, "profiling")
        self.assertEqual(self.result.stdout, self.call(PROGRAM, "profiling").stdout)
        self.assertEqual(self.result.stdout.count("profiling -7"), 4)

    def test_slices_of_a_track_never_overlap(self):
        events, ends = self.timeline(PROGRAM, "thread", "overlap"), defaultdict(int)
        for event in sorted(events.of(ph="X"), key=lambda each: each["ts"]):
            self.assertGreaterEqual(event["ts"], ends[event["tid"]])
            ends[event["tid"]] = event["ts"] + event["dur"]
        self.assertEqual((len(events.of(cat="kernel")), len(events.of(cat="transfer"))), (1000, 64))
        self.assertRegex(events.track(events.of(name="clEnqueueNDRangeKernel")[0]), r"thread \d+")

    def test_a_race_is_marked_on_both_commands(self):
        events = self.timeline("--errors=sync", PROGRAM, "race", status=1)
        self.assertEqual({events.slice_around(mark) for mark in events.of(ph="i") if mark["name"].startswith("sync/")},
                         {("clEnqueueFillBuffer", "queue#1 'first'"), ("scale", "queue#2 'second'"),
                          ("clEnqueueNDRangeKernel", "main thread")})

    def test_a_finding_is_marked_on_its_call(self):
        events = self.timeline(PROGRAM, "mistakes", status=1)
        mark, = events.of(name="range/overlap")
        self.assertEqual(events.slice_around(mark), ("clEnqueueCopyBuffer", "main thread"))
        self.assertEqual(mark["args"]["severity"], "error")

    def test_a_crash_leaves_a_file_that_opens(self):
        self.assert_two_queues(self.timeline(PROGRAM, "queues", "crash", status=-signal.SIGABRT))
        self.call(PROGRAM, "queues", "crash", options="timeline=timeline.json", env=LAYER, status=-signal.SIGABRT)
        self.assert_two_queues(Events((self.folder / "timeline.json").read_text().removesuffix(",\n") + "]"))

    def test_a_torn_line_is_cut_off(self):
        self.assert_two_queues(self.timeline("sh", "-c", '"$0" queues; printf \'{"ph\' >>timeline.json', PROGRAM))

    def test_processes_merge(self):
        events = self.timeline("sh", "-c", '"$0" queues & "$0" close fork queues; wait; "$0" queues', PROGRAM)
        self.assertEqual(len({event["pid"] for event in events.of(cat="kernel")}), 3)
        self.assertEqual(len({event["id"] for event in events.of(ph="s")}), 9)
        self.assertRegex(self.result.stderr, r"(?m)^ +3 .*s +768 B +clEnqueueWriteBuffer$")

    def test_ranks_that_each_have_their_own_command_merge(self):
        """The second runs while the first waits, as MPI_Init would have it."""
        rank = f'{FOCAL} run --timeline timeline.json'
        self.call("sh", "-c", f'PMI_RANK=0 {rank} sh -c \'"$0" queues; unset FOCAL_OPTIONS FOCAL_RUN_LOGS; '
                              f'PMI_RANK=1 {rank} "$0" queues\' "$0"', PROGRAM)
        events = Events((self.folder / "timeline.json").read_text())
        self.assertEqual([event["args"]["name"].split(" on ")[0] for event in events.of(name="process_name")],
                         ["trace_program, rank 0", "trace_program, rank 1"])

    def test_names_stay_text(self):
        odd = self.folder / 'a"b\\c<i>\n\udcff'
        odd.symlink_to(PROGRAM)
        process, = self.timeline(odd, "queues").of(name="process_name")
        self.assertEqual(process["args"]["name"], 'a"b\\c<i>\n\ufffd')
