"""Mutations that corrupt a record. Each modifies `row` in place and returns whether it applied."""

import random
import re

from read_scoring import ROLES, Row, collect_ranges, normalize_bounds, normalize_version


def list_ranges(row: Row) -> list[Row]:
    return [version_range for entry in row["affected"] for version_range in entry["ranges"]]


def swap_fixed_and_last_affected(row: Row, rng: random.Random) -> bool:
    ranges = [
        version_range
        for version_range in list_ranges(row)
        if "fixed" in version_range or "last_affected" in version_range
    ]
    if ranges:
        version_range = rng.choice(ranges)
        old, new = (
            ("fixed", "last_affected") if "fixed" in version_range else ("last_affected", "fixed")
        )
        version_range[new] = version_range.pop(old)
    return bool(ranges)


def use_another_version(row: Row, rng: random.Random) -> bool:
    version_range = rng.choice(list_ranges(row))
    role = rng.choice([role for role in ROLES if role in version_range])
    mentioned = re.findall(r"(?<![\w.])[vV]?(\d+(?:\.\d+)+)(?!\w)", row["description"])
    others = sorted(
        {
            text
            for text in mentioned
            if normalize_version(text, role) not in normalize_version(version_range[role], role)
        }
    )
    if others:
        version_range[role] = rng.choice(others)
    return bool(others)


def move_range(row: Row, rng: random.Random) -> bool:
    moves = [
        (source, target, version_range)
        for source in row["affected"]
        for target in row["affected"]
        for version_range in source["ranges"]
        if source["product"] != target["product"]
        and normalize_bounds(version_range) not in collect_ranges([target])
    ]
    if moves:
        source, target, version_range = rng.choice(moves)
        source["ranges"].remove(version_range)
        target["ranges"].append(version_range)
    return bool(moves)


def drop_range(row: Row, rng: random.Random) -> bool:
    """Needs two ranges, since an empty record is trivial to flag. Removes an emptied product."""
    if len(list_ranges(row)) < 2:
        return False
    ranges = rng.choice([entry["ranges"] for entry in row["affected"] if entry["ranges"]])
    ranges.remove(rng.choice(ranges))
    row["affected"] = [entry for entry in row["affected"] if entry["ranges"]]
    return True


ALTERATIONS = (swap_fixed_and_last_affected, use_another_version, move_range, drop_range)
