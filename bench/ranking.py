"""Ranks historical snapshots with vulnlore and its peers, in one format for a common scorer.

usage: scripts/bench ranking SNAPSHOTS.jsonl --repos DIR [--model M] [--peers] -o OUT

Each snapshot has a `repository` and a `commit`. OUT/RANKER/COMMIT.jsonl contains every function and
its score. The peers score the same functions: lizard by cyclomatic complexity, and flawfinder by
the sum of its hits' levels. Ties are broken by line count.
"""

import argparse
import csv
import io
import json
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from measure import VULNLORE, measure_command

Row = dict[str, Any]
# Maps a path to (line number, score increment of the enclosing function) pairs.
Hits = dict[str, list[tuple[int, float]]]


def read_command_output(command: list[str], directory: Path) -> io.StringIO:
    process = subprocess.run(command, cwd=directory, capture_output=True, check=False)
    return io.StringIO(process.stdout.decode(errors="replace").replace("\0", ""))


def run_lizard(directory: Path) -> Hits:
    hits: Hits = defaultdict(list)
    for row in csv.reader(read_command_output(["lizard", "--csv", "."], directory)):
        complexity, path, first_line = row[1], row[6], row[9]
        hits[path.removeprefix("./")].append((int(first_line), float(complexity)))
    return hits


def run_flawfinder(directory: Path) -> Hits:
    hits: Hits = defaultdict(list)
    for row in csv.DictReader(read_command_output(["flawfinder", "--csv", "."], directory)):
        hits[row["File"].removeprefix("./")].append((int(row["Line"]), float(row["Level"])))
    return hits


PEERS: dict[str, Callable[[Path], Hits]] = {"lizard": run_lizard, "flawfinder": run_flawfinder}


def rescore_row(row: Row, hits: Hits) -> Row:
    first, last = row["start_line"], row["end_line"]
    score = sum(value for line, value in hits[row["path"]] if first <= line <= last)
    return row | {"score": score + (last - first + 1) * 1e-6, "reasons": []}


def write_rows(file: Path, rows: list[Row]) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text("".join(json.dumps(row) + "\n" for row in rows))


def extract_files(repository: Path, commit: str, paths: set[str], directory: Path) -> None:
    with subprocess.Popen(
        ["git", "-C", repository, "cat-file", "--batch"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as git:
        assert git.stdin and git.stdout
        for path in paths:
            if ".." in Path(path).parts:
                continue
            git.stdin.write(f"{commit}:{path}\n".encode())
            git.stdin.flush()
            size = int(git.stdout.readline().split()[-1])
            (directory / path).parent.mkdir(parents=True, exist_ok=True)
            # flawfinder stops at the first file that is not UTF-8.
            (directory / path).write_text(git.stdout.read(size + 1).decode(errors="replace"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("snapshots", type=Path)
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument("--model")
    parser.add_argument("--peers", action="store_true")
    parser.add_argument("-o", dest="output_directory", type=Path, required=True)
    arguments = parser.parse_args()
    model = ["--model", arguments.model] if arguments.model else []
    peers = PEERS if arguments.peers else {}

    for snapshot in map(json.loads, arguments.snapshots.read_text().splitlines()):
        repository, commit = arguments.repos / snapshot["repository"], snapshot["commit"]
        scan = measure_command(
            [VULNLORE, "scan", repository, "--rev", commit, "--all", "--format=jsonl", *model]
        )
        rows = [json.loads(line) for line in scan.output.split("\n") if line]
        write_rows(arguments.output_directory / "vulnlore" / f"{commit}.jsonl", rows)
        with tempfile.TemporaryDirectory() as directory:
            if peers:
                extract_files(repository, commit, {row["path"] for row in rows}, Path(directory))
            for peer_name, run_peer in peers.items():
                hits = run_peer(Path(directory))
                write_rows(
                    arguments.output_directory / peer_name / f"{commit}.jsonl",
                    [rescore_row(row, hits) for row in rows],
                )


if __name__ == "__main__":
    main()
