"""Compares tokens, hidden states and tags with those of `transformers`."""

import json
import subprocess
import sys
import unicodedata
from itertools import accumulate
from pathlib import Path
from typing import Any

import torch
import transformers
from measure import VULNLORE, build_program, measure_command

Sentence = list[tuple[str, str]]


def read_conll(file: Path) -> list[Sentence]:
    blocks = (block.strip().split("\n") for block in file.read_text().strip().split("\n\n"))
    return [[(line.split()[0], line.split()[-1]) for line in block] for block in blocks]


def read_texts(file: Path) -> list[str]:
    if file.suffix == ".jsonl":
        return [json.loads(line)["description"] for line in file.open()]
    return [" ".join(word for word, _ in sentence) for sentence in read_conll(file)]


def run_probe(mode: str, tagger: Path, texts: list[str]) -> list[Any]:
    lines = "".join(json.dumps(text) + "\n" for text in texts)
    command: list[str | Path] = [build_program("encoder_probe"), mode, tagger]
    process = subprocess.run(command, input=lines, capture_output=True, text=True, check=True)
    return [json.loads(line) for line in process.stdout.splitlines()]


def find_token_mismatches(tagger: Path, texts: list[str]) -> list[str]:
    tokenizer = transformers.AutoTokenizer.from_pretrained(tagger, add_prefix_space=False)
    expected = tokenizer(
        texts, add_special_tokens=False, return_offsets_mapping=True, verbose=False
    )
    mismatches = []
    for index, (text, actual) in enumerate(
        zip(texts, run_probe("tokens", tagger, texts), strict=True)
    ):
        byte_offsets = [0, *accumulate(len(character.encode()) for character in text)]
        pairs = zip(expected["input_ids"][index], expected["offset_mapping"][index], strict=True)
        if actual != [
            [token, byte_offsets[begin], byte_offsets[end]] for token, (begin, end) in pairs
        ]:
            mismatches.append(text)
    return mismatches


def check_parity(tagger: Path, file: Path, sentence_count: int, more_files: list[Path]) -> None:
    texts = [text for source in [file, *more_files] for text in read_texts(source)]
    every_character = [
        f"a{character}b {character}1  <mask>{character}"
        for character in map(chr, range(sys.maxunicode + 1))
        if unicodedata.category(character) not in ("Cn", "Cs", "Co")
    ]
    for name, samples in (("texts", texts), ("characters", every_character)):
        mismatches = find_token_mismatches(tagger, samples)
        print(f"tokens differ on {len(mismatches)} of {len(samples)} {name}", ascii(mismatches[:3]))

    tokenizer = transformers.AutoTokenizer.from_pretrained(tagger)
    model = transformers.AutoModelForTokenClassification.from_pretrained(tagger).eval()
    torch.set_grad_enabled(False)
    tagged = (
        measure_command(
            [
                VULNLORE,
                "tagger",
                "tag",
                file,
                "--model",
                tagger,
                "--format",
                "conll",
                "--precision",
                "fp32",
            ]
        )
        .output.strip()
        .split("\n\n")
    )
    word_count = equal_count = 0
    for block in tagged[:sentence_count]:
        actual = [line.split() for line in block.split("\n")]
        inputs = tokenizer(
            [word for word, _ in actual], is_split_into_words=True, return_tensors="pt"
        )
        best = model(**inputs).logits[0].argmax(1).tolist()
        for index, (_, tag) in enumerate(actual):
            word_count += 1
            equal_count += tag == model.config.id2label[best[inputs.word_ids().index(index)]]
    print(f"fp32 tags are equal on {equal_count} of {word_count} words")

    max_difference = 0.0
    tokenizer = transformers.AutoTokenizer.from_pretrained(tagger, add_prefix_space=False)
    for text, states in zip(
        texts[:sentence_count], run_probe("states", tagger, texts[:sentence_count]), strict=True
    ):
        expected = model.base_model(**tokenizer(text, return_tensors="pt")).last_hidden_state[
            0, 1:-1
        ]
        max_difference = max(
            max_difference, (expected.flatten() - torch.tensor(states)).abs().max().item()
        )
    print(f"fp32 states differ by at most {max_difference:.1e}")
