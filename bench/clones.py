"""Temporary clones with their own vulnlore cache, for the benchmarks that replay history."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import VULNLORE, Measurement, measure_command


@dataclass(frozen=True)
class Clone:
    directory: Path
    cache_directory: Path
    executable: Path

    def run_git(self, *arguments: str) -> str:
        return measure_command(["git", "-C", self.directory, *arguments]).output.strip()

    def run_vulnlore(self, *arguments: str | Path, statuses: Sequence[int] = (0,)) -> Measurement:
        environment = {"XDG_CACHE_HOME": str(self.cache_directory)}
        return measure_command([self.executable, *arguments], environment, statuses)

    def read_rows(self, *arguments: str | Path) -> list[dict[str, Any]]:
        output = self.run_vulnlore(*arguments, "--format", "jsonl").output
        return [json.loads(line) for line in output.split("\n") if line]


@contextmanager
def make_clone(repository: Path, executable: Path = VULNLORE) -> Iterator[Clone]:
    """Clones `repository` without a checkout, and deletes the clone on exit."""
    with tempfile.TemporaryDirectory() as scratch:
        directory = Path(scratch, "tree")
        measure_command(
            ["git", "clone", "--quiet", "--shared", "--no-checkout", repository, directory]
        )
        yield Clone(directory, Path(scratch, "cache"), executable)
