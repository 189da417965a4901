"""Exports a corpus to an Arrow table or a SciPy matrix."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from vulnlore import _core
from vulnlore._buffers import make_arrow_table, make_sparse_matrix
from vulnlore._call import run_command
from vulnlore._errors import UsageError, import_optional

if TYPE_CHECKING:
    import numpy
    import numpy.typing
    import pyarrow
    import scipy.sparse


@dataclass(frozen=True)
class Matrix:
    X: "scipy.sparse.csr_array"
    """One float32 row per function."""
    y: "numpy.typing.NDArray[numpy.bool_]"
    """True for each positive row."""
    columns: list[str]
    rows: "pyarrow.Table"
    """Each function's repository, location, role and provenance."""


def export_table(command: list[str], arguments: Mapping[str, object]) -> "pyarrow.Table":
    import_optional("pyarrow", "a table")
    export = _core.Export(as_matrix=False)
    run_command(command, arguments, export=export)
    return make_arrow_table(export.take_columns())


def export_matrix(
    command: list[str], arguments: Mapping[str, object], representation: str
) -> Matrix:
    if representation not in ("ngrams", "metrics"):
        raise UsageError(f"representation: expected 'ngrams' or 'metrics', got {representation!r}")
    import_optional("scipy.sparse", "a matrix")
    compute = import_optional("pyarrow.compute", "a matrix's rows")
    export = _core.Export(as_matrix=True)
    run_command(command, {**arguments, representation: True}, export=export)
    rows = make_arrow_table(export.take_columns())
    csr, columns = export.take_matrix()
    # Column types are inferred from the values, so an empty table needs the cast.
    is_positive = compute.equal(rows["role"].cast("large_string"), "positive")
    return Matrix(make_sparse_matrix(csr), is_positive.to_numpy(), columns, rows)
