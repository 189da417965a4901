"""A hash of an object's code and settings that is stable across processes."""

import hashlib
import io
import pickle
import sys
from types import CodeType, FunctionType, ModuleType


class DigestPickler(pickle.Pickler):
    """Serializes a function or class as its package's version, or else as its code."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file, protocol=5)
        self.fast = True  # Disables the memo, which distinguishes identity from equality.
        self.visited: set[object] = set()

    def persistent_id(self, value: object) -> object:
        if isinstance(value, set | frozenset):
            return sorted(map(repr, value))
        if isinstance(value, ModuleType):
            return value.__name__
        if isinstance(value, CodeType):
            return value.co_code, value.co_consts, value.co_names
        if not isinstance(value, type | FunctionType):
            return None
        package = value.__module__.partition(".")[0]
        version = getattr(sys.modules.get(package), "__version__", None)
        if version or package in sys.stdlib_module_names or value in self.visited:
            return value.__qualname__, str(version)
        self.visited.add(value)
        if isinstance(value, type):
            members = [getattr(member, "__func__", member) for member in vars(value).values()]
            return value.__bases__, [
                member for member in members if isinstance(member, FunctionType)
            ]
        referenced = [value.__globals__.get(name) for name in value.__code__.co_names]
        dependencies = [
            member
            for member in referenced
            if isinstance(member, type | FunctionType | str | int | float)
        ]
        enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
        return value.__code__, value.__defaults__, value.__kwdefaults__, enclosed, dependencies


def compute_digest(value: object) -> int:
    buffer = io.BytesIO()
    DigestPickler(buffer).dump(value)
    return int.from_bytes(hashlib.blake2b(buffer.getvalue(), digest_size=8).digest())
