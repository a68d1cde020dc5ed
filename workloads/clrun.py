"""Builds clrun.cpp and reads what it prints."""
import hashlib
import os
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
Outputs = dict[str, dict[str, str]]


def build_clrun() -> Path:
    source = HERE / "clrun.cpp"
    digest = hashlib.sha1(source.read_bytes()).hexdigest()[:12]
    program = Path(tempfile.gettempdir()) / f"clrun-{os.getuid()}-{digest}"
    if not program.exists():
        unfinished = program.with_suffix(f".{os.getpid()}")  # Another script may be about to run `program`.
        subprocess.run(["g++", "-std=c++17", "-O2", source, "-o", unfinished, "-lOpenCL"], check=True)
        unfinished.replace(program)
    return program


def parse_outputs(text: str) -> tuple[Outputs, int]:
    """The digest of each output buffer, and the warm time in nanoseconds (0 after a single pass)."""
    outputs, warm_ns = {}, 0
    for words in map(str.split, text.splitlines()):
        if words[:1] == ["output"]:
            outputs[words[1]] = dict(zip(words[2::2], words[3::2]))
        elif words[:1] == ["warm_ns"]:
            warm_ns = int(words[1])
    return outputs, warm_ns
