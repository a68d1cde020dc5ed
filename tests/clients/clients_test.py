"""Programs from Debian, as they are packaged. Each checks its own results."""
import re
import sys
from pathlib import Path

from command import CommandTest, Word


class Clients(CommandTest):
    def simulate(self, mode: str, *words: Word) -> str:
        """Returns the output without its colours, once sure that the simulator ran the kernels."""
        output = self.warpsim("run", "--gpu", "small", "--mode", mode, "--stats", "stats", "--no-profile",
                              "--", *words)
        self.assertTrue(self.statistics("stats"))
        return re.sub(r"\x1b\[[0-9;]*m", "", output)

    def test_clinfo_gets_an_answer_to_every_query(self) -> None:
        output = self.warpsim("run", "--devices", "2", "--", "clinfo")
        self.assertRegex(output, r"Number of devices +2")
        self.assertNotRegex(output, r"<.*error -?\d+>|size mismatch")

    def test_clblast(self) -> None:
        output = self.simulate("functional", "clblast_test_xaxpy")
        self.assertRegex(output, r"[1-9]\d* test\(s\) passed")
        self.assertEqual(set(re.findall(r"(\d+) test\(s\) failed", output)), {"0"})

    def test_clfft(self) -> None:
        for mode in ["functional", "performance"]:
            self.assertIn("*PASS*", self.simulate(mode, "clFFT-client", "--gpu", "-x", "256"))

    def test_pyopencl(self) -> None:
        script = Path(__file__).with_name("pyopencl_client.py")
        self.assertIn("right on warpsim", self.simulate("performance", sys.executable, script))
