"""The points of a sampled sweep share one run of their application, where that changes nothing."""
import json
import shutil
import socket
from pathlib import Path
from typing import Any

from command import CommandTest


class SharedSamples(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        shutil.copy(Path(__file__).with_name("application.py"), self.folder)
        self.runs = self.enterContext(socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM))
        self.runs.bind(str(self.folder / "runs"))

    def sweep(self, asks: str, vary: str) -> int:
        """Returns how often the application ran."""
        self.printed = self.warpsim("sweep", "--mode", "sampled", "--gpu", "small", "--vary", vary, "--out",
                                    "out", "--jobs", "2", "--", "python3", "-S", "application.py", asks)
        self.runs.sendto(b".", self.runs.getsockname())
        return len(list(iter(lambda: self.runs.recv(1), b".")))

    def launches(self, label: str) -> list[dict[str, Any]]:
        path, = (self.folder / "out/points").glob(f"*-{label}-*/stats.jsonl")
        return [json.loads(line) for line in path.read_text().splitlines()]

    def test_one_run_serves_all_points_and_later_sweeps(self) -> None:
        self.assertEqual(self.sweep("nothing", "dispatch.max_launches=7,8"), 1)
        self.assertIn("(1 from saved samples)", self.printed)
        for ran, timed in zip(self.launches("7"), self.launches("8"), strict=True):
            for field in ran.keys() - {"config_hash", "config_changes"}:
                self.assertEqual(ran[field], timed[field], field)

        self.assertEqual(self.sweep("nothing", "dram.clock_mhz=300,1000"), 0)
        self.warpsim("run", "--gpu", "small", "--set", "dram.clock_mhz=300", "--stats", "exact", "--",
                     "python3", "-S", "application.py", "nothing")
        exact = sum(launch["cycles"] for launch in self.statistics("exact"))
        estimates = [launch["estimate"] for launch in self.launches("300")]
        low, high = (sum(estimate[end] for estimate in estimates) for end in ("low", "high"))
        self.assertTrue(low <= exact <= high, (low, exact, high))
        self.assertGreater(low, sum(launch["cycles"] for launch in self.launches("1000")))

    def test_samples_that_are_stale_or_damaged_are_not_used(self) -> None:
        self.sweep("nothing", "l1.latency=30")
        with open(self.folder / "application.py", "a") as application:
            application.write("# Changed.\n")
        self.assertEqual(self.sweep("nothing", "l1.latency=30,31"), 1)
        samples, = (self.folder / "out/samples").glob("*/*/0.samples")
        samples.write_bytes(samples.read_bytes()[:-3000] + bytes(3000))
        self.assertEqual(self.sweep("nothing", "l1.latency=32"), 1)
        self.assertEqual(len(self.launches("32")), 3)

    def test_an_answer_that_differs_runs_the_application(self) -> None:
        self.assertEqual(self.sweep("cores", "core.count=2,4"), 2)
        sizes = [self.launches(cores)[0]["global_size"] for cores in "24"]
        self.assertEqual(sizes, [[2 * 65536], [4 * 65536]])
        self.assertEqual(self.sweep("cores", "l1.latency=30,31"), 0)

    def test_times_matter_only_if_the_launches_depend_on_them(self) -> None:
        self.assertEqual(self.sweep("prints_times", "l1.latency=30,31,32,33"), 3)  # Twice with false times.
        self.assertIn("(3 from saved samples)", self.printed)
        self.sweep("heeds_times", "l1.latency=30,31")
        self.assertNotIn("saved samples", self.printed)
        errors = "".join(path.read_text() for path in (self.folder / "out/points").glob("*/stderr.txt"))
        self.assertIn("depends on the event times", errors)
