"""Device code that nvcc builds, held to what a GPU printed. It is skipped where there is no nvcc."""
import re
import shutil
import unittest
from pathlib import Path

from command import CommandTest

NVCC = shutil.which("nvcc") or ""
PROGRAMS = Path(__file__).parent / "device"


def numbers(line: str) -> list[float]:
    return [float(word) for word in re.findall(r"-?\d+\.\d+", line)]


@unittest.skipUnless(NVCC, "there is no nvcc")
class DeviceCode(CommandTest):
    def build(self, name: str) -> list[str]:
        """Returns the lines that the GPU printed."""
        self.execute(NVCC, "-w", "-std=c++20", "--extended-lambda", "-cudart", "shared",
                     "-gencode", "arch=compute_90,code=compute_90", PROGRAMS / f"{name}.cu", "-o", "app")
        return (PROGRAMS / f"{name}.txt").read_text().splitlines()

    def test_ordinary_cpp_gives_the_gpus_results_in_every_mode(self) -> None:
        recorded = self.build("device_code")
        for mode in "functional", "performance", "sampled":
            output = self.warpsim("run", "--mode", mode, "--", "./app")
            self.assertEqual([line for line in output.splitlines() if line in recorded], recorded, output)
            self.assertIn("block: [0,0,0], thread: [0,0,0] Assertion `n == 0` failed.", output)
        self.assertNotRegex(self.warpsim("run", "--check", "--", "./app", status=1),
                            "race|uninitialised|bounds")

    def test_textures_and_surfaces_give_the_gpus_values_but_for_the_rounding_of_weights(self) -> None:
        recorded = self.build("textures")
        names = {line.split(":")[0] for line in recorded}
        lines = [line for line in self.warpsim("run", "--", "./app").splitlines()
                 if line.split(":")[0] in names]
        for line, wanted in zip(lines, recorded, strict=True):
            for got, value in zip(numbers(line), numbers(wanted), strict=True):
                self.assertAlmostEqual(got, value, delta=0.003, msg=line)
