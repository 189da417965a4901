"""A real Dask cluster on the loopback address, and helpers that kill its workers."""

import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import numpy
from distributed import Client, WorkerPlugin


@contextmanager
def start_cluster(directory):
    """Starts a scheduler and two workers that are never restarted, and yields a client."""
    address = ["--scheduler-file", directory / "scheduler.json"]
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", "--nthreads", "1", "--no-nanny", "--local-directory", directory]
    modules = os.pathsep.join([os.environ["PYTHONPATH"], str(Path(__file__).parent)])
    with ExitStack() as cleanup:
        for command in (["scheduler", "--port", "0"], worker, worker):
            process = subprocess.Popen(
                [sys.executable, "-Bm", "dask", *command, *address, *local],
                env=os.environ | {"PYTHONPATH": modules},
                cwd=directory,
            )
            cleanup.enter_context(process)
            cleanup.callback(process.kill)
        client = cleanup.enter_context(Client(scheduler_file=address[1], timeout=120))
        client.wait_for_workers(2, timeout=120)
        yield client


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def try_create_directory(directory):
    with suppress(FileExistsError):
        directory.mkdir()
        return True
    return False


class KillAtSecondTask(WorkerPlugin):
    """Kills the first worker to start a second task."""

    def __init__(self, directory):
        self.directory, self.started_count = directory, 0

    def transition(self, key, start, finish, **details):
        self.started_count += finish == "executing"
        if self.started_count == 2 and try_create_directory(self.directory / "killed"):
            os.kill(os.getpid(), signal.SIGKILL)


class StallingLearner:
    """Once the file `armed` exists, logs each fit and blocks in one worker's second fit."""

    def __init__(self, directory):
        self.directory = directory

    def read_fit_log(self):
        return (self.directory / "fits").read_text().split()

    def fit(self, X, y):
        process = str(os.getpid())
        if (self.directory / "armed").exists():
            with (self.directory / "fits").open("a") as fits:
                fits.write(process + "\n")
            if self.read_fit_log().count(process) == 2 and try_create_directory(
                self.directory / "stalled"
            ):
                (self.directory / "stalled" / process).touch()
                time.sleep(3600)
        self.weights = X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0)

    def decision_function(self, X):
        return X @ numpy.ravel(self.weights)


class CrashingLearner(StallingLearner):
    def fit(self, X, y):
        os.kill(os.getpid(), signal.SIGKILL)
