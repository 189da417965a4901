"""Makes an installed tree independent of the conda environment that it was built in.

Copies the environment's libraries that the tree needs into its lib/, with their licences.

usage: bundle.py ENVIRONMENT TREE
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from licences import copy_licence, read_packages

# Maps the paths that conda embedded in libraries to system paths. Any other path, such as a plug-in
# directory, is replaced with UNCREATABLE_PATH.
SYSTEM_PATHS = {"/ssl/cacert.pem": "/etc/ssl/certs/ca-certificates.crt", "/ssl": "/etc/ssl"}
UNCREATABLE_PATH = "/dev/null"


def run_command(*command: str | Path) -> str:
    return subprocess.check_output(command, text=True)


def is_binary(file: Path) -> bool:
    with file.open("rb") as content:
        return content.read(4) == b"\x7fELF"


def find_libraries(binary: Path, environment: Path) -> dict[str, Path]:
    found = re.findall(r"^\t(\S+) => (.+) \(0x", run_command("ldd", binary), re.MULTILINE)
    files = {name: Path(file).resolve() for name, file in found}
    return {name: file for name, file in files.items() if file.is_relative_to(environment)}


def get_private_name(name: str) -> str:
    """A soname is loaded once, and Python may have loaded an older libstdc++ or OpenSSL."""
    return name.replace("lib", "libvulnlore-", 1)


def weaken_unique_symbols(binary: Path, content: bytearray) -> None:
    """Makes GNU's unique symbols weak, because two libstdc++ in one process would share them."""
    entry_size, kind_offset, unique, weak = 24, 4, 10, 2
    section = re.search(
        r"DYNSYM +\w+ (\w+) (\w+)", run_command(get_tool_name("readelf"), "-SW", binary)
    )
    assert section
    start, size = (int(number, 16) for number in section.groups())
    for offset in range(start + kind_offset, start + size, entry_size):
        binding, kind = divmod(content[offset], 16)
        if binding == unique:
            content[offset] = 16 * weak + kind


def replace_embedded_paths(content: bytes, environment: Path) -> bytes:
    prefix = os.fsencode(environment)

    def replace_path(found: re.Match[bytes]) -> bytes:
        rest = os.fsdecode(found[1])
        known = next((start for start in SYSTEM_PATHS if rest.startswith(start)), None)
        path = os.fsencode(
            SYSTEM_PATHS[known] + rest.removeprefix(known) if known else UNCREATABLE_PATH
        )
        if len(path) > len(found[0]):
            raise SystemExit(
                f"the path {environment} is too short: set VULNLORE_HOME to a longer one"
            )
        return path.ljust(len(found[0]), b"\0")

    return re.sub(re.escape(prefix) + rb"([\w./+*-]*)(?=\0)", replace_path, content)


def get_tool_name(name: str) -> str:
    return f"x86_64-conda-linux-gnu-{name}"


def make_relocatable(
    binary: Path, library_directory: Path, names: list[str], environment: Path
) -> None:
    renamed = [
        word for name in names for word in ("--replace-needed", name, get_private_name(name))
    ]
    search = f"$ORIGIN/{os.path.relpath(library_directory, binary.parent)}"
    run_command("patchelf", *renamed, binary)
    run_command("patchelf", "--force-rpath", "--set-rpath", search, binary)
    if binary.parent == library_directory:
        run_command("patchelf", "--set-soname", binary.name, binary)
    content = bytearray(replace_embedded_paths(binary.read_bytes(), environment))
    weaken_unique_symbols(binary, content)
    binary.write_bytes(content)


def main() -> None:
    environment, tree = (Path(argument).resolve() for argument in sys.argv[1:])
    binaries = [file for file in tree.rglob("*") if file.is_file() and is_binary(file)]
    libraries: dict[str, Path] = {}
    for binary in binaries:
        libraries |= find_libraries(binary, environment)

    library_directory = tree / "lib"
    library_directory.mkdir(exist_ok=True)
    for name, file in libraries.items():
        binaries.append(Path(shutil.copy(file, library_directory / get_private_name(name))))
        if ".debug_info" in run_command(get_tool_name("readelf"), "-SW", file):
            run_command(get_tool_name("strip"), "--strip-debug", binaries[-1])
    for binary in binaries:
        make_relocatable(binary, library_directory, list(libraries), environment)

    bundled_files = {str(file.relative_to(environment)) for file in libraries.values()}
    for package in read_packages(environment).values():
        if bundled_files.intersection(package["files"]):
            copy_licence(package, tree / "share/vulnlore/licences")


if __name__ == "__main__":
    main()
