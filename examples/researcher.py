"""Evaluates a custom model by cross-validation, then in a study against a built-in learner.

usage: researcher.py FIXES CLONES OUTPUT_DIRECTORY [DASK_SCHEDULER]
"""

import sys
from pathlib import Path

import vulnlore
from distributed import Client
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler

DESIGN = """
kind: negatives
data: corpus.db
experiments:
  - {name: rq1, learner: [mine, random_forest], ratio: ["1:1:0", "1:0:5"], seed: [1, 2, 3]}
"""

fixes, clones, output_directory = map(Path, sys.argv[1:4])
client = Client(sys.argv[4]) if sys.argv[4:] else None
model = make_pipeline(MaxAbsScaler(), LogisticRegression(class_weight="balanced"))

output_directory.mkdir(parents=True, exist_ok=True)
vulnlore.mine(fixes, repos=clones, output=output_directory / "corpus.db", client=client)

data = vulnlore.corpus_matrix(output_directory / "corpus.db")
rows = data.rows.to_pylist()
projects = [row["repository"] for row in rows]
probabilities = cross_val_predict(
    model, data.X, data.y, groups=projects, cv=GroupKFold(3), method="predict_proba"
)
for row, label, probability in zip(rows, data.y, probabilities[:, 1], strict=True):
    row.update(label=label, score=probability, lines=row["end_line"] - row["start_line"] + 1)
for result in vulnlore.evaluate(rows):
    print("{ranker} against {against} negatives: AUC {auc:.2f}".format_map(result))

(output_directory / "design.yaml").write_text(DESIGN)
study = vulnlore.study(
    output_directory / "design.yaml",
    output=output_directory,
    learners={"mine": model},
    client=client,
)
print(study.messages[-1])
