import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
import vulnlore
from projects import make_projects


@dataclass
class Mined:
    clones: Path
    fixes: list
    fix_list: Path
    corpus: Path


@pytest.fixture(scope="session", autouse=True)
def isolated_cache(tmp_path_factory):
    os.environ["XDG_CACHE_HOME"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def mined(tmp_path_factory, isolated_cache):
    directory = tmp_path_factory.mktemp("mined")
    fixes = make_projects(directory / "clones")
    result = Mined(directory / "clones", fixes, directory / "fixes.jsonl", directory / "corpus.db")
    result.fix_list.write_text("".join(json.dumps(fix) + "\n" for fix in fixes))
    vulnlore.mine(result.fix_list, repos=result.clones, offline=True, output=result.corpus)
    return result


@pytest.fixture
def command_line():
    """Returns a function that runs the executable and parses its JSON Lines output."""

    def run_cli(*arguments):
        process = subprocess.run(["vulnlore", *arguments, "--format", "jsonl"], capture_output=True)
        assert process.returncode < 2, process.stderr
        return [json.loads(line) for line in process.stdout.splitlines()]

    return run_cli


@pytest.fixture
def design(tmp_path, mined):
    """Writes a study of one experiment, whose results go to rq1.csv."""

    def write_design(learners, seeds=(1,)):
        experiment = {"name": "rq1", "ratio": "1:1:1", "learner": learners, "seed": list(seeds)}
        content = {"kind": "negatives", "data": str(mined.corpus), "experiments": [experiment]}
        (tmp_path / "design.yaml").write_text(json.dumps(content))
        return tmp_path / "design.yaml"

    return write_design


@pytest.fixture
def record(tmp_path):
    """A CVE record whose description excludes 2.7.10 while its version data includes it."""
    versions = [{"version": "0", "lessThanOrEqual": "2.7.10", "status": "affected"}]
    description = "HAProxy before 2.7.10 has a buffer overflow in copy_3."
    content = {
        "dataType": "CVE_RECORD",
        "cveMetadata": {"cveId": "CVE-2016-1004", "state": "PUBLISHED"},
        "containers": {
            "cna": {
                "descriptions": [{"lang": "en", "value": description}],
                "affected": [{"product": "HAProxy", "versions": versions}],
            }
        },
    }
    (tmp_path / "record.json").write_text(json.dumps(content))
    return tmp_path / "record.json"
