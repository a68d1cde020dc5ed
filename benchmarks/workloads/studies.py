"""Simulates sets of workloads, and measures the distance from a real GPU's times and counters."""
import json
import statistics
import tempfile
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Callable, Iterable

import speedups
from clrun import HERE, WorkloadSet, run
from variants import write_variants

# The limit on each counter's mean error, in percent.
COUNTER_LIMITS = {"warp_instructions": 10, "l1_load_sectors": 5, "l2_sectors": 10, "registers": 20}


@dataclass(frozen=True)
class Study:
    title: str
    source: Path | Callable[[Path], None] = HERE  # a set, or what writes one into a folder
    card: str = "h100"  # the name of the measured times, which starts with the preset's
    nvidia_ptx: bool = False
    mode: str = "performance"
    options: str = ""
    passes: int = 2
    tuned: bool = False  # its workloads are variants of one kernel
    baseline: str = ""  # the study over which it is a speed-up


def confined(cores: int) -> Study:
    """The driver gave a green context eight cores from each of as many clusters as it needed."""
    return Study(f"{cores} of the H100's cores", speedups.write_set, f"h100_{cores}", True,
                 options=f"--set core.count={cores} --set crossbar.clusters={cores // 8}", baseline="cupti")


STUDIES = {
    "main": Study("Main set"),
    "nvidia_ptx": Study("Main set, from NVIDIA's PTX", nvidia_ptx=True),
    "h200": Study("Main set, on the H200", card="h200"),
    "calibration": Study("Calibration set", HERE / "calibration"),
    "validation": Study("Validation set", HERE / "validation"),
    "everyday": Study("Everyday set", HERE / "everyday"),
    "held_out_own": Study("Held out, our own", HERE / "held_out"),
    "gemm": Study("GEMM", partial(write_variants, "gemm"), tuned=True),
    "stencil": Study("Stencil", partial(write_variants, "stencil"), tuned=True),
    "cupti": Study("The whole H100", speedups.write_set, "h100_132", True),
    "cupti_h200": Study("The H200", speedups.write_set, "h200_132", True, baseline="cupti"),
    "cores_64": confined(64),
    "cores_32": confined(32),
    "full": Study("Programs of `full/`", HERE / "full", passes=1),
    "full_sampled": Study("The same, in sampled mode", HERE / "full", mode="sampled", passes=1),
    "full_h200": Study("The H200, on `full/` in sampled mode", HERE / "full", "h200",
                       mode="sampled", passes=1, baseline="full_sampled"),
}


@dataclass
class Result:
    """One workload. Times are net of launch overhead, and a counter is [measured, simulated] by launch."""
    measured_ns: int
    simulated_ns: int
    counters: dict[str, list[list[int]]] = field(default_factory=dict)
    note: str = ""

    @property
    def error(self) -> float:
        return percent_error(self.measured_ns, self.simulated_ns)


Results = dict[str, Result]


class SimulationError(Exception):
    """A workload failed or gave a wrong output."""


def percent_error(measured: int, simulated: int) -> float:
    return (simulated / measured - 1) * 100 if measured else 100.0 * (simulated != 0)


def mean_error(results: Iterable[Result]) -> float:
    return statistics.mean(abs(result.error) for result in results)


def counter_error(results: Iterable[Result], counter: str) -> float | None:
    """The mean over launches, leaving out those in which neither side counted anything."""
    errors = [abs(percent_error(*pair)) for result in results
              for pair in result.counters.get(counter, []) if any(pair)]
    return statistics.mean(errors) if errors else None


class Simulation:
    """The workloads of a study on one build of warpsim."""

    def __init__(self, study: Study, build: Path, options: list[str], scratch: Path) -> None:
        if not isinstance(study.source, Path):
            study.source(scratch)
        self.study = study
        self.workloads = WorkloadSet(study.source if isinstance(study.source, Path) else scratch)
        self._programs = build / "bin"
        preset = study.card.split("_")[0]
        self._options = ["--gpu", preset, "--mode", study.mode, *study.options.split(), *options]
        self._empty_ns = self._last_pass("empty", 2)[0]["time_ns"]

    def _last_pass(self, name: str, passes: int) -> list[dict[str, Any]]:
        """The statistics of its launches."""
        with tempfile.NamedTemporaryFile("r") as stats:
            done = run([self._programs / "warpsim", "run", "--stats", stats.name, *self._options, "--",
                        self._programs / "clrun",
                        *self.workloads.arguments(name, passes, self.study.nvidia_ptx)], timeout_s=3600)
            if fault := self.workloads.fault(name, done):
                raise SimulationError(f"{name}: {fault}")
            return [json.loads(line) for line in stats][-self.workloads.launches(name):]

    def result(self, name: str) -> Result:
        stats = self._last_pass(name, self.study.passes)
        measured = self.workloads.reference[name]["counters"] if self.study.card == "h100" else []
        counters = {counter: [[real[counter], ours[counter]] for real, ours in zip(measured, stats)]
                    for counter in COUNTER_LIMITS if measured}
        return Result(self.workloads.net_ns(name, self.study.card),
                      sum(launch["time_ns"] - self._empty_ns for launch in stats), counters)


def regressions(recorded: Results, fresh: Results) -> list[str]:
    """How the fresh results are worse than the recorded ones, by more than a small change explains."""
    mean_slack, single_slack = 0.5, 3.0  # percentage points
    before = [recorded[name] for name in fresh]
    figures = [(name, abs(recorded[name].error), abs(fresh[name].error), single_slack) for name in fresh]
    figures.append(("mean time", mean_error(before), mean_error(fresh.values()), mean_slack))
    figures += [(counter, counter_error(before, counter) or 0, counter_error(fresh.values(), counter) or 0,
                 mean_slack) for counter in COUNTER_LIMITS]
    return [f"{what}: the error rose from {old:.1f}% to {new:.1f}%"
            for what, old, new, slack in figures if new > old + slack]


def read_record(path: Path) -> dict[str, Results]:
    record = json.loads(path.read_text()) if path.exists() else {"schema": 1, "studies": {}}
    if record["schema"] != 1:
        raise ValueError(f"{path} has schema {record['schema']}, not 1")
    return {study: {name: Result(**fields) for name, fields in results.items()}
            for study, results in record["studies"].items()}


def write_record(path: Path, record: dict[str, Results]) -> None:
    """A line for each workload, so that a change shows in a diff."""
    def fields(result: Result) -> str:
        return json.dumps({key: value for key, value in vars(result).items() if value not in ("", {})})

    def lines(results: Results) -> str:
        return ",\n".join(f"  {json.dumps(name)}: {fields(result)}" for name, result in results.items())

    studies = ",\n".join(f" {json.dumps(study)}: {{\n{lines(results)}}}" for study, results in record.items())
    path.write_text(f'{{"schema": 1, "studies": {{\n{studies}\n}}}}\n')
