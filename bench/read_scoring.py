"""Scores extractions against records, for bench/read.py."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

Row = dict[str, Any]
Bounds = frozenset[tuple[str, str]]

ROLES = ("introduced", "fixed", "last_affected", "exact")
GENERIC_SUFFIXES = (
    "wordpress (plugin|theme)|plugin|theme|firmware|software|product|installers?|app(lication)?"
)


def load_rows(file: Path) -> list[Row]:
    return parse_rows(file.read_text(encoding="utf-8"))


def parse_rows(text: str) -> list[Row]:
    return [json.loads(line) for line in text.split("\n") if line]


def save_rows(rows: Iterable[Row], file: Path) -> Path:
    file.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return file


def split_name(name: str | None) -> list[str]:
    words: list[str] = re.findall(r"[^\W_]+", re.sub(r"\((r|tm)\)", " ", (name or "").lower()))
    return words[1:] if words[:1] == ["the"] else words


def make_name_variants(entry: Row) -> set[str]:
    """Returns the name with and without its vendor, less a generic suffix such as "plugin"."""
    vendor = split_name(entry.get("vendor"))
    full_name = re.sub(
        f"( ({GENERIC_SUFFIXES}))+$", "", " ".join(split_name(entry["product"]))
    ).split()
    unprefixed = full_name
    for prefix in (vendor, vendor[:1]):
        if unprefixed[: len(prefix)] == prefix and len(unprefixed) > len(prefix):
            unprefixed = unprefixed[len(prefix) :]
    return {
        "".join(words)
        for words in (full_name, unprefixed, vendor + unprefixed, vendor[:1] + unprefixed)
    }


def normalize_version(version: str, role: str) -> str:
    text = re.sub(r"^(version|ver|v)\.?(?=\d)", "", re.sub(r"\s", "", version.lower()))
    return re.sub(r"(\.[0x*])+$" if role == "introduced" else r"(\.0)+$", "", text)


def normalize_bounds(version_range: Row) -> Bounds:
    bounds = {
        role: normalize_version(version_range[role], role)
        for role in ROLES
        if version_range.get(role)
    }
    if bounds.get("introduced") in ("0", "*"):
        del bounds["introduced"]
    if bounds.get("introduced", "start") == bounds.get("last_affected", "end"):
        bounds = {"exact": bounds["introduced"]}
    return frozenset(bounds.items())


def collect_ranges(entries: Iterable[Row]) -> set[Bounds]:
    return {
        normalize_bounds(version_range) for entry in entries for version_range in entry["ranges"]
    } - {frozenset()}


def score_pairs(record: Row, extraction: Row) -> list[tuple[float, bool]]:
    """Returns (joint confidence, is in `record`) for each extracted product and range."""
    scored = []
    for entry in extraction["affected"]:
        recorded = collect_ranges(
            e for e in record["affected"] if make_name_variants(e) & make_name_variants(entry)
        )
        for version_range in entry["ranges"]:
            if normalize_bounds(version_range):
                is_correct = normalize_bounds(version_range) in recorded
                scored.append((version_range["confidence"], is_correct))
    return scored


def count_pairs(records: Iterable[Row]) -> int:
    return sum(len(collect_ranges([entry])) for record in records for entry in record["affected"])


def compute_pair_f1(records: list[Row], extractions: list[Row]) -> float:
    scored = [
        is_correct
        for pair in zip(records, extractions, strict=True)
        for _, is_correct in score_pairs(*pair)
    ]
    return 2 * sum(scored) / (len(scored) + count_pairs(records))


def compute_range_f1(records: list[Row], extractions: list[Row]) -> float:
    sets = [
        (collect_ranges(record["affected"]), collect_ranges(extraction["affected"]))
        for record, extraction in zip(records, extractions, strict=True)
    ]
    return 2 * sum(len(a & b) for a, b in sets) / sum(len(a) + len(b) for a, b in sets)
