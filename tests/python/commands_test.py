import json
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy
import pyarrow
import pytest
import vulnlore
from projects import FIX_COUNT, OTHER_FUNCTION_COUNT

PREDICTIONS = [{"label": label, "score": score} for label, score in enumerate([0.2, 0.9])] + [
    {"label": 1, "score": 0.3},
    {"label": 0, "score": 0.4},
]


def test_scan_returns_the_command_lines_rows(mined, command_line):
    project = mined.clones / "made/p1"
    ranked = vulnlore.scan(project, top=7, rev="HEAD~2", default_excludes=False)
    assert len(ranked) == 7
    assert ranked == command_line("scan", project, "--top", "7", "--rev", "HEAD~2")


def test_functions_returns_the_command_lines_rows(mined, command_line):
    project = mined.clones / "made/p1"
    listed = vulnlore.functions(project, metrics=True, include=["*.c", "*.h"])
    assert len(listed) == FIX_COUNT + OTHER_FUNCTION_COUNT
    assert listed == command_line("functions", project, "--metrics")


def test_false_disables_a_flag_that_defaults_to_true(tmp_path):
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/a.c").write_text("int f(void) { return 1; }\n")
    (tmp_path / "b.c").write_text("int g(void) { return 1; }\n")
    assert len(vulnlore.scan(tmp_path)) == 1
    assert len(vulnlore.scan(tmp_path, default_excludes=False)) == 2


def test_read_accepts_files_and_rows(record, command_line):
    [extraction] = vulnlore.read(record)
    assert [extraction] == command_line("read", record)
    assert extraction["affected"][0]["ranges"][0]["fixed"] == "2.7.10"
    [again] = vulnlore.read([{"id": "A", "description": extraction["description"]}])
    assert again["affected"] == extraction["affected"]


def test_locate_finds_the_fix(mined, record, command_line):
    project = mined.clones / "made/p0"
    [found] = vulnlore.locate(project, record)
    assert found["commits"][0]["commit"] == mined.fixes[3]["commit"]
    assert [found] == command_line("locate", project, record)


def test_findings_set_the_status_without_raising(record):
    found = vulnlore.check(record)
    assert (found.status, [row["verdict"] for row in found]) == (1, ["overclaim"])


def test_other_formats_return_text_without_printing(record, tmp_path, capfd):
    assert json.loads(vulnlore.read(record, format="osv").text)["id"] == "CVE-2016-1004"
    assert vulnlore.read(record, output=tmp_path / "out.jsonl") == []
    assert "HAProxy" in (tmp_path / "out.jsonl").read_text()
    assert capfd.readouterr() == ("", "")


def test_scan_uses_a_trained_model(mined, tmp_path):
    vulnlore.train(mined.corpus, output=tmp_path / "model")
    [best] = vulnlore.scan(mined.clones / "made/p2", rev="HEAD~5", model=tmp_path / "model", top=1)
    assert best["name"].startswith("copy_")


@pytest.mark.parametrize(
    "table",
    [
        PREDICTIONS,
        iter(PREDICTIONS),
        pyarrow.Table.from_pylist(PREDICTIONS),
        [
            {"label": numpy.bool(row["label"]), "score": numpy.float32(row["score"])}
            for row in PREDICTIONS
        ],
    ],
)
def test_evaluate_accepts_in_memory_tables(table):
    [result] = vulnlore.evaluate(table)
    assert (result["auc"], result["precision"], result["recall"]) == (0.75, 1, 0.5)


