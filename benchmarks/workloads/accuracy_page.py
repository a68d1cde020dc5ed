"""The tables and the plot of docs/accuracy.md."""
import json
import statistics
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from clrun import HERE
from differences import picks, speedups
from pages import replace_blocks, table
from studies import COUNTER_LIMITS, STUDIES, Result, Results, counter_error, mean_error, read_record

Record = dict[str, Results]
TITLES = {name: study.title for name, study in STUDIES.items()} | {
    "held_out": "**Held out, third-party**", "held_out_opencl": "Held out, OpenCL",
    "held_out_cuda": "Held out, CUDA",
    "seen_opencl": "Third-party kernels, OpenCL", "seen_cuda": "Third-party kernels, CUDA",
    "opencv": "OpenCV: 4 frames of 1080p, 11 filters", "openmm": "OpenMM: 10 steps of 12,288 atoms",
    "rodinia": "Rodinia in CUDA", "jobs": "**All**"}
SEEN = ["main", "nvidia_ptx", "h200", "calibration", "validation", "everyday"]
SEEN_ELSEWHERE = ["seen_opencl", "seen_cuda"]
HELD_OUT = ["held_out_opencl", "held_out_cuda"]
MARKERS = {"main": ".", "calibration": "+", "validation": "x", "everyday": "3", "seen_opencl": "1",
           "seen_cuda": "2", "held_out_opencl": "o", "held_out_cuda": "D", "held_out_own": "s"}
ERRORS = ["Mean error", "Median", "Worst"]


def read_jobs() -> Record:
    """By application. A suite's jobs are named SUITE_PROGRAM."""
    record: Record = {}
    for name, job in json.loads((HERE.parent / "jobs/jobs.json").read_text()).items():
        measured, simulated = (sum(ns for _, ns in job[side].values()) for side in ("measured", "simulated"))
        record.setdefault(name.split("_")[0], {})[name] = Result(measured, simulated)
    return record


def error_cells(errors: dict[str, float]) -> list[str]:
    sizes, worst = [abs(error) for error in errors.values()], max(errors, key=lambda name: abs(errors[name]))
    return [f"{statistics.mean(sizes):.1f}%", f"{statistics.median(sizes):.1f}%",
            f"{errors[worst]:+.1f}%" + (f" (`{worst}`)" if len(errors) > 1 else "")]


def times(record: Record, what: str, studies: list[str]) -> str:
    return table(["Set", what, *ERRORS],
                 ([TITLES[study], str(len(record[study])),
                   *error_cells({name: result.error for name, result in record[study].items()})]
                  for study in studies))


def tuning(record: Record) -> str:
    return table(["Kernel", "The pick's place on the card", "Slower than the best by", "Rank correlation",
                  "Mean error in time"],
                 ([TITLES[study], f"{pick.place} of {len(record[study])}", f"{pick.loss:.1f}%",
                   f"{pick.rank_correlation:.2f}", f"{mean_error(record[study].values()):.1f}%"]
                  for study, pick in picks(record).items()))


def gpus(record: Record) -> str:
    rows = []
    for study, each in speedups(record).items():
        measured = [speedup.measured for speedup in each.values()]
        rows.append([TITLES[study], str(len(each)), f"{min(measured):.2f} to {max(measured):.2f}",
                     *error_cells({name: speedup.error for name, speedup in each.items()})])
    return table(["Against the whole H100", "Workloads", "Measured speed-ups", *ERRORS], rows)


def counters(record: Record) -> str:
    errors = {study: [counter_error(record[study].values(), counter) for counter in COUNTER_LIMITS]
              for study in SEEN}
    return table(["Set", *(f"`{counter}`" for counter in COUNTER_LIMITS)],
                 ([TITLES[study], *(f"{error:.1f}%" for error in row)]
                  for study, row in errors.items() if None not in row))


def plot(path: Path, record: Record) -> None:
    figure = Figure(figsize=(6, 6), layout="constrained")
    axes = figure.subplots()
    ends = [2, 500]
    axes.fill_between(ends, [0.9 * end for end in ends], [1.1 * end for end in ends], color="0.88",
                      label="Within 10%")
    for study, marker in MARKERS.items():
        results = record[study].values()
        axes.scatter([result.measured_ns / 1000 for result in results],
                     [result.simulated_ns / 1000 for result in results],
                     s=20, marker=marker, label=TITLES[study],
                     color=None if study.startswith("held_out") else "0.5")
    axes.set(xscale="log", yscale="log", xlabel="Measured on the H100, µs", ylabel="Simulated, µs")
    for axis in axes.xaxis, axes.yaxis:
        axis.set_ticks([2, 5, 10, 20, 50, 100, 200, 500])
        axis.set_major_formatter("{x:g}")
    axes.legend(frameon=False)
    with matplotlib.rc_context({"svg.hashsalt": "warpsim", "svg.fonttype": "none"}):
        figure.savefig(path, metadata={"Date": None})


def write_page(page: Path, record: Record) -> None:
    """Adds the results of programs whose code isn't in this project."""
    jobs = read_jobs()
    record = record | read_record(HERE / "third_party.json") | jobs
    for total, parts in ("held_out", HELD_OUT), ("jobs", [*jobs, "full"]):
        record[total] = {name: result for part in parts for name, result in record[part].items()}
    replace_blocks(page, {"held_out": times(record, "Kernels", ["held_out", *HELD_OUT, "held_out_own"]),
                          "jobs": times(record, "Jobs", ["jobs", *jobs, "full", "full_sampled"]),
                          "tuning": tuning(record), "speedups": gpus(record),
                          "seen": times(record, "Workloads", SEEN + SEEN_ELSEWHERE),
                          "counters": counters(record)})
    plot(page.with_suffix(".svg"), record)
