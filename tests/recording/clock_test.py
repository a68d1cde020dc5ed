"""`warpsim run --virtual-clock`."""
from command import BUILD, CommandTest


class VirtualClock(CommandTest):
    def test_clocks_show_simulated_time_and_none_of_the_simulators(self) -> None:
        output = self.warpsim("run", "--virtual-clock", "--set", "transfer.write_gb_per_s=0.01", "--",
                              BUILD / "tests/recording/clocks")
        seen = {name: int(value) for name, value in map(str.split, output.splitlines())}
        self.assertGreater(seen["events"], 10e9)
        for clock in range(6):
            self.assertGreaterEqual(seen[f"clock{clock}"], seen["events"] - 1000)
            self.assertLess(seen[f"clock{clock}"], 2 * seen["events"])
        self.assertEqual(seen["stopped"], 0)
        self.assertGreaterEqual(seen["simulator"], 1e6)
        self.assertEqual(seen["timeouts"], 7)

    def test_a_program_that_times_the_simulator_is_told_so(self) -> None:
        timed = BUILD / "tests/recording/timed"
        self.assertEqual(self.warpsim("run", "--", timed, "by-the-host").count("--virtual-clock"), 1)
        self.assertNotIn("--virtual-clock", self.warpsim("run", "--", timed))
        self.assertNotIn("--virtual-clock", self.warpsim("run", "--", timed, "locks"))
        self.assertIn("--virtual-clock", self.warpsim("run", "--", timed, "locks", "by-the-host"))
        self.assertNotIn("--virtual-clock", self.warpsim(
            "run", "--", self.command, "run", "--virtual-clock", "--", timed, "by-the-host"))
