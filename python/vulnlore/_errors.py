import importlib
from types import ModuleType


class Error(Exception):
    """Invalid input. The message names the file and the line, if known."""


class UsageError(Error, ValueError):
    """An argument is out of range, or conflicts with another argument."""


class MissingPart(Error, ImportError):
    """An optional package is not installed. The message names it."""


class InputWarning(UserWarning):
    """A command skipped invalid input or logged a warning about it."""


def import_optional(module: str, purpose: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        package = module.partition(".")[0]
        message = f"{purpose} needs {package}: `pip install {package}`, or get it from conda-forge"
        raise MissingPart(message) from error
