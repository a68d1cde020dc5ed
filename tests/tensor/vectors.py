"""Runs the cases on the GPU behind libcuda.so.1, and prints a digest of each work-group's output.

  vectors.py [PATTERN] > h200.txt    only the cases whose names match, if there is a pattern
"""
import re
import sys
import zlib

from case import C, INPUT_BYTES, FLAVOURS, OUTPUT_BYTES, Case
from copy_cases import copy_cases
from cuda_driver import Driver
from matrix_cases import matrix_cases


class Runner:
    def __init__(self) -> None:
        self.driver = Driver()
        self.input = self.driver.allocate(INPUT_BYTES * len(FLAVOURS))
        self.output = self.driver.allocate(OUTPUT_BYTES * len(FLAVOURS))

    def run(self, case: Case) -> list[bytes]:
        inputs = [case.inputs(group) for group in range(case.groups)]
        self.driver.write(self.input, b"".join(inputs))
        self.driver.write(self.output, b"".join(each[C:] for each in inputs))
        tensor = self.driver.tensor_map(case.tensor, self.output if "store" in case.name else self.input + C)
        self.driver.run(case.kernel(), case.groups, case.threads, [self.input, self.output, tensor])
        return [self.driver.read(self.output + group * OUTPUT_BYTES, OUTPUT_BYTES)
                for group in range(case.groups)]


def all_cases() -> list[Case]:
    return [*matrix_cases(), *copy_cases()]


def line_for(case: Case, outputs: list[bytes]) -> str:
    return case.name + "\t" + " ".join(f"{zlib.crc32(output):08x}" for output in outputs)


def main() -> None:
    runner = Runner()
    print(f"# warpsim-tensor-vectors 1\n# {runner.driver.name()}")
    for case in all_cases():
        if re.search(sys.argv[1] if len(sys.argv) > 1 else "", case.name):
            print(line_for(case, runner.run(case)), flush=True)


if __name__ == "__main__":
    main()
