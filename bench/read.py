"""Measures `read` and `check` on rows with `id`, `description` and `affected`.

The `findings` topic takes records of any format, one a line.
"""

import argparse
import copy
import json
import random
import statistics
import tempfile
from pathlib import Path

from measure import VULNLORE, measure_command
from read_alterations import ALTERATIONS
from read_scoring import (
    Row,
    compute_pair_f1,
    compute_range_f1,
    count_pairs,
    load_rows,
    parse_rows,
    save_rows,
    score_pairs,
)


def run_vulnlore(*arguments: str | Path) -> list[Row]:
    return parse_rows(
        measure_command([VULNLORE, *arguments, "--format", "jsonl"], None, (0, 1)).output
    )


def extract_rows(rows: list[Row], model: str | Path, work_directory: Path) -> list[Row]:
    return run_vulnlore("read", save_rows(rows, work_directory / "read.jsonl"), "--model", model)


def measure_accuracy(rows: list[Row], model: str, work_directory: Path) -> None:
    extractions = extract_rows(rows, model, work_directory)
    print(f"product and range F1 {compute_pair_f1(rows, extractions):.3f}")
    print(f"range F1 {compute_range_f1(rows, extractions):.3f}")
    scored = [item for pair in zip(rows, extractions, strict=True) for item in score_pairs(*pair)]
    print("confidence  coverage  precision  recall  mean confidence")
    for threshold in (0, 0.5, 0.7, 0.8, 0.9, 0.95):
        kept = [
            (confidence, is_correct) for confidence, is_correct in scored if confidence >= threshold
        ]
        correct_count = sum(is_correct for _, is_correct in kept)
        print(
            f"{threshold:10}  {len(kept) / len(scored):8.3f}  {correct_count / len(kept):9.3f}"
            f"  {correct_count / count_pairs(rows):6.3f}  "
            f"{statistics.mean(c for c, _ in kept):15.3f}"
        )


def measure_check(rows: list[Row], model: str, work_directory: Path) -> None:
    def find_flagged_ids(records: list[Row]) -> set[str]:
        findings = run_vulnlore(
            "check", save_rows(records, work_directory / "check.jsonl"), "--model", model
        )
        return {row["id"] for row in findings if row["verdict"] not in ("agreement", "cant_tell")}

    flagged = find_flagged_ids(rows)
    print(f"unaltered: flagged {len(flagged)} of {len(rows)}, {len(flagged) / len(rows):.3f}")
    # Records that are flagged without an alteration would inflate the detection rate.
    clean = [row for row in rows if row["id"] not in flagged]
    for alter in ALTERATIONS:
        rng = random.Random(0)
        altered = [row for row in copy.deepcopy(clean) if alter(row, rng)]
        caught = len(find_flagged_ids(altered))
        print(f"{alter.__name__}: caught {caught} of {len(altered)}, {caught / len(altered):.3f}")


def sample_findings(rows: list[Row], model: str, work_directory: Path) -> None:
    """Prints how many records `check` flags, and a random sample of 100 findings to label."""
    file = save_rows(rows, work_directory / "check.jsonl")
    findings = run_vulnlore("check", file, "--model", model)
    disagreements = [row for row in findings if row["verdict"] not in ("agreement", "cant_tell")]
    flagged_count = len({row["id"] for row in disagreements})
    print(f"flagged {flagged_count} of {len(rows)}, {flagged_count / len(rows):.3f}")
    for row in random.Random(0).sample(disagreements, min(100, len(disagreements))):
        print(json.dumps(row, ensure_ascii=False))


def measure_corrections(rows: list[Row], model: str, work_directory: Path) -> None:
    """Simulates a curator with the recorded values. A third of `rows` is the test set."""
    test = rows[::3]
    pool = {row["id"]: row for index, row in enumerate(rows) if index % 3}

    def score_fine_tuned(ids: list[str]) -> float:
        corrected = save_rows((pool[key] for key in ids), work_directory / "corrected.jsonl")
        run_vulnlore(
            "tagger", "train", "--from", model, "--train", corrected, "-o", work_directory / "tuned"
        )
        return compute_pair_f1(test, extract_rows(test, work_directory / "tuned", work_directory))

    before = compute_pair_f1(test, extract_rows(test, model, work_directory))
    print(f"product and range F1 on {len(test)} records, before: {before:.3f}", flush=True)
    file = save_rows(pool.values(), work_directory / "pool.jsonl")
    for count in (32, 64):
        suggestions = run_vulnlore("tagger", "suggest", file, "--model", model, "-n", str(count))
        suggested = score_fine_tuned([row["id"] for row in suggestions])
        random_scores = [
            score_fine_tuned(random.Random(s).sample(sorted(pool), count)) for s in (0, 1)
        ]
        print(f"{count}: suggested {suggested:.3f}, random {statistics.mean(random_scores):.3f}")


def main() -> None:
    topics = {
        "accuracy": measure_accuracy,
        "check": measure_check,
        "findings": sample_findings,
        "corrections": measure_corrections,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("topic", choices=topics)
    parser.add_argument("rows", type=Path)
    parser.add_argument("--model", default="bundled")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work_directory:
        topics[options.topic](load_rows(options.rows), options.model, Path(work_directory))


if __name__ == "__main__":
    main()
