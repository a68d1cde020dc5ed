"""Matrix and asynchronous instructions, through CUDA's driver API."""
import os
import sys
from pathlib import Path
from typing import Any

from command import CommandTest

HERE = Path(__file__).resolve().parent
MODES = (["--mode", "functional"], ["--mode", "performance"])


class TensorTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.environment["PYTHONPATH"] = os.environ["PYTHONPATH"]

    def script(self, name: str, *arguments: str, options: list[str], status: int = 0) -> str:
        return self.warpsim("run", "--set", "core.count=4", *options, "--", sys.executable, "-B", HERE / name,
                            *arguments,
                            status=status)

    def scenario(self, *names: str, options: list[str], status: int = 0) -> str:
        return self.script("scenarios.py", *names, options=options, status=status)

    def launches(self, *names: str, settings: tuple[str, ...] = ()) -> list[dict[str, Any]]:
        (self.folder / "stats.jsonl").unlink(missing_ok=True)
        self.scenario(*names,
                      options=["--stats", "stats.jsonl", *(f"--set={setting}" for setting in settings)])
        return self.statistics("stats.jsonl")


class VectorsTest(TensorTest):
    def assert_matches_card(self, pattern: str, fewest: int, *options: str) -> None:
        def digests(text: str) -> dict[str, str]:
            return dict(line.split("\t") for line in text.splitlines() if "\t" in line)
        recorded = digests((HERE / "h200.txt").read_text())
        found = digests(self.script("vectors.py", pattern, options=list(options)))
        self.assertGreaterEqual(len(found), fewest)
        self.assertEqual([name for name in found if found[name] != recorded.get(name)], [])

    def test_every_case_gives_the_cards_bits(self) -> None:
        self.assert_matches_card("", 300, "--mode", "functional")

    def test_copies_give_them_when_they_take_time(self) -> None:
        self.assert_matches_card("^(cp|bulk|st|red|mbarrier|tensormap)|u8|corners=..-|k16.f32.bf16", 40,
                                 "--threads", "2")

    def test_they_need_no_optimisation(self) -> None:
        self.assert_matches_card("m8n32k16.(f16|s8)|^cp.async|k32.f16.e", 20, "--set", "lower.optimize=false")


class CheckTest(TensorTest):
    def test_right_programs_have_no_findings(self) -> None:
        for mode in MODES:
            self.scenario("copy_waited", "bulk_waited", "store_waited", "pipeline",
                          options=["--check", *mode])
        self.script("vectors.py", "^bulk (load|multi)|^cp.async.mbarrier|^st", options=["--check"])

    def test_an_access_that_does_not_wait_is_found(self) -> None:
        names = ["copy_unwaited", "copy_uncommitted", "copy_of_later_group", "bulk_unwaited",
                 "bulk_unwaited_by_product",
                 "store_unwaited"]
        for mode in MODES:
            output = self.scenario(*names, options=["--check", "--stats", "stats.jsonl", *mode], status=1)
            self.assertRegex(output,
                             r"copy not waited for: work-item \(0\) read 4 bytes .* work-item \(0\) began at")
            self.assertEqual([launch["check_findings"] for launch in self.statistics("stats.jsonl")[-6:]],
                             [1] * 6)

    def test_a_wait_covers_only_the_work_items_own_copies(self) -> None:
        self.assertRegex(self.scenario("copy_of_other_warp", options=["--check"], status=1),
                         "data race|not waited for")


class FaultTest(TensorTest):
    def test_faults_are_explained(self) -> None:
        for mode in MODES:
            for name, message in [("too_few_bytes", "deadlock"), ("bad_map", "bad copy"),
                                  ("map_of_other_rank", "bad copy"), ("bulk_outside", "copy out of bounds")]:
                self.assertIn(message, self.scenario(name, options=mode, status=1))

    def test_a_preset_refuses_what_its_gpu_lacks(self) -> None:
        for gpu, name, status, message in [("a100", "wgmma_16", 1, "needs compute capability 9.0"),
                                           ("a100", "mma_16", 0, ""),
                                           ("v100", "mma_16", 1, "needs compute capability 8.0")]:
            self.assertIn(message, self.scenario(name, options=["--gpu", gpu], status=status))


