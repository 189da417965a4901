"""Times every command at three sizes, on the command line and from Python, against a baseline.

usage: scripts/bench all ROWS.jsonl --repos DIR --java SMALL USUAL LARGE --c SMALL USUAL LARGE

ROWS has `id`, `description` and `affected`. Each clone is an OWNER/NAME under DIR.
"""

import argparse
import json
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from all_inputs import Inputs
from all_jobs import Job, Peer, make_jobs
from measure import VULNLORE, Measurement, measure_command

SIZES = {"small": 1, "usual": 10, "large": 100}
MAX_REPEAT_COUNT = 3
REPEAT_BUDGET_SECONDS = 4.5
HEADER = (
    "job",
    "size",
    "CPU s",
    "MB",
    "two threads",
    "Python",
    "baseline",
    "baseline CPU s",
    "ratio",
)

TIMED_CALL = """
import json, sys, time, vulnlore
name, arguments, options = json.load(open(sys.argv[1]))
started = time.process_time()
getattr(vulnlore, name)(*arguments, **options)
print(time.process_time() - started)
"""


def repeat_measurement(run: Callable[[], Measurement]) -> list[Measurement]:
    runs = [run()]
    while (
        len(runs) < MAX_REPEAT_COUNT
        and sum(item.wall_seconds for item in runs) < REPEAT_BUDGET_SECONDS
    ):
        runs.append(run())
    return runs


def format_flag(keyword: str, value: object) -> str:
    flag = keyword.strip("_").replace("_", "-")
    if isinstance(value, bool):
        return f"--{flag}" if value else f"--no-{flag}"
    return f"--{flag}={value}"


def run_job(job: Job, thread_count: int, in_python: bool = False) -> Measurement:
    with tempfile.TemporaryDirectory() as scratch:
        options = {**job.options, "threads": thread_count}
        if job.has_output_file:
            options["output"] = f"{scratch}/output"
        environment = {"XDG_CACHE_HOME": scratch}
        job.prepare(environment)
        if in_python:
            name = job.command.replace(" ", "_").replace("-", "_")
            call = Path(scratch, "call.json")
            call.write_text(json.dumps([name, job.arguments, options], default=str))
            return measure_command([sys.executable, "-c", TIMED_CALL, call], environment)
        argv: list[str | Path] = [VULNLORE, *job.command.split()]
        for argument in job.arguments:
            argv += argument if isinstance(argument, list) else [argument]
        argv += [format_flag(name, value) for name, value in options.items()]
        return measure_command(argv, environment, allowed_statuses=(0, 1, 3), max_output_bytes=0)


@cache
def measure_single_threaded(job: Job) -> list[Measurement]:
    return repeat_measurement(lambda: run_job(job, thread_count=1))


@cache
def measure_cpu_seconds(baseline: Job | Peer) -> float:
    if isinstance(baseline, Job):
        return min(run.cpu_seconds for run in measure_single_threaded(baseline))
    runs = repeat_measurement(
        lambda: measure_command(
            baseline.command(), None, baseline.allowed_statuses, max_output_bytes=10_000
        )
    )
    if baseline.reports_cpu_time:
        return min(float(run.output.split()[-1]) for run in runs)
    return min(run.cpu_seconds for run in runs)


def print_rows(job: Job, size: str) -> None:
    job_seconds = measure_cpu_seconds(job)
    one_thread_seconds = min(run.wall_seconds for run in measure_single_threaded(job))
    two_thread_seconds = min(
        run.wall_seconds for run in repeat_measurement(lambda: run_job(job, thread_count=2))
    )
    call_seconds = min(
        float(run.output) for run in repeat_measurement(lambda: run_job(job, 1, in_python=True))
    )
    job_cells = [
        f"`{job.name}`",
        size,
        f"{job_seconds:.2f}",
        f"{measure_single_threaded(job)[0].peak_megabytes:,.0f}",
    ]
    job_cells += [
        f"{one_thread_seconds / two_thread_seconds:.2f}",
        f"{call_seconds / job_seconds:.2f}",
    ]
    for baseline in job.baselines:
        baseline_seconds = measure_cpu_seconds(baseline)
        name = f"`{baseline.name}`" if isinstance(baseline, Job) else baseline.name
        print(
            "|",
            " | ".join(
                [
                    *job_cells,
                    name,
                    f"{baseline_seconds:.2f}",
                    f"{baseline_seconds / job_seconds:.2f}",
                ]
            ),
            "|",
            flush=True,
        )
        job_cells = [""] * len(job_cells)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("rows", type=Path)
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument("--java", nargs=len(SIZES), required=True)
    parser.add_argument("--c", nargs=len(SIZES), required=True)
    parser.add_argument("--size", action="append", choices=SIZES, help="run only this size")
    parser.add_argument("--only", action="append", help="run only jobs with this name prefix")
    parser.add_argument("--inputs", type=Path, help="keep the generated inputs in this directory")
    options = parser.parse_args()

    start = min(measure_command([VULNLORE, "--version"]).wall_seconds for _ in range(20))
    print(f"--version: {1000 * start:.0f} ms\n")
    print("|", " | ".join(HEADER), "|\n" + "|---" * len(HEADER) + "|")
    failure_count = 0
    with tempfile.TemporaryDirectory() as scratch:
        directory = (options.inputs or Path(scratch)).resolve()
        by_size = {
            size: make_jobs(Inputs(directory / size, scale, options.rows, options.repos, java, c))
            for (size, scale), java, c in zip(SIZES.items(), options.java, options.c, strict=True)
            if size in (options.size or SIZES)
        }
        for jobs in zip(*by_size.values(), strict=True):
            if jobs[0].name.startswith(tuple(options.only or [""])):
                for size, job in zip(by_size, jobs, strict=True):
                    try:
                        print_rows(job, size)
                    except SystemExit as error:
                        print(f"{job.name}, {size}: {error}", file=sys.stderr)
                        failure_count += 1
    sys.exit(failure_count > 0)


if __name__ == "__main__":
    main()
