import gc

import numpy
import pyarrow
import pytest
import vulnlore


@pytest.mark.parametrize("flag", ["metrics", "snapshots", "keep_duplicates"])
def test_table_equals_the_exported_rows(mined, command_line, flag):
    flags = {"metrics": flag != "snapshots", flag: True}
    arguments = ["--" + name.replace("_", "-") for name, is_set in flags.items() if is_set]
    exported = command_line("corpus", "export", mined.corpus, *arguments)
    table = vulnlore.corpus_table(mined.corpus, **flags)
    table.validate(full=True)
    assert exported
    assert table.to_pylist() == exported


def test_ngram_matrix_equals_the_exported_counts(mined, command_line):
    data = vulnlore.corpus_matrix(mined.corpus)
    exported = command_line("corpus", "export", mined.corpus, "--ngrams")
    assert data.y.tolist() == [row["role"] == "positive" for row in exported]
    assert data.rows["name"].to_pylist() == [row["name"] for row in exported]
    assert data.X.toarray().tolist() == [
        [row["ngrams"].get(column, 0) for column in data.columns] for row in exported
    ]


def test_metric_matrix_equals_the_exported_metrics(mined, command_line):
    data = vulnlore.corpus_matrix(mined.corpus, representation="metrics", role="hard")
    exported = command_line("corpus", "export", mined.corpus, "--metrics", "--role", "hard")
    expected = [[row[column] for column in data.columns] for row in exported]
    assert data.X.shape[1] == 27
    numpy.testing.assert_allclose(data.X.toarray(), expected)


def test_buffers_are_not_copied_and_outlive_the_call(mined):
    before = pyarrow.total_allocated_bytes()
    sources = vulnlore.corpus_table(mined.corpus)["source"]
    assert pyarrow.total_allocated_bytes() == before

    matrix = vulnlore.corpus_matrix(mined.corpus).X
    for array in (matrix.data, matrix.indices, matrix.indptr):
        while isinstance(array, numpy.ndarray):
            array = array.base
        assert isinstance(array, memoryview)
    gc.collect()
    assert sources[0].as_py().startswith("void copy_")
    assert matrix.data.min() == 1


def test_empty_selection_returns_no_rows(mined):
    assert vulnlore.corpus_table(mined.corpus, split="none").num_rows == 0
    data = vulnlore.corpus_matrix(mined.corpus, split="none")
    assert (data.X.shape[0], len(data.y)) == (0, 0)


def test_rejects_unknown_representation(mined):
    with pytest.raises(vulnlore.UsageError, match="'ngrams' or 'metrics'"):
        vulnlore.corpus_matrix(mined.corpus, representation="tokens")
