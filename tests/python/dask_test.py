import os
import signal
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, closing

import pytest
import vulnlore
from cluster import CrashingLearner, KillAtSecondTask, StallingLearner, start_cluster, wait_until
from projects import FIX_COUNT, PROJECT_COUNT


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    """A cluster shared by the tests that kill no worker."""
    with start_cluster(tmp_path_factory.mktemp("cluster")) as shared:
        yield shared


def dump_corpus(corpus):
    """Returns all rows with their ids, sorted because the storage order is irrelevant."""
    with closing(sqlite3.connect(corpus)) as database:
        return sorted(database.iterdump())


def test_study_repeats_only_the_dead_workers_running_cell(design, tmp_path):
    seeds, learner = range(6), StallingLearner(tmp_path)
    file = design(["own", "random_forest"], seeds)
    vulnlore.study(file, output=tmp_path / "local", learners={"own": learner})

    (tmp_path / "armed").touch()
    distributed = tmp_path / "distributed"
    with ThreadPoolExecutor(1) as thread, start_cluster(tmp_path) as client:
        running = thread.submit(
            vulnlore.study, file, output=distributed, learners={"own": learner}, client=client
        )
        # Dask may have queued one more cell behind the stalled one.
        wait_until(lambda: len(list(distributed.glob("cells/*.json"))) >= 2 * len(seeds) - 2)
        [stalled] = (tmp_path / "stalled").iterdir()
        os.kill(int(stalled.name), signal.SIGKILL)
        assert running.result(120).status == 0
        assert len(client.nthreads()) == 1
    assert len(learner.read_fit_log()) == len(seeds) + 1
    assert (distributed / "rq1.csv").read_text().count("\n") == 2 * len(seeds) + 1
    assert (distributed / "rq1.csv").read_text() == (tmp_path / "local/rq1.csv").read_text()


def test_mining_matches_the_local_corpus_despite_a_dead_worker(mined, tmp_path):
    corpus = tmp_path / "corpus.db"
    with start_cluster(tmp_path) as client:
        client.register_plugin(KillAtSecondTask(tmp_path))
        vulnlore.mine(mined.fixes, repos=mined.clones, offline=True, output=corpus, client=client)
        assert len(client.nthreads()) == 1
    assert dump_corpus(corpus) == dump_corpus(mined.corpus)
    names = [row["name"] for row in vulnlore.corpus_export(corpus, role="positive")]
    assert names.count("copy_0") == 1
    assert len(names) == PROJECT_COUNT * (FIX_COUNT - 1) + 1
    assert not list(tmp_path.glob("*.part"))


def test_cell_that_kills_its_workers_is_recorded_as_failed(design, tmp_path, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "0")
    with (
        start_cluster(tmp_path) as client,
        pytest.warns(vulnlore.InputWarning, match="ran the task died"),
    ):
        learners = {"own": CrashingLearner(tmp_path)}
        file = design(["own", "lda"])
        result = vulnlore.study(file, output=tmp_path, learners=learners, client=client)
    assert result.status == 3
    assert "1 of 2 cells done, 1 failed" in result.messages[-1]


def test_mining_extends_a_corpus_and_names_missing_repositories(mined, tmp_path, client):
    missing = {"repository": "made/absent", "commit": "a" * 40}
    for name, selected_client in {"local.db": None, "distributed.db": client}.items():
        options = {"repos": mined.clones, "offline": True, "output": tmp_path / name}
        vulnlore.mine(mined.fixes[::2], **options, client=selected_client)
        with pytest.warns(vulnlore.InputWarning, match="made/absent"):
            assert (
                vulnlore.mine([*mined.fixes, missing], **options, client=selected_client).status
                == 3
            )
    assert dump_corpus(tmp_path / "distributed.db") == dump_corpus(tmp_path / "local.db")


def test_study_resumes_across_local_and_distributed_runs(design, tmp_path, client, monkeypatch):
    monkeypatch.chdir(tmp_path)  # The workers have another working directory.
    file = design("lda", range(5)).name
    for selected_client, done in ((None, 2), (client, 4), (client, 5)):
        result = vulnlore.study(file, output="out", max_cells=2, client=selected_client)
        assert f"{done} of 5 cells done" in result.messages[-1]


@pytest.mark.parametrize(
    ("module", "name"), [("vulnlore", "__version__"), ("vulnlore._core", "version")]
)
def test_rejects_worker_with_another_version(mined, tmp_path, client, module, name):
    """`__version__` is checked at the start, and `_core.version` in each task, for late workers."""

    def set_version(version):
        setattr(sys.modules[module], name, version)

    client.run(exec, "import vulnlore")
    client.run(set_version, "0.0.9")
    try:
        with pytest.raises(vulnlore.Error, match=r"worker tcp://\S+ has vulnlore 0\.0\.9"):
            vulnlore.mine(mined.fixes, repos=mined.clones, output=tmp_path / "c.db", client=client)
    finally:
        client.run(set_version, vulnlore.__version__)
    assert vulnlore.corpus_export(tmp_path / "c.db") == []


def test_names_worker_without_vulnlore(design, tmp_path, client):
    worker = min(client.nthreads())
    hide = "import sys, vulnlore; sys.kept, sys.modules['vulnlore'] = vulnlore, None"
    client.run(exec, hide, workers=[worker])
    try:
        with pytest.raises(vulnlore.Error, match=f"{worker} has no vulnlore: install vulnlore"):
            vulnlore.study(design("lda"), output=tmp_path, client=client)
    finally:
        client.run(exec, "import sys; sys.modules['vulnlore'] = sys.kept", workers=[worker])


def test_rejects_worker_with_different_data(design, mined, tmp_path, client):
    vulnlore.mine(mined.fixes[:20], repos=mined.clones, output=tmp_path / "corpus.db")
    client.run(os.chdir, tmp_path)
    # The same path, which resolves differently in each process.
    data = "/proc/self/cwd/corpus.db"
    with chdir(mined.corpus.parent), pytest.raises(vulnlore.Error, match="worker .* not the data"):
        vulnlore.study(design("lda"), data=data, output=tmp_path / "out", client=client)


def test_sigint_cancels_the_workers_tasks(design, mined, tmp_path, client):
    endless = tmp_path / "endless.yaml"
    experiment = "{name: a, ratio: '1:1:1', seconds: 3600, trials: 1000000, seed: [1, 2, 3]}"
    endless.write_text(f"kind: negatives\nexperiments: [{experiment}]")

    def count_running_tasks():
        return sum(client.run(lambda dask_worker: dask_worker.state.executing_count).values())

    def send_sigint():
        wait_until(lambda: count_running_tasks() == 2)
        os.kill(os.getpid(), signal.SIGINT)

    with ThreadPoolExecutor(1) as thread, pytest.raises(KeyboardInterrupt):
        thread.submit(send_sigint)
        vulnlore.study(endless, data=mined.corpus, output=tmp_path / "a", client=client)
    wait_until(lambda: count_running_tasks() == 0)
    assert vulnlore.study(design("lda"), output=tmp_path / "b", client=client).status == 0
