"""Generates the training rows of the bundled tagger.

Most records come from a few assigners that each use one template. This script subsamples their
boilerplate, augments small assigners by name substitution, and adds synthetic reports.
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from reader_templates import Name, generate_report

Row = dict[str, Any]

SMALL_ASSIGNER_MAX_RECORDS = 150
SENTENCE_BREAK = re.compile(r"(?<=[a-z0-9)`]\.)(?=\s+[A-Z])")


def compile_name_pattern(name: str) -> re.Pattern[str]:
    words = [re.escape(word) for word in re.findall(r"[^\W_]+", name)] or ["(?!)"]
    return re.compile(r"(?<!\w)" + r"[\W_]{0,3}".join(words) + r"(?!\w)", re.IGNORECASE)


def subsample_sentences(row: Row, prefix_counts: Counter[str], rng: random.Random) -> Row:
    """Keeps the first sentence and those with a bound; samples others, less often if repeated."""
    names = [compile_name_pattern(entry["product"]) for entry in row["affected"]]
    bounds = [b for entry in row["affected"] for r in entry["ranges"] for b in r.values()]
    kept: list[str] = []
    for sentence in SENTENCE_BREAK.split(row["description"]):
        mentions_product = any(name.search(sentence) for name in names)
        prefix = " ".join(re.findall(r"[a-z]+", sentence.lower())[:4])
        prefix_counts[prefix] += 1
        probability = 1 if re.search(r"\d\.\d", sentence) else 0.6 if mentions_product else 0.25
        needed = not kept or any(bound.lower().lstrip("v") in sentence.lower() for bound in bounds)
        is_first_mention = mentions_product and not any(
            name.search("".join(kept)) for name in names
        )
        if (
            needed
            or is_first_mention
            or rng.random() < probability * min(1, 15 / prefix_counts[prefix])
        ):
            kept.append(sentence)
    return {**row, "description": "".join(kept)}


def find_name(row: Row) -> Name | None:
    """Returns the names as the description writes them, if `row` has exactly one product."""
    if len(row["affected"]) != 1:
        return None
    entry = row["affected"][0]
    vendor = compile_name_pattern(entry["vendor"] or "").search(row["description"])
    product = compile_name_pattern(entry["product"]).search(row["description"])
    if not product or len(product[0]) > 50 or product[0].count("(") != product[0].count(")"):
        return None
    is_separate = vendor and vendor[0].lower() not in product[0].lower()
    return Name(vendor[0] if vendor and is_separate else "", product[0])


def replace_name(row: Row, old: Name, new: Name) -> Row:
    description = compile_name_pattern(old.product).sub("\0", row["description"])
    description = compile_name_pattern(old.vendor).sub(lambda _: new.vendor, description)
    entry = {**row["affected"][0], "vendor": new.vendor, "product": new.product}
    return {**row, "description": description.replace("\0", new.product), "affected": [entry]}


def generate_examples(
    rows: list[Row], max_per_assigner: int, synthetic_count: int, rng: random.Random
) -> Iterator[Row]:
    record_counts = Counter(row["assigner"] for row in rows)
    names = sorted({name for name in map(find_name, rows) if name})
    with_vendor = [name for name in names if name.vendor]
    prefix_counts: Counter[str] = Counter()
    taken_counts: Counter[str] = Counter()
    for row in rng.sample(rows, len(rows)):
        taken_counts[row["assigner"]] += 1
        if taken_counts[row["assigner"]] > max_per_assigner:
            continue
        shortened = subsample_sentences(row, prefix_counts, rng)
        yield shortened
        name = find_name(shortened)
        record_count = record_counts[row["assigner"]]
        if name and record_count < SMALL_ASSIGNER_MAX_RECORDS:
            for _ in range(2 if record_count < 20 else 1):
                yield replace_name(
                    shortened, name, rng.choice(with_vendor if name.vendor else names)
                )
    # Oversample the product names of small assigners, which are the most diverse.
    rare = {
        find_name(row)
        for row in rows
        if record_counts[row["assigner"]] < SMALL_ASSIGNER_MAX_RECORDS
    }
    pool = names + 5 * sorted(name for name in rare if name)
    for _ in range(synthetic_count):
        description, affected = generate_report(pool, rng)
        yield {"description": description, "affected": affected}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", help="rows with assigner, description and affected")
    parser.add_argument("--per-assigner", type=int, default=1000)
    parser.add_argument("--made-up", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    rows: list[Row] = []
    for file in options.files:
        with open(file, encoding="utf-8") as lines:
            rows += map(json.loads, lines)
    rng = random.Random(options.seed)
    for example in generate_examples(rows, options.per_assigner, options.made_up, rng):
        print(json.dumps({key: example[key] for key in ("description", "affected")}))


if __name__ == "__main__":
    main()