class WaitingTest(TensorTest):
    def test_outputs_do_not_depend_on_how_warps_wait(self) -> None:
        outputs = set()
        for options in (*MODES, [*MODES[0], "--set", "lower.optimize=false"],
                        ["--set", "core.scheduler=lrr"]):
            output = self.scenario("pipeline", "lanes_wait_for_each_other", "peek", options=options)
            outputs.add(tuple(line for line in output.splitlines()
                              if line.startswith(("pipeline", "lanes", "peek"))))
        self.assertEqual(len(outputs), 1)
        self.assertIn("peek 02000000", outputs.pop()[2])

    def test_a_waiting_warp_sleeps(self) -> None:
        quick, slow = (self.launches("bulk_waited", settings=(f"bulk.latency={latency}",))[0]
                       for latency in (0, 5000))
        self.assertEqual(slow["warp_instructions"], quick["warp_instructions"])
        self.assertAlmostEqual(slow["cycles"] - quick["cycles"], 5000, delta=100)
        self.assertAlmostEqual(slow["stalls"]["mbarrier"] - quick["stalls"]["mbarrier"], 2 * 5000, delta=200)
        self.assertEqual([quick["counters"][name] for name in ("bulk.copies", "bulk.load_bytes")], [1, 4096])


class TimingTest(TensorTest):
    def cycles_each(self, name: str, *settings: str) -> float:
        steady = ("ideal.l1=true", "tensor.clock_loss=0", "tensor.load_loss=0")
        few, many = self.launches(f"{name}_16", f"{name}_48", settings=(*steady, *settings))
        return float(many["cycles"] - few["cycles"]) / 32

    def test_products_take_what_the_keys_say(self) -> None:
        self.assertAlmostEqual(self.cycles_each("mma"), 24, delta=1)
        self.assertAlmostEqual(self.cycles_each("mma", "tensor.rate=64", "tensor.latency=100"), 134, delta=1)
        self.assertAlmostEqual(self.cycles_each("wgmma"), 64, delta=1)
        self.assertAlmostEqual(self.cycles_each("wgmma", "tensor.rate=128"), 256, delta=1)

    def test_a_slower_clock_stretches_products(self) -> None:
        self.assertAlmostEqual(self.cycles_each("wgmma", "tensor.clock_loss=0.2"), 64 / 0.8, delta=4)

    def test_a_narrow_product_is_bound_by_its_operands(self) -> None:
        self.assertAlmostEqual(self.cycles_each("narrow_wgmma"), (64 + 8) * 32 / 128, delta=1)

    def test_lanes_that_store_the_same_bytes_make_one_copy(self) -> None:
        self.assertEqual(self.launches("store_by_all_lanes")[0]["counters"]["bulk.copies"], 1)

    def test_counters(self) -> None:
        wgmma, dense, padded, spread, crowded = self.launches("wgmma_16", "copy_pitch_64", "copy_pitch_80",
                                                              "matrix_pitch_80",
                                                              "matrix_pitch_64")
        self.assertEqual(wgmma["counters"]["tensor.operations"], 16 * 2 * 64 * 128 * 16)
        self.assertEqual(wgmma["counters"]["instructions.tensor"], 16 * 4)
        self.assertGreater(wgmma["stalls"]["tensor"], 4 * 15 * 64)
        self.assertGreater(dense["stalls"]["async_copy"], 200)
        # As on the card, rows that don't start on a sector are fetched twice.
        self.assertEqual(padded["counters"]["l1.misses"] - dense["counters"]["l1.misses"], 24 - 16)
        self.assertEqual([each["counters"]["local.bank_conflicts"] for each in (spread, crowded)], [0, 2 * 3])
