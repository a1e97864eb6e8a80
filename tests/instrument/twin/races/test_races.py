"""Races between work-items, and asynchronous copies."""
from pathlib import Path

from groups import GroupCase

SOURCE = Path(__file__).parent / "races.cl"


class Races(GroupCase):
    def test_marked_lines(self):
        said = self.assert_marked_lines_are_found(SOURCE).stderr
        self.assertRegex(said, r"races\.cl:\d+: note: work-item (0|9|16|25|32|41) writes it here")
        self.assertIn("no barrier orders different work-groups", said)
        self.assertIn("the last barrier does not order this memory; give it CLK_LOCAL_MEM_FENCE", said)
        self.assertIn("use an atomic function", said)
        self.assertIn("gives async_work_group_copy another count", said)

    def test_copies_are_checked_without_races(self):
        _, findings = self.checked(SOURCE, 1, ["copies", "in_global_memory"], disable="kernel/race")
        self.assertEqual({finding["rule"] for finding in findings}, {"kernel/async-copy"})
