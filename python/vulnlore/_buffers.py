"""Wraps the extension module's buffers in Arrow and SciPy objects, without copying."""

from typing import TYPE_CHECKING

from vulnlore._errors import import_optional

if TYPE_CHECKING:
    import pyarrow
    import scipy.sparse

type Csr = tuple[memoryview, memoryview, memoryview, int]
type Column = tuple[str, str, memoryview, memoryview, memoryview]


def make_sparse_matrix(csr: Csr) -> "scipy.sparse.csr_array":
    sparse = import_optional("scipy.sparse", "a matrix")
    *arrays, column_count = csr
    values, indices, row_offsets = map(import_optional("numpy", "a matrix").asarray, arrays)
    shape = (len(row_offsets) - 1, column_count)
    return sparse.csr_array((values, indices, row_offsets), shape=shape, copy=False)


def make_arrow_table(columns: list[Column]) -> "pyarrow.Table":
    arrow = import_optional("pyarrow", "a table")
    arrays = {}
    for name, type_name, validity, slots, text in columns:
        buffers = (validity, slots, text) if type_name == "large_string" else (validity, slots[1:])
        arrays[name] = arrow.Array.from_buffers(
            arrow.type_for_alias(type_name), len(slots) - 1, list(map(arrow.py_buffer, buffers))
        )
    return arrow.table(arrays)
