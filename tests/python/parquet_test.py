"""Reads the Parquet output back with PyArrow."""

import subprocess

import pyarrow as pa
import pyarrow.parquet as pq


def export_parquet(corpus, path, *flags):
    command = ["vulnlore", "corpus", "export", corpus, *flags, "--format", "parquet", "-o", path]
    subprocess.run(command, check=True)
    return pq.read_table(path)


def round_float(value):
    """JSON Lines has six significant digits."""
    return float(f"{value:.6g}") if isinstance(value, float) else value


def test_rows_equal_json_lines(mined, command_line, tmp_path):
    expected = command_line("corpus", "export", mined.corpus, "--metrics")
    rows = export_parquet(mined.corpus, tmp_path / "rows.parquet", "--metrics").to_pylist()
    assert expected
    assert [{name: round_float(value) for name, value in row.items()} for row in rows] == expected


def test_columns_have_native_types(mined, tmp_path):
    schema = export_parquet(mined.corpus, tmp_path / "rows.parquet").schema
    assert schema.field("source").type == pa.string()
    assert schema.field("start_line").type == pa.int64()
