"""Compares each learner with scikit-learn's, on the same matrices from a real corpus.

usage: scripts/bench learners CORPUS [--part agreement|forest|rq1|memory] [--only LEARNER]...
Both sides run on one thread, and all times are CPU seconds.
"""

import argparse
import json
import tempfile
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from measure import build_program, measure_command
from scipy import sparse
from sklearn import discriminant_analysis as discriminants
from sklearn import ensemble, linear_model, naive_bayes, neighbors, neural_network, svm, tree
from sklearn.metrics import roc_auc_score
from threadpoolctl import threadpool_limits

DRIVER = build_program("learners_driver")
REPRESENTATIONS = ("ngrams", "metrics")
STRATEGIES = ("1:1:0", "1:1:1", "1:1:5", "1:0:5")
RQ1 = ("random_forest", "gaussian_nb", "gradient_boosting", "knn", "logistic_regression")


@dataclass(frozen=True)
class Peer:
    make_estimator: Callable[[], Any]
    settings: str = ""
    # Learners whose result depends on the seed are averaged over seed_count seeds.
    seed_count: int = 1
    needs_dense: bool = False
    max_column_count: int | None = None


PEERS = {
    "random_forest": Peer(ensemble.RandomForestClassifier),
    "extra_trees": Peer(ensemble.ExtraTreesClassifier),
    "decision_tree": Peer(tree.DecisionTreeClassifier, seed_count=3),
    "adaboost": Peer(ensemble.AdaBoostClassifier),
    "gradient_boosting": Peer(ensemble.GradientBoostingClassifier),
    "gaussian_nb": Peer(naive_bayes.GaussianNB, needs_dense=True),
    "bernoulli_nb": Peer(naive_bayes.BernoulliNB),
    "multinomial_nb": Peer(naive_bayes.MultinomialNB),
    "knn": Peer(neighbors.KNeighborsClassifier),
    "lda": Peer(discriminants.LinearDiscriminantAnalysis, needs_dense=True, max_column_count=300),
    "qda": Peer(
        lambda: discriminants.QuadraticDiscriminantAnalysis(reg_param=0.01),
        needs_dense=True,
        max_column_count=300,
    ),
    "logistic_regression": Peer(linear_model.LogisticRegression),
    "linear_svm": Peer(svm.LinearSVC),
    "kernel_svm": Peer(svm.SVC),
    "sgd": Peer(linear_model.SGDClassifier, seed_count=10),
    "passive_aggressive": Peer(
        lambda: linear_model.SGDClassifier(penalty=None, learning_rate="pa1", eta0=1.0),
        seed_count=10,
    ),
    "mlp": Peer(lambda: neural_network.MLPClassifier(max_iter=20), "epochs=20", seed_count=10),
}


@dataclass(frozen=True)
class Result:
    fit: float
    predict: float
    auc: float

    @property
    def total_seconds(self) -> float:
        return self.fit + self.predict


def average_results(results: list[Result]) -> Result:
    return Result(*(mean(getattr(r, name) for r in results) for name in ("fit", "predict", "auc")))


def read_matrix(file: str) -> tuple[Any, Any]:
    with open(file, "rb") as stream:
        columns = int(np.fromfile(stream, "<u8", 1)[0])
        entries, ends, labels = (
            np.fromfile(stream, kind, int(np.fromfile(stream, "<u4", 1)[0]))
            for kind in (np.dtype("<i4,<f4"), np.dtype("<u8"), np.dtype("<f4"))
        )
    parts = (entries["f1"].copy(), entries["f0"].copy(), ends.astype(np.int32))
    return sparse.csr_matrix(parts, shape=(len(labels), columns)), labels.astype(int)


def predict_scores(model: Any, rows: Any) -> Any:
    """Returns log odds if available, since probabilities saturate into ties at 0 and 1."""
    if hasattr(model, "decision_function"):
        return model.decision_function(rows)
    if hasattr(model, "predict_joint_log_proba"):
        return np.diff(model.predict_joint_log_proba(rows))[:, 0]
    return model.predict_proba(rows)[:, 1]


def get_seed_count(peer: Peer, prefix: str) -> int:
    """Uses five times as many seeds on unscaled metrics, which are noisier and fast to fit."""
    return peer.seed_count * (
        5 if peer.seed_count > 1 and Path(prefix).name.startswith("metrics") else 1
    )


