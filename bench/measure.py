"""Measures the time and memory of commands, for the benchmarks in this directory."""

import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

VULNLORE = Path(__file__).resolve().parent.parent / "build/release/bin/vulnlore"


@cache
def build_program(name: str) -> Path:
    """Builds the benchmark executable `name` and returns its path."""
    subprocess.run(["ninja", "-C", VULNLORE.parent.parent, name], check=True, capture_output=True)
    return VULNLORE.with_name(name)


@dataclass(frozen=True)
class Measurement:
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float
    output: str
    exit_status: int


def measure_command(
    command: Sequence[str | Path],
    environment: Mapping[str, str] | None = None,
    allowed_statuses: Sequence[int] = (0,),
    max_output_bytes: int = -1,
) -> Measurement:
    """Runs `command` once. CPU time includes its awaited children. The reported peak memory is
    at least this process's, so limit large outputs with `max_output_bytes`."""
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=output, stderr=errors, env={**os.environ, **(environment or {})}
        )
        _, wait_status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(wait_status)
        output.seek(0)
        errors.seek(0)
        if process.returncode not in allowed_statuses:
            message = errors.read().decode(errors="replace")
            raise SystemExit(f"{command[0]} exited with status {process.returncode}:\n{message}")
        return Measurement(
            cpu_seconds=usage.ru_utime + usage.ru_stime,
            wall_seconds=wall_seconds,
            peak_megabytes=usage.ru_maxrss / 1024,
            output=output.read(max_output_bytes).decode(errors="replace"),
            exit_status=process.returncode,
        )
