"""Runs a command on a separate thread, so that the calling thread still receives SIGINT."""

import logging
import os
import warnings
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any

from vulnlore import _core
from vulnlore._arguments import convert_argument
from vulnlore._dask import DaskExecutor
from vulnlore._errors import InputWarning
from vulnlore._learners import Estimator, EstimatorAdapter

if TYPE_CHECKING:
    from distributed import Client

POLL_INTERVAL_SECONDS = 0.1
# A long call into a library such as libsvm cannot be cancelled; it finishes in the background.
CANCEL_TIMEOUT_SECONDS = 2

logger = logging.getLogger("vulnlore")


class Result(list[dict[str, Any]]):
    """A command's rows, with the fields of `--format jsonl`."""

    status: int
    """The exit status: 0, 1 if a check or a gate has findings, 3 if some input was unreadable."""
    messages: list[str]
    """The lines that the command line would write to standard error."""
    text: str
    """The rendered output, if `format` is not "jsonl"."""


def forward_diagnostics(call: _core.Call, result: Result) -> None:
    for is_warning, message in call.take_diagnostics():
        result.messages.append(f"warning: {message}" if is_warning else message)
        if is_warning:
            package = (os.path.dirname(__file__),)
            warnings.warn(message, InputWarning, stacklevel=2, skip_file_prefixes=package)
        else:
            logger.info("%s", message)


def run_command(
    command: list[str],
    arguments: Mapping[str, object],
    client: "Client | None" = None,
    learners: Mapping[str, Estimator] | None = None,
    export: _core.Export | None = None,
) -> Result:
    """Runs `command`, such as ["corpus", "stats"]. If given, `export` receives the rows."""
    call = _core.Call()
    adapters = {name: EstimatorAdapter.wrap_estimator(e) for name, e in (learners or {}).items()}
    executor = None if client is None else DaskExecutor(client, command[0], adapters, call)
    result = Result()
    result.messages = []
    with ExitStack() as cleanup:
        values = {key: convert_argument(key, value, cleanup) for key, value in arguments.items()}
        pool = ThreadPoolExecutor(1, "vulnlore")
        future = pool.submit(call.run_command, command, values, adapters, executor, export)
        pool.shutdown(wait=False)
        try:
            while not wait([future], POLL_INTERVAL_SECONDS).done:
                forward_diagnostics(call, result)
        except BaseException:
            call.cancel()
            wait([future], CANCEL_TIMEOUT_SECONDS)
            raise
    forward_diagnostics(call, result)
    result.status, rows, text = future.result()
    result.extend(rows)
    result.text = text.decode(errors="replace")
    return result
