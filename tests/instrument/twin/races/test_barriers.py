"""Barriers that only some work-items of a group reach."""
from pathlib import Path

from groups import GroupCase


class Barriers(GroupCase):
    def test_marked_lines(self):
        said = self.assert_marked_lines_are_found(Path(__file__).parent / "barriers.cl").stderr
        self.assertIn("note: the work-items of the group take different ways here", said)
