"""Replays review marks over a year of history, and times `scan --since`.

usage: scripts/bench review [--marks REPOSITORY]... [--since REPOSITORY]... [--tests-too]

The replay compares functions with an independent tokenizer for Java, C and C++.
"""

import argparse
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from clones import Clone, make_clone

SUFFIXES = (".java", ".c", ".h", ".cc", ".cpp", ".hpp")
SECONDS_PER_YEAR = 365 * 86_400
LOCATIONS_PER_CALL = 10_000
CHANGED_FILE_COUNT = 10
TOKEN = re.compile(
    r'''//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\w+|\S''', re.DOTALL
)


@dataclass(frozen=True)
class Function:
    path: str
    scope: str
    name: str
    tokens: tuple[str, ...]


def list_functions(clone: Clone, *flags: str) -> dict[tuple[str, int], Function]:
    """Returns the functions keyed by (path, first line)."""
    found: dict[tuple[str, int], Function] = {}
    path = ""
    includes = [f"--include=*{suffix}" for suffix in SUFFIXES]
    for row in clone.read_rows("functions", clone.directory, *includes, *flags):
        if row["path"] != path:
            path = row["path"]
            lines = (clone.directory / path).read_bytes().decode(errors="replace").split("\n")
        text = "\n".join(lines[row["start_line"] - 1 : row["end_line"]])
        tokens = tuple(token for token in TOKEN.findall(text) if token[:2] not in ("//", "/*"))
        found.setdefault(
            (path, row["start_line"]), Function(path, row["scope"], row["name"], tokens)
        )
    return found


def differs_only_in_names(old: Function, new: Function) -> bool:
    """Allows a bijective renaming of the function and its variables, not of fields or callees."""
    before, after = (
        [t for t, ahead in zip(f.tokens, (*f.tokens[1:], ""), strict=True) if t + ahead != ",}"]
        for f in (old, new)
    )
    if len(before) != len(after):
        return False
    renames = set()
    for i, (was, now) in enumerate(zip(before, after, strict=True)):
        is_member = before[i - 1] == "." and before[i - 2] != "."
        is_called = before[i + 1 : i + 2] == ["("] and was != old.name
        if was != now and (is_member or is_called or not (was + now).isidentifier()):
            return False
        if was != now:
            renames.add((was, now))
    return len(renames) == len(dict(renames)) == len({now for _, now in renames})


def find_renamed_files(clone: Clone, start: str, end: str) -> dict[str, str]:
    listing = clone.run_git(
        "diff", "-M", "-l0", "--diff-filter=R", "--name-status", "-z", start, end
    )
    fields = listing.split("\0")
    return dict(zip(fields[1::3], fields[2::3], strict=True))


def replay_marks(clone: Clone) -> str:
    end = clone.run_git("rev-parse", "HEAD")
    before = int(clone.run_git("log", "-1", "--format=%ct")) - SECONDS_PER_YEAR
    start = clone.run_git("rev-list", "-1", "--first-parent", f"--before={before}", end)
    clone.run_git("checkout", "--quiet", start)
    old = list_functions(clone)
    locations = [f"{path}:{line}" for path, line in old]
    for first in range(0, len(locations), LOCATIONS_PER_CALL):
        clone.run_vulnlore(
            "mark", "--root", clone.directory, *locations[first : first + LOCATIONS_PER_CALL]
        )
    # The marks file is unchanged between the two listings, so their order is the same.
    marked = clone.read_rows("mark", "--list", "--root", clone.directory)
    clone.run_git("checkout", "--quiet", end)
    statuses = clone.read_rows("mark", "--list", "--root", clone.directory)
    new = list_functions(clone, "--no-default-excludes")

    renames = find_renamed_files(clone, start, end)
    earlier, later = set(old.values()), set(new.values())
    old_copies = Counter(function.tokens for function in old.values())
    new_copies = Counter(function.tokens for function in new.values())
    counts: Counter[str] = Counter()
    for mark, status in zip(marked, statuses, strict=True):
        was = old[mark["path"], mark["line"]]
        is_valid = status["state"] == "holds"
        is_unmoved = (
            Function(renames.get(was.path, was.path), was.scope, was.name, was.tokens) in later
        )
        if is_unmoved or old_copies[was.tokens] == new_copies[was.tokens] == 1:
            counts["unchanged"] += 1
            counts["survived"] += is_valid
            counts["moved"] += was not in later
            counts["moved and survived"] += is_valid and was not in later
        elif not is_valid:
            counts[status["state"]] += 1
        else:
            now = new[status["path"], status["line"]]
            is_correct = now not in earlier and differs_only_in_names(was, now)
            counts["renamed" if is_correct else "wrong"] += 1
            if not is_correct:
                print(
                    f"wrong: {was.path}:{mark['line']} {was.name}, now {now.path}:{status['line']}"
                )
    commit_count = clone.run_git("rev-list", "--count", f"{start}..{end}")
    return (
        f"{len(marked):,} marks over {commit_count} commits"
        f" to {end[:10]}; {counts['survived']:,} of {counts['unchanged']:,} on unchanged functions"
        f" survive ({counts['survived'] / counts['unchanged']:.2%};"
        f" {counts['moved and survived']:,} of {counts['moved']:,} that moved);"
        f" of the rest {counts['renamed']:,} followed a rename or a copy, {counts['lapsed']:,}"
        f" lapsed, {counts['gone']:,} lost their function, and {counts['wrong']} survived a change"
    )


def find_ten_file_commit(clone: Clone) -> str:
    for commit in clone.run_git("rev-list", "--first-parent", "HEAD").split():
        paths = clone.run_git("diff", "--name-only", "--no-renames", f"{commit}~", commit).split(
            "\n"
        )
        sources = [path for path in paths if path.endswith(SUFFIXES) and "test" not in path.lower()]
        if len(sources) == CHANGED_FILE_COUNT:
            return commit
    raise SystemExit("no commit changes ten source files")


def time_since(clone: Clone, flags: list[str]) -> str:
    commit = find_ten_file_commit(clone)
    clone.run_git("checkout", "--quiet", f"{commit}~")
    cold = clone.run_vulnlore("scan", clone.directory, *flags)
    clone.run_git("checkout", "--quiet", commit)
    warm = clone.run_vulnlore("scan", clone.directory, "--since", "HEAD~", *flags)
    size = re.findall(r"Scanned (.*? lines)", cold.output)[0]
    return (
        f"{size}, commit {commit[:10]}; cold scan {cold.cpu_seconds:.1f} CPU s"
        f" ({cold.wall_seconds:.1f} s); --since {warm.cpu_seconds:.2f} CPU s"
        f" ({warm.wall_seconds:.2f} s); {warm.cpu_seconds / cold.cpu_seconds:.1%} of the CPU time"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag in ("--marks", "--since"):
        parser.add_argument(flag, type=Path, action="append", default=[])
    parser.add_argument("--tests-too", action="store_true", help="disable default excludes")
    arguments = parser.parse_args()
    flags = ["--no-default-excludes"] if arguments.tests_too else []
    for repository in arguments.since:
        with make_clone(repository) as clone:
            print(f"{repository.name}: {time_since(clone, flags)}")
    for repository in arguments.marks:
        with make_clone(repository) as clone:
            print(f"{repository.name}: {replay_marks(clone)}")


if __name__ == "__main__":
    main()
