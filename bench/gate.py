"""Replays ordinary commits and reverts of listed fixes through `--fail-on reverted-fix`.

usage: scripts/bench gate --repos DIR --fixes FILE [--fixes FILE]... OWNER/NAME...
                          [--commits N] [--reverts N] [--executable FILE]

Ordinary commits are the latest non-merge commits to production code. Each listed fix is reverted
on top of itself, and on top of the 200th commit after it if the patch still applies. Every revert
is scanned without and with `--fixes`.
"""

import argparse
import csv
import subprocess
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from clones import Clone, make_clone
from measure import VULNLORE

EXTENSIONS = "c h cc cpp hpp java py js mjs jsx ts tsx go php rb rs cs"
PRODUCTION_CODE = (
    *(f"*.{extension}" for extension in EXTENSIONS.split()),
    *(f":(exclude,icase)*{part}*" for part in ("test", "spec/", ".spec.", "vendor/", "dist/")),
)
REVERT_DELAY = 200


def fails_gate(clone: Clone, commit: str, *flags: str | Path) -> bool:
    """Status 2, "history incomplete", is a failure too."""
    gate = ["--rev", commit, "--since", f"{commit}~", "--fail-on", "reverted-fix"]
    scan = clone.run_vulnlore("scan", clone.directory, *gate, *flags, statuses=(0, 1, 2))
    return scan.exit_status != 0


def list_ordinary_commits(clone: Clone, count: int) -> list[str]:
    one_parent = ["--min-parents=1", "--max-parents=1"]
    return clone.run_git(
        "rev-list", f"-{count}", *one_parent, "HEAD", "--", *PRODUCTION_CODE
    ).split()


def commit_revert(clone: Clone, patch: bytes, base: str) -> str | None:
    """Returns a child of `base` that applies `patch` in reverse, or None on a conflict."""
    clone.run_git("read-tree", base)
    apply = ["git", "-C", str(clone.directory), "apply", "--cached", "--reverse"]
    if subprocess.run(apply, input=patch, capture_output=True, check=False).returncode != 0:
        return None
    author = ["-c", "user.name=bench", "-c", "user.email=bench@example.org"]
    tree = clone.run_git("write-tree")
    return clone.run_git(*author, "commit-tree", tree, "-p", base, "-m", "Simplify")


def make_reverts(clone: Clone, fixes: set[str], max_fixes: int) -> Iterator[tuple[str, str, str]]:
    """Yields (kind, fix, revert) for the first `max_fixes` fixes in hash order."""
    for fix in sorted(fixes)[:max_fixes]:
        diff = ["git", "-C", str(clone.directory), "diff", f"{fix}~", fix, "--", *PRODUCTION_CODE]
        patch = subprocess.run(diff, capture_output=True, check=True).stdout
        later = clone.run_git("rev-list", "--reverse", "--ancestry-path", f"{fix}..HEAD").split()
        bases = [("immediate", fix), *(("delayed", base) for base in later[:REVERT_DELAY][-1:])]
        for kind, base in bases:
            if revert := commit_revert(clone, patch, base):
                yield kind, fix, revert


def read_fixes(files: list[Path], name: str) -> set[str]:
    fixes: set[str] = set()
    for file in files:
        with file.open(encoding="utf-8") as rows:
            fixes |= {row["commit"] for row in csv.DictReader(rows) if row["repository"] == name}
    return fixes


def replay_project(
    clone: Clone, fixes: set[str], commit_count: int, max_fixes: int
) -> Counter[tuple[str, bool]]:
    """Counts the scans by (kind, whether the gate failed)."""
    history = set(clone.run_git("rev-list", "--min-parents=1", "--max-parents=1", "HEAD").split())
    fixes = fixes & history
    fix_list = clone.directory.with_name("fixes.csv")
    fix_list.write_text("\n".join(["commit", *sorted(fixes)]) + "\n")
    counts: Counter[tuple[str, bool]] = Counter()
    for commit in list_ordinary_commits(clone, commit_count):
        if failed := fails_gate(clone, commit):
            print("  ordinary commit fails:", clone.run_git("log", "-1", "--format=%h %s", commit))
        counts["ordinary", failed] += 1
    for kind, fix, revert in make_reverts(clone, fixes, max_fixes):
        counts[f"{kind} revert", fails_gate(clone, revert)] += 1
        if not (failed := fails_gate(clone, revert, "--fixes", fix_list)):
            print(f"  {kind} revert passes:", clone.run_git("log", "-1", "--format=%h %s", fix))
        counts[f"{kind} revert with --fixes", failed] += 1
    return counts


def format_counts(counts: Counter[tuple[str, bool]]) -> str:
    totals = {kind: counts[kind, True] + counts[kind, False] for kind, _ in sorted(counts)}
    return "; ".join(
        f"{kind} {counts[kind, True]} of {total} ({counts[kind, True] / total:.1%})"
        for kind, total in totals.items()
    )


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("names", nargs="+")
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument("--fixes", type=Path, action="append", required=True)
    parser.add_argument("--commits", type=int, default=100, help="ordinary commits per project")
    parser.add_argument("--reverts", type=int, default=12, help="fixes to revert per project")
    parser.add_argument("--executable", type=Path, default=VULNLORE)
    arguments = parser.parse_intermixed_args()
    total: Counter[tuple[str, bool]] = Counter()
    for name in arguments.names:
        with make_clone(arguments.repos / name, arguments.executable) as clone:
            fixes = read_fixes(arguments.fixes, name)
            counts = replay_project(clone, fixes, arguments.commits, arguments.reverts)
        print(f"{name}: {format_counts(counts)}", flush=True)
        total += counts
    print(f"all: {format_counts(total)}")


if __name__ == "__main__":
    main()