def test_accepts_flag_like_and_non_utf8_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("--all", os.fsdecode(b"caf\xe9")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.c").write_text("int f(void) { return 1; }\n")
        assert [row["name"] for row in vulnlore.functions(name)] == ["f"]


@pytest.mark.parametrize(
    ("call", "error_type", "message"),
    [
        (lambda: vulnlore.scan("/no/such/path"), vulnlore.Error, "/no/such/path"),
        (lambda: vulnlore.scan(".", top=0), vulnlore.UsageError, "--top"),
        (lambda: vulnlore.scan(".", top=-1), vulnlore.UsageError, "at least 1, got '-1'"),
        (lambda: vulnlore.scan(".", top=2.5), vulnlore.UsageError, "an integer"),
        (lambda: vulnlore.scan(".", top=[1, 2]), vulnlore.UsageError, "expected 1 value, got 2"),
        (lambda: vulnlore.scan(".", format="xml"), vulnlore.UsageError, "one of csv, html"),
        (lambda: vulnlore.train("a.db", trials=3), vulnlore.UsageError, "requires --auto"),
        (lambda: vulnlore.scan(".", top=1, all=True), ValueError, "excludes"),
        (lambda: vulnlore.scan("a\0b"), vulnlore.UsageError, "null character"),
        (lambda: vulnlore.read([]), vulnlore.UsageError, "FILE is required"),
        (lambda: vulnlore.read([{"id": "A"}, "file"]), vulnlore.UsageError, "rows and paths"),
        (lambda: vulnlore.read([{"id": object()}]), vulnlore.UsageError, "unsupported type"),
        (lambda: vulnlore.evaluate([{"label": 1}]), vulnlore.Error, "score"),
        (lambda: vulnlore.corpus_table(__file__), vulnlore.Error, "not a vulnlore corpus"),
        (lambda: vulnlore.study("a.yaml", client="tcp://a"), vulnlore.UsageError, "Client"),
    ],
)
def test_invalid_input_raises(call, error_type, message):
    with pytest.raises(error_type, match=message):
        call()


def test_unreadable_input_warns_at_the_callers_line(record, tmp_path):
    (tmp_path / "truncated.json").write_text(record.read_text()[:50])
    with pytest.warns(vulnlore.InputWarning, match="truncated.json") as caught:
        result = vulnlore.read([record, tmp_path / "truncated.json"])
    assert (result.status, len(result), caught[0].filename) == (3, 1, __file__)


def test_concurrent_calls_return_separate_results(mined):
    projects = sorted(mined.clones.glob("made/*")) * 3
    with ThreadPoolExecutor(6) as threads:
        concurrent_results = list(threads.map(vulnlore.scan, projects))
    assert concurrent_results == [vulnlore.scan(project) for project in projects]


def test_sigint_cancels_a_running_call(mined, tmp_path):
    def list_call_threads():
        return [thread for thread in threading.enumerate() if thread.name.startswith("vulnlore")]

    # The timer can fire only because the search releases the GIL.
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        vulnlore.train(
            mined.corpus, auto=True, seconds=3600, split_by="time", output=tmp_path / "model"
        )
    for thread in list_call_threads():
        thread.join(120)
    assert list_call_threads() == []
    assert list(tmp_path.iterdir()) == []
    assert vulnlore.scan(mined.clones / "made/p0")


def test_runs_without_optional_packages_and_names_the_missing_one(mined, design, tmp_path):
    script = f"""
import vulnlore
print(vulnlore.study({str(design("lda"))!r}, output={str(tmp_path)!r}).messages[-1])
for call in vulnlore.corpus_table, vulnlore.corpus_matrix, lambda a: vulnlore.study(a, client=1):
    try:
        call({str(mined.corpus)!r})
    except vulnlore.MissingPart as missing:
        print(missing)
"""
    output = subprocess.check_output([sys.executable, "-BS", "-c", script], text=True)
    assert "1 of 1 cell done" in output
    for package in ("pyarrow", "scipy", "distributed"):
        assert f"pip install {package}" in output


def test_main_module_runs_the_command_line(record):
    process = subprocess.run(
        [sys.executable, "-Bm", "vulnlore", "check", record], capture_output=True
    )
    assert process.returncode == 1
    assert b"overclaim" in process.stdout
