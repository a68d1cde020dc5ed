"""What `warpsim report` and `warpsim compare` say. The tests of the pages check what those draw."""
import json
import unittest

from harness import AWKWARD, CLRUN, KERNELS, Case


class Report(Case):
    def simulate(self, stats: str, *options: str) -> None:
        self.warpsim("run", "--gpu", "small", "--stats", stats, *options, "--", CLRUN, "kernels.cl")

    def test_names_the_line_and_the_cause(self) -> None:
        source = KERNELS + f"// {AWKWARD}\n"
        self.write("kernels.cl", source)
        self.simulate("s")
        data = self.page_data("s")
        self.assertEqual({kernel["label"]: (kernel["bottleneck"]["line"], kernel["bottleneck"]["cause"])
                          for kernel in data["run"]["kernels"]},
                         {"conflicts": (7, "bank conflicts"), "scatter": (12, "uncoalesced accesses"),
                          "chase": (16, "global memory latency")})
        self.assertEqual(list(data["sources"].values()), [source])
        self.assertNotIn("<img", self.read("page.html"))

    def test_page_stays_small_and_keeps_the_total_time(self) -> None:
        launch = {"schema": 1, "cycles": 9, "time_ns": 5,
                  "profile": {"lines": [], "activity": dict.fromkeys(
                      ["warp_instructions", "warp_cycles", "l2_sectors", "dram_bytes"], [1])}}
        lines = [launch | {"kernel": "k" * 100_000 * (i < 3) + str(i), "source_hash": str(i),
                           "source": "<" * 1_000_000 * (i < 9)} for i in range(2100)]
        self.write("s", "\n".join(map(json.dumps, lines)))
        kernels = self.page_data("s")["run"]["kernels"]
        self.assertLess((self.folder / "page.html").stat().st_size, 40 << 20)
        self.assertEqual(sum(kernel["total"]["time_ns"] for kernel in kernels), 2100 * 5)
        self.assertEqual(len({kernel["label"] for kernel in kernels}), 2001)
        self.assertLess(max(len(kernel["label"]) for kernel in kernels), 250)

    def test_each_rule_of_the_diagnosis(self) -> None:
        line = {"line": 3, "warp_instructions": 100, "thread_instructions": 3200}
        split = {"thread_instructions": 400, "divergent_branches": 5}
        conflicts = {"local_accesses": 1, "local_passes": 8, "local_ideal_passes": 1}
        activity = dict.fromkeys(["warp_instructions", "warp_cycles", "l2_sectors", "dram_bytes"], [1])
        cases: list[tuple[dict[str, float], dict[str, int], dict[str, int], str]] = [
            ({"dram": 0.9, "l2": 0.6}, {}, {}, "DRAM bandwidth"),
            ({"new_unit": 0.9}, {}, {}, "new_unit"),
            ({"issue": 0.9}, {}, split, "divergence"),
            ({}, {"no_warps": 900, "dependency": 10}, {}, "uneven work"),
            ({}, {"no_warps": 900, "dependency": 300}, {}, "arithmetic latency"),
            ({}, {"local_memory": 300}, {}, "local memory latency"),
            ({}, {"local_memory": 300}, conflicts, "bank conflicts"),
            ({"tensor": 0.9}, {}, split, "the tensor cores"),
            ({}, {"mbarrier": 300}, {}, "mbarrier stalls"),
            ({}, {"launch": 300}, {}, "too little work"),
            ({}, {"new_reason": 300}, {}, "new reason stalls"),
        ]
        for units, stalls, counts, cause in cases:
            self.write("s", json.dumps({
                "schema": 1, "kernel": "k", "cycles": 9, "warp_instructions": 100, "utilisation": units,
                "stalls": stalls, "profile": {"lines": [{**line, **counts}], "activity": activity}}))
            found = self.page_data("s")["run"]["kernels"][0]["bottleneck"]
            self.assertEqual((found["cause"], bool(found["advice"])), (cause, "new" not in cause))

    def test_split_copies_are_blamed_for_a_busy_load_store_unit(self) -> None:
        for split, cause in ((50, "split copies"), (5, "the load-store unit")):
            self.write("s", json.dumps({
                "schema": 1, "kernel": "k", "cycles": 9, "utilisation": {"load_store": 0.8},
                "counters": {"copies.requests": 100, "copies.split_requests": split}}))
            self.assertEqual(self.page_data("s")["run"]["kernels"][0]["bottleneck"]["cause"], cause)

    def test_launches_of_a_kernel_add_up(self) -> None:
        self.write("kernels.cl", KERNELS + "//! launch scatter 256 256 a b\n")
        self.simulate("s")
        launches = [json.loads(line) for line in self.read("s").splitlines() if '"kernel":"scatter"' in line]
        [kernel] = [each for each in self.page_data("s")["run"]["kernels"] if each["label"] == "scatter"]
        total = kernel["total"]
        self.assertEqual((kernel["launches"], total["global_size"]), (2, [65536]))
        self.assertEqual(total["cycles"], sum(launch["cycles"] for launch in launches))
        hits, merges, misses = (total["counters"]["l2." + name] for name in ("hits", "merges", "misses"))
        self.assertAlmostEqual(total["counters"]["l2.hit_rate"], hits / (hits + merges + misses))
        self.assertEqual(sum(line.get("warp_instructions", 0) for line in total["profile"]["lines"]),
                         sum(launch["warp_instructions"] for launch in launches))

    def test_kernel_in_an_included_file_shows_that_file(self) -> None:
        self.write("included.h", KERNELS)
        directives = [line for line in KERNELS.splitlines() if line.startswith("//!")]
        self.write("kernels.cl", "\n".join([f'#include "{self.folder}/included.h"', *directives]))
        self.simulate("s")
        self.assertEqual(list(self.page_data("s")["sources"].values()), [KERNELS])

    def test_ptx_file_stands_in_for_the_source(self) -> None:
        self.environment["PTX_SIM_USE_PTX_FILE"] = "1"
        self.assertIn("no PTX in _0.ptx", self.warpsim("run", "--", CLRUN, "kernels.cl", status=1))
        ptx = self.warpsim("compile", "--show", "ptx", "kernels.cl")
        self.write("_0.ptx", "".join(line for line in ptx.splitlines(True) if ".loc\t" not in line))
        self.write("kernels.cl", KERNELS + "not OpenCL")
        self.simulate("s")
        data = self.page_data("s")
        [text] = data["sources"].values()
        [chase] = [kernel for kernel in data["run"]["kernels"] if kernel["label"] == "chase"]
        self.assertIn("ld.global", text.splitlines()[chase["bottleneck"]["line"] - 1])

    def test_compare(self) -> None:
        self.simulate("a")
        self.simulate("b", "--set", "core.count=1")
        self.simulate("untimed", "--mode", "functional")
        a, b = (json.loads(self.read(name).splitlines()[0]) for name in "ab")
        text = self.warpsim("compare", "a", "b")
        self.assertRegex(text, r"core\.count +4 +1\n")
        speed_up, in_time = (a[name] / b[name] for name in ("cycles", "time_ns"))
        self.assertRegex(text,
                         rf"conflicts +1 +{a['cycles']} +{b['cycles']} +{speed_up:.3f}x .* {in_time:.3f}x")
        self.assertRegex(self.warpsim("compare", "a", "untimed"), rf"conflicts +1 +{a['cycles']} +- .* -\n")

    def test_mistakes(self) -> None:
        self.write("empty", "")
        for words, message in [
            ("report absent", "absent: No such file"),
            ("report empty", "holds no launches"),
            ("report kernels.cl", "kernels.cl:1: expected a launch's statistics"),
            ("report empty --out empty", "would overwrite"),
            ("report empty --out kernels.cl", "not a report"),
            ("compare empty", "expected two"),
        ]:
            self.assertIn(message, self.warpsim(*words.split(), status=2))
        self.assertEqual(self.read("kernels.cl"), KERNELS)


if __name__ == "__main__":
    unittest.main()