def run_peer(name: str, prefix: str) -> Result:
    peer = PEERS[name]
    (train, labels), (test, test_labels) = (
        read_matrix(prefix + ".train"),
        read_matrix(prefix + ".test"),
    )
    is_dense = train.nnz > np.prod(train.shape) / 2
    if peer.max_column_count:
        frequent_columns = np.argsort(-train.getnnz(axis=0), kind="stable")[: peer.max_column_count]
        train, test = (
            train[:, frequent_columns].astype(float),
            test[:, frequent_columns].astype(float),
        )
    if is_dense or peer.needs_dense:
        train, test = train.toarray(), test.toarray()
    results = []
    for seed in range(get_seed_count(peer, prefix)):
        model = peer.make_estimator()
        if "random_state" in model.get_params():
            model.set_params(random_state=seed)
        start = time.process_time()
        model.fit(train, labels)
        fitted = time.process_time()
        scores = predict_scores(model, test)
        predicted = time.process_time()
        results.append(
            Result(fitted - start, predicted - fitted, roc_auc_score(test_labels, scores))
        )
    return average_results(results)


def run_vulnlore(name: str, prefix: str) -> Result:
    peer = PEERS[name]
    lines = measure_command(
        [DRIVER, "fit", prefix, str(get_seed_count(peer, prefix)), f"{name} {peer.settings}"]
    ).output
    return average_results([Result(**json.loads(line)) for line in lines.splitlines()])


class LearnerBenchmark:
    def __init__(self, options: argparse.Namespace, directory: Path) -> None:
        self.options = options
        self.directory = directory

    def export_matrices(self, representation: str, ratio: str, split: str) -> str:
        prefix = str(self.directory / f"{representation}-{ratio.replace(':', '-')}-{split}")
        if not Path(prefix + ".test").exists():
            source = [self.options.corpus, self.options.language]
            measure_command([DRIVER, "export", *source, representation, ratio, split, prefix])
        return prefix

    def compare_learner(self, name: str, representation: str, ratio: str) -> tuple[Result, Result]:
        prefix = self.export_matrices(representation, ratio, self.options.split)
        native, peer = run_vulnlore(name, prefix), run_peer(name, prefix)
        print(
            f"{name:20} {representation:8} {ratio:6} AUC {native.auc:.3f} vs {peer.auc:.3f} "
            f"({native.auc - peer.auc:+.3f})  "
            f"fit {native.fit:7.3f} s {peer.fit / native.fit:5.1f}x  "
            f"predict {native.predict:6.3f} s {peer.predict / native.predict:5.1f}x  "
            f"both {peer.total_seconds / native.total_seconds:5.1f}x",
            flush=True,
        )
        return native, peer

    def measure_agreement(self) -> None:
        for name in self.options.only or PEERS:
            for representation in REPRESENTATIONS:
                self.compare_learner(name, representation, "1:0:1")

    def measure_forest(self) -> None:
        for representation in REPRESENTATIONS:
            self.compare_learner("random_forest", representation, "1:1:5")

    def measure_rq1(self) -> None:
        pairs = [
            self.compare_learner(name, representation, ratio)
            for name in RQ1
            for representation in REPRESENTATIONS
            for ratio in STRATEGIES
        ]
        native, peer = (
            sum(result.total_seconds for result in side) for side in zip(*pairs, strict=True)
        )
        print(f"RQ1, one repeat: {native:.1f} s vs {peer:.1f} s, {peer / native:.1f}x")

    def measure_memory(self) -> None:
        run = measure_command(
            [DRIVER, "score", self.options.corpus, self.options.language, "3000000"]
        )
        scored = json.loads(run.output)["scored"]
        print(f"{scored:,} functions: {run.peak_megabytes:,.0f} MB, {run.cpu_seconds:.0f} s")


def main() -> None:
    parts = ("agreement", "forest", "rq1", "memory")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--language", default="java")
    parser.add_argument("--split", default="random", choices=("random", "project", "time"))
    parser.add_argument("--part", action="append", choices=parts)
    parser.add_argument("--only", action="append", choices=PEERS)
    parser.add_argument("--matrices", type=Path, help="keep the matrices in this directory")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    with tempfile.TemporaryDirectory() as directory, threadpool_limits(1):
        bench = LearnerBenchmark(options, options.matrices or Path(directory))
        bench.directory.mkdir(parents=True, exist_ok=True)
        for part in options.part or parts:
            getattr(bench, f"measure_{part}")()


if __name__ == "__main__":
    main()
