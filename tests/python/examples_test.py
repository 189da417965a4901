import json
import re
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples"


def run_example(name, *arguments):
    return subprocess.check_output([sys.executable, "-B", EXAMPLES / name, *arguments], text=True)


def test_reviewer_lists_functions_within_budget_and_writes_report(mined, tmp_path):
    output = run_example("reviewer.py", mined.clones / "made/p1", "50", tmp_path / "report.html")
    assert 30 < int(re.search(r"(\d+) lines to read", output)[1]) <= 50
    assert re.search(r"copy\.c:\d+ copy_", output)
    assert "copy_6" in (tmp_path / "report.html").read_text()


def test_curator_writes_drafts_and_prints_queue(record, tmp_path):
    (tmp_path / "vague.txt").write_text("There is a problem in some of the products.")
    output = run_example("curator.py", tmp_path / "drafts.jsonl", record, tmp_path / "vague.txt")
    assert re.search("vague.*: needs manual review", output)
    assert "CVE-2016-1004: overclaim" in output
    assert json.loads((tmp_path / "drafts.jsonl").read_text())["id"] == "CVE-2016-1004"


def test_researcher_prints_scores_and_runs_study(mined, tmp_path):
    output = run_example("researcher.py", mined.fix_list, mined.clones, tmp_path)
    assert float(re.search(r"model against easy negatives: AUC (\S+)", output)[1]) > 0.9
    assert "12 of 12 cells done" in output
