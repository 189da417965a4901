"""Generates the inputs of one size for all.py, from two clones and a file of advisories."""

import csv
import json
import random
import shutil
from collections.abc import Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from measure import VULNLORE, measure_command
from read_scoring import load_rows, save_rows

SOURCES = {"java": ["*.java"], "c": ["*.c", "*.h"]}
MAX_FILES_PER_FIX = 5
PROJECT_COUNT = 5
DESIGN = """
kind: negatives
experiments:
  - {name: rq1, ratio: "1:1:5", split: random, learner: [random_forest, knn], seed: [1, 2]}
"""


def write_csv(file: Path, header: str, rows: Iterable[Sequence[object]]) -> None:
    with file.open("w", newline="") as stream:
        csv.writer(stream).writerows([header.split(), *rows])


def run_vulnlore(*arguments: str | Path) -> str:
    return measure_command([VULNLORE, *arguments], allowed_statuses=(0, 3)).output


class Inputs:
    def __init__(self, directory: Path, scale: int, rows: Path, repos: Path, java: str, c: str):
        self.directory = directory
        self.repos = directory / "repos"
        self.names = {"java": java, "c": c}
        self.advisories = directory / "advisories.jsonl"
        self.corpus = directory / "corpus.db"
        self.tagger = directory / "tagger"
        self.sentences = directory / "sentences.conll"
        if not (directory / "ready").exists():
            # In a subprocess, because a command's peak memory includes that of its parent.
            with ProcessPoolExecutor(1) as executor:
                executor.submit(self.generate_inputs, scale, rows, repos).result()

    def generate_inputs(self, scale: int, rows: Path, repos: Path) -> None:
        shutil.rmtree(self.directory, ignore_errors=True)
        for language in SOURCES:
            self.copy_project(language, repos, 10 * scale)
        self.make_texts(rows, scale)
        self.make_tables(scale)
        fixes = [self.get_fixes_path(language) for language in SOURCES]
        run_vulnlore("mine", *fixes, "--repos", self.repos, "--offline", "-o", self.corpus)
        (self.directory / "ready").touch()

    def get_clone_path(self, language: str) -> Path:
        return self.repos / self.names[language]

    def get_fixes_path(self, language: str) -> Path:
        return self.directory / f"{language}.csv"

    def read_commits(self, language: str) -> list[str]:
        return [
            line.split(",")[1] for line in self.get_fixes_path(language).read_text().split()[1:]
        ]

    def copy_project(self, language: str, repos: Path, count: int) -> None:
        """Creates a private clone (PyDriller writes to it), a plain source directory, and a list
        of `count` small commits from the whole history as synthetic fixes."""
        name, patterns = self.names[language], SOURCES[language]
        measure_command(
            ["git", "clone", "-q", "--shared", "-n", repos / name, self.get_clone_path(language)]
        )
        git: list[str | Path] = ["git", "-C", self.get_clone_path(language)]
        (self.directory / language).mkdir()
        measure_command(
            [*git, "--work-tree", self.directory / language, "checkout", "HEAD", *patterns]
        )
        log = measure_command(
            [*git, "log", "--no-merges", "--no-renames", "--name-only", "--format=@%H"]
        )
        suffixes = tuple(pattern[1:] for pattern in patterns)
        changes = (entry.split() for entry in ("\n" + log.output).split("\n@")[1:])
        small_commits = [
            commit
            for commit, *paths in changes
            if len(paths) <= MAX_FILES_PER_FIX
            and any(path.endswith(suffixes) and "test" not in path.lower() for path in paths)
        ]
        chosen = random.Random(0).sample(small_commits, count)
        write_csv(
            self.get_fixes_path(language), "repository commit", ((name, item) for item in chosen)
        )

    def make_texts(self, rows: Path, scale: int) -> None:
        sample = random.Random(0).sample(load_rows(rows), 16 * scale)
        save_rows(sample, self.advisories)
        save_rows(sample[:1], self.directory / "one.jsonl")
        save_rows(sample[:scale], self.directory / "some.jsonl")
        run_vulnlore("tagger", "tag", self.advisories, "--format=conll", "-o", self.sentences)
        # The peers cannot read the bundled tagger's quantized weights.
        tuning: list[str | Path] = ["--from=bundled", "--sample=8", "--epochs=1", "--hold-out=0"]
        run_vulnlore("tagger", "train", *tuning, "--train", self.sentences, "-o", self.tagger)

    def make_tables(self, scale: int) -> None:
        generator = random.Random(0)
        scored = (
            (int(generator.random() < 0.1), generator.random()) for _ in range(10_000 * scale)
        )
        write_csv(self.directory / "predictions.csv", "label score", scored)
        (self.directory / "design.yaml").write_text(DESIGN)

        # Training requires five projects, so one has five aliases. Commit messages serve as
        # advisory descriptions.
        (self.repos / "alias").mkdir()
        for number in range(PROJECT_COUNT):
            (self.repos / f"alias/{number}").symlink_to(self.get_clone_path("java"))
        log: list[str | Path] = [
            "git",
            "-C",
            self.get_clone_path("java"),
            "log",
            "-1",
            "--format=%B",
        ]
        cases = (
            (f"alias/{number % PROJECT_COUNT}", commit, measure_command([*log, commit]).output)
            for number, commit in enumerate(self.read_commits("java")[: PROJECT_COUNT + scale])
        )
        write_csv(self.directory / "cases.csv", "repository commit description", cases)
        function_rows = run_vulnlore(
            "functions", self.directory / "java", "--format=jsonl"
        ).splitlines()
        functions = map(json.loads, generator.sample(function_rows, 10 * scale))
        locations = [
            f"{self.directory}/java/{row['path']}:{row['start_line']}" for row in functions
        ]
        (self.directory / "locations.json").write_text(json.dumps(locations))
