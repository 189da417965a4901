"""Converts Python arguments to the values of the command registry, which validates them."""

import json
import os
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from vulnlore._errors import UsageError

type StrPath = str | os.PathLike[str]
type Paths = StrPath | Iterable[StrPath]
type Texts = str | Iterable[str]
type Rows = Iterable[Mapping[str, Any]]
type Value = bool | int | float | bytes


def convert_flag(value: object) -> bool | None:
    """Keeps None, which selects the flag's default."""
    return None if value is None else bool(value)


def convert_value(value: object) -> Value:
    if isinstance(value, bool | int | float):
        return value
    return os.fsencode(value if isinstance(value, str | bytes | os.PathLike) else str(value))


def list_items(value: Any) -> list[Any]:
    if value is None:
        return []
    if hasattr(value, "to_pylist"):  # Arrow
        return list(value.to_pylist())
    if hasattr(value, "columns") and hasattr(value, "to_json"):  # pandas
        return list(json.loads(value.to_json(orient="records", double_precision=15)))
    is_scalar = isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable)
    return [value] if is_scalar else list(value)


def encode_non_json_value(value: Any) -> Any:
    """Converts paths and NumPy values to types that the JSON encoder supports."""
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if not hasattr(value, "tolist"):
        raise UsageError(f"a row contains a value of unsupported type: {value!r}")
    return value.tolist()


def write_temporary_rows(rows: Rows, cleanup: ExitStack) -> Path:
    file = Path(cleanup.enter_context(tempfile.TemporaryDirectory())) / "rows.jsonl"
    encoder = json.JSONEncoder(default=encode_non_json_value)
    with file.open("w") as stream:
        stream.writelines(encoder.encode(dict(row)) + "\n" for row in rows)
    return file


def convert_argument(keyword: str, argument: object, cleanup: ExitStack) -> list[Value]:
    """Rows that replace an input file go to a temporary file, which `cleanup` deletes."""
    items = list_items(argument)
    row_count = sum(isinstance(item, Mapping) for item in items)
    if 0 < row_count < len(items):
        raise UsageError(f"{keyword}: rows and paths cannot be mixed")
    if row_count > 0:
        items = [write_temporary_rows(items, cleanup)]
    return [convert_value(item) for item in items]
