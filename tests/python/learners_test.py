import csv
import subprocess
import sys

import numpy
import pytest
import vulnlore
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC


class StubEstimator:
    def __init__(self, scores):
        self.scores = scores

    def fit(self, X, y):
        pass

    def predict(self, X):
        return self.scores(X.shape[0])


def read_results(directory):
    with (directory / "rq1.csv").open() as file:
        return list(csv.DictReader(file))


def test_scikit_learn_estimator_matches_the_built_in_equivalent(design, tmp_path):
    learners = {"external": MultinomialNB()}
    vulnlore.study(design(["multinomial_nb", "external"]), output=tmp_path, learners=learners)
    built_in, external = read_results(tmp_path)
    assert (built_in["learner"], external["learner"]) == ("multinomial_nb", "external")
    assert float(external["auc"]) > 0.5
    assert (external["auc"], external["mcc"]) == (built_in["auc"], built_in["mcc"])


def test_supports_each_scoring_method_without_fitting_the_original(design, tmp_path):
    learners = {"margins": LinearSVC(dual=False), "labels": StubEstimator(numpy.ones)}
    vulnlore.study(design(list(learners)), output=tmp_path, learners=learners)
    by_name = {row["learner"]: row for row in read_results(tmp_path)}
    assert float(by_name["margins"]["auc"]) > 0.9
    assert [float(by_name["labels"][name]) for name in ("auc", "recall")] == [0.5, 1]
    assert not hasattr(learners["margins"], "coef_")


def test_unseeded_estimator_gets_the_cells_seed(design, tmp_path):
    for directory in "ab":
        learners = {"own": RandomForestClassifier(1, max_depth=1)}
        vulnlore.study(design("own", range(6)), output=tmp_path / directory, learners=learners)
    assert read_results(tmp_path / "a") == read_results(tmp_path / "b")


def test_reuses_cells_only_for_an_unchanged_estimator(design, tmp_path):
    def run_study(setting, factor):
        script = f"""
import numpy, vulnlore
class Own:
    def __init__(self, setting): self.setting = setting
    def fit(self, X, y): print("fitted")
    def predict(self, X): return numpy.ones(X.shape[0]) * {factor}
vulnlore.study({str(design("own"))!r}, output={str(tmp_path)!r}, learners=dict(own=Own({setting})))
"""
        return subprocess.check_output([sys.executable, "-Bc", script], text=True).strip()

    assert [run_study(1, 1), run_study(1, 1), run_study(2, 1), run_study(1, 2)] == [
        "fitted",
        "",
        "fitted",
        "fitted",
    ]


@pytest.mark.parametrize(
    ("scores", "message"),
    [
        (lambda count: count / 0, "ZeroDivisionError"),
        (lambda count: numpy.ones(count + 1), "scores for"),
        (lambda count: numpy.full(count, numpy.nan), "not a number"),
    ],
)
def test_estimator_failure_fails_only_its_cell(design, tmp_path, scores, message):
    with pytest.warns(vulnlore.InputWarning, match=message):
        learners = {"own": StubEstimator(scores)}
        result = vulnlore.study(design(["own", "lda"]), output=tmp_path, learners=learners)
    assert result.status == 3
    assert [row["learner"] for row in read_results(tmp_path)] == ["lda"]


@pytest.mark.parametrize(
    ("learners", "message"),
    [({"own": LinearSVC}, "not an object with fit"), ({"lda": LinearSVC()}, "another name")],
)
def test_rejects_invalid_learner(design, tmp_path, learners, message):
    with pytest.raises(vulnlore.Error, match=message):
        vulnlore.study(design("lda"), output=tmp_path, learners=learners)
