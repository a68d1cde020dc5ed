"""What the tests of sweep, report and compare share."""
import csv
import json
import os
import subprocess
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

PROJECT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WARPSIM_BUILD", PROJECT / "build"))
WARPSIM = str(BUILD / "bin/warpsim")
CLRUN = str(BUILD / "bin/clrun")
TUNE = str(BUILD / "examples/tune")

# Text that a shell, a spreadsheet, Slurm or a browser would act on.
AWKWARD = "=1+1 '\"; $(touch pwned) `touch pwned` %j \\ </script><img src=x onerror=alert(1)>"

# Line 7 has bank conflicts, line 12 doesn't coalesce, and line 16 waits for each load in turn.
KERNELS = """\
//! buffer a u32 65536 below:65536
//! buffer b u32 65536 zero out
kernel void conflicts(global const uint* a, global uint* b) {
  volatile local uint tile[1024];
  uint x = get_local_id(0) % 32, sum = 0;
  tile[get_local_id(0)] = a[get_global_id(0)];
  for (int i = 0; i < 32; ++i) sum += tile[x * 32 + i];
  b[get_global_id(0)] = sum;
}
kernel void scatter(global const uint* a, global uint* b) {
  uint x = get_global_id(0), value = a[x];
  b[x % 256 * 256 + x / 256] = value;
}
kernel void chase(global const uint* a, global uint* b) {
  uint at = get_global_id(0);
  for (int i = 0; i < 20; ++i) at = a[at];
  b[get_global_id(0)] = at;
}
//! launch conflicts 4096 256 a b
//! launch scatter 65536 256 a b
//! launch chase 128 32 a b
"""


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


class Case(unittest.TestCase):
    """Each test runs in a new folder."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="warpsim-test-"))).resolve()
        self.environment = {name: value for name, value in os.environ.items() if "WARPSIM" not in name}
        self.environment["WARPSIM_CACHE_DIR"] = str(BUILD / "tests/cache")
        self.write("kernels.cl", KERNELS)

    def write(self, name: str, text: str) -> None:
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text.encode())

    def read(self, name: str) -> str:
        path = self.folder / name
        return path.read_text() if path.exists() else ""

    def start(self, *words: str) -> "subprocess.Popen[str]":
        return subprocess.Popen([WARPSIM, *words], cwd=self.folder, env=self.environment, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def warpsim(self, *words: str, status: int = 0) -> str:
        """Returns all that it printed."""
        process = self.start(*words)
        output = process.communicate()[0]
        self.assertEqual(process.returncode, status, output)
        return output

    def kill(self, process: "subprocess.Popen[str]") -> None:
        process.kill()
        process.communicate()

    def page_data(self, source: str) -> Any:
        self.warpsim("report", source, "--out", "page.html")
        return json.loads(self.read("page.html").split('id="data">')[1].split("</script>")[0])

    def rows(self, sweep: str) -> list[dict[str, str]]:
        with open(self.folder / sweep / "results.csv", newline="") as file:
            return list(csv.DictReader(file))


def write_included(case: Case) -> None:
    """Line 3 of the header has bank conflicts. Line 8 of the kernel leads there, just after a barrier."""
    case.write("helpers.h", """\
#define PICK pick  // "Quotes", a \\ and an é.
inline uint PICK(local volatile uint* tile, uint x, int i) {
  return tile[x * 32 + i];
}
inline uint total(local volatile uint* tile, uint x) {
  uint sum = 0;
  for (int i = 0; i < 32; ++i) sum += pick(tile, x, i);
  return sum;
}
""")
    case.write("kernels.cl", f"""\
//! buffer a u32 4096 below:65536
//! buffer b u32 4096 zero out
#include "{case.folder}/helpers.h"
kernel void sum(global const uint* a, global uint* b) {{
  volatile local uint tile[1024];
  tile[get_local_id(0)] = a[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  b[get_global_id(0)] = total(tile, get_local_id(0) % 32);
}}
//! launch sum 4096 256 a b
""")
