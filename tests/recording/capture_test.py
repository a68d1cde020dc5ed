"""`warpsim run --capture` and `warpsim replay`."""
import json
import struct
from typing import Any

from command import BUILD, CommandTest

APP = BUILD / "tests/recording/launches"
AXPY = """kernel void axpy(const float a, global const float* x, global float* y) {
  y[get_global_id(0)] += a * x[get_global_id(0)];
}"""


class Capture(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.environment.update(WARPSIM_MODE="functional", WARPSIM_GPU="small")

    def capture(self, *options: str, into: str = "saved") -> list[str]:
        self.warpsim("run", "--capture", into, *options, "--", APP)
        root = self.folder / into
        return sorted(str(case.relative_to(root)) for case in root.glob("*/*"))

    def test_launches_are_chosen_by_name_or_number(self) -> None:
        self.assertEqual(self.capture(), ["count/1", "follow/4", "mixed/0"])
        self.assertEqual(self.capture("--capture-launches", "mixed, 3-", into="b"),
                         ["count/3", "follow/4", "mixed/0"])
        self.assertEqual(len(self.capture("--capture-launches", "all", into="c")), 5)
        for options, complaint in [(["--capture", "saved"], "not empty"),
                                   (["--capture", "d", "--capture-launches", "3-1"], "'3-1' is not"),
                                   (["--capture-launches", "1"], "needs --capture")]:
            self.assertIn(complaint, self.warpsim("run", *options, "--", APP, status=2))

    def test_the_layout_is_boasts(self) -> None:
        self.capture("--capture-launches", "0,2")
        mixed, count = self.folder / "saved/mixed/0", self.folder / "saved/count/2"
        self.assertEqual((mixed / "problem_size").read_text(), "<64,1,1><32,1,1>")
        self.assertEqual({file.stem for file in mixed.glob("*.in")},
                         {"whole", "part", "nothing", "scale", "shared", "picture", "sampler"})
        self.assertEqual([file.stem for file in mixed.glob("*.out")], ["whole"])
        self.assertEqual((mixed / "scale.in").read_bytes(), struct.pack("4f", 1, 2, 3, 4))
        self.assertEqual((count / "total.in").read_bytes(), struct.pack("i", 7) * 96)
        self.assertEqual((count / "total.out").read_bytes(), struct.pack("i", 14) * 96)

    def test_every_kind_of_argument_replays(self) -> None:
        self.capture()
        self.assertEqual((self.folder / "saved/follow/4/shared-1.out").read_bytes(), struct.pack("i", 5))
        output = self.warpsim("replay", "saved")
        self.assertEqual(output.count("outputs match"), 3)
        self.assertEqual(output.count("warpsim:"), 1, "only the table, and no warning")

    def test_a_replay_takes_the_cycles_of_a_launch_on_cold_caches(self) -> None:
        self.environment["WARPSIM_MODE"] = "performance"
        self.warpsim("run", "--capture", "saved", "--stats", "live", "--", APP, "fresh")
        self.warpsim("replay", "saved/count", "saved/count/0", "--stats", "replayed")
        live, replayed = self.statistics("live")[0], self.statistics("replayed")
        self.assertEqual([launch["cycles"] for launch in replayed], [live["cycles"]] * 2)
        self.assertEqual(replayed[0]["profile"], live["profile"])
        self.assertIn("kernel void count", replayed[0]["source"])
        self.warpsim("replay", "saved/count", "--set", "dram.latency=2000", "--stats", "slower")
        self.assertGreater(self.statistics("slower")[0]["cycles"], live["cycles"])

    def test_what_stored_pointers_lead_to_is_saved(self) -> None:
        self.warpsim("run", "--capture", "saved", "--", APP, "fresh")
        outputs = [file.read_bytes()[:4] for file in (self.folder / "saved/gather/2").glob("shared-*.out")]
        self.assertCountEqual(outputs, [struct.pack("i", 320), struct.pack("i", 300)])
        output = self.warpsim("replay", "saved")
        self.assertEqual((output.count("outputs match"), output.count("warpsim:")), (3, 1))

    def test_a_changed_kernel_is_found_out(self) -> None:
        self.capture()
        replay = ["replay", "saved/count", "--source", "saved/count/1/program.cl"]
        self.assertIn("outputs match", self.warpsim(*replay))
        self.assertIn("total: 96 of 96 integers differ; at index 0, 7 was saved and 8 computed",
                      self.warpsim(*replay, "--options", "-DSTEP=8", status=1))

    def test_check_fails_a_replay_whose_outputs_match(self) -> None:
        self.capture("--capture-launches", "1")
        (self.folder / "stray.cl").write_text(
            "kernel void count(global int* total) { total[get_global_id(0)] += STEP + total[200]; }")
        output = self.warpsim("replay", "saved", "--source", "stray.cl", "--check", status=1)
        self.assertIn("outputs match", output)
        self.assertIn("--check found the faults", output)

    def test_a_dump_of_boasts_replays_from_its_source(self) -> None:
        case = self.folder / "dump/axpy/first"
        case.mkdir(parents=True)
        (self.folder / "axpy.cl").write_text(AXPY)
        (case / "problem_size").write_text("<2,1,1><2,1,1>")
        files: dict[str, list[float]] = {"a.in": [2], "x.in": [1, 2, 3, 4], "y.in": [1, 1, 1, 1],
                                         "y.out": [3, 5, 7, 9.001]}
        for name, values in files.items():
            (case / name).write_bytes(struct.pack(f"{len(values)}f", *values))
        replay = ["replay", "dump", "--source", "axpy.cl"]
        self.assertIn("--source", self.warpsim("replay", "dump", status=2))
        self.assertIn("1 of 4 floats differ; at index 3", self.warpsim(*replay, status=1))
        self.assertIn("outputs match", self.warpsim(*replay, "--tolerance", "1e-3"))
        (case / "problem_size").write_text("<2,1,1>")
        self.assertIn("must hold the local size", self.warpsim(*replay, status=2))

    def test_a_damaged_capture_is_refused_with_the_cause(self) -> None:
        self.capture("--capture-launches", "mixed")
        path = self.folder / "saved/mixed/0/manifest.json"
        good = path.read_text()
        damages: list[tuple[list[Any], Any, str]] = [
            (["warpsim_capture"], 3, "has version 3"),
            (["global_size"], [-1, 1, 1], '"global_size" must be a whole number'),
            (["local_size"], [63, 1, 1], "must divide"),
            (["local_size"], [2048, 1, 1], "the limit is"),
            (["entry"], "gone", "no kernel named gone"),
            (["arguments"], [], "takes 7 arguments"),
            (["arguments", 0, "name"], "../whole", "can't be the name"),
            (["arguments", 0, "size"], 1 << 20, "lies in none of the blocks"),
            (["arguments", 0, "size"], 4, "has 16384 bytes, but should have 4"),
            (["arguments", 3, "kind"], "local", "not of the kind or size"),
            (["arguments", 4, "size"], 1 << 30, "local.max_per_group"),
            (["arguments", 5, "layout", "height"], 5, "doesn't fit its size"),
            (["blocks", 0, "size"], 1 << 50, "and apart"),
        ]
        for keys, value, complaint in damages:
            manifest = place = json.loads(good)
            for key in keys[:-1]:
                place = place[key]
            place[keys[-1]] = value
            path.write_text(json.dumps(manifest))
            self.assertIn(complaint, self.warpsim("replay", "saved", status=2))
        for text, complaint in [(good[:100], "not JSON"), ("[" * 100000, "nested"), ("[]", "not the")]:
            path.write_text(text)
            self.assertIn(complaint, self.warpsim("replay", "saved", status=2))
