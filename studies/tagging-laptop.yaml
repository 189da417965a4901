# Yang et al.'s study at a size for a laptop: the headline rows on a base encoder, and the rest on
# MiniLM. The main experiments come first.
kind: tagging
title: Few-sample tagging of vulnerability reports
note: >-
  Scores are per word on the VIEM test sets, and over the 12 categories they are unweighted means.
  Each seed draws its own sample. FT is fine-tuning on memc and TL is transfer. SS is StructShot as
  published, and SS2 lets the second-nearest support sentence decide.
data: ner_data

defaults:
  encoder: sentence-transformers/all-MiniLM-L6-v2
  sample: 10%
  seed: 1

experiments:
  - name: data
    title: "Tables 1, 2 and 6: the data"
    task: statistics

  - name: table3
    title: "Table 3: fine-tuning on 576 sentences of memc"
    note: "The paper's F1, SN / SV: BERT large .9694 / .9833, RoBERTa large .9686 / .9843, ELECTRA .9715 / .9860."
    encoder: [FacebookAI/roberta-base, sentence-transformers/all-MiniLM-L6-v2]
    test: source
    seed: [1, 2, 3]

  - name: table4
    title: "Table 4: the other 12 categories, with and without 64 sentences of each"
    note: "The paper's ELECTRA: FT .8416 / .9037, FT+SS .7274 / .7420, FT+TL .9214 / .9369, FT+TL+SS .8315 / .9233."
    encoder: FacebookAI/roberta-base
    transfer: [64, 0]
    shots: 5
    seed: [1, 2, 3]

  - name: half-memc
    title: "Half the labels: 288 sentences of memc"
    encoder: FacebookAI/roberta-base
    sample: 5%
    test: source
    seed: [1, 2, 3]

  - name: half-others
    title: "Half the labels: those 288, and 32 of each other category"
    encoder: FacebookAI/roberta-base
    sample: 5%
    transfer: 32
    seed: [1, 2, 3]

  - name: table5
    title: "Table 5: each category alone, and all together"
    note: "The paper's ELECTRA: alone .8940 / .9169, together .9214 / .9369."
    transfer: 64
    categories: [together, alone]

  - name: figure2
    title: "Figure 2: words before and after fine-tuning"
    encoder: FacebookAI/roberta-base
    task: projection

  - name: figure3
    title: "Figure 3: the size of the memc sample"
    test: source
    sample: [1%, 2%, 3%, 5%, 7%, 10%]
    plot: sample

  - name: figure4
    title: "Figure 4: sentences from each category"
    transfer: [32, 64, 128, 256]
    categories: together
    plot: transfer

  - name: figure5
    title: "Figure 5: the support set, on csrf"
    note: A bad sentence is one more, with all its words tagged O, added to ten that are right.
    encoder: FacebookAI/roberta-base
    task: support
    seed: [1, 2, 3]

  - name: self-training
    title: Self-training on 500 more sentences of memc, without their labels
    test: source
    sample: 2%
    unlabelled: [0, 500]
    seed: [1, 2, 3]

  - name: search
    title: The paper's recipe and ours, with the grid and with Bayesian search
    test: source
    sample: 2%
    recipe: [ours, paper]
    search: [grid, bayesian]

  - name: bert-table3
    title: Table 3 on BERT
    encoder: google-bert/bert-base-cased
    test: source
    seed: [1, 2, 3]

  - name: bert-table4
    title: Table 4 on BERT
    encoder: google-bert/bert-base-cased
    transfer: [64, 0]
    shots: 5
    seed: [1, 2, 3]
