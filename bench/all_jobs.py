"""The jobs that all.py times, and their baselines."""

import json
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from all_inputs import Inputs
from measure import VULNLORE, build_program, measure_command

Environment = Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Peer:
    name: str
    command: Callable[[], Sequence[str | Path]]
    allowed_statuses: Sequence[int] = (0,)
    # The last word of its output is its CPU seconds, excluding startup and loading.
    reports_cpu_time: bool = False


@dataclass(frozen=True, eq=False)
class Job:
    """`options` uses the keyword names of the Python API."""

    name: str
    command: str
    arguments: Sequence[Path | list[str]]
    options: Mapping[str, object]
    baselines: Sequence["Job | Peer"]
    has_output_file: bool = False
    # Runs untimed before each run, with that run's empty cache.
    prepare: Callable[[Environment], object] = field(default=lambda _: None)


def make_python_peer(name: str, function_name: str, *arguments: str | Path) -> Peer:
    script = Path(__file__).with_name("all_peers.py")
    return Peer(
        name,
        lambda: [sys.executable, "-B", script, function_name, *arguments],
        reports_cpu_time=True,
    )


def make_git_log_peer(clone: Path, flag: str) -> Peer:
    """Limited to source files, because a partial clone may be missing large blobs."""
    arguments = ["log", flag, "--output=/dev/null", "--full-history", "--", "*.java"]
    return Peer(f"`git log {flag}`", lambda: ["git", "-C", clone, *arguments])


def make_lizard_peer(directory: Path) -> Peer:
    return Peer("lizard", lambda: ["lizard", directory], allowed_statuses=(0, 1))


JSONL = {"format": "jsonl"}


def make_code_jobs(inputs: Inputs) -> list[Job]:
    java, c, clone = (
        inputs.directory / "java",
        inputs.directory / "c",
        inputs.get_clone_path("java"),
    )
    all_files = {"default_excludes": False, **JSONL}
    at_head = {"rev": "HEAD", **JSONL}
    lizard_on_java = make_lizard_peer(java)
    bare_parse = Peer("tree-sitter's bare parse", lambda: [build_program("bare_parse"), c])
    history = Job(
        "scan, with history", "scan", [clone], at_head, [make_git_log_peer(clone, "--numstat")]
    )
    listing = Job(
        "functions --metrics",
        "functions",
        [java],
        {"metrics": True, **all_files},
        [lizard_on_java],
    )

    def scan_parent_commit(environment: Environment) -> None:
        measure_command([VULNLORE, "scan", clone, "--rev=HEAD~1"], environment)

    def delete_marks(_: Environment) -> None:
        (java / ".vulnlore-marks.jsonl").unlink(missing_ok=True)

    locations = json.loads((inputs.directory / "locations.json").read_text())
    return [
        Job("scan, Java", "scan", [java], all_files, [lizard_on_java], prepare=delete_marks),
        Job("scan, C", "scan", [c], all_files, [make_lizard_peer(c), bare_parse]),
        history,
        Job(
            "scan, a commit later", "scan", [clone], at_head, [history], prepare=scan_parent_commit
        ),
        listing,
        Job(
            "backtest",
            "backtest",
            [clone],
            {"fixes": inputs.get_fixes_path("java"), **JSONL},
            [history],
        ),
        Job("mark", "mark", [locations], {"root": java, **JSONL}, [listing], prepare=delete_marks),
    ]


