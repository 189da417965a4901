"""Measures the recall of function definitions, and the fraction of code lines that are in a unit.

usage: scripts/bench units DIRECTORY... [--executable PATH]

The reference for recall is independent of the parser: the definitions that a regular expression
finds in Rust, JavaScript and C#. It also matches some text that is no function, such as the body of
a `macro_rules!`, so a recall of 1 is not attainable everywhere.
"""

import argparse
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from measure import VULNLORE, measure_command

Row = dict[str, Any]

DEFINITION_PATTERNS = {
    ".rs": r'^ *(?:pub(?:\([\w: ]+\))? |const |async |unsafe |extern "C" )*fn (\w+)[^;{]*\{',
    ".js": r"^ *(?:export |default |async )*function\*? (\w+) *[(<]"
    r"|^ *(\w+): (?:async )?function *[(<]"
    r"|^ +(?:static |async )*(?!if|for|while|switch|catch|function)(\w+)\([^()\n]*\)(?::.*)? \{$",
    ".cs": r"^ *(?:public|private|protected|internal) (?!.*operator)"
    r"[^=(\n]*?(\w+)(?:<[\w, ]+>)?\(.*\)\s*\{",
}
BLOCK_COMMENT = re.compile(r"^\s*/\*.*?\*/", re.MULTILINE | re.DOTALL)
# Blank lines, punctuation, comments, imports and directives need no unit.
NON_CODE_LINE = re.compile(
    r"\s*([\W_]*$|end$|//|/\*|\*|#|<\?php\s*$|['\"]use strict|.*\brequire\(['\"]"
    r"|(pub(\(\w+\))? )?(import|from|use|using|require\w*|include\w*|package|namespace|mod)\b)"
)


def list_units(executable: Path, directory: Path, *flags: str) -> dict[str, list[Row]]:
    output = measure_command(
        [executable, "functions", directory, "--format", "jsonl", *flags]
    ).output
    rows_by_path: dict[str, list[Row]] = defaultdict(list)
    for line in filter(None, output.split("\n")):
        row = json.loads(line)
        rows_by_path[row["path"]].append(row)
    return rows_by_path


def find_definitions(path: Path) -> Iterator[tuple[str, int]]:
    """Yields the name and the line number of each match of the reference pattern."""
    text = path.read_text(errors="replace")
    for match in re.finditer(DEFINITION_PATTERNS[path.suffix], text, re.MULTILINE):
        yield match[match.lastindex or 0], text.count("\n", 0, match.start()) + 1


def count_listed_definitions(executable: Path, directory: Path) -> tuple[int, int]:
    """Returns the number of reference definitions that are listed, and their total."""
    rows_by_path = list_units(executable, directory)
    results = [
        any(
            row["name"] == name and row["start_line"] <= line <= row["end_line"]
            for row in rows_by_path[str(path.relative_to(directory))]
        )
        for path in directory.rglob("*")
        if path.suffix in DEFINITION_PATTERNS and path.is_file() and ".min." not in path.name
        for name, line in find_definitions(path)
    ]
    return sum(results), len(results)


def count_covered_lines(executable: Path, directory: Path) -> tuple[int, int, int]:
    """Returns the numbers of code lines in a function and in any unit, and their total, over the
    files that have a unit."""
    function_count = unit_count = total_count = 0
    for path, rows in list_units(executable, directory, "--all-kinds").items():
        text = (directory / path).read_bytes().decode("utf-8-sig", errors="replace")
        lines = BLOCK_COMMENT.sub(lambda match: "\n" * match[0].count("\n"), text).split("\n")
        kinds: dict[int, set[str]] = defaultdict(set)
        for row in rows:
            for number in range(row["start_line"], row["end_line"] + 1):
                kinds[number].add(row["kind"])
        for number, line in enumerate(lines, 1):
            if not NON_CODE_LINE.match(line):
                total_count += 1
                function_count += "function" in kinds[number]
                unit_count += bool(kinds[number])
    return function_count, unit_count, total_count


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("directories", nargs="+", type=Path)
    parser.add_argument("--executable", type=Path, default=VULNLORE)
    arguments = parser.parse_args()
    print("| project | definitions | listed | code lines | in a function | in a unit |")
    print("|---|---|---|---|---|---|")
    for directory in arguments.directories:
        listed_count, definition_count = count_listed_definitions(arguments.executable, directory)
        function_count, unit_count, line_count = count_covered_lines(
            arguments.executable, directory
        )
        print(
            f"| {directory.name} | {definition_count:,}"
            f" | {listed_count / max(definition_count, 1):.3f} | {line_count:,}"
            f" | {function_count / line_count:.3f} | {unit_count / line_count:.3f} |"
        )


if __name__ == "__main__":
    main()
