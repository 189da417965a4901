"""Measures `vulnlore scan --unpatched` against labels derived from git history.

usage: scripts/bench unpatched CORPUS --repos DIR [OWNER/NAME...]
           [--copy OWNER/NAME REVISION DIRECTORY UPSTREAM/NAME TAG]...

For each name, the releases before and after its most often fixed releases are scanned. A copy is
a DIRECTORY of another repository that contains UPSTREAM as of TAG.

A release is missing a fix unless it has that commit or one with its subject and author date. A
function is unpatched if its name and file name match and every hunk of the fix applies to it with
one line of context, ignoring whitespace. A report is correct if the function names match and the
release is missing the fix. Reports of other projects' fixes have no label and are counted apart.
"""

import argparse
import difflib
import json
import subprocess
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from measure import VULNLORE, measure_command

Row = dict[str, Any]
RELEASES_PER_PROJECT = 2


@cache
def run_git(repository: Path, *arguments: str) -> str:
    run = subprocess.run(["git", "-C", repository, *arguments], capture_output=True)
    return run.stdout.decode(errors="replace")


def read_rows(*arguments: str | Path) -> list[Row]:
    output = measure_command([VULNLORE, *arguments, "--format=jsonl"]).output
    return [json.loads(line) for line in output.split("\n") if line]


def remove_whitespace(lines: list[str]) -> list[str]:
    return [stripped for line in lines if (stripped := "".join(line.split()))]


def is_fix_applicable(function: list[str], before: str, after: str) -> bool:
    old, new = remove_whitespace(before.split("\n")), remove_whitespace(after.split("\n"))
    text = "\n".join(remove_whitespace(function))
    hunks = difflib.SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(1)
    return all("\n".join(old[hunk[0][1] : hunk[-1][2]]) in text for hunk in hunks)


@dataclass
class Tally:
    counts: Counter[str] = field(default_factory=Counter)

    def format_summary(self) -> str:
        def format_ratio(part: str, total: str) -> str:
            ratio = self.counts[part] / max(self.counts[total], 1)
            return f"{self.counts[part]} of {self.counts[total]} ({ratio:.1%})"

        return (
            f"found {format_ratio('found', 'unfixed')}; right {format_ratio('right', 'reported')};"
            f" {self.counts['foreign']} of other projects"
        )


@dataclass
class Bench:
    corpus: Path
    repos: Path
    pairs: dict[str, list[tuple[Row, Row]]]

    def get_identity(self, name: str, commit: str) -> str:
        return run_git(self.repos / name, "log", "-1", "--format=%at %s", commit).strip()

    def score_release(
        self, name: str, revision: str, directory: str, upstream: str, tag: str
    ) -> Counter[str]:
        target = [str(self.repos / name), "--rev", revision, "--include", directory or "*"]
        contained = set(run_git(self.repos / upstream, "log", "--format=%at %s", tag).split("\n"))
        reports = read_rows("scan", *target, "--unpatched", self.corpus)
        counts: Counter[str] = Counter()
        for report in reports:
            if report["repository"] != upstream:
                counts["foreign"] += 1
                print("  other:", revision, report["path"], report["name"], report["reasons"][0])
                continue
            is_correct = (
                report["origin"].endswith(":" + report["name"])
                and self.get_identity(upstream, report["commit"]) not in contained
            )
            counts.update(reported=1, right=is_correct)
            if not is_correct:
                print("  wrong:", revision, report["path"], report["name"], report["reasons"][0])

        functions = defaultdict(list)
        for row in read_rows("functions", *target, "--no-default-excludes"):
            functions[Path(row["path"]).name, row["name"]].append(row)
        found = {(row["path"], row["start_line"], row["commit"]) for row in reports}
        fixes: dict[tuple[str, int, str], set[str]] = defaultdict(set)
        for before, after in self.pairs[upstream]:
            if (fix := self.get_identity(upstream, before["commit"])) in contained:
                continue
            for row in functions[Path(before["path"]).name, before["name"]]:
                text = run_git(self.repos / name, "show", f"{revision}:{row['path']}").split("\n")
                function = text[row["start_line"] - 1 : row["end_line"]]
                if is_fix_applicable(function, before["source"], after["source"]):
                    fixes[row["path"], row["start_line"], fix].add(before["commit"])
        for (path, line, fix), commits in fixes.items():
            is_found = any((path, line, commit) in found for commit in commits)
            counts.update(unfixed=1, found=is_found)
            if not is_found:
                print(f"  missed: {revision} {path}:{line} {min(commits):.10} {fix[11:]}")
        return counts

    def select_releases(self, name: str) -> list[str]:
        def describe_commit(*arguments: str) -> str:
            tag = run_git(self.repos / name, "describe", "--tags", *arguments).strip()
            return tag.split("~")[0].split("^")[0]

        commits = sorted({before["commit"] for before, _ in self.pairs[name]})
        spans = Counter(
            (describe_commit("--abbrev=0", f"{c}^"), describe_commit("--contains", c))
            for c in commits
        )
        most_frequent = [span for span, _ in spans.most_common() if all(span)][
            :RELEASES_PER_PROJECT
        ]
        return sorted({tag for span in most_frequent for tag in span})


def read_pairs(corpus: Path) -> dict[str, list[tuple[Row, Row]]]:
    sides: dict[tuple[str, str, int], Row] = defaultdict(dict)
    for row in read_rows("corpus", "export", corpus, "--role=positive", "--role=hard"):
        sides[row["repository"], row["commit"], row["pair"]][row["role"]] = row
    pairs = defaultdict(list)
    for (name, _, _), both in sides.items():
        if len(both) == 2:
            pairs[name].append((both["positive"], both["hard"]))
    return pairs


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("names", nargs="*")
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument("--copy", nargs=5, action="append", default=[])
    arguments = parser.parse_intermixed_args()

    bench = Bench(arguments.corpus, arguments.repos, read_pairs(arguments.corpus))
    total = Tally()
    for name in arguments.names:
        tags = bench.select_releases(name)
        project = Tally(
            sum((bench.score_release(name, tag, "", name, tag) for tag in tags), Counter())
        )
        print(f"{name} at {', '.join(tags)}: {project.format_summary()}")
        total.counts += project.counts
    print(f"all releases: {total.format_summary()}")
    for copy in arguments.copy:
        print(f"{' '.join(copy)}: {Tally(bench.score_release(*copy)).format_summary()}")


if __name__ == "__main__":
    main()
