"""Measures `vulnlore locate`.

usage: scripts/bench locate predict CASES.jsonl --repos DIR -o PREDICTED.jsonl [--weights FILE]

A case has `id`, `repository`, `description` and `fix_commits`. `locate` sees `id` and
`description` alone.
"""

import argparse
import json
import random
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import mean
from typing import Any

from measure import VULNLORE, Measurement, measure_command

Row = dict[str, Any]
FOREIGN_CASES_PER_PROJECT = 10


def run_locate(repository: Path, cases: list[Row], flags: list[str]) -> Measurement:
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as descriptions:
        for case in cases:
            print(json.dumps({key: case[key] for key in ("id", "description")}), file=descriptions)
        descriptions.flush()
        return measure_command(
            [VULNLORE, "locate", repository, descriptions.name, "--format=jsonl", *flags]
        )


def print_calibration(top_candidates: list[tuple[float, bool]]) -> None:
    print("confidence of the first candidate, advisories, mean confidence, fraction that is a fix")
    for low, high in [(0.0, 0.2), (0.2, 0.5), (0.5, 0.8), (0.8, 1.0)]:
        if bucket := [
            top_candidate for top_candidate in top_candidates if low < top_candidate[0] <= high
        ]:
            mean_confidence, precision = (mean(column) for column in zip(*bucket, strict=True))
            print(f"{low} to {high}, {len(bucket)}, {mean_confidence:.2f}, {precision:.2f}")


def predict_fixes(
    projects: dict[str, list[Row]], repos: Path, output: Path, flags: list[str]
) -> None:
    top_candidates: list[tuple[float, bool]] = []
    foreign_accepted: list[bool] = []
    with output.open("w") as predicted:
        for name, project_cases in projects.items():
            others = [cases for other, cases in projects.items() if other != name]
            rng = random.Random(name)
            foreign = [rng.choice(cases) for cases in others[:FOREIGN_CASES_PER_PROJECT]]
            lines = run_locate(repos / name, project_cases + foreign, flags).output.splitlines()
            answers = [json.loads(line) for line in lines]
            for case, answer in zip(project_cases, answers, strict=False):
                print(json.dumps(answer), file=predicted)
                top_candidate = answer["commits"][0]
                is_fix = bool(
                    {top_candidate["commit"], *top_candidate["copies"]} & set(case["fix_commits"])
                )
                top_candidates.append((top_candidate["score"], is_fix))
            foreign_accepted += [answer["convincing"] for answer in answers[len(project_cases) :]]
    print_calibration(top_candidates)
    print(
        f"convincing for another project's advisory: {sum(foreign_accepted)}"
        f" of {len(foreign_accepted)}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("part", choices=["predict"])
    parser.add_argument("cases", type=Path)
    parser.add_argument("--repos", type=Path, required=True)
    parser.add_argument("--weights")
    parser.add_argument("-o", "--output", type=Path, default=Path("predicted.jsonl"))
    arguments = parser.parse_args()

    projects: dict[str, list[Row]] = defaultdict(list)
    for line in arguments.cases.read_text().splitlines():
        case = json.loads(line)
        projects[case["repository"]].append(case)
    flags = ["--weights", arguments.weights] if arguments.weights else []
    predict_fixes(projects, arguments.repos, arguments.output, flags)


if __name__ == "__main__":
    main()
