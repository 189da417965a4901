"""Runs a command's tasks on Dask, which schedules them and retries those of a dead worker."""

import pickle
import tempfile
import threading
import time
import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from vulnlore import _core
from vulnlore._errors import Error, UsageError, import_optional
from vulnlore._learners import EstimatorAdapter

if TYPE_CHECKING:
    from distributed import Client

POLL_INTERVAL_SECONDS = 0.01

# Worker state by command token. A job keeps its data loaded; None marks a finished command.
jobs: "dict[str, Job | None]" = {}
jobs_lock = threading.Lock()


class Job:
    def __init__(self, directory: str, learners: bytes) -> None:
        self.directory = tempfile.TemporaryDirectory(prefix="vulnlore-", dir=directory)
        self.worker = _core.Worker(self.directory.name, pickle.loads(learners))

    def __del__(self) -> None:
        self.directory.cleanup()


def check_worker_version(address: str, worker_version: str | None, client_version: str) -> None:
    if worker_version != client_version:
        found = f"vulnlore {worker_version}" if worker_version else "no vulnlore"
        raise Error(f"the worker {address} has {found}: install vulnlore {client_version} there")


def carry_out(
    version: str, token: str, command: str, learners: bytes, payload: bytes
) -> tuple[bytes, list[tuple[bool, str]]]:
    """Runs one task. Workers of any release resolve this name and check `version`: keep both."""
    worker = import_optional("distributed", "a worker").get_worker()
    check_worker_version(worker.address, _core.version, version)
    with jobs_lock:
        if token not in jobs:
            jobs[token] = Job(worker.local_directory, learners)
        job = jobs[token]
    if job is None:
        raise Error("cancelled")
    try:
        run_task = job.worker.run_study_task if command == "study" else job.worker.run_mining_task
        return run_task(payload), job.worker.take_diagnostics()
    except Error as error:
        raise Error(f"on the worker {worker.address}: {error}") from None


def end_job(token: str) -> None:
    with jobs_lock:
        job, jobs[token] = jobs.get(token), None
    if job is not None:
        job.worker.cancel()


@dataclass(frozen=True)
class DaskExecutor:
    client: "Client"
    command: str
    learners: Mapping[str, EstimatorAdapter]
    call: _core.Call

    def __post_init__(self) -> None:
        if not isinstance(self.client, import_optional("distributed", "a cluster").Client):
            raise UsageError(f"the client must be a distributed.Client, not {self.client!r}")

    def check_versions(self) -> None:
        # A local function is pickled by value, so it also runs on a worker without vulnlore.
        def get_installed_version() -> str | None:
            try:
                return str(__import__("vulnlore").__version__)
            except ImportError:
                return None

        for address, worker_version in self.client.run(
            get_installed_version, on_error="ignore"
        ).items():
            check_worker_version(address, worker_version, _core.version)

    def __call__(self, payloads: list[bytes], on_result: Callable[[int, bytes, str], None]) -> None:
        import cloudpickle

        self.check_versions()
        token = uuid.uuid4().hex
        common_arguments = (
            _core.version,
            token,
            self.command,
            cloudpickle.dumps(dict(self.learners)),
        )
        pending: dict[Any, int] = {}
        try:
            for index, payload in enumerate(payloads):
                key = (f"vulnlore-{self.command}-{token}", index)
                task = self.client.submit(
                    carry_out, *common_arguments, payload, key=key, priority=-index
                )
                pending[task] = index
            self.gather_results(pending, on_result)
        finally:
            with suppress(OSError, RuntimeError):  # The cluster itself may have failed.
                self.client.cancel(list(pending))
                self.client.run(end_job, token, on_error="ignore")

    def gather_results(
        self, pending: dict[Any, int], on_result: Callable[[int, bytes, str], None]
    ) -> None:
        """Fetches each result immediately, so that a worker's death loses no finished task."""
        from distributed import KilledWorker, as_completed

        finished = as_completed(pending, with_results=True, raise_errors=False)
        while pending:
            if self.call.is_cancelled():
                raise Error("cancelled")
            if not finished.has_ready():
                time.sleep(POLL_INTERVAL_SECONDS)
                continue
            task, outcome = next(finished)
            index = pending.pop(task)
            if isinstance(outcome, BaseException):
                raise Error(f"the cluster cancelled a task: {outcome}") from outcome
            if isinstance(outcome[0], bytes):
                for is_warning, message in outcome[1]:
                    self.call.add_diagnostic(is_warning, message)
                on_result(index, outcome[0], "")
            elif isinstance(outcome[1], KilledWorker):
                on_result(index, b"", "every worker that ran the task died")
            else:
                raise outcome[1]
            task.release()
