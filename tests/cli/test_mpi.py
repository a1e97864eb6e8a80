"""Under a real mpirun."""
import shutil
import socket
import unittest

from support import FOCAL, PROGRAM, Case

OPEN_MPI = {"OMPI_ALLOW_RUN_AS_ROOT": 1, "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1, "OMPI_MCA_plm_rsh_agent": "false"}


@unittest.skipUnless(shutil.which("mpirun.openmpi"), "there is no Open MPI")
class Mpi(Case):
    def test_a_finding_is_shown_once_with_its_ranks(self):
        script = '[ "$OMPI_COMM_WORLD_RANK" = 1 ] && exec "$0"; exec "$0" error'
        text = self.call("mpirun.openmpi", "--oversubscribe", "-n", "4", FOCAL, "run", "--fail-on", "never",
                         "--json-path", "%q{OMPI_COMM_WORLD_RANK}.jsonl", "--",
                         "sh", "-c", script, PROGRAM, env=OPEN_MPI).stderr
        host = socket.gethostname()
        self.assertIn(f"note: in rank 3 on {host}", text)
        self.assertIn(f"focal: rank 1 on {host}: no findings", text)
        merged = self.focal("report", "--fail-on", "error", *(f"{rank}.jsonl" for rank in range(4)), status=1).stdout
        self.assertEqual(merged.count("[range/overlap]"), 1)
        self.assertIn(f"note: in ranks 0, 2, 3 on {host}\n", merged)
