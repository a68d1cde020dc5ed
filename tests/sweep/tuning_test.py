"""What a tuner is told: variants, the lines that are to blame, and contended atomics."""
import json
import unittest
from typing import Any

from harness import CLRUN, KERNELS, TUNE, Case, write_included

ATOMICS = """\
//! buffer a u32 65536 below:65536
//! buffer b u32 65536 zero out
kernel void one_address(global const uint* a, global uint* b) {
  uint value = a[get_global_id(0)];
  atomic_xchg(b, value);
}
kernel void retried(global const uint* a, global uint* b) {
  local uint sum;
  uint seen, value = a[get_global_id(0)];
  do seen = sum; while (atomic_cmpxchg(&sum, seen, seen * 3 + value) != seen);
  b[get_global_id(0)] = seen;
}
kernel void few_bins(global const uint* a, global uint* b) {
  local uint bins[2];
  uint value = a[get_global_id(0)];
  for (int i = 0; i < 16; ++i) atomic_max(&bins[value >> i & 1], value + i);
  b[get_global_id(0)] = bins[0];
}
kernel void rare(global const uint* a, global uint* b) {
  uint at = get_global_id(0);
  for (int i = 0; i < 20; ++i) at = a[at];
  if (get_local_id(0) == 0) atomic_add(b, at);
}
//! launch one_address 16384 256 a b
//! launch retried 256 64 a b
//! launch few_bins 4096 256 a b
//! launch rare 512 32 a b
"""


class Tuning(Case):
    def simulate(self, *command: str) -> str:
        return self.warpsim("run", "--gpu", "small", "--stats", "s", "--",
                            *(command or (CLRUN, "kernels.cl")))

    def kernels(self) -> dict[str, Any]:
        return {kernel["label"]: kernel for kernel in self.page_data("s")["run"]["kernels"]}

    def test_variants_are_kept_apart_labelled_and_compared(self) -> None:
        table = self.simulate(TUNE, "64")
        cycles = {launch["build_options"].replace("-D", ""): launch["cycles"]
                  for launch in map(json.loads, self.read("s").splitlines())}
        ranked = sorted(cycles, key=lambda label: int(cycles[label]))
        self.assertEqual(len(ranked), 12)
        self.assertRegex(table, rf"matmul +12 .*\n +{ranked[0]} +1 +\d+ +{cycles[ranked[0]]} .* fastest")
        self.assertRegex(table, rf"{ranked[-1]} .* {cycles[ranked[-1]] / cycles[ranked[0]]:.2f}x as long\n")
        self.assertEqual(set(self.kernels()), {f"matmul [{label}]" for label in cycles})
        self.assertRegex(self.warpsim("report", "s"),
                         rf"matmul \[{ranked[0]}\], .*fastest of 12: .*\n  Try: ")

        a, b = "TILE=32 ROWS=4 PAD=0", "TILE=32 ROWS=4 PAD=1"
        for operands in ["s", "-DPAD=0 -DTILE=32 -DROWS=4", f"matmul [{b}]"], [f"s:{a}",
                                                                               "s:local=32x8,PAD=1"]:
            self.assertRegex(self.warpsim("compare", *operands),
                             rf"{cycles[a] / cycles[b]:.3f}x(.|\n)*A: Bound by bank conflicts")
        self.assertIn(f"B is matmul [{ranked[0]}]", self.warpsim("compare", "s", "slowest", "fastest"))
        self.assertIn("each of these:\n  matmul [TILE=8 ",
                      self.warpsim("compare", "s", "TILE=8", a, status=2))

    def test_local_sizes_and_macros_in_the_source_make_variants(self) -> None:
        self.write("kernels.cl", KERNELS + "//! launch chase 128 64 a b\n")
        self.write("a.cl", "#define UNROLL 2 // A tuner wrote this.\n#define SAME 1\n" + KERNELS)
        self.write("b.cl", self.read("a.cl").replace("UNROLL 2", "UNROLL 4"))
        self.simulate()
        self.assertEqual(set(self.kernels()),
                         {"conflicts", "scatter", "chase [local=32]", "chase [local=64]"})
        self.warpsim("run", "--timed-launches", "2", "--stats", "s", "--", CLRUN, "kernels.cl")
        self.assertEqual(set(self.kernels()), {"conflicts", "scatter", "chase", "chase [not timed]"})
        self.simulate("sh", "-c", f"{CLRUN} a.cl && {CLRUN} b.cl")
        self.assertLess({"chase [UNROLL=2]", "chase [UNROLL=4]"}, set(self.kernels()))
        self.assertEqual({contest["ties"] for contest in self.page_data("s")["run"]["contests"]}, {2})

    def test_a_header_is_blamed_for_its_own_accesses(self) -> None:
        write_included(self)
        self.simulate()
        self.assertIn("bank conflicts on line 3 of helpers.h (called from line 8)",
                      self.warpsim("report", "s"))
        lines = json.loads(self.read("s"))["profile"]["lines"]
        self.assertEqual([line["line"] for line in lines
                          if line.get("local_passes", 0) > line.get("local_ideal_passes", 0)], [8])
        self.assertIn(self.read("helpers.h"), self.page_data("s")["sources"].values())

    def test_line_directives_number_the_text_that_is_shown(self) -> None:
        self.write("kernels.cl",
                   KERNELS.replace("kernel void chase", '#line 40 "chase.cl"\nkernel void chase'))
        self.simulate()
        chase = self.kernels()["chase"]
        text = self.page_data("s")["sources"][chase["total"]["source_hash"]]
        self.assertEqual(chase["bottleneck"]["line"], 42)
        self.assertIn("at = a[at]", text.splitlines()[41])

    def test_ptx_with_line_information_shows_sources_from_the_disk_and_nothing_else(self) -> None:
        write_included(self)
        ptx = self.warpsim("compile", "--show", "ptx", "kernels.cl").replace("// text of", "//")
        self.write("k.cu", self.read("kernels.cl"))
        self.write("secret", "a password")
        self.environment["PTX_SIM_USE_PTX_FILE"] = "1"
        for name, texts in ("helpers.h", ["k.cu", "helpers.h"]), ("secret", ["k.cu"]):
            self.write("_0.ptx", ptx.replace('"source.cl"', '"k.cu"').replace("helpers.h", name))
            self.simulate()
            self.assertCountEqual(self.page_data("s")["sources"].values(), map(self.read, texts))

    def test_contended_atomics_are_named(self) -> None:
        self.write("kernels.cl", ATOMICS)
        self.simulate()
        found = {label: kernel["bottleneck"] for label, kernel in self.kernels().items()}
        self.assertEqual({label: (one["cause"], one["line"]) for label, one in found.items()},
                         {"one_address": ("contended atomics", 5), "retried": ("contended atomics", 10),
                          "few_bins": ("contended atomics", 16), "rare": ("global memory latency", 21)})
        self.assertIn("one atomic for each group", found["one_address"]["advice"])


if __name__ == "__main__":
    unittest.main()
