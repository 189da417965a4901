# Al Debeyan et al.'s study at a size for a laptop. The main experiments come first.
kind: negatives
title: Hard and easy negatives
note: >-
  A ratio is of positives to hard negatives to easy ones. Splits are 85:15: at random, as in the
  paper, and by project. Where a measure is undefined, comparisons count it as 0.
data: corpus.db

defaults:
  language: java
  representation: [ngrams, metrics]
  split: [random, project]

experiments:
  - name: data
    title: "Table 1: functions without duplicates and conflicts"
    note: "The paper's n-grams: 6,515 / 6,467 / 3,236,762. Its metrics: 2,836 / 2,827 / 4,771,803."
    task: count
    split: random

  - name: rq1
    title: "RQ1: four strategies, at scikit-learn's defaults"
    note: "The paper's forest on n-grams has an MCC of .46, .57, .66 and .80."
    ratio: &strategies ["1:1:0", "1:1:1", "1:1:5", "1:0:5"]
    learner: [random_forest, gaussian_nb, gradient_boosting, knn, logistic_regression]
    seed: &repeats [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]

  - name: rq2-rq4
    title: "RQ2 to RQ4: the search's choice, and how it does on the other kind of negative"
    note: "The paper's MCC on the other kind: .03 and -.05 trained on hard, .07 and -.06 on easy."
    learner: auto
    trials: 20
    ratio: *strategies

  - name: rq1-svm
    title: "RQ1: the kernel SVM, at scikit-learn's defaults"
    ratio: *strategies
    learner: kernel_svm
    seed: *repeats

  - name: rq1-mlr3
    title: "RQ1: four strategies, at mlr3's defaults"
    ratio: *strategies
    learner:
      - random_forest trees=500
      - gaussian_nb smoothing=0
      - gradient_boosting depth=1 min_leaf=10 row_share=0.5
      - knn neighbours=7 voting=2 standardise=1
      - logistic_regression cost=1e9
      - kernel_svm standardise=1
    seed: *repeats

  - name: rq5
    title: "RQ5: more easy negatives, tested on whole projects"
    learner: auto
    trials: 20
    test: projects
    ratio: ["1:1:0", "1:1:1", "1:1:5", "1:1:10", "1:1:15", "1:1:20",
            "1:0:1", "1:0:5", "1:0:10", "1:0:15", "1:0:20"]

  - name: rq5-oversampling
    title: "RQ5: over-sampling"
    learner: auto
    trials: 20
    test: projects
    ratio: ["1:1:15", "1:0:15"]
    oversampling: [none, random, smote]

  - name: linevul
    title: "RQ3 and RQ4: LineVul"
    note: "The paper's MCC on the other kind: .02 trained on hard, .22 on easy."
    language: c
    representation: text
    learner: linevul
    encoder: sentence-transformers/all-MiniLM-L6-v2
    functions: 1000
    epochs: 3
    ratio: ["1:1:0", "1:0:5"]

  - name: linevul-rq5
    title: "RQ5: LineVul"
    language: c
    representation: text
    learner: linevul
    encoder: sentence-transformers/all-MiniLM-L6-v2
    functions: 1000
    epochs: 3
    split: project
    test: projects
    ratio: ["1:1:1", "1:1:15"]
