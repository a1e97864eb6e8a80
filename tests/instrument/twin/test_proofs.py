"""No launch is proven safe in which its twin would find something. SEEDS=FIRST-LAST chooses other kernels."""
import os
from pathlib import Path

from support import BUILD, Case

SCRIPT = Path(__file__).resolve().with_name("random_launches.py")


class Proofs(Case):
    def launches(self, options):
        command = "/usr/bin/python3", SCRIPT, *os.environ.get("SEEDS", "1-8").split("-")
        options += ":disable=memory/result-unread,memory/result-overwritten,launch/missing-dimension"
        result = self.focal("run", "--level=kernel", *command, status=1, options=options,
                            env={"PYTHONPATH": BUILD / "python"})
        return result.stdout.splitlines()

    def test_twins_find_no_more(self):
        with_twins = self.launches("always_twins=1")
        self.assertEqual({line.split()[0] for line in with_twins}, {"True", "False"})
        self.assertEqual(self.launches("always_twins=0"), with_twins)
