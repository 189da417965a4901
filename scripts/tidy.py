"""Run clang-tidy on the translation units of build/release that include one of the given files.

usage: tidy.py CACHE_DIRECTORY FILE...

A pass is cached under the hash of the unit's command, its project files and the configuration.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD_DIRECTORY = ROOT / "build/release"
CONFIGURATION_FILES = [ROOT / ".clang-tidy", ROOT / "env/base.yml", ROOT / "env/development.yml"]
# GCC's precompiled header and warning flags do not apply to clang-tidy.
GCC_ARGUMENTS = re.compile(r" (-W\S+|-include \S+|-o \S+|-c \S+)")


@cache
def list_direct_includes(file: Path) -> list[Path]:
    headers = re.findall(r'^#include "(.+)"', file.read_text(), re.MULTILINE)
    directories = [ROOT / "src", ROOT / "tests", file.parent]
    paths = [directory / header for header in headers for directory in directories]
    return [path for path in paths if path.is_file()]


def list_project_files(unit: Path) -> list[Path]:
    files = {unit}
    pending = [unit]
    while pending:
        added = set(list_direct_includes(pending.pop())) - files
        files |= added
        pending += added
    return sorted(files)


def check_unit(unit: Path, command: str, cache_directory: Path) -> bool:
    texts = [file.read_text() for file in CONFIGURATION_FILES + list_project_files(unit)]
    key = "\0".join([command, *texts]).replace(str(ROOT), "")
    stamp = cache_directory / hashlib.sha256(key.encode()).hexdigest()
    if stamp.exists():
        return True
    arguments = shlex.split(GCC_ARGUMENTS.sub("", command))
    process = subprocess.run(
        ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy", unit, "--", *arguments[1:]],
        cwd=BUILD_DIRECTORY,
        capture_output=True,
        text=True,
    )
    if process.returncode != 0:
        print(process.stdout, process.stderr, flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    cache_directory = Path(sys.argv[1])
    cache_directory.mkdir(parents=True, exist_ok=True)
    selected_files = {ROOT / argument for argument in sys.argv[2:]}
    entries = json.loads((BUILD_DIRECTORY / "compile_commands.json").read_text())
    commands = {
        Path(entry["file"]): entry["command"]
        for entry in entries
        if selected_files.intersection(list_project_files(Path(entry["file"])))
    }
    job_count = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or os.process_cpu_count() or 1)
    with ThreadPoolExecutor(job_count) as pool:
        results = list(
            pool.map(lambda unit: check_unit(unit, commands[unit], cache_directory), commands)
        )
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
