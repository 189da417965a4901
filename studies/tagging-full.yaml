# The whole design of Yang et al., with their encoders, hyperparameters and grid. Needs a GPU.
kind: tagging
title: Few-sample tagging of vulnerability reports, as published
note: >-
  Scores are per word on the VIEM test sets, and over the 12 categories they are unweighted means.
  Each of the ten seeds draws its own sample.
data: ner_data

defaults:
  encoder:
    - google-bert/bert-large-cased
    - FacebookAI/roberta-large
    - google/electra-base-discriminator
  recipe: paper
  search: grid
  sample: 10%
  seed: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]

experiments:
  - {name: data, title: "Tables 1, 2 and 6: the data", task: statistics, encoder: none, seed: 1}
  - {name: table3, title: "Table 3: fine-tuning on memc", test: source}
  - {name: table4, title: "Table 4: the other 12 categories", transfer: [0, 64], shots: 5}
  - name: table5
    title: "Table 5: each category alone, and all together"
    encoder: [FacebookAI/roberta-large, google/electra-base-discriminator]
    transfer: 64
    categories: [alone, together]
  - name: figure2
    title: "Figure 2: words before and after fine-tuning"
    task: projection
    encoder: google/electra-base-discriminator
    seed: 1
  - name: figure3
    title: "Figure 3: the size of the memc sample"
    test: source
    sample: [1%, 2%, 3%, 4%, 5%, 6%, 7%, 8%, 9%, 10%]
    keep: no
    plot: sample
  - name: figure4
    title: "Figure 4: sentences from each category"
    transfer: [32, 64, 128, 256]
    plot: transfer
  - {name: figure5, title: "Figure 5: the support set", task: support}
  - {name: search, title: Grid against Bayesian search, test: source, search: [grid, bayesian]}