def make_corpus_jobs(inputs: Inputs) -> list[Job]:
    def make_pairs_job(title: str, language: str) -> Job:
        peer = make_python_peer(
            "PyDriller",
            "time_changed_methods",
            inputs.get_clone_path(language),
            *inputs.read_commits(language),
        )
        name, options = f"mine --pairs-only, {title}", {"pairs_only": True, **clones}
        return Job(
            name, "mine", [inputs.get_fixes_path(language)], options, [peer], has_output_file=True
        )

    corpus = inputs.corpus
    clones = {"repos": inputs.repos, "offline": True}
    java_pairs = make_pairs_job("Java", "java")
    dump = make_python_peer("rows to JSON in Python", "time_json_dump", corpus)
    export = Job("corpus export", "corpus export", [corpus], JSONL, [dump], has_output_file=True)
    full_mine = Job(
        "mine", "mine", [inputs.get_fixes_path("java")], clones, [java_pairs], has_output_file=True
    )
    learner_options = {"learner": "random_forest", "representation": "ngrams", "ratio": "1:1:5"}
    forest = Job(
        "train --learner",
        "train",
        [corpus],
        {**learner_options, "split_by": "random", "language": "java"},
        [make_python_peer("scikit-learn's fit alone", "time_forest_fit", corpus)],
        has_output_file=True,
    )
    predictions, design = inputs.directory / "predictions.csv", inputs.directory / "design.yaml"
    return [
        java_pairs,
        make_pairs_job("C", "c"),
        full_mine,
        export,
        Job("corpus stats", "corpus stats", [corpus], JSONL, [dump]),
        Job("corpus audit", "corpus audit", [corpus], JSONL, [export]),
        Job("train", "train", [corpus], {}, [full_mine], has_output_file=True),
        forest,
        Job("study", "study", [design], {"data": corpus}, [forest], has_output_file=True),
        Job(
            "evaluate",
            "evaluate",
            [predictions],
            JSONL,
            [make_python_peer("scikit-learn", "time_metrics", predictions)],
        ),
    ]


def make_advisory_jobs(inputs: Inputs) -> list[Job]:
    advisories, sentences, clone = (
        inputs.advisories,
        inputs.sentences,
        inputs.get_clone_path("java"),
    )
    model = {"model": inputs.tagger, **JSONL}
    onnx = make_python_peer("ONNX Runtime int8", "time_tagging", inputs.tagger, sentences)
    tag = Job("tagger tag", "tagger tag", [sentences], {**model, "format": "conll"}, [onnx])
    read = Job("read", "read", [advisories], JSONL, [tag])
    one_advisory, sampled_advisories = (
        inputs.directory / "one.jsonl",
        inputs.directory / "some.jsonl",
    )
    locate = Job(
        "locate, indexing", "locate", [clone, one_advisory], JSONL, [make_git_log_peer(clone, "-p")]
    )

    def build_index(environment: Environment) -> None:
        measure_command([VULNLORE, "locate", clone, one_advisory], environment)

    # Every weight is trained and every sentence is seen once, as in the peer.
    settings = {"batch_size": 16, "epochs": 1, "freeze": 0, "revisit": 1, "swap": 0, "hold_out": 0}
    tuning = {"from_": inputs.tagger, "train": sentences, **settings}
    torch = make_python_peer("PyTorch bf16", "time_fine_tuning", inputs.tagger, sentences)
    calibrated = inputs.directory / "calibrated"

    def copy_tagger(_: Environment) -> None:
        shutil.copytree(inputs.tagger, calibrated, dirs_exist_ok=True)

    cases, clones = inputs.directory / "cases.csv", {"repos": inputs.repos, "offline": True}
    return [
        tag,
        Job("tagger evaluate", "tagger evaluate", [sentences], model, [tag]),
        Job("tagger suggest", "tagger suggest", [advisories], model, [tag]),
        Job(
            "tagger calibrate",
            "tagger calibrate",
            [advisories],
            {"model": calibrated},
            [read],
            prepare=copy_tagger,
        ),
        Job("tagger train", "tagger train", [], tuning, [torch], has_output_file=True),
        read,
        Job("check", "check", [advisories], JSONL, [read]),
        locate,
        Job(
            "locate, indexed",
            "locate",
            [clone, sampled_advisories],
            JSONL,
            [locate],
            prepare=build_index,
        ),
        Job("train-locator", "train-locator", [cases], clones, [locate], has_output_file=True),
    ]


def make_jobs(inputs: Inputs) -> list[Job]:
    return make_code_jobs(inputs) + make_corpus_jobs(inputs) + make_advisory_jobs(inputs)
