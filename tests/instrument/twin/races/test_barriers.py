"""Barriers that only some work-items of a group reach."""
from pathlib import Path

from groups import RUN_GROUPS, GroupCase


class Barriers(GroupCase):
    def test_marked_lines(self):
        said = self.assert_marked_lines_are_found(Path(__file__).parent / "barriers.cl").stderr
        self.assertIn("note: the work-items of the group take different ways here", said)

    def test_ways_that_meet_again(self):
        """Not compared with a bare run, in which PoCL 3.1 crashes."""
        result, findings = self.checked(Path(__file__).parent / "meeting.cl", 0, ["never_apart_at_a_barrier"])
        self.assertEqual(findings, [])
        self.assertEqual(result.stdout.split()[:48], [str(i % 2 + (4 if i % 16 >= 4 else 0)) for i in range(48)])

    def test_votes_that_pocl_cannot_build_are_left_out(self):
        if "Portable Computing Language" not in self.focal("devices").stdout:
            self.skipTest("the driver is not PoCL")
        result = self.focal("run", "--level=kernel", "--", RUN_GROUPS, Path(__file__).parent / "meeting.cl", "0",
                            "two_loops_that_may_split")
        self.assertEqual(result.stdout.split()[:48], ["7"] * 48)
        self.assertIn("not checked: whether a work-group stays together", result.stderr)
