"""Measures `vulnlore flows` on known vulnerabilities, and its speed.

usage: scripts/bench flows cwe-bench CASES.jsonl --repos DIR
       scripts/bench flows vulngym CASES.jsonl --repos DIR
       scripts/bench flows snapshots CASES.jsonl --repos DIR
       scripts/bench flows speed DIRECTORY [--semgrep-rules DIR]...

Clones are at DIR/owner/name. Cases whose commit is not in the clone are counted and skipped, except
in `cwe-bench`, where they are misses. Each line of CASES.jsonl has `repository`, and:
  cwe-bench  id, cwe, vulnerable_commit, gold_functions [[path, class, method]], peers
  vulngym    id, vulnerable_commit, paths [{entry_point: [path, line], sink: [path, line]}]
  snapshots  commit, family, vulnerabilities [{cwe, lines: {path: [line that the fix changed]}}]
"""

import argparse
import json
import shutil
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

from measure import VULNLORE, measure_command

Row = dict[str, Any]
CWE_BENCH_FLOW_COUNT = 70
SNAPSHOT_FLOW_COUNT = 100
SNAPSHOT_STEP_COUNT = 6
LINE_TOLERANCE = 5
INJECTION_CWES = {
    f"CWE-{number}"
    for number in (22, 23, 73, 74, 77, 78, 79, 80, 88, 89, 90, 94, 98, 502, 601, 611, 918, 1336)
}


def parse_json_lines(text: str) -> list[Row]:
    return [json.loads(line) for line in text.split("\n") if line]


def read_rows(command: str, clone: Path, commit: str, *flags: str) -> list[Row]:
    """Returns no rows for a `--cwe` that has no sinks."""
    arguments = [command, str(clone), "--rev", commit, "--format=jsonl", *flags]
    return parse_json_lines(
        measure_command([VULNLORE, *arguments], allowed_statuses=(0, 2, 3)).output
    )


def select_cases(cases: list[Row], repos: Path, commit_key: str) -> Iterator[tuple[Row, Path]]:
    """Yields the cases whose commit is available, each with its clone."""
    skipped_count = 0
    for case in cases:
        clone = repos / case["repository"]
        command = ["git", "-C", str(clone), "cat-file", "-e", case[commit_key]]
        if subprocess.run(command, capture_output=True).returncode == 0:
            yield case, clone
        else:
            skipped_count += 1
    print(f"{skipped_count} of {len(cases)} cases have no commit in {repos}")


def is_near(step: Row, path: str, line: int) -> bool:
    return bool(step["path"] == path and abs(step["line"] - line) <= LINE_TOLERANCE)


def measure_cwe_bench(cases: list[Row], repos: Path) -> None:
    cases = [case for case in cases if case["peers"]]
    hits: dict[str, list[bool]] = defaultdict(list)
    for case, clone in select_cases(cases, repos, "vulnerable_commit"):
        flags = ("--exported", "--cwe", case["cwe"], "--top", str(CWE_BENCH_FLOW_COUNT))
        flows = read_rows("flows", clone, case["vulnerable_commit"], *flags)
        methods = {(path, method) for path, _, method in case["gold_functions"]}
        steps = [step for flow in flows for step in flow["steps"]]
        hits[case["cwe"]].append(
            any((step["path"], step["name"].split(".")[-1]) in methods for step in steps)
        )
    for cwe, values in sorted(hits.items()):
        print(f"{cwe}: {sum(values)} of {len(values)}")
    print(f"detected: {sum(map(sum, hits.values()))} of {len(cases)}")


def measure_vulngym(cases: list[Row], repos: Path) -> None:
    hits: dict[str, list[bool]] = defaultdict(list)
    for case, clone in select_cases(cases, repos, "vulnerable_commit"):
        entry_points = read_rows("entry-points", clone, case["vulnerable_commit"])
        flows = read_rows("flows", clone, case["vulnerable_commit"])
        for expected in case["paths"]:
            path, line = expected["entry_point"]
            hits["entry point"].append(
                any(
                    row["path"] == path
                    and row["start_line"] - LINE_TOLERANCE <= line <= row["end_line"]
                    for row in entry_points
                )
            )
            hits["sink"].append(any(is_near(flow["sink"], *expected["sink"]) for flow in flows))
    for name, values in hits.items():
        print(f"{name} recall: {sum(values)} of {len(values)} paths")


def measure_snapshots(cases: list[Row], repos: Path) -> None:
    hits: dict[str, list[bool]] = defaultdict(list)
    for case, clone in select_cases(cases, repos, "commit"):
        flows = read_rows("flows", clone, case["commit"], "--top", str(SNAPSHOT_FLOW_COUNT))
        steps = [
            step for flow in flows for step in (*flow["steps"][:SNAPSHOT_STEP_COUNT], flow["sink"])
        ]
        for vulnerability in case["vulnerabilities"]:
            if vulnerability["cwe"] not in INJECTION_CWES:
                continue
            is_hit = any(
                is_near(step, step["path"], line)
                for step in steps
                for line in vulnerability["lines"].get(step["path"], ())
            )
            hits[case["family"]].append(is_hit)
            hits["all"].append(is_hit)
    for family, values in sorted(hits.items()):
        print(f"{family}: F100 {mean(values):.2f} over {len(values)} vulnerabilities")


def measure_speed(directory: Path, semgrep_rules: list[Path]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        tree = shutil.copytree(directory, Path(scratch, "tree"), symlinks=True)
        environment = {"XDG_CACHE_HOME": str(Path(scratch, "cache"))}
        command: list[str | Path] = [VULNLORE, "flows", tree, "--format=jsonl"]
        runs = {"empty cache": measure_command(command, environment, (0, 3))}
        with (tree / parse_json_lines(runs["empty cache"].output)[0]["sink"]["path"]).open(
            "a"
        ) as changed_file:
            changed_file.write("\n")
        runs["one file changed"] = measure_command(command, environment, (0, 3))
        if semgrep_rules:
            flags = ["--quiet", "--metrics=off", "--disable-version-check"]
            flags += [f"--config={rules}" for rules in semgrep_rules]
            runs["Semgrep"] = measure_command(["semgrep", "scan", *flags, tree])
    for name, run in runs.items():
        print(
            f"{name}: {run.cpu_seconds:.2f} CPU s, {run.wall_seconds:.2f} s,"
            f" {run.peak_megabytes:.0f} MB"
        )


def main() -> None:
    benchmarks = {
        "cwe-bench": measure_cwe_bench,
        "vulngym": measure_vulngym,
        "snapshots": measure_snapshots,
    }
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("benchmark", choices=[*benchmarks, "speed"])
    parser.add_argument("input", type=Path)
    parser.add_argument("--repos", type=Path, default=Path())
    parser.add_argument("--semgrep-rules", type=Path, action="append", default=[])
    options = parser.parse_args()
    if options.benchmark == "speed":
        measure_speed(options.input, options.semgrep_rules)
    else:
        benchmarks[options.benchmark](parse_json_lines(options.input.read_text()), options.repos)


if __name__ == "__main__":
    main()
