"""What the tests that start `warpsim` from Python share. CTest sets WARPSIM_BUILD."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

BUILD = Path(os.environ["WARPSIM_BUILD"])
Word = str | Path


class CommandTest(unittest.TestCase):
    """Runs each test in a folder of its own, with none of the caller's settings."""

    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="warpsim-test-"))).resolve()
        self.command = BUILD / "bin/warpsim"
        self.environment = {"PATH": "/usr/bin:/bin", "HOME": str(self.folder), "WARPSIM_THREADS": "1",
                            "XDG_CACHE_HOME": str(BUILD / "tests/cache")}

    def execute(self, *words: Word, status: int = 0) -> str:
        """Returns standard output and standard error together."""
        result = subprocess.run(words, cwd=self.folder, env=self.environment, stdin=subprocess.DEVNULL,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")
        self.assertEqual(result.returncode, status, result.stdout[-4000:])
        return result.stdout

    def warpsim(self, *words: Word, status: int = 0) -> str:
        return self.execute(self.command, *words, status=status)

    def statistics(self, name: str) -> list[dict[str, Any]]:
        return [json.loads(line) for line in (self.folder / name).read_text().splitlines()]
