"""The Python-library baselines of all.py. Prints the CPU seconds of the function named in argv.

Imports are local to each function, because PyTorch takes seconds to load.
"""

import csv
import json
import os
import sqlite3
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from measure import build_program, measure_command


def measure_cpu_seconds(run_workload: Callable[[], object]) -> float:
    def get_cpu_time() -> float:
        times = os.times()
        return time.process_time() + times.children_user + times.children_system

    started = get_cpu_time()
    run_workload()
    return get_cpu_time() - started


def time_changed_methods(clone: str, *commits: str) -> float:
    """Skips the files that vulnlore excludes, and looks up each of `commits` directly."""
    from pydriller import Git

    def run_workload() -> None:
        git = Git(clone)
        for commit in commits:
            for file in git.get_commit(commit).modified_files:
                path = (file.new_path or file.old_path).lower()
                if "test" not in path and path.endswith((".java", ".c", ".h", ".cpp", ".py")):
                    len(file.changed_methods)
        git.clear()

    return measure_cpu_seconds(run_workload)


def time_json_dump(corpus: str) -> float:
    """Does not detect duplicates and conflicts."""

    def run_workload() -> None:
        database = sqlite3.connect(corpus)
        database.row_factory = sqlite3.Row
        with tempfile.TemporaryFile("w") as output:
            for row in database.execute("SELECT * FROM functions JOIN texts ON function = id"):
                print(json.dumps(dict(row)), file=output)

    return measure_cpu_seconds(run_workload)


def time_metrics(predictions: str) -> float:
    """Does not compute confidence intervals."""
    from sklearn import metrics

    def run_workload() -> None:
        with open(predictions) as lines:
            rows = [(int(row["label"]), float(row["score"])) for row in csv.DictReader(lines)]
        labels, scores = zip(*rows, strict=True)
        predicted_labels = [score >= 0.5 for score in scores]
        metrics.precision_recall_fscore_support(labels, predicted_labels)
        metrics.matthews_corrcoef(labels, predicted_labels)
        metrics.roc_auc_score(labels, scores)

    return measure_cpu_seconds(run_workload)


def time_forest_fit(corpus: str) -> float:
    from learners import run_peer

    with tempfile.TemporaryDirectory() as scratch:
        matrix = [corpus, "java", "ngrams", "1:1:5", "random", f"{scratch}/ngrams"]
        measure_command(
            [build_program("learners_driver"), "export", *matrix], {"XDG_CACHE_HOME": scratch}
        )
        return run_peer("random_forest", matrix[-1]).fit


def time_transformers(tagger: str, sentences: str, is_training: bool) -> float:
    """Extrapolates the token rate of a sample to all of `sentences`."""
    from tagger import BATCH_SIZES, TRAINING_BATCH_SIZE, TaggerBenchmark

    with tempfile.TemporaryDirectory() as scratch:
        bench = TaggerBenchmark(Path(tagger), Path(sentences), 160, Path(scratch))
        if is_training:
            return bench.token_count / bench.measure_peer_rate(
                bench.make_training_step(True), TRAINING_BATCH_SIZE
            )
        steps = bench.make_onnx_steps().values()
        rates = (bench.measure_peer_rate(step, size) for step in steps for size in BATCH_SIZES)
        return bench.token_count / max(rates)


def time_tagging(tagger: str, sentences: str) -> float:
    return time_transformers(tagger, sentences, is_training=False)


def time_fine_tuning(tagger: str, sentences: str) -> float:
    return time_transformers(tagger, sentences, is_training=True)


if __name__ == "__main__":
    print(globals()[sys.argv[1]](*sys.argv[2:]))
